from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from checks.reporting.html.mathematics import formula_html, prose_html
from checks.reporting.latex import read_latex
from checks.reporting.plain_math import plain_prose
from checks.results.verification import Formula

FRAGMENTS = [
    *"{}^_&|()x+=<,'", r"\\", r"\frac", r"\sqrt", r"\left(", r"\right)", r"\sum", r"\hat", r"\mathbf", r"\quad",
    r"\begin{cases}", r"\end{cases}", r"\text{<img src=x>}", r"\href{https://example.org}", r"\style{color:red}",
    r"\class{bad}", r"\color{url(x)}", r"\unicode{x3c}", r"\text{&#x0003C;b>}", r"\hspace{9999em}",
    r"\binom", r"\frac{aaaaaaaaaaaaaaaaaaaaaaaaa}{b}",
]  # fmt: skip


def parsed(html):
    return ElementTree.fromstring(f"<div>{html.replace('<wbr>', '')}</div>")


def shown(html):
    return "".join(parsed(html).itertext())


@settings(max_examples=400)
@given(st.lists(st.sampled_from(FRAGMENTS), min_size=1, max_size=8).map(" ".join))
def test_no_latex_makes_anything_but_mathematics(latex):
    for element in parsed(formula_html(Formula("text", latex)) + prose_html(f"${latex}$")).iter():
        assert element.tag in ("div", "p", "span", "code") or element.tag.startswith("m")
        assert not {"href", "src", "style", "mathcolor"} & element.attrib.keys()
        assert element.get("class") in (None, "together")
        assert element.get("width") != "9999em"
    assert "$" not in plain_prose(f"${latex}$")


def test_text_stays_text_inside_and_outside_formulas():
    assert shown(prose_html(r"<b>&amp; $\text{<i>&lt;}$")) == "<b>&amp; <i>&lt;"


@pytest.mark.parametrize(
    ("latex", "expected"),
    [
        (r"\begin{aligned} a &= b \\ c &= d \end{aligned}", "a=bc=d"),
        (r"\mathbb E \boldsymbol\mu \mathcal H", "𝔼𝝁ℋ"),
        (r"\relu(x)", "relu(x)"),
        (r"\text{50\% of a\_b}", "50%\xa0of\xa0a_b"),
    ],
)
def test_no_latex_shows(latex, expected):
    assert shown(prose_html(f"${latex}$")) == expected


@pytest.mark.parametrize("latex", ["", "x^", r"\def\a{\a\a}\a", "{" * 500 + "x" + "}" * 500])
def test_what_cannot_be_typeset_is_shown_as_sympy_wrote_it(latex):
    assert parsed(formula_html(Formula("x < 1", latex))).findtext(".//code") == "x < 1"


def test_a_long_formula_is_broken_at_its_relation_first_and_loses_nothing():
    terms = r" + ".join(rf"\frac{{a_{index}}}{{2}}" for index in range(12))
    latex = rf"\left({terms}\right)^{{2}} \leq - b"
    left, right = parsed(formula_html(Formula("", latex)))[0]
    assert len(left.findall(".//math")) == 12
    assert [operator.get("form") for operator in right.iter("mo")] == ["infix", "prefix"]
    assert shown(formula_html(Formula("", latex))) == "".join(read_latex(latex, display=True).itertext())


def test_paragraphs_and_displays():
    first, second = parsed(prose_html("One $$\\frac{x}{2}$$ two.\r\n\r\nThree."))
    assert first.find("span[@class='display']/math").get("displaystyle") == "true"
    assert second.text == "Three."
