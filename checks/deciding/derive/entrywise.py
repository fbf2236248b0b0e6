"""Taking a goal about derivatives or finite sums apart, down to goals about one entry that need few facts."""

from collections.abc import Callable, Iterable
from functools import partial

from checks.deciding.budget import attempt, interruptible
from checks.deciding.derive.backwards import by_rules, definitions, functions_in, is_a_derivative, plainly
from checks.deciding.derive.facts import is_quantified
from checks.deciding.derive.structure import assuming_premises
from checks.deciding.prove.direct import SECONDS
from checks.deciding.prove.plans import DIRECT, OPEN, Plan, Plans, by, for_any, have, keeping, using
from checks.deciding.prove.prover import Prover
from checks.deciding.prove.tactics.termwise import nonnegative
from checks.deciding.shapes import has, has_unknowns, operators_in, other_side
from checks.kernel.checking import Proof
from checks.kernel.formulas import TESTS, all_of, conjuncts, folded, is_finite_range
from checks.kernel.rules import Citation, Sequent, arithmetic_problem
from checks.kernel.terms import INTEGER, ZERO, OutOfReach, Term, fresh, instance, opened, outer_parts, parts


class Entrywise:
    """`completed` fills a plan's gaps by the general search."""

    def __init__(self, completed: Callable[[Sequent, Plan], Proof | None]) -> None:
        self._completed = completed

    def by_rules(self, sequent: Sequent) -> list[Plan]:
        return by_rules(sequent, self._in_parts)

    def plans(self, sequent: Sequent) -> Plans:
        """For a goal that no rule concludes."""
        goal = sequent.goal
        if goal.op == "and" and any(map(_is_about_entries, goal.args)):
            yield self._in_parts
        elif _compares_sums(goal):
            yield self._term_by_term
        else:
            plan = _by_one_term(sequent, self._in_parts) or _with_sums_unopened(sequent)
            if plan := plan or (plainly(sequent) if _needs_no_instance(goal) else None):
                yield plan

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
        quick = (_by_formulas, _with_sums_unopened, plainly, _by_definitions)
        if plan := next(filter(None, (method(sequent) for method in quick)), None):
            return plan
        if _compares_sums(goal):
            return OPEN
        plain = (each for each in sequent.hypotheses if not is_quantified(each))
        at_hand = functions_in(goal).union(*map(functions_in, plain))
        return self._completed(sequent, keeping(lambda each: functions_in(each) <= at_hand, OPEN)) or OPEN

    def _term_by_term(self, sequent: Sequent) -> Plan:
        first, second = sequent.goal.args
        if first is ZERO:
            return nonnegative(second, fresh(INTEGER, *sequent.formulas), self._in_parts)
        index, term = opened(first, *sequent.formulas)
        if second is ZERO:
            citation: Citation = ("linearity", first, index, (ZERO, term))
        else:
            citation = ("same_body" if sequent.goal.op == "=" else "comparison", first, index, instance(second, index))
        return _with_sums_unopened(sequent) or plainly(sequent) or using(*citation, premise=self._in_parts, then=DIRECT)


def _by_formulas(sequent: Sequent) -> Plan | None:
    """The kernel's own differentiation."""
    plain = tuple(each for each in sequent.hypotheses if not is_quantified(each))
    proof = Prover().completed(Sequent(plain, sequent.goal), OPEN) if _differentiates_formulas(sequent.goal) else None
    return None if proof is None else keeping(plain.__contains__, proof)


def _with_sums_unopened(sequent: Sequent) -> Plan | None:
    """Arithmetic with each sum as one number. Multiplied out, the square of a sum no longer shows its sign."""
    if is_quantified(sequent.goal) or not any(map(is_finite_range, outer_parts(sequent.goal))):
        return None
    known = frozenset(sequent.hypotheses)
    clauses = (each for each in sequent.hypotheses if each.op == "or" and is_quantified(each))
    detached = [rest for clause in clauses if not is_quantified(rest := folded(clause, known - {clause}))]
    plain = (*(each for each in sequent.hypotheses if not is_quantified(each)), *detached)
    sums = frozenset(filter(is_finite_range, outer_parts(sequent.goal, *plain)))

    def holds_from(hypotheses: Iterable[Term]) -> bool:
        problem = partial(arithmetic_problem, Sequent(tuple(hypotheses), sequent.goal), sums, ())
        answer = attempt(SECONDS, lambda: problem().solved(integers=False, watch=interruptible), unless=(OutOfReach,))
        return answer is not None and answer[0] is False

    if not holds_from(plain):
        return None
    # A hypothesis that it does not need would count as used.
    needed = list(plain)
    for each in plain:
        if holds_from(other for other in needed if other is not each):
            needed.remove(each)
    kept = {part for each in needed for part in conjuncts(each)}
    return have(all_of(*needed), DIRECT, keeping(kept.__contains__, Proof("arithmetic", (sums, (), False))))


def _by_one_term(sequent: Sequent, then: Plan) -> Plan | None:
    """For an equation with a sum in which an indicator picks one index."""
    sides = sequent.goal.args if sequent.goal.op == "=" else ()
    for side in (each for each in sides if each.op == "sum" and is_finite_range(each)):
        index, term = opened(side, *sequent.formulas)
        tests = (part.args[0] for part in outer_parts(term) if part.op == "if" and part.args[0].op == "=")
        for test in (each for each in tests if index in each.args):
            place = other_side(test, index)
            if place.sort == INTEGER and index not in place.free:
                return using("single_term", side, index, place, premise=then, then=by("propagate", then=DIRECT))
    return None


def _by_definitions(sequent: Sequent) -> Plan | None:
    """One step of each recursion that defines a value in the goal."""
    instances = dict(definitions(sequent))
    if not instances or (plan := plainly(sequent.assuming(*instances))) is None:
        return None
    for formula, its_plan in instances.items():
        plan = have(formula, its_plan, plan)
    return plan


def _compares_sums(formula: Term) -> bool:
    """Whether it says that a finite sum is zero, nonnegative, equal to another over its range, or at most that."""
    if formula.op == "<=" and formula.args[0] is ZERO:
        return formula.args[1].op == "sum" and is_finite_range(formula.args[1])
    if formula.op not in ("=", "<=") or formula.args[0].op != "sum" or not is_finite_range(formula.args[0]):
        return False
    first, second = formula.args
    return formula.op == "=" if second is ZERO else second.op == "sum" and first.args[1:] == second.args[1:]


def _needs_no_instance(goal: Term) -> bool:
    """Whether that is likely: it is an identity of nested sums, or is about definite numbers."""
    is_nested = any(is_finite_range(part) and has(part.args[0], is_finite_range) for part in outer_parts(goal))
    return (goal.op == "=" and is_nested) or (goal.op in TESTS and not goal.free and not has_unknowns(goal))


def _is_about_entries(formula: Term) -> bool:
    """Whether it speaks of derivatives, compares sums, or says that sums of unknown lengths are defined."""
    is_about_sizes = has_unknowns(formula) and not functions_in(formula)
    return is_about_sizes or _compares_sums(formula) or has(formula, is_a_derivative)


def _differentiates_formulas(goal: Term) -> bool:
    """Whether it has derivatives, and no unknown function moves in them, so that the kernel can take them."""
    derivatives = [opened(operation) for operation in operators_in(goal) if operation.op == "derivative"]
    moving = (part for x, body in derivatives for part in parts(body) if x in part.free)
    return bool(derivatives) and all(part.op != "call" for part in moving)
