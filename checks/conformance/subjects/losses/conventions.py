"""A loss that follows another convention than the declared one, in all of an adapter's answers or only in some."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import islice
from operator import methodcaller
from typing import TYPE_CHECKING

from checks.conformance.declarations import Declarations
from checks.conformance.diagnosis.mistakes import Observation, changing
from checks.conformance.subject import Subject
from checks.conformance.subjects.losses.labels import is_classifier
from checks.conformance.subjects.losses.mathematics import REDUCTIONS, SQUARED_LOSSES

if TYPE_CHECKING:
    from checks.conformance.diagnosis.inquiry import Inquiry

_PLAIN_CASES = 2


def other_convention(inquiry: "Inquiry", answers: Mapping[str, tuple[Subject, str]]) -> str | None:
    """`answers` gives the subject and aspect of each thing that follows a convention, by what to call it."""
    declared = inquiry.case.declared
    name, choices = _choices(declared)
    stated = getattr(declared, name)
    if not inquiry.fault.answer or not (failing := _followed(inquiry.observations, name, choices)) or stated in failing:
        return None
    followed = {}
    for called, (subject, aspect) in answers.items():
        if subject.function in inquiry.implementation.offer.functions:
            plain = islice(subject.plain_cases(replace(inquiry.plan, subject=subject)), _PLAIN_CASES)
            if fitting := _followed(inquiry.observed(plain, aspect), name, (failing[0], stated, *choices)):
                followed[called] = fitting[0]
    if set(followed.values()) <= {failing[0]}:
        return f'these are the numbers of {name} = "{failing[0]}", but the adapter declares "{stated}"'
    first_of_each = {choice: called for called, choice in reversed(followed.items())}
    (one, its), (other, others) = sorted(
        ((called, choice) for choice, called in first_of_each.items()), key=lambda pair: list(answers).index(pair[0])
    )[:2]
    return (
        f"{one} and {other} follow different conventions, so no declaration fits both: "
        f'{one} is that of {name} = "{its}", and {other} that of {name} = "{others}"'
    )


def _choices(declared: Declarations) -> tuple[str, Sequence[str]]:
    return ("reduction", REDUCTIONS) if is_classifier(declared) else ("loss", list(SQUARED_LOSSES))


def _followed(observations: Sequence[Observation], name: str, choices: Iterable[str]) -> list[str]:
    """The choices that give all of these numbers."""
    mistakes = {choice: changing("", alter=methodcaller("declaring", **{name: choice})) for choice in choices}
    return [
        choice for choice, mistake in mistakes.items() if observations and all(map(mistake.reproduces, observations))
    ]
