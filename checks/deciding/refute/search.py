"""Looking for points at which the hypotheses hold and a goal does not. What is found is a suspect, to be confirmed."""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import lru_cache, partial
from itertools import chain, combinations, islice, pairwise, product, takewhile
from random import Random
from typing import Any

from flint import arb, ctx, fmpq

from checks.deciding.budget import attempt
from checks.deciding.refute.sampling import MAGNITUDES, SIMPLE, Point, Sampler, admits, approximately, at, truth_at
from checks.deciding.shapes import has, has_unknowns
from checks.kernel.evaluation import PRECISIONS, Evaluation, Unsure
from checks.kernel.formulas import TESTS, TRUE, all_of, equal, implies
from checks.kernel.rules import Sequent
from checks.kernel.table import PI, exp, log, sqrt
from checks.kernel.terms import BINDERS, FORMULA, INTEGER, REAL, VECTOR, Term, number, outer_parts, replaced, variable

NARROWINGS = 130
DIPS_ON_A_LINE = 5
MOST_UNSURE_POINTS = 12
MOST_PASSES = 3
MOST_INTEGERS_ON_A_GRID = 3

_OUTSIDE = arb("inf")
_MIDDLING = tuple(map(fmpq, (2, 5, 10, 20, 100, 1000)))
_GRID = sorted(
    {fmpq(step, 4) for step in range(-40, 41)}
    | {factor * fmpq(10) ** power for power in MAGNITUDES for factor in (1, 3, -1, -3)}
)
_SIMPLEST_FIRST = (*SIMPLE, *sorted(_GRID, key=fmpq.height_bits))
# A number found to many digits may be f(a simple fraction): each f, with its inverse.
_SHAPES: tuple[tuple[Callable[[Any], Any], Callable[[arb], arb]], ...] = (
    (lambda q: q, lambda x: x),
    (lambda q: number(q) * PI, lambda x: x / arb.pi()),
    (log, arb.exp),
    (exp, arb.log),
    (lambda q: sqrt(q) if q > 0 else -sqrt(-q), lambda x: x * abs(x)),
)


def with_names(sequent: Sequent) -> tuple[Sequent, dict[Term, Term]]:
    """The sequent with a variable for each value of an unknown function outside binders, and those variables."""
    calls = [part for part in outer_parts(*sequent.formulas) if part.op == "call" and part.sort != FORMULA]
    names = {call: variable(f"value {position}", call.sort) for position, call in enumerate(calls)}
    congruences = []
    for first, second in combinations(calls, 2):
        if first.data == second.data and all(
            (a.sort == VECTOR) == (b.sort == VECTOR) for a, b in zip(first.args, second.args, strict=True)
        ):
            same = all_of(*(equal(*pair) for pair in zip(first.args, second.args, strict=True)))
            congruences.append(implies(same, equal(first, second)))
    *hypotheses, goal = (replaced(formula, names) for formula in sequent.assuming(*congruences).formulas)
    return Sequent((), TRUE).to_show(goal, *hypotheses), names


def _violates(sequent: Sequent, point: Point) -> bool:
    with ctx.workprec(PRECISIONS[0]):
        there = at(point)
        return there.truth(sequent.goal) is False and bool(there.truth(all_of(*sequent.hypotheses)))


def sampled_violations(sequent: Sequent, draws: int) -> Iterator[Point]:
    """From a short look: points that certainly violate the goal."""
    return (point for point in Sampler(sequent.hypotheses, [sequent.goal]).points(draws) if _violates(sequent, point))


def simplest_violations(sequent: Sequent, draws: int) -> Iterator[Point]:
    """Those of a short look, each with as many of its values made simple as will still violate the goal."""
    return (made_simple(sequent, point) for point in sampled_violations(sequent, draws))


def on_a_grid(sequent: Sequent) -> Iterator[Point]:
    """Violations at integers of middling size, smallest first, which random draws seldom combine."""
    sampler = Sampler(sequent.hypotheses, [sequent.goal])
    integers = [x for x in sampler.variables if x.sort == INTEGER]
    if 2 <= len(integers) <= MOST_INTEGERS_ON_A_GRID:
        starts = list(islice(sampler.points(8, moderate=True), 1 if integers == sampler.variables else 3))
        for values in sorted(product(_MIDDLING, repeat=len(integers)), key=max):
            points = (start | dict(zip(integers, values, strict=True)) for start in starts)
            yield from (point for point in points if sampler.allows(point) and _violates(sequent, point))


def made_simple(sequent: Sequent, point: Point) -> Point:
    """Once one value is simpler, another often can be. Long values that hold each other up are replaced together."""
    for _ in range(MOST_PASSES):
        point, before = _simpler_one_by_one(sequent, point), point
        if not any(map(is_long, point.values())) or all(point[x] is before[x] for x in point):
            break
    if any(is_long(value) for x, value in point.items() if x.sort == INTEGER):
        return _simpler_one_by_one(sequent, next(on_a_grid(sequent), point))
    return point


def is_long(value: Any) -> bool:
    return isinstance(value, fmpq) and value.height_bits() > 20


def _simpler_one_by_one(sequent: Sequent, point: Point) -> Point:
    for x, value in point.items():
        simpler = takewhile(partial(_is_simpler, than=value), _SIMPLEST_FIRST)
        rounded = (fmpq((value * 10**digits).round(), 10**digits) for digits in range(20) if is_long(value))
        trials = ({**point, x: other} for other in chain(simpler, rounded) if admits(x, other))
        point = next((trial for trial in trials if _violates(sequent, trial)), point)
    return point


def _is_simpler(value: fmpq, than: Any) -> bool:
    return not isinstance(than, fmpq) or (
        value != than and (value in SIMPLE or value.height_bits() < than.height_bits())
    )


@lru_cache(maxsize=4096)
def looks_true(sequent: Sequent) -> bool:
    """False spares the effort of a proof. True is no evidence."""
    if has(sequent.goal, lambda part: part.sort == VECTOR or part.op in ("tends", "near", "almost", "integral")):
        return True
    named = with_names(sequent)[0]
    # A lemma's conclusion, or that the parts are defined, can seldom be confirmed at a point, and seldom rules one out.
    kept = (each for each in named.hypotheses if has_unknowns(each) or not has(each, lambda part: part.op in BINDERS))
    return attempt(1, lambda: next(sampled_violations(Sequent(tuple(kept), named.goal), 24), None)) is None


def suspects(sequent: Sequent, draws: int) -> Iterator[Point]:
    """From a long look: points that violate the goal, and some that may lie on its very edge."""
    goal = sequent.goal
    hunt = _Hunt(goal, Sampler(sequent.hypotheses, [goal], deep=True))
    zero_may_violate = any(part.op in ("<", "!=") for part in outer_parts(goal))
    unsure = 0
    for point in hunt.candidates(draws):
        truth = truth_at(point, goal)
        if truth is None and unsure < 3 * MOST_UNSURE_POINTS:
            unsure += 1
            truth = next((found for bits in PRECISIONS[1:] if (found := truth_at(point, goal, bits)) is not None), None)
            truth = False if truth is None and zero_may_violate else truth
        if truth is False:
            yield made_simple(sequent, point) if _violates(sequent, point) else point


def tightest(sequent: Sequent, draws: int) -> tuple[arb, Point] | None:
    """Of some moderate points, the simplest at which the goal holds least comfortably, with its relative margin."""
    hunt = _Hunt(sequent.goal, sampler := Sampler(sequent.hypotheses, [sequent.goal]))
    margins = [(hunt.margin_at(point), point) for point in sampler.points(draws, moderate=True)]
    # Rounded, so that of points that are tight but for rounding the first is taken.
    return min(((size, point) for size, point in margins if size.is_finite()), key=_rounded_margin, default=None)


def _rounded_margin(found: tuple[arb, Point]) -> float:
    return round(float(found[0]), 12)


def margin(formula: Term, there: Evaluation) -> arb:
    """How comfortably the formula holds, relative to the size of its terms. It is negative where it fails."""
    if formula.op in ("and", "or"):
        margins = [margin(part, there) for part in formula.args]
        return min(margins, default=arb(1)) if formula.op == "and" else max(margins, default=arb(-1))
    if formula.op not in TESTS or formula.args[0].sort > REAL:
        return arb(-1 if there.truth(formula) is False else 1)
    try:
        terms = [
            sign * arb(there.value(term))
            for sign, side in zip((-1, 1), formula.args, strict=True)
            for term in (side.args if side.op == "add" else [side])
        ]
    except Unsure:
        return _OUTSIDE
    terms = [term for term in terms if not term.is_zero()]
    size = sum(map(abs, terms))
    # Beside its own size, a lone term would always be 1 or −1.
    relative = sum(terms, arb(0)) / (size if len(terms) > 1 else size + 1)
    relative = relative.mid() if relative.is_finite() else arb(0)
    return {"!=": abs(relative), "=": -abs(relative)}.get(formula.op, relative)


class _Hunt:
    def __init__(self, goal: Term, sampler: Sampler) -> None:
        self._goal, self._sampler, self._random = goal, sampler, Random(0)

    def candidates(self, draws: int) -> Iterator[Point]:
        """Random points, then the dips of the margin along lines through the tightest of them."""
        single = len(self._sampler.variables) == 1
        drawn = []
        for point in self._sampler.points(0 if single else draws):
            drawn.append(point)
            yield point
        starts = [{}] if single else [*drawn[-2:], *sorted(drawn, key=self.margin_at)[:2]]
        for start in starts:
            for x in self._sampler.variables:
                yield from self._along(start, x)
            if not single:
                yield self._descended(start)

    def margin_at(self, point: Point) -> arb:
        if not all(admits(*entry) for entry in point.items()) or not self._sampler.allows(point):
            return _OUTSIDE
        with ctx.workprec(PRECISIONS[0]):
            return margin(self._goal, at(point))

    def _along(self, start: Point, x: Term) -> Iterator[Point]:
        def margin_at(value: Any) -> arb:
            return self.margin_at({**start, x: value})

        def allowed(values: Sequence[Any]) -> list[Point]:
            points = ({**start, x: value} for value in values if admits(x, value))
            return [point for point in points if self._sampler.allows(point)]

        marks, is_integer = self._sampler.marks_at(start, x), x.sort != REAL
        yield from allowed(marks)
        grid = _grid_about(marks, whole=is_integer)
        margins = list(map(margin_at, grid))
        inside = [value for value, size in zip(grid, margins, strict=True) if size < _OUTSIDE]
        tight = [value for value, size in zip(grid, margins, strict=True) if size < 1e-50]
        yield from allowed(sorted(tight, key=fmpq.height_bits) + inside[:1] + inside[-1:])
        dips = [i for i in range(1, len(grid) - 1) if margins[i - 1] > margins[i] <= margins[i + 1]]
        # A dip that is nearly zero is often where the statement is tight and true, so the others get a turn too.
        dips.sort(key=lambda i: (not margins[i] > 1e-25, margins[i]))
        for i in dips[: DIPS_ON_A_LINE if not start else 2]:
            lowest = _lowest(margin_at, grid[i - 1], grid[i], grid[i + 1], whole=is_integer)
            yield from allowed(list(_simplifications(lowest)))

    def _descended(self, point: Point) -> Point:
        """A random descent in all the variables at once, with a step that adapts."""
        best, step = self.margin_at(point), 0.5
        for _ in range(300):
            moved = {x: self._nudged(x, value, step) for x, value in point.items()}
            if (size := self.margin_at(moved)) < best:
                point, best, step = moved, size, min(2 * step, 2.0)
            else:
                step *= 0.9
        return point

    def _nudged(self, x: Term, value: Any, step: float) -> Any:
        if (near := approximately(value)) is None or self._random.random() < 0.3:
            return value
        moved = Fraction(self._random.gauss(0, step)).limit_denominator(round(100 / step)).as_integer_ratio()
        near += fmpq(*moved) * (fmpq(2) ** (abs(near.p).bit_length() - near.q.bit_length()) if near else 1)
        return fmpq(near.round()) if x.sort != REAL else approximately(arb(near)) or near


def _grid_about(marks: Sequence[Any], *, whole: bool) -> list[fmpq]:
    with ctx.workprec(PRECISIONS[0]):
        centres = sorted({centre for mark in marks if (centre := approximately(mark)) is not None})
    offsets = [direction * fmpq(10) ** -power for power in (0, 1, 3, 6, 9, 12, 20, 30) for direction in (1, -1)]
    between = [low + (high - low) * fmpq(k, 8) for low, high in pairwise(centres) for k in range(8)]
    grid = {*_GRID, *centres, *between, *(centre + offset for centre in centres for offset in offsets)}
    return sorted({fmpq(value.floor()) for value in grid} | set(map(fmpq, range(50))) if whole else grid)


def _lowest(margin_at: Callable[[fmpq], arb], low: fmpq, best: fmpq, high: fmpq, *, whole: bool) -> fmpq:
    """Narrow a bracket about its lowest point. No derivative is used, since a dip can be a kink."""
    least = margin_at(best)
    for _ in range(NARROWINGS):
        trial = (best + (high if high - best > best - low else low)) / 2
        trial = fmpq(trial.floor()) if whole else trial
        if trial in (low, best, high):
            break
        if (size := margin_at(trial)) < least:
            low, high = (best, high) if trial > best else (low, best)
            best, least = trial, size
        else:
            low, high = (low, trial) if trial > best else (trial, high)
    return best


def _simplifications(value: fmpq) -> Iterator[Any]:
    """Closed forms that the value may stand for, then its roundings, and itself."""
    for shape, inverse in _SHAPES:
        with ctx.workprec(PRECISIONS[0]):
            inner = approximately(inverse(arb(value)))
        if inner is not None:
            simple = fmpq(*Fraction(int(inner.p), int(inner.q)).limit_denominator(10**5).as_integer_ratio())
            if simple and abs(simple - inner) < fmpq(1, 10**16) and abs(simple) < 10**6:
                yield shape(simple)
    yield from (fmpq((value * 10**digits).round(), 10**digits) for digits in (2, 4, 8, 12, 16))
    yield value
