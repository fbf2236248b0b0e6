"""Formulas and model files, read and written."""
