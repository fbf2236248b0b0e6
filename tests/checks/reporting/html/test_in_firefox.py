"""Each kind of page in headless Firefox, which sets MathML and restores forms in its own way."""

import pytest

from tests.checks.reporting.html.firefox import running_firefox

pytestmark = pytest.mark.browser

PHONE = {"width": 375, "height": 700}
RIGHT_ARROW, END = "\ue014", "\ue010"
KINDS = ["verification", "conformance", "crowded", "regions", "seminorm", "approximation", "sliders"]


@pytest.fixture(scope="module")
def firefox(tmp_path_factory):
    with running_firefox(tmp_path_factory.mktemp("profile")) as browser:
        yield browser


def assert_well_set(firefox):
    assert firefox.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
    assert set(firefox.evaluate("[...document.fonts].map((font) => font.status)")) <= {"loaded"}
    assert all(firefox.each(".drawing", "it.getBoundingClientRect().height > 150"))
    # A box that is broken across lines has a rectangle on each.
    assert not any(firefox.each("math, .badge", "it.getClientRects().length > 1"))
    # Firefox lays out a long page as it arrives, and warns of a half-read formula. So count the parts at the end.
    assert set(firefox.each("mfrac, mroot, msub, msup, munder, mover", "it.children.length")) <= {2}
    assert set(firefox.each("msubsup, munderover", "it.children.length")) <= {3}
    assert [text for text in firefox.complaints() if "Incorrect number of children" not in text] == []


@pytest.mark.parametrize("kind", KINDS)
def test_each_kind_of_page_fits_a_phone_and_asks_for_nothing(firefox, pages, kind):
    firefox.open(pages[kind], PHONE)
    assert firefox.each("h1, .headline", "it.checkVisibility()") == [True, True]
    assert_well_set(firefox)


def test_the_formulas_of_all_claims_are_laid_out(firefox, chapter):
    def boxes(selector):
        edges = "[...it.children].map((part) => part.getBoundingClientRect().toJSON())"
        found = firefox.each(f":is(.statement, .stated, .checked) {selector}", edges)
        assert len(found) > 100
        return found

    firefox.open(chapter, PHONE)
    assert_well_set(firefox)
    assert all(above["bottom"] <= below["top"] for above, below in boxes("mfrac"))
    assert all(base["left"] < power["left"] and power["bottom"] < base["bottom"] for base, power in boxes("msup"))
    heights = firefox.each(".checked mo[minsize='2.4em']", "it.getBoundingClientRect().height")
    assert min(heights) > 30


def test_the_sliders_answer_the_keyboard_and_agree_with_their_numbers_after_a_reload(firefox, pages):
    firefox.open(pages["sliders"], PHONE)
    assert firefox.each("#network-summary", "it.textContent") == ["4 linear regions, with joints at x = −1.5, −0.5, 1."]
    firefox.press("[name=theta20]", END)
    firefox.press("[name=theta30]", RIGHT_ARROW)
    assert "joints at x = −2, −0.5, 0.9583." in firefox.each("#network-summary", "it.textContent")[0]
    assert firefox.each(".joint", "Math.round(it.getBBox().x * 100)") == [-200, -50, 96]
    firefox.send("browsingContext.reload", context=firefox.context, wait="complete")
    assert firefox.each("input", "it.value.replace('-', '−')") == firefox.each("output", "it.value")
    assert firefox.complaints() == []


def test_a_link_from_the_grid_unfolds_its_failure(firefox, pages):
    firefox.open(pages["crowded"], PHONE)
    failure = "[id='output-loss/bfloat16/extreme']"
    assert firefox.each(failure, "it.checkVisibility()") == [False]
    firefox.press("[href='#output-loss/bfloat16/extreme']", "\ue007")
    assert firefox.each(failure, "it.checkVisibility()") == [True]
