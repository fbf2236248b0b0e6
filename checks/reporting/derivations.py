"""The words about a derivation that the terminal and the page share."""

from collections import Counter
from collections.abc import Sequence

from checks.formats.spelling import name_as_text
from checks.results.verification import Citation, ClaimResult, Derivation, Status, StepResult

WORDS = {kind: str(kind) for kind in Derivation} | {Derivation.IN_PROSE: "argued in prose"}


def tally(claims: Sequence[ClaimResult]) -> str:
    """How many theorems are derived and how many argued in prose, even if none are; and any others."""
    counts = Counter(claim.derivation for claim in claims)
    always = (Derivation.DERIVED, Derivation.IN_PROSE)
    return ", ".join(f"{counts[kind]} {WORDS[kind]}" for kind in Derivation if counts[kind] or kind in always)


def label(position: int) -> str:
    """Of an assumption."""
    return f"A{position + 1}"


def basis(step: StepResult) -> str:
    """The index of its induction, and what its proof uses. It is empty if there is nothing to say."""
    facts = [
        *map(label, step.from_assumptions),
        *(f"step {position + 1}" for position in step.from_steps),
        *(f"“{title}”" for title in step.cites),
    ]
    sentences = []
    if step.induction:
        sentences.append(f"The induction is on {name_as_text(step.induction)}.")
    if facts and step.status == Status.VERIFIED:
        sentences.append(f"From {' and '.join(filter(None, (', '.join(facts[:-1]), facts[-1])))}.")
    return " ".join(sentences)


def provenance(citation: Citation) -> str:
    """Its source, and whether the harness cited it."""
    source = f"{citation.source.rstrip('.')}." if citation.source else "No source is given."
    return f"{source} Cited by the harness." if citation.is_automatic else source


def has_a_model(step: StepResult) -> bool:
    """Whether its counterexample, if it has one, is a model of a theorem's assumptions."""
    return step.kind in ("Theorem", "Have", "Obtain")
