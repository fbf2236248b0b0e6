"""The twelve activations in float64, each with a model of the error that a careful implementation makes.

That error cannot be derived, since it depends on the formula and the maths library. The models are multiples of
u, the error of one rounding, and leave a wide margin over the usual formulas and over PyTorch and JAX.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from checks.conformance.oracle.balls import Ball
from checks.conformance.precision import Floats, Precision

Entrywise = Callable[[Floats], Floats]
ErrorModel = Callable[[float, Floats, Floats], Floats]

LEAK = 0.01
CUBIC = 0.044715
_LIBRARY_ROUNDINGS = 32
_SATURATED = 40.0
_SLOPE_RANGE = 1.3


def _no_error(u: float, size: Floats, result: Floats) -> Floats:
    return np.zeros(size.shape)


def _library_error(u: float, size: Floats, result: Floats) -> Floats:
    return _LIBRARY_ROUNDINGS * u * np.maximum(1, np.abs(result))


def _tail_error(u: float, size: Floats, result: Floats) -> Floats:
    """For z times a factor that saturates, where the factor's absolute error is multiplied by z."""
    return _library_error(u, size, result) + 4 * u * np.minimum(size, _SATURATED)


def _bell_curvature(distance: Floats) -> Floats:
    """A bound on |σ''| at that distance from zero or beyond, for every smooth activation but the square."""
    return 1 / (1 + distance * distance * distance / 3.375)


@dataclass(frozen=True)
class Activation:
    """`kink` holds the one-sided slopes at zero, where they differ. An error model takes u, |z| and the result."""

    value: Entrywise
    slope: Entrywise
    value_error: ErrorModel = _library_error
    slope_error: ErrorModel = _library_error
    curvature: Entrywise = _bell_curvature
    slope_range: float = _SLOPE_RANGE
    kink: tuple[float, float] | None = None

    def enclose(self, z: Ball, precision: Precision) -> tuple[Ball, Ball]:
        """What a careful implementation may give for σ and σ', at any point of the ball."""
        size, value, slope = z.size, self.value(z.value), self.slope(z.value)
        spread = np.minimum(self.curvature(np.maximum(np.abs(z.value) - z.radius, 0)) * z.radius, self.slope_range)
        if self.kink:
            at_kink = may_be_zero(z, precision)
            slope = np.where(at_kink, sum(self.kink) / 2, slope)
            spread = np.where(at_kink, (self.kink[1] - self.kink[0]) / 2, spread)
        value_radius = (np.abs(slope) + spread) * z.radius + _rounding(self.value_error, size, value, precision)
        slope_radius = spread + _rounding(self.slope_error, size, slope, precision)
        return Ball(value, value_radius), Ball(slope, slope_radius)


def may_be_zero(z: Ball, precision: Precision) -> NDArray[np.bool_]:
    """Where an implementation may find itself on either side of zero, or on it."""
    return np.abs(z.value) - z.radius < precision.tiny


def _rounding(model: ErrorModel, size: Floats, result: Floats, precision: Precision) -> Floats:
    """The modelled error, and room for a subnormal argument or result to be taken as zero."""
    small = 2 * precision.tiny
    flushed = ((size > 0) & (size < small)) | ((result != 0) & (np.abs(result) < small))
    return np.asarray(model(precision.unit, size, result) + small * flushed)


def _sigmoid(z: Floats) -> Floats:
    decay: Floats = np.exp(-np.abs(z))
    return np.where(z < 0, decay, 1) / (1 + decay)


def _sigmoid_slope(z: Floats) -> Floats:
    decay: Floats = np.exp(-np.abs(z))
    return decay / (1 + decay) ** 2


def _normal_cdf(z: Floats) -> Floats:
    # The standard library's erfc, because importing SciPy takes longer than judging an activation.
    return np.fromiter(map(math.erfc, (-z / math.sqrt(2)).ravel().tolist()), np.float64).reshape(z.shape) / 2


def _gelu_slope(z: Floats) -> Floats:
    z = np.clip(z, -_SATURATED, _SATURATED)
    return _normal_cdf(z) + z * np.exp(-z * z / 2) / math.sqrt(2 * math.pi)


def _gelu_tanh_logit(z: Floats) -> Floats:
    z = np.clip(z, -_SATURATED, _SATURATED)
    return math.sqrt(8 / math.pi) * (z + CUBIC * z * z * z)


def _gelu_tanh_slope(z: Floats) -> Floats:
    z = np.clip(z, -_SATURATED, _SATURATED)
    logit = _gelu_tanh_logit(z)
    return _sigmoid(logit) + z * _sigmoid_slope(logit) * math.sqrt(8 / math.pi) * (1 + 3 * CUBIC * z * z)


ACTIVATIONS = {
    "identity": Activation(lambda z: z, np.ones_like, _no_error, _no_error, np.zeros_like),
    "square": Activation(
        np.square,
        lambda z: 2 * z,
        value_error=lambda u, size, result: 4 * u * result,
        slope_error=lambda u, size, result: 8 * u * size,
        curvature=lambda distance: np.full(distance.shape, 2.0),
        slope_range=math.inf,
    ),
    "relu": Activation(
        lambda z: np.maximum(z, 0), lambda z: np.where(z > 0, 1.0, 0), _no_error, _no_error, np.zeros_like, kink=(0, 1)
    ),
    "leaky_relu": Activation(
        lambda z: np.where(z > 0, z, LEAK * z),
        lambda z: np.where(z > 0, 1, LEAK),
        value_error=lambda u, size, result: 4 * u * size,
        slope_error=lambda u, size, result: np.full(size.shape, 4 * u),
        curvature=np.zeros_like,
        kink=(LEAK, 1),
    ),
    "elu": Activation(lambda z: np.where(z > 0, z, np.expm1(np.minimum(z, 0))), lambda z: np.exp(np.minimum(z, 0))),
    "sigmoid": Activation(_sigmoid, _sigmoid_slope),
    "arctan": Activation(lambda z: np.arctan2(1, -z) / math.pi, lambda z: 1 / (math.pi * (1 + z * z))),
    "tanh": Activation(np.tanh, lambda z: 4 * _sigmoid_slope(2 * z)),
    "softplus": Activation(lambda z: np.logaddexp(0, z), _sigmoid, _tail_error, _tail_error),
    "silu": Activation(
        lambda z: z * _sigmoid(z),
        lambda z: _sigmoid(z) + z * _sigmoid_slope(z),
        _tail_error,
        # In the usual form σ + silu·(1 − σ) = silu + σ·(1 − silu), two terms of size z cancel however large z is.
        slope_error=lambda u, size, result: _LIBRARY_ROUNDINGS * u + 8 * u * size,
    ),
    "gelu": Activation(lambda z: z * _normal_cdf(z), _gelu_slope, _tail_error),
    "gelu_tanh": Activation(
        lambda z: z * _sigmoid(_gelu_tanh_logit(z)),
        _gelu_tanh_slope,
        _tail_error,
        # The error of 1 − tanh² is multiplied by a cubic, until tanh is exactly ±1.
        slope_error=lambda u, size, result: u * (_LIBRARY_ROUNDINGS + 16 * np.where(size < 12, size, 0) ** 2),
    ),
}
