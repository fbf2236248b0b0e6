"""From what is given to `check` to a claim."""

import unicodedata
from collections.abc import Iterable, Sequence
from typing import Any

import sympy as sp

from checks.errors import BadInput, did_you_mean
from checks.formats.statement_text import StatementText, name_in_text, spelling_in_text
from checks.results.verification import QUESTION_ID
from theorems import Claim, ForAll, Theorem
from theorems.proof.statements import MalformedClaim
from theorems.proof.steps import Step
from theorems.symbolic.logic import listed


def claim_of(question: Any, given: Any, integers: str | Iterable[str]) -> Claim:
    given, integers = listed(given), listed(integers)
    if isinstance(question, Claim | Theorem | Step) and (given or integers):
        raise BadInput(f"a {type(question).__name__} has its own hypotheses and symbols, so it takes no others")
    if isinstance(question, Claim):
        return question
    if isinstance(question, Theorem):
        return Claim(QUESTION_ID, question.title, theorem=question)
    if isinstance(question, Step):
        return Claim(QUESTION_ID, question.title, [question])
    statement, *hypotheses = _statements([question, *given], integers)
    title = " ".join(question.split()) if isinstance(question, str) else "The statement"
    try:
        return Claim(QUESTION_ID, title, [ForAll("The statement", statement, given=hypotheses)])
    except MalformedClaim as error:
        raise BadInput(str(error)) from None


def _statements(sources: Sequence[Any], integers: Iterable[Any]) -> list[Any]:
    """A name in a text is the SymPy symbol of that name, if another of the statements has one."""
    parsed = [StatementText(source) if isinstance(source, str) else source for source in sources]
    texts = [each for each in parsed if isinstance(each, StatementText)]
    names = set().union(*(text.names for text in texts))
    made = _symbols_by_name(parsed, names, set().union(*(text.constants for text in texts)))
    spellings = set().union(*(text.spellings for text in texts))
    _refuse_lookalikes(spellings, (spelling_in_text(symbol.name) for symbol in made.values()))
    declared = {name_in_text(name) for each in integers for name in str(each).replace(",", " ").split()}
    for name in sorted(declared):
        if name in made and not made[name].is_integer:
            raise BadInput(f"{name} is a SymPy symbol, which keeps its own assumptions: make it with integer=True")
        if name not in names and name not in made:
            raise BadInput(f"{name} is declared an integer, but does not occur.{did_you_mean(name, names)}")
    symbols = {name: sp.Symbol(name, **{"integer" if name in declared else "real": True}) for name in names}
    return [each.statement(symbols | made) if isinstance(each, StatementText) else each for each in parsed]


def _refuse_lookalikes(names: set[str], others: Iterable[str]) -> None:
    """Text that is partly pasted and partly typed may have two forms of one letter, such as ϵ and ε."""
    spellings = {unicodedata.normalize("NFKC", name): name for name in sorted(others)}
    for name in sorted(names):
        if (other := spellings.setdefault(unicodedata.normalize("NFKC", name), name)) != name:
            raise BadInput(f"{other} and {name} are different characters that look alike: use one, or rename the other")


def _symbols_by_name(statements: Sequence[Any], names: set[str], constants: set[str]) -> dict[str, sp.Symbol]:
    """SymPy's symbols, as a text spells them. A Dummy is no namesake of anything."""
    atoms = set().union(*(each.atoms(sp.Symbol) for each in statements if isinstance(each, sp.Basic)))
    made: dict[str, sp.Symbol] = {}
    for symbol in sp.ordered(atom for atom in atoms if not isinstance(atom, sp.Dummy)):
        name = name_in_text(symbol.name)
        if name in constants:
            raise BadInput(f"{name} is a constant in a text, so give the SymPy symbol {symbol} another name")
        if made.setdefault(name, symbol) != symbol and name in names:
            raise BadInput(f"{name} in a text may be either of two different symbols, {made[name]} and {symbol}")
    return made
