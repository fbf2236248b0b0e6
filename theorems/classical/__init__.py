"""Every classical theorem that a built-in claim or the harness cites, as a formula, once."""

from theorems.classical import convexity, probability

CONSEQUENCES = (*convexity.CONSEQUENCES, *probability.CONSEQUENCES)
"""Those that the harness cites wherever the properties in their premises occur."""
