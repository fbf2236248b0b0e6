"""Claims and conformance checks as pytest items."""
