"""Plans for an induction over sequences, whose hypotheses hold at every index."""

from collections.abc import Iterable, Sequence

from checks.deciding.prove.direct import follows
from checks.deciding.prove.plans import DIRECT, OPEN, Plan, by, cases, have, introducing, keeping, using
from checks.kernel.formulas import all_of, at_most, every, folded, implies, negation
from checks.kernel.rules import Sequent
from checks.kernel.terms import INTEGER, Term, replaced


def at_indices(indices: Iterable[Term], then: Plan = OPEN) -> Plan:
    """Take each hypothesis about every index at these, and forget it."""
    listed = list(dict.fromkeys(indices))

    def plan(sequent: Sequent) -> Plan:
        general = [each for each in sequent.hypotheses if each.op == "every" and each.data.sort == INTEGER]
        onward = keeping(lambda each: each not in general, _with_guards_settled(then))
        for hypothesis in general:
            for index in listed:
                onward = by("instantiate", hypothesis, index, then=onward)
        return onward

    return plan


def _with_guards_settled(then: Plan) -> Plan:
    """Each instance says "the index is before the start, or …", and z3 can tell that it is not."""

    def plan(sequent: Sequent) -> Plan:
        guards = (each.args[0] for each in sequent.hypotheses if each.op == "or" and each.args)
        on_indices = [guard for guard in guards if guard.op == "<" and all(x.sort == INTEGER for x in guard.args)]
        bounds = Sequent(tuple(each for each in sequent.hypotheses if each.op in ("<", "<=")), sequent.goal)
        onward: Plan = by("propagate", then=then)
        for guard in dict.fromkeys(on_indices):
            if follows(bounds, negation(guard)):
                onward = have(negation(guard), keeping(bounds.hypotheses.__contains__, DIRECT), onward)
        return onward

    return plan


def base_case(k: Term, formula: Term, start: Term, offsets: Sequence[int], then: Plan) -> Plan:
    first = folded(replaced(formula, {k: start}))
    return have(first, at_indices(start + offset for offset in (0, *offsets)), then)


def by_induction(k: Term, formula: Term, start: Term, offsets: Sequence[int], then: Plan = DIRECT) -> Plan:
    """The formula from the start on. The base and the step get the hypotheses at these offsets from their index."""
    following = replaced(formula, {k: k + 1})
    step = folded(every(k, implies(all_of(at_most(start, k), formula), following)))
    there = at_indices([start, *(k + offset for offset in offsets)], have(folded(following), OPEN, DIRECT))
    stepped = introducing(k, cases(at_most(start, k), cases(formula, there, DIRECT), DIRECT))
    concluded = using("induction", k, formula, start, premise=DIRECT, then=then)
    return base_case(k, formula, start, offsets, have(step, stepped, concluded))
