"""A function's error over its argument, for the report."""

import numpy as np

from checks.conformance.catalogue import Check
from checks.conformance.judging.attempts import observe
from checks.conformance.judging.values import error_shares
from checks.conformance.protocol.implementation import Implementation
from checks.results.conformance import ErrorSample

_STRETCHES = 32
_GREATEST_SHARE = 1e100


def error_profile(check: Check, implementation: Implementation) -> tuple[ErrorSample, ...]:
    """The worst error in each stretch. Empty if there is no such curve, or no answer in the right shape."""
    plan = check.plan
    case = None if plan.promise else plan.subject.profile_case(plan, extreme=check.regime == "extreme")
    observation = case and observe(case, implementation)
    if not (case and observation):
        return ()
    (points,), ((name, got),) = case.arrays(), observation.answer.items()
    if got.shape != points.shape:
        return ()
    shares = error_shares(got, observation.expected.parts[name], case.precision)
    worst = (stretch[shares[stretch].argmax()] for stretch in np.array_split(np.arange(len(shares)), _STRETCHES))
    return tuple(ErrorSample(float(points[entry]), _rounded(shares[entry])) for entry in worst)


def _rounded(share: float) -> float | None:
    return float(f"{min(share, _GREATEST_SHARE):.3g}") if share < np.inf else None
