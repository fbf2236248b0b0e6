"""A user's formula as a function: its values, its enclosures and its domain."""
