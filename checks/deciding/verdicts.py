"""The three verdicts. Evidence that is proved, exact or certified can be had only for the kernel's certificate."""

from typing import Any

from checks.kernel.checking import Certificate
from checks.results.verification import Evidence, Status, Verdict


def undecided(detail: str) -> Verdict:
    return Verdict(status=Status.UNDECIDED, detail=detail)


def on_trust() -> Verdict:
    return Verdict(status=Status.VERIFIED, evidence=Evidence.CITED, detail="Taken on trust.")


def tested(status: Status, detail: str, **more: Any) -> Verdict:
    return Verdict(status=status, evidence=Evidence.TESTED, detail=detail, **more)


def certified(
    certificate: Certificate, detail: str, *, at_a_point: bool, negated: bool = False, **more: Any
) -> Verdict:
    """The verdict on the certificate's statement or, if `negated`, on its negation."""
    exact = Evidence.EXACT if at_a_point else Evidence.PROVED
    return Verdict(
        status=Status.VERIFIED if certificate.holds != negated else Status.REFUTED,
        evidence=Evidence.CERTIFIED if certificate.rests_on_balls else exact,
        detail=detail,
        **more,
    )
