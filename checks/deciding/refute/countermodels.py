"""Definite functions and sequences that meet a theorem's assumptions, and at which a statement fails."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain, islice, repeat
from typing import NamedTuple

from checks.deciding.budget import attempt
from checks.deciding.derive.deriver import Deriver
from checks.deciding.prove.plans import Stuck
from checks.deciding.prove.prover import Prover
from checks.deciding.refute.models.confirmation import confirmed, confirmed_if_likely
from checks.deciding.refute.models.families import Family
from checks.deciding.refute.models.questions import Choices, Question
from checks.deciding.refute.models.walk import Suspect, Walk
from checks.deciding.refute.witnesses import Witness, Witnesses, example
from checks.deciding.shapes import has
from checks.deciding.suggestions import Suggestion
from checks.kernel.checking import Statement
from checks.kernel.formulas import FALSE
from checks.kernel.models import Model
from checks.kernel.terms import BINDERS, ONE, VECTOR, Rejected, Term


class _Budget(NamedTuple):
    families: int
    steps: int
    seconds: float


_FOR_A_MODEL = (_Budget(5, 30, 2), _Budget(70, 100, 6))
_FOR_A_COUNTER_MODEL = (_Budget(2, 60, 0.3), _Budget(120, 240, 9))
SECONDS_FOR_A_FAMILY = 1.5
SECONDS_TO_CONFIRM = 4
SECONDS_FOR_INSTANCES = 2
MOST_SUSPECTS_AT_A_TIME = 2
FAMILIES_FOR_A_HINT = 5
# A proposal may be circular or of the wrong sort, and the kernel then refuses it.
_FAILURES = (Rejected, Stuck, RecursionError)


def counter_model(
    statement: Statement, hint: Suggestion, invariants: Sequence[Term] = (), places: Sequence[Term] = (), *, effort: int
) -> Witness | None:
    """A model of what is given in which the conclusion fails; so, for a false conclusion, any model.

    It starts from the author's `hint`. The `invariants` follow from what is given, and may help to show that a
    recursion meets it for ever. The `places` are the variables of the conclusion alone, such as its index.
    Effort 0 is a short search, and 1 a long one.
    """
    budget = (_FOR_A_MODEL if statement.conclusion is FALSE else _FOR_A_COUNTER_MODEL)[effort]
    search = partial(_searched, statement, hint, invariants, places, budget)
    found = attempt(budget.seconds, search, unless=_FAILURES)
    if not found and not effort and hint and statement.conclusion is FALSE:
        # Floats cannot judge every premise, such as one with a limit, so the kernel is asked about the hint as it is.
        left_out = {x: ONE for each in statement.given for x in each.free if x.sort != VECTOR}
        as_it_is = replace(hint.model, values={**left_out, **hint.model.values}, dimension=hint.model.dimension or 1)
        found = attempt(SECONDS_TO_CONFIRM, partial(confirmed, statement, as_it_is, invariants), unless=_FAILURES)
    if found or not effort or any(has(each, lambda part: part.op == "every") for each in statement.given):
        return found
    # Without quantifiers, z3 can find the values that are not simple.
    witnesses = Witnesses(statement, Deriver())
    look = witnesses.any_example if statement.conclusion is FALSE else partial(witnesses.found, effort=1)
    return attempt(SECONDS_FOR_INSTANCES, look, unless=_FAILURES)


def is_false_in(model: Model, statement: Term) -> bool:
    """Whether the kernel finds it so, whatever the constants and functions are that the model leaves out."""
    look = partial(confirmed_if_likely, Statement((), statement), model)
    return attempt(SECONDS_FOR_A_FAMILY, look, unless=_FAILURES) is not None


def _families(statement: Statement, hint: Suggestion, places: Sequence[Term]) -> Iterator[tuple[Question, Choices]]:
    """Those that follow the hint come first. It may be meant for another statement, so the rest get turns too."""
    hinted = Question(statement._replace(given=(*hint.equations, *statement.given)), hint.model, places)
    families = zip(repeat(hinted), hinted.families())
    yield from islice(families, FAMILIES_FOR_A_HINT)
    others = [Question(statement, Model(), places)] if hint else []
    others += filter(None, [hinted.with_moving_masses()])
    if statement.conclusion is FALSE and (values := _constants(hinted.statement, hint.model)):
        others.append(Question(hinted.statement, replace(hint.model, values={**hint.model.values, **values}), places))
    yield from chain.from_iterable(zip(*(zip(repeat(each), each.families()) for each in others), families, strict=True))


def _constants(statement: Statement, hint: Model) -> Mapping[Term, Term]:
    """z3's values for the constants from what is given of them alone, which simple values may not meet."""
    given = map(hint.with_values, statement.given)
    plain = tuple(each for each in given if not has(each, lambda part: part.op in ("call", "axis", *BINDERS)))
    found = attempt(SECONDS_FOR_A_FAMILY, partial(example, plain, Prover()), unless=_FAILURES) if plain else None
    return found.model.values if found else {}


def _searched(
    statement: Statement, hint: Suggestion, invariants: Sequence[Term], places: Sequence[Term], budget: _Budget
) -> Witness | None:
    walks: dict[tuple[Question, Choices], Walk | None] = {}

    def suspect_in(question: Question, choices: Choices) -> Suspect | None:
        if (question, choices) not in walks:
            walks[question, choices] = None
            walks[question, choices] = Walk(Family(question, choices), seed=len(walks))
        walk = walks[question, choices]
        return None if walk is None else next(walk.suspects(budget.steps), None)

    for family in islice(_families(statement, hint, places), budget.families):
        for _ in range(MOST_SUSPECTS_AT_A_TIME):
            if (suspect := attempt(SECONDS_FOR_A_FAMILY, partial(suspect_in, *family), unless=_FAILURES)) is None:
                break
            confirmation = partial(confirmed, statement, suspect.model, invariants, suspect.critical_values)
            if witness := attempt(SECONDS_TO_CONFIRM, confirmation, unless=_FAILURES):
                return witness
    return None
