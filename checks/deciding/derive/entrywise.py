"""Taking a goal about derivatives or finite sums apart, down to goals about one entry that need few facts."""

from collections.abc import Callable

from checks.deciding.derive.backwards import by_rules, definitions, functions_in, is_a_derivative, plainly
from checks.deciding.derive.facts import is_quantified
from checks.deciding.derive.structure import assuming_premises
from checks.deciding.prove.plans import DIRECT, OPEN, Plan, Plans, by, for_any, have, keeping, using
from checks.deciding.prove.prover import Prover
from checks.deciding.shapes import has, has_unknowns, operators_in
from checks.kernel.checking import Proof
from checks.kernel.formulas import is_finite_range
from checks.kernel.rules import Citation, Sequent
from checks.kernel.terms import ZERO, Term, instance, opened, parts


class Entrywise:
    """`completed` fills a plan's gaps by the general search."""

    def __init__(self, completed: Callable[[Sequent, Plan], Proof | None]) -> None:
        self._completed = completed

    def plans(self, sequent: Sequent) -> Plans:
        goal = sequent.goal
        if plans := by_rules(sequent, self._in_parts):
            yield from plans
        elif goal.op == "and" and any(map(_is_about_entries, goal.args)):
            yield self._in_parts
        elif _compares_sums(goal):
            yield self._term_by_term

    def _in_parts(self, sequent: Sequent) -> Plan:
        goal = sequent.goal
        if goal in sequent.hypotheses or by_rules(sequent, OPEN):
            return OPEN
        if goal.op == "and":
            return by("parts", then=self._in_parts)
        if goal.op == "every":
            return for_any(lambda _: self._in_parts)
        if goal.op == "or" and goal.args:
            return assuming_premises(self._in_parts)
        if plan := _by_formulas(sequent) or plainly(sequent) or _by_definitions(sequent):
            return plan
        if _compares_sums(goal):
            return OPEN
        plain = (each for each in sequent.hypotheses if not is_quantified(each))
        at_hand = functions_in(goal).union(*map(functions_in, plain))
        return self._completed(sequent, keeping(lambda each: functions_in(each) <= at_hand, OPEN)) or OPEN

    def _term_by_term(self, sequent: Sequent) -> Plan:
        first, second = sequent.goal.args
        index, term = opened(first, *sequent.formulas)
        if second is ZERO:
            citation: Citation = ("linearity", first, index, (ZERO, term))
        else:
            citation = ("same_body" if sequent.goal.op == "=" else "comparison", first, index, instance(second, index))
        return plainly(sequent) or using(*citation, premise=self._in_parts, then=DIRECT)


def _by_formulas(sequent: Sequent) -> Plan | None:
    """The kernel's own differentiation."""
    plain = tuple(each for each in sequent.hypotheses if not is_quantified(each))
    proof = Prover().completed(Sequent(plain, sequent.goal), OPEN) if _differentiates_formulas(sequent.goal) else None
    return None if proof is None else keeping(plain.__contains__, proof)


def _by_definitions(sequent: Sequent) -> Plan | None:
    """One step of each recursion that defines a value in the goal."""
    instances = dict(definitions(sequent))
    if not instances or (plan := plainly(sequent.assuming(*instances))) is None:
        return None
    for formula, its_plan in instances.items():
        plan = have(formula, its_plan, plan)
    return plan


def _compares_sums(formula: Term) -> bool:
    """Whether it says that a finite sum is zero, or equal to another over its range, or at most that."""
    if formula.op not in ("=", "<=") or formula.args[0].op != "sum" or not is_finite_range(formula.args[0]):
        return False
    first, second = formula.args
    return formula.op == "=" if second is ZERO else second.op == "sum" and first.args[1:] == second.args[1:]


def _is_about_entries(formula: Term) -> bool:
    """Whether it speaks of derivatives, compares sums, or says that sums of unknown lengths are defined."""
    is_about_sizes = has_unknowns(formula) and not functions_in(formula)
    return is_about_sizes or _compares_sums(formula) or has(formula, is_a_derivative)


def _differentiates_formulas(goal: Term) -> bool:
    """Whether it has derivatives, and no unknown function moves in them, so that the kernel can take them."""
    derivatives = [opened(operation) for operation in operators_in(goal) if operation.op == "derivative"]
    moving = (part for x, body in derivatives for part in parts(body) if x in part.free)
    return bool(derivatives) and all(part.op != "call" for part in moving)
