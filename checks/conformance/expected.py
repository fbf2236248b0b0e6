"""The right answer to a case, in named parts, each with its allowance."""

from collections.abc import Mapping
from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np
from flint import ctx

from checks.conformance.arithmetic.interface import Bounded, Enclosure, Numbers
from checks.conformance.arithmetic.plain import ARB_BITS, MOST_ARB_BITS
from checks.conformance.case import Case


@dataclass(frozen=True)
class Expected:
    """`vague` names the parts whose allowance is too wide to tell right from wrong."""

    parts: Mapping[str, Bounded]
    vague: frozenset[str] = frozenset()
    pre_activations: tuple[Bounded, ...] = ()
    enclosures: tuple[Enclosure, ...] = ()


# A case is looked up when it is made, when it is judged and when its failure is explained.
_KNOWN: WeakKeyDictionary[Case, Expected | None] = WeakKeyDictionary()


def expect(case: Case) -> Expected | None:
    """The right answer with its allowance, or None for a case that the contract does not ask."""
    if case not in _KNOWN:
        with np.errstate(all="ignore"):
            _KNOWN[case] = case.subject.expect(case)
    return _KNOWN[case]


def certify(case: Case, expected: Expected) -> dict[str, Numbers]:
    """The same parts, as arrays of Arb balls."""
    for bits in (ARB_BITS, MOST_ARB_BITS):
        with ctx.workprec(bits), np.errstate(all="ignore"):
            parts = case.subject.certify(case, expected)
        if all(ball.is_finite() for part in parts.values() for ball in np.ravel(part)):
            break
    return parts


def vague_parts(signals: Mapping[str, Bounded]) -> frozenset[str]:
    """The parts that are not zero, yet in which no entry is known to within half its size."""
    return frozenset(
        name
        for name, (value, radius) in signals.items()
        if np.count_nonzero(2 * radius >= np.abs(value)) == value.size and np.count_nonzero(value)
    )
