"""SymPy expressions as text and as LaTeX."""

from typing import Any

from sympy import Basic, preorder_traversal
from sympy.printing.str import StrPrinter

from checks.formats.notation import has_more_parts, shielded
from checks.formats.spelling import integer_as_text
from checks.formats.statements import StatementNotation
from checks.results.verification import Formula

MOST_PARTS = 5000


def typeset(expression: Basic) -> Formula:
    """The expression as it was written. One that cannot be printed has a remark for its text, and no LaTeX."""
    try:
        if has_more_parts(expression, MOST_PARTS):
            return Formula(f"(an expression of more than {MOST_PARTS:,} parts, too long to show)", "")
        # To order a sum's terms SymPy evaluates the numbers in them, and a constant integral can take minutes.
        order = "none" if any(map(_is_costly_number, preorder_traversal(expression))) else None
        text = _Text({"order": order}).doprint(expression)
        return Formula(text, StatementNotation(expression, order).doprint(expression))
    except Exception as error:
        # A user's own subclass can fail in any way, and a verdict must not be lost for want of its picture.
        return Formula(f"(an expression that SymPy cannot print: {type(error).__name__})", "")


def _is_costly_number(part: Basic) -> bool:
    is_elementary = part.is_Add or part.is_Mul or all(argument.is_Atom for argument in part.args)
    return not is_elementary and bool(part.is_number)


class _Text(StrPrinter):  # type: ignore[misc]
    def _print_Mul(self, product: Any) -> str:
        return str(super()._print_Mul(shielded(product)))

    def _print_Rational(self, number: Any) -> str:
        return f"{integer_as_text(number.p)}/{integer_as_text(number.q)}".removesuffix("/1")

    _print_Integer = _print_Rational
