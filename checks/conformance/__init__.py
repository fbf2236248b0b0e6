"""Judging somebody else's implementation."""

# The defaults stand here, where the command line can read them without importing NumPy.
CALL_SECONDS = 30.0
RANDOM_CASES = 10
