"""Where a mathematician writes an expression otherwise than SymPy's LaTeX printer does."""

from collections import Counter
from itertools import islice

from sympy import (
    And,
    Basic,
    Derivative,
    Dummy,
    E,
    Expr,
    Integral,
    Limit,
    Mod,
    Mul,
    Or,
    Piecewise,
    Pow,
    Product,
    Rational,
    S,
    Sum,
    Symbol,
    default_sort_key,
    exp,
    fraction,
    nan,
    oo,
    preorder_traversal,
    sift,
    zoo,
)
from sympy.core.function import AppliedUndef
from sympy.core.relational import Relational
from sympy.logic.boolalg import BooleanFunction
from sympy.printing.latex import LatexPrinter
from sympy.printing.precedence import PRECEDENCE, precedence
from sympy.printing.printer import Printer

from checks.formats.spelling import name_as_latex, natural_as_latex, text_as_latex
from theorems.symbolic.vectors import Vector

_ORDERINGS = {"<": "<", ">": "<", "<=": r"\leq", ">=": r"\leq"}
_MOST_PRIMES = 3
_MOST_PARTS_OF_AN_EXPONENT = 14
_MOST_PARTS_OF_A_NUMERATOR = 20


def has_more_parts(expression: Basic, count: int) -> bool:
    """Whether the expression's tree has more nodes than `count`, found without walking the rest."""
    return next(islice(preorder_traversal(expression), count, None), None) is not None


class _Opaque(Expr):  # type: ignore[misc]
    """Prints as what it holds, and hides that from SymPy's rewriting."""

    is_commutative = True

    @property
    def precedence(self) -> int:
        inside = self.args[0]
        may_be_fraction = inside.is_Mul or (inside.is_Pow and inside.exp.could_extract_minus_sign())
        return int(PRECEDENCE["Add"] if may_be_fraction else precedence(inside))

    def _latex(self, printer: Printer) -> str:
        return str(printer._print(self.args[0]))

    _sympystr = _latex


def shielded(product: Expr) -> Expr:
    """A product that prints alike, with factors such as (√x)² safe from the printers, which rebuild every power."""
    return Mul(*map(_shielded_factor, Mul.make_args(product)), evaluate=False)


def _shielded_factor(factor: Expr) -> Expr:
    if not isinstance(factor, Pow | exp) or factor.has(_Opaque):
        return factor
    base, power = factor.base, factor.exp
    if power is S.Zero or power.has(oo, -oo, zoo, nan):
        return _Opaque(factor)
    if _is_stable(base, power):
        return factor
    return _Opaque(factor) if base is E else Pow(_Opaque(base), power, evaluate=False)


def _is_stable(base: Expr, power: Expr) -> bool:
    """Whether SymPy leaves the base alone under this power and under its negative."""
    if base.is_Rational and power.is_Rational:
        return True
    rebuilt = (Pow(base, signed) for signed in (power, -power) if signed != 1)
    return not isinstance(base, Piecewise) and all(isinstance(one, Pow | exp) and one.base == base for one in rebuilt)


class Notation(LatexPrinter):  # type: ignore[misc]
    """A printer for one expression. The constants e, i and d are upright, for they are common names of symbols too."""

    def __init__(self, expression: Basic, order: str | None) -> None:
        super().__init__({"diff_operator": "rd", "imaginary_unit": "ri", "inv_trig_style": "full", "order": order})
        self._dummies = sorted(expression.atoms(Dummy), key=default_sort_key)
        self._names = {symbol.name for symbol in expression.atoms(Symbol) - set(self._dummies)}
        self._spellings = Counter(map(name_as_latex, self._names))

    def _print_Symbol(self, symbol: Symbol, style: str = "plain") -> str:
        latex = name_as_latex(symbol.name)
        # Two symbols, such as x1 and x_1, must not look like one.
        return text_as_latex(symbol.name) if self._spellings[latex] > 1 else latex

    def _print_Dummy(self, dummy: Dummy) -> str:
        namesakes = [other for other in self._dummies if other.name == dummy.name]
        primes = namesakes.index(dummy) + (1 if dummy.name in self._names else 0)
        return name_as_latex(dummy.name + "'" * primes)

    def _print_Rational(self, number: Rational) -> str:
        above, below = natural_as_latex(abs(number.p)), natural_as_latex(number.q)
        return ("- " if number.p < 0 else "") + (above if number.q == 1 else rf"\frac{{{above}}}{{{below}}}")

    def _print(self, part: object, **options: str) -> str:
        return r"\mathrm{e}" if part is E else str(super()._print(part, **options))

    def parenthesize(self, item: Expr, level: int, is_neg: bool = False, strict: bool = False) -> str:
        if item.is_Number and level >= PRECEDENCE["Pow"] and self._print(item).endswith("}"):
            return self._bracketed(item)
        return str(super().parenthesize(item, level, is_neg, strict))

    def _bracketed(self, part: Basic, needed: bool = True) -> str:
        return rf"\left({self._print(part)}\right)" if needed else str(self._print(part))

    def _as_ordered_terms(self, addition: Expr, order: str | None = None) -> list[Expr]:
        """A positive term comes first, b − a, and a ∑ comes last, so that it does not seem to cover what follows."""
        terms = sorted(super()._as_ordered_terms(addition, order), key=lambda term: bool(term.has(Sum, Product)))
        first = next((place for place, term in enumerate(terms) if not term.could_extract_minus_sign()), 0)
        return [terms.pop(first), *terms]

    def _print_Mul(self, product: Expr) -> str:
        product = shielded(product)
        factors = Mul.make_args(product)
        last, others = sift(factors, lambda factor: _stands_last(factor, factors), binary=True)
        if len(last) == 1:
            coefficient = Mul(*others, evaluate=False)
            needs_brackets = not coefficient.is_Number and self._needs_mul_brackets(coefficient, first=True)
            factor = self._bracketed(last[0], self._needs_mul_brackets(last[0], last=True))
            return f"{self._bracketed(coefficient, needs_brackets)} {factor}"
        # Without a dot, a product of words would read as one name or as a function's value.
        outer_sign = self._settings["mul_symbol_latex"]
        self._settings["mul_symbol_latex"] = r" \cdot " if any(map(_is_word, factors)) else " "
        latex = str(super()._print_Mul(product))
        self._settings["mul_symbol_latex"] = outer_sign
        return latex

    def _needs_mul_brackets(self, factor: Expr, first: bool = False, last: bool = False) -> bool:
        if isinstance(factor, _Opaque):
            return self._needs_mul_brackets(factor.args[0], first, last)
        if factor.is_Pow or (factor.is_Function and not isinstance(factor, Piecewise | Mod)):
            return False
        reaches_right = factor.has(Limit) or not all(map(_takes_primes, factor.atoms(Derivative)))
        is_open = isinstance(factor, Limit | Derivative | Mul) and reaches_right
        return (is_open and not last) or bool(super()._needs_mul_brackets(factor, first, last))

    def _helper_print_standard_power(self, power: Expr, template: str) -> str:
        return template % (f"{{{self.parenthesize(power.base, PRECEDENCE['Pow'])}}}", self._exponent(power.exp))

    def _print_ExpBase(self, power: Expr, exp: str | None = None) -> str:
        exponent = power.args[0]
        if has_more_parts(exponent, _MOST_PARTS_OF_AN_EXPONENT):
            return self._call(r"\exp", (exponent,), exp)
        return str(self._do_exponent(rf"\mathrm{{e}}^{{{self._exponent(exponent)}}}", exp))

    def _exponent(self, exponent: Expr) -> str:
        """A fraction with a simple denominator is written with a slash, which is legible in small type."""
        numerator, denominator = fraction(shielded(exponent), exact=True)
        if denominator == 1 or not denominator.is_Atom or r"\cdot" in self._print(denominator):
            return str(self._print(exponent))
        return f"{self._bracketed(numerator, numerator.is_Add)}/{self._print(denominator)}"

    def _print_Sum(self, summation: Sum) -> str:
        signs = (
            rf"\sum_{{{self._print(k)}={self._print(a)}}}^{{{self._print(b)}}}" for k, a, b in summation.limits[::-1]
        )
        summand = summation.function
        return " ".join([*signs, self._bracketed(summand, summand.is_Add or summand.could_extract_minus_sign())])

    def _print_Piecewise(self, cases: Piecewise, exp: str | None = None) -> str:
        return str(self._do_exponent(super()._print_Piecewise(cases), exp))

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
        values = (f"{self._print(old)} = {self._print(new)}" for old, new in zip(variables, points, strict=True))
        return rf"\left[{self._print(inside)}\right]_{{{', '.join(values)}}}"

    def _call(self, function: str, arguments: tuple[Expr, ...], exponent: str | None = None) -> str:
        call = rf"{function}{{\left({', '.join(map(self._print, arguments))}\right)}}"
        return f"{call}^{{{exponent}}}" if exponent else call

    def _print_And(self, conjunction: And) -> str:
        if chain := _chain(conjunction):
            lower, upper = chain
            middle = f"{_ORDERINGS[lower.rel_op]} {self._print(lower.gts)} {_ORDERINGS[upper.rel_op]}"
            return f"{self._print(lower.lts)} {middle} {self._print(upper.gts)}"
        return self._print_LogOp(conjunction.args, r"\text{and}")

    def _print_Or(self, disjunction: Or) -> str:
        return self._print_LogOp(disjunction.args, r"\text{or}")

    def _print_LogOp(self, operands: tuple[Basic, ...], connective: str) -> str:
        parts = (self._bracketed(part, self._is_compound(part)) for part in operands)
        return rf" \enspace {connective} \enspace ".join(parts)

    def _is_compound(self, operand: Basic) -> bool:
        return isinstance(operand, BooleanFunction) and not _chain(operand)


def _stands_last(factor: Expr, factors: tuple[Expr, ...]) -> bool:
    """Whether the factor follows its coefficient, where SymPy would put it on top of a fraction or before a bracket."""
    if isinstance(factor, Vector):
        return any(other.is_Add for other in factors)
    others = [other for other in factors if other != factor]
    is_large = isinstance(factor, Integral | Sum) or has_more_parts(factor, _MOST_PARTS_OF_A_NUMERATOR)
    is_alone = not any(other.has(Integral, Sum) for other in others)
    return is_large and is_alone and not _is_divided(factor) and any(map(_is_divided, others))


def _is_divided(factor: Expr) -> bool:
    return bool(fraction(factor, exact=True)[1] != 1)


def _is_word(factor: Expr) -> bool:
    base = factor.base if factor.is_Pow else factor
    return isinstance(base, Symbol) and name_as_latex(base.name).startswith(r"\text")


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
    are_orderings = all(isinstance(half, Relational) and half.rel_op in _ORDERINGS for half in halves)
    if isinstance(statement, And) and len(halves) == 2 and are_orderings:
        for lower, upper in (halves, halves[::-1]):
            if lower.gts == upper.lts:
                return lower, upper
    return None
