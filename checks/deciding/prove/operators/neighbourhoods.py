"""What holds near a place, from the limits of the parts that decide it."""

from collections.abc import Iterator
from contextlib import suppress

from checks.deciding.prove.operators.derivation import Derivation, Worker, sign_of
from checks.deciding.prove.plans import DIRECT, EASY, Step, Stuck
from checks.deciding.shapes import factors_of, gap, is_evidently_positive, rational_value, unfolded_parts
from checks.kernel.algebra import is_applied
from checks.kernel.checking import Proof, premises_of
from checks.kernel.formulas import FALSE, TESTS, TRUE, is_finite_range
from checks.kernel.rules import Sequent
from checks.kernel.terms import INFINITE, INTEGER, REAL, Term, bind, instance, number, opened


def _deciding_parts(x: Term, *terms: Term) -> Iterator[Term]:
    """The factors of whatever must keep its sign for the terms to be defined, or to follow one branch."""
    for part in unfolded_parts(*terms):
        if x not in part.free:
            continue
        if part.op in TESTS and part.args[0].sort <= REAL and (part.op != "=" or part not in terms):
            deciding = gap(part)
        elif is_applied(part, "abs", "log") or (is_applied(part, "power") and not _is_natural(part.args[1])):
            deciding = part.args[0]
        elif is_finite_range(part):
            deciding = part.args[2] - part.args[1]
        elif part.op == "derivative":
            yield from _deciding_parts(x, instance(part, part.args[1]))
            continue
        else:
            continue
        yield from (factor for factor in factors_of(deciding) if x in factor.free and not is_evidently_positive(factor))


def _is_natural(exponent: Term) -> bool:
    return exponent.op == "number" and exponent.sort == INTEGER and exponent.data >= 0


def learn_nearby(derivation: Derivation, x: Term, place: Term, side: int, *terms: Term, strict: bool = False) -> None:
    """Learn that x comes close, and the signs there of the terms' deciding parts.

    If `strict`, a sign that depends on a parameter raises Stuck.
    """

    def limit_of(body: Term) -> Term:
        return bind("limit", x, body, place, side=side)

    derivation.lemma("approach", limit_of(x), x, premise=DIRECT)
    close = number(place.data) if place.sort == INFINITE else place + side
    derivation.lemma("eventually", limit_of(x), x, close, -side, premise=DIRECT)
    for part in dict.fromkeys(_deciding_parts(x, *terms)):
        try:
            if sign := sign_of(derivation.context, value := derivation.value(limit_of(part))):
                bound = sign if value.sort == INFINITE else 0
                derivation.lemma("eventually", limit_of(part), x, number(bound), sign, premise=DIRECT)
        except Stuck as stuck:
            if strict and stuck.undetermined is not None:
                raise
    for stepped in (part.args[0] for part in unfolded_parts(*terms) if is_applied(part, "floor") and x in part.free):
        with suppress(Stuck):
            value = derivation.value(limit_of(stepped))
            if value.sort != INFINITE and (exact := rational_value(value)) is not None:
                for bound, sign in ((exact.ceil() - 1, 1), (exact.floor() + 1, -1)):
                    derivation.lemma("eventually", limit_of(stepped), x, number(bound), sign, premise=DIRECT)


def nearby(
    worker: Worker, context: Sequent, x: Term, place: Term, side: int, *terms: Term, strict: bool = False
) -> Sequent:
    """The hypotheses that hold of x near the place."""
    derivation = Derivation(worker, context)
    learn_nearby(derivation, x, place, side, *terms, strict=strict)
    within = premises_of(derivation.sequent, "nearby", (x, place, side, TRUE))[0]
    return Sequent(tuple(each for each in within.hypotheses if each in context.hypotheses or x in each.free), TRUE)


def proof_near(worker: Worker, sequent: Sequent) -> Proof:
    """Of a goal that something holds near a place."""
    goal = sequent.goal
    x, body = opened(goal, *sequent.formulas)
    plan = Step("nearby", (x, goal.args[1], goal.data.side, body), (DIRECT, DIRECT))
    if (proof := worker.completed(sequent, plan)) is not None:
        return proof
    with suppress(Stuck):
        derivation = Derivation(worker, sequent)
        learn_nearby(derivation, x, goal.args[1], goal.data.side)
        return derivation.concluded(goal, plan).proof
    derivation = Derivation(worker, sequent)
    learn_nearby(derivation, x, goal.args[1], goal.data.side, body)
    return derivation.concluded(goal, Step("nearby", plan.data, (EASY, DIRECT))).proof


def proof_not_near(worker: Worker, sequent: Sequent) -> Proof:
    """Of a goal that something does not hold throughout a neighbourhood."""
    denied = sequent.goal.args[0]
    (assumed,) = premises_of(sequent, "alternative", (FALSE,))
    x, body = opened(denied, *sequent.formulas)
    derivation = Derivation(worker, assumed)
    learn_nearby(derivation, x, denied.args[1], denied.data.side, body)
    plan = Step("nearby", (x, denied.args[1], denied.data.side, FALSE), (DIRECT, DIRECT))
    return Proof("alternative", (FALSE,), (derivation.concluded(FALSE, plan).proof,))
