"""Shrinking the cases of every function that is not a pass through a network."""

from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from checks.conformance.case import Case
from checks.conformance.shrinking.search import Indices, Search, selections, smaller_sizes
from checks.results.conformance import FaultKind

_MOST_UNITS_DROPPED_IN_TURN = 40


def shrink_entrywise(search: Search) -> None:
    """A wrong value keeps its z, so that the error shown is the worst. Any other fault moves to where it begins."""
    if search.fault.entry:
        (worst,) = search.fault.entry[1]
        search.take(search.case.having(z=search.case["z"][[worst]]))
    search.descend(_halves, lambda case: _fewer(len(case["z"]), lambda kept: case.having(z=case["z"][kept])))
    search.take(replace(search.case, layout="contiguous"))
    case = search.case
    if len(case["z"]) > 1 or search.fault.kind is FaultKind.SIDE_EFFECT:
        search.simplify("z")
    elif search.fault.kind is not FaultKind.VALUE and not any(
        search.take(case.having(z=np.array([z]))) for z in (0.0, 1.0, -1.0)
    ):
        # Floats of one sign are in the order of their bit patterns.
        patterns = f"u{np.dtype(case.dtype).itemsize}"
        failing = int(np.abs(case["z"]).astype(case.dtype).view(patterns)[0])
        search.bisect(
            0, failing, lambda bits: case.having(z=np.sign(case["z"]) * np.array([bits], patterns).view(case.dtype))
        )


def shrink_joints(search: Search) -> None:
    if "hidden" not in search.case.declared.sizes:
        search.descend(_fewer_units)
    search.simplify("biases" if search.case.declared.use_biases else "", "weights")


def shrink_constant(search: Search) -> None:
    """Lower the dimension, keeping s as far from its threshold; then lower s."""
    case = search.case

    def in_dimension(d: int) -> Case:
        return case.having(d=d, s=case["s"] - (case["d"] - d) / 2) if "s" in case.arguments else case.having(d=d)

    if not any(d >= case["d"] or search.take(in_dimension(d)) for d in (1, 2)):
        search.bisect(2, case["d"], in_dimension)
    lowered = search.case
    if lowered.arguments.get("s", 0) > (least := lowered["d"] // 2 + 2):
        search.bisect(least - 1, int(np.ceil(lowered["s"])), lambda s: lowered.having(s=float(s)))


def shrink_sampling(search: Search) -> None:
    """An experiment on the law stays whole: searching among smaller ones would raise the false-alarm rate."""
    if search.fault.kind is not FaultKind.LAW:
        search.descend(_fewer_seeds, lambda case: (case.having(n=n) for n in smaller_sizes(case["n"])))
        search.take(replace(search.case, layout="contiguous"))


def shrink_frank_wolfe(search: Search) -> None:
    search.descend(
        lambda case: (case.having(steps=steps) for steps in (0, *smaller_sizes(case["steps"]))),
        lambda case: _fewer(len(case["atoms"]), lambda kept: case.having(atoms=case["atoms"][kept])),
        lambda case: _fewer(len(case["target"]), lambda kept: case.mapped(lambda array: array[..., kept])),
    )
    search.simplify("target", "atoms")


def _fewer(size: int, keeping: Callable[[Indices], Case]) -> Iterator[Case]:
    return (keeping(selection) for kept in smaller_sizes(size) for selection in selections(size, kept))


def _halves(case: Case) -> list[Case]:
    return [case.having(z=half) for half in np.array_split(case["z"], 2) if len(case["z"]) > 1]


def _fewer_units(case: Case) -> Iterator[Case]:
    (inner, outer), (bias, offset) = case["weights"], case["biases"]

    def keeping(kept: Indices) -> Case:
        return case.having(weights=[inner[kept], outer[:, kept]], biases=[bias[kept], offset])

    yield from _fewer(len(bias), keeping)
    if 1 < len(bias) <= _MOST_UNITS_DROPPED_IN_TURN:
        yield from (keeping(np.delete(np.arange(len(bias)), unit)) for unit in range(len(bias)))


def _fewer_seeds(case: Case) -> Iterator[Case]:
    middle = len(case.seeds) // 2
    for seeds in (case.seeds[:middle], case.seeds[middle:]) if middle else ():
        yield replace(case.having(seed=seeds[0]), seeds=seeds)
