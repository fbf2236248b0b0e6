"""Putting a sequent in an equivalent form."""

from collections.abc import Iterator
from itertools import product as combinations_of

from flint import fmpq

from checks.deciding.prove.direct import follows, hints_for, tidied
from checks.deciding.prove.plans import (
    DIRECT,
    OPEN,
    Plan,
    Plans,
    cases,
    generalised,
    have,
    keeping,
    on_a_comparison,
    rewriting,
    suffices,
    using,
)
from checks.deciding.shapes import gap, has, in_order, is_kink, new_variables, polynomial_of, variables_in
from checks.deciding.solving import coefficients, simplified
from checks.kernel.algebra import is_applied
from checks.kernel.formulas import TRUE, all_of, at_most, below, compared, equal, unequal
from checks.kernel.normal import forms_with
from checks.kernel.polynomials import term_of
from checks.kernel.rules import Sequent
from checks.kernel.table import HALF, exp, log
from checks.kernel.terms import (
    BINDERS,
    INTEGER,
    ONE,
    REAL,
    VECTOR,
    ZERO,
    Term,
    fresh,
    node,
    number,
    outer_parts,
    parts,
    product,
    replaced,
    total,
)

HIGHEST_POWER = 8


def _has_binders(term: Term) -> bool:
    return has(term, lambda part: part.op in BINDERS)


def solved_for(difference: Term, unknown: Term) -> tuple[Term, Term] | None:
    """The slope of a term that is linear in a variable or atom, and the place where the term vanishes."""
    forms, form = forms_with(), polynomial_of(difference)
    if not form:
        return None
    by_exponent = coefficients(forms.apart(lambda: forms.fraction(form))[0][0], unknown)
    if not {1} <= by_exponent.keys() <= {0, 1}:
        return None
    slope, rest = term_of(by_exponent[1]), term_of(by_exponent.get(0, {}), unknown.sort)
    return None if unknown in parts(slope, rest) else (slope, simplified(-rest / slope))


def substitution(sequent: Sequent) -> Plans:
    """Use a hypothesis that is an equation to remove a variable, or a value of an unknown function."""
    for equation in (each for each in sequent.hypotheses if each.op == "="):
        calls = [part for part in outer_parts(equation) if part.op == "call"]
        for unknown in (*reversed(calls), *variables_in(equation)):
            is_vector = equation.args[0].sort == VECTOR
            if is_vector != (unknown.sort == VECTOR) or not (found := solved_for(gap(equation), unknown)):
                continue
            slope, value = found
            is_used = any(unknown in parts(each) for each in sequent.formulas if each is not equation)
            if is_used and (unknown.sort != INTEGER or value.sort == INTEGER) and follows(sequent, unequal(slope, 0)):
                trivial = replaced(equation, {unknown: value})
                yield rewriting([node("=", unknown, value)], then=keeping(lambda each: each is not trivial, OPEN))  # noqa: B023
                return


@on_a_comparison
def change_of_variable(sequent: Sequent) -> Plans:
    """Make a variable of an argument such as x + t, if x is in no other, so that facts about it are simple."""
    if any(map(_has_binders, sequent.formulas)):
        return
    functions = (part for part in outer_parts(sequent.goal) if part.op == "apply" and not is_kink(part))
    arguments = in_order(part.args[0] for part in functions if len(part.args) == 1)
    for argument, x in combinations_of(arguments, variables_in(sequent.goal)):
        is_alone = argument.op == "add" and [other for other in arguments if x in other.free] == [argument]
        if is_alone and x.sort == REAL and not has(argument, lambda part: part.op == "apply"):
            new = fresh(REAL, *sequent.formulas)
            if (found := solved_for(argument - new, x)) and found[0].op == "number":
                *hypotheses, goal = (replaced(each, {argument: new, x: found[1]}) for each in sequent.formulas)
                others = {other: other for other in variables_in(*sequent.formulas) if other is not x}
                yield generalised(Sequent((), TRUE).to_show(goal, *hypotheses), {**others, new: argument})
                return


@on_a_comparison
def factors(sequent: Sequent) -> Plans:
    """Clear denominators, and divide by each factor whose sign is known."""
    goal, hints = sequent.goal, hints_for(sequent)
    forms, form = forms_with(hints), polynomial_of(gap(sequent.goal), hints)
    if _has_binders(goal) or not form:
        return
    content, found = forms.apart(lambda: forms.factors(form))[0]
    sign, kept, known = 1 if content > 0 else -1, [], []
    for factor, exponent in found.items():
        side = next((s for s in (1, -1) if follows(sequent, below(0, s * factor), 0.1)), 0)
        known += [below(0, side * factor)] if side else []
        sign *= -1 if side < 0 and exponent % 2 else 1
        kept += [] if side else [tidied(sequent, factor ** number(abs(fmpq(exponent.numerator, exponent.denominator))))]
    if any(each.free for each in known):
        yield have(all_of(*known), DIRECT, suffices(compared(goal.op, 0, tidied(sequent, sign * product(*kept)))))
    if len(kept) == 2 and goal.op in ("<", "<="):
        for side in (1, -1):
            signs = all_of(compared(goal.op, 0, side * kept[0]), compared(goal.op, 0, sign * side * kept[1]))
            yield have(all_of(*known), DIRECT, suffices(signs))


@on_a_comparison
def isolation(sequent: Sequent) -> Plans:
    """Divide by the factor of a logarithm or its like, so that a derivative removes it."""
    goal = sequent.goal
    functions = [part for part in outer_parts(goal) if is_applied(part, "log", "atan", "asin", "erf")]
    for function in () if _has_binders(goal) else functions:
        name = fresh(REAL, *sequent.formulas)
        by_exponent = coefficients(polynomial_of(replaced(gap(goal), {function: name})) or {}, name)
        if by_exponent.keys() == {0, 1} and name not in term_of(by_exponent[1]).free | term_of(by_exponent[0]).free:
            factor, rest = (tidied(sequent, term_of(by_exponent[exponent])) for exponent in (1, 0))
            if factor.free & function.free:
                above, under = (suffices(compared(goal.op, 0, s * function + s * rest / factor)) for s in (1, -1))
                at_zero = suffices(compared(goal.op, 0, rest))
                yield by_sign(sequent, factor, above, at_zero, under)


def by_sign(sequent: Sequent, term: Term, above: Plan, at_zero: Plan, under: Plan) -> Plan:
    """Three cases, of which those that cannot arise are closed at once."""

    def unless_ruled_out(opposite: Term, plan: Plan) -> Plan:
        return suffices(opposite, DIRECT) if follows(sequent, opposite) else plan

    zero = unless_ruled_out(unequal(term, 0), at_zero)
    rest = cases(below(term, 0), unless_ruled_out(at_most(0, term), under), DIRECT)
    return cases(below(0, term), unless_ruled_out(at_most(term, 0), above), cases(equal(term, 0), zero, rest))


@on_a_comparison
def exponentials(sequent: Sequent) -> Plans:
    """Take the exponential of a sum of logarithms."""
    form = polynomial_of(gap(sequent.goal), hints_for(sequent)) or {}
    logarithms = [value for monomial, value in form.items() if is_applied(term_of({monomial: fmpq(1)}), "log")]
    if logarithms:
        unit = fmpq(0)
        for value in logarithms:
            unit = unit.gcd(value)
        if max(map(abs, logarithms)) / unit <= HIGHEST_POWER:
            exponent = gap(sequent.goal) / unit
            wanted = compared(sequent.goal.op, 1, tidied(sequent, exp(exponent)))
            yield have(wanted, OPEN, using("fact", "exp", "sign", exponent))


def _summands(term: Term, sign: int = 1) -> Iterator[tuple[int, Term]]:
    if term.op == "add":
        for part in term.args:
            yield from _summands(part, sign)
    elif term.op == "multiply" and term.args[0].op == "number" and term.args[0].data < 0:
        yield from _summands(product(-term.args[0].data, *term.args[1:]), -sign)
    elif term is not ZERO:
        is_negative = term.op == "number" and term.data < 0
        yield (-sign, -term) if is_negative else (sign, term)


def _sides(goal: Term) -> tuple[Term, Term]:
    """The terms that are taken away, and those that are added."""
    summands = list(_summands(gap(goal)))
    smaller, larger = (total(*(term for sign, term in summands if sign == wanted)) for wanted in (-1, 1))
    return smaller, larger


def powers_of(term: Term) -> Iterator[tuple[Term, Term]]:
    """The bases and exponents of a product."""
    if term.op == "multiply":
        for part in term.args:
            yield from powers_of(part)
    elif is_applied(term, "power") and term.args[1].op == "number" and term.args[1].sort == INTEGER:
        yield from ((base, exponent * term.args[1]) for base, exponent in powers_of(term.args[0]))
    elif is_applied(term, "exp"):
        yield exp(1), term.args[0]
    else:
        yield (term.args[0], term.args[1]) if is_applied(term, "power") else (term, ONE)


@on_a_comparison
def squares(sequent: Sequent) -> Plans:
    """Compare the squares of two nonnegative sides, if that removes a root."""
    sides = _sides(sequent.goal)
    factors = [pair for side in sides for pair in powers_of(side)]
    if any(exponent in (HALF, -HALF) or base.op == "norm" for base, exponent in factors):
        names = new_variables([REAL, REAL], *sequent.formulas)
        squared = compared(sequent.goal.op, *(tidied(sequent, side**2) for side in sides))
        nonnegative = all_of(*(at_most(0, name) for name in names), compared(sequent.goal.op, *(x**2 for x in names)))
        general = Sequent((), TRUE).to_show(compared(sequent.goal.op, *names), nonnegative)
        lemma = generalised(general, dict(zip(names, sides, strict=True)), DIRECT)
        yield have(all_of(*(at_most(0, side) for side in sides), squared), OPEN, lemma)


def _log(base: Term) -> Term:
    return ONE if base is exp(1) else log(base)


@on_a_comparison
def logarithms(sequent: Sequent) -> Plans:
    """Compare the logarithms of the two sides."""
    sides = _sides(sequent.goal)
    factors = [list(powers_of(side)) for side in sides]
    has_powers = any(exponent.sort != INTEGER or exponent.free for side in factors for _, exponent in side)
    if ZERO not in sides and has_powers and not _has_binders(sequent.goal):
        smaller, larger = (total(*(exponent * _log(base) for base, exponent in side)) for side in factors)
        wanted = compared(sequent.goal.op, smaller, larger)
        plan: Plan = have(wanted, OPEN, using("fact", "exp", "rising", smaller, larger))
        for base in dict.fromkeys(base for side in factors for base, _ in side):
            positive = below(0, base)
            plan = have(positive, DIRECT, plan) if follows(sequent, positive) else cases(positive, plan, OPEN)
        yield plan
