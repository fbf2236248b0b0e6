"""From a formula in plain characters to a syntax tree, which is read but never run."""

import ast
import re
import sys
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass, field
from inspect import signature
from itertools import pairwise

from checks.errors import BadInput, did_you_mean

NAME = r"[^\W\d_][^\W_]*"
STATEMENT_NAME = r"[^\W\d_]\w*"

_NUMBER = r"(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?"
_TOKEN = re.compile(rf"{_NUMBER}|{NAME}|\*\*|\S")
_OPERATORS = ("+", "-", "*", "/", "**", "^", "(", ")", ",")
_STATEMENT_TOKEN = re.compile(rf"{_NUMBER}|{STATEMENT_NAME}|\*\*|[<>=!]=|\S")
_OF_STATEMENTS = ("<", "<=", ">", ">=", "=", "==", "!=", "and", "or", "not")
_IN_PYTHON = {"^": "**", "=": "=="}
# These are as often the names of numbers.
_GREEK_FUNCTIONS = ("beta", "gamma", "zeta")
_HINTS = {"|": " Write abs(x) for |x|.", "\\": " Write plain text, such as exp(-x^2/2), rather than LaTeX."}


@dataclass(frozen=True)
class Vocabulary:
    """The names that a formula may use. Each function comes with the numbers of arguments that it can take."""

    functions: Mapping[str, range]
    constants: Collection[str]
    variable: re.Pattern[str]
    variables_in_words: str
    is_of_statements: bool = False

    @property
    def operators(self) -> tuple[str, ...]:
        return _OPERATORS + _OF_STATEMENTS if self.is_of_statements else _OPERATORS


def arities(functions: Mapping[str, Callable[..., object]]) -> dict[str, range]:
    found = {}
    for name, function in functions.items():
        parameters = signature(function).parameters.values()
        named = [parameter for parameter in parameters if parameter.kind is not parameter.VAR_POSITIONAL]
        fewest = sum(parameter.default is parameter.empty for parameter in named)
        found[name] = range(fewest, len(named) + 1 if len(named) == len(parameters) else sys.maxsize)
    return found


def run(node: ast.BinOp) -> list[tuple[bool, ast.expr]]:
    """The operands of a + b − c or a·b/c, which counts as one level however long it is; and which are inverted."""
    direct, inverse = (ast.Add, ast.Sub) if isinstance(node.op, ast.Add | ast.Sub) else (ast.Mult, ast.Div)
    operands: list[tuple[bool, ast.expr]] = []
    rest: ast.expr = node
    while isinstance(rest, ast.BinOp) and isinstance(rest.op, (direct, inverse)):
        operands.append((isinstance(rest.op, inverse), rest.right))
        rest = rest.left
    return [(False, rest), *reversed(operands)]


def parse(text: str, vocabulary: Vocabulary) -> ast.expr:
    """The tree of a formula, with each number as the string of its digits and each function's name in lower case."""
    matches = list((_STATEMENT_TOKEN if vocabulary.is_of_statements else _TOKEN).finditer(text))
    tokens = [match[0] for match in matches]
    functions = set(vocabulary.functions) - _greek_numbers(tokens)
    tokens = [token.lower() if token.lower() in functions else token for token in tokens]
    if not tokens:
        raise BadInput("the formula is empty")
    for token in tokens:
        _require_known(token, vocabulary)
    for token, following in pairwise([*tokens, ""]):
        _require_operator_between(token, following, functions, vocabulary.operators)
    tree = _tree(tokens, vocabulary.operators)
    for bracket in _brackets(matches):
        _require_arguments(bracket, vocabulary.functions)
    return tree


def _greek_numbers(tokens: list[str]) -> set[str]:
    """Those of the Greek functions' names that stand without arguments somewhere, so are no functions here."""
    return {token.lower() for token, following in pairwise([*tokens, ""]) if following != "("} & set(_GREEK_FUNCTIONS)


def _tree(tokens: list[str], operators: Collection[str]) -> ast.expr:
    def in_python(place: int, token: str) -> str:
        if token in operators:
            return _IN_PYTHON.get(token, token)
        # A name may be one of Python's keywords, so it goes by its place.
        return repr(token) if _is_number(token) else f"_{place}"

    try:
        tree = ast.parse(" ".join(map(in_python, range(len(tokens)), tokens)), mode="eval").body
    except SyntaxError as error:
        raise BadInput(f"cannot read the formula: {_fault(tokens, operators)}") from error
    except (RecursionError, MemoryError) as error:
        raise BadInput("the formula has too many operations in a row, or is nested too deeply") from error
    for node in ast.walk(tree):
        if isinstance(node, ast.Name):
            node.id = tokens[int(node.id.removeprefix("_"))]
    return tree


def _is_number(token: str) -> bool:
    return re.fullmatch(_NUMBER, token) is not None


def _require_known(token: str, vocabulary: Vocabulary) -> None:
    if token in vocabulary.operators or token in vocabulary.functions or token in vocabulary.constants:
        return
    if _is_number(token) or vocabulary.variable.fullmatch(token):
        return
    if odd := next((character for character in token if not character.isalpha() and character not in "0123456789"), ""):
        raise BadInput(f"a formula cannot hold the character {odd!r}.{_HINTS.get(odd, '')}")
    names, variable = [*vocabulary.functions, *vocabulary.constants], vocabulary.variable.pattern
    factors = re.findall("|".join([*sorted(names, key=len, reverse=True), variable]), token[:40])
    if len(factors) > 1 and "".join(factors) == token and all(re.fullmatch(f"{variable}|pi", f) for f in factors[:-1]):
        raise BadInput(f"an operator is missing in {token}; for a product, write {'*'.join(factors)}")
    advice = did_you_mean(token, names) if len(token) > 2 else ""
    raise BadInput(f"the name {token[:40]!r} is not known; {vocabulary.variables_in_words}.{advice}")


def _require_operator_between(
    token: str, following: str, functions: Collection[str], operators: Collection[str]
) -> None:
    """A missing sign is refused rather than guessed, because 1/2x and e^2x each have two readings."""
    if token in functions:
        if following != "(":
            inverse = f", or a{token}(x) for its inverse" if following == "^" and f"a{token}" in functions else ""
            raise BadInput(f"{token} needs its argument in parentheses, as in {token}(x) or {token}(x)^2{inverse}")
    elif (token == ")" or token not in operators) and following and (following == "(" or following not in operators):
        raise BadInput(
            f"an operator is missing between {token} and {following}; for a product, write {token}*{following}"
        )


@dataclass
class _Bracket:
    """`decimals` holds what may be numbers with a decimal comma, such as 1,5."""

    follows: str
    arguments: int = 0
    decimals: list[str] = field(default_factory=list)


def _brackets(tokens: list[re.Match[str]]) -> Iterator[_Bracket]:
    """Of a formula whose brackets are known to match."""
    opened = [_Bracket("")]
    for place, token in enumerate(tokens):
        before = tokens[place - 1][0] if place else ""
        if before in ("(", ",") and token[0] != ")":
            opened[-1].arguments += 1
        if token[0] == "(":
            opened.append(_Bracket(before.lower()))
        elif token[0] == ")":
            yield opened.pop()
        elif token[0] == "," and before.isdigit() and place + 1 < len(tokens):
            typed = token.string[tokens[place - 1].start() : tokens[place + 1].end()]
            if _is_number(typed.replace(",", ".")):
                opened[-1].decimals.append(typed[:40])


def _require_arguments(bracket: _Bracket, functions: Mapping[str, range]) -> None:
    """The comma of max(0,1-x) can only part two arguments. That of log(1,5+x) may also be a decimal comma."""
    name, count = bracket.follows, bracket.arguments
    if name not in functions:
        return
    decimal = next(iter(bracket.decimals), "")
    if count not in functions[name]:
        advice = f"; if {decimal} is a decimal, write it with a point" if decimal else ""
        raise BadInput(f"{name} cannot take {count} argument{'' if count == 1 else 's'}{advice}")
    if decimal and count - 1 in functions[name]:
        raise BadInput(
            f"the comma of {decimal} in {name}(…) may be a decimal comma or part two arguments: "
            f"write {decimal.replace(',', '.')} with a point, or {decimal.replace(',', ', ')} with a space"
        )


def _fault(tokens: list[str], operators: Collection[str]) -> str:
    opened, closed = tokens.count("("), tokens.count(")")
    if opened != closed:
        return f"it opens {opened} parentheses and closes {closed}"
    if tokens[-1] in operators and tokens[-1] != ")":
        return f"it ends with {tokens[-1]}"
    return "an operand is missing, or its parentheses are out of order or nested too deeply"
