"""Values for the variables of a fact about all values, from the terms that occur."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import permutations

from checks.deciding.derive.facts import Fact, has_geometry
from checks.deciding.shapes import operator_of, polynomial_of
from checks.deciding.solving import coefficients, simplified
from checks.kernel.polynomials import term_of
from checks.kernel.terms import BINDERS, FORMULA, INTEGER, REAL, VECTOR, Term, instance, parts, variable

MOST_OPERANDS_PERMUTED = 3

Values = dict[Term, Term]


@lru_cache(maxsize=2**14)
def applications(formula: Term) -> tuple[Term, ...]:
    """Its parts that are no mere arithmetic or logic, under binders too. A gradient brings its function's value."""
    found = []
    for part in parts(formula):
        part = part if (operation := operator_of(part)) is None else operation
        if part.op in ("call", "apply", "norm", "inner") or (part.op in BINDERS and part.sort != FORMULA):
            found.append(part)
        if part.op == "gradient" and not part.loose:
            found += applications(instance(part, part.args[1]))
    return tuple(dict.fromkeys(found))


def arguments(application: Term) -> list[Term]:
    """Those of an unknown function, and the ends of an operator."""
    if application.op not in (*BINDERS, "call"):
        return []
    given = application.args if application.op == "call" else application.args[1:]
    return [argument for argument in given if not argument.loose and argument.sort <= VECTOR]


def head(application: Term) -> tuple[object, ...]:
    return application.op, application.data, len(application.args)


class Rule:
    """A fact about all values, opened."""

    def __init__(self, fact: Fact) -> None:
        self.fact, self.body = fact, fact.formula
        self.variables: list[Term] = []
        while self.body.op == "every":
            self.variables.append(variable(f"\N{NULL}any {len(self.variables)}", self.body.data.sort))
            self.body = instance(self.body, self.variables[-1])
        self.vectors = sum(x.sort == VECTOR for x in self.variables)
        moving = [part for part in applications(self.body) if not part.free.isdisjoint(self.variables)]
        of_unknowns = [part for part in moving if part.op == "call" or part.op in BINDERS]
        covered = {x for part in of_unknowns for x in part.free}
        uncovered = set(self.variables) - covered
        others = (part for part in moving if part not in of_unknowns and part.free & uncovered)
        self.patterns = of_unknowns + [part for part in others if part.op != "apply" or not has_geometry(part)]
        self.arguments = list(
            dict.fromkeys(x for part in of_unknowns for x in arguments(part) if not x.free.isdisjoint(self.variables))
        )

    def mixes_a_point_with_itself(self, values: Values) -> bool:
        """As (1 − t)x + tx does, which only gives an old point a new name."""
        for argument in (each for each in self.arguments if each.op == "add" and each.sort == VECTOR):
            points = [values[x] for x in argument.free if x in values and x.sort == VECTOR]
            if len(set(points)) < len(points):
                return True
        return False

    def matches(self, present: Mapping[tuple[object, ...], Iterable[Term]]) -> Iterator[Values]:
        """Values for some of the variables, at which a pattern, or as much of it as can be judged, is present."""
        for pattern in self.patterns:
            for term in present.get(head(pattern), ()):
                if pattern.op == "call":
                    pairs = [pair for pair in zip(pattern.args, term.args, strict=True) if not pair[0].loose]
                    yield from self._all_matched(pairs, {})
                else:
                    yield from self._matched(pattern, term, {})

    def _all_matched(self, pairs: Sequence[tuple[Term, Term]], values: Values) -> Iterator[Values]:
        if not pairs:
            yield values
            return
        for more in self._matched(*pairs[0], values):
            yield from self._all_matched(pairs[1:], more)

    def _matched(self, pattern: Term, term: Term, values: Values) -> Iterator[Values]:
        open_ends = [x for x in self.variables if x in pattern.free]
        if not open_ends:
            # Two numbers or vectors that look different may yet be equal.
            if pattern is term or not (pattern.loose or term.loose):
                yield values
        elif pattern.op == "variable":
            fits = term.sort == pattern.sort or (term.sort, pattern.sort) == (INTEGER, REAL)
            if fits and not term.loose and values.get(pattern, term) is term:
                yield {**values, pattern: term}
        elif pattern.op in ("add", "multiply") and (solved := _solution(pattern, term, open_ends)) is not None:
            yield from self._matched(open_ends[0], solved, values)
        elif head(pattern) == head(term):
            is_unordered = pattern.op in ("add", "multiply", "inner") and len(term.args) <= MOST_OPERANDS_PERMUTED
            for order in permutations(term.args) if is_unordered else [term.args]:
                pairs = list(zip(pattern.args, order, strict=True))
                if not is_unordered or all(a is b for a, b in pairs if a.free.isdisjoint(self.variables)):
                    yield from self._all_matched(pairs, values)


def _solution(pattern: Term, term: Term, open_ends: Sequence[Term]) -> Term | None:
    """The value of the one variable, if the pattern is linear in it."""
    if len(open_ends) > 1 or pattern.loose or term.loose or term.sort > VECTOR:
        return None
    if (pattern.sort == VECTOR) != (term.sort == VECTOR) or (open_ends[0].sort == VECTOR) != (term.sort == VECTOR):
        return None
    return _solved(pattern, term, open_ends[0])


@lru_cache(maxsize=2**12)
def _solved(pattern: Term, term: Term, x: Term) -> Term | None:
    by_exponent = coefficients(polynomial_of(term - pattern) or {}, x)
    if not {1} <= by_exponent.keys() <= {0, 1}:
        return None
    slope, rest = term_of(by_exponent[1]), term_of(by_exponent.get(0, {}), x.sort)
    return None if x in slope.free | rest.free else simplified(-rest / slope)
