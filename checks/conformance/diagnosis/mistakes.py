"""A possible cause, and the test of whether it reproduces an answer."""

from collections.abc import Callable, Iterator, Mapping
from itertools import combinations, product
from operator import methodcaller
from typing import NamedTuple

import numpy as np

from checks.conformance.arithmetic.interface import Bounded
from checks.conformance.arithmetic.lines import Calculation, Line
from checks.conformance.arithmetic.plain import Plain
from checks.conformance.case import Case
from checks.conformance.expected import Expected, expect
from checks.conformance.judging.values import error_shares
from checks.conformance.precision import FLOAT64, Floats

USUAL_EPSILONS = (*(10.0**-power for power in (*range(2, 17), 20, 30)), 2.0**-23, 2.0**-52)
USUAL_CLIPS = (
    0.5,
    1,
    2,
    3,
    4,
    5,
    6,
    10,
    15,
    16,
    20,
    25,
    30,
    35,
    40,
    50,
    60,
    80,
    88,
    100,
    250,
    500,
    700,
    709,
    1e3,
    1e4,
    1e6,
)
_ROUNDINGS = 64


class Observation(NamedTuple):
    case: Case
    expected: Expected
    answer: Mapping[str, Floats]

    @property
    def is_wrong(self) -> bool:
        parts = ((got, self.expected.parts[name]) for name, got in self.answer.items())
        precision = self.case.precision
        return any(
            got.shape != truth.value.shape or np.any(error_shares(got, truth, precision) > 1) for got, truth in parts
        )


class Mistake(NamedTuple):
    """`predict` gives the parts of the answer that code with this mistake would give."""

    cause: str
    predict: Callable[[Case], Mapping[str, Floats]]

    def reproduces(self, observation: Observation) -> bool:
        case, expected, answer = observation
        predicted = self.prediction(case)
        return predicted is not None and all(
            _matches(got, predicted[name], expected.parts[name], case.precision.unit) for name, got in answer.items()
        )

    def misfit(self, observation: Observation) -> float:
        """For an answer that it reproduces, the greatest difference as a multiple of the allowance."""
        case, expected, answer = observation
        predicted, greatest = self.predict(case), 0.0
        for name, got in answer.items():
            truth = expected.parts[name]
            allowance = truth.radius.max(initial=0)
            if got.shape == truth.radius.shape:
                # Of an answer that is far too small, the truth's allowance would let any small guess fit.
                is_wrong = np.abs(got - truth.value) > truth.radius
                own_size = np.abs(got) + np.abs(predicted[name])
                allowance = np.where(is_wrong, np.minimum(truth.radius, own_size), truth.radius)
            shares = np.abs(got - predicted[name]) / (
                allowance + case.precision.unit * np.abs(got) + case.precision.tiny
            )
            greatest = max(greatest, float(np.max(shares, where=np.isfinite(got), initial=0)))
        return greatest

    def prediction(self, case: Case) -> Mapping[str, Floats] | None:
        """None if code with this mistake would raise an error."""
        try:
            with np.errstate(all="ignore"):
                return self.predict(case)
        except (ValueError, OverflowError):
            return None


def changing(
    cause: str,
    lines: Mapping[str, Line] | None = None,
    *,
    alter: Callable[[Case], Case] = lambda case: case,
    in_dtype: bool = False,
    narrow_sums: bool = False,
) -> Mistake:
    """The subject's own mathematics, but with some lines changed, or on an altered case.

    `in_dtype` rounds each operation, for a mistake that overflows or cancels; `narrow_sums` rounds inside sums too.
    """

    def predict(case: Case) -> dict[str, Floats]:
        arithmetic = Plain(case.precision if in_dtype or narrow_sums else FLOAT64, narrow_sums=narrow_sums)
        parts = case.subject.answer(alter(case), Calculation(arithmetic, lines or {}))
        return {name: part.floats for name, part in parts.items()}

    return Mistake(cause, predict)


def giving(cause: str, formula: Callable[[Case], Floats | float]) -> Mistake:
    """For a function with one result."""
    return Mistake(cause, lambda case: {"result": np.asarray(formula(case))})


def rounding_arguments(case: Case) -> Iterator[Mistake]:
    """All of the arrays, or one or two of them, pass through a shorter format."""
    arrays = [name for name, value in case.arguments.items() if isinstance(value, list | np.ndarray)]
    chosen = arrays, *combinations(arrays, 1), *combinations(arrays, 2)
    for lower, names in product(case.precision.lossy_others, chosen):
        what = "the arguments are" if names is arrays else f"{' and '.join(names)} get"
        cause = f"lower precision inside: {what} rounded to {lower.name}"
        yield changing(cause, alter=methodcaller("mapped", lower.round, *names))


def right_answer(case: Case) -> dict[str, Floats]:
    expected = expect(case)
    assert expected is not None
    return {name: part.value for name, part in expected.parts.items()}


def _matches(got: Floats, guess: Floats, truth: Bounded, unit: float) -> bool:
    """Whether the guess is within rounding of the answer and, where that is wrong, far nearer to it than the truth."""
    is_finite = np.isfinite(got)
    if np.shape(guess) != got.shape or not np.array_equal(np.isfinite(guess), is_finite):
        return False
    miss = np.where(is_finite, np.abs(got - guess), 0)
    rounding = _ROUNDINGS * unit * np.max(np.abs(guess), where=is_finite, initial=0)
    if got.shape != truth.value.shape:
        return not np.any(miss > rounding + 4 * truth.radius.max(initial=0))
    error = np.where(is_finite, np.abs(got - truth.value), 0)
    # A wide allowance must not let a guess pass for a part that the truth fits far better.
    if miss.sum() > 4 * error.sum() + miss.size * rounding / 16:
        return False
    is_unexplained = (error > truth.radius) & (miss > np.minimum(error / 4, (error - truth.radius) / 4 + rounding))
    return not np.any((miss > rounding + 4 * truth.radius) | is_unexplained)
