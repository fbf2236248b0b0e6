"""From a statement as it was written to conditions that can be proved.

Where the statement is defined is read from the original, before SymPy can cancel anything. Each operator becomes a
formula with a caveat: a condition that must be proved before the formula is used, but whose failure refutes nothing.
"""

from collections.abc import Sequence
from functools import cache

import sympy as sp
from sympy import Expr, Symbol
from sympy.core.function import AppliedUndef
from sympy.logic.boolalg import Boolean

from checks.deciding.closed_forms import ClosedForm, closed_form, pieces
from checks.deciding.convergence import between, converges, inside
from checks.deciding.derivatives import differentiated
from checks.deciding.domain import BINDERS, KNOWN_FUNCTIONS, common_ground, gathered, requirement, whole
from checks.deciding.limits import nearby
from checks.deciding.logic import (
    FALSE,
    RELATIONS,
    TRUE,
    Condition,
    OutOfReach,
    Signs,
    all_of,
    any_of,
    at_most,
    comparison,
    conjuncts,
    for_every,
    from_sympy,
    implies,
    negation,
    rewritten,
)
from checks.deciding.problem import Problem
from checks.deciding.smt import follows
from theorems.proof.statements import as_typed
from theorems.symbolic.vectors import Inner, Norm, Vector, is_vector

MOST_TERMS_WRITTEN_OUT = 64

_SIGN_ASSUMPTIONS = {">": "positive", ">=": "nonnegative", "<": "negative", "<=": "nonpositive"}


@cache
def real(symbol: Symbol, assumption: str = "real") -> Symbol:
    """The symbol, known to SymPy as real."""
    if symbol.is_real is False or (symbol.is_complex and not symbol.is_real):
        raise OutOfReach(f"{symbol} is not a real symbol")
    return (
        symbol
        if getattr(symbol, f"is_{assumption}")
        else type(symbol)(symbol.name, **symbol.assumptions0 | {assumption: True})
    )


def signed_symbols(statement: Boolean, given: Sequence[Boolean]) -> dict[Expr, Expr]:
    """Symbols that carry the signs that the hypotheses give them, since SymPy heeds only assumptions."""
    # A derivative at x = 0 looks to both sides of it, even if the hypotheses say x ≥ 0.
    moving = {variable for part in sp.Tuple(statement, *given).atoms(sp.Derivative) for variable in part.variables}
    symbols = {}
    for relation in (part for hypothesis in given for part in sp.And.make_args(hypothesis) if part.is_Relational):
        relation = relation if relation.lhs.is_Symbol else relation.reversed
        symbol, bound, order = relation.lhs, relation.rhs, relation.rel_op
        if type(symbol) is not Symbol or order not in _SIGN_ASSUMPTIONS or not bound.is_Number:
            continue
        if bound.is_zero or int(sp.sign(bound)) in RELATIONS[order]:
            name = _SIGN_ASSUMPTIONS[order if bound.is_zero else order[0]]
            if getattr(real(symbol), f"is_{name}") is None and not (symbol in moving and name.startswith("non")):
                symbols[symbol] = real(symbol, name)
    return symbols


def read(
    statement: Boolean, given: Sequence[Boolean], fixed: dict[Expr, Expr] | None = None
) -> tuple[Problem, "Reading"]:
    """A problem that implies the statement, and the reading that made it."""
    symbols = signed_symbols(statement, given) | (fixed or {})
    context: list[Condition] = []
    # Closed forms may depend on the simple hypotheses, so those are read first.
    for hypothesis in sorted(given, key=lambda each: each.has(sp.Sum, sp.Product, sp.Integral, sp.Limit)):
        context += conjuncts(Reading(symbols, context).presumed(hypothesis))
    reading = Reading(symbols, context)
    return Problem(reading.asserted(statement)).assuming(*context), reading


class Reading:
    """Reads expressions where the `context` holds. `symbols` replaces some symbols; the others become real."""

    def __init__(self, symbols: dict[Expr, Expr] | None = None, context: Sequence[Condition] = ()) -> None:
        self.symbols = dict(symbols or {})
        self.context = tuple(context)
        self._forms: dict[Expr, ClosedForm] = {}

    def asserted(self, statement: Boolean) -> Condition:
        """A condition that implies that the statement is defined and true."""
        return from_sympy(statement, lambda *relation: all_of(*self._relation(*relation)))

    def presumed(self, hypothesis: Boolean) -> Condition:
        """A condition that follows if the hypothesis is defined and true."""

        def relation(left: Expr, right: Expr, allowed: Signs) -> Condition:
            caveats, holds = self._relation(left, right, allowed)
            return holds if follows(caveats, self.context) else implies(caveats, holds)

        return from_sympy(hypothesis, relation)

    def _relation(self, left: Expr, right: Expr, allowed: Signs) -> tuple[Condition, Condition]:
        if is_vector(left) or is_vector(right):
            left, right = Norm(sp.Add(left, -right, evaluate=False)) ** 2, sp.S.Zero
        if sp.oo in (left, right) and (other := left if right == sp.oo else right).has(sp.Integral):
            return self._against_infinity(other, allowed if right == sp.oo else frozenset(-sign for sign in allowed))
        if self.plain(left).has(sp.I) or self.plain(right).has(sp.I):
            raise OutOfReach("it has a value that is not real")
        sides = all_of(self.needs(left), self.needs(right))
        caveats = all_of(self.caveats(left), self.caveats(right))
        return caveats, all_of(sides, comparison(self.plain(left), self.plain(right), allowed))

    def _against_infinity(self, multiple: Expr, allowed: Signs) -> tuple[Condition, Condition]:
        factor, integral = multiple.as_independent(sp.Integral, as_Add=False)
        integral, power = integral.as_base_exp()
        if not (isinstance(integral, sp.Integral) and len(integral.limits) == 1 and power.is_positive):
            raise OutOfReach(f"{multiple} is not a multiple of one integral")
        inner, body, variable, low, high = self._entered(integral)
        finite, caveat = converges(inner.plain(body), variable, low, high)
        read = implies(inside(variable, low, high), inner.sound(body))
        caveats = all_of(self.sound(factor), comparison(self.plain(factor), 0, RELATIONS[">"]), read, caveat)
        return caveats, any_of(finite if -1 in allowed else FALSE, negation(finite) if 0 in allowed else FALSE)

    def needs(self, expression: Expr) -> Condition:
        """What must hold for the expression to be defined."""

        def local(part: Expr) -> Condition:
            if part in (sp.zoo, sp.nan):
                return FALSE
            return requirement(part.func, list(map(self.plain, part.args))) if part.func in KNOWN_FUNCTIONS else TRUE

        return gathered(expression, local, self._guard)

    def caveats(self, expression: Expr) -> Condition:
        return gathered(expression, lambda part: self._form(part).caveat, self._guard)

    def sound(self, expression: Expr) -> Condition:
        """Enough for the expression to be defined, and equal to its plain form."""
        return all_of(self.caveats(expression), self.needs(expression))

    def plain(self, expression: Expr) -> Expr:
        """The expression in real symbols and exact numbers, with a formula for each operator that has one."""
        return self._form(expression).value

    def _guard(self, condition: Boolean) -> Condition:
        return from_sympy(
            condition, lambda left, right, allowed: comparison(self.plain(left), self.plain(right), allowed)
        )

    def _form(self, expression: Expr) -> ClosedForm:
        if expression not in self._forms:
            self._forms[expression] = self._read(expression)
        return self._forms[expression]

    def _read(self, expression: Expr) -> ClosedForm:
        if expression in self.symbols:
            return ClosedForm(self.symbols[expression])
        if isinstance(expression, sp.Idx):
            raise OutOfReach(f"the index {expression} is free: make it a Symbol with integer=True")
        if isinstance(expression, sp.Indexed):
            return ClosedForm(expression.base[tuple(map(self.plain, expression.indices))])
        if isinstance(expression, Symbol) and not isinstance(expression, Vector):
            return ClosedForm(real(expression))
        if expression.is_Atom or isinstance(expression, sp.CRootOf):
            return ClosedForm(as_typed(expression) if expression.is_Float else expression)
        if isinstance(expression, (*BINDERS, sp.Derivative)):
            return self._operator(expression)
        if isinstance(expression, sp.harmonic):
            index, (count, order) = sp.Dummy(integer=True), (*expression.args, 1)[:2]
            return self._form(sp.Sum(index**-order, (index, 1, count)))
        structural = not isinstance(expression, Expr) or isinstance(expression, Inner | Norm | AppliedUndef)
        if not structural and expression.func not in KNOWN_FUNCTIONS:
            raise OutOfReach(f"nothing is known of {expression.func.__name__}")
        arguments = list(map(self.plain, expression.args))
        return ClosedForm(expression.func(*arguments), common_ground(expression.func, arguments))

    def _operator(self, operator: Expr) -> ClosedForm:
        if isinstance(operator, sp.Derivative):
            return self._derivative(operator)
        if isinstance(operator, sp.Subs):
            return self._substitution(operator)
        if isinstance(operator, sp.Limit):
            return self._limit(operator)
        if len(operator.limits[-1]) < 3:
            raise OutOfReach(f"{operator} has no limits")
        form = self._integral(operator) if isinstance(operator, sp.Integral) else self._series(operator)
        return ClosedForm(form.value, all_of(*map(self.sound, operator.limits[-1][1:]), form.caveat))

    def _derivative(self, derivative: sp.Derivative) -> ClosedForm:
        value, caveats = self.plain(derivative.expr), []
        for variable, count in derivative.variable_count:
            for _ in range(int(count)):
                value, caveat = differentiated(value, self.plain(variable))
                caveats.append(caveat)
        return ClosedForm(value, all_of(*caveats))

    def _substitution(self, substitution: sp.Subs) -> ClosedForm:
        fresh = {variable: sp.Dummy(real=True) for variable in substitution.variables}
        inner = Reading(self.symbols | fresh, self.context)
        places = dict(zip(fresh.values(), map(self.plain, substitution.point), strict=True))
        caveat = rewritten(inner.sound(substitution.expr), lambda expression: expression.subs(places))
        return ClosedForm(
            inner.plain(substitution.expr).subs(places), all_of(*map(self.sound, substitution.point), caveat)
        )

    def _limit(self, limit: sp.Limit) -> ClosedForm:
        body, variable, place, direction = limit.args
        fresh = sp.Dummy(variable.name, real=True)
        inner = Reading(self.symbols | {variable: fresh}, self.context)
        if variable.is_integer and place.is_infinite:
            inner.symbols[variable] = fresh = sp.Dummy(variable.name, integer=True, positive=place == sp.oo or None)
        unevaluated = sp.Limit(inner.plain(body), fresh, self.plain(place), direction)
        if (form := closed_form(unevaluated, self.context)) is None:
            raise OutOfReach(f"no value that numerics confirm is known for {limit}")
        on_the_way = implies(nearby(unevaluated), inner.sound(body))
        return ClosedForm(form.value, all_of(self.sound(place), on_the_way, form.caveat))

    def _entered(self, operator: Expr) -> tuple["Reading", Expr, Symbol, Expr, Expr]:
        """A reading inside the outermost range, the body, a variable of its own, and the ends."""
        *inner_limits, (variable, low, high) = operator.limits
        low, high = self.plain(low), self.plain(high)
        body = operator.func(operator.function, *inner_limits) if inner_limits else operator.function
        if isinstance(operator, sp.Integral):
            positive = low.is_nonnegative and high.is_extended_nonnegative
            fresh = sp.Dummy(variable.name, real=True, positive=positive or None)
            within: Condition = TRUE
        else:
            signs = {name: True for name in ("positive", "nonnegative") if getattr(low, f"is_{name}")}
            fresh = sp.Dummy(str(variable), integer=True, **signs)
            within = all_of(at_most(low, fresh), at_most(fresh, high))
        return Reading(self.symbols | {variable: fresh}, (*self.context, *conjuncts(within))), body, fresh, low, high

    def _integral(self, integral: sp.Integral) -> ClosedForm:
        inner, body, variable, low, high = self._entered(integral)
        integrand = inner.plain(body)
        unevaluated = sp.Integral(integrand, (variable, low, high))
        if integrand.has(AppliedUndef):
            return ClosedForm(
                unevaluated, for_every(implies(between(variable, low, high), inner.sound(body)), variable)
            )
        if form := closed_form(unevaluated, self.context):
            spans = (between(variable, *ends) for _, *ends in pieces(integrand, variable, low, high))
            return ClosedForm(form.value, all_of(implies(any_of(*spans), inner.sound(body)), form.caveat))
        if low.is_infinite or high.is_infinite:
            raise OutOfReach(f"no closed form that quadrature confirms is known for {integral}")
        # With no closed form, it is known to converge only if the integrand is defined at the ends too.
        anywhere = sp.Dummy(variable.name, real=True)
        whole_range = Reading(inner.symbols | {integral.limits[-1][0]: anywhere}, self.context).sound(body)
        return ClosedForm(unevaluated, implies(at_most(0, (anywhere - low) * (high - anywhere)), whole_range))

    def _series(self, series: sp.Sum | sp.Product) -> ClosedForm:
        inner, body, index, low, high = self._entered(series)
        if low.is_Integer and high.is_Integer and -1 <= high - low < MOST_TERMS_WRITTEN_OUT:
            readings = [
                Reading(self.symbols | {series.limits[-1][0]: sp.Integer(i)}, self.context)
                for i in range(low, high + 1)
            ]
            combine = sp.Add if isinstance(series, sp.Sum) else sp.Mul
            return ClosedForm(
                combine(*(each.plain(body) for each in readings)), all_of(*(each.sound(body) for each in readings))
            )
        ends = [whole(end) for end in (low, high) if not end.is_infinite]
        terms = implies(all_of(at_most(low, index), at_most(index, high)), inner.sound(body))
        caveat = all_of(*ends, at_most(low - 1, high), for_every(terms, index))
        unevaluated = series.func(inner.plain(body), (index, low, high))
        form = None if unevaluated.has(AppliedUndef, sp.Indexed, Vector) else closed_form(unevaluated, self.context)
        if form is None and len(ends) < 2:
            raise OutOfReach(f"no closed form that summation confirms is known for {series}")
        return ClosedForm(form.value, all_of(caveat, form.caveat)) if form else ClosedForm(unevaluated, caveat)
