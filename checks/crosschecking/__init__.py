"""A second opinion on statements, from plain evaluation. It shares no code with the kernel, and proves nothing."""

from checks.crosschecking.closed_forms import closed_form_agrees
from checks.crosschecking.falsifying import falsification, falsified_at, induction_falsification

__all__ = [
    "closed_form_agrees",
    "falsification",
    "falsified_at",
    "induction_falsification",
]
