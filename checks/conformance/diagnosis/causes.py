"""Choosing among the possible causes of a failure."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

import numpy as np

from checks.conformance.case import Case
from checks.conformance.diagnosis import formulas, passes
from checks.conformance.diagnosis.explanation import Explanation, Observation, right_answer
from checks.conformance.precision import PRECISIONS, Floats, Precision

_ENOUGH_ENTRIES = 2
# In the order in which they cease to overflow as z falls, so that the first to fit is the most particular.
_OVERFLOWS: dict[str, Callable[[Floats], Floats]] = {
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
}


def likely_cause(observations: Sequence[Observation]) -> str | None:
    """The first cause that accounts for every observation. The first of them is the failure itself."""
    case = observations[0].case
    candidates = passes.explanations(case) if case.activation else formulas.explanations(case)
    with np.errstate(all="ignore"):
        for explanation in (*candidates, *_factors(observations)):
            if all(map(explanation.reproduces, observations)):
                return explanation.cause
        return _overflow(observations) or _lower_precision(observations)


def _is_wrong(observation: Observation) -> bool:
    _, expected, answer = observation
    parts = ((got, *expected.parts[name]) for name, got in answer.items())
    return any(got.shape != truth.shape or np.any(np.abs(got - truth) > radius) for got, truth, radius in parts)


def _factors(observations: Sequence[Observation]) -> Iterator[Explanation]:
    """One wrong factor in every entry, read off the largest. It must show in every answer, not hide in some."""
    if not all(map(_is_wrong, observations)):
        return
    _, expected, answer = observations[0]
    name = max(answer, key=lambda name: np.abs(expected.parts[name].value).max(initial=0))
    truth = expected.parts[name].value
    if truth.shape == answer[name].shape and truth.any() and np.isfinite([truth, answer[name]]).all():
        largest = np.abs(truth).argmax()
        factor = float(answer[name].flat[largest]) / float(truth.flat[largest])
        shown = f"1 {'+' if factor > 1 else '−'} {abs(factor - 1):.3g}" if abs(factor - 1) < 1e-4 else f"{factor:.6g}"
        yield Explanation(f"every entry is multiplied by {shown}", partial(_multiplied, factor))


def _multiplied(factor: float, case: Case) -> dict[str, Floats]:
    return {name: factor * part for name, part in right_answer(case).items()}


def _overflow(observations: Sequence[Observation]) -> str | None:
    """A quantity that overflows exactly where the answers are not finite."""
    if not observations[0].case.activation or all(np.isfinite(part).all() for part in observations[0].answer.values()):
        return None
    for quantity, formula in _OVERFLOWS.items():
        if all(_overflows_alike(observation, formula) for observation in observations):
            return f"overflow: {quantity} does not fit {observations[0].case.dtype} here, though the result does"
    return None


def _overflows_alike(observation: Observation, formula: Callable[[Floats], Floats]) -> bool:
    case, expected, answer = observation
    activated = expected.pre_activations[: None if "z" in case.arguments or case.declared.activate_output else -1]
    overflows = [np.isinf(formula(z.value.astype(case.dtype))) for z in activated]
    if "z" in case.arguments:
        return np.array_equal(overflows[0], ~np.isfinite(answer["result"]))
    return any(map(np.any, overflows)) != all(np.isfinite(part).all() for part in answer.values())


def _lower_precision(observations: Sequence[Observation]) -> str | None:
    """Answers that are all numbers of a shorter format, which the right ones are not, and right for that format."""
    for lower in reversed(PRECISIONS.values()):
        if lower.bits < observations[0].case.precision.bits:
            counts = [_shortened_entries(observation, lower) for observation in observations]
            if None not in counts and sum(filter(None, counts)) >= _ENOUGH_ENTRIES:
                return f"lower precision inside: the results are {lower.name} numbers, right to that precision"
    return None


def _shortened_entries(observation: Observation, lower: Precision) -> int | None:
    case, expected, answer = observation
    count = 0
    for name, got in answer.items():
        truth, allowance = expected.parts[name]
        allowance = (allowance / case.precision.unit + 2 * np.abs(truth)) * lower.unit + lower.tiny
        if (
            got.shape != truth.shape
            or not np.array_equal(lower.round(got), got)
            or np.any(np.abs(got - truth) > allowance)
        ):
            return None
        count += int(np.count_nonzero(lower.round(truth) != truth))
    return count
