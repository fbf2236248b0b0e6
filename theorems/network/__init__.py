"""Numerics that claims share."""
