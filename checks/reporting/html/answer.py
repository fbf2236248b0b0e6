"""The answer to one question, as a fragment for a notebook. It brings no style sheet, script or font."""

from checks.reporting.answers import only_lemma
from checks.reporting.claims import comparison_in_words, witness
from checks.reporting.html.page import render_page
from checks.results.verification import ClaimResult


def answer_html(claim: ClaimResult) -> str:
    return render_page(
        "answer.html",
        claim=claim,
        is_one_lemma=only_lemma(claim) is not None,
        comparison_in_words=comparison_in_words,
        witness=witness,
    )
