"""From the signs of typeset mathematics to those of a keyboard. What has two readings is refused."""

import re
import unicodedata

from checks.errors import BadInput

_SIGNS = str.maketrans(
    dict.fromkeys("−–‐", "-")
    | dict.fromkeys("×·⋅∗", "*")
    | dict.fromkeys("÷∕⁄", "/")
    | dict.fromkeys("[{", "(")
    | dict.fromkeys("]}", ")")
    | dict.fromkeys("≤⩽≦", "<=")
    | dict.fromkeys("≥⩾≧", ">=")
    | {"π": " pi ", "√": " sqrt ", "≠": "!=", "∞": " oo ", "∧": " and ", "∨": " or ", "¬": " not "}
)
_INVISIBLE = str.maketrans("", "", "\ufeff\u200b")
# Other compatibility forms change the meaning: they make 11/2 of 1½, and e-x of e⁻ˣ.
_ONLY_A_STYLE = ("<font>", "<wide>", "<small>", "<noBreak>")
# Italic is how any variable is set, and the italic h is named after Planck. Bold or script often marks another one.
_ORDINARY_TYPE = ("MATHEMATICAL ITALIC", "PLANCK CONSTANT", "FULLWIDTH")
# Unicode has no raised slash, and this letter is what people use for one.
_RAISED_SLASH = "ᐟ"

_DIGITS = r"(?<![\w.])[0-9]+"
_FRACTION = re.compile(
    rf"(?:(?P<whole>{_DIGITS})\s*)?(?P<fraction>[¼-¾⅐-⅞]|(?<![⁰¹²³⁴-⁹])[⁰¹²³⁴-⁹]+[⁄/][₀-₉]+|{_DIGITS}⁄[0-9]+(?![0-9.]))"
)
_INDEXED_NAME = re.compile(r"(?<![\w.])([^\W\d_₀-₉]+)([₀-₉]+|_[0-9]+)(?![0-9₀-₉])")
# Not in 1.5·2 or x1·2, which are products, nor before a power of ten.
_RAISED_POINT = re.compile(rf"({_DIGITS})[·⋅](?!10\s*(?:\^|\*\*))([0-9]+)(?![0-9.])")
_LIBRARY = re.compile(r"\b(?:math|np|numpy|torch)\.")


def plain(text: str, *, keeps_typefaces: bool = False) -> str:
    """The same formula, with its fractions, superscripts, indices and signs written out."""
    text = "".join(
        each if keeps_typefaces and _has_a_typeface(each) else _unstyled(each) for each in text.translate(_INVISIBLE)
    )
    # This ordinal sign is a raised o to Unicode, and a degree sign to those who have it on their keyboard.
    if "º" in text:
        raise BadInput("º may be a degree sign or a power: write an angle in radians, as in 30*pi/180")
    text = _lowered(_FRACTION.sub(_fraction, text))
    text = _INDEXED_NAME.sub(lambda name: name[1] + _normal(name[2]).removeprefix("_"), text)
    if point := _RAISED_POINT.search(text):
        whole, rest = point[1][-20:], point[2][:20]
        raise BadInput(f"{whole}·{rest} may be a decimal or a product: write {whole}.{rest} or {whole}*{rest}")
    return _LIBRARY.sub("", text.translate(_SIGNS))


def library_names(text: str) -> list[str]:
    """The names whose prefix, such as np., `plain` drops."""
    return re.findall(rf"{_LIBRARY.pattern}(\w+)", text)


def _normal(text: str) -> str:
    return unicodedata.normalize("NFKC", text)


def _has_a_typeface(character: str) -> bool:
    return character.isalpha() and not unicodedata.name(character, "").startswith(_ORDINARY_TYPE)


def _unstyled(character: str) -> str:
    return _normal(character) if unicodedata.decomposition(character).startswith(_ONLY_A_STYLE) else character


def _fraction(match: re.Match[str]) -> str:
    whole, fraction = match["whole"], _normal(match["fraction"])
    if whole and match["fraction"][0] in "⁰¹²³⁴⁵⁶⁷⁸⁹":
        raise BadInput(
            f"{match[0][:40]} may be a power or a mixed number: write {whole[:20]}^(a/b) or ({whole[:20]} + a/b)"
        )
    return f"({whole}+{fraction})" if whole else f"({fraction})"


def _lowered(text: str) -> str:
    """Each run of raised characters is one exponent."""
    raised = "".join({character for character in text if unicodedata.decomposition(character).startswith("<super>")})
    run = f"[{raised}{_RAISED_SLASH}]+"
    for match in re.finditer(rf"({run})(\s*(?:\^|\*\*|{run}))?", text):
        if match[2]:
            raise BadInput(
                f"a power follows the superscript {match[1][:20]}, which has two readings: write (x^2)^3 or x^(2^3)"
            )
    return re.sub(run, _exponent, text)


def _exponent(run: re.Match[str]) -> str:
    exponent = _normal(run[0]).replace(_RAISED_SLASH, "/")
    # Is the 2 of eˣ² a power, an index or a factor? And is the x of e¹ᐟ²ˣ above the line or below it?
    if re.search(r"[^\W\d][0-9]|/[0-9]+[^\W\d]", exponent):
        raise BadInput(f"the superscript {run[0][:20]} has two readings: write it with ^ and brackets, as in e^(-x^2)")
    return "^(" + re.sub(r"(?<=[0-9])(?=[^\W\d])", "*", exponent) + ")"
