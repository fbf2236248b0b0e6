"""A normal form for expressions with finite sums of symbolic size.

An expression is multiplied out into terms, each one product under some summation signs. A term loses its Kronecker
deltas, splits into sums that share no index, and has its indices renamed in a standard order.

A range that may run backwards is the empty sum to most authors and a negated sum to SymPy. Every rule here is valid on
both readings. Whether a range is empty or backwards is judged by the assumptions of its symbols alone.
"""

from collections.abc import Iterator, Sequence
from functools import cache, lru_cache, reduce
from itertools import count, islice, permutations
from typing import NamedTuple

from sympy import (
    Abs,
    Add,
    Basic,
    Dummy,
    Expr,
    Float,
    Idx,
    Indexed,
    IndexedBase,
    KroneckerDelta,
    Max,
    Min,
    Mul,
    Pow,
    Rational,
    Sum,
    Symbol,
    Tuple,
    cancel,
    cos,
    default_sort_key,
    exp,
    preorder_traversal,
    sin,
)
from sympy.core.function import Application, AppliedUndef
from sympy.core.relational import Relational
from sympy.integrals.transforms import IntegralTransform
from sympy.utilities.iterables import connected_components

# Past these limits, equal expressions may keep different forms.
HIGHEST_EXPANDED_POWER = 8
MOST_ORDERS_TRIED = 720

_ARITHMETIC = (Symbol, Rational, Add, Mul, Indexed, IndexedBase, Sum, Tuple)
_TOTAL_FUNCTIONS = (AppliedUndef, KroneckerDelta, Abs, Max, Min, exp, sin, cos)


class _Range(NamedTuple):
    variable: Dummy
    first: Expr
    last: Expr

    @property
    def size(self) -> Expr:
        return self.last - self.first + 1

    def depends_on(self, other: "_Range") -> bool:
        return bool(self.first.has(other.variable) or self.last.has(other.variable))


class _Term(NamedTuple):
    """A product summed over ranges, the outermost first. Their variables occur nowhere outside the term."""

    ranges: tuple[_Range, ...]
    product: Expr


@lru_cache(maxsize=2**12)
def normal_form(expression: Expr) -> Expr:
    """An expression that is defined and has the same value wherever the given one is defined.

    It is 0 for differences that vanish by linearity, by multiplying out, exchanging and renaming sums, by counting the
    terms of a constant sum, and by contracting a Kronecker delta. Sums whose limits are not known to be integers are
    left alone, as is one whose index stands in an integral, a derivative or the like, and any expression with a float.
    """
    if expression.has(Float) or not expression.is_commutative:
        return expression
    terms = (contracted for term in _terms(expression) for contracted in _contracted(term))
    return _cancelled(Add(*map(_factored, terms)))


def _terms(expression: Expr) -> list[_Term]:
    if isinstance(expression, Add):
        return [term for part in expression.args for term in _terms(part)]
    if isinstance(expression, Mul):
        return reduce(_multiplied, map(_terms, expression.args))
    if _is_natural_power(expression) and expression.exp <= HIGHEST_EXPANDED_POWER:
        # Each copy needs indices of its own.
        return reduce(_multiplied, (_terms(expression.base) for _ in range(expression.exp)))
    if _is_finite_sum(expression):
        *inner_limits, (index, first, last) = expression.limits
        summand = Sum(expression.function, *inner_limits) if inner_limits else expression.function
        if _can_rename(index, summand):
            fresh = Dummy(integer=True)
            return _summed([_Range(fresh, first, last)], summand.xreplace({index: fresh}))
    return [_Term((), _with_normal_arguments(expression))]


def _multiplied(left: list[_Term], right: list[_Term]) -> list[_Term]:
    return [_Term(one.ranges + other.ranges, one.product * other.product) for one in left for other in right]


def _summed(ranges: Sequence[_Range], summand: Expr) -> list[_Term]:
    return [_Term((*ranges, *term.ranges), term.product) for term in _terms(summand)]


def _with_normal_arguments(node: Basic) -> Basic:
    if not _is_function_of_its_arguments(node):
        return node
    return node.func(
        *(normal_form(part) if isinstance(part, Expr) else _with_normal_arguments(part) for part in node.args)
    )


def _contracted(term: _Term) -> list[_Term]:
    """Σ_i δ(i, j) f(i) is f(j), where j is surely one of the values of i."""
    for delta in Mul.make_args(term.product):
        if isinstance(delta, KroneckerDelta):
            for index, value in permutations(delta.args[:2]):
                if _can_contract(index, value, term):
                    others = [span for span in term.ranges if span.variable != index]
                    rest = _summed(others, term.product.xreplace({index: value}))
                    return [contracted for part in rest for contracted in _contracted(part)]
    return [term]


def _can_contract(index: Expr, value: Expr, term: _Term) -> bool:
    ranges = {span.variable: span for span in term.ranges}
    if index not in ranges or any(span.depends_on(ranges[index]) for span in term.ranges):
        return False
    if any(value.has(*nested.variables) for nested in term.product.atoms(Sum)):
        return False
    values = ranges.get(value, _Range(index, value, value))
    margins = (values.first - ranges[index].first, values.size, ranges[index].last - values.last)
    return bool(value.is_integer) and not value.has(index) and all(margin.is_nonnegative for margin in margins)


def _factored(term: _Term) -> Expr:
    """The term as a product of sums that share no index."""
    # An empty sum is 0 even where its summand has no value, as Σ 1/n has none at n = 0. That must stay inside.
    if not all(span.size.is_positive for span in term.ranges) and not _is_total(Tuple(term.product, *term.ranges)):
        return _canonical(term)
    factors = Mul.make_args(term.product)
    parts = [*term.ranges, *factors]
    links = [(span, part) for span in term.ranges for part in parts if Tuple(part).has(span.variable)]
    return Mul(
        *(
            _canonical(_Term(tuple(span for span in term.ranges if span in group), Mul(*set(factors) & set(group))))
            for group in connected_components((parts, links))
        )
    )


def _canonical(term: _Term) -> Expr:
    """The first in alphabetical order of the ways to write the term."""
    if not term.ranges:
        return term.product
    if len(term.ranges) == 1 and term.product == 1 and term.ranges[0].size.is_nonnegative:
        return term.ranges[0].size
    taken = Tuple(term.product, *term.ranges).atoms(Dummy)
    names = list(islice((name for name in map(_standard_index, count()) if name not in taken), len(term.ranges)))
    written = (_written(order, term.product, names) for order in _valid_orders(term.ranges))
    return Mul(*min(written, key=default_sort_key))


def _valid_orders(ranges: Sequence[_Range]) -> Iterator[Sequence[_Range]]:
    for order in islice(permutations(ranges), MOST_ORDERS_TRIED):
        if not any(outer.depends_on(inner) for depth, outer in enumerate(order) for inner in order[depth:]):
            yield order


def _written(order: Sequence[_Range], product: Expr, names: Sequence[Dummy]) -> tuple[Expr, Rational]:
    """A sum with the given names for its indices, and the number in front of it."""
    renaming = {span.variable: name for span, name in zip(order, names, strict=True)}
    # The forms of sums within functions depend on the names of the indices around them.
    number, summand = Mul(*map(_with_normal_arguments, Mul.make_args(product.xreplace(renaming)))).as_coeff_Mul()
    return Sum(summand, *Tuple(*reversed(order)).xreplace(renaming)), number


@cache
def _standard_index(position: int) -> Dummy:
    return Dummy(f"i{position}", integer=True)


def _cancelled(expression: Expr) -> Expr:
    """One fraction in lowest terms. All but arithmetic is hidden meanwhile, or SymPy would rewrite that too."""
    hidden = sorted(set(_operands(expression)), key=default_sort_key)
    masks = {operand: Symbol(f"x{position}") for position, operand in enumerate(hidden)}
    return cancel(expression.xreplace(masks)).xreplace({mask: operand for operand, mask in masks.items()})


def _operands(expression: Expr) -> Iterator[Expr]:
    is_small_power = (
        expression.is_Pow
        and expression.exp.is_Integer
        and (abs(expression.exp) <= HIGHEST_EXPANDED_POWER or not expression.base.is_Add)
    )
    if isinstance(expression, Add | Mul) or is_small_power:
        for part in expression.args:
            yield from _operands(part)
    elif not expression.is_Rational:
        yield expression


def _is_natural_power(node: Basic) -> bool:
    return isinstance(node, Pow) and bool(node.exp.is_Integer and node.exp > 0)


def _is_total(expression: Basic) -> bool:
    """Whether it surely has a value, whatever the values of its symbols."""
    return all(
        isinstance(node, _ARITHMETIC + _TOTAL_FUNCTIONS) or _is_natural_power(node)
        for node in preorder_traversal(expression)
    )


def _is_finite_sum(node: Basic) -> bool:
    return isinstance(node, Sum) and all(
        isinstance(index, Symbol | Idx) and first.is_integer and last.is_integer for index, first, last in node.limits
    )


def _is_function_of_its_arguments(node: Basic) -> bool:
    """Whether only the values of its arguments matter, which is not so of an integral or a derivative."""
    kinds = Add | Mul | Pow | Indexed | Application | Relational | Tuple
    return isinstance(node, kinds) and not isinstance(node, IntegralTransform)


def _can_rename(index: Expr, node: Basic) -> bool:
    """Whether the index stands for an integer wherever it occurs in the node."""
    if node == index or not node.has(index):
        return True
    return (_is_function_of_its_arguments(node) or _is_finite_sum(node)) and all(
        _can_rename(index, part) for part in node.args
    )
