"""Plans for the goals without quantifiers or sequences to which the proof of a model comes down."""

from collections.abc import Callable

from checks.deciding.budget import attempt, interruptible
from checks.deciding.prove.direct import direct
from checks.deciding.prove.plans import Plan, Stuck, by, keeping, using
from checks.deciding.prove.prover import Prover
from checks.deciding.shapes import comparisons_in, has, has_unknowns
from checks.kernel.algebra import is_applied
from checks.kernel.checking import Proof
from checks.kernel.evaluation import settled
from checks.kernel.formulas import FALSE, at_most
from checks.kernel.rules import Sequent, arithmetic_problem
from checks.kernel.terms import BINDERS, FORMULA, INTEGER, OutOfReach, Term, outer_parts, parts

SECONDS = 1.5
SECONDS_AT_FIRST = 0.3

_plans = Prover()


def proof_by(sequent: Sequent, plan: Plan) -> Proof:
    if (proof := _plans.completed(sequent, plan)) is None:
        raise Stuck
    return proof


def first_of(*plans: Plan) -> Plan:
    def plan(sequent: Sequent) -> Plan:
        for each in plans[:-1]:
            if (proof := _plans.completed(sequent, each)) is not None:
                return proof
        return plans[-1]

    return plan


def stuck(_: Sequent) -> Plan:
    raise Stuck


def is_quantified(formula: Term) -> bool:
    return any(part.op in BINDERS and part.sort == FORMULA and part.op != "tends" for part in outer_parts(formula))


def is_about_integers(formula: Term) -> bool:
    sides = (side for comparison in comparisons_in(formula) for side in comparison.args)
    is_plain = not has_unknowns(formula) and not is_quantified(formula)
    return is_plain and all(side.sort == INTEGER or not any(x.sort > INTEGER for x in side.free) for side in sides)


def _can_fail(sequent: Sequent, seconds: float, *, integers: bool) -> bool | None:
    def solved() -> bool | None:
        return arithmetic_problem(sequent, frozenset(), ()).solved(integers=integers, watch=interruptible)[0]

    return attempt(seconds, solved, unless=(OutOfReach,))


def by_z3(seconds: float, *, integers: bool = False) -> Plan:
    def plan(sequent: Sequent) -> Plan:
        if _can_fail(sequent, seconds, integers=integers) is not False:
            raise Stuck
        return Proof("arithmetic", (frozenset(), (), integers))

    return plan


BY_COUNTING = keeping(is_about_integers, by_z3(SECONDS_AT_FIRST, integers=True))


def _is_algebraic(part: Term) -> bool:
    """Whether z3 is told all that there is to know of it."""
    if is_applied(part, "power"):
        return part.args[1].op == "number"
    return is_applied(part, "abs", "max", "min", "sign", "delta") if part.op == "apply" else part.op not in BINDERS


def _squared(then: Plan) -> Callable[[Sequent], Plan]:
    def plan(sequent: Sequent) -> Plan:
        goal = sequent.goal
        if goal.op not in ("<", "<=") or goal.args[0].op != "norm":
            raise Stuck
        sign = at_most(0, goal.args[0])
        known = keeping(lambda each: each is not sign, then)
        return using("squares", goal, premise=by_z3(SECONDS_AT_FIRST), then=known)

    return plan


def by_algebra(sequent: Sequent) -> Plan:
    """Evaluation, z3 as it is, and then the general prover if z3 may have lacked a fact or the time."""
    goal = sequent.goal
    if not goal.free and not has_unknowns(goal):
        truth, by_balls = settled(goal, {})
        if truth and not by_balls:
            return Proof("evaluate")
        if truth is False and goal is not FALSE:
            return by("alternative", FALSE, then=by_algebra) if sequent.hypotheses else stuck
    can_fail = _can_fail(sequent, SECONDS_AT_FIRST, integers=False)
    if can_fail is False:
        return Proof("arithmetic", (frozenset(), (), False))
    is_algebraic = all(map(_is_algebraic, parts(*sequent.formulas)))
    has_integers = any(
        has(each, lambda part: part.op == "variable" and part.sort == INTEGER) for each in sequent.formulas
    )
    if can_fail and is_algebraic and not has_integers:
        raise Stuck
    if can_fail:
        return direct(sequent) or (None if is_algebraic else by_tactics(sequent)) or stuck
    return first_of(_squared(by_z3(SECONDS_AT_FIRST)), lambda hard: by_tactics(hard) or by_z3(SECONDS))


def by_tactics(sequent: Sequent) -> Proof | None:
    return attempt(SECONDS, lambda: Prover().proof(sequent, effort=0))
