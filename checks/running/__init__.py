"""Processes and time limits."""
