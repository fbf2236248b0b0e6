"""An activation's error over z, for the report."""

import numpy as np

from checks.conformance.case import Case
from checks.conformance.judging.attempts import observe
from checks.conformance.judging.values import error_shares
from checks.conformance.protocol.adapter import Adapter
from checks.results.conformance import ErrorSample

_STRETCHES = 32
_GREATEST_SHARE = 1e100


def error_profile(case: Case, adapter: Adapter) -> tuple[ErrorSample, ...]:
    """The worst error in each stretch of the case's z. Empty if the adapter gives no numbers in the right shape."""
    observation = observe(case, adapter)
    if observation is None or observation.answer["result"].shape != case["z"].shape:
        return ()
    shares = error_shares(observation.answer["result"], observation.expected.parts["result"], case.precision)
    worst = (stretch[shares[stretch].argmax()] for stretch in np.array_split(np.arange(len(shares)), _STRETCHES))
    return tuple(ErrorSample(float(case["z"][entry]), _rounded(shares[entry])) for entry in worst)


def _rounded(share: float) -> float | None:
    return float(f"{min(share, _GREATEST_SHARE):.3g}") if share < np.inf else None
