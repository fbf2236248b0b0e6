"""The vocabulary of theorems as LaTeX: quantifiers, named properties, gradients and measures."""

import re
from collections.abc import Sequence
from string import Formatter
from typing import Any

from sympy import Basic, Eq, Expr, Implies, Not, Piecewise, Symbol, true
from sympy.core.function import AppliedUndef
from sympy.core.relational import Relational
from sympy.logic.boolalg import BooleanFunction
from sympy.printing.precedence import PRECEDENCE

from checks.formats.notation import Notation
from checks.formats.ranges import by_kind
from checks.formats.spelling import name_as_latex, text_as_latex
from theorems.symbolic.logic import AppliedPredicate, Measure, Property, Quantifier, Some, Statement, briefly
from theorems.symbolic.measures import Dirac, MeasureIntegral, volume
from theorems.symbolic.vectors import Gradient

_COMMA = r", \enspace "


class Assignments(Statement):
    """What a step puts for some symbols and functions. Each argument is a `Tuple` of a name and its value."""

    def _sympystr(self, printer: Any) -> str:
        return ", ".join(" := ".join(map(printer.doprint, pair)) for pair in self.args)


def _words(text: str) -> str:
    """One piece for each word, so that a line can break between them."""
    return "".join(map(text_as_latex, re.findall(r"\s*\S+\s*|\s+", text)))


class StatementNotation(Notation):
    def __init__(self, expression: Basic, order: str | None) -> None:
        super().__init__(expression, order)
        self._has_indicators = expression.has(Statement, MeasureIntegral)

    def _print(self, part: object, **options: str) -> str:
        # SymPy would choose by the name of the class, which here is the author's: gamma, say.
        if isinstance(part, Property):
            return self._worded(part)
        if isinstance(part, AppliedPredicate):
            return self._call(name_as_latex(part.name), part.args)
        return super()._print(part, **options)

    def _worded(self, statement: Property) -> str:
        arguments = list(map(briefly, statement.args))
        pieces = list(Formatter().parse(statement.wording))
        latex, position = "", -1
        texts = [text for text, *_ in pieces]
        for (text, field, _, _), following in zip(pieces, [*texts[1:], ""], strict=True):
            latex += _words(text)
            if field is not None:
                position = int(field) if field else position + 1
                argument = arguments[position]
                is_one_term = argument.is_Atom or isinstance(argument, AppliedUndef)
                latex += f" {self._bracketed(argument, following.startswith('-') and not is_one_term)} "
        return latex.strip()

    def _print_Quantifier(self, quantifier: Quantifier) -> str:
        is_some, bound, when = isinstance(quantifier, Some), quantifier.bound, list(quantifier.when)
        if not bound:
            return self._conditional(when, quantifier.statement) if when else self._print(quantifier.statement)
        groups = [
            _words(f"{_agreeing(kind, is_singular=is_some and len(symbols) == 1)} ")
            + ", ".join(map(self._print, symbols))
            for kind, symbols in by_kind(bound).items()
        ]
        latex = _words("for some " if is_some else "for all ") + _words(" and ").join(groups)
        if len(bound) == 1 and len(when) == 1 and _is_a_limit_on(bound[0], when[0]):
            latex += self._print(when.pop()).removeprefix(self._print(bound[0]))
        if when:
            are_formulas = all(isinstance(each, Relational | AppliedPredicate) for each in when)
            latex += _words(" with " if are_formulas else " such that ") + ", ".join(map(self._clause, when))
        return rf"{latex} \text{{:}} \enspace {self._print(quantifier.statement)}"

    def _clause(self, statement: Basic) -> str:
        """With brackets if it would seem to reach over what follows."""
        return self._bracketed(statement, isinstance(statement, Quantifier | BooleanFunction))

    def _conditional(self, premises: Sequence[Basic], conclusion: Basic) -> str:
        clauses = (self._bracketed(each, isinstance(each, Quantifier | Implies)) for each in premises)
        return _words("if ") + ", ".join(clauses) + _COMMA + _words("then ") + self._print(conclusion)

    def _print_Implies(self, implication: Implies) -> str:
        if implication.has(Statement):
            return self._conditional(implication.args[:1], implication.args[1])
        return str(super()._print_Implies(implication))

    def _print_Not(self, denial: Not) -> str:
        return _words("not ") + self._bracketed(denial.args[0], not isinstance(denial.args[0], AppliedPredicate))

    def _is_compound(self, operand: Basic) -> bool:
        return isinstance(operand, Quantifier) or super()._is_compound(operand)

    def _print_Relational(self, relation: Relational) -> str:
        if isinstance(relation, Eq) and isinstance(relation.lhs, Gradient) and relation.lhs == relation.rhs:
            return self._print(relation.lhs) + _words(" exists")
        return str(super()._print_Relational(relation))

    def _print_Assignments(self, assignments: Assignments) -> str:
        return _COMMA.join(f"{self._print(name)} = {self._print(value)}" for name, value in assignments.args)

    def _print_Gradient(self, gradient: Gradient) -> str:
        function, point = gradient.args
        return self._call(rf"\nabla {self._print(briefly(function))}", (point,))

    def _print_Piecewise(self, cases: Piecewise, exp: str | None = None) -> str:
        if self._has_indicators and len(cases.args) == 2 and cases.args[0][0] == 1 and cases.args[1] == (0, true):
            return str(self._do_exponent(rf"\mathbf{{1}}\left[{self._print(cases.args[0][1])}\right]", exp))
        return super()._print_Piecewise(cases, exp)

    def _print_Measure(self, measure: Measure) -> str:
        letter, parameters = name_as_latex(measure.name), measure.args[1:]
        return f"{{{letter}}}_{{{', '.join(map(self._print, parameters))}}}" if parameters else letter

    def _print_Dirac(self, mass: Dirac) -> str:
        return rf"\delta_{{{self._print(mass.args[0])}}}"

    def _print_Dimension(self, _: Expr) -> str:
        return r"\operatorname{dim}"

    def _print_MeasureIntegral(self, integral: Basic) -> str:
        point, integrand, measure = integral.args
        against = self._bracketed(measure, not isinstance(measure, Measure | Dirac))
        mass = self._print(point) if measure == volume else self._call(against, (point,))
        return rf"\int {self._bracketed(integrand, integrand.is_Add)}\, \mathrm{{d}}{mass}"

    def _print_Expected(self, expectation: Basic) -> str:
        point, quantity, law = map(self._print, expectation.args)
        return rf"\mathbb{{E}}_{{{point} \sim {law}}}\left[{quantity}\right]"

    def _print_Integrable(self, statement: Basic) -> str:
        return self._print_MeasureIntegral(statement) + _words(" exists")

    def parenthesize(self, item: Expr, level: int, is_neg: bool = False, strict: bool = False) -> str:
        if isinstance(item, MeasureIntegral) and level >= PRECEDENCE["Pow"]:
            return self._bracketed(item)
        return super().parenthesize(item, level, is_neg, strict)


def _agreeing(kind: str, *, is_singular: bool) -> str:
    """For all integers k, but for some integer k."""
    if is_singular:
        return kind.removesuffix("s")
    return kind + "s" * kind.endswith("integer")


def _is_a_limit_on(symbol: Symbol, condition: Basic) -> bool:
    """Whether it can follow the symbol's name, as in "for all k ≥ 0"."""
    is_ordering = isinstance(condition, Relational) and condition.rel_op in ("<", "<=", ">", ">=")
    return is_ordering and condition.lhs == symbol and not condition.rhs.has(symbol)
