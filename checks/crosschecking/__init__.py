"""A second opinion on statements, from plain evaluation. It shares no code with the kernel, and proves nothing."""

from checks.crosschecking.falsifying import falsification, falsified_at, induction_falsification

__all__ = ["falsification", "falsified_at", "induction_falsification"]
