"""Cases for Frank–Wolfe over a finite set of atoms."""

from collections.abc import Iterator
from itertools import count

import numpy as np
from numpy.typing import ArrayLike

from checks.conformance.case import Case, Plan

_TRIANGLE = np.array([(1.0, 0.125), (-0.75, 1.5), (-0.5, -1.25)])
_INSIDE = np.array([0.0625, 0.21875])
_TRAPS: dict[str, tuple[str, ArrayLike, ArrayLike, tuple[int, ...]]] = {
    "interval": ("The start, the first full step, and the step sizes.", [[1], [-1]], [0.3], (0, 1, 2, 3, 4, 10)),
    "one-atom": ("There is nothing to choose.", [[1, 2]], [0, 1], (0, 1, 3)),
    "triangle": ("The rate, and a loop that stops early.", _TRIANGLE, _INSIDE, (1, 2, 3, 5, 20, 101, 1000, 3000)),
    "outside": ("The minimum is not zero, and lies on an edge.", _TRIANGLE, (2.5, 3), (1, 2, 7, 200)),
    "fading-atom": ("A tiny weight is pruned.", [(1, 0), (-1, 0), (-6, -1)], (0.3183, 1), (200, 3000)),
    "far-vertex": ("The minimum is at the last atom.", _TRIANGLE, (-9, -17), (1, 2, 50)),
    "unequal-norms": (
        "The best atom is not the nearest, nor the best aligned.",
        [(1, 1), (8, -3), (0.25, -0.5), (-2, 0.5)],
        (0.75, -0.375),
        (1, 2, 3, 9),
    ),
    "all-scores-positive": ("The least score, not the largest in size.", _TRIANGLE + 6, (1, 0.5), (1, 4)),
    "equal-atoms": ("A tie: either atom, but not both.", [[1], [-1], [-1]], [0.3], (1, 2, 4)),
    "start-at-target": ("Every atom ties when the gradient is zero.", _TRIANGLE, _TRIANGLE[0], (1, 2, 5)),
    "zero-atom": ("An atom of zeros, which a norm divides by.", [(1, 2), (0, 0), (-1, 1)], (0.125, 0.4375), (1, 3, 6)),
    "basis": ("Ties among orthogonal atoms; one new atom a step.", np.eye(5), np.full(5, 0.2), (1, 2, 3)),
    "faint": ("A fixed tolerance stops the loop.", _TRIANGLE * 2.0**-21, _INSIDE * 2.0**-21, (3, 300)),
    "near-tie": (
        "Scores that a shorter float cannot tell apart.",
        [[1.0], [-1.0], [-1 - 2.0**-34], [-1.0]],
        [0.3],
        (1, 3),
    ),
}
_LONG_SHAPES = (17, 3), (3, 17), (64, 3), (3, 64), (65, 4), (4, 129), (256, 3), (3, 256), (299, 3), (3, 299)


def designed_cases(plan: Plan, *, extreme: bool) -> Iterator[Case]:
    traps = {"huge": ("Large scores.", _TRIANGLE * 2.0**100, _INSIDE * 2.0**100, (1, 3, 300))} if extreme else _TRAPS
    for name, (trap, atoms, target, step_counts) in traps.items():
        for steps in step_counts:
            yield _case(plan, f"{name}-{steps}", trap, atoms, target, steps)


def searching_cases(plan: Plan, *, extreme: bool) -> Iterator[Case]:
    small = [(2, 2), (3, 3), (4, 2), (5, 7), (8, 4), (12, 12)]
    shapes = [*_LONG_SHAPES, *(small[index % len(small)] for index in range(2 * plan.random_cases))]
    for index, shape in enumerate(shapes):
        rng = plan.rng(f"random-{index}-{extreme}")
        atoms = rng.uniform(-1, 1, shape)
        # The last atom and the last point are made to matter, since a block's remainder is what gets lost.
        atoms[-1] *= 3
        atoms[:, -1] *= 3
        target = (atoms[-1] + atoms.mean(axis=0)) / 2 + rng.uniform(-1, 1, shape[1]) * (index % 2)
        scale = 2.0 ** rng.integers(5, 60) if extreme else 1
        steps, layout = int(rng.choice([2, 5, 13, 40, 150])), ("contiguous", "fortran", "strided")[index % 3]
        yield _case(
            plan,
            f"random-{index}",
            "Random atoms, of which the last matter most.",
            atoms * scale,
            target * scale,
            steps,
            layout,
        )


def plain_cases(plan: Plan) -> Iterator[Case]:
    return (_case(plan, "", "", _TRIANGLE * (1 + index / 16), _INSIDE * 2.7, 30) for index in count(1))


def _case(
    plan: Plan, name: str, trap: str, atoms: ArrayLike, target: ArrayLike, steps: int, layout: str = "contiguous"
) -> Case:
    return plan.case(name, trap, {"atoms": np.asarray(atoms), "target": np.asarray(target), "steps": steps}, layout)
