"""The evidence from which a failure's cause is sought."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, islice

from checks.conformance.case import Case, Plan
from checks.conformance.diagnosis.mistakes import Mistake, Observation
from checks.conformance.expected import expect
from checks.conformance.judging.attempts import Outcome, observe
from checks.conformance.judging.faults import Fault
from checks.conformance.judging.unpacking import aspect_of
from checks.conformance.protocol.implementation import Implementation
from checks.results.conformance import FaultKind

_PLAIN_PROBES = 2
_EQUAL_SIZE = 3
_GOOD_FIT = 1 / 8


@dataclass(frozen=True)
class Inquiry:
    """`case` is the smallest failing one, and `first` the one that was shrunk to it. `outcome_of` judges another."""

    plan: Plan
    case: Case
    fault: Fault
    first: Case
    implementation: Implementation
    outcome_of: Callable[[Case], Outcome | None]

    @property
    def aspect(self) -> str | None:
        return next((aspect_of(self.case, name) for name in self.fault.answer), None)

    @cached_property
    def observations(self) -> list[Observation]:
        """The failure itself, if it gave numbers; then cases that tell apart causes which agree on one so plain."""
        subject, expected = self.case.subject, expect(self.case)
        if expected is None:
            return []
        plain = islice(subject.plain_cases(replace(self.plan, promise="")), _PLAIN_PROBES)
        if self.fault.answer:
            probes = subject.probes(self.case, is_finite=self.fault.kind is not FaultKind.NOT_FINITE)
            others = self.observed(chain([self.first], plain, probes), self.aspect)
            return [Observation(self.case, expected, self.fault.answer), *others]
        if self.fault.kind is FaultKind.ERROR:
            # Code that confuses two axes raises an error, unless they are equally long.
            equal = subject.drawn(self.plan, "equal-sizes", dict.fromkeys(subject.plain_sizes, _EQUAL_SIZE))
            return self.observed(filter(None, chain([equal], plain)), None)
        return []

    def in_a_wider_dtype(self) -> "Inquiry | None":
        """Many mistakes look alike in 16 bits. A failure that is as large in more bits is better explained there."""
        case, discrepancy = self.case, self.fault.discrepancy
        wider = next((dtype for dtype in ("float64", "float32") if dtype in case.declared.dtypes), None)
        is_wrong_value = self.fault.kind is FaultKind.VALUE and not case.promise
        if not (case.precision.has_16_bits and wider and discrepancy and is_wrong_value):
            return None
        widened = replace(case, dtype=wider)
        fault = self.outcome_of(replace(widened, slack=float(discrepancy.error) / 2))
        if not isinstance(fault, Fault) or fault.kind is not FaultKind.VALUE:
            return None
        plan, first = replace(self.plan, dtype=wider), replace(self.first, dtype=wider)
        return replace(self, plan=plan, case=widened, fault=fault, first=first)

    def observed(self, cases: Iterable[Case], aspect: str | None) -> list[Observation]:
        affordable = (case for case in cases if self.implementation.can_afford(case))
        return list(filter(None, (observe(case, self.implementation, aspect) for case in affordable)))

    def first_to_reproduce(self, mistakes: Iterable[Mistake]) -> str | None:
        """The cause of the first mistake that accounts for every observation, and for the error if there was one.

        One that is not well within the allowance of the numbers gives way to a later one that is far nearer.
        """
        if not any(observation.is_wrong for observation in self.observations):
            return None
        cause, least = None, math.inf
        for mistake in mistakes:
            raises_alike = self.fault.kind is not FaultKind.ERROR or mistake.prediction(self.case) is None
            if raises_alike and all(map(mistake.reproduces, self.observations)):
                misfit = max(map(mistake.misfit, self.observations))
                if cause is None or misfit < least / 2:
                    cause, least = mistake.cause, misfit
                if least <= _GOOD_FIT:
                    break
        return cause
