"""Reading LaTeX, alone or in prose, into MathML elements that can hold nothing but mathematics."""

import re
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from xml.etree.ElementTree import Element

from checks.reporting.terminal import printable

LONGEST_FORMULA = 100_000
DEEPEST_FORMULA = 150

# As in Pandoc, $ opens before a non-space and closes after one, with no digit next: "$5 or $6" is no formula.
_FORMULA = re.compile(
    r"""\\\$
    | \\\[ ((?:\\[^][]|[^\\])+) \\\]
    | \\\( ((?:\\[^()]|[^\\])+) \\\)
    | \$\$ ((?:\\.|[^\\$])+) \$\$
    | \$ ((?!\s)(?:\\.|[^\\$])+(?<!\s) | \ (?:\\.|[^\\$])+(?<=\ )) \$ (?![0-9])""",
    re.VERBOSE | re.DOTALL,
)
# A few lines of macros can expand to gigabytes.
_DEFINITION = re.compile(r"\\(?:def|newcommand|renewcommand|newenvironment)(?![A-Za-z])")
# The converter misreads each of these.
_RESPELLINGS = {r"\mathrm{": r"\mathrm {", "{aligned}": "{align*}", "{gathered}": "{matrix}", r"\int\limits": r"\int"}
_ESCAPE = re.compile(r"\\char([0-9]{2,3})(?:&#x000A0;)?|&#x([0-9A-Fa-f]{1,5});|\\([_%$#&{])")

_LENGTH = r"-?[0-9]?(\.[0-9]+)?(em|ex|pt|px)?"
_ATTRIBUTES = {
    **dict.fromkeys(("accent", "displaystyle", "fence", "largeop", "movablelimits", "stretchy"), "true|false"),
    **dict.fromkeys(("linethickness", "lspace", "maxsize", "minsize", "rspace", "width"), _LENGTH),
    "columnalign": "left|right",
    "form": "prefix|infix|postfix",
    "mathvariant": "normal",
    "scriptlevel": "[0-2]",
}
_ALPHABETS = {"bold": "BOLD", "bold-italic": "BOLD ITALIC", "double-struck": "DOUBLE-STRUCK", "script": "SCRIPT"}


@dataclass(frozen=True)
class Mathematics:
    """A formula in prose."""

    latex: str
    display: bool


def split_prose(prose: str) -> Iterator[str | Mathematics]:
    """The text and the formulas of some prose, in order."""
    position = 0
    for match in _FORMULA.finditer(prose):
        yield prose[position : match.start()]
        latex = next(filter(None, match.groups()), None)
        yield Mathematics(latex, display=match[0].startswith(("$$", r"\["))) if latex else "$"
        position = match.end()
    yield prose[position:]


def read_latex(latex: str, *, display: bool) -> Element | None:
    """The formula as one `mrow`, or None if it cannot be read. An unknown command becomes its name."""
    # Slow to import, and a run in which nothing fails prints no formula.
    from latex2mathml.converter import convert_to_element

    if len(latex) > LONGEST_FORMULA or _DEFINITION.search(latex):
        return None
    for spelling, understood in _RESPELLINGS.items():
        latex = latex.replace(spelling, understood)
    try:
        return _cleaned(convert_to_element(latex, display="block" if display else "inline")[0], DEEPEST_FORMULA)
    except Exception:
        # The converter's errors share no base class, and on malformed input it raises built-in ones too.
        return None


def _cleaned(element: Element, depth_left: int) -> Element:
    if not depth_left:
        raise RecursionError
    kept = {name: value for name, value in element.items() if re.fullmatch(_ATTRIBUTES.get(name, "(?!)"), value)}
    cleaned = Element(element.tag, kept)
    text = _ESCAPE.sub(_unescaped, element.text or "")
    if element.tag != "mtext":
        text = _in_alphabet(re.sub(r"^\\(?=[A-Za-z])", "", text), element.get("mathvariant", ""))
    cleaned.text = printable(text)
    cleaned.extend(_cleaned(child, depth_left - 1) for child in element)
    return cleaned


def _unescaped(escape: re.Match[str]) -> str:
    decimal, hexadecimal, character = escape.groups()
    return character or chr(int(decimal) if decimal else int(hexadecimal, 16))


def _in_alphabet(text: str, variant: str) -> str:
    """Browsers ignore `mathvariant`, so a bold or double-struck letter must be Unicode's own."""
    if variant not in _ALPHABETS or len(text) != 1:
        return text
    letter = re.sub("LATIN |GREEK |LETTER ", "", unicodedata.name(text, ""))
    for name in (f"MATHEMATICAL {_ALPHABETS[variant]} {letter}", f"{_ALPHABETS[variant]} {letter}"):
        with suppress(KeyError):
            return unicodedata.lookup(name)
    return text
