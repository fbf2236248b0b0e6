"""Claims and conformance checks as pytest items."""

from checks.testing.claims import claim_tests
from checks.testing.conformance import conformance_tests

__all__ = ["claim_tests", "conformance_tests"]
