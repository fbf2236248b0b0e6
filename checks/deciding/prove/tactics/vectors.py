"""Sequents about vectors, in as few vectors as they need."""

from flint import fmpq, fmpq_mat

from checks.deciding.prove.plans import Plans, generalised
from checks.deciding.prove.tactics.rewriting import substitution
from checks.deciding.shapes import polynomial_of, variables_in
from checks.kernel.formulas import TRUE
from checks.kernel.rules import Sequent
from checks.kernel.terms import BINDERS, ORIGIN, VECTOR, Term, outer_parts, parts, replaced, total


def redundancies(sequent: Sequent) -> tuple[dict[Term, Term], list[Term]]:
    """If x and y occur only as x − y, then x alone can take that value.

    Each vector that is needed, with the combination that it stands for; and the vectors that may be taken as zero.
    """
    named = [x for x in variables_in(*sequent.formulas) if x.sort == VECTOR]
    holders = [part for part in outer_parts(*sequent.formulas) if part.sort != VECTOR or part.op == "call"]
    rows: dict[object, list[fmpq]] = {}
    for holder in holders:
        sides = [holder.args[0] - holder.args[1]] if holder.op in ("=", "!=") else holder.args
        for side in (side for side in sides if side.sort == VECTOR and not side.loose):
            for monomial, value in (polynomial_of(side) or {}).items():
                for vector in (atom for atom, _ in monomial if atom in named):
                    row = rows.setdefault((side, monomial - {(vector, 1)}), [fmpq(0)] * len(named))
                    row[named.index(vector)] += value
    if not rows or any(part.op in BINDERS and part.free & set(named) for part in parts(*sequent.formulas)):
        return {x: x for x in named}, []
    echelon, rank = fmpq_mat(list(rows.values())).rref()
    needed = {}
    for row in echelon.tolist()[:rank]:
        pivot = next(x for x, value in zip(named, row, strict=True) if value)
        needed[pivot] = total(*(x * value for x, value in zip(named, row, strict=True)))
    return needed, [x for x in named if x not in needed]


def fewer_vectors(sequent: Sequent) -> Plans:
    if not any(x.sort == VECTOR for x in sequent.goal.free):
        return
    if any(each.op == "=" and each.args[0].sort == VECTOR for each in sequent.hypotheses):
        for plan in substitution(sequent):
            yield plan
            return
    needed, idle = redundancies(sequent)
    if idle and len(needed) + len(idle) > 2:
        *hypotheses, goal = (replaced(each, dict.fromkeys(idle, ORIGIN)) for each in sequent.formulas)
        numbers = {x: x for x in variables_in(*sequent.formulas) if x.sort != VECTOR}
        yield generalised(Sequent((), TRUE).to_show(goal, *hypotheses), numbers | needed)
