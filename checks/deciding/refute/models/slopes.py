"""Derivatives taken branch by branch. At a kink they are only a proposal, which for |x| is the subgradient 0."""

from checks.kernel.algebra import is_applied
from checks.kernel.formulas import at_most, below, choice, is_finite_range, with_body
from checks.kernel.table import log, row_of
from checks.kernel.terms import ONE, ZERO, OutOfReach, Term, opened, product, total


def as_a_choice(term: Term) -> Term:
    """An absolute value, a maximum, a minimum or a sign with its branches written out. Any other term is as it was."""
    if is_applied(term, "abs"):
        return choice(at_most(0, term.args[0]), term.args[0], -term.args[0])
    if is_applied(term, "max", "min"):
        first, second = term.args
        return choice(at_most(first, second), *((second, first) if term.data == "max" else (first, second)))
    return _sign(term.args[0]) if is_applied(term, "sign") else term


def _sign(term: Term) -> Term:
    return choice(below(0, term), 1, choice(below(term, 0), -1, 0))


def slope(term: Term, x: Term) -> Term:
    if term is x or x not in term.free:
        return ONE if term is x else ZERO
    if is_applied(term, "abs"):
        return _sign(term.args[0]) * slope(term.args[0], x)
    if (term := as_a_choice(term)).op == "if":
        return choice(term.args[0], slope(term.args[1], x), slope(term.args[2], x))
    args = term.args
    if term.op == "add":
        return total(*(slope(each, x) for each in args))
    if term.op == "multiply":
        return total(*(product(*args[:at], slope(each, x), *args[at + 1 :]) for at, each in enumerate(args)))
    if is_applied(term, "power"):
        base, exponent = args
        return exponent * base ** (exponent - 1) * slope(base, x) + term * log(base) * slope(exponent, x)
    if term.op == "apply" and (derivative := row_of(term.data).derivative):
        return derivative(*args) * slope(args[0], x)
    if term.op == "apply" and (definition := row_of(term.data).definition):
        return slope(definition(*args), x)
    if term.op == "sum" and is_finite_range(term):
        index, body = opened(term, x)
        return with_body(term, index, slope(body, x))
    raise OutOfReach("its slope is not known")
