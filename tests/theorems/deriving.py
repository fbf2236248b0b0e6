"""Whether a claim's steps lead to another conclusion than its own."""

from dataclasses import replace
from unittest import mock

from checks.deciding.steps import decide, derivation
from checks.results.verification import Status
from checks.verifying.selection import Address


def follows(claim, show):
    """The steps are taken for granted, and no model is sought, so that only the derivation decides."""
    theorem = replace(claim.theorem, show=show)
    lemmas = {used: Address(used).claim.theorem for used in claim.uses}
    setting = derivation.Setting(replace(claim, theorem=theorem), len(claim.steps), lemmas=lemmas)
    with mock.patch.multiple(derivation, doubt_about=lambda *_: "", refutation=lambda *_, **__: None):
        verdict = decide(theorem, setting=setting)
    assert "internal error" not in verdict.detail
    return verdict.status == Status.VERIFIED
