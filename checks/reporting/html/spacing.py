"""What TeX infers about a formula's spacing and sizes, and a browser must be told."""

from xml.etree.ElementTree import Element

RELATIONS = frozenset("=≠<>≤≥≈∈⊂⊆→↦⇒⇔⟹⟺")
SIGNS = frozenset("+−±")

# In characters. Anything narrower fits on a phone, and is never broken.
UNBROKEN_WIDTH = 22

_OPENERS = frozenset("([{⟨,")
_TIGHT = frozenset("|‖/∇∂∞.")
_LIMITS_UNDERNEATH = frozenset(("∑", "∏", "lim", "max", "min", "sup", "inf"))
_STACKED = {"msub": "munder", "msubsup": "munderover"}
_SCRIPTED = ("msub", "msup", "msubsup", "munder", "mover", "munderover")
_STRETCHY = "mo[@stretchy='true']"


def space_out(formula: Element) -> None:
    """Adjust the formula in place. What may be broken across lines becomes a child of its outermost row."""
    for element in list(formula.iter()):
        if element.tag in _SCRIPTED and len(element) > 1:
            _mend_scripts(element)
    for row in [element for element in formula.iter() if element.tag in ("mrow", "mtd")][::-1]:
        if not any(map(is_tall, row.iter())):
            for bracket in row.findall(_STRETCHY):
                bracket.set("stretchy", "true" if bracket.get("minsize") else "false")
        row[:] = [item for child in row for item in _opened(child)]
    for element in list(formula.iter()):
        _finish(element)


def _finish(element: Element) -> None:
    if element.tag in ("mrow", "mtd"):
        _space_row(element)
    elif element.tag == "mi" and "Α" <= (element.text or "") <= "Ω":
        element.set("mathvariant", "normal")
    elif element.tag == "mi" and element.text in (":", ";"):
        element.tag = "mo"
    elif element.tag in _STACKED and head(element).tag == "mo" and head(element).text in _LIMITS_UNDERNEATH:
        element.tag = _STACKED[element.tag]
        head(element).set("movablelimits", "true")


def width(element: Element) -> float:
    """Roughly, in characters."""
    widths = list(map(width, element))
    if element.tag in ("mfrac", "mtable", "munder", "mover", "munderover"):
        return max(widths, default=0)
    if element.tag in _SCRIPTED:
        return sum(widths[:1]) + 0.7 * max(widths[1:], default=0)
    margins = 1 if element.text in RELATIONS | SIGNS else 0
    return sum(widths) + len(element.text or "") + margins


def _mend_scripts(element: Element) -> None:
    base, *lower, upper = element
    if element.tag == "mover" and upper.text == "^":
        upper.text = "ˆ"
    elif element.tag in ("msup", "msubsup") and set("".join(upper.itertext())) <= set("′″‴"):
        # The font's prime is raised already, so it stands beside its letter.
        element[:] = [_row(base, upper), *lower]
        element.tag = "msub" if lower else "mrow"
    elif base.get("minsize"):
        # A bracket grows only as the child of a row.
        element[0] = _row(base)


def _row(*items: Element) -> Element:
    row = Element("mrow")
    row.extend(items)
    return row


def is_tall(element: Element) -> bool:
    return element.tag in ("mfrac", "mtable") or element.text in ("∑", "∏", "∫")


def _opened(group: Element) -> list[Element]:
    """The items of a group, unless its brackets must stretch around them. A long group's brackets get a fixed size."""
    is_scripted = group.tag in ("msub", "msup") and len(group) > 0
    row = group[0] if is_scripted else group
    brackets = row.findall(_STRETCHY)
    is_long = width(row) > UNBROKEN_WIDTH and row.find("mtable") is None
    if row.tag != "mrow" or ((brackets or is_scripted) and not is_long):
        return [group]
    for bracket in brackets:
        bracket.attrib.update(minsize="2.4em", maxsize="2.4em")
    if not is_scripted:
        return list(row)
    # The script stays with the closing bracket.
    items, row[:] = row[:-1], row[-1:]
    return [*items, group]


def head(element: Element) -> Element:
    """The symbol that carries the scripts."""
    is_wrapper = len(element) == 1 if element.tag == "mrow" else element.tag in _SCRIPTED and len(element) > 0
    return head(element[0]) if is_wrapper else element


def _space_row(row: Element) -> None:
    symbols = list(map(head, row))
    spaced = []
    for item, symbol, before in zip(row, symbols, [None, *symbols], strict=False):
        starts_term = before is None or _ends_in_space(before)
        if symbol.tag == "mo" and symbol.text in SIGNS | RELATIONS:
            symbol.set("form", "prefix" if starts_term and symbol.text in SIGNS else "infix")
        elif symbol.tag == "mo" and (symbol.text in _TIGHT or _is_word(symbol)):
            symbol.attrib.update(lspace="0", rspace="0")
        if before is not None and not starts_term and _needs_room(before, item):
            spaced.append(Element("mspace", width=".17em"))
        spaced.append(item)
    row[:] = spaced


def _ends_in_space(symbol: Element) -> bool:
    is_operator = symbol.text in RELATIONS | SIGNS | _OPENERS | {"·", "⋅", "×"}
    is_space = symbol.tag == "mspace" or (symbol.text or "")[-1:].isspace()
    return is_operator or is_space or symbol.get("form") == "prefix"


def _is_word(element: Element) -> bool:
    text = element.text or ""
    return len(text) > 1 and text[0].isalpha()


def _needs_room(before: Element, item: Element) -> bool:
    """As between x and sin, or sin and x, but not between sin and its bracket."""
    first = next((leaf for leaf in item.iter() if leaf.text), None)
    if first is None or (first.text or "").startswith((":", "\N{NO-BREAK SPACE}")):
        return False
    opens_a_norm = first.text in ("|", "‖") and first.get("form") != "postfix"
    return _is_word(first) or (_is_word(before) and (first.tag != "mo" or opens_a_norm))
