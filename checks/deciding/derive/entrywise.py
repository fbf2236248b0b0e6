"""Taking a goal about derivatives or finite sums apart, down to goals about one entry that need few facts."""

from collections.abc import Callable
from functools import lru_cache

from checks.deciding.derive.backwards import by_rules, is_a_derivative
from checks.deciding.derive.facts import is_quantified
from checks.deciding.derive.structure import assuming_premises
from checks.deciding.prove.direct import direct
from checks.deciding.prove.plans import DIRECT, OPEN, Plan, Plans, by, for_any, keeping, using
from checks.deciding.prove.prover import Prover
from checks.deciding.shapes import has, operators_in
from checks.kernel.checking import Proof
from checks.kernel.formulas import conjuncts, is_finite_range
from checks.kernel.rules import Citation, Sequent
from checks.kernel.terms import INTEGER, ZERO, Term, instance, opened, parts


class Entrywise:
    """`completed` fills a plan's gaps by the general search."""

    def __init__(self, completed: Callable[[Sequent, Plan], Proof | None]) -> None:
        self._completed = completed

    def plans(self, sequent: Sequent) -> Plans:
        goal = sequent.goal
        if plans := by_rules(sequent, self._in_parts):
            yield from plans
        elif goal.op == "and" and (has(goal, is_a_derivative) or any(map(_equates_sums, conjuncts(goal)))):
            yield self._in_parts
        elif _equates_sums(goal):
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
        if proof := _plainly(sequent):
            return proof
        if _equates_sums(goal):
            return OPEN
        plain = (each for each in sequent.hypotheses if not is_quantified(each))
        at_hand = _functions(goal).union(*map(_functions, plain))
        return self._completed(sequent, keeping(lambda each: _functions(each) <= at_hand, OPEN)) or OPEN

    def _term_by_term(self, sequent: Sequent) -> Plan:
        first, second = sequent.goal.args
        index, term = opened(first, *sequent.formulas)
        if second is ZERO:
            citation: Citation = ("linearity", first, index, (ZERO, term))
        else:
            citation = ("same_body", first, index, instance(second, index))
        return _plainly(sequent) or using(*citation, premise=self._in_parts, then=DIRECT)


def _plainly(sequent: Sequent) -> Plan | None:
    """A proof from no fact about all values. It serves for ranges, identities, and the derivatives of formulas."""
    plain = Sequent(tuple(each for each in sequent.hypotheses if not is_quantified(each)), sequent.goal)
    proof = None if is_quantified(plain.goal) else direct(plain)
    if proof is None and _differentiates_formulas(plain.goal):
        proof = Prover().completed(plain, OPEN)
    return keeping(plain.hypotheses.__contains__, proof) if proof else None


def _equates_sums(formula: Term) -> bool:
    """Whether it says that a finite sum equals another over its range, or zero."""
    if formula.op != "=" or formula.args[0].op != "sum" or not is_finite_range(formula.args[0]):
        return False
    first, second = formula.args
    return second is ZERO or (second.op == "sum" and first.args[1:] == second.args[1:])


@lru_cache(maxsize=2**12)
def _functions(formula: Term) -> frozenset[object]:
    """But for those whose values are integers, as the ranges of indices hold them."""
    return frozenset(part.data for part in parts(formula) if part.op == "call" and part.sort != INTEGER)


def _differentiates_formulas(goal: Term) -> bool:
    """Whether it has derivatives, and no unknown function moves in them, so that the kernel can take them."""
    derivatives = [opened(operation) for operation in operators_in(goal) if operation.op == "derivative"]
    moving = (part for x, body in derivatives for part in parts(body) if x in part.free)
    return bool(derivatives) and all(part.op != "call" for part in moving)
