"""A subject is one thing that can be judged. The engine learns all that it knows of a function from here."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain
from typing import TYPE_CHECKING, ClassVar, NamedTuple

import numpy as np

from checks.conformance.arguments import Argument, Array, Result
from checks.conformance.arithmetic.error_bounds import ErrorBounds
from checks.conformance.arithmetic.interface import Bounded, Numbers
from checks.conformance.arithmetic.lines import Calculation
from checks.conformance.arithmetic.plain import InArb
from checks.conformance.arithmetic.quantities import Quantity
from checks.conformance.case import Case, Plan
from checks.conformance.declarations import ORDINARY_SIZE, RANGE, WIDE_SUMS, Declarations
from checks.conformance.diagnosis.mistakes import Mistake
from checks.conformance.expected import Expected, expect, vague_parts
from checks.conformance.history import with_histories
from checks.conformance.judging.faults import Judge
from checks.conformance.judging.ranges import judge_range
from checks.conformance.judging.values import judge_values
from checks.conformance.precision import Floats
from checks.conformance.shrinking import Search, narrower

if TYPE_CHECKING:
    from checks.conformance.diagnosis.inquiry import Inquiry

HEADROOM = 16
Sizes = Mapping[str, int]
CaseMaker = Callable[[Plan], Iterable[Case]]


class Regime(NamedTuple):
    """The cases of one check, under the last part of its id. It may bring a judge of its own."""

    name: str
    plan: Plan
    cases: Callable[[], Iterable[Case]]
    judge: Judge | None = None


class Subject:
    """A subject gives its function's name, its arguments, its `answer`, its cases and its `mistakes`.

    All else has a default that suits arrays with named axes. The name of an axis is a plural noun, and `plain_sizes`
    gives each a length of its own, above one. Axes that `sizes` can pin have the names that it uses.
    """

    function: str
    arguments: tuple[Argument, ...]
    results: tuple[Result, ...] = (Result("result"),)
    plain_sizes: ClassVar[Sizes] = {}
    takes_dtypes = True
    needs_parameter_names = True
    """Whether an adapter of the first release may have a helper of this name, so that the name alone does not count."""
    simpler: "Subject | None" = None
    """Code that keeps what that function computed may be tempted to use it in this one."""
    false_alarm_rate = 0.0
    """Of a whole run. It is positive where the answers are random, and so neither compared nor explained."""

    # Which checks there are.

    def variants(self, declared: Declarations) -> Sequence[str | None]:
        """The names, such as those of activations, that each get checks of their own."""
        return (None,)

    def families(self) -> Mapping[str, Judge]:
        """A judge for each first part of an id. They share their cases."""
        return {self.function.replace("_", "-"): judge_values}

    def promised(self, plan: Plan) -> Mapping[str, CaseMaker]:
        """The cases of each promise that bears on the plan."""
        return {}

    def regimes(self, plan: Plan, offered: Collection[str]) -> Iterator[Regime]:
        def cases(*, extreme: bool) -> Iterator[Case]:
            histories = () if extreme else with_histories(self.plain_cases(plan), offered)
            return chain(
                self.designed_cases(plan, extreme=extreme), histories, self.searching_cases(plan, extreme=extreme)
            )

        yield Regime("ordinary", plan, partial(cases, extreme=False))
        yield Regime("extreme", plan, partial(cases, extreme=True))
        makers = self.promised(plan) if plan.declared.promises else {}
        for promise in filter(makers.__contains__, plan.declared.promises):
            promising, judge = replace(plan, promise=promise), judge_range if promise == RANGE else None
            yield Regime(promise.replace("_", "-"), promising, partial(makers[promise], promising), judge)

    def not_tested(self, declared: Declarations) -> Iterable[str]:
        """What the declarations leave out."""
        return ()

    def why_not_asked(self, plan: Plan) -> str:
        """For a check in which nothing could be judged."""
        return "no case could tell right from wrong in this dtype and size"

    # Cases.

    def designed_cases(self, plan: Plan, *, extreme: bool) -> Iterator[Case]:
        """Each sets a trap. Its name is permanent, and so are its arguments."""
        raise NotImplementedError

    def searching_cases(self, plan: Plan, *, extreme: bool) -> Iterator[Case]:
        """Sweeps, rare sizes and random draws."""
        raise NotImplementedError

    def drawn(self, plan: Plan, name: str, sizes: Sizes) -> Case | None:
        """An unremarkable case with those sizes, or the nearest that the adapter takes."""
        return None

    def plain_cases(self, plan: Plan) -> Iterator[Case]:
        """Unremarkable cases, for histories and for testing a diagnosis."""
        drawn = (self.drawn(plan, f"plain-{index}", self.plain_sizes) for index in range(20))
        return filter(None, drawn)

    def has_a_usual_shape(self, case: Case) -> bool:
        """Whether it is among the dozen or so that a quick run asks, for a framework that compiles each shape."""
        return True

    def vector_cases(self, plan: Plan, *, extreme: bool, in_full: bool) -> Iterable[Case]:
        """Those that become test vectors: all that suit, or the few that the whole corpus has room for."""
        return self.designed_cases(plan, extreme=extreme)

    def profile_case(self, plan: Plan, *, extreme: bool) -> Case | None:
        """A case with one vector, over which a report draws the error."""
        return None

    # The right answer.

    def answer(self, case: Case, calculation: Calculation) -> Mapping[str, Quantity]:
        """The mathematics, by the names of its parts."""
        raise NotImplementedError

    def admits(self, case: Case) -> bool:
        """Whether the arguments are of the kind that the contract promises the adapter."""
        return True

    def fits(self, case: Case, expected: Expected, peak: float) -> bool:
        """Whether no number that the answer needs comes near overflow."""
        sizes = (np.abs(array[~np.isnan(array)]).max(initial=0) for array in case.arrays())
        return max(peak, *sizes) < case.precision.largest / HEADROOM

    def expect(self, case: Case) -> Expected | None:
        if not self.admits(case):
            return None
        arithmetic = ErrorBounds(case.precision, wide_sums=case.promise == WIDE_SUMS)
        calculation = Calculation(arithmetic)
        parts = {name: part.numbers for name, part in self.answer(case, calculation).items()}
        moves = {name: Bounded(move.floats, parts[name].radius) for name, move in calculation.moves.items()}
        pre_activations = tuple(z.numbers for z in calculation.pre_activations)
        expected = Expected(parts, vague_parts(parts | moves), pre_activations, tuple(arithmetic.enclosures))
        return expected if self.fits(case, expected, arithmetic.peak) else None

    def certify(self, case: Case, expected: Expected) -> dict[str, Numbers]:
        calculation = Calculation(InArb(expected.enclosures))
        return {name: part.numbers for name, part in self.answer(case, calculation).items()}

    def bounds(self, case: Case) -> tuple[float, float]:
        """The closure of the function's range, for the promise `range`."""
        return -np.inf, np.inf

    def is_ordinary(self, case: Case) -> bool:
        """Whether the contract asks the case, and no input or pre-activation is above the ordinary size."""
        expected = expect(case)
        if expected is None:
            return False
        with np.errstate(over="ignore"):
            numbers = np.concatenate([[0], *case.arrays(), *(z.size for z in expected.pre_activations)], axis=None)
        return bool(np.abs(numbers).max() <= ORDINARY_SIZE)

    def may_refuse(self, case: Case) -> str | None:
        """What a sound library may refuse aloud in the case. To answer it wrongly is a fault all the same."""
        return "arrays with negative strides" if case.layout == "reversed" else None

    # Sizes, and saved cases.

    def sizes(self, case: Case) -> Sizes:
        return dict(self._lengths(case))

    def pins(self, declared: Declarations) -> Sizes:
        return {axis: size for axis, size in declared.sizes.items() if axis in self.plain_sizes}

    def is_consistent(self, case: Case) -> bool:
        """Whether the arguments of a saved case fit one another."""
        return set(self._lengths(case)) == set(self.sizes(case).items())

    def suits(self, case: Case) -> bool:
        """Whether the declarations allow a saved case, which may be older than they are."""
        return self.pins(case.declared).items() <= self.sizes(case).items() and self.admits(case)

    def size_in_words(self, case: Case) -> str:
        sizes = self.sizes(case)
        return ", ".join(counted(sizes[axis], axis) for axis in self.plain_sizes or sizes)

    # Failures.

    def shrink(self, search: Search) -> None:
        free = [axis for axis in self.plain_sizes if axis not in self.pins(search.case.declared)]
        search.descend(*(partial(narrower, axis=axis) for axis in free))
        search.simplify(*(each.name for each in reversed(self.arguments) if isinstance(each, Array)))

    def repaired(self, case: Case) -> Case:
        """A case that has lost some positions along an axis, made admissible again."""
        return case

    def wrong_shape(self, name: str, got: Floats, truth: Floats) -> str:
        return f"{name} has shape {got.shape}; it should have shape {truth.shape}"

    def mistakes(self, case: Case) -> Iterable[Mistake]:
        """The usual ones, the most particular first. They may take a number, such as a size, from the failing case."""
        return ()

    def probes(self, failing: Case, *, is_finite: bool) -> Iterable[Case]:
        """Further cases that tell apart mistakes which agree on the failing one and on plain ones."""
        return ()

    def cause(self, inquiry: "Inquiry") -> str | None:
        return inquiry.first_to_reproduce(self.mistakes(inquiry.case))

    def _lengths(self, case: Case) -> Iterator[tuple[str, int]]:
        for argument in self.arguments:
            if isinstance(argument, Array):
                yield from zip(argument.axes, case[argument.name].shape, strict=True)


def counted(number: int, plural: str) -> str:
    singular = plural.removesuffix("s") if not plural.endswith("ies") else f"{plural.removesuffix('ies')}y"
    return f"{number} {singular if number == 1 else plural}"


def asked(cases: Iterable[Case | None], *, extreme: bool | None = None) -> Iterator[Case]:
    """Those that the contract asks, and that are extreme or ordinary if that is said."""
    return (case for case in cases if case and expect(case) and case.subject.is_ordinary(case) is not extreme)
