"""Exact algebra that claims share."""
