"""SymPy expressions as text, and as LaTeX that reads as a mathematician would write it."""

import math
from collections import Counter
from itertools import islice
from typing import Any

from sympy import And, Basic, Derivative, Dummy, Expr, Limit, Or, Symbol, default_sort_key, preorder_traversal
from sympy.core.function import AppliedUndef
from sympy.core.relational import Relational
from sympy.logic.boolalg import BooleanFunction
from sympy.printing.latex import LatexPrinter
from sympy.printing.precedence import PRECEDENCE
from sympy.printing.str import StrPrinter

from checks.formats.symbol_names import name_as_latex, text_as_latex
from checks.results.verification import Formula

MOST_PARTS = 5000
MOST_DIGITS = 1000

_ORDERINGS = {"<": "<", ">": "<", "<=": r"\leq", ">=": r"\leq"}
_MOST_PRIMES = 3
_MOST_PARTS_OF_AN_EXPONENT = 14


def typeset(expression: Basic) -> Formula:
    """The expression as it was written. One that cannot be printed has a remark for its text, and no LaTeX."""
    try:
        if _has_more_parts(expression, MOST_PARTS):
            return Formula(f"(an expression of more than {MOST_PARTS:,} parts, too long to show)", "")
        return Formula(_Text().doprint(expression), _Latex(expression).doprint(expression))
    except Exception as error:
        # A user's own subclass can fail in any way, and a verdict must not be lost for want of its picture.
        return Formula(f"(an expression that SymPy cannot print: {type(error).__name__})", "")


def _has_more_parts(expression: Basic, count: int) -> bool:
    return next(islice(preorder_traversal(expression), count, None), None) is not None


def _digits(integer: int) -> str:
    """The integer in full, or its last digits and its length where Python would refuse or crawl."""
    if abs(integer) < 10**MOST_DIGITS:
        return str(integer)
    length = round(integer.bit_length() * math.log10(2))
    return f"{'-' * (integer < 0)}(an integer of about {length} digits that ends in {abs(integer) % 10**6:06})"


def _natural(number: int) -> str:
    """A long round number as a multiple of a power of ten or of two."""
    if number >= 10**MOST_DIGITS:
        return text_as_latex(_digits(number))
    tens, twos = len(str(number)) - len(str(number).rstrip("0")), (number & -number).bit_length() - 1
    for base, exponent, least in ((10, tens, 6), (2, twos, 20)):
        if exponent >= least:
            factor = number // base**exponent
            return rf"{factor} \cdot {base}^{{{exponent}}}".removeprefix(r"1 \cdot ")
    return str(number)


class _Text(StrPrinter):  # type: ignore[misc]
    def _print_Rational(self, number: Any) -> str:
        return f"{_digits(number.p)}/{_digits(number.q)}".removesuffix("/1")

    _print_Integer = _print_Rational


class _Latex(LatexPrinter):  # type: ignore[misc]
    """SymPy's printer, with the constants e, i and d upright, for they are common names of symbols too."""

    def __init__(self, expression: Basic) -> None:
        super().__init__({"diff_operator": "rd", "imaginary_unit": "ri", "inv_trig_style": "full"})
        names = {symbol.name for symbol in expression.atoms(Symbol)}
        self._spellings = Counter(map(name_as_latex, names))
        self._dummies = sorted(expression.atoms(Dummy), key=default_sort_key)
        self._taken = {symbol.name for symbol in expression.atoms(Symbol) if not isinstance(symbol, Dummy)}

    def _print_Symbol(self, symbol: Symbol, style: str = "plain") -> str:
        latex = name_as_latex(symbol.name)
        # Two symbols, such as x1 and x_1, must not look like one.
        return text_as_latex(symbol.name) if self._spellings[latex] > 1 else latex

    def _print_Dummy(self, dummy: Dummy) -> str:
        namesakes = [other for other in self._dummies if other.name == dummy.name]
        primes = namesakes.index(dummy) + (dummy.name in self._taken)
        return name_as_latex(dummy.name + "'" * primes)

    def _print_Rational(self, number: Any) -> str:
        size = _natural(abs(number.p))
        return "- " * (number.p < 0) + (size if number.q == 1 else rf"\frac{{{size}}}{{{_natural(number.q)}}}")

    def parenthesize(self, item: Any, level: int, is_neg: bool = False, strict: bool = False) -> str:
        if item.is_Integer and level >= PRECEDENCE["Pow"] and "^" in self._print(item):
            return rf"\left({self._print(item)}\right)"
        return str(super().parenthesize(item, level, is_neg, strict))

    def _as_ordered_terms(self, expression: Expr, order: str | None = None) -> list[Expr]:
        """A sum opens with a positive term if it has one: b − a, not −a + b."""
        terms = list(super()._as_ordered_terms(expression, order))
        first = next((place for place, term in enumerate(terms) if not term.could_extract_minus_sign()), 0)
        return [terms.pop(first), *terms]

    def _needs_mul_brackets(self, factor: Expr, first: bool = False, last: bool = False) -> bool:
        if factor.is_Pow or (factor.is_Function and not factor.is_Piecewise and factor.func.__name__ != "Mod"):
            return False
        reaches_right = isinstance(factor, Limit | Derivative) and not _takes_primes(factor)
        return (reaches_right and not last) or bool(super()._needs_mul_brackets(factor, first, last))

    def _print_Exp1(self, constant: Expr, exp: str | None = None) -> str:
        return r"\mathrm{e}"

    def _print_ExpBase(self, power: Expr, exp: str | None = None) -> str:
        exponent = power.args[0]
        is_long = _has_more_parts(exponent, _MOST_PARTS_OF_AN_EXPONENT)
        template = r"\exp\left(%s\right)" if is_long else r"\mathrm{e}^{%s}"
        return str(self._do_exponent(template % self._print(exponent), exp))

    def _print_Heaviside(self, step: Expr, exp: str | None = None) -> str:
        # SymPy would write θ, which here is a network's parameters.
        return self._call(r"\operatorname{Heaviside}", step.pargs, exp)

    def _print_AppliedUndef(self, call: Expr, exp: str | None = None) -> str:
        return self._call(name_as_latex(call.name), call.args, exp)

    def _print_Derivative(self, derivative: Derivative) -> str:
        if _takes_primes(derivative):
            return self._call(_primed(derivative), derivative.expr.args)
        return str(super()._print_Derivative(derivative))

    def _print_Subs(self, substitution: Expr) -> str:
        inside, variables, points = substitution.args
        if _takes_primes(inside) and variables == inside.expr.args:
            return self._call(_primed(inside), points)
        values = ", ".join(
            f"{self._print(old)} = {self._print(new)}" for old, new in zip(variables, points, strict=True)
        )
        return rf"\left[{self._print(inside)}\right]_{{{values}}}"

    def _call(self, function: str, arguments: tuple[Expr, ...], exponent: str | None = None) -> str:
        call = rf"{function}{{\left({', '.join(map(self._print, arguments))}\right)}}"
        return f"{call}^{{{exponent}}}" if exponent else call

    def _print_And(self, conjunction: And) -> str:
        if chain := _chain(conjunction):
            lower, upper = chain
            middle = f"{_ORDERINGS[lower.rel_op]} {self._print(lower.gts)} {_ORDERINGS[upper.rel_op]}"
            return f"{self._print(lower.lts)} {middle} {self._print(upper.gts)}"
        return self._print_LogOp(sorted(conjunction.args, key=default_sort_key), r"\text{and}")

    def _print_Or(self, disjunction: Or) -> str:
        return self._print_LogOp(sorted(disjunction.args, key=default_sort_key), r"\text{or}")

    def _print_LogOp(self, operands: list[Basic], connective: str) -> str:
        return rf" \quad {connective} \quad ".join(map(self._operand, operands))

    def _operand(self, operand: Basic) -> str:
        is_compound = isinstance(operand, BooleanFunction) and not _chain(operand)
        return rf"\left({self._print(operand)}\right)" if is_compound else str(self._print(operand))


def _takes_primes(part: Basic) -> bool:
    """Whether this is a low derivative of f(x) in x."""
    return (
        isinstance(part, Derivative)
        and isinstance(part.expr, AppliedUndef)
        and part.expr.args == tuple(variable for variable, _ in part.variable_count)
        and len(part.expr.args) == 1
        and part.derivative_count in range(1, _MOST_PRIMES + 1)
    )


def _primed(derivative: Derivative) -> str:
    return f"{{{name_as_latex(derivative.expr.name)}}}" + "'" * int(derivative.derivative_count)


def _chain(statement: Basic) -> tuple[Relational, Relational] | None:
    """The two halves of a statement that can be written a ≤ b ≤ c."""
    halves = statement.args
    if isinstance(statement, And) and len(halves) == 2 and all(getattr(h, "rel_op", "") in _ORDERINGS for h in halves):
        for lower, upper in (halves, halves[::-1]):
            if lower.gts == upper.lts:
                return lower, upper
    return None
