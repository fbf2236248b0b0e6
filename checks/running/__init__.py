"""Processes and time limits."""

LONGEST_TIMEOUT = 1e6
STEP_SECONDS = 60.0
"""The usual time limit of a step. It is well above the effort that the deciders themselves spend."""
