"""Formulas and prose as MathML that browsers space as TeX would, and can break across lines."""

import re
from collections.abc import Callable, Iterator, Sequence
from xml.etree.ElementTree import Element, tostring

from markupsafe import Markup

from checks.reporting.latex import Mathematics, read_latex, split_prose
from checks.reporting.terminal import printable
from checks.results.verification import Formula

# In characters. Anything narrower fits on a phone, and is never broken.
UNBROKEN_WIDTH = 22

_RELATIONS = frozenset("=≠<>≤≥≈∈⊂⊆→↦⇒⇔⟹⟺")
_SIGNS = frozenset("+−±")
_OPENERS = frozenset("([{⟨")
_TIGHT = frozenset("|‖/∇∂∞.")
_SCRIPTED = ("msub", "msup", "msubsup", "munder", "mover", "munderover")


def formula_html(formula: Formula) -> Markup:
    """A checked expression, which a tooltip gives as SymPy's text."""
    mathml = _mathml(formula.latex, display=True) if formula.latex else None
    return Markup('<span class="formula" title="{}">{}</span>').format(
        printable(formula.text), mathml or _code(formula.text)
    )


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
    for element in list(row.iter()):
        if element.tag in ("mrow", "mtd"):
            _space(element)
    return _broken(list(row), _BREAKS, display)


def _head(element: Element) -> Element:
    """The symbol that carries the scripts."""
    return _head(element[0]) if element.tag in _SCRIPTED and len(element) else element


def _space(row: Element) -> None:
    """Say what TeX infers and a browser does not: which signs are unary, and where a word needs room."""
    heads = list(map(_head, row))
    spaced = []
    for item, head, before in zip(row, heads, [None, *heads], strict=False):
        follows_operator = (
            before is None or before.tag == "mspace" or before.text in {*_RELATIONS, *_SIGNS, *_OPENERS, ","}
        )
        if head.tag == "mo" and head.text in _SIGNS | _RELATIONS:
            head.set("form", "prefix" if follows_operator and head.text in _SIGNS else "infix")
        elif head.tag == "mo" and (head.text in _TIGHT or _is_word(head)):
            head.attrib.update(lspace="0", rspace="0")
        if before is not None and not follows_operator and _needs_room(before, item):
            spaced.append(Element("mspace", width=".17em"))
        spaced.append(item)
    row[:] = spaced


def _is_word(element: Element) -> bool:
    text = element.text or ""
    return len(text) > 1 and text[0].isalpha()


def _needs_room(before: Element, item: Element) -> bool:
    first = next((leaf for leaf in item.iter() if leaf.text), item)
    return _is_word(first) or (_is_word(before) and (first.tag != "mo" or first.text in ("|", "‖")))


def _is_wide_space(item: Element) -> bool:
    return item.tag == "mspace" and item.get("width") in ("1em", "2em")


def _is_relation(item: Element) -> bool:
    return item.get("form") == "infix" and item.text in _RELATIONS


def _is_sign(item: Element) -> bool:
    return item.get("form") == "infix" and item.text in _SIGNS


def _is_factor(item: Element) -> bool:
    return _head(item).tag != "mo" or _head(item).text in ("∑", "∫")


# Where a line may break, best first.
_BREAKS = (_is_wide_space, _is_relation, _is_sign)


def _broken(items: list[Element], breaks: Sequence[Callable[[Element], bool]], display: bool) -> Markup:
    """Browsers never break a `math` element, so a long formula is several, grouped to break at the best place."""
    if sum(map(_width, items)) <= UNBROKEN_WIDTH or not breaks:
        math = Element("math", displaystyle="true") if display else Element("math")
        math.extend(items)
        return Markup(tostring(math, encoding="unicode", short_empty_elements=False))
    pieces = [_broken(piece, breaks[1:], display) for piece in _pieces(items, breaks[0])]
    if len(pieces) == 1:
        return pieces[0]
    template = Markup('<span class="together">{}</span>' if display else "{}")
    return Markup("<wbr>").join(template.format(piece) for piece in pieces)


def _pieces(items: list[Element], opens_piece: Callable[[Element], bool]) -> Iterator[list[Element]]:
    starts = [0, *(place for place, item in enumerate(items) if place and opens_piece(item))]
    for start, end in zip(starts, [*starts[1:], len(items)], strict=True):
        yield items[start:end]


def _width(element: Element) -> float:
    """Roughly, in characters."""
    widths = [_width(child) for child in element]
    if element.tag in ("mfrac", "mtable", "munder", "mover", "munderover"):
        return max(widths, default=0)
    if element.tag in _SCRIPTED:
        return sum(widths[:1]) + 0.7 * max(widths[1:], default=0)
    return sum(widths) + len(element.text or "") + (element.get("form") == "infix")
