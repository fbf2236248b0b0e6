"""Immutable records of what a run found. Every output format is drawn from them."""
