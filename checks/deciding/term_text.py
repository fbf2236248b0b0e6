"""The kernel's terms on one line, as they would be written on a board. Numerals are collected, and nothing else."""

from collections.abc import Iterable, Iterator
from enum import IntEnum
from itertools import count

from checks.deciding.translate import name_of
from checks.kernel.formulas import negation
from checks.kernel.terms import (
    AT_A_POINT,
    BINDERS,
    COMPARISONS,
    INFINITE,
    INTEGER,
    MINUS_ONE,
    ONE,
    VECTOR,
    Sort,
    Term,
    instance,
    node,
    number,
    opened,
    parts,
    product,
    total,
)

LONGEST_FORMULA = 240
_LONGEST_NUMBER_IN_BITS = 200


class _Rank(IntEnum):
    """How tightly a formula holds together. One is bracketed where a higher rank is needed."""

    CLAUSE = 0
    CONNECTIVE = 1
    COMPARISON = 2
    SUM = 3
    PRODUCT = 4
    POWER = 5
    ATOM = 6


_Written = tuple[str, _Rank]
_SIGNS = {"<": "<", "<=": "≤", "=": "=", "!=": "≠"}
_WORDS = {"and": "true", "or": "false", "origin": "0", "root": "(an algebraic number)", "undefined": "undefined"}
_BRACKETS = {"abs": ("|", "|"), "norm": ("‖", "‖"), "inner": ("⟨", "⟩"), "floor": ("⌊", "⌋"), "ceiling": ("⌈", "⌉")}
_FUNCTIONS = {"si": "Si", "pi": "π", "gamma": "Γ", "zeta": "ζ", "delta": "δ", "infinite": "∞"}


def letters(sort: Sort) -> Iterator[str]:
    """Names for a bound variable, best first."""
    usual = {INTEGER: "ijkl", VECTOR: "uvw"}.get(sort, "tsyz")
    yield from usual
    yield from (f"{usual[0]}{position}" for position in count(1))


def _tidied(term: Term, done: dict[Term, Term]) -> Term:
    if term.args and term not in done:
        args = [_tidied(part, done) for part in term.args]
        if term.op in ("add", "multiply"):
            flat = (each for part in args for each in (part.args if part.op == term.op else [part]))
            done[term] = total(*flat) if term.op == "add" else product(*flat)
        elif term.op == "apply" and term.data == "power":
            done[term] = ONE if args[0] is ONE else args[0] ** args[1]
        else:
            done[term] = node(term.op, *args, data=term.data)
    return done.get(term, term)


def _is_negative(term: Term) -> bool:
    """Whether a tidied term starts with a minus sign."""
    first = term.args[0] if term.op == "multiply" else term
    return bool(first.op == "number" and first.data < 0)


def _negated(term: Term) -> Term:
    return product(MINUS_ONE, *(term.args if term.op == "multiply" else [term]))


def _is_divisor(term: Term) -> bool:
    return term.op == "apply" and term.data == "power" and term.args[1].op == "number" and _is_negative(term.args[1])


class Writer:
    """Writes the terms of one scope, in which no two variables or functions have the same name."""

    def __init__(self, *around: Term) -> None:
        self._functions = {name_of(part.data) for part in parts(*around) if part.op == "call"}
        self._names: dict[Term, str] = {}
        self._parts_left = 0
        self._name_all(around)

    def within(self, bound: Term) -> "Writer":
        """The writer of an inner scope, in which this variable has the name that its binder is written with."""
        inner = Writer()
        inner._functions, inner._names = self._functions, dict(self._names)
        inner._name_anew(bound)
        return inner

    def text(self, term: Term) -> str:
        self._name_all([term])
        # A shared part is written out each time, so a small term can have a very long text.
        self._parts_left = LONGEST_FORMULA
        text = self._at(_tidied(term, {}), _Rank.CLAUSE)
        return text if len(text) <= LONGEST_FORMULA else text[:LONGEST_FORMULA] + "…"

    def _name_all(self, terms: Iterable[Term]) -> None:
        for x in sorted({x for term in terms for x in term.free} - self._names.keys(), key=lambda x: x.data):
            name = name_of(x)
            if not name or name.startswith("·") or name in self._names.values():
                self._name_anew(x)
            else:
                self._names[x] = name

    def _name_anew(self, x: Term) -> str:
        taken = {*self._names.values(), *self._functions}
        self._names[x] = next(letter for letter in letters(x.sort) if letter not in taken)
        return self._names[x]

    def _at(self, term: Term, needed: _Rank) -> str:
        self._parts_left -= 1
        if self._parts_left < 0:
            return "…"
        text, rank = self._written(term)
        return f"({text})" if rank < needed else text

    def _listed(self, terms: Iterable[Term], separator: str = ", ", needed: _Rank = _Rank.CLAUSE) -> str:
        return separator.join(self._at(term, needed) for term in terms)

    def _written(self, term: Term) -> _Written:
        if term.op in BINDERS:
            return self._binder(term)
        if _is_negative(term):
            return "−" + self._at(_negated(term), _Rank.PRODUCT), _Rank.SUM
        if not term.args:
            return self._leaf(term)
        if term.op == "multiply" or _is_divisor(term):
            return self._quotient(term.args if term.op == "multiply" else (term,)), _Rank.PRODUCT
        if term.op == "add":
            return self._sum(term.args), _Rank.SUM
        if term.op in (*COMPARISONS, "and", "or", "not", "implies"):
            return self._formula(term)
        return self._application(term)

    def _leaf(self, term: Term) -> _Written:
        if term.op == "number":
            if term.data.height_bits() > _LONGEST_NUMBER_IN_BITS:
                return "(a long number)", _Rank.ATOM
            return str(term.data), _Rank.ATOM if term.data.q == 1 else _Rank.PRODUCT
        if term.op == "infinity":
            return ("∞", _Rank.ATOM) if term.data > 0 else ("−∞", _Rank.SUM)
        if term.op == "smooth":
            return f"{name_of(term.data)} is smooth", _Rank.COMPARISON
        if term.op == "variable":
            return self._names[term], _Rank.ATOM
        if term.op in _WORDS or term.op == "axis":
            return _WORDS.get(term.op, f"e{term.data}"), _Rank.ATOM
        return name_of(term.data) if term.op == "call" else _FUNCTIONS.get(term.data, term.data), _Rank.ATOM

    def _sum(self, terms: tuple[Term, ...]) -> str:
        """A positive term comes first, and a ∑ last, so that it does not seem to cover what follows."""
        ordered = sorted(terms, key=lambda term: term.op in BINDERS)
        first = next((term for term in ordered if not _is_negative(term) and term.op not in BINDERS), ordered[0])
        ordered.remove(first)
        text = self._at(first, _Rank.PRODUCT if first.op in BINDERS else _Rank.SUM)
        for position, term in enumerate(ordered, 1):
            if _is_negative(term):
                text += " − " + self._at(_negated(term), _Rank.PRODUCT)
            else:
                text += " + " + self._at(term, _Rank.SUM if position == len(ordered) else _Rank.PRODUCT)
        return text

    def _quotient(self, factors: tuple[Term, ...]) -> str:
        above, below = [], []
        for factor in factors:
            if factor.op == "number":
                above += [] if factor.data.p == 1 else [number(factor.data.p)]
                below += [] if factor.data.q == 1 else [number(factor.data.q)]
            elif _is_divisor(factor):
                below.append(factor.args[0] ** _negated(factor.args[1]))
            else:
                above.append(factor)
        numerator, denominator = (self._listed(side, "·", _Rank.POWER) for side in (above, below))
        if not below:
            return numerator
        return f"{numerator or 1}/{denominator if len(below) == 1 else f'({denominator})'}"

    def _formula(self, term: Term) -> _Written:
        op, args = term.op, term.args
        if op in ("=", "!=") and args[1].op == "apply" and args[1].data == "floor" and args[1].args[0] is args[0]:
            return f"{self._at(args[0], _Rank.SUM)} is {'an' if op == '=' else 'no'} integer", _Rank.COMPARISON
        if op in _SIGNS:
            return self._listed(args, f" {_SIGNS[op]} ", _Rank.SUM), _Rank.COMPARISON
        if op == "not":
            return f"not ({self._listed(args)})", _Rank.COMPARISON
        if op == "implies":
            return self._listed(args, " ⇒ ", _Rank.CONNECTIVE), _Rank.CLAUSE
        return self._listed(args, f" {op} ", _Rank.COMPARISON), _Rank.CONNECTIVE

    def _application(self, term: Term) -> _Written:
        name, args = term.data if term.op == "apply" else term.op, term.args
        if name == "power" and args[1] is ONE / 2:
            return "√" + self._at(args[0], _Rank.ATOM), _Rank.POWER
        if name == "power":
            return self._listed(args, "^", _Rank.ATOM), _Rank.POWER
        if name == "if":
            condition, then, otherwise = (self._at(part, _Rank.CONNECTIVE) for part in args)
            return f"(if {condition} then {then} else {otherwise})", _Rank.ATOM
        if name == "call":
            orders = term.data.partials
            marks = "′" * sum(orders) if len(orders) == 1 or not any(orders) else f"∂{list(orders)}"
            return f"{name_of(term.data)}{marks}({self._listed(args)})", _Rank.ATOM
        opening, closing = _BRACKETS.get(name, (_FUNCTIONS.get(name, name) + "(", ")"))
        return opening + self._listed(args) + closing, _Rank.ATOM

    def _binder(self, term: Term) -> _Written:
        if term.op == "tends":
            operation = node(term.data.kind, *term.args, data=term.data._replace(kind="", sign=0))
            finite = "exists" if term.data.kind in ("limit", "measured", *AT_A_POINT) else "converges"
            outcome = {0: finite, 1: "= ∞", -1: "= −∞"}[term.data.sign]
            return f"{self._at(operation, _Rank.SUM)} {outcome}", _Rank.COMPARISON
        if term.op == "derivative" and (place := term.args[1]).op == "variable" and place not in term.args[0].free:
            return f"d/d{self._names[place]} [{self._at(instance(term, place), _Rank.CLAUSE)}]", _Rank.SUM
        ends = [self._at(end, _Rank.CLAUSE) for end in term.args[1:]]
        bound, body = opened(term, *self._names)
        written = self._with_bound(term, self._name_anew(bound), body, ends)
        del self._names[bound]
        return written

    def _for_all(self, x: str, body: Term) -> str:
        if body.op == "every":
            return f"for all {x}, {self._at(body, _Rank.CLAUSE).removeprefix('for all ')}"
        if body.op == "or" and len(body.args) > 1:
            body = node("implies", negation(node("or", *body.args[:-1])), body.args[-1])
        return f"for all {x}: {self._at(body, _Rank.CLAUSE)}"

    def _with_bound(self, term: Term, x: str, body: Term, ends: list[str]) -> _Written:
        if term.op == "every":
            return self._for_all(x, body), _Rank.CLAUSE
        if term.op == "gradient":
            is_named = body.op == "call" and len(body.args) == 1 and self._names.get(body.args[0]) == x
            function = name_of(body.data) if is_named else f"[{x} ↦ {self._at(body, _Rank.CLAUSE)}]"
            return f"∇{function}({ends[0]})", _Rank.ATOM
        if term.op == "measured":
            measure = term.data.measure.partition("\N{NULL}")[0] + (f"({', '.join(ends)})" if ends else "")
            return f"∫ {self._at(body, _Rank.PRODUCT)} d{measure}[{x}]", _Rank.SUM
        if term.op == "derivative":
            return f"(d/d{x} [{self._at(body, _Rank.CLAUSE)}] at {x} = {ends[0]})", _Rank.ATOM
        is_at_infinity = term.args[1].sort == INFINITE
        inside = self._at(body, _Rank.CONNECTIVE if term.op in ("near", "almost") else _Rank.PRODUCT)
        if term.op == "near":
            side = "near" if is_at_infinity else "just above" if term.data.side > 0 else "just below"
            return f"{inside} for {x} {side} {ends[0]}", _Rank.CLAUSE
        if term.op == "almost":
            return f"{inside} for almost all {x} from {ends[0]} to {ends[1]}", _Rank.CLAUSE
        if term.op == "limit":
            side = "" if is_at_infinity else {1: " from above", -1: " from below", 0: ""}[term.data.side]
            return f"lim[{x} → {ends[0]}{side}] {inside}", _Rank.SUM
        if term.op == "integral":
            return f"∫[{ends[0]}, {ends[1]}] {inside} d{x}", _Rank.SUM
        return f"{'∑' if term.op == 'sum' else '∏'}[{x} = {ends[0]}..{ends[1]}] {inside}", _Rank.SUM
