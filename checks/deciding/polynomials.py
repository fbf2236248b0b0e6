"""Asking z3 whether conditions on rational functions can hold together."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import sympy as sp
import z3
from flint import fmpz_mpoly_ctx
from sympy import Expr, Symbol

from checks.deciding.logic import RELATIONS, AllOf, Condition, OutOfReach, Sign, mirrored, symbols_in
from checks.deciding.old_budget import attempt, interruptible

HIGHEST_DEGREE = 200

_OPERATORS = {allowed: {"==": "=", "!=": "distinct"}.get(name, name) for name, allowed in RELATIONS.items()}


@dataclass(frozen=True)
class Answer:
    """`possible` is None if z3 does not know. A model's irrational values are close rationals, or exact roots."""

    possible: bool | None
    model: dict[Symbol, Expr] | None = None


def solve(conditions: Sequence[Condition], seconds: float, *, integers: bool = False) -> Answer:
    """Integer symbols range over the reals unless `integers`. A quotient by zero has no particular sign."""
    return attempt(seconds, lambda: _solve(conditions, integers)) or Answer(None)


def always_solvable(
    premises: Sequence[Condition], unknowns: Sequence[Symbol], wanted: Condition, seconds: float
) -> bool:
    """Whether, wherever the premises hold, some real values of the unknowns satisfy what is wanted."""

    def check() -> bool:
        script = _Script(symbols_in(*premises, wanted, *(Sign(unknown, frozenset()) for unknown in unknowns)))
        bound = " ".join(f"({script.names[unknown]} Real)" for unknown in unknowns)
        assertions = [*map(script.formula, premises), f"(forall ({bound}) (not {script.formula(wanted)}))"]
        return bool(script.check(assertions, "NRA")[0] == z3.unsat)

    return bool(attempt(seconds, check))


def _solve(conditions: Sequence[Condition], integers: bool) -> Answer:
    script = _Script(symbols_in(*conditions), integers)
    outcome, solver = script.check(
        [script.formula(condition) for condition in conditions], "" if integers else "QF_NRA"
    )
    if outcome != z3.sat:
        return Answer(False if outcome == z3.unsat else None)
    model = solver.model()
    values = {declaration.name(): model[declaration] for declaration in model.decls()}
    return Answer(True, {symbol: _number(values.get(name)) for symbol, name in script.names.items()})


def _number(value: Any) -> Expr:
    if value is None:
        return sp.S.Zero
    if not z3.is_algebraic_value(value):
        return sp.Rational(value.as_string())
    near = sp.Rational(value.approx(40).as_string())
    factors = [sp.Rational(coefficient.as_string()) for coefficient in reversed(value.poly())]
    roots = sp.Poly(factors, sp.Dummy()).real_roots()
    return min(roots, key=lambda root: abs(root.evalf(50) - near))


class _Script:
    """Conditions in SMT-LIB, with denominators cleared."""

    def __init__(self, symbols: Sequence[Symbol], integers: bool = False) -> None:
        self.names = {symbol: f"x{position}" for position, symbol in enumerate(symbols)}
        self._whole = {self.names[symbol] for symbol in symbols if integers and symbol.is_integer}
        self._ring = fmpz_mpoly_ctx.get(("x", max(len(symbols), 1)))
        self._terms = [f"(to_real {name})" if name in self._whole else name for name in self.names.values()]
        self._one = self._ring.constant(1)
        self._fractions = {symbol: (self._ring.gen(position), self._one) for position, symbol in enumerate(symbols)}

    def check(self, assertions: Sequence[str], logic: str) -> tuple[Any, Any]:
        # A context of its own, so that an answer does not depend on earlier questions.
        context = z3.Context()
        solver = z3.SolverFor(logic, ctx=context) if logic else z3.Solver(ctx=context)
        lines = [f"(declare-const {name} {'Int' if name in self._whole else 'Real'})" for name in self.names.values()]
        solver.set("ctrl_c", False)
        solver.from_string("\n".join([*lines, *(f"(assert {assertion})" for assertion in assertions)]))
        with interruptible(context.interrupt):
            return solver.check(), solver

    def formula(self, condition: Condition) -> str:
        if not isinstance(condition, Sign):
            joined = "and true" if isinstance(condition, AllOf) else "or false"
            return f"({joined} {' '.join(map(self.formula, condition.parts))})"
        numerator, denominator = self._fraction(condition.expression)
        as_it_is = self._compared(numerator, condition.allowed)
        if denominator.is_constant() or condition.allowed == mirrored(condition.allowed):
            return as_it_is
        turned = self._compared(numerator, mirrored(condition.allowed))
        return f"(ite {self._compared(denominator, RELATIONS['>'])} {as_it_is} {turned})"

    def _compared(self, polynomial: Any, allowed: frozenset[int]) -> str:
        if polynomial.leading_coefficient() < 0:
            polynomial, allowed = -polynomial, mirrored(allowed)
        monomials = [
            f"(* {abs(factor)}.0 {'(- 1.0)' if factor < 0 else '1.0'} "
            + " ".join(term for term, power in zip(self._terms, powers, strict=False) for _ in range(power))
            + ")"
            for powers, factor in polynomial.primitive()[1].terms()
        ]
        return f"({_OPERATORS[allowed]} (+ 0.0 0.0 {' '.join(monomials)}) 0.0)"

    def _fraction(self, expression: Expr) -> tuple[Any, Any]:
        if expression not in self._fractions:
            numerator, denominator = self._unreduced(expression)
            common = numerator.gcd(denominator) * (-1 if denominator.leading_coefficient() < 0 else 1)
            self._fractions[expression] = numerator / common, denominator / common
        return self._fractions[expression]

    def _unreduced(self, expression: Expr) -> tuple[Any, Any]:
        if expression.is_Rational:
            return self._ring.constant(expression.p), self._ring.constant(expression.q)
        if expression.is_Pow and expression.exp.is_Integer:
            top, bottom = self._fraction(expression.base)[:: 1 if expression.exp > 0 else -1]
            power = abs(int(expression.exp))
            if power * max(top.total_degree(), bottom.total_degree(), 1) > HIGHEST_DEGREE or bottom.is_zero():
                raise OutOfReach(f"{expression} is of too high a degree")
            return top**power, bottom**power
        if not (expression.is_Add or expression.is_Mul):
            raise OutOfReach(f"{expression} is not a rational function")
        numerator, denominator = self._fraction(expression.args[0])
        for top, bottom in map(self._fraction, expression.args[1:]):
            if expression.is_Mul:
                numerator, denominator = numerator * top, denominator * bottom
            else:
                common = denominator.gcd(bottom)
                numerator = numerator * (bottom / common) + top * (denominator / common)
                denominator *= bottom / common
        return numerator, denominator
