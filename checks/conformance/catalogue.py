"""The checks that an adapter's offer calls for, and their permanent ids."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from functools import lru_cache, partial
from itertools import product

from checks.conformance.case import Case, Plan
from checks.conformance.judging.faults import Judge
from checks.conformance.protocol.handshake import Offer
from checks.conformance.subject import Regime
from checks.conformance.subjects import SUBJECTS
from checks.errors import BadInput, did_you_mean

_MOST_RANDOM_CASES_HELD = 100


@dataclass(frozen=True)
class Check:
    id: str
    plan: Plan
    regime: str
    cases: Callable[[], Iterable[Case]]
    judge: Judge


def list_checks(offer: Offer, seed: int = 0, random_cases: int = 0, *, is_quick: bool = False) -> list[Check]:
    plan = partial(Plan, declared=offer.declared, seed=seed, random_cases=random_cases, is_quick=is_quick)
    return [
        check
        for subject in SUBJECTS
        if subject.function in offer.functions
        for each in plans(plan(subject=subject))
        for check in _checks(each, offer)
    ]


def plans(plan: Plan) -> list[Plan]:
    """One for each variant and dtype that is declared, where the subject takes those."""
    dtypes = plan.declared.dtypes if plan.subject.takes_dtypes else (plan.dtype,)
    pairs = product(plan.subject.variants(plan.declared), dtypes)
    return [replace(plan, variant=variant, dtype=dtype) for variant, dtype in pairs]


def in_batches(checks: Iterable[Check]) -> list[list[Check]]:
    """Checks that differ only in dtype or family, to be run in one process and in this order.

    The narrowest dtype comes first, since a constant that is kept from a wider call has digits enough for any other.
    """
    batches: dict[tuple[object, ...], list[Check]] = {}
    for check in checks:
        batches.setdefault((check.plan.subject, check.plan.variant, check.regime), []).append(check)
    return [sorted(batch, key=lambda check: check.plan.precision.bits) for batch in batches.values()]


def check_id(family: str, plan: Plan, regime: str) -> str:
    return "/".join(filter(None, (family, plan.variant, plan.dtype if plan.subject.takes_dtypes else None, regime)))


def matching(checks: Sequence[Check], pattern: str, source: str) -> list[Check]:
    """The checks whose ids have every part of the pattern. `source` says in an error where the pattern was given."""
    wanted = _parts(pattern)
    found = [
        check for check in checks if all(any(fnmatchcase(part, glob) for part in _parts(check.id)) for glob in wanted)
    ]
    if not (found and wanted):
        ids = {check.id for check in checks}
        known = ids if "/" in pattern else {part for whole in ids for part in whole.split("/")}
        nearest = did_you_mean(pattern, sorted(known))
        raise NoMatch(f"{source}: {pattern!r:.100} matches none of this adapter's checks.{nearest}", pattern)
    return found


class NoMatch(BadInput):
    """A pattern names no check."""

    def __init__(self, message: str, pattern: str) -> None:
        super().__init__(message)
        self.pattern = pattern


def _parts(text: str) -> list[str]:
    return [part.strip() for part in text.lower().replace("_", "-").split("/") if part.strip()]


def _checks(plan: Plan, offer: Offer) -> Iterator[Check]:
    families = plan.subject.families()
    is_shared = len(families) > 1 and plan.random_cases <= _MOST_RANDOM_CASES_HELD
    for regime in plan.subject.regimes(plan, offer.functions):
        cases = partial(_in_few_shapes, regime) if plan.is_quick else regime.cases
        cases = partial(_held, cases) if is_shared else cases
        for family, judge in families.items():
            yield Check(check_id(family, plan, regime.name), regime.plan, regime.name, cases, regime.judge or judge)


def _in_few_shapes(regime: Regime) -> Iterable[Case]:
    return filter(regime.plan.subject.has_a_usual_shape, regime.cases())


@lru_cache(maxsize=1)
def _held(make: Callable[[], Iterable[Case]]) -> tuple[Case, ...]:
    """Making a case and its right answer costs more than asking it, so the next check takes them as they are."""
    return tuple(make())
