"""Choosing the lemmas that z3 is told. The higher the strength, the more they cost it."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache, lru_cache
from inspect import signature
from itertools import combinations, product

from checks.deciding.shapes import gap, operator_of, polynomial_of, rational_value, unfolded_parts
from checks.deciding.solving import simplified
from checks.kernel.algebra import is_applied
from checks.kernel.formulas import TESTS, is_finite_range
from checks.kernel.polynomials import constant_of, term_of
from checks.kernel.rules import Citation, cited
from checks.kernel.table import HALF, PI, log, row_of
from checks.kernel.terms import INTEGER, VECTOR, OutOfReach, Term, number, parts

STRONGEST = 3
BITS_OF_CONSTANTS = 80
MOST_ARGUMENTS_PAIRED = 9
WIDEST_SHIFT = 8


@cache
def _named(function: str, arity: int, strength: int) -> list[str]:
    facts = row_of(function).facts.items()
    return [
        name for name, (cost, fact) in facts if cost <= min(strength, 2) and len(signature(fact).parameters) == arity
    ]


def _distinct(terms: Iterable[Term], hints: frozenset[Term]) -> list[Term]:
    """One for each normal form but 0."""
    forms = ((polynomial_of(term, hints), term) for term in terms)
    return list({frozenset(form.items()): term for form, term in reversed(list(forms)) if form}.values())[::-1]


@lru_cache(maxsize=2**14)
def _as_an_integer(term: Term, hints: frozenset[Term]) -> Term | None:
    """Its normal form, if that is an integer and no definite one."""
    form = polynomial_of(term, hints)
    if not form or constant_of(form) is not None:
        return None
    normal = term_of(form)
    return normal if normal.sort == INTEGER else None


def is_constant(term: Term) -> bool:
    return not term.free and not any(part.op == "call" for part in parts(term))


def _with_one_start(first: Term, second: Term) -> Iterator[Citation]:
    """Two ranges that start apart: the same terms from another index, or the same number of terms."""
    lead = rational_value(second.args[1] - first.args[1])
    if lead and first.args[0] is second.args[0] and abs(lead) <= WIDEST_SHIFT:
        earlier, later = (first, second) if lead > 0 else (second, first)
        yield "split_range", earlier, later.args[1] - 1
    elif rational_value(first.args[2] - first.args[1] - second.args[2] + second.args[1]) == 0:
        yield "shift_range", first, first.args[1] - second.args[1], 1


class Facts:
    """What can be said of some formulas, and of the atoms of their normal forms."""

    def __init__(self, formulas: Sequence[Term], atoms: Iterable[Term], hints: frozenset[Term]) -> None:
        self._atoms, self._hints = list(atoms), hints
        self._written = unfolded_parts(*formulas)
        self._parts = list(dict.fromkeys([*self._written, *unfolded_parts(*self._atoms)]))

    def up_to(self, strength: int) -> list[Citation]:
        families = (
            self._of_functions,
            self._of_powers,
            self._of_gammas,
            self._of_angles,
            self._of_arctangents,
            self._of_vectors,
        )
        found = [*self._of_constants(), *self._of_integers(), *self._of_operators(), *self._congruences()]
        return list(dict.fromkeys([*found, *(citation for family in families for citation in family(strength))]))

    def _applications(self, *functions: str) -> list[Term]:
        return [part for part in self._parts if is_applied(part, *functions)]

    def _exponents(self) -> Iterator[Term]:
        for part in self._parts:
            if is_applied(part, "exp", "log"):
                yield part.args[0] if part.data == "exp" else part
            elif is_applied(part, "power") and rational_value(part.args[1]) is None:
                yield from (part.args[1] * log(part.args[0]), log(part.args[0]))
        # A root is tied to its logarithm only where there is one.
        logarithms = {part.args[0] for part in self._atoms if is_applied(part, "log")}
        for part in self._applications("power"):
            is_root = part.args[1].op == "number" and part.args[1].sort != INTEGER
            if is_root and logarithms and not logarithms.isdisjoint(parts(simplified(log(part.args[0])))):
                yield part.args[1] * log(part.args[0])

    def _of_functions(self, strength: int) -> Iterator[Citation]:
        arguments: dict[str, list[Term]] = {"exp": list(self._exponents())}
        for part in self._parts:
            if part.op == "apply" and len(part.args) == 1:
                arguments.setdefault("sin" if part.data == "cos" else part.data, []).append(part.args[0])
        for function, listed in arguments.items():
            places = _distinct(listed, self._hints)
            for place in places:
                if not is_constant(place) or function in ("floor", "gamma"):
                    yield from (("fact", function, name, place) for name in _named(function, 1, strength))
            for pair in combinations(places[:MOST_ARGUMENTS_PAIRED], 2):
                if not all(map(is_constant, pair)):
                    yield from (("fact", function, name, *pair) for name in _named(function, 2, strength))
            yield from (("fact", function, name) for name in _named(function, 0, strength) if places)

    def _of_powers(self, strength: int) -> Iterator[Citation]:
        powers = [part for part in self._applications("power") if rational_value(part.args[1]) is None]
        opaque = [power for power in powers if power in self._atoms]
        for power in powers:
            names = _named("power", 2, strength) if power in opaque else (["Bernoulli"] if strength > 0 else [])
            yield from (("fact", "power", name, *power.args) for name in names if name != "of integers")
            if power.args[0].sort == power.args[1].sort == INTEGER and self._applications("floor"):
                yield "fact", "power", "of integers", *power.args
        for first, second in combinations(opaque, 2):
            if first.args[0] is second.args[0]:
                step = rational_value(second.args[1] - first.args[1])
                orders = [(first, second), (second, first)]
                if step:
                    orders = orders[:1] if step > 0 else orders[1:]
                for lower, higher in orders:
                    yield "fact", "power", "exponents add", *lower.args, higher.args[1] - lower.args[1]
        for atom in self._atoms:
            if is_applied(atom, "binomial"):
                yield from (("fact", "binomial", name, *atom.args) for name in _named("binomial", 2, strength))
                if (
                    atom.args[1].op == "number"
                    and atom.args[1].sort == INTEGER
                    and 0 <= atom.args[1].data <= WIDEST_SHIFT
                ):
                    yield "fact", "binomial", "first", atom.args[0]
                    yield from (
                        ("fact", "binomial", "next", atom.args[0], number(k)) for k in range(int(atom.args[1].data))
                    )

    def _of_gammas(self, strength: int) -> Iterator[Citation]:
        places = [atom.args[0] for atom in self._atoms if is_applied(atom, "gamma")]
        if HALF in places:
            yield "fact", "gamma", "at a half"
        for first, second in combinations(places, 2):
            for s, t in ((first, second), (second, first)):
                shift = rational_value(t - s)
                if shift is not None and 0 < shift <= WIDEST_SHIFT:
                    fraction = shift - shift.floor()
                    yield from (("fact", "gamma", "recurrence", s + fraction + k) for k in range(int(shift.floor())))
                    if strength and fraction:
                        yield "fact", "gamma", "Wendel", s, s + fraction
                if (excess := rational_value(t - 2 * s)) is not None and excess.q == 1:
                    yield "fact", "gamma", "duplication", s
            if (both := rational_value(first + second)) is not None and both == 1:
                yield "fact", "gamma", "reflection", first

    def _of_angles(self, strength: int) -> Iterator[Citation]:
        angles = _distinct((atom.args[0] for atom in self._applications("sin", "cos")), self._hints)
        for angle in angles:
            if simplified(angle / PI).sort == INTEGER and not is_constant(angle):
                yield from (("fact", "sin", name, angle) for name in ("zeros", "full turns"))
        bounds = [gap(part) for part in self._written if part.op in ("<", "<=") and PI in parts(part)]
        for angle, bound in product(angles if strength else (), bounds):
            # A bound such as 3π < x gives the signs over the half turn that starts there.
            if any((turns := rational_value((angle + s * bound) / PI)) and (2 * turns).q == 1 for s in (1, -1)):
                yield from (("fact", "sin", name, bound) for name in ("sign", "sign of the cosine"))
        plain = [
            angle
            for angle in angles
            if any(is_applied(atom, "sin", "cos") and atom.args[0] is angle for atom in self._atoms)
        ]
        for first, second in combinations(plain, 2):
            for s, t in ((first, second), (second, first)):
                if (ratio := rational_value(t / s)) is not None and ratio.q == 1 and ratio > 1:
                    yield from (("fact", "sin", name, s, t - s) for name in ("addition", "addition of cosines"))

    def _of_arctangents(self, strength: int) -> Iterator[Citation]:
        for tangent in (atom.args[0] for atom in self._atoms if is_applied(atom, "atan")):
            if self._applications("sin", "cos") or is_constant(tangent):
                yield "fact", "atan", "sides", tangent
            if is_constant(tangent):
                yield from (("fact", "atan", "inverse", PI / turns) for turns in (3, 4, 6))
            if strength and len(self._applications("atan")) > 1:
                yield from (("fact", "atan", "reciprocal", sign * tangent) for sign in (1, -1))

    def _of_vectors(self, strength: int) -> Iterator[Citation]:
        pairings = [part for part in self._written if part.op in ("inner", "norm")]
        equations = [gap(part) for part in self._written if part.op in TESTS and part.args[0].sort == VECTOR]
        sides = _distinct([*(side for pairing in pairings for side in pairing.args), *equations], self._hints)
        basis = list(dict.fromkeys(side for atom in self._atoms if atom.op == "inner" for side in atom.args))
        yield from (("gram", side) for side in sides)
        if strength >= 1:
            yield from (("gram", *pairing.args) for pairing in pairings if pairing.op == "inner")
            yield from (("gram", side, other) for side in equations for other in basis)
            yield from (("gram", *pair) for pair in combinations(basis, 2))
        if strength >= 2:
            yield from (("gram", *pair) for pair in combinations(sides, 2))
        if strength >= 3 and len(basis) == 3:
            yield "gram", *basis

    def _of_constants(self) -> Iterator[Citation]:
        if self._applications("is_rational"):
            yield "fact", "pi", "irrational"
        for atom in self._atoms:
            if is_constant(atom) and atom.op != "if" and not (is_applied(atom, "abs") and atom.args[0].op == "number"):
                citation = ("constant_bounds", atom, BITS_OF_CONSTANTS)
                try:
                    cited(citation)
                except OutOfReach:
                    continue
                yield citation

    def _of_integers(self) -> Iterator[Citation]:
        floors = [atom for atom in self._atoms if is_applied(atom, "floor")]
        gaps = [gap(part) for part in self._parts if part.op in TESTS and part.args[0].sort != VECTOR]
        gaps += [part.args[0] for part in self._applications("abs")]
        differences = (first - second for first, second in combinations(floors, 2))
        for value in (*self._atoms, *gaps, *differences):
            if (normal := _as_an_integer(value, self._hints)) is not None:
                yield "integer_gap", normal

    def _of_operators(self) -> Iterator[Citation]:
        for part in self._written:
            if part.op == "tends" and part.data.sign:
                yield "one_value", operator_of(part)
        ranges = [part for part in self._parts if is_finite_range(part)]
        for first, second in combinations(ranges, 2):
            if (first.op, *first.args[:2]) == (second.op, *second.args[:2]):
                extra = rational_value(first.args[2] - second.args[2])
                if extra is not None and 0 < abs(extra) <= WIDEST_SHIFT:
                    longer, shorter = (first, second) if extra > 0 else (second, first)
                    yield "split_range", longer, shorter.args[2]
            elif first.op == second.op and first.args[1].sort == second.args[1].sort == INTEGER:
                yield from _with_one_start(first, second)

    def _congruences(self) -> Iterator[Citation]:
        def family(atom: Term) -> object:
            sorts = tuple(part.sort == VECTOR for part in atom.args)
            return atom.op, atom.data, sorts, atom.args[0] if operator_of(atom) is not None else None

        unknown = [part for part in self._parts if part.op == "call"]
        others = (
            a
            for a in self._atoms
            if operator_of(a) is not None or is_applied(a, "gamma", "binomial", "zeta", "si", "power")
        )
        for first, second in combinations(_distinct([*unknown, *others], self._hints), 2):
            if family(first) != family(second):
                continue
            pairs = [(a, b) for a, b in zip(first.args, second.args, strict=False) if a is not b]
            are_alike = all(max(a.sort, b.sort) <= VECTOR for a, b in pairs)
            if are_alike and not any(a.sort != VECTOR and rational_value(a - b) for a, b in pairs):
                yield "congruence", first, second
