"""Each loss of the last layer's value, and with it the gradient in anything that this value depends on."""

from collections.abc import Callable, Sequence
from fractions import Fraction

import numpy as np

from checks.conformance.arithmetic.lines import Calculation, Lines, Scope
from checks.conformance.arithmetic.quantities import Quantity, gradients
from checks.conformance.case import Case
from checks.conformance.declarations import Declarations
from checks.conformance.precision import Floats
from checks.conformance.subjects.activations.activation import through
from checks.conformance.subjects.activations.table import ACTIVATIONS
from checks.conformance.subjects.rows.mathematics import ROWS, ordinary_logit

Scale = Callable[[int, int], Fraction]

# Each is this multiple of half the sum of the squared residuals, given the numbers of samples and of outputs.
SQUARED_LOSSES: dict[str, Scale] = {
    "half_sum": lambda samples, outputs: Fraction(1),
    "sum": lambda samples, outputs: Fraction(2),
    "half_mean": lambda samples, outputs: Fraction(1, samples),
    "mean": lambda samples, outputs: Fraction(2, samples * outputs),
    "half_mean_all": lambda samples, outputs: Fraction(1, samples * outputs),
}
CLASSIFIER_LOSSES = ("cross_entropy", "binary_cross_entropy")
LOSSES = (*SQUARED_LOSSES, *CLASSIFIER_LOSSES)
REDUCTIONS = ("mean", "sum", "batch_mean")
LABELS = ("one_hot", "probabilities", "indices")
SCALING_ROUNDINGS = 4
_SIGMOID_ROUNDINGS = 4


def scale_of(declared: Declarations, samples: int, outputs: int) -> Fraction:
    if declared.loss in SQUARED_LOSSES:
        return SQUARED_LOSSES[declared.loss](samples, outputs)
    is_over_entries = declared.reduction == "mean" and declared.loss == "binary_cross_entropy"
    return Fraction(1, 1 if declared.reduction == "sum" else samples * outputs if is_over_entries else samples)


def softplus(z: Quantity) -> Quantity:
    return through(z, ACTIVATIONS["softplus"])


def _textbook_roundings(at: Scope) -> Floats:
    """What a rounded σ(t) costs in log σ and log(1 − σ), at an ordinary logit. It costs their slopes as much."""
    is_ordinary = np.abs(at.logits.floats) <= ordinary_logit(at.precision)
    t, y = np.where(is_ordinary, at.logits.floats, 0), at.labels
    return np.asarray(_SIGMOID_ROUNDINGS * is_ordinary * (1 + y * np.exp(-t) + (1 - y) * np.exp(t)))


def _binary_terms(at: Scope) -> Quantity:
    """PyTorch's form, (1 − y)·t − log σ(t), has two terms of the size of t whatever the label."""
    roundings = _textbook_roundings(at)
    t: Quantity = at.logits.blurred_back(roundings)
    y: Floats = at.labels
    return (softplus(t) - t * y).blurred(4, of=t.floats).blurred(roundings, of=1)


def _summed(at: Scope) -> Quantity:
    """With room for the sum of y·t to be made apart from the rest, and for a running mean."""
    terms: Quantity = at.terms
    weighted = np.abs(at.labels * at.logits.floats)
    roundings = terms.arithmetic.sum_roundings(np.count_nonzero(at.labels))
    total = terms.blurred_back(at.roundings).sum()
    return total.blurred(2 * roundings, of=weighted.sum()).blurred(
        terms.arithmetic.sum_roundings(len(weighted)) + SCALING_ROUNDINGS
    )


# Given: the outputs, y, the declarations, the precision, and the roundings that scaling the gradient may cost.
_SHARED: Lines = {
    "logits": lambda at: at.outputs,
    "labels": lambda at: at.y,
    "scale": lambda at: scale_of(at.declared, *at.y.shape),
    "summed": _summed,
}
_SQUARED: Lines = {
    **_SHARED,
    "terms": lambda at: at.logits.less_target(at.labels).blurred_back(at.roundings),
    "summed": lambda at: at.terms.half_sum_of_squares(),
}
_LINES: dict[str, Lines] = {
    "cross_entropy": {
        **_SHARED,
        "rows": lambda at: at.calculation.scope(ROWS, z=at.logits, precision=at.precision),
        "terms": lambda at: -(at.rows.log_softmax * at.labels),
    },
    "binary_cross_entropy": {**_SHARED, "terms": _binary_terms},
}


def loss_and_gradients(
    case: Case,
    calculation: Calculation,
    outputs: Quantity,
    variables: Sequence[Quantity],
    *,
    roundings: int,
    step: float = 1,
) -> tuple[Quantity, list[Quantity]]:
    """The loss, and `step` times its gradient in each variable."""
    given = {"outputs": outputs, "y": case["y"], "declared": case.declared, "precision": case.precision}
    at = calculation.scope(_LINES.get(case.declared.loss, _SQUARED), **given, roundings=roundings)
    if at.terms.shape != outputs.shape:
        raise ValueError("with that mistake, the shapes do not fit")
    with calculation.arithmetic.before_scaling(float(at.scale), step):
        total = at.summed
        found = gradients(total, variables)
    factor = at.scale * Fraction(step)
    return total.scaled(at.scale), [gradient.scaled(factor) for gradient in found]
