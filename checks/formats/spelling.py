"""Names and integers as LaTeX. A name that follows no convention stays text."""

import math
import re

from checks.formats.small_type import LOWERED, in_small_type

MOST_DIGITS = 1000
MOST_DIGITS_TYPESET = 50

_GREEK = (
    "alpha beta gamma delta epsilon varepsilon zeta eta theta vartheta iota kappa lambda mu nu xi rho sigma tau "
    "upsilon phi varphi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega ell"
)
# There is no pi here: a symbol of that name must not pass for the constant.
_LETTERS = {name: rf"\{name}" for name in _GREEK.split()} | {"lamda": r"\lambda", "Lamda": r"\Lambda"}
_DECORATIONS = {"hat": r"\hat{%s}", "bar": r"\bar{%s}", "tilde": r"\tilde{%s}", "star": "{%s^{*}}", "prime": "%s'"}
_ACCENTS = {"hat": "\u0302", "bar": "\u0304", "tilde": "\u0303", "star": "*", "prime": "'"}

_LETTER = rf"\\?(?:{'|'.join(_LETTERS)})|[A-Za-zΑ-Ωα-ορ-ωϑϕϵℓ]"
_CONVENTIONAL = re.compile(
    rf"""(?P<letter>{_LETTER})
    (?:_(?P<decoration>{"|".join(_DECORATIONS)}))?
    (?P<subscript>[0-9]+ | (?:_[A-Za-z0-9]+)+ | _[+-] | _\{{[A-Za-z0-9+,-]+\}})?
    (?P<primes>['′]*)""",
    re.VERBOSE,
)
_WORDS = re.compile("[A-Za-z][A-Za-z0-9]*(?:_[A-Za-z0-9]+)*")


def name_as_latex(name: str) -> str:
    """`theta_0` is θ₀, `f_hat` has a hat, `x_star` a star, and `mean_error` is two upright words."""
    if parts := _CONVENTIONAL.fullmatch(name):
        letter = _letter(parts["letter"])
        latex = _DECORATIONS.get(parts["decoration"], "%s") % letter + "'" * len(parts["primes"])
        return f"{latex}_{{{_subscript(parts['subscript'])}}}" if parts["subscript"] else latex
    return text_as_latex(name.replace("_", " ") if _WORDS.fullmatch(name) else name)


def name_as_text(name: str) -> str:
    """The name in Unicode, for a sentence that stands beside a formula: `theta_{k+1}` is θₖ₊₁."""
    if not (parts := _CONVENTIONAL.fullmatch(name)):
        return name
    text = _greek(parts["letter"]) + _ACCENTS.get(parts["decoration"], "") + parts["primes"]
    index = _greek((parts["subscript"] or "").strip("_{}"))
    return text + (index and (in_small_type(index, LOWERED) or f"_{index}"))


def _greek(name: str) -> str:
    latex = _letter(name)
    if latex not in _LETTERS.values():
        return name
    # It reads a table of all symbols as it is imported.
    from latex2mathml.symbols_parser import convert_symbol

    code = convert_symbol(latex)
    return chr(int(code, 16)) if code else name


def text_as_latex(text: str) -> str:
    """The text, letter for letter, inside a formula."""
    escaped = re.sub(r"[\\{}$&#^_%~]", lambda special: rf"\char{ord(special[0])} ", text)
    return rf"\text{{{escaped}}}"


def _letter(name: str) -> str:
    return _LETTERS.get(name.removeprefix("\\"), name)


def _subscript(written: str) -> str:
    indices = written.strip("_{}").replace("_", ",")
    return re.sub("[A-Za-z]+", lambda word: _index(word[0]), indices)


def _index(word: str) -> str:
    return f"{{{_letter(word)}}}" if word in _LETTERS else word if len(word) <= 2 else text_as_latex(word)


def integer_as_text(integer: int) -> str:
    """A large power of two as such, and any other integer in full unless Python would refuse or crawl."""
    if integer > 2**30 and integer.bit_count() == 1:
        return f"(2**{integer.bit_length() - 1})"
    if abs(integer) < 10**MOST_DIGITS:
        return str(integer)
    length = round(integer.bit_length() * math.log10(2))
    sign = "-" if integer < 0 else ""
    return f"{sign}(an integer of about {length} digits that ends in {abs(integer) % 10**6:06})"


def natural_as_latex(number: int) -> str:
    """A long number that is round, or is near a power of two as bounds on rounding are, is written with that power."""
    if number >= 10**MOST_DIGITS:
        return text_as_latex(integer_as_text(number))
    digits = str(number)
    tens, twos = len(digits) - len(digits.rstrip("0")), (number & -number).bit_length() - 1
    for base, exponent, least in ((10, tens, 6), (2, twos, 20)):
        if exponent >= least:
            return rf"{_shortened(number // base**exponent)} \cdot {base}^{{{exponent}}}".removeprefix(r"1 \cdot ")
    exponent = round(math.log2(number or 1))
    if exponent >= 32 and abs(offset := number - 2**exponent) < 10_000:
        return rf"\left(2^{{{exponent}}} {offset:+}\right)"
    return _shortened(number)


def _shortened(number: int) -> str:
    digits = str(number)
    if len(digits) <= MOST_DIGITS_TYPESET:
        return digits
    return text_as_latex(f"({len(digits)} digits: {digits[:6]}…{digits[-6:]})")
