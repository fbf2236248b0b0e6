"""Proofs in one step: by assumption, by logic, by evaluation, or by z3 with hints and facts chosen for it."""

from collections.abc import Collection, Iterator
from functools import lru_cache, partial
from typing import Any

from flint import fmpq

from checks.deciding.budget import attempt, interruptible
from checks.deciding.prove.facts import STRONGEST, Facts
from checks.deciding.prove.hints import Hints, hints_from
from checks.deciding.refute.search import looks_true
from checks.deciding.shapes import (
    has_unknowns,
    polynomial_of,
)
from checks.kernel.algebra import is_applied
from checks.kernel.arithmetic import Problem
from checks.kernel.checking import Proof
from checks.kernel.evaluation import settled
from checks.kernel.formulas import FALSE, at_most, conflict, conjuncts, negation
from checks.kernel.normal import forms_with
from checks.kernel.polynomials import term_of
from checks.kernel.rules import Citation, Sequent, arithmetic_problem
from checks.kernel.table import PI
from checks.kernel.terms import (
    BINDERS,
    INTEGER,
    REAL,
    OutOfReach,
    Term,
    parts,
    rebuilt,
)

SECONDS = 0.25
SECONDS_FOR_A_SIGN = 0.1
SECONDS_TO_PREPARE = 3

# Each question to z3 takes some 20 MB, which glibc would give back to the system and fault in again, for a third of
# the prover's time. Once it has seen a block of this size freed, it keeps twice as much.
bytes(31 * 2**20)


def by_logic(sequent: Sequent) -> Proof | None:
    """A proof by the connectives alone, from only those hypotheses that it needs."""
    used = conflict([*sequent.hypotheses, negation(sequent.goal)])
    return None if used is None else _among(sequent, used, Proof("logic"))


def direct(sequent: Sequent, seconds: float = SECONDS) -> Proof | None:
    if FALSE in sequent.hypotheses or set(conjuncts(sequent.goal)) <= set(sequent.hypotheses):
        return Proof("assumption")
    if proof := by_logic(sequent):
        return proof
    if not sequent.goal.free and not has_unknowns(sequent.goal):
        truth, by_balls = attempt(SECONDS_TO_PREPARE, lambda: settled(sequent.goal, {})) or (None, False)
        if truth:
            # A proof by algebra is the better evidence, if it comes easily.
            by_algebra = _by_z3(Sequent((), sequent.goal), SECONDS_FOR_A_SIGN, 0) if by_balls else None
            return _among(sequent, (), by_algebra) or Proof("evaluate")
    relevant = _relevant(sequent)
    return _among(sequent, relevant, _by_z3(Sequent(relevant, sequent.goal), seconds, STRONGEST))


@lru_cache(maxsize=8192)
def by_algebra(sequent: Sequent, seconds: float = SECONDS) -> Proof | None:
    """By z3 with no facts at all: each function's value is just an unknown."""
    problem = attempt(SECONDS_TO_PREPARE, lambda: arithmetic_problem(sequent, frozenset(), ()), unless=(OutOfReach,))
    is_proved = problem and _solved(problem, seconds, integers=False)[0] is False
    return Proof("arithmetic", (frozenset(), (), False)) if is_proved else None


def follows(sequent: Sequent, formula: Term, seconds: float = SECONDS) -> bool:
    asked = sequent.to_show(formula)
    return looks_true(asked) and direct(asked, seconds) is not None


def _among(sequent: Sequent, kept: Collection[Term], proof: Proof | None) -> Proof | None:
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
        prepared = attempt(SECONDS_TO_PREPARE, partial(_problem, sequent, hints, strength), unless=(OutOfReach,))
        if prepared is None:
            return
        if prepared[0] != told:
            told, problem = prepared
            if strength == 1 and (proof := _by_signs_of_waves(sequent, hints, told, seconds)):
                yield proof, {}
            possible, model = _solved(problem, seconds, integers=False)
            yield (Proof("arithmetic", (hints, told, False)) if possible is False else None), model
            if not possible:
                break
    if any(atom.sort == INTEGER and not _is_whole(value) for atom, value in model.items()):
        told, problem = _problem(sequent, hints, 0)
        possible, model = _solved(problem, seconds, integers=True)
        yield (Proof("arithmetic", (hints, told, True)) if possible is False else None), model


def _by_signs_of_waves(sequent: Sequent, hints: Hints, told: tuple[Citation, ...], seconds: float) -> Proof | None:
    """With several angles, the other facts about sines keep z3 from seeing what their signs alone settle."""
    fewer = tuple(each for each in told if each[:2] != ("fact", "sin") or each[2].startswith("sign"))
    if fewer == told or PI not in parts(*sequent.hypotheses):
        return None
    possible, _ = _solved(arithmetic_problem(sequent, hints, fewer), seconds, integers=False)
    return Proof("arithmetic", (hints, fewer, False)) if possible is False else None


def _is_whole(value: Any) -> bool:
    return isinstance(value, fmpq) and value.q == 1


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


def _is_shown(hypotheses: tuple[Term, ...], sign: Term, of: Term) -> bool:
    # The norm brings the fact that its square is nonnegative.
    about = (at_most(0, of),) if of.op == "norm" else ()
    asked = Sequent(tuple(each for each in hypotheses if each.op not in BINDERS), sign)
    asked = Sequent((*_relevant(asked), *about), sign)
    return looks_true(asked) and _by_z3(asked, SECONDS_FOR_A_SIGN, 0) is not None


def hints_for(sequent: Sequent, *, by_z3: bool = True) -> Hints:
    return hints_from(sequent, _is_shown if by_z3 else None)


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
