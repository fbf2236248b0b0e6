"""Mistakes in the row functions, alone, in a loss or in a network."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from checks.conformance.arithmetic.lines import Line, Lines, Scope
from checks.conformance.arithmetic.quantities import Quantity
from checks.conformance.diagnosis.mistakes import USUAL_CLIPS, USUAL_EPSILONS, Mistake, changing
from checks.conformance.precision import Floats
from checks.conformance.subjects.activations.activation import through
from checks.conformance.subjects.activations.table import ACTIVATIONS
from checks.conformance.subjects.rows.mathematics import NORM_EPSILON, ROW_FUNCTIONS

# From the upstream gradient, the function's result and the scope, to the gradient in z.
Backward = Callable[[Floats, Floats, Scope], Floats]

NO_SHIFT: Lines = {"shift": lambda at: at.z.like(np.zeros((at.z.shape[0], 1)))}
LOG_OF_PROBABILITY: Lines = {"log_softmax": lambda at: at.softmax.log()}
NO_SHIFT_CAUSE = "the exponential overflows or underflows, because the row's maximum is not subtracted first"
ROUNDED_CAUSE = (
    "the logarithm is taken of a rounded probability, which underflows: subtract log-sum-exp from the logits"
)


def _row_sum(array: Floats) -> Floats:
    return np.asarray(array.sum(axis=1, keepdims=True))


def _each_row(reduce: Callable[[Floats], Floats | float], at: Scope) -> Quantity:
    z: Quantity = at.z
    return z.applied(lambda rows: np.broadcast_to(reduce(rows), (len(rows), 1)))


_SHIFTS: dict[str, Callable[[Floats], Floats | float]] = {
    "the maximum of the whole batch, not that of each row": np.max,
    "the row's mean, not its maximum": lambda z: z.mean(axis=1, keepdims=True),
    "the row's minimum, not its maximum": partial(np.min, axis=1, keepdims=True),
    "the row's first entry, not its maximum": lambda z: z[:, :1],
    "a maximum that starts from zero": lambda z: np.maximum(z.max(axis=1, keepdims=True), 0),
    "the greatest absolute value, not the maximum": lambda z: np.abs(z).max(axis=1, keepdims=True),
    "the first row's maximum": lambda z: z[0].max(),
}
_WRONG_AXES: dict[str, Lines] = {
    "it normalises over the samples, not along each row": {
        "shift": lambda at: at.z.transposed().row_maximum().transposed(),
        "total": lambda at: at.exponentials.sum(axis=0),
        "mean": lambda at: at.z.mean(axis=0),
        "variance": lambda at: (at.centred * at.centred).mean(axis=0),
    },
    "it normalises over the whole batch, not along each row": {
        "shift": partial(_each_row, np.max),
        "total": lambda at: at.exponentials.sum(),
        "mean": lambda at: at.z.mean(),
        "variance": lambda at: (at.centred * at.centred).mean(),
    },
    "the sum runs over the samples, not along each row": {"total": lambda at: at.exponentials.sum(axis=0)},
    "the sum runs over the whole batch, not along each row": {"total": lambda at: at.exponentials.sum()},
    "each row's sum is broadcast down the columns: keepdims is missing": {
        name: partial(lambda name, at: at.as_written(name).transposed(), name) for name in ("total", "variance")
    },
    "each row's maximum, or mean, is broadcast down the columns: keepdims is missing": {
        name: partial(lambda name, at: at.as_written(name).transposed(), name) for name in ("shift", "mean")
    },
}


def softmax_mistakes(length: int) -> Iterator[Mistake]:
    """Those of its forward pass. `length` is that of the failing rows."""
    for in_dtype in (True, False):
        yield changing(NO_SHIFT_CAUSE, NO_SHIFT, in_dtype=in_dtype)
        yield changing(NO_SHIFT_CAUSE, {**NO_SHIFT, "softmax": lambda at: at.log_softmax.exp()}, in_dtype=in_dtype)
        yield changing(ROUNDED_CAUSE, LOG_OF_PROBABILITY, in_dtype=in_dtype)
        yield changing(f"{NO_SHIFT_CAUSE}; and {ROUNDED_CAUSE}", {**NO_SHIFT, **LOG_OF_PROBABILITY}, in_dtype=in_dtype)
        for shift, reduce in _SHIFTS.items():
            yield changing(f"the shift is {shift}", {"shift": partial(_each_row, reduce)}, in_dtype=in_dtype)
        for block in (block for block in (256, 128, 64, 32, 16, 8) if block < length):
            first = partial(_each_row, partial(lambda block, z: z[:, :block].max(axis=1, keepdims=True), block))
            yield changing(
                f"the maximum is sought among the first {block} entries only", {"shift": first}, in_dtype=in_dtype
            )
    yield from (changing(cause, lines) for cause, lines in _WRONG_AXES.items())
    yield from (changing(cause, {**lines, **NO_SHIFT}) for cause, lines in _WRONG_AXES.items())
    yield from _sum_mistakes(length)
    yield from _epsilon_mistakes()
    yield changing("the logits have the wrong sign", {"shifted": lambda at: at.shift - at.z})
    yield changing("the maximum is not added back", {"log_sum_exp": lambda at: at.log_total.reshaped(-1)})
    yield changing("the maximum is subtracted in the sum, but not from the logits", {
        "log_softmax": lambda at: at.z - at.log_total,
        "softmax": lambda at: at.z.exp() / at.total,
    })  # fmt: skip
    yield changing("the logarithm of the sum is missing", {"log_total": lambda at: at.total})
    yield changing("the exponentials are not divided by their sum", {"softmax": lambda at: at.exponentials})
    yield changing("the sigmoid of each entry stands in place of softmax", {"softmax": _sigmoid, **LOG_OF_PROBABILITY})


def softmax_backward_mistakes() -> Iterator[Mistake]:
    def p(at: Scope) -> Floats:
        return np.asarray((at.exponentials / at.total).floats)

    tables: dict[str, dict[str, Backward]] = {
        "softmax": {
            "softmax's backward pass keeps only the diagonal of its Jacobian, p(1 − p)": lambda g, out, at: (
                g * out * (1 - out)
            ),
            "softmax's backward pass lacks the term −p·Σ upstream·p": lambda g, out, at: g * out,
            "the term p·Σ upstream·p has the wrong sign": lambda g, out, at: out * (g + _row_sum(g * out)),
            "the upstream gradient is summed without the probabilities": lambda g, out, at: out * (g - _row_sum(g)),
            "the sum of upstream·p runs over the samples": lambda g, out, at: out * (g - (g * out).sum(axis=0)),
            "the sum of upstream·p runs over the whole batch": lambda g, out, at: out * (g - (g * out).sum()),
            "the sum of upstream·p is a mean": lambda g, out, at: out * (g - _row_sum(g * out) / g.shape[1]),
            "the factor p is missing": lambda g, out, at: g - _row_sum(g * out),
            "the upstream gradient passes through softmax unchanged": lambda g, out, at: g,
            "the upstream gradient is ignored, as if it were all ones": lambda g, out, at: 0 * g,
            "the upstream gradient is ignored, and p(1 − p) is returned": lambda g, out, at: out * (1 - out),
            "the Jacobian is formed from z, not from the probabilities": lambda g, out, at: (
                at.z.floats * (g - _row_sum(g * at.z.floats))
            ),
            "this is the backward pass of log_softmax": lambda g, out, at: g - out * _row_sum(g),
        },
        "log_softmax": {
            "the backward pass keeps only the diagonal of its Jacobian, 1 − p": lambda g, out, at: g * (1 - p(at)),
            "the upstream gradient is taken to sum to one in each row": lambda g, out, at: g - p(at),
            "the log-probabilities stand in place of the probabilities": lambda g, out, at: g - out * _row_sum(g),
            "the upstream gradient is summed over the samples": lambda g, out, at: g - p(at) * g.sum(axis=0),
            "the upstream gradient is summed over the whole batch": lambda g, out, at: g - p(at) * g.sum(),
            "the upstream gradient is averaged, not summed": lambda g, out, at: g - p(at) * _row_sum(g) / g.shape[1],
            "the Jacobian is transposed": lambda g, out, at: g - _row_sum(g * p(at)),
            "the term p·Σ upstream has the wrong sign": lambda g, out, at: g + p(at) * _row_sum(g),
            "the upstream gradient passes through log_softmax unchanged": lambda g, out, at: g,
            "the upstream gradient is ignored, as if it were all ones": lambda g, out, at: 1 - p(at) * g.shape[1],
            "this is the backward pass of softmax": lambda g, out, at: p(at) * (g - _row_sum(g * p(at))),
        },
        "log_sum_exp": {
            "the upstream gradient is ignored, as if it were all ones": lambda g, out, at: p(at),
            "the upstream gradient is broadcast down the columns": lambda g, out, at: p(at) * g,
            "the gradient goes to the maximum alone": lambda g, out, at: g[:, None] * (at.shifted.floats == 0),
            "the exponentials are not divided by their sum": lambda g, out, at: g[:, None] * at.exponentials.floats,
        },
    }
    yield from _backward_mistakes(tables)
    one_place: Lines = {"shifted": lambda at: at.z - _differentiable_maximum(at.z)}
    yield changing("the maximum is differentiated where it is subtracted, but not where it is added back", one_place)


def layer_norm_mistakes(length: int) -> Iterator[Mistake]:
    def squares(at: Scope) -> Quantity:
        centred: Quantity = at.centred
        return (centred * centred).sum(axis=1)

    one_pass: Lines = {"variance": lambda at: (at.z * at.z).mean(axis=1) - at.mean * at.mean}
    clamped: Lines = {"variance": lambda at: clipped(one_pass["variance"](at), 0, np.inf)}
    unbiased: Lines = {"variance": lambda at: squares(at) / (at.z.shape[1] - 1)}
    outside: Lines = {"deviation": lambda at: at.variance.sqrt() + NORM_EPSILON}
    slips: dict[str, Lines] = {
        "the variance divides by d − 1, not by d": unbiased,
        "ε is added to the root, not under it": outside,
        "the variance divides by d − 1, and ε is added to the root": {**unbiased, **outside},
        "ε is missing under the root": {"deviation": lambda at: at.variance.sqrt()},
        "the variance is clamped at ε, which should be added": {
            "deviation": lambda at: clipped(at.variance, NORM_EPSILON, np.inf).sqrt()
        },
        "the root of the variance is missing": {"deviation": lambda at: at.variance + NORM_EPSILON},
        "the variance is a sum, not a mean": {"variance": squares},
        "the mean is not subtracted, as in RMS norm": {"centred": lambda at: at.z},
        "the variance is the mean square, without the mean subtracted": {
            "variance": lambda at: (at.z * at.z).mean(axis=1)
        },
        "the backward pass takes the mean and the variance for constants": {
            name: partial(_fixed, name) for name in ("mean", "variance")
        },
        "the backward pass takes the variance for a constant": {"variance": partial(_fixed, "variance")},
        "the backward pass takes the mean for a constant": {"mean": partial(_fixed, "mean")},
        **_WRONG_AXES,
    }
    yield from (changing(cause, lines) for cause, lines in slips.items())
    yield changing(
        "the variance divides by d − 1, not by d", {"variance": lambda at: squares(at) / max(at.z.shape[1] - 1, 1)}
    )
    for epsilon in USUAL_EPSILONS:
        under = partial(lambda epsilon, at: (at.variance + epsilon).sqrt(), epsilon)
        yield changing(f"ε is {epsilon:g}, not {NORM_EPSILON:g}", {"deviation": under})
    cause = "the variance is the mean square less the squared mean, which cancels: subtract the mean first"
    for lines in (one_pass, clamped):
        yield from (changing(cause, lines, in_dtype=True), changing(cause, lines, narrow_sums=True))
    for name in ("mean", "variance"):
        yield changing(
            f"the {name} takes only the first {length - 1} entries of a row",
            {name: partial(_of_first, name, length - 1)},
        )
    yield from _backward_mistakes({"layer_norm": _LAYER_NORM_BACKWARD})


def other_functions(name: str) -> Iterator[Mistake]:
    for other in ROW_FUNCTIONS:
        yield changing(
            f"the function is {other}, not {name}", alter=partial(lambda other, case: case.having(name=other), other)
        )
    for clip in USUAL_CLIPS:
        clipping = partial(lambda clip, case: case.mapped(lambda z: np.clip(z, -clip, clip), "z"), clip)
        for lines in ({}, NO_SHIFT):
            yield changing(f"z is clipped at ±{clip:g}", lines, alter=clipping)


def nan_mistakes() -> Iterator[Mistake]:
    whole: Lines = {"shift": partial(_each_row, np.max)}
    yield changing("NaN spreads to other rows, because the shift is the maximum of the whole batch", whole)
    for stand_in in (0, -1e300):
        without = partial(lambda stand_in, case: case.mapped(lambda z: np.nan_to_num(z, nan=stand_in), "z"), stand_in)
        yield changing("NaN is dropped from the row, as by nan_to_num or fmax", alter=without)
    for name in ROW_FUNCTIONS:
        zeroed = partial(lambda name, at: at.as_written(name).applied(np.nan_to_num), name)
        yield changing("NaN is replaced by zero in the result", {name: zeroed})
    passed_over: Lines = {
        "shift": partial(_each_row, partial(np.fmax.reduce, axis=1, keepdims=True)),
        "total": lambda at: at.exponentials.applied(partial(np.nansum, axis=1, keepdims=True)),
        "mean": lambda at: at.z.applied(lambda z: _row_sum(np.nan_to_num(z)) / _row_sum(1.0 * ~np.isnan(z))),
    }
    yield changing("the maximum and the sum pass over NaN, so it does not fill its row", passed_over)


def _row_mean(array: Floats) -> Floats:
    return np.asarray(array.mean(axis=1, keepdims=True))


_LAYER_NORM_BACKWARD: dict[str, Backward] = {
    "the backward pass has sums along the row where means belong": lambda g, out, at: (
        (g - _row_sum(g) - out * _row_sum(g * out)) / at.deviation.floats
    ),
    "the backward pass does not divide by the deviation": lambda g, out, at: (
        g - _row_mean(g) - out * _row_mean(g * out)
    ),
    "the backward pass divides by the variance, not by its root": lambda g, out, at: (
        (g - _row_mean(g) - out * _row_mean(g * out)) / at.deviation.floats**2
    ),
    "the backward pass averages over the samples, not along each row": lambda g, out, at: (
        (g - g.mean(axis=0) - out * (g * out).mean(axis=0)) / at.deviation.floats
    ),
    "the variance's term in the backward pass has the wrong sign": lambda g, out, at: (
        (g - _row_mean(g) + out * _row_mean(g * out)) / at.deviation.floats
    ),
    "the backward pass keeps only the diagonal of its Jacobian": lambda g, out, at: (
        g * (1 - (1 + out * out) / g.shape[1]) / at.deviation.floats
    ),
    "the backward pass leaves ε out of the deviation": lambda g, out, at: (
        (g - _row_mean(g) - out * _row_mean(g * out)) / np.sqrt(at.variance.floats)
    ),
    "the upstream gradient passes through layer_norm unchanged": lambda g, out, at: g,
    "the upstream gradient is ignored, as if it were all ones": lambda g, out, at: 0 * g,
}


def _backward_mistakes(tables: dict[str, dict[str, Backward]]) -> Iterator[Mistake]:
    def line(name: str, backward: Backward, at: Scope) -> Quantity:
        result: Quantity = at.as_written(name)
        return result.with_pullback((at.z, lambda upstream: upstream.applied(lambda g: backward(g, result.floats, at))))

    for name, table in tables.items():
        for cause, backward in table.items():
            yield changing(cause, {name: partial(line, name, backward)})


def _sum_mistakes(length: int) -> Iterator[Mistake]:
    def counting(chosen: Callable[[Floats], Floats]) -> Line:
        return lambda at: (at.exponentials * at.shifted.applied(chosen)).sum(axis=1)

    def up_to(count: int, z: Floats) -> Floats:
        return np.broadcast_to(np.arange(z.shape[1]) < count, z.shape).astype(np.float64)

    def first_of_ties(shifted: Floats) -> Floats:
        return np.asarray((shifted < 0) | (np.cumsum(shifted == 0, axis=1) == 1), dtype=np.float64)

    yield changing("at a tie, the greatest entry is counted only once", {"total": counting(first_of_ties)})
    yield changing("the sum is a mean", {"total": lambda at: at.exponentials.mean(axis=1)})
    yield changing(
        "the last entry of a row is left out of the sum", {"total": counting(lambda z: up_to(z.shape[1] - 1, z))}
    )
    block = length - 1
    yield changing(f"only the first {block} entries of a row are summed", {"total": counting(partial(up_to, block))})
    whole_blocks = counting(lambda z: up_to(z.shape[1] // max(block, 1) * block or block, z))
    yield changing(f"the entries after the last whole block of {block} are not summed", {"total": whole_blocks})


def _epsilon_mistakes() -> Iterator[Mistake]:
    for epsilon in USUAL_EPSILONS:
        tables: dict[str, Lines] = {
            f"an epsilon of {epsilon:g} is added to the sum": {
                "total": partial(lambda e, at: at.as_written("total") + e, epsilon)
            },
            f"an epsilon of {epsilon:g} is added to the probability before its logarithm": {
                "log_softmax": partial(lambda e, at: (at.softmax + e).log(), epsilon)
            },
            f"the probabilities are clipped at {epsilon:g}": {
                "softmax": partial(lambda e, at: clipped(at.as_written("softmax"), e, 1 - e), epsilon),
                **LOG_OF_PROBABILITY,
            },
        }
        for cause, lines in tables.items():
            yield from (changing(cause, lines), changing(cause, {**lines, **NO_SHIFT}))
    for clip in USUAL_CLIPS:
        floored = partial(lambda clip, at: clipped(at.as_written("shifted"), -clip, 0), clip)
        yield changing(f"the shifted logits are clipped at −{clip:g}", {"shifted": floored})


def clipped(quantity: Quantity, low: float, high: float) -> Quantity:
    inside = (low <= quantity.floats) & (quantity.floats <= high)
    return quantity.applied(lambda values: np.clip(values, low, high)).with_pullback((quantity, lambda g: g * inside))


def _fixed(name: str, at: Scope) -> Quantity:
    return at.as_written(name).fixed()


def _of_first(name: str, count: int, at: Scope) -> Quantity:
    terms: Quantity = at.z if name == "mean" else at.centred * at.centred
    is_counted = np.broadcast_to(np.arange(terms.shape[1]) < count, terms.shape)
    return (terms * is_counted).sum(axis=1) / min(count, terms.shape[1])


def _sigmoid(at: Scope) -> Quantity:
    return through(at.z, ACTIVATIONS["sigmoid"])


def _differentiable_maximum(z: Quantity) -> Quantity:
    maximum = z.row_maximum()
    return maximum.with_pullback((z, lambda upstream: upstream * (z.floats == maximum.floats)))
