"""Choosing the hints that a normal form is made with. A wrong one costs a proof, and never a verdict."""

from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from typing import Any

from checks.deciding.shapes import factors_of, gap, is_evidently_positive, polynomial_of, rational_value, unfolded_parts
from checks.kernel.algebra import is_applied
from checks.kernel.formulas import FALSE, at_most, below, is_finite_range
from checks.kernel.normal import forms_with
from checks.kernel.polynomials import term_of
from checks.kernel.rules import Sequent
from checks.kernel.table import HALF, gamma
from checks.kernel.terms import (
    OutOfReach,
    Term,
    opened,
    outer_parts,
)

Hints = frozenset[Term]
Judge = Callable[[tuple[Term, ...], Term, Term], bool]
"""Whether some hypotheses give a sign to a factor of some term."""


def _with_bodies(terms: Iterable[Term]) -> list[Term]:
    """The parts, and those of the bodies of sums at a new index."""
    listed = list(terms)
    found = unfolded_parts(*listed)
    bodies = [opened(part, *listed)[1] for part in found if part.op in ("sum", "product")]
    return [*found, *(_with_bodies(bodies) if bodies else ())]


def hints_from(sequent: Sequent, is_shown: Judge | None) -> Hints:
    """The signs of the factors under roots, logarithms, powers and bars, and the lowest arguments of gamma."""
    hints: Hints = frozenset()
    variables = frozenset().union(*(formula.free for formula in sequent.formulas))
    found = _with_bodies(sequent.formulas)
    for part in sorted(found, key=_depth):
        is_power = is_applied(part, "power")
        if is_power and (order := rational_value(part.args[1])) is not None and order.q == 1:
            matters, argument = False, part.args[0] if order < 0 else None
        else:
            matters = is_power or is_applied(part, "log") or part.op == "norm"
            argument = part.args[0] if matters or is_applied(part, "abs") else None
        if argument is not None:
            square = part * part if part.op == "norm" else argument
            for factor in factors_of(square, hints):
                if factor.free <= variables:
                    hints |= _sign_hints(sequent.hypotheses, factor, hints, is_shown if matters else None, of=part)
    hints |= _gamma_hints(sequent, found, hints, is_shown)
    ranges = (part for part in outer_parts(*sequent.formulas) if is_finite_range(part))
    return hints | {part for part in ranges if unproved_conditions(sequent, part, hints)}


def unproved_conditions(sequent: Sequent, operation: Term, hints: Hints) -> list[Term]:
    """What the normal form of a sum needs throughout its range, which z3 cannot see into."""
    try:
        conditions = forms_with(hints).form(operation)[1]
    except OutOfReach:
        return [FALSE]
    return [each for each in conditions if each.op == "every" and each not in sequent.hypotheses]


@lru_cache(maxsize=2**14)
def _depth(term: Term) -> int:
    return 1 + max(map(_depth, term.args), default=0)


def _sign_hints(hypotheses: tuple[Term, ...], factor: Term, hints: Hints, is_shown: Judge | None, *, of: Term) -> Hints:
    if factor.op == "number" or is_evidently_positive(factor, hints):
        return frozenset()
    candidates = (below(0, factor), below(factor, 0), at_most(0, factor), at_most(factor, 0))
    for candidate in candidates[:2]:
        if _is_evident(hypotheses, candidate):
            return frozenset([candidate])
    for candidate in candidates:
        if _is_evident(hypotheses, candidate) or (is_shown and is_shown(hypotheses, candidate, of)):
            return frozenset([candidate])
    return frozenset()


@lru_cache(maxsize=2**14)
def _is_evident(hypotheses: tuple[Term, ...], sign: Term) -> bool:
    """Whether the gap is a hypothesis's and a constant, or a sum of products of variables that are bounded below."""
    wanted, is_strict = gap(sign), sign.op == "<"
    if (form := polynomial_of(wanted)) is None:
        return False
    for hypothesis in hypotheses:
        if hypothesis.op in ("<", "<=") and hypothesis.free == sign.free and (known := polynomial_of(gap(hypothesis))):
            monomial = next((each for each in form if each and each in known), None)
            if monomial is not None and (ratio := form[monomial] / known[monomial]) > 0:
                excess = rational_value(wanted - ratio * gap(hypothesis))
                if excess is not None and (excess > 0 or (excess == 0 and (hypothesis.op == "<" or not is_strict))):
                    return True
    if len(form) < 2 or min(form.values()) < 0:
        return False

    def is_signed(monomial: Any, relation: Any) -> bool:
        return all(is_applied(atom, "exp") or _is_evident(hypotheses, relation(0, atom)) for atom, _ in monomial)

    is_nonnegative = all(is_signed([p for p in monomial if p[1] % 2], at_most) for monomial in form)
    return is_nonnegative and (not is_strict or any(is_signed(monomial, below) for monomial in form))


def _gamma_hints(sequent: Sequent, found: Sequence[Term], hints: Hints, is_shown: Judge | None) -> Hints:
    places = [part.args[0] for part in found if is_applied(part, "gamma")]
    for n, k in (part.args for part in found if is_applied(part, "binomial")):
        places += [n + 1, k + 1, n - k + 1]
    halves = [
        s
        for s in places
        for t in places
        if s.free and (excess := rational_value(t - 2 * s)) is not None and excess.q == 1
    ]
    places += [other for s in halves for other in (s + HALF, 2 * s)]
    lowest: list[Term] = []
    for place in places:
        if (value := rational_value(place)) is not None:
            place = place - value.floor()
        if (form := polynomial_of(place, hints)) and place.free <= frozenset().union(
            *(f.free for f in sequent.formulas)
        ):
            place = term_of(forms_with(hints).apart(lambda: forms_with(hints).canonical(form))[0])
            positive = below(0, place)
            if (
                not place.free
                or _is_evident(sequent.hypotheses, positive)
                or (is_shown and is_shown(sequent.hypotheses, positive, place))
            ):
                lowest.append(place)
    above = {
        t for s in lowest for t in lowest if (shift := rational_value(t - s)) is not None and shift.q == 1 and shift > 0
    }
    return frozenset(gamma(place) for place in lowest if place not in above)
