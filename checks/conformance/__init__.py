"""Judging somebody else's implementation."""
