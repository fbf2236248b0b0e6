"""Mistakes in an activation, alone or in a network, the most particular first."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

import numpy as np

from checks.conformance.arithmetic.lines import Line, Scope
from checks.conformance.case import Case
from checks.conformance.declarations import NAN, RELATIVE_ACCURACY
from checks.conformance.diagnosis.mistakes import USUAL_CLIPS, Mistake, Observation, changing, rounding_arguments
from checks.conformance.precision import Floats, Precision
from checks.conformance.subjects.activations.activation import Activation
from checks.conformance.subjects.activations.catalogue import activation_of
from checks.conformance.subjects.activations.table import ACTIVATIONS

OfFloats = Callable[[Floats], Floats]

_USUAL_LEAKS = 0.0, 0.01, 0.1, 0.2, 0.3, 0.02, 0.05, 0.25, 0.5, 0.001
_USUAL_SLOPES_AT_ZERO = 0.0, 1.0, 0.5, 2.0, -1.0, np.nan
# Highest first, since what is true above a low threshold is true above the others too.
_ASYMPTOTE_THRESHOLDS = 30, 20, 15, 10
_SLOPES_FROM_OUTPUTS: dict[str, OfFloats] = {
    "sigmoid": lambda output: output * (1 - output),
    "tanh": lambda output: 1 - output * output,
    "elu": lambda output: np.minimum(output + 1, 1),
    "relu": lambda output: 1.0 * (output > 0),
}
# In the order in which they cease to overflow as z falls, so that the first to fit is the most particular.
_OVERFLOWS: dict[str, OfFloats] = {
    "z + |z|": lambda z: z + np.abs(z),
    "2z": lambda z: 2 * z,
    "z²": lambda z: z**2,
    "3z²": lambda z: 3 * z**2,
    "z³": lambda z: z**3,
    "exp(z)": np.exp,
    "exp(−z)": lambda z: np.exp(-z),
    "exp(|z|)": lambda z: np.exp(np.abs(z)),
    "exp(2z)": lambda z: np.exp(2 * z),
    "exp(−2z)": lambda z: np.exp(-2 * z),
    "exp(2|z|)": lambda z: np.exp(2 * np.abs(z)),
    "z·exp(z)": lambda z: z * np.exp(z),
    "z·exp(2z)": lambda z: z * np.exp(2 * z),
}
# Each takes z and the rounding of the dtype.
_CANCELLING: dict[str, Callable[[Floats, OfFloats], Floats]] = {
    "exp(z) − 1 cancels beside zero: use expm1": lambda z, rounded: rounded(np.exp(z)) - 1,
    "2·sigmoid(2z) − 1 cancels beside zero: use tanh": lambda z, rounded: (
        2 * rounded(1 / rounded(1 + rounded(np.exp(-2 * z)))) - 1
    ),
    "exp(2z) − 1 cancels beside zero: use tanh": lambda z, rounded: (
        1 - 2 * rounded(1 / rounded(1 + rounded(np.exp(2 * z))))
    ),
    "exp(z) − exp(−z) cancels beside zero: use tanh": lambda z, rounded: (
        (rounded(np.exp(z)) - rounded(np.exp(-z))) / (2 * np.cosh(z))
    ),
}
_OVERFLOW_PROBES = -1, 0.7, 0.45, -0.7, 0.2, 0.01


def activation_mistakes(case: Case, name: str) -> Iterator[Mistake]:
    right = activation_of(name, case.declared)
    wrong = partial(_wrong, right)
    if case.promise == NAN:
        yield from _nan_mistakes(right)
    if case.promise == RELATIVE_ACCURACY:
        yield from (
            wrong(cause, value=_beside_zero(right, formula, case.precision)) for cause, formula in _CANCELLING.items()
        )
    yield from _mistakes_at_zero(right)
    yield wrong(
        "the slope is taken at the output, not at the pre-activation", slope=lambda z: right.slopes(right.values(z))
    )
    yield wrong("the slope of the activation is left out", slope=np.ones_like)
    if right.has_kinks or name == "elu":
        yield from _leak_mistakes(right)
    yield from _formula_mistakes(right, name)
    yield from _other_activations(case, name)
    yield from _pullback_mistakes(right)
    yield from _clips(right, name)
    yield from rounding_arguments(case)
    for lower in case.precision.lossy_others:
        yield from _rounded_activations(right, lower)


def overflow_probes(case: Case, *arguments: str) -> Iterator[Case]:
    """The case at other scales, which tell apart the quantities that may have overflowed."""
    for factor in _OVERFLOW_PROBES:
        yield case.mapped(partial(np.multiply, factor), *arguments).mapped(case.precision.round)


def overflow(observations: Sequence[Observation], *, is_entrywise: bool) -> str | None:
    """A quantity that overflows exactly where the answers are not finite."""

    def overflows_alike(observation: Observation, formula: OfFloats) -> bool:
        case, expected, answer = observation
        activated = expected.pre_activations[: len(expected.enclosures)]
        overflows = [np.isinf(formula(z.value.astype(case.precision.dtype))) for z in activated]
        if is_entrywise:
            return np.array_equal(overflows[0], ~np.isfinite(answer["result"]))
        return any(map(np.any, overflows)) != all(np.isfinite(part).all() for part in answer.values())

    if not observations or all(np.isfinite(part).all() for part in observations[0].answer.values()):
        return None
    for quantity, formula in _OVERFLOWS.items():
        if all(overflows_alike(observation, formula) for observation in observations):
            return f"overflow: {quantity} does not fit {observations[0].case.dtype} here, though the result does"
    return None


def _wrong(right: Activation, cause: str, value: OfFloats | None = None, slope: OfFloats | None = None) -> Mistake:
    """Another activation of the same network stays as it is."""

    def line(name: str, function: OfFloats) -> Line:
        return lambda at: at.z.applied(function) if at.activation is right else at.as_written(name)

    return changing(
        cause, {name: line(name, function) for name, function in (("value", value), ("slope", slope)) if function}
    )


def _nan_mistakes(right: Activation) -> Iterator[Mistake]:
    cause = "NaN becomes a number: a comparison with it is false, as in where(z > 0, z, 0), or a clip or fmax drops it"
    for stand_in in (0, *USUAL_CLIPS, 1e300, *np.negative(USUAL_CLIPS), -1e300):
        yield _wrong(right, cause, value=partial(_at_stand_in, right, stand_in))
    yield _wrong(right, "NaN is replaced by zero in the result", value=lambda z: np.nan_to_num(right.values(z)))
    yield _wrong(right, "one NaN spreads to every entry", value=lambda z: right.values(z) + 0 * z.sum())


def _at_stand_in(right: Activation, stand_in: float, z: Floats) -> Floats:
    return right.values(np.nan_to_num(z, nan=stand_in))


def _beside_zero(right: Activation, formula: Callable[[Floats, OfFloats], Floats], precision: Precision) -> OfFloats:
    """The formula, times the activation's slope at zero, on each side on which the activation bends."""

    def values(z: Floats) -> Floats:
        slope = right.slopes(np.copysign(1e-200, z))
        is_straight = np.isclose(right.values(np.sign(z)), slope * np.sign(z))
        return np.where(is_straight, right.values(z), slope * formula(z, precision.round))

    return values


def _mistakes_at_zero(right: Activation) -> Iterator[Mistake]:
    for slope in _USUAL_SLOPES_AT_ZERO:
        shown = "NaN, as from 0/0" if np.isnan(slope) else f"{slope:g}"
        cause = f"the slope is wrong only at exactly 0, where it is {shown}"
        yield _wrong(right, cause, slope=partial(_but_at_zero, right.slopes, slope))
    for value in (0.0, np.nan):
        cause = f"the value is wrong only at exactly 0, where it is {value:g}"
        yield _wrong(right, cause, value=partial(_but_at_zero, right.values, value))


def _but_at_zero(function: OfFloats, there: float, z: Floats) -> Floats:
    return np.where(z == 0, there, function(z))


def _leak_mistakes(right: Activation) -> Iterator[Mistake]:
    near, far = right.slopes(np.array([-0.25, -64]))
    truth = f"{near:.6g}" if near == far else "the activation's own"
    for leak in _USUAL_LEAKS:
        value, slope = partial(_leaky_value, right, leak), partial(_leaky_slope, right, leak)
        yield _wrong(right, f"the slope below zero is {leak:g}, not {truth}", value, slope)
        yield _wrong(right, f"on the way back, the slope below zero is {leak:g}, not {truth}", slope=slope)


def _leaky_value(right: Activation, leak: float, z: Floats) -> Floats:
    return np.where(z > 0, right.values(z), leak * z)


def _leaky_slope(right: Activation, leak: float, z: Floats) -> Floats:
    return np.where(z > 0, right.slopes(z), leak)


def _other_activations(case: Case, name: str) -> Iterator[Mistake]:
    right = activation_of(name, case.declared)
    others = {other: activation_of(other, case.declared) for other in (*ACTIVATIONS, *case.declared.formulas)}
    for other, activation in others.items():
        yield _wrong(right, f"the slope is that of {other}, not of {name}", slope=activation.slopes)
        yield _wrong(right, f"the activation is {other}, not {name}", activation.values, activation.slopes)
        yield _wrong(right, f"the forward pass uses {other}, not {name}", value=activation.values)
    for other, formula in _SLOPES_FROM_OUTPUTS.items():
        if other == name:
            yield _wrong(right, "the slope's formula in terms of the output is given the pre-activation", slope=formula)
        else:
            cause = f"the slope is that of {other}, not of {name}, by its formula in terms of the output"
            yield _wrong(right, cause, slope=partial(_of_output, formula, right))
            yield _wrong(right, cause, slope=formula)
    for other, activation in others.items():
        cause = f"the slope is that of {other}, not of {name}, and is taken at the output"
        yield _wrong(right, cause, slope=partial(_of_output, activation.slopes, right))


def _of_output(formula: OfFloats, right: Activation, z: Floats) -> Floats:
    return formula(right.values(z))


def _formula_mistakes(right: Activation, name: str) -> Iterator[Mistake]:
    wrong = partial(_wrong, right)
    for cause, activation in right.misreadings():
        yield wrong(cause, slope=activation.slopes)
        yield wrong(cause, activation.values, activation.slopes)
    yield wrong("the activation's value stands in place of its slope", slope=right.values)
    if name in ("silu", "gelu", "gelu_tanh"):
        cause = "the product rule loses a term: the slope is the gate alone"
        yield wrong(cause, slope=lambda z: np.where(z == 0, 0.5, right.values(z) / z))
        silu, cause = ACTIVATIONS["silu"], f"the activation is z·sigmoid(1.702z), not {name}"
        yield wrong(cause, lambda z: silu.values(1.702 * z) / 1.702, lambda z: silu.slopes(1.702 * z))
    if name == "tanh":
        yield wrong("the slope is 1 − tanh, without the square", slope=lambda z: 1 - np.tanh(z))
        yield wrong("the slope is 1 + tanh², with the wrong sign", slope=lambda z: 1 + np.tanh(z) ** 2)
    if name == "softplus":
        yield from (_early_asymptote(right, threshold) for threshold in _ASYMPTOTE_THRESHOLDS)


def _early_asymptote(right: Activation, threshold: int) -> Mistake:
    return _wrong(
        right,
        f"softplus is taken to be z above {threshold}",
        value=lambda z: np.where(z > threshold, z, right.values(z)),
        slope=lambda z: np.where(z > threshold, 1, right.slopes(z)),
    )


def _pullback_mistakes(right: Activation) -> Iterator[Mistake]:
    def pulling(formula: Callable[[Floats, Floats], Floats], at: Scope) -> object:
        return lambda upstream: upstream.applied(lambda gradient: formula(gradient, at.slope.floats))

    slips: dict[str, Callable[[Floats, Floats], Floats]] = {
        "the upstream gradient is ignored, as if it were all ones": lambda upstream, slope: slope,
        "the slope is taken at the upstream gradient, not at z": lambda upstream, slope: (
            upstream * right.slopes(upstream)
        ),
        "the slope of the upstream gradient is returned": lambda upstream, slope: right.slopes(upstream),
        "the upstream gradient is added to the slope, not multiplied": np.add,
        "the upstream gradient is applied twice": lambda upstream, slope: upstream * upstream * slope,
        "the slope is applied twice": lambda upstream, slope: upstream * slope * slope,
        "the upstream gradient loses its sign": lambda upstream, slope: np.abs(upstream) * slope,
        "negative upstream gradients are dropped": lambda upstream, slope: np.maximum(upstream, 0) * slope,
        "the upstream gradient is summed first": lambda upstream, slope: upstream.sum() * slope,
        "the upstream gradient is averaged first": lambda upstream, slope: upstream.mean() * slope,
        "only the first entry of the upstream gradient is used": lambda upstream, slope: upstream.flat[0] * slope,
    }
    for clip in USUAL_CLIPS:
        slips[f"the upstream gradient is clipped at ±{clip:g}"] = partial(_clipped_before, clip)
        slips[f"the gradient that goes back is clipped at ±{clip:g}"] = partial(_clipped_after, clip)
    for cause, formula in slips.items():
        yield changing(cause, {"pullback": partial(pulling, formula)})


def _clipped_before(clip: float, upstream: Floats, slope: Floats) -> Floats:
    return np.clip(upstream, -clip, clip) * slope


def _clipped_after(clip: float, upstream: Floats, slope: Floats) -> Floats:
    return np.clip(upstream * slope, -clip, clip)


def _clips(right: Activation, name: str) -> Iterator[Mistake]:
    for clip in USUAL_CLIPS:
        clipped = partial(np.clip, a_min=-clip, a_max=clip)
        yield _wrong(right, f"the value of {name} is capped at {clip:g}", _between(np.asarray, right.values, clipped))
        yield _wrong(
            right,
            f"z is clipped at ±{clip:g}",
            *(_between(clipped, each, np.asarray) for each in (right.values, right.slopes)),
        )


def _rounded_activations(right: Activation, lower: Precision) -> Iterator[Mistake]:
    cause = f"lower precision inside: the {{}} is rounded to {lower.name}".format
    for before, after in ((lower.round, np.asarray), (np.asarray, lower.round), (lower.round, lower.round)):
        value, slope = (_between(before, function, after) for function in (right.values, right.slopes))
        yield _wrong(right, cause("activation"), value, slope)
        yield _wrong(right, cause("activation"), value)
        # Rounding z before a kink's slope acts only near zero, where any tolerance would look the same.
        if not (right.has_kinks and before == lower.round):
            yield _wrong(right, cause("slope"), slope=slope)


def _between(before: OfFloats, function: OfFloats, after: OfFloats) -> OfFloats:
    return lambda z: after(function(before(z)))
