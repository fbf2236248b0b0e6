import json
from pathlib import Path

import pytest
from markupsafe import escape

from checks.formats.stored import read_results
from checks.reporting.html.stored import stored_page
from checks.results.verification import Verification


@pytest.mark.parametrize(
    ("record", "expected"),
    [
        ("verification", "Open-loop steps stay in the simplex"),
        ("conformance", "textbook.py"),
        ("regions", "7 activation regions"),
        ("seminorm", "0.797884560802865"),
        ("approximation", "0.0475"),
    ],
)
def test_results_of_format_1_open_in_this_release(record, expected):
    assert expected in stored_page(Path(__file__).parent / "samples" / f"{record}-format-1.json")


def test_results_that_a_release_wrote_without_warnings_or_proofs_open(shallowcheck, tmp_path):
    done = shallowcheck("report", Path(__file__).parent / "samples" / "verification-b0aa051.json", "--report", "r.html")
    assert done.returncode == 0, done.stderr
    page = (tmp_path / "r.html").read_text("utf-8")
    assert all(part in page for part in ("The claim is verified", "Cross terms vanish", "Witness"))
    assert "Outline of" not in page


def test_every_claim_that_a_release_stored_is_argued_in_prose_and_keeps_its_steps():
    path = Path(__file__).parent / "samples" / "verification-b0aa051.json"
    (stored,), (claim,) = json.loads(path.read_bytes())["claims"], read_results(path, {"claims": Verification}).claims
    assert (claim.derivation, claim.rests_on, claim.theorem) == ("in prose", (), None)
    page = stored_page(path)
    assert "Theorems: 0 derived, 1 argued in prose." in page
    assert "This theorem is argued in prose" in page
    assert all(escape(step["title"]) in page for step in stored["steps"] + stored["false_variants"])
    assert "no part of the proof" not in page


def test_an_approximations_headline_says_where_its_bound_holds():
    path = Path(__file__).parent / "samples" / "approximation-format-1.json"
    interval = json.loads(path.read_bytes())["interval"]
    page = stored_page(path)
    assert f" on [{interval['low']:.15g},\xa0{interval['high']:.15g}], with".replace("-", "−") in page
    assert "everywhere" not in page
