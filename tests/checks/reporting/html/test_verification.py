"""The page of a verification, as text. test_in_browser.py looks at it as a reader would."""

from dataclasses import replace
from pathlib import Path

import pytest

from checks.formats.stored import read_results
from checks.reporting.html.verification import verification_page
from checks.results.verification import Evidence, Status, Timing, Verification

SAMPLE = Path(__file__).parent / "samples" / "verification-format-1.json"


@pytest.fixture(scope="module")
def run():
    return read_results(SAMPLE, {"claims": Verification})


@pytest.fixture(scope="module")
def page(run):
    return verification_page(run)


@pytest.mark.parametrize(
    "expected",
    [
        "Of 4 claims, 1 refuted, 2 undecided, 1 verified",
        "2 of 4 checked steps verified; 1 of 2 false variants refuted.",
        "Lecture 4",
        "<mi>k</mi></math></span> = <code>-1</code>",
        "not refuted: verified",
        "<li>The integers are ordered",
        "<li>Line search",
        "shallowcheck verify lemmas.py --seed 0",
        "<dt>sympy</dt>",
    ],
)
def test_the_stored_sample_of_format_1_is_drawn(page, expected):
    assert expected in page


def test_sections_with_nothing_to_show_are_left_out(page):
    assert "Benchmarks" not in page
    assert "<script" not in page


def test_benchmarks_link_to_their_claims(run):
    timings = (Timing(name="corollary", description="A million squares", median_seconds=0.0125, rounds=5),)
    table = verification_page(replace(run, claims=run.claims[1:], benchmarks=timings)).partition('id="benchmarks"')[2]
    assert all(part in table for part in ("A million squares", 'href="#claim-corollary"', "12.5 ms"))


def test_a_long_witness_is_folded_and_kept_whole(run):
    claim, value = run.claims[1], str(list(range(500)))
    claim = replace(claim, steps=(replace(claim.steps[0], counterexample={"x": value}),))
    assert f"</summary><code>{value}</code></details>" in verification_page(replace(run, claims=(claim,)))


def test_control_characters_and_surrogates_are_spelt_out(run):
    claim = replace(run.claims[1], title="a\u202eb\udcff", statement="c\x00 $\\unicode{xD800}$")
    page = verification_page(replace(run, claims=(claim,))).encode()
    assert all(spelt in page for spelt in (rb"a\u202eb\udcff", rb"c\x00", rb"\ud800"))


def test_the_glossary_has_every_verdict_and_every_kind_of_evidence(page):
    assert all(f"<dt>{word}</dt>" in page for word in (*Status, *Evidence))
