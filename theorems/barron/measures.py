"""Functions given by their Fourier measure, in the form that Barron's construction draws from."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from theorems.barron.gaussian_barron_norm import gaussian_barron_norm
from theorems.network.activations import Floats
from theorems.network.arguments import finite, nonnegative

__all__ = ["FourierMeasure", "Waves", "cosine_measure", "gaussian_measure"]


class Waves(NamedTuple):
    """n waves cos(frequency · ⟨direction, x⟩ + phase). The directions are unit rows, (n, d); the rest are (n,)."""

    directions: Floats
    frequencies: Floats
    phases: Floats


@dataclass(frozen=True)
class FourierMeasure:
    """A function f of finite Barron `seminorm`, with f(0) = `at_origin`.

    `draw(rng, n)` gives n independent waves: ξ = frequency · direction has a law proportional to ‖ξ‖ |f̂(ξ)|, and the
    phase is the argument of f̂(ξ). Equivalently,

        ∇f(x) = −seminorm · E[direction · sin(frequency · ⟨direction, x⟩ + phase)],

    which covers a linear function too, as a wave of frequency 0 and phase −π/2.
    """

    seminorm: float
    at_origin: float
    draw: Callable[[np.random.Generator, int], Waves]

    def __post_init__(self) -> None:
        finite("f(0)", self.at_origin)
        nonnegative("the seminorm", self.seminorm)


def gaussian_measure(dimension: int) -> FourierMeasure:
    """The measure of exp(−‖x‖²/2)."""

    def draw(rng: np.random.Generator, n: int) -> Waves:
        directions = rng.standard_normal((n, dimension))
        directions /= np.linalg.norm(directions, axis=1, keepdims=True)
        # The factor ‖ξ‖ gives the length of a normal vector one more degree of freedom.
        return Waves(directions, np.sqrt(rng.chisquare(dimension + 1, n)), np.zeros(n))

    return FourierMeasure(float(gaussian_barron_norm(dimension)), 1, draw)


def cosine_measure(amplitudes: ArrayLike, frequencies: ArrayLike, phases: ArrayLike) -> FourierMeasure:
    """The measure of Σ_k amplitudes[k] · cos(⟨frequencies[k], x⟩ + phases[k]), where `frequencies` is (K, d).

    Terms of equal or opposite frequency are combined, so the seminorm is that of the sum, whatever cancels in it.
    """
    amplitudes, phases = finite("the amplitudes", amplitudes), finite("the phases", phases)
    frequencies = finite("the frequencies", frequencies)
    if frequencies.ndim != 2 or not frequencies.size or not amplitudes.shape == phases.shape == frequencies.shape[:1]:
        raise ValueError("the amplitudes, frequencies and phases must have the shapes (K,), (K, d) and (K,)")
    distinct, coefficients = _combined(amplitudes, frequencies, phases)
    directions, lengths = directions_and_lengths(distinct)
    masses = np.abs(coefficients) * lengths
    seminorm = float(masses.sum())

    def draw(rng: np.random.Generator, n: int) -> Waves:
        terms = rng.choice(len(masses), n, p=masses / seminorm if seminorm else None)
        return Waves(directions[terms], lengths[terms], np.angle(coefficients)[terms])

    return FourierMeasure(seminorm, float(amplitudes @ np.cos(phases)), draw)


def directions_and_lengths(vectors: Floats) -> tuple[Floats, Floats]:
    """The rows scaled to length one, a zero row left as it is, and their lengths."""
    lengths = np.hypot.reduce(np.abs(vectors), axis=1)
    return np.divide(vectors.T, lengths, out=np.zeros_like(vectors.T), where=lengths > 0).T, lengths


def _combined(amplitudes: Floats, frequencies: Floats, phases: Floats) -> tuple[Floats, NDArray[np.complex128]]:
    """The frequencies that differ by more than a sign, each with the sum of its terms' amplitude · e^{i·phase}."""
    # The cosine is even, so each term can be turned until its first nonzero coordinate is positive.
    signs = np.copysign(1, frequencies[np.arange(len(frequencies)), np.argmax(frequencies != 0, axis=1)])
    distinct, owners = np.unique(frequencies * signs[:, None], axis=0, return_inverse=True)
    coefficients = np.zeros(len(distinct), dtype=np.complex128)
    np.add.at(coefficients, owners, amplitudes * np.exp(1j * signs * phases))
    return distinct, coefficients
