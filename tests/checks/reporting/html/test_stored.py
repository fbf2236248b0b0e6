from pathlib import Path

import pytest

from checks.reporting.html.stored import stored_page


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
