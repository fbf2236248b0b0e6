"""Frank–Wolfe over a finite set of atoms."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from functools import partial
from itertools import chain

import numpy as np

from checks.conformance.arguments import Array, Whole
from checks.conformance.arithmetic.interface import Numbers
from checks.conformance.arithmetic.plain import in_arb
from checks.conformance.case import Case, Plan
from checks.conformance.declarations import Declarations
from checks.conformance.diagnosis.mistakes import Mistake, giving
from checks.conformance.expected import Expected
from checks.conformance.judging.faults import Judge
from checks.conformance.precision import Floats
from checks.conformance.shrinking import Search, narrower, smaller_sizes
from checks.conformance.subject import Subject, counted
from checks.conformance.subjects.frank_wolfe import cases
from checks.conformance.subjects.frank_wolfe.judging import judge_frank_wolfe
from checks.conformance.subjects.frank_wolfe.mathematics import certified_iterates, expect_frank_wolfe

STEP_RULES = ("open_loop", "any")
_WRONG_RULES: dict[str, Callable[[int], float]] = {
    "the step size is 2/(k+3): k counts from 1, not from 0": lambda k: 2 / (k + 3),
    "the step size is 1/(k+1), not 2/(k+2)": lambda k: 1 / (k + 1),
    "the step size is 1/(k+2), not 2/(k+2)": lambda k: 1 / (k + 2),
    "the step size is 2/(k+1), not 2/(k+2)": lambda k: 2 / (k + 1),
}


class FrankWolfe(Subject):
    function = "frank_wolfe"
    arguments = Array("atoms", ("atoms", "points")), Array("target", ("points",), factor=-0.5), Whole("steps", 0, 10**4)
    takes_dtypes = needs_parameter_names = False

    def families(self) -> Mapping[str, Judge]:
        return {"frank-wolfe": judge_frank_wolfe}

    def not_tested(self, declared: Declarations) -> Iterator[str]:
        if declared.step_rule == "any":
            yield "the iterates of frank_wolfe, beyond what the theorem promises of any step rule"

    def designed_cases(self, plan: Plan, *, extreme: bool) -> Iterator[Case]:
        return cases.designed_cases(plan, extreme=extreme)

    def searching_cases(self, plan: Plan, *, extreme: bool) -> Iterator[Case]:
        return cases.searching_cases(plan, extreme=extreme)

    def plain_cases(self, plan: Plan) -> Iterator[Case]:
        return cases.plain_cases(plan)

    def vector_cases(self, plan: Plan, *, extreme: bool, in_full: bool) -> Iterable[Case]:
        searching = () if extreme else self.searching_cases(plan, extreme=False)
        return chain(
            self.designed_cases(plan, extreme=extreme), (replace(case, layout="contiguous") for case in searching)
        )

    def expect(self, case: Case) -> Expected | None:
        return expect_frank_wolfe(case)

    def certify(self, case: Case, expected: Expected) -> dict[str, Numbers]:
        return {"result": in_arb(certified_iterates(case)[0])}

    def size_in_words(self, case: Case) -> str:
        return f"{super().size_in_words(case)}, {counted(case['steps'], 'steps')}"

    def shrink(self, search: Search) -> None:
        search.descend(
            lambda case: (case.having(steps=steps) for steps in (0, *smaller_sizes(case["steps"]))),
            partial(narrower, axis="atoms"),
            partial(narrower, axis="points"),
        )
        search.simplify("target", "atoms")

    def mistakes(self, case: Case) -> Iterator[Mistake]:
        yield from (giving(cause, partial(_iterate, rule=rule)) for cause, rule in _WRONG_RULES.items())
        yield giving("the atom of the greatest score is chosen, not of the least", partial(_iterate, sign=-1))
        yield giving("one step too many is taken", partial(_iterate, extra_steps=1))
        yield giving("one step too few is taken", partial(_iterate, extra_steps=-1))


def _iterate(
    case: Case, rule: Callable[[int], float] = lambda k: 2 / (k + 2), sign: int = 1, extra_steps: int = 0
) -> Floats:
    atoms = case["atoms"]
    weights = np.eye(len(atoms))[0]
    for k in range(case["steps"] + extra_steps):
        best = np.argmin(sign * atoms @ (weights @ atoms - case["target"]))
        weights = (1 - rule(k)) * weights
        weights[best] += rule(k)
    return np.asarray(weights)
