"""An optimiser, over many steps."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import ClassVar

import numpy as np

from checks.conformance.arguments import Array, Name
from checks.conformance.arithmetic.lines import Calculation
from checks.conformance.arithmetic.quantities import Quantity
from checks.conformance.case import Case, Plan
from checks.conformance.declarations import Declarations
from checks.conformance.diagnosis.mistakes import Mistake, rounding_arguments
from checks.conformance.expected import Expected
from checks.conformance.shrinking import Search, cut
from checks.conformance.subject import HEADROOM, Sizes, Subject, asked
from checks.conformance.subjects.optimisers import cases
from checks.conformance.subjects.optimisers.cases import MAIN, MOST_STEPS, Run, case_of
from checks.conformance.subjects.optimisers.mathematics import OPTIMISERS, optimised
from checks.conformance.subjects.optimisers.mistakes import optimiser_mistakes
from checks.conformance.subjects.optimisers.settings import SETTINGS, Settings, unfit_setting

_ESSENTIAL = {"two-steps", "decay-alone", "three-steps", "large-epsilon", "faint", "late-12", "above-twenty"}


class Optimise(Subject):
    function = "optimise"
    arguments = (
        Name("name"),
        Array("parameter", ("entries",), is_writable=True),
        Array("gradients", ("steps", "entries"), factor=-0.5),
        Settings("settings"),
    )
    plain_sizes: ClassVar[Sizes] = dict(zip(("steps", "entries"), MAIN, strict=True))

    def variants(self, declared: Declarations) -> Sequence[str | None]:
        return list(declared.optimisers)

    def not_tested(self, declared: Declarations) -> Iterator[str]:
        if missing := [name for name in OPTIMISERS if name not in declared.optimisers]:
            yield f"optimisers: {', '.join(missing)}"
        for name, fixed in declared.optimisers.items():
            if fixed:
                yield f"{name} with other than {_in_words(fixed)}"

    def why_not_asked(self, plan: Plan) -> str:
        return unfit_setting(plan.declared.optimisers[str(plan.variant)], plan.precision) or super().why_not_asked(plan)

    def designed_cases(self, plan: Plan, *, extreme: bool) -> Iterator[Case]:
        runs = cases.extreme_runs(plan) if extreme else cases.ordinary_runs(plan)
        return asked((case_of(plan, run) for run in runs), extreme=extreme)

    def searching_cases(self, plan: Plan, *, extreme: bool) -> Iterator[Case]:
        return asked((case_of(plan, run) for run in cases.searching_runs(plan, extreme=extreme)), extreme=extreme)

    def drawn(self, plan: Plan, name: str, sizes: Sizes) -> Case | None:
        gradients = cases.entries(plan, name, sizes["steps"], sizes["entries"])
        return next(asked([case_of(plan, Run(name, "", gradients))]), None)

    def vector_cases(self, plan: Plan, *, extreme: bool, in_full: bool) -> Iterable[Case]:
        runs = cases.extreme_runs(plan) if extreme else cases.ordinary_runs(plan)
        return asked((case_of(plan, run) for run in runs if in_full or run.name in _ESSENTIAL), extreme=extreme)

    def admits(self, case: Case) -> bool:
        settings, precision, squares = case["settings"], case.precision, case["gradients"] ** 2
        if set(settings) != set(SETTINGS[case["name"]]) or unfit_setting(settings, precision):
            return False
        has_lost_square = precision.has_16_bits and np.any((0 < squares) & (squares < precision.tiny))
        is_too_large = "epsilon" in settings and squares.sum(axis=0).max() >= precision.largest / HEADROOM
        is_as_fixed = case.declared.optimisers[case["name"]].items() <= settings.items()
        return is_as_fixed and len(squares) <= MOST_STEPS and not (has_lost_square or is_too_large)

    def answer(self, case: Case, calculation: Calculation) -> Mapping[str, Quantity]:
        result = optimised(case, calculation)
        calculation.moves["result"] = calculation.exactly(result.floats - case["parameter"])
        return {"result": result}

    def expect(self, case: Case) -> Expected | None:
        """Code that does nothing at all is right where nothing moves, so that is no evidence."""
        expected = super().expect(case)
        is_still = expected and np.array_equal(expected.parts["result"].value, case["parameter"])
        return replace(expected, vague=frozenset(expected.parts)) if expected and is_still else expected

    def size_in_words(self, case: Case) -> str:
        return f"{super().size_in_words(case)}, {_in_words(case['settings'])}"

    def shrink(self, search: Search) -> None:
        """The entries do not act on one another, so the worst alone is likely to fail."""
        if search.fault.entry:
            search.take(cut(search.case, "entries", np.array(search.fault.entry[1])))
        super().shrink(search)

    def mistakes(self, case: Case) -> Iterator[Mistake]:
        yield from optimiser_mistakes(case)
        yield from rounding_arguments(case)

    def probes(self, failing: Case, *, is_finite: bool) -> Iterable[Case]:
        """Other settings, a longer run, zeros among other gradients, and gradients as small as an epsilon."""
        runs = (run for run in cases.ordinary_runs(failing.plan) if run.name in ("usual-6", "large-epsilon"))
        zeros = Run("zeros", "", [[1, 1], [0, 1], [0, 0], [1, -1], [1, 1]])
        tiny = Run("tiny", "", [[2.0**-20, 2.0**-27, 2.0**-33, 2.0**-40]], parameter=np.zeros(4))
        return asked(case_of(failing.plan, run) for run in (*runs, zeros, tiny))


def _in_words(settings: Mapping[str, float]) -> str:
    return ", ".join(f"{name} = {value:g}" for name, value in settings.items())
