"""Formulas and prose as MathML that can break across lines."""

import re
from collections.abc import Callable, Sequence
from itertools import accumulate, pairwise
from xml.etree.ElementTree import Element, tostring

from markupsafe import Markup

from checks.formats.spelling import name_as_latex
from checks.reporting.html.spacing import RELATIONS, SIGNS, UNBROKEN_WIDTH, head, is_tall, space_out, width
from checks.reporting.latex import Mathematics, read_latex, split_prose
from checks.reporting.terminal import printable
from checks.results.verification import Formula

_SIDES = dict.fromkeys("([{⟨", "prefix") | dict.fromkeys(")]}⟩", "postfix")
_SET_BY_STYLE = ("munder", "mover", "munderover", "msqrt", "mroot")
_BREAK = Markup("<wbr>")

_Break = Callable[[Element, Element, int], bool]

# Whether a line may break between two items that are inside so many brackets. The best places come first.
_BREAKS: tuple[_Break, ...] = (
    lambda before, item, depth: before.get("width") in ("0.5em", "1em", "2em") and not depth,
    lambda before, item, depth: _ends_a_word(before) and not depth,
    lambda before, item, depth: item.text in RELATIONS and not depth,
    lambda before, item, depth: _is_binary_sign(item) and not depth,
    lambda before, item, depth: before.get("width") == "0.5em",
    lambda before, item, depth: (_is_binary_sign(item) or before.text == ",") and depth <= 1,
    lambda before, item, depth: _is_binary_sign(item) or item.text in RELATIONS or _ends_a_factor(before, item),
    lambda before, item, depth: _ends_a_word(before),
)


def formula_html(formula: Formula) -> Markup:
    """A checked expression, which a tooltip gives as SymPy's text."""
    mathml = _mathml(formula.latex, display=True) if formula.latex else None
    return Markup('<span title="{}">{}</span>').format(printable(formula.text), mathml or _code(formula.text))


def symbol_html(name: str) -> Markup:
    """A symbol's name as it looks in a formula. So too a function's, at arguments that are names or integers."""
    if call := re.fullmatch(r"(\w+)\((\w+(?:, \w+)*)\)", name):
        arguments = (each if each.isdecimal() else name_as_latex(each) for each in call[2].split(", "))
        return formula_html(Formula(name, f"{name_as_latex(call[1])}({', '.join(arguments)})"))
    return formula_html(Formula(name, name_as_latex(name)))


def prose_html(prose: str) -> Markup:
    """Paragraphs of text with formulas between dollar signs. One that cannot be read is shown as it was typed."""
    body = Markup().join(map(_prose_part, split_prose(prose)))
    return Markup("<p>{}</p>").format(body) if prose.strip() else Markup()


def _prose_part(part: str | Mathematics) -> Markup:
    if isinstance(part, str):
        return Markup("</p><p>").join(re.split(r"\n\s*\n", printable(part.replace("\r", ""))))
    mathml = _mathml(part.latex, display=part.display) or _code(part.latex)
    return Markup('<span class="display">{}</span>').format(mathml) if part.display else mathml


def _code(text: str) -> Markup:
    return Markup("<code>{}</code>").format(printable(text))


def _mathml(latex: str, *, display: bool) -> Markup | None:
    row = read_latex(latex, display=display)
    if row is None:
        return None
    space_out(row)
    depths = dict(zip(row, accumulate(map(_change_of_depth, row), initial=0), strict=False))
    return _broken(list(row), depths, _BREAKS, display)


def _broken(items: list[Element], depths: dict[Element, int], breaks: Sequence[_Break], display: bool) -> Markup:
    """A `math` element is never broken, so a long formula is several, grouped to break at the best place."""
    if not breaks or sum(map(width, items)) <= UNBROKEN_WIDTH:
        return _math_element(items, display)
    cuts = [place for place, (before, item) in enumerate(pairwise(items), 1) if breaks[0](before, item, depths[item])]
    pieces = [_broken(items[start:end], depths, breaks[1:], display) for start, end in pairwise([0, *cuts, len(items)])]
    group = Markup('<span class="together">{}</span>')
    return _BREAK.join(group.format(piece) if display and cuts and _BREAK in piece else piece for piece in pieces)


def _math_element(items: list[Element], display: bool) -> Markup:
    """Without the markup that changes nothing, since a long page has over ten thousand of these."""
    math = Element("math")
    for item in items:
        if len(math) and math[-1].tag == item.tag == "mtext" and math[-1].attrib == item.attrib:
            math[-1].text = (math[-1].text or "") + (item.text or "")
        else:
            math.append(item)
    if display and any(is_tall(element) or element.tag in _SET_BY_STYLE for element in math.iter()):
        math.set("displaystyle", "true")
    for element in list(math.iter()):
        element.attrib.pop("fence", None)
        if element.text in _SIDES and element.get("form") == _SIDES[element.text]:
            del element.attrib["form"]
        element[:] = [child[0] if _is_a_wrapped_token(child) else child for child in element]
        if element.tag in ("math", "mrow"):
            _drop_inferred_forms(element)
    return Markup(tostring(math, encoding="unicode"))


def _drop_inferred_forms(row: Element) -> None:
    """An operator between two symbols is infix without being told. A browser looks past spaces and text for them."""
    for item in [item for item in row if item.tag not in ("mspace", "mtext")][1:-1]:
        if item.get("form") == "infix":
            del item.attrib["form"]


def _is_a_wrapped_token(element: Element) -> bool:
    return element.tag == "mrow" and len(element) == 1 and element[0].tag in ("mi", "mn")


def _change_of_depth(item: Element) -> int:
    """One for an opening bracket, and minus one for a closing bracket with or without a script."""
    bracket = head(item)
    side = bracket.get("form") if bracket.get("fence") == "true" else _SIDES.get(bracket.text or "")
    return {"prefix": 1, "postfix": -1}.get(side or "", 0)


def _is_binary_sign(item: Element) -> bool:
    return item.text in SIGNS and item.get("form") == "infix"


def _ends_a_word(item: Element) -> bool:
    return item.tag == "mtext" and (item.text or "")[-1:].isspace()


def _ends_a_factor(before: Element, item: Element) -> bool:
    """Whether a fraction, a root, a bracket or the sign of a sum ends here and another factor begins."""
    ends = before.tag in ("mfrac", "msqrt", "munderover") or _change_of_depth(before) < 0
    return ends and (item.text == "(" or (item.tag != "mo" and _change_of_depth(item) >= 0))
