"""The page of all the built-in claims, one of a user's awkward claims, and the others, in headless Chromium."""

import io
import json
import re
import shutil
from contextlib import contextmanager

import pytest
from matplotlib.image import imread

pytestmark = pytest.mark.browser

PHONE = {"width": 375, "height": 700}
# An A4 sheet less the page's margins, in CSS pixels.
PAPER = {"width": 672, "height": 986}
ILLUSTRATED = [
    "polynomial-degree", "gradient-formulas", "gaussian-barron-norm", "sobolev-bound", "sampling-variance",
    "frank-wolfe-rate", "linear-regions", "staircase", "universal-approximation", "barron-theorem", "greedy-network",
]  # fmt: skip


@pytest.fixture(scope="module")
def claims(chapter):
    return json.loads(chapter.with_suffix(".json").read_bytes())["claims"]


@pytest.fixture(scope="module")
def awkward(pages):
    return pages["verification"]


@pytest.fixture(params=["chapter", "awkward"])
def either(request):
    return request.getfixturevalue(request.param)


@pytest.fixture(scope="module")
def opened():
    """Opens a page, and fails if it asks for anything else or writes to the console."""
    from playwright.sync_api import sync_playwright

    @contextmanager
    def open_page(path, **options):
        requests, messages = [], []
        with browser.new_context(offline=True, **options) as context:
            # Laying out the whole chapter takes seconds, and many more on a loaded machine.
            context.set_default_timeout(300_000)
            page = context.new_page()
            page.on("request", lambda request: requests.append(request.url))
            for event in ("console", "pageerror", "dialog"):
                page.on(event, lambda message: messages.append(str(message)))
            page.goto(path.as_uri())
            yield page
        assert (set(requests), messages) == ({path.as_uri()}, [])

    with sync_playwright() as playwright:
        names = ("chromium", "chromium-browser", "google-chrome")
        browser = playwright.chromium.launch(executable_path=next(filter(None, map(shutil.which, names)), None))
        yield open_page


def each(page, selector, expression):
    """The value of a JavaScript expression in `it`, for each element that the selector finds."""
    return page.eval_on_selector_all(selector, f"elements => elements.map(it => {expression})")


def test_the_page_of_all_claims_is_under_3_mb(chapter):
    assert chapter.stat().st_size < 3_000_000


def test_the_first_screen_holds_every_claim_in_order(opened, chapter, claims):
    with opened(chapter, viewport={"width": 1280, "height": 800}) as page:
        assert each(page, "#overview li > a", "it.textContent") == [claim["title"] for claim in claims]
        assert each(page, "#overview .badge", "it.lastChild.data.trim()") == [claim["status"] for claim in claims]
        assert each(page, "#overview .derivation", "it.textContent") == [claim["derivation"] for claim in claims]
        assert max(each(page, "#overview li", "it.getBoundingClientRect().bottom")) <= 800
        assert not any(each(page, "#overview :is(.derivation, .mix > span)", "it.scrollWidth > it.clientWidth"))


def test_without_javascript_every_step_is_typeset_and_no_latex_shows(opened, chapter, claims):
    steps = [step for claim in claims for step in claim["steps"] + claim["false_variants"]]
    with opened(chapter, java_script_enabled=False) as page:
        stated = [step for step in steps if step["kind"] != "Theorem" and step["statement"]]
        assert all(step["statement"] or step["kind"] in ("Cited", "Apply") for step in steps)
        assert page.locator(".checked:has(math), .checked.in-words").count() == len(stated)
        lines = sum(len(step["given"] + step["conclusions"]) for step in steps if step["kind"] == "Theorem")
        assert page.locator(".stated dd:has(math)").count() == lines
        assert page.locator(".citations .formula:has(math)").count() == sum(len(each["citations"]) for each in claims)
        witnessed = [step for step in steps if step["counterexample"] and step["kind"] != "Exists"]
        assert page.locator(".witness").count() == len(witnessed)
        assert "computed=exact" not in each(page, ".checked", "it.textContent")
        assert page.locator(":is(.checked, .given, .statement, .stated, .formula, .claim > p) code").count() == 0
        text = " ".join(each(page, "main > :not(script)", "it.textContent"))
        assert re.findall(r".{0,30}(?:\\[A-Za-z|,]|\$|[_^]\{).{0,30}", text) == []
        assert page.locator("#network form").is_hidden()


def test_headline_claims_and_constructions_have_figures_with_labelled_axes(opened, chapter, claims):
    figures = {claim["id"]: claim["figures"] for claim in claims if claim["figures"]}
    assert set(ILLUSTRATED) <= figures.keys()
    with opened(chapter) as page:
        for claim_id, plots in figures.items():
            drawn = each(page, f"#claim-{claim_id} .drawing", "it.textContent.replace(/\\s/g, '')")
            for text, plot in zip(drawn, plots, strict=True):
                assert plot["curves"]
                assert all(plot[axis] and plot[axis].replace(" ", "") in text for axis in ("x_label", "y_label"))


def test_every_link_and_node_leads_to_one_place(opened, either):
    with opened(either) as page:
        ids = each(page, "[id]", "it.id")
        assert len(set(ids)) == len(ids)
        assert set(each(page, "a", "it.getAttribute('href')")) <= {f"#{name}" for name in ids}
        assert page.locator("#graph a").count() == page.locator(".claim").count()
        page.locator("#graph a").nth(1).click()
        assert each(page, ".claim", "it.matches(':target')")[1]


def test_nothing_overflows_a_phone(opened, either):
    with opened(either, viewport=PHONE) as page:
        assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]


def test_nothing_runs_off_printed_paper_which_is_white(opened, either):
    with opened(either, viewport=PAPER, color_scheme="dark") as page:
        assert each(page, "html", "getComputedStyle(it).backgroundColor") != ["rgb(255, 255, 255)"]
        page.emulate_media(media="print")
        assert each(page, "html", "getComputedStyle(it).backgroundColor") == ["rgb(255, 255, 255)"]
        assert page.evaluate("document.documentElement.scrollWidth") <= PAPER["width"]


def test_a_figures_text_takes_the_pages_ink_in_the_dark(opened, awkward):
    with opened(awkward, color_scheme="dark") as page:
        assert set(each(page, ".drawing text", "getComputedStyle(it).fill")) == {"rgb(228, 230, 235)"}


def test_users_text_stays_text_and_statuses_are_spelt_out(opened, awkward):
    with opened(awkward) as page:
        assert page.locator("main :is(script, img, b, i)").count() == 0
        assert "<script>alert(1)</script> Squares & more" in page.inner_text("#overview")
        assert "<img\xa0src=x\xa0onerror=alert(1)>}" in each(page, "mtext", "it.textContent")
        assert {"k $x^$", "step </svg>"} <= set(each(page, ".drawing text", "it.textContent"))
        assert each(page, "#graph .sign", "it.textContent") == ["✓", "✗", "?", "?"]
        assert each(page, "h3 .badge", "it.textContent") == ["✓ verified", "✗ refuted", "? undecided", "? undecided"]


def test_sliders_move_the_units_joints_and_regions(opened, chapter):
    def slide(**values):
        for name, value in values.items():
            page.fill(f"input[name={name}]", str(value))
        return page.inner_text("#network-summary")

    with opened(chapter, viewport=PHONE) as page:
        assert page.locator("input[type=range]").count() == 10
        # y = 1 + relu(x + 1) − 2 relu(x) + relu(x − 1) is a hat, raised by 1.
        slide(phi0=1, theta10=1, theta11=1, phi1=1, theta20=0, theta21=1, phi2=-2)
        assert slide(theta30=-1, theta31=1, phi3=1) == "4 linear regions, with joints at x = −1, 0, 1."
        assert page.get_attribute("#network-output .curve", "points") == "-3,1 -1,1 0,2 1,1 3,1"
        assert page.get_attribute("#network-units .unit-2", "points") == "-3,0 -1,0 0,0 1,-2 3,-6"
        assert each(page, "#network tbody tr", "it.cells[1].textContent") == ["none", "1", "1, 2", "1, 2, 3"]
        assert each(page, "#network tbody .number", "it.textContent") == ["0", "1", "−1", "0"]
        assert (page.locator(".joint").count(), page.locator("#network-output .band").count()) == (3, 4)
        # The second unit now cancels the first exactly, although 0.1 · 3 is not 0.3 in floats.
        slide(theta10=0.1, theta11=0.3, phi1=1.5, theta20=0.3, theta21=0.9)
        assert slide(phi2=-0.5) == "2 linear regions, with a joint at x = 1."
        assert slide(theta31=0) == "1 linear region, with no joint."
        page.click("#network button")
        page.get_by_text("4 linear regions, with joints at x = −1.5, −0.5, 1.").wait_for()


@pytest.mark.parametrize(("sign", "top"), [(1, "16"), (-1, "8")])
def test_the_sliders_picture_holds_every_curve_and_names_the_joints_beyond_it(opened, pages, sign, top):
    values = {"phi0": 2 * sign, "theta10": 2, "theta11": 0.05, "phi1": 2 * sign, "theta21": 0.5, "theta30": -2}
    with opened(pages["sliders"], viewport=PHONE) as page:
        for name, value in (values | {"theta31": 0.5}).items():
            page.fill(f"input[name={name}]", str(value))
        assert page.inner_text("#network-summary").endswith("x = −40, −3, 4. Outside the picture: −40, 4.")
        assert page.locator(".joint").count() == 1
        assert each(page, "figure + figure [class^=to-the]", "it.textContent") == ["← joint at −40", "joint at 4 →"]
        assert each(page, "figure + figure [data-share]", "it.textContent")[::2] == [f"−{top}", "0", top]
        frame = "it.closest('.drawing').querySelector('.axis')"
        boxes = f"[it, {frame}].map(shape => shape.getBoundingClientRect().toJSON())"
        for curve, axis in each(page, ".drawing .curve", boxes):
            assert axis["top"] <= curve["top"] <= curve["bottom"] <= axis["bottom"]


def test_each_slider_says_what_it_is_and_agrees_with_its_number_after_going_back(opened, pages):
    with opened(pages["sliders"]) as page:
        roles = each(page, ".sliders label", "it.innerText.split(/\\s/)[0]")
        assert roles == ["bias", "slope", "weight"] * 3 + ["offset"]
        page.fill("input[name=phi1]", "-2")
        page.goto("about:blank")
        page.go_back()
        assert each(page, "input", "it.value.replace('-', '−')") == each(page, "output", "it.value")


def test_the_overview_is_one_click_from_anywhere_and_the_sliders_one_from_their_claim(opened, pages):
    def is_in_sight(selector):
        return 0 <= page.locator(selector).bounding_box()["y"] < PHONE["height"]

    with opened(pages["sliders"], viewport=PHONE) as page:
        page.click("#claim-linear-regions a[href='#network']")
        assert is_in_sight("#network h2")
        page.locator("#run").scroll_into_view_if_needed()
        assert (is_in_sight(".back"), is_in_sight("#overview")) == (True, False)
        page.click(".back")
        assert is_in_sight("#overview")


def test_the_bar_of_a_root_stands_clear_of_its_letter(opened, pages):
    with opened(pages["sliders"], device_scale_factor=4) as page:
        root, letter = (page.locator(f".statement {part}").bounding_box() for part in ("msqrt", "msqrt mi"))
        middle = root | {"x": letter["x"] + letter["width"] / 3, "width": letter["width"] / 2}
        picture = imread(io.BytesIO(page.screenshot(clip=middle, full_page=True)))
    rows = "".join("#" if row.min() < 0.6 else " " for row in picture[..., 0])
    # In quarters of a pixel.
    assert len(re.search("#( *)#", re.sub("^ *#+", "#", rows))[1]) >= 8


@pytest.mark.parametrize("width", [320, 375, 720, 1280])
def test_a_crowded_grid_keeps_each_badge_whole_and_in_its_cell(opened, pages, width):
    with opened(pages["crowded"], viewport={"width": width, "height": 700}) as page:
        assert set(each(page, ".grid .badge", "it.getClientRects().length")) == {1}
        fits = "it.getBoundingClientRect().right <= it.closest('td').getBoundingClientRect().right"
        assert all(each(page, ".grid .badge", f"{fits} && it.scrollWidth <= it.clientWidth"))
        assert page.evaluate("document.documentElement.scrollWidth") <= width


@pytest.mark.parametrize(
    ("kind", "folded"), [("crowded", ".others .callout, details pre"), ("sliders", ".witness details > code")]
)
def test_what_is_folded_is_printed(opened, pages, kind, folded):
    with opened(pages[kind], viewport=PAPER) as page:
        assert set(each(page, folded, "it.checkVisibility()")) == {False}
        page.emulate_media(media="print")
        assert set(each(page, folded, "it.checkVisibility()")) == {True}
        assert page.evaluate("document.documentElement.scrollWidth") <= PAPER["width"]
