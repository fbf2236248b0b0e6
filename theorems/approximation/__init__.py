"""Universal approximation."""

from theorems.approximation.interpolants import relu_interpolant, staircase_network

__all__ = ["relu_interpolant", "staircase_network"]
