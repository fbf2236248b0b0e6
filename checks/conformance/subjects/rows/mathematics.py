"""Softmax, its logarithm, log-sum-exp and layer norm, of each row of z."""

import math

import numpy as np

from checks.conformance.arithmetic.lines import Lines, Scope
from checks.conformance.arithmetic.quantities import Quantity
from checks.conformance.precision import Floats, Mask, Precision

ROW_FUNCTIONS = ("softmax", "log_softmax", "log_sum_exp", "layer_norm")
NORM_EPSILON = 1e-5
# A little below its root, which ε's own rounding may lower.
_LEAST_DEVIATION = 0.9 * math.sqrt(NORM_EPSILON)
# What the longest usual route adds: a probability that is formed, stored, and divided by or taken the logarithm of.
_DETOUR_ROUNDINGS = 6


def ordinary_logit(precision: Precision, length: int = 1) -> float:
    """The greatest size of a logit in an ordinary row. In 16 bits, 1/p of a long row must fit the dtype too."""
    if not precision.has_16_bits:
        return 8
    return min(4, math.floor(2 * math.log(precision.largest / 8 / length)) / 4)


def is_ordinary_row(z: Floats, precision: Precision) -> Mask:
    return np.asarray(np.abs(z).max(axis=1, keepdims=True) <= ordinary_logit(precision, z.shape[1]))


def _less(z: Quantity, centre: Quantity) -> Quantity:
    """Code may apply the two at different stages, as exp(z − log_sum_exp) and z/σ − μ/σ do."""
    return (z - centre).blurred(2, of=np.abs(z.floats) + np.abs(centre.floats))


def _leaving(result: Quantity) -> Quantity:
    """With room on the way back for an explicit Jacobian, in whose product each upstream entry is a term of a sum."""

    def blurred(upstream: Quantity) -> Quantity:
        terms = np.count_nonzero(upstream.floats, axis=1, keepdims=True)
        return upstream.blurred(upstream.arithmetic.sum_roundings(terms) + _DETOUR_ROUNDINGS)

    return result.on_the_way_back(blurred)


def _log_softmax(at: Scope) -> Quantity:
    difference: Quantity = at.shifted - at.log_total
    return _leaving(difference.blurred(2, of=np.abs(difference.floats) + _DETOUR_ROUNDINGS))


def _variance(at: Scope) -> Quantity:
    """In an ordinary row, the mean of the squares less the square of the mean is accurate enough to be admitted."""
    variance: Quantity = (at.centred * at.centred).mean(axis=1)
    roundings = 3 * variance.arithmetic.sum_roundings(at.z.shape[1]) * is_ordinary_row(at.z.floats, at.precision)
    return variance.blurred(roundings, of=np.where(roundings, at.mean.floats, 0) ** 2)


# Given: z and the precision.
ROWS: Lines = {
    "shift": lambda at: at.z.row_maximum(),
    "shifted": lambda at: _less(at.z, at.shift),
    "exponentials": lambda at: at.shifted.exp(is_at_most_one=True),
    "total": lambda at: at.exponentials.sum(axis=1),
    "softmax": lambda at: _leaving(at.exponentials.over(at.total, least=1)),
    "log_total": lambda at: at.total.log(least=1),
    "log_softmax": _log_softmax,
    "log_sum_exp": lambda at: _leaving((at.shift + at.log_total).blurred(2, of=np.abs(at.shift.floats) + 4)).reshaped(
        -1
    ),
    "mean": lambda at: at.z.mean(axis=1),
    "centred": lambda at: _less(at.z, at.mean),
    "variance": _variance,
    "deviation": lambda at: (at.variance + NORM_EPSILON).sqrt(least_root=_LEAST_DEVIATION),
    "layer_norm": lambda at: _leaving(at.centred.over(at.deviation, least=_LEAST_DEVIATION).blurred(4)),
}
