"""Plans: proofs with gaps, which tactics propose and the prover fills."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import Enum
from functools import wraps
from typing import Any, TypeAlias

from checks.deciding.shapes import in_order, totals_in
from checks.kernel.checking import Proof
from checks.kernel.formulas import TESTS, all_of, every, implies
from checks.kernel.rules import Sequent
from checks.kernel.terms import VECTOR, Term, fresh, parts


class Gap(Enum):
    """How hard the prover tries to fill it."""

    DIRECT = "assumption, z3 or evaluation"
    EASY = "also the tactics that need no search"
    OPEN = "all the tactics, to the depth that is left"


DIRECT, EASY, OPEN = Gap


@dataclass(frozen=True)
class Step:
    """A rule, with a plan for each sequent that it leaves. The last plan serves for any further ones."""

    rule: str
    data: tuple[Any, ...]
    plans: tuple["Plan", ...]


Plan: TypeAlias = Step | Gap | Proof | Callable[[Sequent], "Plan"]
Plans: TypeAlias = Iterator[Plan]


class Stuck(Exception):
    """A method does not apply. If it would once the sign of some term were known, that is `undetermined`."""

    def __init__(self, undetermined: Term | None = None) -> None:
        super().__init__()
        self.undetermined = undetermined


def by(rule: str, *data: Any, then: Plan = OPEN) -> Step:
    """A rule whose sequents all have the same plan."""
    return Step(rule, data, (then,))


def have(formula: Term, plan: Plan, then: Plan) -> Step:
    return Step("cut", (formula,), (plan, then))


def suffices(formula: Term, plan: Plan = OPEN) -> Step:
    return have(formula, plan, DIRECT)


def cases(formula: Term, if_so: Plan = OPEN, if_not: Plan = OPEN) -> Step:
    return Step("cases", (formula,), (if_so, if_not))


def using(*citation: Any, premise: Plan = EASY, then: Plan = DIRECT) -> Step:
    return Step("apply_lemma", (citation,), (premise, then))


def rewriting(equations: Iterable[Term], why: Plan = DIRECT, then: Plan = OPEN) -> Step:
    listed = tuple(equations)
    return Step("rewrite", listed, (*[why] * len(listed), then))


def keeping(wanted: Callable[[Term], object], then: Plan) -> Plan:
    """Forget the other hypotheses."""

    def plan(sequent: Sequent) -> Plan:
        dropped = [each for each in sequent.hypotheses if not wanted(each)]
        return by("forget", *dropped, then=then) if dropped else then

    return plan


def without_other_totals(then: Plan) -> Plan:
    """For a side condition: forget what is known of the sums that it does not hold, as each has conditions too."""

    def plan(sequent: Sequent) -> Plan:
        held = set(parts(sequent.goal))
        return keeping(lambda each: held.issuperset(totals_in(each)), then)

    return plan


def followed_by(plan: Plan, then: Plan) -> Plan:
    """The plan with another in the place of each of its open gaps."""
    if isinstance(plan, Step):
        return replace(plan, plans=tuple(followed_by(each, then) for each in plan.plans))
    if isinstance(plan, Gap | Proof):
        return then if plan is OPEN else plan
    return lambda sequent: followed_by(plan(sequent), then)


def after(tactics: Sequence[Callable[[Sequent], Plans]], then: Plan) -> Plan:
    """Apply these tactics for as long as one of them applies."""

    def plan(sequent: Sequent) -> Plan:
        first = next((each for tactic in tactics for each in tactic(sequent)), None)
        return then if first is None else followed_by(first, plan)

    return plan


def for_any(then: Callable[[Term], Plan]) -> Plan:
    """For a goal about all values: a plan in a new variable."""

    def plan(sequent: Sequent) -> Plan:
        if sequent.goal.op != "every":
            return EASY
        bound = fresh(sequent.goal.data.sort, *sequent.formulas)
        return by("introduce", bound, then=then(bound))

    return plan


def introducing(bound: Term, then: Plan) -> Plan:
    """For a goal about all values of this variable, from which the variable may have dropped out."""
    return lambda sequent: by("introduce", bound, then=then) if sequent.goal.op == "every" else then


def generalised(general: Sequent, values: Mapping[Term, Term], then: Plan = OPEN, *, closing: Plan = DIRECT) -> Plan:
    """Prove a sequent for all values of some variables, and take it at these."""
    formula = implies(all_of(*general.hypotheses), general.goal)
    bound = [x for x in in_order(values) if x in formula.free]
    for x in reversed(bound):
        formula = every(x, formula)
    inner: Plan = have(general.goal, then, DIRECT)
    for hypothesis in reversed(general.hypotheses):
        inner = cases(hypothesis, inner, DIRECT)
    for x in reversed(bound):
        inner = by("introduce", x, then=inner)
    taken = by("instantiate", formula, *(values[x] for x in bound), then=closing)
    return have(formula, keeping(lambda _: False, inner), taken)


def on_a_comparison(tactic: Callable[[Sequent], Plans]) -> Callable[[Sequent], Plans]:
    """For a tactic that applies only where the goal is one comparison of numbers."""

    @wraps(tactic)
    def plans(sequent: Sequent) -> Plans:
        if sequent.goal.op in TESTS and sequent.goal.args[0].sort != VECTOR:
            yield from tactic(sequent)

    return plans
