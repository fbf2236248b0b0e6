"""Goals and hypotheses that are not plain comparisons."""

from collections.abc import Iterator
from functools import partial
from itertools import product

from checks.deciding.prove.direct import direct
from checks.deciding.prove.plans import DIRECT, OPEN, Plan, Plans, Step, Stuck, by, cases, for_any, have
from checks.deciding.shapes import comparisons_in, has
from checks.kernel.checking import Proof
from checks.kernel.formulas import FALSE, any_of, conjuncts, folded, negation
from checks.kernel.normal import forms_with
from checks.kernel.rules import RULES, Sequent
from checks.kernel.terms import BINDERS, FORMULA, INTEGER, REAL, Term, instance, opened, outer_parts, parts

MOST_INSTANCES = 40


def assumed(sequent: Sequent) -> Proof | None:
    is_assumed = FALSE in sequent.hypotheses or set(conjuncts(sequent.goal)) <= set(sequent.hypotheses)
    return Proof("assumption") if is_assumed else None


def _is_quantified(formula: Term) -> bool:
    return any(part.op in BINDERS and part.sort == FORMULA for part in outer_parts(formula))


def _within_its_range(bound: Term, sequent: Sequent) -> Plan:
    """Assume the bounds on a variable that has just been introduced."""
    if sequent.goal.op != "or":
        return OPEN
    guards = sequent.goal.args[:-1]
    bounds = [each for each in guards if comparisons_in(each) and all(bound in c.args for c in comparisons_in(each))]
    rest = any_of(*(each for each in sequent.goal.args if each not in bounds))
    plan: Plan = have(rest, OPEN, DIRECT) if bounds else OPEN
    for guard in bounds:
        plan = cases(guard, DIRECT, plan)
    return plan


def _has_alternatives(formula: Term) -> bool:
    return formula.op == "or" or has(formula, lambda part: part.op == "if")


def structure(sequent: Sequent) -> Plans:
    """Take a conjunction or a quantifier apart, and strike out what is settled."""
    goal = sequent.goal
    if goal.op == "and":
        yield by("parts")
    elif goal.op == "every":
        yield for_any(lambda bound: partial(_within_its_range, bound))
    elif any(map(_has_alternatives, sequent.formulas)) and RULES["propagate"](sequent) != [sequent]:
        yield by("propagate")


def conclusion(sequent: Sequent) -> Plans:
    """A disjunction with a compound part is an implication, or has a quantifier that z3 does not see into."""
    goal = sequent.goal
    if goal.op == "or":
        compound = [part for part in reversed(goal.args) if part.op == "and" or _is_quantified(part)]
        yield from (by("alternative", part) for part in compound)
        if compound and compound[0] is not goal.args[-1]:
            yield by("alternative", goal.args[-1])
    elif goal is FALSE:
        yield from _contradictions(sequent)
    elif goal.op == "not" and goal.args[0].op == "every":
        yield from _counterexamples(sequent, goal.args[0])


def _contradictions(sequent: Sequent) -> Plans:
    """Deny a hypothesis from the others, the last first, so that the tactics have a goal to work on."""
    for hypothesis in reversed(sequent.hypotheses[-3:]):
        yield have(negation(hypothesis), by("forget", hypothesis), DIRECT)


def _counterexamples(sequent: Sequent, universal: Term) -> Plans:
    for value in _candidates(sequent, universal, ends=True):
        yield by("alternative", FALSE, then=by("instantiate", universal, value))


def _parameters(formula: Term, *avoided: Term) -> tuple[list[Term], Term]:
    bound: list[Term] = []
    while formula.op == "every":
        variable, formula = opened(formula, *avoided, *bound)
        bound.append(variable)
    return bound, formula


def _is_untidy(call: Term) -> bool:
    forms = forms_with()
    is_plain = all(part.op in ("number", "variable", "add", "multiply") for part in parts(*call.args))
    return is_plain and forms.apart(lambda: forms.term(call))[0] is not call


def definitions(sequent: Sequent) -> Plans:
    """Write h(k + 1 + 1) as h(k + 2), and use an equation for a derivative of an unknown function."""
    calls = (part for part in outer_parts(*sequent.formulas) if part.op == "call" and part.sort != FORMULA)
    if untidy := [call for call in calls if _is_untidy(call)]:
        yield Step("normalise", (frozenset(), *untidy), (DIRECT, OPEN))
        return
    for hypothesis in sequent.hypotheses:
        bound, body = _parameters(hypothesis)
        if bound and body.op == "=" and body.args[0].op == "call" and body.args[0].args == tuple(bound):
            function = body.args[0].data
            if any(function.partials) and any(
                part.op == "call" and part.data == function for part in parts(sequent.goal)
            ):
                yield by("unfold", hypothesis)
                return


def _candidates(sequent: Sequent, universal: Term, *, ends: bool = False) -> Iterator[Term]:
    """Values for the bound variable: those of the variables that bound it, and indices that a range has come to."""
    bound, body = opened(universal, *sequent.formulas)
    for guard in body.args[:2] if body.op == "or" and ends else ():
        if guard.op == "<":
            yield from (side for side in guard.args if bound not in side.free and side.sort <= bound.sort <= REAL)
    for x in sequent.goal.free:
        if x.sort == bound.sort and x not in universal.free and x.data[0].startswith("·"):
            yield x


def _matches(universal: Term, sequent: Sequent) -> Iterator[tuple[Term, ...]]:
    """Values at which an unknown function in the hypothesis becomes one that occurs elsewhere."""
    bound, body = _parameters(universal, *sequent.formulas)
    present = [part for part in outer_parts(*sequent.formulas) if part.op == "call"]
    patterns = [part for part in outer_parts(body) if part.op == "call" and set(bound) <= set(part.args)]
    for pattern, call in product(patterns, present):
        if pattern.data == call.data:
            values = tuple(call.args[pattern.args.index(x)] for x in bound)
            if all(
                x.sort == at.sort or (x.sort, at.sort) == (REAL, INTEGER) for x, at in zip(bound, values, strict=True)
            ):
                yield values
    if len(bound) == 1 and not patterns:
        yield from ((value,) for value in sorted(_candidates(sequent, universal), key=lambda x: x.key))


def instances(sequent: Sequent) -> Plans:
    """Take each hypothesis about all values at the values that occur."""
    new: dict[tuple[Term, ...], None] = {}
    for universal in (each for each in sequent.hypotheses if each.op == "every"):
        for values in _matches(universal, sequent):
            said = universal
            for value in values:
                said = instance(said, value)
            if direct(sequent.to_show(folded(said)), 0.05) is None:
                new[universal, *values] = None
    if new and len(sequent.hypotheses) < MOST_INSTANCES:
        plan: Plan = OPEN
        for data in new:
            plan = by("instantiate", *data, then=plan)
        yield plan


def by_z3_alone(seconds: float) -> Plan:
    """Each conjunct by z3, with more time than usual."""

    def plan(sequent: Sequent) -> Plan:
        if sequent.goal.op == "and" and sequent.goal.args:
            return by("parts", then=plan)
        if (proof := direct(sequent) or direct(sequent, seconds)) is None:
            raise Stuck
        return proof

    return plan
