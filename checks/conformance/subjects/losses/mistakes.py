"""Mistakes in a loss, alone or in a network."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import partial
from itertools import product
from operator import methodcaller

import numpy as np

from checks.conformance.arithmetic.lines import Lines, Scope
from checks.conformance.arithmetic.quantities import Quantity
from checks.conformance.case import Case
from checks.conformance.diagnosis.mistakes import USUAL_CLIPS, USUAL_EPSILONS, Mistake, changing
from checks.conformance.precision import Floats
from checks.conformance.subjects.activations.activation import through
from checks.conformance.subjects.activations.table import ACTIVATIONS, sigmoid
from checks.conformance.subjects.losses.labels import is_classifier
from checks.conformance.subjects.losses.mathematics import CLASSIFIER_LOSSES, softplus
from checks.conformance.subjects.rows import mistakes as of_rows
from checks.conformance.subjects.rows.mathematics import ROWS

_ROUNDED_SIGMOID = "the logarithm is taken of a rounded sigmoid, which reaches 0 or 1: work from the logit"
_USUAL_SMOOTHINGS = 0.1, 0.05, 0.01, 0.2


def loss_mistakes(case: Case) -> Iterator[Mistake]:
    samples, outputs = case["y"].shape
    yield from _sample_mistakes(samples)
    yield _gradient("the gradient has the wrong sign", lambda gradient, at: -gradient)
    for clip in USUAL_CLIPS:
        yield _gradient(
            f"the error is clipped at ±{clip:g}", partial(lambda clip, g, at: np.clip(g, -clip, clip), clip)
        )
    if not is_classifier(case.declared):
        yield from _squared_mistakes()
        return
    yield from _classifier_mistakes(case)
    if case.declared.loss == "cross_entropy":
        yield from _cross_entropy_mistakes(outputs)
    else:
        yield from _binary_mistakes()


def _gradient(cause: str, change: Callable[[Floats, Scope], Floats]) -> Mistake:
    """The loss is right, but its gradient in the logits, before the reduction, is changed."""

    def logits(at: Scope) -> Quantity:
        outputs: Quantity = at.outputs
        return outputs.on_the_way_back(lambda gradient: gradient.applied(lambda floats: change(floats, at)))

    return changing(cause, {"logits": logits})


def _sample_mistakes(samples: int) -> Iterator[Mistake]:
    def counting(chosen: slice, at: Scope) -> Quantity:
        is_counted = np.zeros(at.y.shape)
        is_counted[chosen] = 1
        return at.as_written("terms") * is_counted

    slices = {
        "only the first sample counts": slice(1),
        "only the last sample counts": slice(-1, None),
        "the last sample is left out": slice(-1),
        "the first sample is left out": slice(1, None),
        f"only the first {samples - 1} samples count": slice(samples - 1),
    }
    yield from (changing(cause, {"terms": partial(counting, chosen)}) for cause, chosen in slices.items())


def _squared_mistakes() -> Iterator[Mistake]:
    yield changing("the residuals are summed without being squared", {"summed": lambda at: at.terms.sum()})
    yield changing(
        "the residuals are summed before they are squared", {"summed": lambda at: at.terms.sum().half_sum_of_squares()}
    )
    yield _gradient(
        "the error is the sign of the residual, as for an absolute loss", lambda gradient, at: np.sign(gradient)
    )


def _classifier_mistakes(case: Case) -> Iterator[Mistake]:
    declared = case.declared
    scales: dict[str, Callable[[int, int], Fraction]] = {
        "the mean runs over every entry, so it divides by the number of classes too": lambda n, d: Fraction(1, n * d),
        "the mean divides by the number of outputs, not by that of samples": lambda n, d: Fraction(1, d),
        "the mean divides by the number of samples twice": lambda n, d: Fraction(1, n * n),
    }
    for cause, scale in scales.items():
        yield changing(cause, {"scale": partial(lambda scale, at: scale(*at.y.shape), scale)})
    yield changing("the loss has the wrong sign", {"terms": lambda at: -at.as_written("terms")})
    for base in (2, 10):
        in_base = partial(lambda base, at: at.as_written("terms") / np.log(base), base)
        yield changing(f"the logarithm is to base {base}, not e", {"terms": in_base})
    for other in CLASSIFIER_LOSSES:
        yield changing(f'these are the numbers of loss = "{other}"', alter=methodcaller("declaring", loss=other))
    yield _gradient("the gradient is the probability alone: the label is not subtracted", lambda g, at: g + at.labels)
    yield _gradient(
        "the gradient is the logit less the label: the probability is not formed",
        lambda g, at: at.outputs.floats - at.labels,
    )
    yield _gradient(
        "the error p − y is multiplied by the slope p(1 − p) as well, which the logarithm has already cancelled",
        lambda g, at: g * (g + at.labels) * (1 - g - at.labels),
    )
    yield _gradient(
        "the gradient is that in the probabilities, not in the logits", partial(_in_probabilities, declared.loss)
    )
    twice = "softmax" if declared.loss == "cross_entropy" else "sigmoid"
    yield changing(
        f"{twice} is applied twice: the loss is given probabilities in place of logits", {"logits": _probabilities}
    )
    for smoothing in _USUAL_SMOOTHINGS:
        yield changing(f"the labels are smoothed by {smoothing:g}", {"labels": partial(_smoothed, smoothing)})
    for clip in USUAL_CLIPS:
        yield changing(f"each term of the loss is capped at {clip:g}", {"terms": partial(_capped, clip)})
        yield changing(f"the logits are clipped at ±{clip:g}", {"logits": partial(_clipped_logits, clip)})


def _capped(cap: float, at: Scope) -> Quantity:
    return of_rows.clipped(at.as_written("terms"), -cap, cap)


def _clipped_logits(clip: float, at: Scope) -> Quantity:
    """Code that writes its own gradient does not differentiate the clip."""
    return of_rows.clipped(at.outputs, -clip, clip).with_pullback((at.outputs, lambda gradient: gradient))


def _cross_entropy_mistakes(outputs: int) -> Iterator[Mistake]:
    def relabelled(change: Callable[[Floats], Floats]) -> Lines:
        return {"labels": lambda at: change(at.y)}

    slips: dict[str, Lines] = {
        "each row of labels is taken for its likeliest class alone": relabelled(partial(_through_index, np.int64)),
        "the class index is one too low, as if classes counted from 1": relabelled(partial(np.roll, shift=-1, axis=1)),
        "the class index is one too high": relabelled(partial(np.roll, shift=1, axis=1)),
        "every sample is scored against every label, as p[:, y] does": relabelled(
            lambda y: np.broadcast_to(y.sum(axis=0), y.shape)
        ),
        "the class index is stored in a signed byte, so it wraps past 127": relabelled(
            partial(_through_index, np.int8)
        ),
        "the class index is stored in a byte, so it wraps past 255": relabelled(partial(_through_index, np.uint8)),
        "samples of class 0 are ignored": relabelled(lambda y: y * (1 - y[:, :1])),
    }
    yield from (changing(cause, lines) for cause, lines in slips.items())
    yield _gradient(
        "the label is subtracted in every row, as p[:, y] -= 1 does",
        lambda g, at: g + at.labels - at.labels.any(axis=0),
    )
    yield _gradient(
        "only the true class gets a gradient: softmax's Jacobian keeps its diagonal alone",
        lambda g, at: -at.labels * (1 - g - at.labels),
    )
    yield from of_rows.softmax_mistakes(outputs)
    for in_dtype in (True, False):
        yield changing(of_rows.ROUNDED_CAUSE, {"terms": _picked}, in_dtype=in_dtype)
        both = f"{of_rows.NO_SHIFT_CAUSE}; and {of_rows.ROUNDED_CAUSE}"
        yield changing(both, {"terms": _picked, **of_rows.NO_SHIFT}, in_dtype=in_dtype)
        yield changing(of_rows.NO_SHIFT_CAUSE, {"logits": _by_log_softmax, **of_rows.NO_SHIFT}, in_dtype=in_dtype)
    for epsilon in USUAL_EPSILONS:
        clipped = partial(lambda e, g, at: np.clip(g + at.labels, e, 1 - e) - at.labels, epsilon)
        yield _gradient(f"in the gradient, the probabilities are clipped at {epsilon:g}", clipped)


def _by_log_softmax(at: Scope) -> Quantity:
    """The gradient is written by hand, as the exponential of log-softmax less the labels."""
    outputs: Quantity = at.outputs
    return outputs.on_the_way_back(lambda _: at.rows.log_softmax.exp() - at.labels)


def _through_index(integer: type, y: Floats) -> Floats:
    return np.asarray(np.eye(y.shape[1])[y.argmax(axis=1).astype(integer)])


def _picked(at: Scope) -> Quantity:
    """Code that picks out the true class's probability does not meet 0·log 0 at the others."""
    terms: Quantity = -((at.rows.softmax + 1.0 * (at.labels == 0)).log() * at.labels)
    return terms


def _binary_mistakes() -> Iterator[Mistake]:
    slips: dict[str, Lines] = {
        "the term (1 − y)·log(1 − σ) is missing": {"terms": lambda at: softplus(-at.logits) * at.labels},
        "the labels 0 and 1 are swapped": {"labels": lambda at: 1 - at.y},
        "the labels are rounded to 0 or 1": {"labels": lambda at: np.round(at.y)},
        "every label below 1 is taken for 0": {"labels": lambda at: np.floor(at.y)},
        "the stable form lacks its term max(t, 0)": {"terms": lambda at: at.as_written("terms") - _relu(at.logits)},
        "the stable form has exp(−t) in place of exp(−|t|)": {
            "terms": lambda at: at.as_written("terms") + _relu(-at.logits)
        },
    }
    yield from (changing(cause, lines) for cause, lines in slips.items())
    for in_dtype in (True, False):
        for sign in (1, -1):
            cause = f"overflow: exp({'t' if sign > 0 else '−t'}) does not fit, though the loss does"
            yield changing(cause, {"terms": partial(_by_one_exponential, sign)}, in_dtype=in_dtype)
        for logistic, is_picked in product((_stepwise_sigmoid, _whole_sigmoid), (False, True)):
            terms = partial(_from_probability, logistic, is_picked)
            yield changing(_ROUNDED_SIGMOID, {"terms": partial(terms, lambda p: (p, 1 - p))}, in_dtype=in_dtype)
    yield changing("overflow: the sigmoid is exp(t)/(1 + exp(t))", {"logits": _overflowing_sigmoid}, in_dtype=True)
    for epsilon, logistic, in_dtype in product(USUAL_EPSILONS, (_stepwise_sigmoid, _whole_sigmoid), (True, False)):
        guards = {
            f"an epsilon of {epsilon:g} is added to the probability before its logarithm": partial(
                _with_epsilon, epsilon
            ),
            f"the probability is clipped at {epsilon:g}": partial(_within, epsilon),
        }
        for cause, guard in guards.items():
            yield changing(cause, {"terms": partial(_from_probability, logistic, False, guard)}, in_dtype=in_dtype)
    for epsilon in USUAL_EPSILONS:
        clipped = partial(lambda e, g, at: np.clip(g + at.labels, e, 1 - e) - at.labels, epsilon)
        yield _gradient(f"in the gradient, the probability is clipped at {epsilon:g}", clipped)
    for logistic in (_stepwise_sigmoid, _whole_sigmoid):
        capped = partial(
            _from_probability, logistic, False, lambda p: (_at_least(p, np.exp(-100)), _at_least(1 - p, np.exp(-100)))
        )
        yield changing(f"{_ROUNDED_SIGMOID}; the logarithm is then capped at −100", {"terms": capped}, in_dtype=True)


def _relu(t: Quantity) -> Quantity:
    return through(t, ACTIVATIONS["relu"])


def _stepwise_sigmoid(t: Quantity) -> Quantity:
    p = t.like(1.0) / (1 + (-t).exp())
    return p.with_pullback((t, lambda upstream: upstream * p * (1 - p)))


def _whole_sigmoid(t: Quantity) -> Quantity:
    p, _ = t.activated(ACTIVATIONS["sigmoid"])
    return p.with_pullback((t, lambda upstream: upstream * p * (1 - p)))


def _overflowing_sigmoid(at: Scope) -> Quantity:
    t: Quantity = at.outputs
    return t.on_the_way_back(lambda gradient: t.exp() / (1 + t.exp()) - at.labels)


def _by_one_exponential(sign: int, at: Scope) -> Quantity:
    t: Quantity = at.logits
    y: Floats = at.labels
    return (t.scaled(sign).exp() + 1).log() - t * (y if sign > 0 else y - 1)


def _from_probability(
    logistic: Callable[[Quantity], Quantity],
    is_picked: bool,
    guard: Callable[[Quantity], tuple[Quantity, Quantity]],
    at: Scope,
) -> Quantity:
    """Code that picks the term by the label does not meet 0·log 0 in the other."""
    total: Quantity = at.logits.like(np.zeros(at.y.shape))
    for probability, weight in zip(guard(logistic(at.logits)), (at.labels, 1 - at.labels), strict=True):
        total -= (probability + 1.0 * (is_picked & (weight == 0))).log() * weight
    return total


def _with_epsilon(epsilon: float, p: Quantity) -> tuple[Quantity, Quantity]:
    return p + epsilon, 1 - p + epsilon


def _within(epsilon: float, p: Quantity) -> tuple[Quantity, Quantity]:
    clipped = of_rows.clipped(p, epsilon, float(p.like(1 - epsilon).floats))
    return clipped, 1 - clipped


def _at_least(p: Quantity, least: float) -> Quantity:
    return of_rows.clipped(p, least, 1)


def _probabilities(at: Scope) -> Quantity:
    if at.declared.loss == "cross_entropy":
        return at.calculation.scope(ROWS, z=at.outputs, precision=at.precision).as_written("softmax")
    return _whole_sigmoid(at.outputs)


def _in_probabilities(loss: str, gradient: Floats, at: Scope) -> Floats:
    p = gradient + at.labels
    return np.asarray(-at.labels / p if loss == "cross_entropy" else gradient / (p * sigmoid(-at.outputs.floats)))


def _smoothed(smoothing: float, at: Scope) -> Floats:
    classes = at.y.shape[1] if at.declared.loss == "cross_entropy" else 2
    return np.asarray(at.y * (1 - smoothing) + smoothing / classes)
