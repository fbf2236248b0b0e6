"""Witnesses and warnings in a user's own names."""

from collections.abc import Iterator

import sympy as sp

from checks.deciding.expressions import Expressions
from checks.deciding.outline import as_text
from checks.deciding.prove.direct import follows
from checks.deciding.refute.sampling import truth_at
from checks.deciding.shapes import outer_parts
from checks.deciding.solving import simplified
from checks.deciding.translate import Translation, name_of
from checks.kernel.checking import Statement
from checks.kernel.formulas import FALSE, TRUE, all_of, folded
from checks.kernel.meaning import defined
from checks.kernel.models import Formula, Model
from checks.kernel.rules import Sequent
from checks.kernel.terms import FORMULA, INFINITE, VECTOR, Term, node, parts

BARE_TRUTH_VALUE = (
    "It holds a bare true or false, which is no statement, for SymPy reduces false statements to true too. "
    "Type the comparison in a claims file, or build it with evaluate=False, as in Ge(x**2, 0, evaluate=False)."
)


def _text(value: Term, dimension: int) -> str:
    if value.sort == VECTOR:
        axes = (node("axis", data=at + 1) for at in range(dimension))
        return f"[{', '.join(_text(simplified(node('inner', value, axis)), 0) for axis in axes)}]"
    if value.op == "number":
        return str(value.data)
    return str(Expressions(evaluate=True).of(value))


def _entries(name: str, formula: Formula, dimension: int, brackets: str) -> Iterator[tuple[str, str]]:
    parameters, body = formula
    is_table = False
    while body.op == "if":
        places = (equation.args[1] for equation in outer_parts(body.args[0]) if equation.op == "=")
        yield (
            f"{name}{brackets[0]}{', '.join(_text(place, dimension) for place in places)}{brackets[1]}",
            _text(body.args[1], dimension),
        )
        body, is_table = body.args[2], True
    general = f"{name}{brackets[0]}{', '.join(map(name_of, parameters))}{brackets[1]}"
    yield f"{name} elsewhere" if is_table else general, _text(body, dimension)


def in_words(model: Model, translation: Translation) -> dict[str, str]:
    """Each symbol's name with its exact value, and the values of each function or array."""
    everything = [*model.values.values(), *(body for _, body in model.functions.values())]
    dimension = max((part.data for part in parts(*everything) if part.op == "axis"), default=1)
    shown = {name_of(x): _text(value, dimension) for x, value in model.values.items()}
    arrays = {
        function for (declared, _), function in translation.functions.items() if isinstance(declared, sp.IndexedBase)
    }
    for function, formula in model.functions.items():
        shown.update(_entries(name_of(function), formula, dimension, "[]" if function in arrays else "()"))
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
    return as_text(part) if part.op == "undefined" else sp.sstr(Expressions(translation).of(part), order="none")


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
