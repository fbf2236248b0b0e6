"""Polynomials and linear forms. The form ⟨a, x⟩ stands for the vector a, which keeps a thousand variables sparse."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

import numpy as np
import sympy as sp
from flint import arb
from sympy import Expr, S, Symbol

from checks.applying.seminorm.exact import OutOfReach, ball, is_zero, representatives
from theorems.network.activations import Floats


def coefficients(expression: Expr) -> dict[Expr, Expr]:
    """The nonzero coefficient of each monomial of the expanded expression; the constant is that of 1."""
    collected: dict[Expr, list[Expr]] = defaultdict(list)
    for term in sp.Add.make_args(expression.expand()):
        numbers, others = sp.sift(sp.Mul.make_args(term), lambda factor: factor.is_number, binary=True)
        collected[sp.Mul(*others)].append(sp.Mul(*numbers))
    totals = {monomial: sp.Add(*numbers) for monomial, numbers in collected.items()}
    return {monomial: total for monomial, total in totals.items() if not is_zero(total)}


def assembled(terms: dict[Expr, Expr]) -> Expr:
    """The inverse of `coefficients`."""
    return sp.Add(*(number * monomial for monomial, number in terms.items()))


def constant_and_rest(expression: Expr) -> tuple[Expr, Expr]:
    terms = coefficients(expression)
    return terms.pop(S.One, S.Zero), assembled(terms)


def degree(expression: Expr) -> float:
    """A bound on the degree of a polynomial, exact if it is expanded; infinite for anything else."""
    if expression.is_Symbol or expression.is_number:
        return int(expression.is_Symbol)
    if expression.is_Add or expression.is_Mul:
        return (max if expression.is_Add else sum)(map(degree, expression.args))
    if expression.is_Pow and expression.exp.is_Integer and expression.exp > 0:
        return degree(expression.base) * int(expression.exp)
    return np.inf


def gradient(polynomial: Expr) -> dict[Symbol, Expr]:
    """The partial derivatives that are not zero."""
    parts = defaultdict(list)
    for monomial, number in coefficients(polynomial).items():
        for variable in monomial.free_symbols:
            parts[variable].append(number * monomial.diff(variable))
    return {variable: sp.Add(*parts[variable]) for variable in sorted(parts, key=str)}


def dot(first: Expr, second: Expr) -> Expr:
    others = coefficients(second)
    return sp.Add(*(number * others.get(variable, 0) for variable, number in coefficients(first).items()))


def length(form: Expr) -> arb:
    return ball(dot(form, form)).real.sqrt()


def as_floats(form: Expr, variables: Sequence[Symbol]) -> Floats:
    entries = coefficients(form)
    return np.array([float(entries.get(variable, 0)) for variable in variables])


def echelon(forms: Iterable[Expr]) -> dict[Symbol, Expr]:
    """The one basis of their span in which each form has a leading variable, with coefficient 1, that no other has."""
    basis: dict[Symbol, Expr] = {}
    for form in dict.fromkeys(forms):
        if entries := coefficients(remainder(form, basis)):
            leader = min(entries, key=str)
            row = assembled({variable: sp.cancel(number / entries[leader]) for variable, number in entries.items()})
            basis = {
                key: remainder(old, {leader: row}) if leader in old.free_symbols else old for key, old in basis.items()
            }
            basis[leader] = row
    return {leader: basis[leader] for leader in sorted(basis, key=str)}


def remainder(form: Expr, basis: dict[Symbol, Expr]) -> Expr:
    """What is left of a form once multiples of an echelon basis have removed its leading variables."""
    multiples = (number * basis[variable] for variable, number in coefficients(form).items() if variable in basis)
    return assembled(coefficients(form - sp.Add(*multiples)))


def directions(expression: Expr) -> list[Expr]:
    """An echelon basis of linear forms through which alone the expression depends on its variables."""
    return list(echelon(_directions(expression)).values())


def _directions(expression: Expr) -> list[Expr]:
    if len(expression.free_symbols) <= 1:
        return list(expression.free_symbols)
    if degree(expression) == 1:
        return [constant_and_rest(expression)[1]]
    if not expression.is_Add or degree(expression) == np.inf:
        return [form for argument in expression.args for form in _directions(argument)]
    # Only its gradient shows that x1² + 2·x1·x2 + x2² has one direction.
    rows: dict[Expr, list[Expr]] = defaultdict(list)
    for variable, partial in gradient(expression).items():
        for monomial, number in coefficients(partial).items():
            rows[monomial].append(number * variable)
    return [sp.Add(*row) for row in rows.values()]


def unified(polynomials: Iterable[Expr]) -> dict[Expr, Expr]:
    """Each real polynomial respelt, so that two are the same expression exactly if they are equal."""
    expanded = {polynomial: coefficients(polynomial) for polynomial in set(polynomials)}
    spelling = representatives(number for terms in expanded.values() for number in terms.values())
    return {
        polynomial: assembled({monomial: spelling[number] for monomial, number in terms.items()})
        for polynomial, terms in expanded.items()
    }


def solution(equations: Sequence[Expr], unknowns: Sequence[Symbol]) -> dict[Symbol, Expr]:
    """Values of the unknowns at which the linear expressions vanish, with 0 for those that are left free."""
    for values in sp.linsolve(equations, list(unknowns)):
        point = dict(zip(unknowns, values.xreplace(dict.fromkeys(unknowns, S.Zero)), strict=True))
        if not any(coefficients(equation.xreplace(point)) for equation in equations):
            return point
    raise OutOfReach
