"""The page of `shallowcheck verify`."""

from base64 import b64encode
from collections import Counter, defaultdict
from collections.abc import Sequence
from hashlib import sha256
from itertools import groupby
from operator import attrgetter
from urllib.parse import quote

from markupsafe import Markup

from checks.reporting.answers import only_lemma
from checks.reporting.claims import comparison_in_words, explains_computed, rests_on_an_unproved_equation, witness
from checks.reporting.derivations import basis, has_a_model, label, provenance, tally
from checks.reporting.html import graph
from checks.reporting.html.page import render_page
from checks.results.verification import QUESTION_ID, ClaimResult, Evidence, Status, Verification

_TONES = {Status.VERIFIED: "good", Status.REFUTED: "bad", Status.UNDECIDED: "unsure"}

# The claims that the network with sliders illustrates.
_ILLUSTRATED = {"ten-parameter-network", "linear-regions"}


def verification_page(verification: Verification) -> str:
    """The whole report of a run."""
    claims = verification.claims
    illustrated = [claim.id for claim in claims if claim.id in _ILLUSTRATED]
    script = render_page("network.js") if illustrated else ""
    return render_page(
        "verification.html",
        run=verification,
        headline=_headline(claims),
        citations=_citations(claims),
        by_id={claim.id: claim for claim in claims},
        topics=[(topic, list(members)) for topic, members in groupby(claims, attrgetter("topic"))],
        graph=graph.lay_out(claims),
        node_size=(graph.NODE_WIDTH, graph.NODE_HEIGHT),
        illustrated=illustrated,
        script=Markup(script),
        script_hash=b64encode(sha256(script.encode()).digest()).decode(),
        tones=_TONES,
        anchor=_anchor,
        is_conditional=rests_on_an_unproved_equation,
        tally=tally(claims),
        is_one_statement=all(claim.id == QUESTION_ID and only_lemma(claim) for claim in claims),
        basis=basis,
        comparison_in_words=comparison_in_words,
        explains_computed=explains_computed,
        witness=witness,
        has_a_model=has_a_model,
        label=label,
        provenance=provenance,
        mixes=_evidence_mixes(claims),
    )


def _anchor(claim_id: str) -> str:
    return "claim-" + quote(claim_id, safe="", errors="backslashreplace")


def _evidence_mixes(claims: Sequence[ClaimResult]) -> dict[str, dict[Evidence, int]]:
    """How many of each claim's verified steps have each kind of evidence that the run has, strongest first."""
    counts = Counter(
        (claim.id, step.evidence) for claim in claims for step in claim.steps if step.status is Status.VERIFIED
    )
    kinds = [evidence for evidence in Evidence if any(counts[claim.id, evidence] for claim in claims)]
    return {claim.id: {evidence: counts[claim.id, evidence] for evidence in kinds} for claim in claims}


def _headline(claims: Sequence[ClaimResult]) -> str:
    """The count of each status, worst first."""
    counts = Counter(claim.status for claim in claims)
    if len(counts) == 1:
        return f"{'The claim is' if len(claims) == 1 else f'All {len(claims)} claims are'} {claims[0].status}"
    worst_first = (Status.REFUTED, Status.UNDECIDED, Status.VERIFIED)
    return ", ".join(
        [f"Of {len(claims)} claims", *(f"{counts[status]} {status}" for status in worst_first if counts[status])]
    )


def _citations(claims: Sequence[ClaimResult]) -> dict[str, list[ClaimResult]]:
    """Each cited theorem, with the claims that cite it or rest on it."""
    citing = defaultdict(list)
    for claim in claims:
        stated = (step.title for step in claim.steps if step.evidence is Evidence.CITED)
        for title in dict.fromkeys([*stated, *(citation.title for citation in claim.citations)]):
            citing[title].append(claim)
    return citing
