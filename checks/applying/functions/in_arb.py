"""SymPy's expressions as the kernel's terms, and their enclosures in Arb at the precision of `flint.ctx`."""

from collections.abc import Mapping
from functools import lru_cache

from flint import arb
from sympy import Expr, Symbol

from checks.deciding.translate import Translation
from checks.kernel.evaluation import Evaluation, Unsure
from checks.kernel.terms import OutOfReach, Term


def term_of(expression: Expr) -> Term:
    return _translated(expression)[0]


def enclose(expression: Expr, balls: Mapping[Symbol, arb]) -> arb:
    """A ball that holds every value of the expression over the given balls.

    It is not finite if the expression may be undefined somewhere on them, or holds a function that has no row.
    """
    try:
        term, variables = _translated(expression)
        return arb(Evaluation({variable: balls[symbol] for symbol, variable in variables.items()}).value(term))
    except (OutOfReach, Unsure):
        return arb("nan")


@lru_cache(maxsize=8192)
def _translated(expression: Expr) -> tuple[Term, Mapping[Symbol, Term]]:
    translation = Translation()
    return translation.term(expression), translation.symbols
