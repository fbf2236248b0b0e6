"""From a formula as people type it to a syntax tree, which is read but never run."""

import ast
import re
import unicodedata
from collections.abc import Collection
from itertools import pairwise

from checks.errors import BadInput, did_you_mean

LONGEST_FORMULA = 20_000

VARIABLE = re.compile(r"x([1-9][0-9]{0,8})?")

_NUMBER = r"(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?"
_TOKEN = re.compile(rf"{_NUMBER}|[A-Za-z][A-Za-z0-9]*|\*\*|\S")
_FACTOR = re.compile(rf"{VARIABLE.pattern}|pi")
_OPERATORS = ("+", "-", "*", "/", "**", "^", "(", ")", ",")
_SUPERSCRIPTS = re.compile("[⁺⁻]?[⁰¹²³⁴⁵⁶⁷⁸⁹]+")
_SIGNS = str.maketrans(
    dict.fromkeys("−–‐", "-")
    | dict.fromkeys("×·⋅∗", "*")
    | dict.fromkeys("÷∕⁄", "/")
    | dict.fromkeys("[{", "(")
    | dict.fromkeys("]}", ")")
    | {"π": " pi ", "√": " sqrt ", "\ufeff": "", "\u200b": ""}
)
_DECORATIONS = re.compile(r"^\s*(?:y|[fg]\s*\([x0-9_, ]*\))\s*=|\b(?:math|np|numpy|torch)\.|(?<=\bx)_(?=[0-9])")
_HINTS = {"|": " Write abs(x) for |x|.", "\\": " Write plain text, such as exp(-x^2/2), rather than LaTeX."}


def parse(text: str, functions: Collection[str], constants: Collection[str]) -> ast.expr:
    """The tree of a formula, with each number as the string of its digits and each function's name in lower case."""
    if len(text) > LONGEST_FORMULA:
        raise BadInput(f"the formula has {len(text):,} characters, and the limit is {LONGEST_FORMULA:,}")
    tokens = [token.lower() if token.lower() in functions else token for token in _TOKEN.findall(_plain(text))]
    if not tokens:
        raise BadInput("the formula is empty")
    for token in tokens:
        _require_known(token, [*functions, *constants])
    for token, following in pairwise([*tokens, ""]):
        _require_operator_between(token, following, functions)
    source = " ".join(repr(token) if _is_number(token) else token.replace("^", "**") for token in tokens)
    try:
        return ast.parse(source, mode="eval").body
    except SyntaxError as error:
        raise BadInput(f"cannot read the formula: {_fault(tokens)}") from error
    except (RecursionError, MemoryError) as error:
        raise BadInput("the formula has too many operations in a row, or is nested too deeply") from error


def _plain(text: str) -> str:
    # Superscripts go first, since normalising would turn x² into the variable x2.
    text = unicodedata.normalize("NFKC", _SUPERSCRIPTS.sub(r"^(\g<0>)", text))
    return _DECORATIONS.sub("", text.translate(_SIGNS))


def _is_number(token: str) -> bool:
    return re.fullmatch(_NUMBER, token) is not None


def _require_known(token: str, names: list[str]) -> None:
    if token in _OPERATORS or token in names or _is_number(token) or VARIABLE.fullmatch(token):
        return
    if not token[0].isalpha():
        raise BadInput(f"a formula cannot hold the character {token!r}.{_HINTS.get(token, '')}")
    factors = re.findall("|".join([*sorted(names, key=len, reverse=True), "x[0-9]*"]), token[:40])
    if len(factors) > 1 and "".join(factors) == token and all(map(_FACTOR.fullmatch, factors[:-1])):
        raise BadInput(f"an operator is missing in {token}; for a product, write {'*'.join(factors)}")
    advice = did_you_mean(token, names) if len(token) > 2 else ""
    raise BadInput(f"the name {token[:40]!r} is not known; the variables are x, or x1, x2 and so on.{advice}")


def _require_operator_between(token: str, following: str, functions: Collection[str]) -> None:
    """A missing sign is refused rather than guessed, because 1/2x and e^2x each have two readings."""
    if token in functions:
        if following != "(":
            raise BadInput(f"{token} needs its argument in parentheses, as in {token}(x) or {token}(x)^2")
    elif (token == ")" or token not in _OPERATORS) and following and (following == "(" or following not in _OPERATORS):
        raise BadInput(
            f"an operator is missing between {token} and {following}; for a product, write {token}*{following}"
        )


def _fault(tokens: list[str]) -> str:
    opened, closed = tokens.count("("), tokens.count(")")
    if opened != closed:
        return f"it opens {opened} parentheses and closes {closed}"
    if tokens[-1] in _OPERATORS and tokens[-1] != ")":
        return f"it ends with {tokens[-1]}"
    return "an operand is missing, or its parentheses are out of order or nested too deeply"
