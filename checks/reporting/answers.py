"""The answer to one question, in the terminal."""

from collections.abc import Iterator

from checks.reporting.claims import account, findings, print_account
from checks.reporting.plain_math import plain_formula
from checks.results.verification import ClaimResult, StepResult


def only_lemma(claim: ClaimResult) -> StepResult | None:
    """The claim's one step, if it has nothing else."""
    is_bare = len(claim.steps) == 1 and not (claim.theorem or claim.false_variants or claim.uses)
    return claim.steps[0] if is_bare and claim.steps[0].statement else None


def answer_lines(claim: ClaimResult, *, with_proof: bool = False) -> Iterator[str]:
    if (step := only_lemma(claim)) is None or step.statement is None:
        yield from account(claim, every_step=with_proof)
        return
    yield claim.status.upper() + (f" ({step.evidence})" if step.evidence else "")
    yield f"  read as  {plain_formula(step.statement)}"
    yield from (f"  given    {plain_formula(hypothesis)}" for hypothesis in step.given)
    yield from (f"  {line}" for line in (step.scope, *findings(step, with_proof)) if line)


def print_answer(claim: ClaimResult, *, with_proof: bool) -> None:
    print_account(claim.status, answer_lines(claim, with_proof=with_proof))
