"""Likely causes. One is named only if, put into the oracle on purpose, it gives the numbers that were observed."""
