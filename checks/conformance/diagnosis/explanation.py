"""A possible cause, and the test of whether it reproduces an answer."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

import numpy as np

from checks.conformance.case import Case
from checks.conformance.oracle.answers import expect
from checks.conformance.oracle.balls import Ball
from checks.conformance.oracle.expected import Expected
from checks.conformance.precision import Floats

_ROUNDINGS = 64


class Observation(NamedTuple):
    case: Case
    expected: Expected
    answer: Mapping[str, Floats]


class Explanation(NamedTuple):
    """`predict` gives the parts of the answer that code with this mistake would give."""

    cause: str
    predict: Callable[[Case], Mapping[str, Floats]]

    def reproduces(self, observation: Observation) -> bool:
        case, expected, answer = observation
        try:
            predicted = self.predict(case)
        except (ValueError, OverflowError):
            # Code with this mistake would have raised an error, and so given no numbers.
            return False
        return all(
            _matches(got, predicted[name], expected.parts[name], case.precision.unit) for name, got in answer.items()
        )


def right_answer(case: Case) -> dict[str, Floats]:
    expected = expect(case)
    assert expected is not None
    return {name: ball.value for name, ball in expected.parts.items()}


def _matches(got: Floats, guess: Floats, truth: Ball, unit: float) -> bool:
    """Whether the guess is within rounding of the answer and, where that is wrong, far nearer to it than the truth."""
    if np.shape(guess) != got.shape or not np.array_equal(np.isfinite(guess), np.isfinite(got)):
        return False
    miss = np.abs(got - guess)
    rounding = _ROUNDINGS * unit * np.max(np.abs(guess), where=np.isfinite(guess), initial=0)
    if got.shape != truth.value.shape:
        return not np.any(miss > rounding + 4 * truth.radius.max(initial=0))
    error = np.abs(got - truth.value)
    # A wide allowance must not let a guess pass for a part that the truth fits far better.
    if miss.sum() > 4 * error.sum() + miss.size * rounding / 16:
        return False
    is_unexplained = (error > truth.radius) & (miss > np.minimum(error / 4, (error - truth.radius) / 4 + rounding))
    return not np.any((miss > rounding + 4 * truth.radius) | is_unexplained)
