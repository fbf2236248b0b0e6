"""Claims and the kinds of step: immutable data, no deciding."""
