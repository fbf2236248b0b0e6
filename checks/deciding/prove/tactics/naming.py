"""Giving a part of a sequent a name, so that what is left is about plain numbers, or about fewer of them."""

from collections.abc import Iterator
from itertools import islice, permutations

from checks.deciding.prove.direct import follows, tidied
from checks.deciding.prove.plans import OPEN, Plan, Plans, generalised, on_a_comparison
from checks.deciding.prove.tactics.rewriting import solved_for
from checks.deciding.refute.search import looks_true
from checks.deciding.shapes import factors_of, gap, has, is_elementary, new_variables, variables_in
from checks.kernel.algebra import is_applied
from checks.kernel.formulas import FALSE, TRUE, at_most, below, compared
from checks.kernel.rules import Sequent
from checks.kernel.terms import BINDERS, OPERATORS, REAL, Term, fresh, outer_parts, product, replaced

MOST_PARTS_TRIED = 4
FAR = 10**24


def _abstracted(sequent: Sequent) -> tuple[Sequent, dict[Term, Term]]:
    """The sequent with a variable for each operator and each value of an unknown function, and what they stand for."""
    opaque = [x for x in outer_parts(*sequent.formulas) if x.op in (*OPERATORS, "call") and x.sort <= REAL]
    names = dict(zip(opaque, new_variables((part.sort for part in opaque), *sequent.formulas), strict=True))
    *hypotheses, goal = (replaced(each, names) for each in sequent.formulas)
    kept = (each for each in hypotheses if not has(each, lambda part: part.op in (*BINDERS, "call", "smooth")))
    return Sequent((), TRUE).to_show(goal, *kept), {name: part for part, name in names.items()}


def in_plain_numbers(then: Plan = OPEN) -> Plan:
    """Go on with no more known of each operator and unknown value than the plain hypotheses say."""
    return lambda sequent: generalised(*_abstracted(sequent), then)


def looks_true_in_plain_numbers(sequent: Sequent) -> bool:
    """A name that nothing bounds is also tried far out, where random points seldom go."""
    general, meanings = _abstracted(sequent)
    far_out = (general.assuming(below(FAR, name**2)) for name in meanings if name in general.goal.free)
    return is_elementary(general.goal) and looks_true(general) and all(map(looks_true, far_out))


@on_a_comparison
def opaque_parts(sequent: Sequent) -> Plans:
    """Once the facts about its sums and unknown values are among the hypotheses, a goal may need no more of them."""
    if not is_elementary(sequent.goal) and looks_true_in_plain_numbers(sequent):
        yield in_plain_numbers()


def signs_known(sequent: Sequent, meanings: dict[Term, Term]) -> list[Term]:
    """For each name, the sign of what it stands for, if that is known."""
    known = []
    for name, part in meanings.items():
        relations = (relation for relation in (below, at_most) if follows(sequent, relation(0, part), 0.1))
        known += [relation(0, name) for relation in islice(relations, 1)]
    return known


def _common_parts(sequent: Sequent) -> Iterator[Term]:
    """Products of several variables in the arguments of functions, then ratios of two positive variables."""
    functions = (part for part in outer_parts(sequent.goal) if part.op == "apply")
    for function in (each for each in functions if not is_applied(each, "power") or each.args[1].sort == REAL):
        for summand in function.args[0].args if function.args[0].op == "add" else function.args[:1]:
            if summand.op == "multiply" and len(summand.free) > 1:
                yield product(*(factor for factor in summand.args if factor.free))
    positive = [x for x in variables_in(sequent.goal) if follows(sequent, below(0, x), 0.1)]
    yield from (x / y for x, y in permutations(positive, 2))


@on_a_comparison
def common_part(sequent: Sequent) -> Plans:
    """Name a product or a ratio, if the goal then has fewer variables, but for positive factors."""
    goal = sequent.goal
    if not is_elementary(goal) or len(goal.free) < 2:
        return
    name = fresh(REAL, *sequent.formulas)
    for part in list(dict.fromkeys(_common_parts(sequent)))[:MOST_PARTS_TRIED]:
        solutions = ((x, solved_for(part - name, x)) for x in variables_in(part) if x.sort == REAL)
        if (solution := next(({x: found[1]} for x, found in solutions if found), None)) is None:
            continue
        moved = [replaced(each, solution) for each in sequent.hypotheses if is_elementary(each)]
        context = Sequent((), FALSE).assuming(*signs_known(sequent, {name: part}), *moved)
        difference = tidied(context, replaced(gap(goal), solution))
        if all(len(factor.free) < len(goal.free) for factor in factors_of(difference)):
            bounds = (_as_a_bound(context, each, name) for each in moved if name in each.free)
            plain = [each for each in context.hypotheses if each not in moved or name not in each.free]
            general = Sequent((), TRUE).to_show(compared(goal.op, 0, difference), *plain, *bounds)
            yield generalised(general, {name: part})
            return


def _as_a_bound(context: Sequent, hypothesis: Term, name: Term) -> Term:
    """The hypothesis without its positive factors, so that it is about the name alone if it can be."""
    if hypothesis.op not in ("<", "<="):
        return hypothesis
    moving = product(*(factor for factor in factors_of(gap(hypothesis)) if name in factor.free))
    bounds = (compared(hypothesis.op, 0, sign * moving) for sign in (1, -1))
    return next((bound for bound in bounds if follows(context, bound, 0.1)), hypothesis)
