"""Claims and conformance checks inside a user's own tests."""

from checks.testing.assertion import assert_conforms
from checks.testing.claims import claim_tests
from checks.testing.conformance import conformance_tests

__all__ = ["assert_conforms", "claim_tests", "conformance_tests"]
