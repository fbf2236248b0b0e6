"""Sequences that meet an induction's hypotheses at every index.

A finite stretch is not enough: h(k+1) ≤ h(k) − 1 and h(k) ≥ 0 can hold for as long as one likes, but not for ever.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import islice, product

from checks.deciding.budget import attempt
from checks.deciding.prove.inductions import at_indices, by_induction
from checks.deciding.prove.plans import DIRECT, OPEN, Plan, by, cases, for_any
from checks.deciding.prove.prover import Prover
from checks.deciding.refute.instances import parameters_of
from checks.deciding.refute.witnesses import Witness, example
from checks.deciding.shapes import gap, in_order, outer_parts, rational_value
from checks.deciding.solving import simplified, zeros
from checks.kernel.checking import Statement, refutes
from checks.kernel.formulas import FALSE, TESTS, all_of, at_most, conjuncts, folded
from checks.kernel.meaning import asserted
from checks.kernel.models import Formula, Model, Recursion
from checks.kernel.rules import Sequent
from checks.kernel.terms import (
    INTEGER,
    REAL,
    Rejected,
    Term,
    Unknown,
    applied_to,
    bind,
    fresh,
    node,
    number,
    parts,
    replaced,
    transformed,
    variable,
)

SECONDS = 6
STRETCH = 3
MOST_CHOICES = 16


@dataclass(frozen=True)
class Hypotheses:
    """`fixed` hold as they stand, and `at_each` at every integer `k` from `start`."""

    fixed: tuple[Term, ...]
    at_each: tuple[Term, ...]
    k: Term
    start: int

    def from_the_start(self, statement: Term) -> Term:
        if self.k not in statement.free:
            return statement
        return bind("every", self.k, node("implies", node("<=", number(self.start), self.k), statement))

    @property
    def given(self) -> tuple[Term, ...]:
        return (*self.fixed, *map(self.from_the_start, self.at_each))

    def stretch(self, statements: Sequence[Term]) -> Iterator[Term]:
        for index, statement in product(range(self.start, self.start + STRETCH), statements):
            yield replaced(statement, {self.k: number(index)})


def _offset(call: Term, k: Term) -> int | None:
    offset = rational_value(call.args[0] - k) if len(call.args) == 1 and call.args[0].sort == INTEGER else None
    return None if offset is None else int(offset)


def _next_terms(hypotheses: Hypotheses) -> dict[Term, list[Term]]:
    """For the newest term of each sequence, the values that make a hypothesis an equation. Equations come first."""
    k = hypotheses.k
    calls = [part for part in outer_parts(*hypotheses.at_each) if part.op == "call" and _offset(part, k) is not None]
    newest = {call.data: call for call in sorted(calls, key=lambda call: _offset(call, k) or 0)}
    comparisons = [part for each in hypotheses.at_each for part in conjuncts(each) if part.op in TESTS]
    found: dict[Term, list[Term]] = {}
    for comparison in sorted(comparisons, key=lambda each: each.op != "="):
        present = [call for call in newest.values() if call in parts(comparison) and call not in found]
        for call in sorted(present, key=lambda call: (-(_offset(call, k) or 0), call not in comparison.args))[:1]:
            is_recursive = any(other.data == call.data and other is not call for other in calls)
            unknown = fresh(REAL, comparison)
            if (is_recursive or comparison.op == "=") and comparison.args[0].sort <= REAL:
                found[call] = list(reversed(zeros(replaced(gap(comparison), {call: unknown}), unknown, deep=True)))
    return {call: values for call, values in found.items() if values}


def _formulas(function: Unknown, statement: Statement, start: int, kind: int) -> Formula:
    parameters = parameters_of(function, statement)
    constant = variable(f"{function.name} value", function.sort)
    if function.sort != REAL or not parameters or parameters[0].sort != REAL:
        return Formula(parameters, constant)
    return Formula(parameters, (constant, constant * parameters[0], constant / (parameters[0] - start + 1))[kind])


def _proposals(hypotheses: Hypotheses) -> Iterator[tuple[dict[Unknown, Formula], dict[Term, Term]]]:
    """A formula for some functions, and for the others their next terms."""
    statement = Statement(hypotheses.given, FALSE)
    functions = list(dict.fromkeys(part.data for part in parts(*hypotheses.at_each) if part.op == "call"))
    next_terms = _next_terms(hypotheses)

    def proposal(kind: int, steps: Mapping[Term, Term]) -> tuple[dict[Unknown, Formula], dict[Term, Term]]:
        others = [function for function in functions if function not in (call.data for call in steps)]
        return {function: _formulas(function, statement, hypotheses.start, kind) for function in others}, dict(steps)

    yield proposal(0, {})
    for values in islice(product(*next_terms.values()), MOST_CHOICES) if next_terms else ():
        yield proposal(0, dict(zip(next_terms, values, strict=True)))
    yield from (proposal(kind, {}) for kind in (1, 2))


def _model(
    hypotheses: Hypotheses, formulas: dict[Unknown, Formula], steps: dict[Term, Term], prover: Prover
) -> Model | None:
    """The proposal with values for its constants and first terms, from a first stretch that meets the hypotheses."""
    k = hypotheses.k

    def with_formulas(term: Term) -> Term:
        def value(part: Term) -> Term:
            return applied_to(*formulas[part.data], part.args) if part.op == "call" and part.data in formulas else part

        return transformed(
            term, value, *(term for formula in formulas.values() for term in (*formula.parameters, formula.body))
        )

    equations = [node("=", call, value) for call, value in steps.items()]
    stretch = (*hypotheses.fixed, *hypotheses.stretch([*hypotheses.at_each, *equations]))
    if not (found := example(tuple(with_formulas(each) for each in stretch if each.op != "smooth"), prover)):
        return None

    def at_the_values(term: Term, *kept: Term) -> Term:
        values = {x: found.model.values.get(x, number(0)) for x in term.free if x not in kept}
        return replaced(term, values)

    recursions = []
    for call, value in steps.items():
        offset, table = _offset(call, k) or 0, found.model.functions[call.data]
        later = replaced(at_the_values(with_formulas(value), k), {k: k - offset})
        later = transformed(
            later, lambda part: node("call", *map(simplified, part.args), data=part.data) if part.op == "call" else part
        )
        first = min(hypotheses.start + offset, hypotheses.start) - STRETCH
        places = (applied_to(*table, (number(index),)) for index in range(first, hypotheses.start + offset))
        recursions.append(Recursion(call.data, first, tuple(map(simplified, places)), k, later))
    recursions.sort(key=lambda each: sum(part.op == "call" and part.args == (k,) for part in parts(each.later)))
    functions = {f: Formula(parameters, at_the_values(body, *parameters)) for f, (parameters, body) in formulas.items()}
    others = {
        f: formula
        for f, formula in found.model.functions.items()
        if f not in functions and all(f != each.sequence for each in recursions)
    }
    constants = {x: at_the_values(x) for x in in_order(x for each in hypotheses.given for x in each.free)}
    return Model(constants, functions | others, tuple(recursions))


def _plans(hypotheses: Hypotheses, model: Model, invariant: Term) -> Iterator[Plan]:
    k, start = hypotheses.k, number(hypotheses.start)
    offsets = sorted({0, *(_offset(part, k) or 0 for part in parts(*hypotheses.at_each) if part.op == "call")})

    def each_part(nearby: Callable[[Term], list[Term]]) -> Plan:
        def plan(sequent: Sequent) -> Plan:
            if sequent.goal.op == "and" and sequent.goal.args:
                return by("parts", then=plan)
            if sequent.goal.op == "every" and sequent.goal.data.sort == INTEGER:
                return for_any(lambda index: cases(at_most(start, index), at_indices(nearby(index)), DIRECT))
            return at_indices(start + step for step in range(STRETCH)) if model.recursions else OPEN

        return plan

    from_the_definitions = each_part(lambda index: [index + offset for offset in offsets])
    yield from_the_definitions
    for statements in ([invariant], [invariant, *hypotheses.at_each]) if model.recursions else ():
        formula = folded(model.with_functions(all_of(*(asserted(model.with_values(each)) for each in statements))))
        if k in formula.free:
            yield by_induction(k, formula, start, [*offsets, offsets[-1] + 1], then=from_the_definitions)


def meeting(hypotheses: Hypotheses, invariant: Term, prover: Prover) -> Witness | None:
    """A model of the hypotheses. The `invariant` is known to follow from them, so it may help to show that."""
    statement = Statement(hypotheses.given, FALSE)

    def tried(formulas: dict[Unknown, Formula], steps: dict[Term, Term]) -> Witness | None:
        if (model := _model(hypotheses, formulas, steps, prover)) is None:
            return None
        sequent = statement.to_refute(model)
        for effort, plan in product((0, 1), list(_plans(hypotheses, model, invariant))):
            if proof := attempt(SECONDS / 3, partial(prover.proof, sequent, plan, effort=effort)):
                return Witness(model, proof, refutes(statement, model, proof))
        return None

    # A proposal may be circular, or of the wrong sort, and the kernel then refuses its model.
    attempts = (attempt(SECONDS, partial(tried, *proposal), unless=(Rejected,)) for proposal in _proposals(hypotheses))
    return next(filter(None, attempts), None)
