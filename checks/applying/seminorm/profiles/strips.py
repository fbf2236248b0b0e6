"""Bounds on a function in a strip about the real line, whose width sets how fast its transform decays."""

from flint import acb, arb

from checks.applying.seminorm.exact import Analytic

HALF_WIDTHS = tuple(4 * 0.7**step for step in range(16))

_MOST_HALVINGS = 6


def strip_bound(function: Analytic, low: arb, high: arb, half_width: arb, useful: arb) -> arb | None:
    """At least |function| where low ≤ Re t ≤ high and |Im t| ≤ half_width.

    It is None unless the function is analytic there, and the bound is below what is `useful`.
    """
    steps = range(int(float((high - low) / (2 * half_width))) + 1)
    boxes = [(acb(low + (2 * step + 1) * half_width), half_width, _MOST_HALVINGS) for step in steps]
    bound = arb(0)
    while boxes:
        centre, reach, halvings_left = boxes.pop()
        value = function(centre + acb(arb(0, reach), arb(0, reach)))
        if value.is_finite() and value.abs_upper() < useful:
            bound = max(bound, value.abs_upper())
        elif halvings_left:
            corners = (acb(across, up) for across in (-1, 1) for up in (-1, 1))
            boxes.extend((centre + corner * reach / 2, reach / 2, halvings_left - 1) for corner in corners)
        else:
            return None
    return bound
