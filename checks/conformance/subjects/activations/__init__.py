"""An activation alone: its value, its derivative and its backward pass."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain
from typing import TYPE_CHECKING, ClassVar

import numpy as np

from checks.conformance.arguments import Argument, Array, Name
from checks.conformance.arithmetic.interface import Bounded
from checks.conformance.arithmetic.lines import Calculation, Scope
from checks.conformance.arithmetic.quantities import Quantity, gradients
from checks.conformance.case import Case, Plan
from checks.conformance.declarations import NAN, RANGE, RELATIVE_ACCURACY, Declarations
from checks.conformance.diagnosis.mistakes import Mistake
from checks.conformance.expected import Expected, expect, vague_parts
from checks.conformance.precision import Floats
from checks.conformance.shrinking import Search, cut, narrower
from checks.conformance.subject import HEADROOM, CaseMaker, Sizes, Subject
from checks.conformance.subjects.activations import cases
from checks.conformance.subjects.activations.activation import ACTIVATED, Activation, relative_error
from checks.conformance.subjects.activations.cases import NEAR_ZERO, SHORT, Points
from checks.conformance.subjects.activations.catalogue import activation_of
from checks.conformance.subjects.activations.mistakes import activation_mistakes, overflow, overflow_probes
from checks.conformance.subjects.activations.table import ACTIVATIONS
from checks.results.conformance import FaultKind

if TYPE_CHECKING:
    from checks.conformance.diagnosis.inquiry import Inquiry

_AXIS = "entries"
_MOST_SHOWN = 4
_MOST_IN_A_VECTOR = 100


def activations_not_tested(declared: Declarations) -> list[str]:
    missing = [name for name in ACTIVATIONS if name not in declared.activations]
    return [f"activations: {', '.join(missing)}"] if missing else []


class _Entrywise(Subject):
    arguments: tuple[Argument, ...] = Name("name"), Array("z", (_AXIS,), factor=-0.5)
    plain_sizes: ClassVar[Sizes] = {_AXIS: SHORT}
    is_of_slope = False
    reach = 1.0
    """The share of the dtype's largest number that z and the result may have."""

    def variants(self, declared: Declarations) -> Sequence[str | None]:
        return declared.activations

    def not_tested(self, declared: Declarations) -> Iterable[str]:
        return activations_not_tested(declared)

    def designed_cases(self, plan: Plan, *, extreme: bool) -> Iterator[Case]:
        usual = cases.extreme_points(plan) if extreme else cases.ordinary_points(plan)
        at_kinks = cases.points_at_kinks(plan, _activation(plan).kinks_off_zero, extreme=extreme)
        return self._cases(plan, chain(usual, at_kinks))

    def searching_cases(self, plan: Plan, *, extreme: bool) -> Iterator[Case]:
        return self._cases(plan, cases.searching_points(plan, extreme=extreme))

    def drawn(self, plan: Plan, name: str, sizes: Sizes) -> Case:
        return self._case(plan, name, "", cases.uniform(plan, name, sizes[_AXIS]) / 8)

    def vector_cases(self, plan: Plan, *, extreme: bool, in_full: bool) -> Iterable[Case]:
        return (case for case in self.designed_cases(plan, extreme=extreme) if len(case["z"]) <= _MOST_IN_A_VECTOR)

    def fits(self, case: Case, expected: Expected, peak: float) -> bool:
        is_asked = ~np.isnan(case["z"])
        value, radius = (numbers[is_asked] for numbers in expected.parts["result"])
        return bool(np.all(np.abs(value) <= case.precision.largest) and np.isfinite(radius).all())

    def size_in_words(self, case: Case) -> str:
        if len(case["z"]) > _MOST_SHOWN:
            return f"{len(case['z'])} values of z"
        arrays = {name: value for name, value in case.arguments.items() if name != "name"}
        return ", ".join(f"{name} = {', '.join(map(case.precision.literal, array))}" for name, array in arrays.items())

    def shrink(self, search: Search) -> None:
        """A wrong value keeps its z, so that the error shown is the worst. Any other fault moves to where it begins."""
        if search.fault.entry:
            search.take(cut(search.case, _AXIS, np.array(search.fault.entry[1])))
        search.descend(_halves, lambda case: narrower(case, _AXIS))
        search.simplify("upstream")
        if len(search.case["z"]) > 1 or search.fault.kind is FaultKind.SIDE_EFFECT:
            search.simplify("z")
        elif search.fault.kind is not FaultKind.VALUE:
            _move_to_onset(search)

    def mistakes(self, case: Case) -> Iterable[Mistake]:
        return activation_mistakes(case, case["name"])

    def probes(self, failing: Case, *, is_finite: bool) -> Iterable[Case]:
        return () if is_finite else overflow_probes(failing, "z")

    def cause(self, inquiry: "Inquiry") -> str | None:
        return super().cause(inquiry) or overflow(inquiry.observations, is_entrywise=True)

    def _scope(self, case: Case, calculation: Calculation) -> Scope:
        z = calculation.exactly(case["z"]).variable()
        calculation.pre_activations.append(z)
        return calculation.scope(ACTIVATED, z=z, activation=_activation(case))

    def _cases(self, plan: Plan, chosen: Iterable[Points]) -> Iterator[Case]:
        return (self._case(plan, points.name, points.trap, points.filled, points.layout) for points in chosen)

    def _case(self, plan: Plan, name: str, trap: str, z: Floats, layout: str = "contiguous") -> Case:
        z = _activation(plan).within_reach(z, plan.precision, of_slope=self.is_of_slope, share=self.reach)
        return plan.case(name, trap, {"name": plan.variant, "z": z, **self._others(plan, name, z)}, layout)

    def _others(self, plan: Plan, name: str, z: Floats) -> dict[str, Floats]:
        """Any further arguments."""
        return {}


class Value(_Entrywise):
    function = "activation"
    needs_parameter_names = False

    def promised(self, plan: Plan) -> Mapping[str, CaseMaker]:
        activation = _activation(plan)
        makers: dict[str, CaseMaker] = {NAN: lambda plan: self._cases(plan, cases.points_with_nan(plan))}
        if activation.values(np.zeros(1)) == 0:
            makers[RELATIVE_ACCURACY] = lambda plan: self._cases(plan, cases.points_near_zero(plan))
        if np.isfinite(activation.bounds).any():
            makers[RANGE] = self._all_cases
        return makers

    def profile_case(self, plan: Plan, *, extreme: bool) -> Case | None:
        return next(self._cases(plan, [cases.profile_points(plan, extreme=extreme)]))

    def answer(self, case: Case, calculation: Calculation) -> Mapping[str, Quantity]:
        return {"result": self._scope(case, calculation).value}

    def expect(self, case: Case) -> Expected | None:
        expected = super().expect(case)
        if expected is None or case.promise != RELATIVE_ACCURACY:
            return expected
        parts = {"result": _relatively_accurate(case, expected)}
        return replace(expected, parts=parts, vague=vague_parts(parts))

    def bounds(self, case: Case) -> tuple[float, float]:
        """A formula's bound is found by sampling, so it is dropped if a true value passes it."""
        (low, high), expected = _activation(case).bounds, expect(case)
        assert expected is not None
        truth = expected.parts["result"].value
        return low if truth.min() >= low else -np.inf, high if truth.max() <= high else np.inf

    def _all_cases(self, plan: Plan) -> Iterator[Case]:
        makers = self.designed_cases, self.searching_cases
        return chain.from_iterable(make(plan, extreme=extreme) for make in makers for extreme in (False, True))


class Derivative(_Entrywise):
    function = "activation_derivative"
    needs_parameter_names = False
    is_of_slope = True
    simpler = Value()

    def profile_case(self, plan: Plan, *, extreme: bool) -> Case | None:
        return next(self._cases(plan, [cases.profile_points(plan, extreme=extreme)]))

    def answer(self, case: Case, calculation: Calculation) -> Mapping[str, Quantity]:
        return {"result": self._scope(case, calculation).slope}


class Backward(_Entrywise):
    function = "backward"
    arguments = (*_Entrywise.arguments, Array("upstream", (_AXIS,)))
    is_of_slope = True
    # An upstream gradient of up to two multiplies z, or the slope, on the way.
    reach = 1 / (4 * HEADROOM)
    simpler = Value()

    def variants(self, declared: Declarations) -> Sequence[str | None]:
        return [name for name in declared.activations if name in declared.listed] if declared.listed else ["relu"]

    def designed_cases(self, plan: Plan, *, extreme: bool) -> Iterator[Case]:
        yield from super().designed_cases(plan, extreme=extreme)
        z, mixed = np.array([-2, 0.5, -0.25, 3, 1, -1, 1.5, -0.75]), np.array([3, -1, -2, 0.5, 0, 1, -0.25, 2])
        faint = 2.0 ** -(plan.precision.top_exponent // 3)
        upstreams = {
            "ones": ("The gradient of a plain sum.", np.ones(SHORT)),
            "zeros": ("No gradient, mistaken for none given.", np.zeros(SHORT)),
            "large": ("An upstream gradient that is clipped.", mixed * 6),
            "faint": ("A threshold on small gradients.", mixed * faint),
        }
        if extreme:
            upstreams = {
                "huge": ("Clipping, or a loss scale that is lost.", mixed * 2.0 ** (plan.precision.top_exponent // 2))
            }
        for name, (trap, upstream) in upstreams.items():
            yield self._case(plan, f"upstream-{name}", trap, z).having(upstream=upstream)

    def vector_cases(self, plan: Plan, *, extreme: bool, in_full: bool) -> Iterable[Case]:
        chosen = super().vector_cases(plan, extreme=extreme, in_full=in_full)
        return (case for case in chosen if in_full or case.name in ("negative-first", "mixed"))

    def answer(self, case: Case, calculation: Calculation) -> Mapping[str, Quantity]:
        at = self._scope(case, calculation)
        return {"result": gradients(at.activated, [at.z], case["upstream"])[0]}

    def fits(self, case: Case, expected: Expected, peak: float) -> bool:
        """The forward value may overflow, as that of `square` does, where the gradient does not."""
        sizes = expected.parts["result"].size, np.abs(case["z"]) * np.maximum(np.abs(case["upstream"]), 1)
        return bool(np.max(sizes) < case.precision.largest / HEADROOM)

    def _others(self, plan: Plan, name: str, z: Floats) -> dict[str, Floats]:
        rng = plan.rng(f"upstream-{name}")
        return {"upstream": rng.integers(3, 16, len(z)) / 8 * rng.choice([-1, 1], len(z))}


def _activation(of: Case | Plan) -> Activation:
    return activation_of(str(of.variant), of.declared)


def _relatively_accurate(case: Case, expected: Expected) -> Bounded:
    """Where z and the result are both well clear of the subnormal numbers, which a factor of ½ would reach."""
    (value, radius), z, precision = expected.parts["result"], np.abs(case["z"]), case.precision
    is_promised = (z <= NEAR_ZERO) & (np.minimum(z, np.abs(value)) >= 4 * precision.tiny)
    # A formula may have a second zero nearby, beside which no relative accuracy is promised.
    conditioning = 4 * z * np.abs(expected.enclosures[0].slope.value)
    relative = relative_error(precision) * np.abs(value) + precision.unit * conditioning
    return Bounded(value, np.where(is_promised, np.minimum(radius, relative), radius))


def _halves(case: Case) -> list[Case]:
    halves = np.array_split(np.arange(len(case["z"])), 2)
    return [cut(case, _AXIS, half) for half in halves if len(case["z"]) > 1]


def _move_to_onset(search: Search) -> None:
    case, precision = search.case, search.case.precision
    (z,) = case["z"]
    if not any(search.take(case.having(z=np.array([plain]))) for plain in (0.0, 1.0, -1.0)) and np.isfinite(z):
        search.bisect(0, precision.rank(abs(z)), lambda rank: case.having(z=np.sign(z) * precision.ranked([rank])))
