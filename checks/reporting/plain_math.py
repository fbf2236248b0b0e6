"""Prose with LaTeX as plain Unicode, for a terminal."""

import re
from collections.abc import Callable
from xml.etree.ElementTree import Element

from checks.formats.small_type import LOWERED, RAISED, in_small_type
from checks.reporting.latex import Mathematics, read_latex, split_prose
from checks.results.verification import Formula

_ACCENTS = {"^": "\u0302", "~": "\u0303", "¯": "\u0304", "―": "\u0305", "˙": "\u0307", "→": "\u20d7"}
_SPACED = frozenset("+−±×=≠<>≤≥≈∼∈∉⊂⊆→↦⇒⇔⟹⟺⊙∘")
_BEFORE_A_SIGN = _SPACED | frozenset("([{⟨,;")
_BRACKETED = r"\((?:[^()]|\([^()]*\))*\)"
_ONE_TERM = re.compile(
    rf"√?(?:[0-9.]+|\D|Γ?{_BRACKETED}|‖[^‖]*‖)[\u0300-\u036f{''.join([*RAISED.values(), *LOWERED.values()])}]*"
)


def plain_prose(prose: str) -> str:
    """The prose with each formula in Unicode; a displayed one gets a line of its own, and no other line is broken."""
    text = "".join(_unwrapped(part) if isinstance(part, str) else _in_prose(part) for part in split_prose(prose))
    return re.sub(r"(?m)^ (?! )| +$", "", text).strip("\n")


def plain_formula(formula: Formula) -> str:
    """A checked expression on one line. One that has no LaTeX keeps SymPy's text."""
    element = read_latex(formula.latex, display=False) if formula.latex else None
    return formula.text if element is None else " ".join(_plain(element).split())


def _unwrapped(text: str) -> str:
    return "\n\n".join(re.sub(r"\s+", " ", paragraph) for paragraph in re.split(r"\n\s*\n", text))


def _in_prose(formula: Mathematics) -> str:
    element = read_latex(formula.latex, display=False)
    text = " ".join((formula.latex if element is None else _plain(element)).split())
    return f"\n    {text}\n" if formula.display else text


def _plain(element: Element) -> str:
    parts = [_plain(child).strip() for child in element]
    layout, count = _LAYOUTS.get(element.tag, (None, None))
    if element.get("linethickness") == "0":
        return " choose ".join(parts)
    if layout and count in (len(parts), None):
        return layout(*parts)
    return element.text or _row(element, parts)


def _row(row: Element, parts: list[str]) -> str:
    text = ""
    for child, part, before, after in zip(row, parts, ["(", *parts], [*parts[1:], ")"], strict=False):
        head = next((leaf.text for leaf in child.iter() if leaf.text), "")
        if child.tag == "mspace" or not part:
            part = " "
        elif child.tag == "mtable" and before == "{" and after != "}":
            # On one line, nothing else would show where the cases end.
            part += "}"
        elif part in _SPACED and before not in _BEFORE_A_SIGN:
            part = f" {part} "
        elif child.tag == "mfrac" and not (before in {*_BEFORE_A_SIGN, ""} and after[:1] in {*_SPACED, *"),.;"}):
            part = f"({part})"
        elif child.tag == "mtext" and part.startswith(("-", ":")):
            part += "" if after.startswith((")", ",")) else " "
        elif child.tag == "mtext" or (len(head) > 1 and head.isalpha()) or head in tuple("∑∏∫"):
            is_spaced = (child.text or "")[-1:].isspace() or not after.startswith(("(", ")", ","))
            part = part if before in _BEFORE_A_SIGN else f" {part}"
            part += " " if is_spaced else ""
        elif part in ",;" or re.search(r"[_^][^(]*$", part):
            part += "" if after[:1] in "(),.;" else " "
        text += part
    return text


def _grouped(text: str) -> str:
    return text if _ONE_TERM.fullmatch(text) else f"({text})"


def _as_numerator(text: str) -> str:
    """A product needs no brackets in front of a slash."""
    outside = re.sub(r"‖[^‖]*‖|⟨[^⟨⟩]*⟩", "", re.sub(_BRACKETED, "", text))
    return _grouped(text) if re.search(r"[\s/^_]", outside) else text


def _script(text: str, alphabet: dict[str, str], mark: str) -> str:
    return text and (in_small_type(text.replace(" ", ""), alphabet) or mark + _grouped(text))


def _scripted(base: str, below: str = "", above: str = "") -> str:
    return base + _script(below, LOWERED, "_") + _script(above, RAISED, "^")


def _over(base: str, above: str) -> str:
    return _grouped(base) + _ACCENTS[above] if above in _ACCENTS else _scripted(base, above=above)


# For each element, how its parts are put on one line, and how many it must have.
_LAYOUTS: dict[str, tuple[Callable[..., str], int | None]] = {
    "mfrac": (lambda numerator, denominator: f"{_as_numerator(numerator)}/{_grouped(denominator)}", 2),
    "msqrt": (lambda *radicand: "√" + _grouped("".join(radicand)), None),
    "mroot": (lambda radicand, degree: f"{_grouped(radicand)}^(1/{_grouped(degree)})", 2),
    "msub": (_scripted, 2),
    "munder": (_scripted, 2),
    "msup": (lambda base, above: _scripted(base, above=above), 2),
    "mover": (_over, 2),
    "msubsup": (_scripted, 3),
    "munderover": (_scripted, 3),
    "mtable": (lambda *rows: "; ".join(rows), None),
    "mtr": (lambda *cells: " ".join(cells), None),
}
