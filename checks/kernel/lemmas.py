"""The form of the kernel's lemmas, and those about functions, comparisons and integers.

A lemma is a function from a proposer's data to a premise and a conclusion. For whatever data it accepts, the premise
implies the conclusion at all values of their variables. It refuses other data.
"""

from collections.abc import Callable
from inspect import signature
from typing import NamedTuple, TypeVar

from flint import arb, ctx

from checks.kernel.evaluation import Evaluation, Unsure, Value, midpoint
from checks.kernel.formulas import (
    TRUE,
    all_of,
    any_of,
    at_most,
    below,
    compared,
    converges,
    equal,
    equivalent,
    every,
    implies,
    negation,
    whole,
)
from checks.kernel.table import row_of
from checks.kernel.terms import (
    BINDERS,
    FORMULA,
    INTEGER,
    REAL,
    OutOfReach,
    Term,
    node,
    product,
    replaced,
    require,
    total,
)

LARGEST_ENCLOSED = 2**4000
MOST_BITS = 8192


class Lemma(NamedTuple):
    premise: Term
    conclusion: Term


Statement = TypeVar("Statement", bound=Callable[..., Lemma])

LEMMAS: dict[str, Callable[..., Lemma]] = {}


def lemma(statement: Statement) -> Statement:
    LEMMAS[statement.__name__] = statement
    return statement


def require_sign(sign: int) -> None:
    require(type(sign) is int and sign in (1, -1), "a sign is 1 or −1")


@lemma
def fact(function: str, name: str, *arguments: Term) -> Lemma:
    """A fact from the table."""
    require(name in row_of(function).facts, "the table has no such fact")
    _, statement = row_of(function).facts[name]
    require(len(signature(statement).parameters) == len(arguments), "the fact takes another number of arguments")
    require(all(argument.sort <= REAL for argument in arguments), "the facts are about numbers")
    return Lemma(TRUE, statement(*arguments))


@lemma
def integer_gap(value: Term) -> Lemma:
    """No integer lies strictly between 0 and ±1."""
    return Lemma(whole(value), any_of(at_most(value, -1), equal(value, 0), at_most(1, value)))


@lemma
def congruence(first: Term, second: Term) -> Lemma:
    """A function has equal values at equal arguments."""
    require((first.op, first.data, len(first.args)) == (second.op, second.data, len(second.args)), "the two differ")
    require(first.op not in BINDERS or first.args[0] is second.args[0], "the two have different bodies")
    pairs = [pair for pair in zip(first.args, second.args, strict=True) if pair[0] is not pair[1]]
    require(all(node("=", *pair).sort == FORMULA and max(each.sort for each in pair) < FORMULA for pair in pairs), "")
    same = equivalent(first, second) if first.sort == FORMULA else equal(first, second)
    return Lemma(all_of(*(equal(*pair) for pair in pairs)), same)


def enclosed(term: Term, compute: Callable[[Evaluation], Value], bits: int) -> Term:
    require(not term.free and 2 <= bits <= MOST_BITS, "only a constant is enclosed, and to a sane precision")
    with ctx.workprec(bits):
        try:
            ball = arb(compute(Evaluation({})))
        except Unsure:
            raise OutOfReach("a constant could not be enclosed") from None
        if not (abs(ball) < LARGEST_ENCLOSED and (ball.is_zero() or ball.abs_upper() * LARGEST_ENCLOSED > 1)):
            raise OutOfReach("a constant is too large or too small to write out")
        return all_of(at_most(midpoint(ball.lower()), term), at_most(term, midpoint(ball.upper())))


@lemma
def constant_bounds(constant: Term, bits: int) -> Lemma:
    """Rational bounds on a constant, from Arb."""
    return Lemma(TRUE, enclosed(constant, lambda there: there.value(constant), bits))


@lemma
def combination(comparison: Term, *multiples: tuple[Term, Term]) -> Lemma:
    """The gap between two sides is a sum of multiples of the gaps of other comparisons, each given after its factor."""
    allowed = ("=",) if comparison.op == "=" else ("<", "<=", "=")
    require(all(each.op in allowed for each in (comparison, *(each for _, each in multiples))), "it does not add up")
    added = total(*(factor * (each.args[1] - each.args[0]) for factor, each in multiples))
    signs = (at_most(0, factor) for factor, each in multiples if each.op != "=")
    is_strict = any_of(*(below(0, factor) for factor, each in multiples if each.op == "<"))
    premises = (equal(comparison.args[1] - comparison.args[0], added), is_strict if comparison.op == "<" else TRUE)
    return Lemma(all_of(*(each for _, each in multiples), *signs, *premises), comparison)


def squared(term: Term) -> Term:
    if term.op == "multiply":
        return product(*map(squared, term.args))
    return node("inner", *term.args, *term.args) if term.op == "norm" else term**2


@lemma
def squares(comparison: Term) -> Lemma:
    """Nonnegative numbers are in the order of their squares."""
    require(comparison.op in ("<", "<=") and all(side.sort <= REAL for side in comparison.args), "it is no inequality")
    smaller, larger = comparison.args
    of_squares = all_of(at_most(0, larger), compared(comparison.op, squared(smaller), squared(larger)))
    return Lemma(at_most(0, smaller), equivalent(comparison, of_squares))


@lemma
def induction(index: Term, formula: Term, start: Term) -> Lemma:
    """What holds at the start, and passes from each integer to the next, holds from the start on."""
    require(index.op == "variable" and index.sort == start.sort == INTEGER, "induction is over the integers")
    require(index not in start.free, "the start must not move")
    onward = at_most(start, index)
    step = every(index, implies(all_of(onward, formula), replaced(formula, {index: index + 1})))
    return Lemma(all_of(replaced(formula, {index: start}), step), every(index, implies(onward, formula)))


@lemma
def one_value(operation: Term) -> Lemma:
    """An operator is at most one of finite, ∞ and −∞."""
    pairs = ((0, 1), (0, -1), (1, -1))
    return Lemma(TRUE, all_of(*(negation(all_of(*(converges(operation, sign) for sign in pair))) for pair in pairs)))
