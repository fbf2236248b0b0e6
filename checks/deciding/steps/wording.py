"""Witnesses and warnings in a user's own names."""

from collections.abc import Iterable

import sympy as sp

from checks.deciding.expressions import Expressions
from checks.deciding.prove.direct import follows
from checks.deciding.refute.sampling import truth_at
from checks.deciding.shapes import outer_parts
from checks.deciding.solving import simplified
from checks.deciding.term_text import letters
from checks.deciding.translate import Translation, name_of
from checks.kernel.checking import Statement
from checks.kernel.formulas import FALSE, TRUE, all_of, folded
from checks.kernel.meaning import defined
from checks.kernel.models import Formula, Model
from checks.kernel.rules import Sequent
from checks.kernel.terms import FORMULA, INFINITE, INTEGER, UNDEFINED, VECTOR, Term, node, parts, replaced, variable


def _text(value: Term, dimension: int) -> str:
    if value.sort == VECTOR:
        axes = (node("axis", data=at + 1) for at in range(dimension))
        return f"[{', '.join(_text(simplified(node('inner', value, axis)), 0) for axis in axes)}]"
    if value.op == "number":
        return str(value.data)
    return str(Expressions(evaluate=True).of(value))


def _entries(name: str, formula: Formula, dimension: int, taken: set[str], *, is_array: bool) -> dict[str, str]:
    """The values that are listed, and then the rest. A parameter is named apart from the statement's symbols."""

    def at(places: Iterable[str]) -> str:
        return f"{name}[{', '.join(places)}]" if is_array else f"{name}({', '.join(places)})"

    parameters, body = formula
    entries = {}
    while body.op == "if":
        places = (equation.args[1] for equation in outer_parts(body.args[0]) if equation.op == "=")
        entries[at(_text(place, dimension) for place in places)] = _text(body.args[1], dimension)
        body = body.args[2]
    renamed: dict[Term, Term] = {}
    for parameter in parameters:
        used = taken | set(map(name_of, renamed.values()))
        letter = next(each for each in letters(INTEGER if is_array else parameter.sort) if each not in used)
        renamed[parameter] = variable(letter, parameter.sort)
    rest = f"{name} elsewhere" if entries else at(map(name_of, renamed.values()))
    return entries | {rest: _text(replaced(body, renamed), dimension)}


def in_words(model: Model, translation: Translation) -> dict[str, str]:
    """Each symbol's name with its exact value, and the values of each function or array."""
    everything = [*model.values.values(), *(body for _, body in model.functions.values())]
    dimension = max((part.data for part in parts(*everything) if part.op == "axis"), default=1)
    shown = {name_of(x): _text(value, dimension) for x, value in model.values.items()}
    taken = {*shown, *map(name_of, model.functions)}
    arrays = {
        function for (declared, _), function in translation.functions.items() if isinstance(declared, sp.IndexedBase)
    }
    for function, formula in model.functions.items():
        shown |= _entries(name_of(function), formula, dimension, taken, is_array=function in arrays)
    return shown


def fault_in(statement: Statement, model: Model, proved: Sequent, translation: Translation) -> str:
    """Whether the conclusion is false in the model, or which part of it is undefined."""
    conclusion = statement.conclusion
    for part in outer_parts(conclusion) if conclusion.op in ("<", "<=", "=", "!=") else ():
        if part.sort not in (FORMULA, INFINITE) and not any(
            each.op == "if" and part is not each and part in parts(each) for each in parts(conclusion)
        ):
            needed = model.with_functions(defined(model.with_values(part)))
            if truth_at({}, needed) is False or (needed is not TRUE and follows(proved, folded(node("not", needed)))):
                return f"{_shown(part, translation)} is undefined"
    return "It is false"


def _shown(part: Term, translation: Translation) -> str:
    return "A value" if part is UNDEFINED else sp.sstr(Expressions(translation).of(part), order="none")


def warnings(translation: Translation, given: Sequent) -> tuple[str, ...]:
    """For each bound symbol whose range is not known to keep to what it assumes."""
    doubtful = (
        symbol.name
        for symbol in translation.bound_symbols
        if all_of(*symbol.ranges) is not FALSE
        and not follows(given.assuming(*map(folded, symbol.ranges)), folded(symbol.assumed))
    )
    return tuple(
        f"{name} is bound, so it takes its whole range, which goes beyond what the symbol assumes. SymPy may have "
        f"used those assumptions as the statement was built: make {name} with none but real=True or integer=True."
        for name in dict.fromkeys(doubtful)
    )
