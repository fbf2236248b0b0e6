"""SymPy statements copied, node for node, into trees that nothing rewrites or merges."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, TypeAlias

import sympy as sp
from sympy.core.function import AppliedUndef, ArgumentIndexError

from checks.crosschecking.arithmetic import Infinite
from checks.crosschecking.functions import CONSTANTS, FUNCTIONS
from theorems.proof.statements import as_typed
from theorems.symbolic.vectors import Inner, Norm, Vector

Facts: TypeAlias = frozenset[tuple[str, bool]]
"""What SymPy assumes of a symbol, of an array's entries, or of a function's values."""

# The signs of left − right at which each comparison is true.
SIGNS = {sp.Eq: (0,), sp.Ne: (-1, 1), sp.Lt: (-1,), sp.Le: (-1, 0), sp.Gt: (1,), sp.Ge: (0, 1)}
_PLAIN = {
    sp.Add: "add",
    sp.Mul: "multiply",
    sp.UnevaluatedExpr: "add",
    Inner: "inner",
    Norm: "norm",
    sp.And: "and",
    sp.Or: "or",
    sp.Not: "not",
    sp.Implies: "implies",
    sp.Equivalent: "equivalent",
}
_RANGES = {sp.Sum: "sum", sp.Product: "product", sp.Integral: "integral"}
BINDERS = ("sum", "product", "integral", "limit", "subs", "every", "some", "gradient", "volume")


@dataclass(eq=False, slots=True)
class Node:
    """A binder's first argument is its body, and its `data` begins with the names that it binds."""

    kind: str
    args: tuple["Node", ...] = ()
    data: Any = None
    free: frozenset[str] = field(init=False)

    def __post_init__(self) -> None:
        names = [argument.free for argument in self.args]
        if self.kind in BINDERS:
            names[0] = names[0].difference(self.data[0])
        self.free = frozenset([self.data]) if self.kind in ("symbol", "vector") else frozenset().union(*names)

    def walk(self) -> Iterator["Node"]:
        """Every part, innermost first."""
        for argument in self.args:
            yield from argument.walk()
        yield self

    def has(self, *kinds: str) -> bool:
        return any(part.kind in kinds for part in self.walk())


def difference(left: Node, right: Node) -> Node:
    return Node("add", (left, Node("multiply", (Node("number", data=Fraction(-1)), right))))


def name_of(symbol: sp.Symbol) -> str:
    return f"{symbol.name}_{symbol.dummy_index}" if isinstance(symbol, sp.Dummy) else str(symbol.name)


class Reader:
    """Copies statements, and notes what they assume. Arrays are named "X[]" and functions "f()"."""

    def __init__(self) -> None:
        self.facts: dict[str, Facts] = {}
        self.slopes: dict[str, tuple[str, int]] = {}
        """For a function that another's `fdiff` names: that other, and the place of the argument."""
        self.unclear: set[str] = set()
        """Names with two meanings, and functions whose `fdiff` no definite function is known to meet."""
        self._differentiated: set[str] = set()

    def read(self, expression: Any) -> Node:
        function, args = expression.func, expression.args
        if isinstance(expression, sp.Symbol):
            name = self._noted(name_of(expression), expression.assumptions0)
            return Node("vector" if isinstance(expression, Vector) else "symbol", data=name)
        if not args:
            return _atom(expression)
        if function in _PLAIN:
            return Node(_PLAIN[function], self._all(args))
        if function in SIGNS:
            return Node("compare", self._all(args), SIGNS[function])
        if function in FUNCTIONS and len(args) in FUNCTIONS[function][0]:
            return _call(function, self._all(args))
        if function in (*_RANGES, sp.Derivative, sp.Limit, sp.Subs):
            return self._operator(function, self.read(args[0]), args[1:])
        return self._other(expression)

    def _all(self, expressions: Any) -> tuple[Node, ...]:
        return tuple(map(self.read, expressions))

    def _noted(self, name: str, assumptions: dict[str, bool | None]) -> str:
        facts = frozenset((fact, holds) for fact, holds in assumptions.items() if holds is not None)
        if self.facts.setdefault(name, facts) != facts:
            self.unclear.add(name)
        return name

    def _operator(self, function: type, body: Node, rest: Any) -> Node:
        if function is sp.Derivative:
            for variable, order in rest:
                body = Node("derivative", (body, self.read(variable), self.read(order)))
            return body
        if function is sp.Limit:
            variable, place, direction = rest
            return self._binder("limit", [variable], body, [place], direction.name, bool(variable.is_integer))
        if function is sp.Subs:
            return self._binder("subs", rest[0], body, rest[1])
        for variable, *ends in rest:
            body = self._binder(_RANGES[function], [variable], body, ends) if len(ends) == 2 else Node("unknown")
        return body

    def _binder(self, kind: str, variables: Any, body: Node, places: Any, *details: Any) -> Node:
        bound = self._all(variables)
        if any(variable.kind != "symbol" or variable.data in self.unclear for variable in bound):
            return Node("unknown")
        return Node(kind, (body, *self._all(places)), (tuple(variable.data for variable in bound), *details))

    def _other(self, expression: Any) -> Node:
        if expression.func is sp.Piecewise:
            return Node("piecewise", self._all(part for piece in expression.args for part in piece.args))
        if isinstance(expression, sp.Indexed):
            base, *indices = expression.args
            return Node("entry", self._all(indices), self._noted(f"{base.name}[]", base.assumptions0))
        if _is_unknown_function(expression):
            return Node("apply", self._all(expression.args), self._function(expression.func, len(expression.args)))
        return Node("unknown")

    def _function(self, function: Any, arity: int) -> str:
        name = f"{function.__name__}()"
        self._noted(name, function.default_assumptions)
        if function.fdiff is not sp.Function.fdiff and name not in self._differentiated:
            self._differentiated.add(name)
            arguments = [sp.Dummy() for _ in range(arity)]
            slopes = [_slope(function(*arguments), place) for place in range(arity)]
            for place, slope in enumerate(slopes):
                if not _is_unknown_function(slope) or list(map(id, slope.args)) != list(map(id, arguments)):
                    self.unclear |= {name, *(part.data for part in self.read(slope).walk() if part.kind == "apply")}
                elif self.slopes.setdefault(self._function(slope.func, arity), (name, place)) != (name, place):
                    self.unclear.add(name)
        return name


def _slope(applied: Any, place: int) -> Any:
    try:
        return sp.sympify(applied.fdiff(place + 1))
    except ArgumentIndexError:
        return sp.nan


def _is_unknown_function(expression: Any) -> bool:
    if isinstance(expression, AppliedUndef):
        return True
    own = vars(type(expression))
    is_users = isinstance(expression, sp.Function) and not type(expression).__module__.startswith("sympy.")
    return is_users and "fdiff" in own and "eval" not in own


def _call(function: type, args: tuple[Node, ...]) -> Node:
    if function is sp.Pow and args[0].kind == "norm" and args[1].kind == "number" and args[1].data == 2:
        # Exact, and smooth at the origin, as the square of a root would not be.
        return Node("inner", args[0].args * 2)
    if function is sp.Heaviside and len(args) == 2 and args[1].kind == "undefined":
        is_off_zero = Node("compare", (args[0], Node("number", data=Fraction(0))), SIGNS[sp.Ne])
        return Node("piecewise", (Node("call", args[:1], function), is_off_zero))
    return Node("call", args, function)


def _atom(atom: Any) -> Node:
    if isinstance(atom, sp.Float):
        atom = as_typed(atom)
    if isinstance(atom, sp.Rational):
        return Node("number", data=Fraction(atom.p, atom.q))
    if type(atom) in CONSTANTS:
        return Node("number", data=CONSTANTS[type(atom)])
    if atom is sp.oo or atom is sp.S.NegativeInfinity:
        return Node("number", data=Infinite(1 if atom is sp.oo else -1))
    if atom is sp.true or atom is sp.false:
        return Node("and" if atom is sp.true else "or")
    return Node("undefined" if atom is sp.zoo or atom is sp.nan or atom is sp.I else "unknown")
