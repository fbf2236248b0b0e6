"""The usual activations, each with its formula and with NumPy code for its value and slope."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sympy import Expr, Max, Piecewise, Rational, Symbol, atan, erf, exp, log, pi, sqrt, tanh

Floats: TypeAlias = NDArray[np.float64]

Z = Symbol("z", real=True)

GELU_CUBIC = 0.044715
# Beyond this, a Gaussian tail has underflowed. Clipping there keeps the powers of z finite.
SATURATION = 40


@dataclass(frozen=True, repr=False)
class Activation:
    """A function σ with its `formula` in the symbol `Z`. Calling it gives its `value`.

    Arguments of any precision are read as float64, and the results are finite wherever the true ones fit.
    """

    name: str
    formula: Expr
    _value: Callable[[Floats], Floats]
    _slope: Callable[[Floats], Floats]
    _both_in_place: Callable[[Floats, Floats], None] | None = None

    def value(self, z: ArrayLike) -> Floats:
        """σ(z), entry by entry."""
        return self._value(np.asarray(z, dtype=np.float64))

    def slope(self, z: ArrayLike) -> Floats:
        """σ′(z), entry by entry. At a kink it is the slope from the left."""
        return self._slope(np.asarray(z, dtype=np.float64))

    __call__ = value

    def overwrite(self, z: Floats, slopes: Floats) -> None:
        """Put σ′(z) in `slopes` and σ(z) in `z`. This is faster, but a tiny slope may be right only to within 2⁻⁵²."""
        if self._both_in_place:
            self._both_in_place(z, slopes)
        else:
            slopes[...], z[...] = self._slope(z), self._value(z)

    def __repr__(self) -> str:
        return f"ACTIVATIONS[{self.name!r}]"

    def __reduce__(self) -> tuple[Callable[[str], "Activation"], tuple[str]]:
        return as_activation, (self.name,)


def as_activation(activation: Activation | str) -> Activation:
    """An activation, given as itself or by name."""
    if isinstance(activation, Activation):
        return activation
    if activation not in ACTIVATIONS:
        raise ValueError(f"there is no activation {activation!r}: choose from {', '.join(ACTIVATIONS)}")
    return ACTIVATIONS[activation]


@np.errstate(over="ignore")
def _logistic(z: Floats) -> Floats:
    value: Floats = 1 / (1 + np.exp(-z))
    return value


def _logistic_slope(z: Floats) -> Floats:
    return _logistic(z) * _logistic(-z)


@np.errstate(over="ignore")
def _logistic_in_place(z: Floats, slopes: Floats) -> None:
    np.exp(np.negative(z, out=z), out=z)
    z += 1
    np.divide(1, z, out=z)
    np.subtract(1, z, out=slopes)
    slopes *= z


def _relu_in_place(z: Floats, slopes: Floats) -> None:
    np.greater(z, 0, out=slopes)
    np.maximum(z, 0, out=z)


@np.errstate(over="ignore")
def _tanh_slope(z: Floats) -> Floats:
    return np.cosh(z) ** -2


def _normal_distribution(z: Floats) -> Floats:
    from scipy.special import ndtr  # Slow to import, and only gelu needs it.

    return ndtr(z)


def _gelu_slope(z: Floats) -> Floats:
    z = np.clip(z, -SATURATION, SATURATION)
    return _normal_distribution(z) + z * np.exp(-(z**2) / 2) / math.sqrt(2 * np.pi)


def _gelu_tanh_logit(z: Floats) -> Floats:
    """The t for which gelu_tanh(z) = z·logistic(t), a form with no cancellation in the left tail."""
    z = np.clip(z, -SATURATION, SATURATION)
    return math.sqrt(8 / np.pi) * (z + GELU_CUBIC * z**3)


def _gelu_tanh_slope(z: Floats) -> Floats:
    z = np.clip(z, -SATURATION, SATURATION)
    logit = _gelu_tanh_logit(z)
    logit_slope = math.sqrt(8 / np.pi) * (1 + 3 * GELU_CUBIC * z**2)
    return _logistic(logit) + z * _logistic_slope(logit) * logit_slope


ACTIVATIONS = {
    activation.name: activation
    for activation in [
        Activation("identity", Z, np.positive, np.ones_like),
        Activation("square", Z**2, np.square, lambda z: 2 * z),
        Activation("relu", Max(Z, 0), lambda z: np.maximum(z, 0), lambda z: (z > 0).astype(np.float64), _relu_in_place),
        Activation(
            "leaky_relu",
            Piecewise((Z, Z > 0), (Z / 100, True)),
            lambda z: np.maximum(z, 0.01 * z),
            lambda z: np.where(z > 0, 1, 0.01),
        ),
        Activation(
            "elu",
            Piecewise((Z, Z > 0), (exp(Z) - 1, True)),
            lambda z: np.maximum(z, 0) + np.expm1(np.minimum(z, 0)),
            lambda z: np.exp(np.minimum(z, 0)),
        ),
        Activation("sigmoid", exp(Z) / (1 + exp(Z)), _logistic, _logistic_slope, _logistic_in_place),
        Activation(
            "arctan",
            atan(Z) / pi + Rational(1, 2),
            lambda z: np.arctan2(1, -z) / np.pi,
            lambda z: np.hypot(1, z) ** -2 / np.pi,
        ),
        Activation("tanh", tanh(Z), np.tanh, _tanh_slope),
        Activation("softplus", log(1 + exp(Z)), lambda z: np.logaddexp(0, z), _logistic),
        Activation(
            "silu",
            Z * exp(Z) / (1 + exp(Z)),
            lambda z: z * _logistic(z),
            lambda z: _logistic(z) + z * _logistic_slope(z),
        ),
        Activation("gelu", Z * (1 + erf(Z / sqrt(2))) / 2, lambda z: z * _normal_distribution(z), _gelu_slope),
        Activation(
            "gelu_tanh",
            Z * (1 + tanh(sqrt(2 / pi) * (Z + Rational(44715, 10**6) * Z**3))) / 2,
            lambda z: z * _logistic(_gelu_tanh_logit(z)),
            _gelu_tanh_slope,
        ),
    ]
}
