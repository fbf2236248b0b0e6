"""Definite functions and sequences that meet a theorem's assumptions, and at which a statement fails."""

from collections.abc import Sequence
from functools import partial
from itertools import islice
from typing import NamedTuple

from checks.deciding.budget import attempt
from checks.deciding.derive.deriver import Deriver
from checks.deciding.prove.plans import Stuck
from checks.deciding.refute.models.confirmation import confirmed, confirmed_if_likely
from checks.deciding.refute.models.families import Family
from checks.deciding.refute.models.questions import Choices, Question
from checks.deciding.refute.models.walk import Suspect, Walk
from checks.deciding.refute.witnesses import Witness, Witnesses
from checks.deciding.shapes import has
from checks.kernel.checking import Statement
from checks.kernel.formulas import FALSE
from checks.kernel.models import Model
from checks.kernel.terms import Rejected, Term


class _Budget(NamedTuple):
    families: int
    steps: int
    seconds: float


_FOR_A_MODEL = (_Budget(6, 30, 2), _Budget(70, 100, 9))
_FOR_A_COUNTER_MODEL = (_Budget(2, 60, 0.3), _Budget(70, 240, 9))
SECONDS_FOR_A_FAMILY = 1.5
SECONDS_TO_CONFIRM = 4
SECONDS_FOR_INSTANCES = 2
MOST_SUSPECTS_AT_A_TIME = 2
# A proposal may be circular or of the wrong sort, and the kernel then refuses it.
_FAILURES = (Rejected, Stuck, RecursionError)


def counter_model(
    statement: Statement, hint: Model, invariants: Sequence[Term] = (), places: Sequence[Term] = (), *, effort: int
) -> Witness | None:
    """A model of what is given in which the conclusion fails; so, for a false conclusion, any model.

    It starts from the author's `hint`. The `invariants` follow from what is given, and may help to show that a
    recursion meets it for ever. The `places` are the variables of the conclusion alone, such as its index.
    Effort 0 is a glance, and 1 a long search.
    """
    budget = (_FOR_A_MODEL if statement.conclusion is FALSE else _FOR_A_COUNTER_MODEL)[effort]
    search = partial(_searched, statement, hint, invariants, places, budget)
    found = attempt(budget.seconds, search, unless=_FAILURES)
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


def _searched(
    statement: Statement, hint: Model, invariants: Sequence[Term], places: Sequence[Term], budget: _Budget
) -> Witness | None:
    question = Question(statement, hint, places)
    walks: dict[Choices, Walk | None] = {}

    def suspect_in(choices: Choices) -> Suspect | None:
        if choices not in walks:
            walks[choices] = None
            walks[choices] = Walk(Family(question, choices))
        walk = walks[choices]
        return None if walk is None else next(walk.suspects(budget.steps), None)

    for choices in islice(question.families(), budget.families):
        for _ in range(MOST_SUSPECTS_AT_A_TIME):
            if (suspect := attempt(SECONDS_FOR_A_FAMILY, partial(suspect_in, choices), unless=_FAILURES)) is None:
                break
            confirmation = partial(confirmed, statement, suspect.model, invariants, suspect.landmarks)
            if witness := attempt(SECONDS_TO_CONFIRM, confirmation, unless=_FAILURES):
                return witness
    return None
