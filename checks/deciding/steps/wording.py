"""Witnesses and warnings in a user's own names."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress

import sympy as sp

from checks.deciding.expressions import Expressions
from checks.deciding.prove.direct import follows
from checks.deciding.prove.plans import Stuck
from checks.deciding.refute.models.coordinates import Coordinates, subscript
from checks.deciding.refute.models.unrolling import Unrolling, term_at
from checks.deciding.refute.sampling import truth_at
from checks.deciding.shapes import has_unknowns, totals_in, variables_in
from checks.deciding.solving import simplified
from checks.deciding.term_text import letters
from checks.deciding.translate import Translation, name_of
from checks.kernel.checking import Statement
from checks.kernel.formulas import FALSE, TESTS, TRUE, all_of, conjuncts, folded, is_finite_range
from checks.kernel.meaning import defined
from checks.kernel.models import Formula, Measure, Model, Recursion
from checks.kernel.rules import Sequent
from checks.kernel.table import absolute
from checks.kernel.terms import (
    AT_A_POINT,
    BINDERS,
    FORMULA,
    INFINITE,
    INTEGER,
    UNDEFINED,
    VECTOR,
    Term,
    Unknown,
    node,
    opened,
    outer_parts,
    parts,
    replaced,
    variable,
)

FIRST_TERMS = 3
LONGEST_TERM = 40


def _text(value: Term, dimension: int) -> str:
    """A vector is the list of its coordinates, and x₁ is the first coordinate of x."""
    if value.op == "number":
        return str(value.data)
    if not any(part.sort == VECTOR for part in parts(value)):
        return _plain_text(value)
    coordinates = Coordinates(dimension)
    names = {
        each: variable(f"{name_of(x)}{subscript(position)}")
        for x in value.free
        if x.sort == VECTOR
        for position, each in enumerate(coordinates.of(x))
    }
    numbers = [replaced(each, names) for each in coordinates.of(value)]
    texts = [_plain_text(each if each.free or has_unknowns(each) else simplified(each)) for each in numbers]
    return f"[{', '.join(texts)}]" if value.sort == VECTOR else texts[0]


def _plain_text(value: Term) -> str:
    if value.op == "if":
        condition, then, otherwise = map(_plain_text, value.args)
        return f"{f'({then})' if value.args[1].op == 'if' else then} if {condition}, else {otherwise}"
    if value.op in ("and", "or"):
        return (
            f" {value.op} ".join(
                f"({_plain_text(each)})" if each.op in ("and", "or") else _plain_text(each) for each in value.args
            )
            or str(value is TRUE).lower()
        )
    if value.op in TESTS:
        return f" {value.op} ".join(f"({_plain_text(x)})" if x.op == "if" else _plain_text(x) for x in value.args)
    if value.op == "number":
        return str(value.data)
    # SymPy would rewrite a choice within a formula at length, so it gets a symbol for each.
    choices = {part: variable(f"({_plain_text(part)})") for part in outer_parts(value) if part.op == "if"}
    return str(Expressions(evaluate=True).of(replaced(value, choices)))


def _renamed(parameters: Sequence[Term], taken: set[str], *, is_array: bool = False) -> dict[Term, Term]:
    """Apart from the statement's symbols."""
    renamed: dict[Term, Term] = {}
    for parameter in parameters:
        used = taken | set(map(name_of, renamed.values()))
        letter = next(each for each in letters(INTEGER if is_array else parameter.sort) if each not in used)
        renamed[parameter] = variable(letter, parameter.sort)
    return renamed


def _listed_places(condition: Term, parameters: Sequence[Term]) -> list[Term] | None:
    """The one value that a condition allows each parameter."""
    equations = [part for part in conjuncts(folded(condition)) if part.op == "=" and not part.args[1].free]
    is_a_place = len(equations) == len(conjuncts(condition)) and [each.args[0] for each in equations] == [*parameters]
    return [each.args[1] for each in equations] if is_a_place else None


def _entries(name: str, formula: Formula, dimension: int, taken: set[str], *, is_array: bool) -> dict[str, str]:
    """The values that are listed, and then the rest."""

    def at(places: Iterable[str]) -> str:
        return f"{name}[{', '.join(places)}]" if is_array else f"{name}({', '.join(places)})"

    parameters, body = formula
    entries = {}
    while body.op == "if" and (places := _listed_places(body.args[0], parameters)):
        entries[at(_text(place, dimension) for place in places)] = _text(body.args[1], dimension)
        body = body.args[2]
    renamed = _renamed(parameters, taken, is_array=is_array)
    rest = at(map(name_of, renamed.values()))
    if entries:
        rest = f"{rest if body.free else name} elsewhere"
    return entries | {rest: _text(replaced(body, renamed), dimension)}


def _sequence(recursion: Recursion, unrolling: Unrolling, taken: set[str]) -> dict[str, str]:
    """Its first terms, and its rule."""
    name, onward = name_of(recursion.sequence), recursion.start + len(recursion.first_values)
    entries = {}
    with suppress(Stuck):
        for index in range(recursion.start, max(onward, recursion.start + FIRST_TERMS)):
            value = unrolling.value(term_at(recursion.sequence, index))
            if value is None or (index >= onward and len(_text(value, 1)) > LONGEST_TERM):
                break
            entries[f"{name}({index})"] = _text(value, 1)
    (k,) = _renamed([recursion.counter], taken).values()
    rule = _text(replaced(recursion.later, {recursion.counter: k}), 1)
    return entries | {f"{name}({name_of(k)}) for {name_of(k)} >= {onward}": rule}


def _measure(name: str, measure: Measure, dimension: int, taken: set[str]) -> dict[str, str]:
    renamed = _renamed(measure.parameters, taken)
    masses = []
    for weight, point in measure.masses:
        size = _text(simplified(replaced(absolute(weight), renamed)), dimension)
        mass = f"dirac({_text(replaced(point, renamed), dimension)})"
        masses += (
            [] if size == "0" else [mass if size == "1" else f"({size})*{mass}" if " " in size else f"{size}*{mass}"]
        )
    arguments = f"({', '.join(map(name_of, renamed.values()))})" if renamed else ""
    return {name.partition("\N{NULL}")[0] + arguments: " + ".join(masses) or "0"}


def in_words(model: Model, translation: Translation) -> dict[str, str]:
    """Each symbol's name with its exact value, and the values of each function, array, sequence and measure."""
    everything = [*model.values.values(), *(body for _, body in model.functions.values())]
    dimension = model.dimension or max((part.data for part in parts(*everything) if part.op == "axis"), default=1)
    shown: dict[str, str] = {}
    for x, value in model.values.items():
        shown[f"the bound {name_of(x)}" if name_of(x) in shown else name_of(x)] = _text(value, dimension)
    taken = {*shown, *map(name_of, model.functions)}
    arrays = {
        function for (declared, _), function in translation.functions.items() if isinstance(declared, sp.IndexedBase)
    }
    sequences = {name_of(each.sequence) for each in model.recursions}
    for function, formula in model.functions.items():
        if name_of(function) not in sequences or len(formula.parameters) > 1:
            shown |= _entries(name_of(function), formula, dimension, taken, is_array=function in arrays)
    unrolling = Unrolling(model)
    for recursion in model.recursions:
        shown |= _sequence(recursion, unrolling, taken)
    for name, measure in model.measures.items():
        shown |= _measure(name, measure, dimension, taken)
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


def _bound_functions(*terms: Term) -> set[Unknown]:
    """Those that are taken at a bound variable."""
    return {part.data.base for part in parts(*terms) if part.op == "call" and part.loose}


def _places(hypotheses: Sequence[Term]) -> Iterator[tuple[Unknown, Term]]:
    """Each function or array with each place at which the hypotheses take it, or a derivative of it."""
    for part in parts(*hypotheses):
        if part.op == "call":
            yield from ((part.data.base, place) for place in part.args)
        elif part.op in AT_A_POINT:
            yield from ((function, part.args[1]) for function in _bound_functions(part.args[0]))


def stray_arguments(hypotheses: Sequence[Term], *others: Term) -> list[Term]:
    """The symbols at which the hypotheses take a function or an array, and that none of the other terms holds."""
    symbols = variables_in(*(place for _, place in _places(hypotheses)))
    return [x for x in symbols if all(x not in other.free for other in others)]


def doubtful_arguments(hypotheses: Sequence[Term], conclusion: Term) -> tuple[Term, ...]:
    """The stray symbols, and the arguments of each function whose values the conclusion takes beyond the hypotheses'.

    The likeliest to be meant for all values comes first.
    """
    spoken_of = set(parts(*hypotheses))
    beyond = {part.data.base for part in parts(conclusion) if part.op == "call" and part not in spoken_of}
    # Under two binders, calls that look alike are of different values.
    beyond |= _bound_functions(*(x for x in outer_parts(conclusion) if x.op in BINDERS and x not in spoken_of))
    beyond -= _bound_functions(*(part for part in spoken_of if part.op == "every"))
    symbols = variables_in(*(place for function, place in _places(hypotheses) if function in beyond))
    stray = stray_arguments(hypotheses, conclusion)
    return tuple(sorted(dict.fromkeys((*stray, *symbols)), key=lambda x: x not in symbols))


def about_one_value(symbol: Term, hypotheses: Sequence[Term], conclusion: Term, translation: Translation) -> str:
    """With the `Every` that says it of all values, or of all in the range of a sum."""
    name, written = name_of(symbol), Expressions(translation)
    hypothesis = next(each for each in hypotheses if symbol in each.free and has_unknowns(each))
    while hypothesis.op == "every":
        hypothesis = opened(hypothesis)[1]
    bounds = [each for each in hypotheses if symbol in each.free and not has_unknowns(each)]
    totals = [each for each in totals_in(conclusion) if is_finite_range(each) and has_unknowns(each)]
    if totals and not bounds and symbol not in conclusion.free:
        bounds = [node("<=", totals[0].args[1], symbol), node("<=", symbol, totals[0].args[2])]
    when = f", when=[{', '.join(str(written.of(each)) for each in bounds)}]" if bounds else ""
    apart = " The index of a sum or product is another variable, whatever its name." if totals else ""
    return (
        f"No proof was found. A hypothesis speaks of one value of {name}, not of all.{apart} "
        f"If it is meant for all, write Every({name}, {written.of(hypothesis)}{when})."
    )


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
