"""Proofs in one step: by assumption, by evaluation, or by z3 with hints and facts chosen for it."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import Any

from checks.deciding.budget import attempt, interruptible
from checks.deciding.prove.facts import STRONGEST, Facts
from checks.deciding.refute.search import looks_true
from checks.deciding.shapes import (
    factors_of,
    gap,
    has_unknowns,
    is_evidently_positive,
    outer_parts,
    polynomial_of,
    rational_value,
    unfolded_parts,
)
from checks.kernel.algebra import is_applied
from checks.kernel.arithmetic import Problem
from checks.kernel.checking import Proof
from checks.kernel.evaluation import settled
from checks.kernel.formulas import FALSE, at_most, below, conjuncts, is_finite_range
from checks.kernel.normal import forms_with
from checks.kernel.polynomials import term_of
from checks.kernel.rules import Citation, Sequent, arithmetic_problem
from checks.kernel.table import HALF, gamma
from checks.kernel.terms import (
    BINDERS,
    INTEGER,
    REAL,
    OutOfReach,
    Term,
    opened,
    parts,
    rebuilt,
)

SECONDS = 0.25
SECONDS_FOR_A_SIGN = 0.1
SECONDS_TO_PREPARE = 3

Hints = frozenset[Term]


def direct(sequent: Sequent, seconds: float = SECONDS) -> Proof | None:
    if FALSE in sequent.hypotheses or set(conjuncts(sequent.goal)) <= set(sequent.hypotheses):
        return Proof("assumption")
    if not sequent.goal.free and not has_unknowns(sequent.goal):
        truth, by_balls = attempt(SECONDS_TO_PREPARE, lambda: settled(sequent.goal, {})) or (None, False)
        if truth:
            # A proof by algebra is the better evidence, if it comes easily.
            by_algebra = _by_z3(Sequent((), sequent.goal), SECONDS_FOR_A_SIGN, 0) if by_balls else None
            return _among(sequent, (), by_algebra) or Proof("evaluate")
    relevant = _relevant(sequent)
    return _among(sequent, relevant, _by_z3(Sequent(relevant, sequent.goal), seconds, STRONGEST))


def follows(sequent: Sequent, formula: Term, seconds: float = SECONDS) -> bool:
    asked = sequent.to_show(formula)
    return looks_true(asked) and direct(asked, seconds) is not None


def _among(sequent: Sequent, kept: Sequence[Term], proof: Proof | None) -> Proof | None:
    dropped = tuple(each for each in sequent.hypotheses if each not in kept)
    return Proof("forget", dropped, (proof,)) if proof and dropped else proof


@lru_cache(maxsize=2**14)
def _unknowns(formula: Term) -> frozenset[object]:
    return formula.free | {part.data.base for part in parts(formula) if part.op in ("call", "smooth")}


def _relevant(sequent: Sequent) -> tuple[Term, ...]:
    """The hypotheses that share a variable or function with the goal, through others if need be."""
    reached, size = set(_unknowns(sequent.goal)), -1
    while reached and len(reached) != size:
        size = len(reached)
        reached.update(*(_unknowns(each) for each in sequent.hypotheses if not reached.isdisjoint(_unknowns(each))))
    is_connected = (not (reached and _unknowns(each)) or reached & _unknowns(each) for each in sequent.hypotheses)
    return tuple(each for each, kept in zip(sequent.hypotheses, is_connected, strict=True) if kept)


@lru_cache(maxsize=8192)
def _by_z3(sequent: Sequent, seconds: float, strongest: int) -> Proof | None:
    return next((proof for proof, _ in answers(sequent, seconds, strongest) if proof), None)


def answers(
    sequent: Sequent, seconds: float, strongest: int = STRONGEST
) -> Iterator[tuple[Proof | None, dict[Term, Any]]]:
    """What z3 says with ever more facts: a proof, or values of the atoms that speak against one."""
    hints = attempt(SECONDS_TO_PREPARE, lambda: hints_for(sequent, by_z3=strongest > 0)) or frozenset()
    told: tuple[Citation, ...] | None = None
    model: dict[Term, Any] = {}
    for strength in range(strongest + 1):
        prepared = attempt(SECONDS_TO_PREPARE, lambda: _problem(sequent, hints, strength), unless=(OutOfReach,))  # noqa: B023
        if prepared is None:
            return
        if prepared[0] != told:
            told, problem = prepared
            possible, model = _solved(problem, seconds, integers=False)
            yield (Proof("arithmetic", (hints, told, False)) if possible is False else None), model
            if not possible:
                break
    if any(
        atom.sort == INTEGER and not value.sexpr().strip("(-) ").removesuffix(".0").isdigit()
        for atom, value in model.items()
    ):
        told, problem = _problem(sequent, hints, 0)
        possible, model = _solved(problem, seconds, integers=True)
        yield (Proof("arithmetic", (hints, told, True)) if possible is False else None), model


def _solved(problem: Problem, seconds: float, *, integers: bool) -> tuple[bool | None, dict[Term, Any]]:
    return attempt(seconds, lambda: problem.solved(integers=integers, watch=interruptible)) or (None, {})


def _problem(sequent: Sequent, hints: Hints, strength: int) -> tuple[tuple[Citation, ...], Problem]:
    """The facts that define one atom may bring in others, which then get the cheapest facts too."""
    problem = arithmetic_problem(sequent, hints, ())
    citations: tuple[Citation, ...] = ()
    for level in (0, 0, strength, 0) if strength else (0, 0):
        if problem.whole is False:
            break
        more = tuple(dict.fromkeys([*citations, *Facts(sequent.formulas, problem.exponents, hints).up_to(level)]))
        if more != citations:
            citations, problem = more, arithmetic_problem(sequent, hints, more)
    return citations, problem


def _with_bodies(terms: Iterable[Term]) -> list[Term]:
    """The parts, and those of the bodies of sums at a new index."""
    listed = list(terms)
    found = unfolded_parts(*listed)
    bodies = [opened(part, *listed)[1] for part in found if part.op in ("sum", "product")]
    return [*found, *(_with_bodies(bodies) if bodies else ())]


def hints_for(sequent: Sequent, *, by_z3: bool = True) -> Hints:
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
                    hints |= _sign_hints(sequent.hypotheses, factor, hints, by_z3=by_z3 and matters, of=part)
    hints |= _gamma_hints(sequent, found, hints, by_z3=by_z3)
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


def _sign_hints(hypotheses: tuple[Term, ...], factor: Term, hints: Hints, *, by_z3: bool, of: Term) -> Hints:
    if factor.op == "number" or is_evidently_positive(factor, hints):
        return frozenset()
    candidates = (below(0, factor), below(factor, 0), at_most(0, factor), at_most(factor, 0))
    for candidate in candidates[:2]:
        if _is_evident(hypotheses, candidate):
            return frozenset([candidate])
    for candidate in candidates:
        if _is_evident(hypotheses, candidate) or (by_z3 and _is_shown(hypotheses, candidate, of)):
            return frozenset([candidate])
    return frozenset()


def _is_shown(hypotheses: tuple[Term, ...], sign: Term, of: Term) -> bool:
    # The norm brings the fact that its square is nonnegative.
    about = (at_most(0, of),) if of.op == "norm" else ()
    asked = Sequent(tuple(each for each in hypotheses if each.op not in BINDERS), sign)
    asked = Sequent((*_relevant(asked), *about), sign)
    return looks_true(asked) and _by_z3(asked, SECONDS_FOR_A_SIGN, 0) is not None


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


def _gamma_hints(sequent: Sequent, found: Sequence[Term], hints: Hints, *, by_z3: bool) -> Hints:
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
                or (by_z3 and _is_shown(sequent.hypotheses, positive, place))
            ):
                lowest.append(place)
    above = {
        t for s in lowest for t in lowest if (shift := rational_value(t - s)) is not None and shift.q == 1 and shift > 0
    }
    return frozenset(gamma(place) for place in lowest if place not in above)


def tidied(sequent: Sequent, term: Term, *, together: bool = False) -> Term:
    """The normal form, with no bars round what has a known sign. It equals the term wherever the hypotheses hold."""
    hints = hints_for(sequent.to_show(at_most(0, term)) if term.sort <= REAL else sequent)
    forms = forms_with(hints)
    if (form := polynomial_of(term, hints)) is None:
        return term

    def unbarred(part: Term, _: int) -> Term | None:
        if is_applied(part, "abs") and not part.loose:
            inner = part.args[0]
            if sign := 1 if inner.op == "number" else forms.apart(lambda: forms.sign(inner, strictly=False))[0]:
                return sign * rebuilt(inner, unbarred)
        return None

    return rebuilt(term_of(forms.apart(lambda: forms.canonical(form))[0] if together else form, term.sort), unbarred)
