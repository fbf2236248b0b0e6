"""The last step of a chain: z3, on the hypotheses that hold no quantifier."""

from collections.abc import Callable
from typing import TypeAlias

from checks.deciding.derive.facts import atoms_in, is_quantified
from checks.deciding.prove.direct import by_algebra, by_logic, direct
from checks.deciding.prove.plans import (
    DIRECT,
    generalised,
    keeping,
    rewriting,
)
from checks.deciding.prove.prover import Prover
from checks.deciding.shapes import has, rational_value
from checks.kernel.algebra import is_applied
from checks.kernel.checking import Proof
from checks.kernel.formulas import (
    FALSE,
    TRUE,
    folded,
    is_finite_range,
)
from checks.kernel.normal import forms_with
from checks.kernel.rules import Sequent
from checks.kernel.terms import (
    REAL,
    Term,
    fresh,
    node,
    outer_parts,
    replaced,
)

Method: TypeAlias = Callable[[Sequent], Proof | None]


def by_z3(sequent: Sequent, *, is_hasty: bool = False) -> Proof | None:
    """By z3, from the hypotheses that hold no quantifier. In haste it is told nothing of the functions."""
    plain = tuple(each for each in sequent.hypotheses if not is_quantified(each))
    if atoms_in(sequent.goal) or sequent.goal is FALSE:
        tries: list[tuple[Method, tuple[Term, ...]]] = [(_by_algebra, plain)]
    else:
        tries = [(direct, tuple(each for each in plain if not atoms_in(each) and not has(each, is_a_wave)))]
    for method, kept in dict.fromkeys(tries if is_hasty else [*tries, (direct, plain)]):
        if proof := method(Sequent(kept, sequent.goal)):
            dropped = tuple(each for each in sequent.hypotheses if each not in kept)
            return Proof("forget", dropped, (proof,)) if dropped else proof
    return None


def is_long(operation: Term) -> bool:
    """Whether it is a finite sum that cannot be written out."""
    return is_finite_range(operation) and rational_value(operation.args[2] - operation.args[1]) is None


def is_a_wave(part: Term) -> bool:
    return is_applied(part, "sin", "cos")


def is_a_sign(formula: Term) -> bool:
    """Enough to show that a denominator in an angle is not zero."""
    return formula.op in ("<", "<=", "!=") and not has(formula, is_a_wave) and not atoms_in(formula)


def _by_algebra(sequent: Sequent) -> Proof | None:
    """With a variable for each sine, cosine and sum of them, which the normal form would expand."""
    first_at: dict[tuple[object, Term], Term] = {}
    waves = [x for x in outer_parts(*sequent.formulas) if is_a_wave(x) or (is_long(x) and has(x, is_a_wave))]

    def key(wave: Term) -> tuple[object, Term]:
        if is_a_wave(wave):
            signs = (1, -1) if wave.data == "cos" else (1,)
            return wave.data, min((_normal(sign * wave.args[0]) for sign in signs), key=lambda angle: angle.key)
        is_alone = sum(other.op == wave.op and other.args[1:] == wave.args[1:] for other in waves) == 1
        return wave.op, wave if is_alone else _normal(wave)

    firsts = {wave: first_at.setdefault(key(wave), wave) for wave in waves}
    if not firsts:
        return by_algebra(sequent)
    names: dict[Term, Term] = {}
    for wave in first_at.values():
        names[wave] = fresh(REAL, *sequent.formulas, *names.values())
    *hypotheses, goal = (folded(replaced(replaced(each, firsts), names)) for each in sequent.formulas)
    general = Sequent((), TRUE).to_show(goal, *hypotheses)
    if (proof := by_algebra(general)) is None:
        return None
    equations = [node("=", wave, first) for wave, first in firsts.items() if wave is not first]
    named = generalised(general, {x: wave for wave, x in names.items()}, proof)
    return _ByLogic().completed(sequent, rewriting(equations, keeping(is_a_sign, DIRECT), named))


def _normal(term: Term) -> Term:
    """Its normal form, wherever that holds."""
    forms = forms_with()
    return forms.apart(lambda: forms.term(term))[0]


class _ByLogic(Prover):
    def _direct(self, sequent: Sequent) -> Proof | None:
        return by_logic(sequent) or by_algebra(sequent) or direct(sequent)
