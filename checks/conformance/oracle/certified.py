"""Activations and networks in Arb's ball arithmetic, written apart from the float oracle."""

from collections.abc import Callable

import numpy as np
from flint import arb

from checks.conformance.case import Case
from checks.conformance.oracle.activations import ACTIVATIONS, may_be_zero
from checks.conformance.oracle.expected import Expected
from checks.conformance.oracle.plain import Numbers, Recipe, evaluate

BITS = 256
balls = np.frompyfunc(arb, 1, 1)


def certify_passes(case: Case, expected: Expected) -> dict[str, Numbers]:
    """The answer in Arb. Where any slope at a kink is allowed, it takes the middle one, as the allowance does."""
    name = str(case.activation)
    kink = ACTIVATIONS[name].kink

    def activate(z: Numbers, layer: int) -> tuple[Numbers, Numbers]:
        value, slope = np.frompyfunc(FORMULAS[name], 1, 2)(z)
        if kink:
            slope[may_be_zero(expected.pre_activations[layer], case.precision)] = arb(sum(kink) / 2)
        return value, slope

    return evaluate(case.mapped(balls), Recipe(activate))


def _logistic(z: arb) -> tuple[arb, arb]:
    """Accurate in both tails, since a gate's error is multiplied by z."""
    decay = (-abs(z)).exp()
    return z.min(0).exp() / (1 + decay), decay / ((1 + decay) * (1 + decay))


def _rectifier(z: arb, leak: arb) -> tuple[arb, arb]:
    slope = arb(1) if z > 0 else leak if z < 0 else leak.union(1)
    return slope * z, slope


def _elu(z: arb) -> tuple[arb, arb]:
    below = z.min(0)
    return z.max(0) + below.expm1(), below.exp()


def _gated(z: arb, gate: arb, gate_slope: arb) -> tuple[arb, arb]:
    return z * gate, gate + z * gate_slope


def _gelu(z: arb) -> tuple[arb, arb]:
    return _gated(z, (-z / arb(2).sqrt()).erfc() / 2, (-z * z / 2).exp() / (2 * arb.pi()).sqrt())


def _gelu_tanh(z: arb) -> tuple[arb, arb]:
    scale, cubic = (2 / arb.pi()).sqrt(), arb("0.044715")
    gate, gate_slope = _logistic(2 * scale * (z + cubic * z * z * z))
    return _gated(z, gate, gate_slope * 2 * scale * (1 + 3 * cubic * z * z))


FORMULAS: dict[str, Callable[[arb], tuple[arb, arb]]] = {
    "identity": lambda z: (z, arb(1)),
    "square": lambda z: (z * z, 2 * z),
    "relu": lambda z: _rectifier(z, arb(0)),
    "leaky_relu": lambda z: _rectifier(z, arb("0.01")),
    "elu": _elu,
    "sigmoid": _logistic,
    "arctan": lambda z: (z.atan() / arb.pi() + 0.5, 1 / (arb.pi() * (1 + z * z))),
    "tanh": lambda z: (z.tanh(), z.sech() * z.sech()),
    "softplus": lambda z: (z.max(0) + (-abs(z)).exp().log1p(), _logistic(z)[0]),
    "silu": lambda z: _gated(z, *_logistic(z)),
    "gelu": _gelu,
    "gelu_tanh": _gelu_tanh,
}
