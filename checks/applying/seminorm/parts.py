"""The parts into which a function's Fourier measure falls."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from flint import arb
from sympy import Symbol

from checks.applying.seminorm.probes import Probe
from checks.applying.seminorm.profiles.quadrature import Nodes
from theorems.barron.measures import Waves, directions_and_lengths
from theorems.network.activations import Floats

Draw = Callable[[np.random.Generator, int], Waves]
# It gives n frequency vectors, (n, d), with the phases of f̂ at them.
DrawVectors = Callable[[np.random.Generator, int], tuple[Floats, Floats]]

_SPARE_DRAWS = 4096


class Part(NamedTuple):
    """The seminorm of a part of the function, and how to draw its waves in proportion to ‖ξ‖|f̂(ξ)|.

    `slope` encloses the derivative at a probe of the real function that the measure adds up to. It must come from the
    data that give the seminorm, and not from the formula, with which it is compared.
    """

    seminorm: arb
    draw: Draw
    slope: Callable[[Probe], arb]


@dataclass(frozen=True)
class Setting:
    """The function's variables, and the error that one step may make, relative to the size of what it works on."""

    variables: Sequence[Symbol]
    tolerance: arb


def within(error: arb) -> arb:
    """The ball about 0 of that radius."""
    return arb(0, error.abs_upper())


def choose(masses: Sequence[arb], rng: np.random.Generator, n: int) -> np.ndarray:
    """n indices, drawn in proportion to the masses."""
    whole = sum(mass.mid() for mass in masses)
    shares = np.array([float(mass.mid() / whole) for mass in masses])
    return rng.choice(len(shares), n, p=shares / shares.sum())


def draw_nodes(nodes: Nodes, rng: np.random.Generator, n: int) -> tuple[Floats, Floats]:
    """n points, drawn in proportion to their masses, with their phases."""
    chosen = choose(nodes.masses, rng, n)
    return np.array(list(map(float, nodes.points)))[chosen], np.array(nodes.phases)[chosen]


def by_length(draw: DrawVectors) -> Draw:
    """From draws in proportion to |f̂(ξ)| to draws in proportion to ‖ξ‖|f̂(ξ)|, by resampling a larger pool."""

    def resample(rng: np.random.Generator, n: int) -> Waves:
        vectors, phases = draw(rng, 2 * n + _SPARE_DRAWS)
        directions, lengths = directions_and_lengths(vectors)
        chosen = rng.choice(len(lengths), n, p=lengths / lengths.sum())
        return Waves(directions[chosen], lengths[chosen], phases[chosen])

    return resample


def mixture(parts: Sequence[Part]) -> Part:
    """The sum of parts. Its seminorm is the sum of theirs if they do not overlap, and at most that if they do."""

    def draw(rng: np.random.Generator, n: int) -> Waves:
        counts = np.bincount(choose([part.seminorm for part in parts], rng, n), minlength=len(parts))
        waves = [part.draw(rng, count) for part, count in zip(parts, counts, strict=True) if count]
        order = rng.permutation(n)
        return Waves(*(np.concatenate(arrays)[order] for arrays in zip(*waves, strict=True)))

    def slope(probe: Probe) -> arb:
        return sum((part.slope(probe) for part in parts), arb(0))

    return Part(sum((part.seminorm for part in parts), arb(0)), draw, slope)
