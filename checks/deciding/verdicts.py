"""The three verdicts."""

from typing import Any

from checks.results.verification import Evidence, Status, Verdict


def verified(evidence: Evidence, detail: str, **counts: Any) -> Verdict:
    return Verdict(status=Status.VERIFIED, evidence=evidence, detail=detail, **counts)


def refuted(evidence: Evidence, detail: str, counterexample: dict[str, str], **counts: Any) -> Verdict:
    return Verdict(status=Status.REFUTED, evidence=evidence, detail=detail, counterexample=counterexample, **counts)


def undecided(detail: str) -> Verdict:
    return Verdict(status=Status.UNDECIDED, detail=detail)


def by_evaluation(used_balls: bool) -> Evidence:
    return Evidence.CERTIFIED if used_balls else Evidence.EXACT
