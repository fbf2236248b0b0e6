"""A statement with some of its symbols or entries left open, to be judged at many values of them."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import chain, combinations, product
from math import copysign, isnan
from typing import Any

import sympy as sp
from flint import arb
from sympy.core.function import AppliedUndef
from sympy.logic.boolalg import Boolean

from checks.deciding.prove.prover import Prover
from checks.deciding.steps.universal import Question, decided, presumptions
from checks.deciding.translate import BARE_TRUTH_VALUE, Scope, Translation
from checks.deciding.verdicts import certified, undecided
from checks.kernel.checking import Statement, judges, proves
from checks.kernel.terms import (
    COMPARISONS,
    INFINITE,
    UNDEFINED,
    VECTOR,
    OutOfReach,
    Term,
    apply,
    as_term,
    infinity,
    node,
    parts,
    rebuilt,
    replaced,
    variable,
)
from checks.results.verification import Evidence, Verdict
from theorems.symbolic.vectors import Vector


class Template:
    """All the keys get their values at once. A symbol in a value is a new one, which ranges over what it assumes."""

    def __init__(self, statement: Boolean, keys: Sequence[Any]) -> None:
        if not all(
            isinstance(key, sp.Symbol | sp.Indexed | AppliedUndef) and not isinstance(key, Vector) for key in keys
        ):
            raise OutOfReach("an instance gives numbers to symbols, entries of arrays and values of functions")
        self._keys = list(keys)
        # The mark keeps these apart from the symbols that a value may bring in.
        self._slots = [variable(f"{key}\N{NULL}value {position}") for position, key in enumerate(keys)]
        pairs = list(zip(keys, self._slots, strict=True))
        self._translation = Translation(statement, meanings={key: x for key, x in pairs if isinstance(key, sp.Symbol)})
        entries = {self._translation.term(key): slot for key, slot in pairs if not isinstance(key, sp.Symbol)}
        conclusion = self._translation.statement(statement)
        self._left_open = list(self._translation.symbols)
        self._refuse_namesakes(*self._translation.top.meanings)
        self._conclusion = replaced(conclusion, entries) if entries else conclusion
        # An entry may also occur under another index, and is then known only by an equation.
        left = {part.data.base for part in parts(self._conclusion) if part.op == "call"}
        self._equations = tuple(node("=", *pair) for pair in entries.items() if pair[0].data in left)

    def verdict_at(self, values: Sequence[Any]) -> Verdict:
        """Each value is a rational, a ball, a SymPy expression, or a float that is not finite."""
        if self._translation.has_truth_values:
            return undecided(BARE_TRUTH_VALUE)
        point = dict(zip(self._slots, values, strict=True))
        numbers = {slot: value for slot, value in point.items() if not isinstance(value, sp.Expr | float)}
        terms = {slot: self._term(value) for slot, value in point.items() if slot not in numbers}
        # Arithmetic on an infinite float gives no real number. On SymPy's infinity, authors differ.
        in_arithmetic = {slot: UNDEFINED if isinstance(point[slot], float) else apply("infinite") for slot in terms}
        conclusion = _with_terms(self._conclusion, terms, in_arithmetic)
        if conclusion.free <= numbers.keys() and (certificate := judges(conclusion, numbers)):
            return certified(certificate, "", at_a_point=True)
        exact = {slot: as_term(value) for slot, value in numbers.items() if not isinstance(value, arb)}
        conclusion, *equations = (
            _with_terms(each, exact | terms, in_arithmetic) for each in (self._conclusion, *self._equations)
        )
        if not numbers.keys().isdisjoint(node("and", conclusion, *equations).free):
            return undecided("")
        # A value that holds another key may be meant to be worked out first.
        pairs = zip(self._keys, values, strict=True)
        is_chained = any(isinstance(value, sp.Expr) and value.has(*(set(self._keys) - {key})) for key, value in pairs)
        return self._for_all_that_remain(conclusion, equations, can_refute=not (equations or is_chained))

    def _term(self, value: Any) -> Term:
        if isinstance(value, float):
            return UNDEFINED if isnan(value) else infinity(int(copysign(1, value)))
        term = self._translation.side(value, Scope({}))
        if term.sort == VECTOR:
            raise OutOfReach(f"{value} is not a number")
        self._refuse_namesakes(*value.free_symbols & self._translation.symbols.keys())
        return term

    def _refuse_namesakes(self, *symbols: sp.Symbol) -> None:
        """An instance's symbol or function that only looks like the statement's would leave that one universal."""
        functions = {declared for declared, _ in self._translation.functions}
        for first, second in chain(product(symbols, self._left_open), combinations(functions, 2)):
            if type(first) is type(second) is not sp.Dummy and first.name == second.name and first != second:
                raise OutOfReach(f"{first.name} is not the same in the instance as in the statement, so make it once")

    def _for_all_that_remain(self, conclusion: Term, equations: Sequence[Term], *, can_refute: bool) -> Verdict:
        free = node("and", conclusion, *equations).free
        assumed = tuple(each for each in presumptions(self._translation, conclusion) if each.free <= free)
        statement = Statement((*assumed, *equations), conclusion)
        is_plain = not equations and not self._translation.regularity
        if is_plain and (proof := Prover().proof(statement.to_prove(), effort=0)):
            return certified(proves(statement, proof), "", at_a_point=True)
        verdict = replace(decided(Question(statement, self._translation, tuple(equations), can_refute)), proof=())
        return replace(verdict, evidence=Evidence.EXACT) if verdict.evidence == Evidence.PROVED else verdict


def _with_terms(formula: Term, values: Mapping[Term, Term], in_arithmetic: Mapping[Term, Term]) -> Term:
    """An infinite value compares as such where it is a whole side."""

    def change(part: Term, _: int) -> Term | None:
        if part.op in COMPARISONS and any(side in values and values[side].sort == INFINITE for side in part.args):
            return node(part.op, *(values[side] if side in values else rebuilt(side, change) for side in part.args))
        if part not in values:
            return None
        return in_arithmetic[part] if values[part].sort == INFINITE else values[part]

    return rebuilt(formula, change) if values else formula
