"""Whether a claim's steps lead to another conclusion than its own."""

import time
from dataclasses import replace
from unittest import mock

from checks.deciding.budget import attempt
from checks.deciding.steps import derivation
from checks.kernel.terms import OutOfReach
from checks.results.verification import Status
from checks.verifying.selection import Address

_seconds_for_its_own = {}


def follows(claim, show):
    """A search that fails has no natural end, so it gets twice the processor time of the claim's own, and 2 s more."""
    if claim.id not in _seconds_for_its_own:
        start = time.process_time()
        assert _is_derived(claim, claim.theorem.show)
        _seconds_for_its_own[claim.id] = time.process_time() - start
    return show is claim.theorem.show or bool(
        attempt(2 * _seconds_for_its_own[claim.id] + 2, lambda: _is_derived(claim, show), unless=(OutOfReach,))
    )


def _is_derived(claim, show):
    """The steps are taken for granted, and no model is sought, so that only the derivation decides."""
    theorem = replace(claim.theorem, show=show, model={})
    lemmas = {used: Address(used).claim.theorem for used in claim.uses}
    setting = derivation.Setting(replace(claim, theorem=theorem), len(claim.steps), lemmas=lemmas)
    with mock.patch.multiple(derivation, doubt_about=lambda *_: "", refutation=lambda *_, **__: None):
        # `decide` would report the end of our own budget as an internal error, if a library wrapped it.
        verdict = derivation.decide_in_setting(theorem, setting)
    assert "internal error" not in verdict.detail
    return verdict.status == Status.VERIFIED
