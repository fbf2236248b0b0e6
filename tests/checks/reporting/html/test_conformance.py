"""The page of `conform`, as text."""

import re

import pytest

from checks.reporting.html.conformance import conformance_page


@pytest.fixture(scope="module")
def page(crowded_run):
    return conformance_page(crowded_run)


def test_every_row_has_a_name(page):
    assert re.findall('<th scope="row">(.*?)</th>', page) == ["softplus", "log_softmax", "output_loss"]


def test_a_failure_without_a_cause_is_not_said_to_share_one(page):
    alike, unexplained = page.split("<summary>5 more of the same kind")[1].split("<summary>6 more with no cause")[:2]
    assert re.findall("Likely cause</dt><dd>(.*?)<", alike) == ["overflow"] * 5
    assert re.findall("Likely cause</dt><dd>(.*?)<", unexplained)[:6] == ["none was found"] * 6


def test_the_extreme_axis_is_labelled_with_z_itself(page):
    labels = re.findall("<text [^>]*>(.*?)</text>", page)
    assert labels[: labels.index("|z|")] == ["100", "10000", "10¹⁰", "10³⁰", "10¹⁰⁰"]


def test_only_what_is_not_finite_has_the_colour_of_a_failure(page):
    drawing, legend = page.split("<figure>")[1].split('<ul class="legend">')
    (entry,) = (entry for entry in legend.split("<li>") if "var(--bad)" in entry)
    assert "NaN or infinite: σ in float64, σ in float32" in entry
    assert "var(--bad)" in drawing
