"""The simple functions, sets and measures of which models are made, with parameters for the search to choose."""

from collections.abc import Callable, Sequence
from itertools import combinations, product
from typing import NamedTuple, TypeAlias

from checks.deciding.refute.models.coordinates import Masses, Numbers
from checks.kernel.formulas import FALSE, TRUE, all_of, any_of, at_most, below, choice, equal
from checks.kernel.table import absolute, floor, sqrt
from checks.kernel.terms import FORMULA, INTEGER, ONE, VECTOR, ZERO, Sort, Term, apply, number, total

New: TypeAlias = Callable[[float], Term]
"""Gives a new parameter, from a typical value for it."""
Shape: TypeAlias = Callable[[Numbers, New, int], Term]
"""One coordinate of a function's value, from those of its arguments that are not indices."""
Pattern: TypeAlias = Callable[[Numbers, New, float], Term]
"""How a coefficient depends on the indices."""


def _constant(_: Numbers, new: New, __: int) -> Term:
    return new(1)


def _affine(xs: Numbers, new: New, row: int) -> Term:
    return total(*(new(at == row) * x for at, x in enumerate(xs)), new(0))


def _rotation(xs: Numbers, new: New, row: int) -> Term:
    return total(*(new(0 if at == row else 1 if row else -1) * x for at, x in enumerate(xs)), new(0))


def _quadratic(xs: Numbers, new: New, _: int) -> Term:
    mixed = (new(0) * x * y for x, y in combinations(xs, 2))
    return total(*(new(1) / 2 * x**2 + new(0) * x for x in xs), *mixed, new(0))


def _kinked(xs: Numbers, new: New, _: int) -> Term:
    return total(*(new(1) * absolute(x) + new(0) / 2 * x**2 + new(0) * x for x in xs), new(0))


def _huber_of(x: Term, width: Term) -> Term:
    width = absolute(width)
    return choice(
        below(width, x), width * x - width**2 / 2, choice(below(x, -width), -width * x - width**2 / 2, x**2 / 2)
    )


def _huber(xs: Numbers, new: New, _: int) -> Term:
    return total(*(new(1) * _huber_of(x, new(1)) + new(0) * x for x in xs))


def _well(xs: Numbers, new: New, _: int) -> Term:
    """Smooth and bounded, so not convex."""
    return total(*(new(1) * (_huber_of(x, ONE) - _huber_of(x, number(2)) / 2) + new(0) / 2 * x**2 for x in xs))


def _cubic(xs: Numbers, new: New, _: int) -> Term:
    return total(*(new(1) * x**3 + new(0) * x**2 + new(0) * x for x in xs), new(0))


def _clipped(xs: Numbers, new: New, row: int) -> Term:
    x, low, high = xs[row % len(xs)], new(-1), new(1)
    return new(1) * choice(below(x, low), low, choice(below(high, x), high, x))


def _step(xs: Numbers, new: New, row: int) -> Term:
    return choice(below(0, xs[row % len(xs)]), new(1), new(-1))


def _second_coin(x: Term) -> Term:
    """Under equal masses at ±1 and ±2, it is independent of the sign."""
    return any_of(below(x, -ONE * 3 / 2), below(ONE * 3 / 2, x))


def _everything(_: Numbers, __: New, ___: int) -> Term:
    return TRUE


def _nothing(_: Numbers, __: New, ___: int) -> Term:
    return FALSE


def _box(xs: Numbers, new: New, _: int) -> Term:
    return all_of(*(all_of(at_most(new(-1), x), at_most(x, new(1))) for x in xs))


def _ball(xs: Numbers, new: New, row: int) -> Term:
    return at_most(sqrt(total(*(x**2 for x in xs))), new(1)) if len(xs) > 1 else _box(xs, new, row)


def _half_space(xs: Numbers, new: New, _: int) -> Term:
    return at_most(new(0), xs[0])


def _two_points(xs: Numbers, new: New, row: int) -> Term:
    low, high = new(-1), new(1)
    ends = all_of(at_most(low, xs[0]), at_most(xs[0], high), any_of(equal(xs[0], low), equal(xs[0], high)))
    return all_of(ends, _box(xs[1:], new, row))


def _fixed(_: Numbers, new: New, typical: float) -> Term:
    return new(typical)


def _listed(indices: Numbers, new: New, typical: float) -> Term:
    """A value of its own at each of the first indices."""
    if not indices:
        return new(typical)
    first, second, rest = (_listed(indices[1:], new, typical) if len(indices) < 3 else new(typical) for _ in range(3))
    return choice(at_most(indices[0], 0), first, choice(at_most(indices[0], 1), second, rest))


def _harmonic(indices: Numbers, new: New, typical: float) -> Term:
    return new(typical) / (absolute(indices[0]) + 1) + new(0)


def _linear(indices: Numbers, new: New, typical: float) -> Term:
    return total(*(new(typical) * index for index in indices), new(typical))


def _alternating(indices: Numbers, new: New, typical: float) -> Term:
    index = total(*indices)
    return choice(equal(index, 2 * floor(index / 2)), new(typical), new(-typical))


def _geometric(indices: Numbers, new: New, typical: float) -> Term:
    return new(typical) * apply("power", absolute(new(0.5)), indices[0])


def _diagonal(indices: Numbers, new: New, typical: float) -> Term:
    return choice(equal(indices[-1], indices[-2]), new(typical), new(0))


class Template(NamedTuple):
    """With `coins`, it is a toss of one of two, which are independent under the four masses: the index says which."""

    shape: Shape
    pattern: Pattern = _fixed
    coins: tuple[int, ...] = ()

    def body(self, indices: Numbers, others: Numbers, size: int, new: New) -> Numbers:
        if self.coins:
            tosses = [(below(0, others[0]), _second_coin(others[0]))[coin] for coin in self.coins]
            heads = tosses[0]
            if len(tosses) > 1:
                heads = any_of(all_of(at_most(indices[0], 1), heads), all_of(below(1, indices[0]), tosses[1]))
            return tuple(choice(heads, new(row == 0), new(-(row == 0))) for row in range(size))

        def coefficient(typical: float) -> Term:
            return self.pattern(indices, new, typical)

        return tuple(self.shape(others, coefficient, row) for row in range(size))


def templates(sort: Sort, indices: int, others: Sequence[Sort], *, is_smooth: bool, is_random: bool) -> list[Template]:
    """For a function with values of a sort: the degenerate one, and then the others, the likeliest first."""
    shapes: list[Shape]
    if sort == FORMULA:
        shapes = [_box, _everything, _half_space, _two_points, _ball, _nothing] if others else [_everything, _nothing]
        return [Template(_everything), *map(Template, shapes)]
    if not others or sort == INTEGER:
        shapes = [_constant, _step] if others else [_constant]
    elif sort == VECTOR:
        shapes = [_step, _affine, _constant] if is_random else [_affine, _rotation, _clipped, _step, _constant]
    elif is_smooth:
        shapes = [_quadratic, _huber, _well] if VECTOR in others else [_quadratic, _cubic]
    else:
        shapes = [_quadratic, _step, _affine, _kinked] if is_random else [_quadratic, _kinked, _clipped, _step, _cubic]
    patterns: list[Pattern] = [_fixed, _listed, _alternating, _linear] if indices else [_fixed]
    if indices > 1:
        patterns.append(_diagonal)
    if indices > 0 and sort != INTEGER:
        patterns += [_harmonic, _geometric]
    pairs = sorted(product(enumerate(shapes), enumerate(patterns)), key=lambda pair: pair[0][0] + pair[1][0])
    varied = [Template(shape, pattern) for (_, shape), (_, pattern) in pairs]
    tosses = [(0, 1)] if indices else [(0,), (1,)]
    draws = [Template(_constant, coins=coins) for coins in tosses] if is_random and others else []
    return [Template(_constant), *varied[:1], *draws, *varied[1:]]


MASSES = (1, 2, 4, 1)
"""How many a measure may have: in the degenerate model, and then in the others."""


def masses(count: int, dimension: int, new: New, new_weight: New) -> Masses:
    size = new_weight(1)
    if count == 4:
        return [(size / 4, (number(at), *[ZERO] * (dimension - 1))) for at in (-2, -1, 1, 2)]
    share = new_weight(0.5) if count == 2 else ONE
    weights = (size * share, size * (1 - share))[:count]
    points = [tuple(new(sign if row == 0 else 0) for row in range(dimension)) for sign in (1, -1)[:count]]
    return list(zip(weights, points, strict=True))
