"""The theorems on a user's own model or function."""
