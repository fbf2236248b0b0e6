"""Instances of a statement in plain numbers, which can be searched, and the way from a point of one to a model."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from itertools import combinations_with_replacement

from flint import fmpq

from checks.deciding.prove.operators.working_out import Workings
from checks.deciding.prove.plans import Stuck
from checks.deciding.prove.tactics.rewriting import solved_for
from checks.deciding.prove.tactics.vectors import redundancies
from checks.deciding.refute.sampling import SIMPLE, Point, exactly, truth_at
from checks.deciding.refute.search import with_names
from checks.deciding.shapes import gap, has_unknowns, in_order, operator_of, rational_value, variables_in
from checks.deciding.solving import simplified
from checks.kernel.checking import Statement
from checks.kernel.derivatives import derived
from checks.kernel.formulas import (
    FALSE,
    TRUE,
    all_of,
    equal,
    folded,
    is_finite_range,
    negation,
)
from checks.kernel.meaning import asserted, presumed
from checks.kernel.models import Formula, Model
from checks.kernel.normal import MOST_TERMS_WRITTEN_OUT
from checks.kernel.rules import Sequent
from checks.kernel.table import sqrt
from checks.kernel.terms import (
    FORMULA,
    INFINITE,
    INTEGER,
    ORIGIN,
    REAL,
    VECTOR,
    ZERO,
    OutOfReach,
    Term,
    Unknown,
    as_term,
    instance,
    node,
    number,
    opened,
    parts,
    product,
    rebuilt,
    replaced,
    total,
    transformed,
    variable,
)

SIZES_OF_ONE_RANGE = (1, 2, 3, 8)
SIZES_OF_SEVERAL_RANGES = (1, 2, 3)


@dataclass(frozen=True)
class FiniteInstance:
    """A sequent in numbers alone. `template` is a model in its variables, and `names` gives the unknown values."""

    sequent: Sequent
    template: Model
    names: Mapping[Term, Term]
    statement: Statement

    def model(self, point: Point) -> Model | None:
        """A variable that has cancelled out of the sequent may take any value."""
        values = {x: as_term(value) for x, value in point.items()}

        def at(term: Term) -> Term:
            return replaced(term, {x: values.get(x, ORIGIN if x.sort == VECTOR else ZERO) for x in term.free})

        functions = {
            function: Formula(parameters, simplified(replaced(body, {x: at(x) for x in body.free - set(parameters)})))
            for function, (parameters, body) in self.template.functions.items()
        }
        tables: dict[Unknown, list[tuple[tuple[Term, ...], Term]]] = {}
        for call, name in self.names.items():
            tables.setdefault(call.data, []).append(
                (tuple(_plain(at(replaced(x, self.names))) for x in call.args), _plain(at(name)))
            )
        for function in _unknowns(self.statement):
            if function not in functions and (table := _tabulated(function, tables.get(function, []), self.statement)):
                functions[function] = table
        return Model(
            {x: _plain(at(replaced(value, self.names))) for x, value in self.template.values.items()}, functions
        )


def _plain(value: Term) -> Term:
    if value.sort == VECTOR:
        return simplified(value)
    exact = exactly(value, {})
    return number(exact) if isinstance(exact, fmpq) else value


def _unknowns(statement: Statement) -> list[Unknown]:
    found = (part.data.base for part in parts(*statement.given, statement.conclusion) if part.op == "call")
    return list(dict.fromkeys(found))


def parameters_of(function: Unknown, statement: Statement) -> tuple[Term, ...]:
    calls = [
        part
        for part in parts(*statement.given, statement.conclusion)
        if part.op == "call" and part.data.base == function
    ]
    names = ["x"] if len(function.partials) == 1 else [f"x{at + 1}" for at in range(len(function.partials))]
    # The hypotheses alone may say that a function is smooth, and never call it.
    sorts = [max(REAL, x.sort) for x in calls[0].args] if calls else [REAL] * len(names)
    return tuple(variable(f"{name}\N{NULL}", sort) for name, sort in zip(names, sorts, strict=True))


def usual_value(function: Unknown, statement: Statement) -> Term:
    """A simple number that meets what the function assumes."""
    said = [
        each
        for each in statement.given
        if each.op == "every" and not each.free and _unknowns(Statement((), each)) == [function]
    ]
    for value in map(number, SIMPLE):
        constant = (transformed(each, lambda part: value if part.op == "call" else part) for each in said)  # noqa: B023
        if value.sort <= function.sort and truth_at({}, folded(all_of(*map(asserted, constant)))) is not False:
            return value
    return ZERO


def _tabulated(function: Unknown, entries: list[tuple[tuple[Term, ...], Term]], statement: Statement) -> Formula | None:
    if function.sort == FORMULA:
        return None
    parameters = parameters_of(function, statement)
    body = ORIGIN if function.sort == VECTOR else usual_value(function, statement)
    for place, value in reversed(dict(entries).items()):
        # Not `choice`, which would drop an entry of the usual value, and with it a key of the counterexample.
        body = node("if", all_of(*(equal(x, at) for x, at in zip(parameters, place, strict=True))), value, body)
    return Formula(parameters, body)


def _polynomials(statement: Statement) -> dict[Unknown, Formula]:
    """A quadratic with unknown coefficients for each function that must be smooth."""
    functions = {}
    for function in (each.data for each in statement.given if each.op == "smooth"):
        parameters = parameters_of(function, statement)
        numbers = [x for x in parameters if x.sort == REAL]
        monomials = [
            product(*chosen) for degree in range(3) for chosen in combinations_with_replacement(numbers, degree)
        ]
        terms = (variable(f"{function.name} {at}") * monomial for at, monomial in enumerate(monomials))
        functions[function] = Formula(parameters, total(*terms))
    for each in statement.given:
        # A function that is declared to be another's derivative.
        if each.op == "every" and (said := opened(each)[1]).op == "=" and all(side.op == "call" for side in said.args):
            slope, named = said.args
            if slope.data.partials == (1,) and slope.data.base in functions and slope.args == named.args:
                parameters, body = functions[slope.data.base]
                functions[named.data] = Formula(parameters, derived(body, parameters[0])[0])
    return functions


def _written_out(part: Term) -> Term:
    if is_finite_range(part) and part.args[1].sort == INTEGER:
        span = rational_value(part.args[2] - part.args[1])
        if span is not None and span < MOST_TERMS_WRITTEN_OUT:
            low = simplified(part.args[1])
            terms = [transformed(instance(part, low + step), _written_out) for step in range(int(span.floor()) + 1)]
            return total(*terms, ORIGIN if part.sort == VECTOR else ZERO) if part.op == "sum" else product(*terms)
    if part.op == "every" and part.data.sort == INTEGER and has_unknowns(part):
        index, body = opened(part)
        if body.op == "or" and all(guard.op == "<" and index in guard.args for guard in body.args[:2]):
            first, last = (rational_value(end) for end in (body.args[0].args[1], body.args[1].args[0]))
            if first is not None and last is not None and last - first < MOST_TERMS_WRITTEN_OUT:
                each = (instance(part, step) for step in range(int(first.ceil()), int(last.floor()) + 1))
                return folded(transformed(all_of(*each), _written_out))
    return node("call", *map(simplified, part.args), data=part.data) if part.op == "call" else part


def _estimated(formula: Term, context: Sequent, workings: Workings) -> Term:
    """The formula with each operator's value, if known. A derivative is taken to exist where it is smooth."""

    def change(part: Term) -> Term:
        operation = operator_of(part)
        if part.op in ("near", "almost"):
            return TRUE
        if operation is None or (is_finite_range(operation) and not operation.free):
            return part
        with suppress(Stuck, OutOfReach):
            if operation.op == "derivative":
                if part.op == "tends" and part.data.sign:
                    return FALSE
                x, body = opened(operation)
                slope, has_a_slope = derived(body, x)
                return replaced(has_a_slope if part.op == "tends" else slope, {x: operation.args[1]})
            is_closed = operation.free <= outermost
            if is_closed and (known := workings.known(context, operation)) and part.op == "tends":
                return folded(part, frozenset(all_of(known.formula).args))
            if is_closed and known.value is not None and known.value.sort != INFINITE:
                return known.value
        return part

    outermost = formula.free
    return folded(transformed(formula, change, *context.formulas))


def _in_coordinates(sequent: Sequent, dimension: int | None) -> tuple[Sequent, dict[Term, Term]]:
    """The coordinates are triangular, which any vectors are after a rotation."""
    meanings = {x: x for x in variables_in(*sequent.formulas) if x.sort == VECTOR}

    def with_values(values: Mapping[Term, Term]) -> Sequent:
        meanings.update({x: replaced(meaning, values) for x, meaning in meanings.items()})
        *hypotheses, goal = (replaced(each, values) for each in sequent.formulas)
        return Sequent((), TRUE).to_show(goal, *hypotheses)

    for position in range(len(sequent.hypotheses)):
        equation = sequent.hypotheses[position] if position < len(sequent.hypotheses) else TRUE
        for x in variables_in(equation) if equation.op == "=" and equation.args[0].sort == VECTOR else ():
            if x.sort == VECTOR and (found := solved_for(gap(equation), x)) and found[0].op == "number":
                sequent = with_values({x: found[1]})
                break
    sequent = with_values(dict.fromkeys(redundancies(sequent)[1], ORIGIN))
    basis = in_order(x for meaning in meanings.values() for x in meaning.free if x.sort == VECTOR)
    axes = [node("axis", data=at + 1) for at in range(max(1, min(len(basis), dimension or len(basis))))]
    placed = {
        x: total(*(variable(f"{x.data[0]} {at}") * axis for at, axis in enumerate(axes[: row + 1])))
        for row, x in enumerate(basis)
    }

    def entry(vector: Term, axis: Term) -> Term:
        def component(part: Term, _: int) -> Term | None:
            return part if part.sort != VECTOR else number(int(part is axis)) if part.op in ("axis", "origin") else None

        return rebuilt(vector, component)

    def as_numbers(part: Term) -> Term:
        if part.op in ("=", "!=") and part.args[0].sort == VECTOR:
            same = all_of(*(equal(*(entry(side, axis) for side in part.args)) for axis in axes))
            return same if part.op == "=" else negation(same)
        if part.op not in ("inner", "norm"):
            return part
        square = total(*(entry(part.args[0], axis) * entry(part.args[-1], axis) for axis in axes))
        return square if part.op == "inner" else sqrt(square)

    *hypotheses, goal = (folded(transformed(each, as_numbers)) for each in with_values(placed).formulas)
    return Sequent((), TRUE).to_show(goal, *hypotheses), meanings


def _sizes(statement: Statement) -> Iterator[dict[Term, Term]]:
    ranges = [
        part for part in parts(*statement.given, statement.conclusion) if is_finite_range(part) and has_unknowns(part)
    ]
    sizes = [x for x in variables_in(*(end for part in ranges for end in part.args[1:])) if x.sort <= REAL]
    for size in SIZES_OF_SEVERAL_RANGES if len(sizes) > 1 else SIZES_OF_ONE_RANGE if sizes else (0,):
        yield dict.fromkeys(sizes, number(size))


def finite_instances(statement: Statement, workings: Workings) -> Iterator[FiniteInstance]:
    """The statement in a few dimensions, and with arrays of a few sizes, the smallest first."""
    for sizes in _sizes(statement):
        template = Model(sizes, _polynomials(statement))
        given = [template.with_functions(asserted(template.with_values(each))) for each in statement.given]
        goal = template.with_functions(presumed(template.with_values(statement.conclusion)))
        context = Sequent((), TRUE).assuming(*given)
        *given, goal = (
            _estimated(folded(transformed(each, _written_out)), context, workings) for each in (*given, goal)
        )
        sequent, names = with_names(Sequent((), TRUE).to_show(goal, *given))
        if FALSE in sequent.hypotheses:
            continue
        sequent = _with_instances(sequent, names)
        has_vectors = any(x.sort == VECTOR for x in variables_in(*sequent.formulas))
        seen = set()
        for dimension in (1, 2, None) if has_vectors else (None,):
            placed, meanings = _in_coordinates(sequent, dimension) if has_vectors else (sequent, {})
            if placed not in seen:
                seen.add(placed)
                values = {
                    x: sizes.get(x, meanings.get(x, x)) for x in variables_in(*statement.given, statement.conclusion)
                }
                named = {replaced(call, meanings): meanings.get(name, name) for call, name in names.items()}
                yield FiniteInstance(placed, Model(values, template.functions), named, statement)


def _with_instances(sequent: Sequent, names: Mapping[Term, Term]) -> Sequent:
    """What an unknown function assumes of all its values is asked of those that are named."""
    kept = []
    for hypothesis in sequent.hypotheses:
        if hypothesis.op != "every" or hypothesis.free:
            kept.append(hypothesis)
            continue
        body = hypothesis
        while body.op == "every":
            body = opened(body)[1]
        patterns = [part for part in parts(body) if part.op == "call"]
        if len(patterns) == 1:
            kept += [
                replaced(body, {patterns[0]: name}) for call, name in names.items() if call.data == patterns[0].data
            ]
    return Sequent((), TRUE).to_show(sequent.goal, *kept)
