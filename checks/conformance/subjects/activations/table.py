"""The twelve named activations, each with a model of the error that a careful implementation makes.

That error cannot be derived, since it depends on the formula and the maths library. The models are multiples of
u, the error of one rounding, and leave a wide margin over the usual formulas and over PyTorch and JAX.
Each formula serves for floats and for Arb's balls alike.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from flint import arb

from checks.conformance.arithmetic.interface import Bounded, Enclosure, Numbers
from checks.conformance.precision import Floats, Precision
from checks.conformance.subjects.activations.activation import (
    SATURATED,
    Activation,
    library_error,
    relative_error,
    tail_error,
)

OfNumbers = Callable[[Numbers], Numbers]
ErrorModel = Callable[[Precision, Floats, Floats], Floats]

LEAK = "0.01"
_CUBIC = "0.044715"
_SLOPE_RANGE = 1.3


def _no_error(precision: Precision, size: Floats, result: Floats) -> Floats:
    return np.zeros(size.shape)


def _bell_curvature(distance: Floats) -> Floats:
    """A bound on |σ''| at that distance from zero or beyond, for every smooth activation but the square."""
    return 1 / (1 + distance * distance * distance / 3.375)


@dataclass(frozen=True)
class Named(Activation):
    """`kink` holds the one-sided slopes at zero, where they differ.

    An error model takes the precision, |z| and the result.
    `ends` are those of the range, as far as a float can hold them. Far out, the value grows like z to the `degree`.
    """

    value: OfNumbers
    slope: OfNumbers
    value_error: ErrorModel = library_error
    slope_error: ErrorModel = library_error
    curvature: Callable[[Floats], Floats] = _bell_curvature
    slope_range: float = _SLOPE_RANGE
    kink: tuple[float, float] | None = None
    ends: tuple[float, float] = (-math.inf, math.inf)
    degree: int = 1

    @property
    def bounds(self) -> tuple[float, float]:
        return self.ends

    @property
    def has_kinks(self) -> bool:
        return self.kink is not None

    def values_and_slopes(self, z: Numbers) -> tuple[Numbers, Numbers]:
        return self.value(z), self.slope(z)

    def enclose(self, z: Bounded, precision: Precision) -> Enclosure:
        size, value, slope = z.size, self.value(z.value), self.slope(z.value)
        distance = np.abs(z.value) - z.radius
        spread = np.minimum(self.curvature(np.maximum(distance, 0)) * z.radius, self.slope_range)
        at_kink = (distance < precision.tiny) & self.has_kinks
        if self.kink:
            slope = np.where(at_kink, sum(self.kink) / 2, slope)
            spread = np.where(at_kink, (self.kink[1] - self.kink[0]) / 2, spread)
        value_radius = (np.abs(slope) + spread) * z.radius + _rounding(self.value_error, size, value, precision)
        slope_radius = spread + _rounding(self.slope_error, size, slope, precision)
        return Enclosure(Bounded(value, value_radius), Bounded(slope, slope_radius), at_kink)

    def growth(self, factor: float) -> float:
        return math.prod([factor] * self.degree)

    def within_reach(self, z: Floats, precision: Precision, *, of_slope: bool, share: float = 1) -> Floats:
        top = share * precision.largest
        if self.degree == 2:
            top = top / 2 if of_slope else float(precision.beside(np.sqrt(top), 0))
        return np.clip(z, -top, top)


def _rounding(model: ErrorModel, size: Floats, result: Floats, precision: Precision) -> Floats:
    """The modelled error, and room for a subnormal argument or result to be taken as zero."""
    small, error, magnitude = 2 * precision.tiny, model(precision, size, result), np.abs(result)
    if np.minimum(size, magnitude).min() >= small:
        return error
    return np.asarray(error + small * (((size > 0) & (size < small)) | ((magnitude > 0) & (magnitude < small))))


def _number(digits: str, like: Numbers) -> Any:
    """The decimal, as exactly as such an array can hold it."""
    return arb(digits) if like.dtype == object else float(digits)


def _pi(like: Numbers) -> Any:
    return arb.pi() if like.dtype == object else math.pi


def _constant(digits: str, like: Numbers) -> Numbers:
    return np.full(like.shape, _number(digits, like), like.dtype)


def _each(name: str, z: Numbers) -> Numbers:
    # The standard library's functions, because importing SciPy takes longer than judging an activation.
    function = getattr(arb if z.dtype == object else math, name)
    return np.fromiter(map(function, z.ravel().tolist()), z.dtype).reshape(z.shape)


def _below_zero(z: Numbers) -> Numbers:
    return np.asarray(np.minimum(z, _number("0", z)))


def _clipped(z: Numbers) -> Numbers:
    """Beyond this, a Gaussian or a logistic factor is constant to the last bit, and a power of z could overflow."""
    limit = _number(str(SATURATED), z)
    return np.asarray(np.maximum(np.minimum(z, limit), -limit))


def _rectifier_slope(leak: str, z: Numbers) -> Numbers:
    return np.asarray(np.where(z > 0, _number("1", z), _number(leak, z)))


def _relu(z: Numbers) -> Numbers:
    return np.asarray(np.maximum(z, _number("0", z)))


def sigmoid(z: Numbers) -> Numbers:
    """Accurate in both tails, since a gate's error is multiplied by z."""
    return np.asarray(np.exp(_below_zero(z)) / (1 + np.exp(-np.abs(z))))


def _sigmoid_slope(z: Numbers) -> Numbers:
    decay = np.exp(-np.abs(z))
    return np.asarray(decay / ((1 + decay) * (1 + decay)))


def _normal_cdf(z: Numbers) -> Numbers:
    return _each("erfc", -z / np.sqrt(_number("2", z))) / 2


def _gelu_slope(z: Numbers) -> Numbers:
    z = _clipped(z)
    return np.asarray(_normal_cdf(z) + z * (np.exp(-z * z / 2) / np.sqrt(2 * _pi(z))))


def _gelu_tanh_logit(z: Numbers) -> Numbers:
    z = _clipped(z)
    return np.asarray(np.sqrt(8 / _pi(z)) * (z + _number(_CUBIC, z) * z * z * z))


def _gelu_tanh_slope(z: Numbers) -> Numbers:
    z = _clipped(z)
    logit, inner_slope = _gelu_tanh_logit(z), np.sqrt(8 / _pi(z)) * (1 + 3 * _number(_CUBIC, z) * z * z)
    return np.asarray(sigmoid(logit) + z * _sigmoid_slope(logit) * inner_slope)


ACTIVATIONS = {
    "identity": Named(lambda z: z, partial(_constant, "1"), _no_error, _no_error, np.zeros_like),
    "square": Named(
        lambda z: z * z,
        lambda z: 2 * z,
        value_error=lambda precision, size, result: 4 * precision.unit * result,
        slope_error=lambda precision, size, result: 8 * precision.unit * size,
        curvature=lambda distance: np.full(distance.shape, 2.0),
        slope_range=math.inf,
        ends=(0, math.inf),
        degree=2,
    ),
    "relu": Named(
        _relu, partial(_rectifier_slope, "0"), _no_error, _no_error, np.zeros_like, kink=(0, 1), ends=(0, math.inf)
    ),
    "leaky_relu": Named(
        lambda z: _rectifier_slope(LEAK, z) * z,
        partial(_rectifier_slope, LEAK),
        value_error=lambda precision, size, result: 4 * precision.unit * size,
        slope_error=lambda precision, size, result: np.full(size.shape, 4 * precision.unit),
        curvature=np.zeros_like,
        kink=(float(LEAK), 1),
    ),
    "elu": Named(lambda z: _relu(z) + np.expm1(_below_zero(z)), lambda z: np.exp(_below_zero(z)), ends=(-1, math.inf)),
    "sigmoid": Named(sigmoid, _sigmoid_slope, ends=(0, 1), degree=0),
    "arctan": Named(
        lambda z: _each("atan", z) / _pi(z) + 0.5, lambda z: 1 / (_pi(z) * (1 + z * z)), ends=(0, 1), degree=0
    ),
    "tanh": Named(np.tanh, lambda z: 4 * _sigmoid_slope(2 * z), ends=(-1, 1), degree=0),
    "softplus": Named(
        lambda z: _relu(z) + np.log1p(np.exp(-np.abs(z))), sigmoid, tail_error, tail_error, ends=(0, math.inf)
    ),
    "silu": Named(
        lambda z: z * sigmoid(z),
        lambda z: sigmoid(z) + z * _sigmoid_slope(z),
        tail_error,
        # In the usual form σ + silu·(1 − σ) = silu + σ·(1 − silu), two terms of size z cancel however large z is.
        slope_error=lambda precision, size, result: relative_error(precision) + 8 * precision.unit * size,
    ),
    "gelu": Named(lambda z: z * _normal_cdf(z), _gelu_slope, tail_error),
    "gelu_tanh": Named(
        lambda z: z * sigmoid(_gelu_tanh_logit(z)),
        _gelu_tanh_slope,
        tail_error,
        # The error of 1 − tanh² is multiplied by a cubic, until tanh is exactly ±1.
        slope_error=lambda precision, size, result: (
            relative_error(precision) + 16 * precision.unit * np.where(size < 12, size, 0) ** 2
        ),
    ),
}
