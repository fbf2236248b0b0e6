"""Failing cases, kept by value from one run to the next."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from checks.conformance.case import LAYOUTS, Case, Plan
from checks.conformance.declarations import NAN
from checks.conformance.protocol.messages import plain_values
from checks.formats.saved_cases import SavedCase

_KEPT_PER_CHECK = 3


def as_saved(check: str, case: Case) -> SavedCase:
    return SavedCase(check, plain_values(case.arguments), case.layout, case.after, case.seeds)


def remember(earlier: list[SavedCase], failing: Iterable[SavedCase]) -> list[SavedCase]:
    """The saved cases with those of this run put first. A case stays when it passes again, to guard the repair."""
    kept: dict[str, list[SavedCase]] = {}
    for saved in (*failing, *earlier):
        cases = kept.setdefault(saved.check, [])
        if saved not in cases and len(cases) < _KEPT_PER_CHECK:
            cases.append(saved)
    return [saved for check in sorted(kept) for saved in kept[check]]


def recall(saved: SavedCase, plan: Plan) -> Case | None:
    """The case, unless the adapter's declarations now rule it out. Raises ValueError if it is malformed."""
    subject = plan.subject
    names = [argument.name for argument in subject.arguments]
    if set(saved.arguments) != set(names):
        raise ValueError(f"its arguments should be {', '.join(names)}")
    arguments = {argument.name: argument.restored(saved.arguments[argument.name]) for argument in subject.arguments}
    case = plan.case("saved", "It failed in an earlier run.", arguments, saved.layout)
    case = replace(case, after=saved.after, seeds=saved.seeds)
    is_barred = np.isinf if plan.promise == NAN else lambda array: ~np.isfinite(array)
    is_well_formed = case.layout in LAYOUTS and not any(is_barred(array).any() for array in case.arrays())
    if not (is_well_formed and case.variant == plan.variant and subject.is_consistent(case)):
        raise ValueError("its arguments do not fit one another")
    return case if subject.suits(case) else None
