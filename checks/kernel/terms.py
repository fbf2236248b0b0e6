"""Terms and formulas: immutable, interned, and never simplified by `node`.

Every term has a value for all values of its variables. Outside a function's domain that value is unspecified, and
`meaning` says where it matters. A finite sum runs over the integers between its ends, so a backward one is empty here.

A binder's first argument is its body, in which the bound variable is a de Bruijn index, so no substitution captures.
"""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from enum import IntEnum
from functools import lru_cache
from itertools import count
from typing import Any, NamedTuple, TypeAlias
from weakref import WeakValueDictionary
from zlib import crc32

from flint import fmpq


class Rejected(Exception):
    """A term is ill-formed, or a rule does not apply as it was asked to."""


class OutOfReach(Rejected):
    """Nothing is known of a construct, or it is too large. The message says what stands in the way."""


def require(condition: object, complaint: str) -> None:
    if not condition:
        raise Rejected(complaint)


class Sort(IntEnum):
    INTEGER = 0
    REAL = 1
    VECTOR = 2
    FORMULA = 3
    INFINITE = 4


INTEGER, REAL, VECTOR, FORMULA, INFINITE = Sort


class Unknown(NamedTuple):
    """An undefined function, array or predicate. `partials` counts its derivatives in each argument."""

    name: str
    sort: Sort
    partials: tuple[int, ...]

    @property
    def base(self) -> "Unknown":
        return self._replace(partials=(0,) * len(self.partials))


class Binding(NamedTuple):
    """The sort of a bound variable and, at a place, its side: 1 from above, −1 from below, 0 both.

    The predicate `tends` adds the kind of operator that it is about, and a sign: ±1 for ±∞, or 0 for a finite value.
    An integral that is `measured` adds the name of an undefined measure, whose parameters are its ends.
    """

    sort: Sort
    side: int = 0
    kind: str = ""
    sign: int = 0
    measure: str = ""


COMPARISONS = ("<", "<=", "=", "!=")
CONNECTIVES = ("and", "or", "not", "implies")
AT_A_POINT = ("derivative", "gradient")
OPERATORS = ("sum", "product", "integral", "limit", "measured", *AT_A_POINT)
BINDERS = (*OPERATORS, "every", "near", "almost", "tends")

ARITIES = {
    **dict.fromkeys(("number", "variable", "bound", "root", "undefined", "origin", "axis", "infinity", "smooth"), 0),
    **dict.fromkeys(("not", "norm"), 1),
    **dict.fromkeys((*COMPARISONS, "implies", "inner"), 2),
    "apply power": 2,
}
"""The table enters its functions here."""

Operand: TypeAlias = "Term | int | fmpq"


class Term:
    """Equal terms are one object. Python's operators build terms, leaving out zeros and ones."""

    __slots__ = ("__weakref__", "args", "data", "free", "key", "loose", "op", "sort")

    op: str
    args: tuple["Term", ...]
    data: Any
    sort: Sort
    free: frozenset["Term"]
    loose: int
    """How many binders it needs around it."""
    key: int
    """A hash of its structure that is the same in every process, to put terms in a fixed order."""

    def __repr__(self) -> str:
        label = self.data[0] if self.op in ("variable", "call") else self.data if self.op in ("number", "apply") else ""
        label = f"#{self.data[0]}" if self.op == "bound" else str(label) or f"{self.op}{self.data or ''}"
        return f"{label}({', '.join(map(repr, self.args))})" if self.args else label

    def __hash__(self) -> int:
        # By its address, sets of terms would come in another order in each run, and so would the searches' choices.
        return self.key

    def __bool__(self) -> bool:
        raise TypeError("a term has no truth value")

    def __add__(self, other: Operand) -> "Term":
        return total(self, other)

    def __radd__(self, other: Operand) -> "Term":
        return total(other, self)

    def __mul__(self, other: Operand) -> "Term":
        return product(self, other)

    def __rmul__(self, other: Operand) -> "Term":
        return product(other, self)

    def __neg__(self) -> "Term":
        return product(-1, self)

    def __sub__(self, other: Operand) -> "Term":
        return _difference(self, as_term(other))

    def __rsub__(self, other: Operand) -> "Term":
        return total(other, -self)

    def __truediv__(self, other: Operand) -> "Term":
        return product(self, as_term(other) ** -1)

    def __rtruediv__(self, other: Operand) -> "Term":
        return product(other, self**-1)

    def __pow__(self, other: Operand) -> "Term":
        exponent = as_term(other)
        if exponent is MINUS_ONE and self.op == "number" and self is not ZERO:
            return number(1 / self.data)
        return self if exponent is ONE else ONE if exponent is ZERO else apply("power", self, exponent)


_INTERNED: WeakValueDictionary[Any, Term] = WeakValueDictionary()
# Searches build the same terms again and again, which costs far more than finding them.
_RECENT: deque[Term] = deque(maxlen=100_000)
_INTEGER_VALUED = ("floor", "ceiling", "sign", "delta")
_INTEGER_AT_INTEGERS = ("abs", "max", "min")


def node(op: str, *args: Term, data: Any = None) -> Term:
    """The term exactly as given."""
    label = (int(data.p), int(data.q)) if op == "number" else data
    # A term keeps its arguments alive, so their addresses name them for as long as the entry lasts.
    identity = (op, label, *map(id, args))
    if (term := _INTERNED.get(identity)) is None:
        term = Term()
        term.op, term.args, term.data, term.sort = op, args, data, _sort(op, args, data)
        depths = [part.loose - (op in BINDERS and position == 0) for position, part in enumerate(args)]
        term.loose = data[0] + 1 if op == "bound" else max([0, *depths])
        own = label if op == "number" else crc32(f"{op}{data!r}".encode(errors="replace"))
        term.key = hash((own, *(part.key for part in args)))
        term.free = frozenset([term]) if op == "variable" else frozenset().union(*(part.free for part in args))
        _INTERNED[identity] = term
        _RECENT.append(term)
    return term


def _sort(op: str, args: tuple[Term, ...], data: Any) -> Sort:
    sorts = [part.sort for part in args]
    arity = ARITIES.get(f"apply {data}" if op == "apply" else op)
    require(arity in (None, len(args)), f"{op} has the wrong number of arguments")
    require(op != "infinity" or data in (1, -1), "infinity has a sign")
    if op == "number":
        return INTEGER if data.q == 1 else REAL
    if op in ("variable", "bound"):
        require(data[1] <= VECTOR, "a variable is a number or a vector")
        return Sort(data[1])
    if op in BINDERS:
        is_a_series = (data.kind or op) in ("sum", "product")
        require(not is_a_series or args[-1].op != "infinity" or args[-1].data == 1, "a series runs upwards")
        return _sort_of_binder(op, sorts, data)
    leaves = {"root": REAL, "undefined": REAL, "origin": VECTOR, "axis": VECTOR, "infinity": INFINITE}
    if op in leaves or op == "smooth":
        return leaves.get(op, FORMULA)
    if op in CONNECTIVES:
        require(all(sort == FORMULA for sort in sorts), "a connective joins formulas")
        return FORMULA
    if op == "if":
        require(len(sorts) == 3 and sorts.pop(0) == FORMULA, "a choice needs a condition and two values")
    if op in COMPARISONS and INFINITE in sorts:
        require(VECTOR not in sorts and FORMULA not in sorts, "only a number compares with infinity")
        return FORMULA
    require(all(sort <= VECTOR for sort in sorts), f"{op} takes numbers or vectors")
    return _sort_of_operation(op, args, sorts, data)


def _sort_of_operation(op: str, args: tuple[Term, ...], sorts: list[Sort], data: Any) -> Sort:
    if op == "call":
        require(len(args) == len(data.partials), "an unknown function has a fixed number of arguments")
        return REAL if data.sort == INTEGER and any(data.partials) else Sort(data.sort)
    allowed = {
        **dict.fromkeys(("add", "if", "=", "!="), (0, len(sorts))),
        **dict.fromkeys(("<", "<=", "apply"), (0,)),
        "multiply": (0, 1),
        "inner": (2,),
        "norm": (1,),
    }
    require(sorts.count(VECTOR) in allowed.get(op, ()), f"{op} does not take these numbers and vectors")
    if op in ("add", "multiply", "if"):
        return max(sorts)
    if op != "apply":
        return FORMULA if op in COMPARISONS else REAL
    is_natural_power = data == "power" and args[1].op == "number" and args[1].data >= 0
    if is_natural_power or data in _INTEGER_AT_INTEGERS:
        return max(sorts)
    return INTEGER if data in _INTEGER_VALUED else REAL


def _sort_of_binder(op: str, sorts: list[Sort], binding: Binding) -> Sort:
    body, *ends = sorts
    kind = binding.kind if op == "tends" else op
    named_kind = kind if op == "tends" else ""
    if kind == "gradient":
        require(binding == Binding(VECTOR, kind=named_kind), "a gradient is in a vector")
        require(body <= REAL and ends == [VECTOR], "a gradient is of a number, at a vector")
        return FORMULA if op == "tends" else VECTOR
    if kind == "measured":
        require(binding == Binding(VECTOR, kind=named_kind, measure=binding.measure), "a measure is on the vectors")
        require(max(sorts) <= VECTOR, "it integrates a number or a vector, and a measure has finite parameters")
        return FORMULA if op == "tends" else max(body, REAL)
    require(not binding.measure, "only an integral has a measure")
    shapes = {"every": 0, "limit": 1, "near": 1, "derivative": 1, "sum": 2, "product": 2, "integral": 2, "almost": 2}
    require(len(ends) == shapes[kind] and all(end in (INTEGER, REAL, INFINITE) for end in ends), "misplaced ends")
    sides = (-1, 1) if kind == "near" or ends == [INFINITE] else (-1, 0, 1) if kind == "limit" else (0,)
    require(binding.side in sides and (op == "tends" or binding[2:4] == ("", 0)), "misplaced side")
    is_discrete = kind in ("sum", "product")
    either = kind in ("limit", "near") and ends == [INFINITE]
    require(kind == "every" or binding.sort in ((INTEGER, REAL) if either else (INTEGER if is_discrete else REAL,)), op)
    require(ends[:1] != [INFINITE] or not (is_discrete or kind == "derivative"), "it must start at a finite place")
    if kind not in OPERATORS:
        require(body == FORMULA, "a quantifier binds a formula")
        return FORMULA
    is_finite = is_discrete and ends[1] != INFINITE
    require(body <= (VECTOR if is_finite and kind == "sum" else REAL), f"the body of a {kind} must be a number")
    return FORMULA if op == "tends" else body if is_finite else REAL


def number(value: int | fmpq) -> Term:
    return node("number", data=fmpq(value))


def as_term(value: Operand) -> Term:
    return value if isinstance(value, Term) else number(value)


def variable(name: str, sort: Sort = REAL) -> Term:
    return node("variable", data=(name, sort))


def apply(function: str, *args: Operand) -> Term:
    """A function of the table."""
    return node("apply", *map(as_term, args), data=function)


def infinity(sign: int) -> Term:
    """It may only be an end of a range, the place of a limit, or a side of a comparison that `meaning` reads."""
    return node("infinity", data=sign)


ZERO, ONE, MINUS_ONE = number(0), number(1), number(-1)
ORIGIN, UNDEFINED = node("origin"), node("undefined")


def total(*operands: Operand) -> Term:
    terms = [as_term(operand) for operand in operands]
    require(all(term.sort <= VECTOR for term in terms), "only numbers and vectors add")
    kept = [term for term in terms if term.op not in ("number", "origin")]
    if constant := sum(term.data for term in terms if term.op == "number"):
        kept += [number(constant), *(term for term in terms if term is ORIGIN)]
    if not kept:
        return ORIGIN if ORIGIN in terms else ZERO
    return node("add", *kept) if len(kept) > 1 else kept[0]


def product(*operands: Operand) -> Term:
    constant, kept = fmpq(1), []
    for term in map(as_term, operands):
        require(term.sort <= VECTOR, "only numbers and vectors multiply")
        if term.op == "number":
            constant *= term.data
        else:
            kept.append(term)
    if constant == 0 or ORIGIN in kept:
        return ORIGIN if any(term.sort == VECTOR for term in kept) else ZERO
    kept = [number(constant), *kept] if constant != 1 or not kept else kept
    return node("multiply", *kept) if len(kept) > 1 else kept[0]


@lru_cache(maxsize=2**14)
def _difference(first: Term, second: Term) -> Term:
    return total(first, product(-1, second))


def fresh(sort: Sort, *avoided: Term) -> Term:
    """The first variable of a standard series whose name none of these terms uses."""
    taken = {free.data[0] for term in avoided for free in term.free}
    return variable(next(name for position in count() if (name := f"·{position}") not in taken), sort)


def rebuilt(term: Term, change: Callable[[Term, int], Term | None]) -> Term:
    """`change` gets each part, outermost first, with the number of binders around it, and may give its replacement."""
    done: dict[tuple[int, int], Term] = {}

    def visit(part: Term, depth: int) -> Term:
        if (changed := done.get((id(part), depth))) is None:
            if (changed := change(part, depth)) is None:
                binds = part.op in BINDERS
                args = [visit(each, depth + (binds and position == 0)) for position, each in enumerate(part.args)]
                changed = node(part.op, *args, data=part.data) if args else part
            done[id(part), depth] = changed
        return changed

    return visit(term, 0)


def replaced(term: Term, replacements: Mapping[Term, Term]) -> Term:
    """The term with some parts replaced, all at once. They and their replacements must not need binders."""
    require(not any(part.loose for pair in replacements.items() for part in pair), "a bound variable is loose")
    needed = [old.free for old in replacements]

    def change(part: Term, _: int) -> Term | None:
        return replacements.get(part) if any(free <= part.free for free in needed) else part

    return rebuilt(term, change)


@lru_cache(maxsize=2**14)
def _abstracted(bound: Term, body: Term) -> Term:
    require(bound.op == "variable" and not body.loose, "only a variable can be bound")

    def change(part: Term, depth: int) -> Term | None:
        return node("bound", data=(depth, bound.sort)) if part is bound else None if bound in part.free else part

    return rebuilt(body, change)


def bind(op: str, bound: Term, body: Term, *ends: Operand, side: int = 0, measure: str = "") -> Term:
    """The binder whose body is `body` as a function of the variable `bound`."""
    places = [as_term(end) for end in ends]
    if op in ("limit", "near") and places[0].sort == INFINITE:
        side = -places[0].data
    return node(op, _abstracted(bound, body), *places, data=Binding(bound.sort, side, measure=measure))


@lru_cache(maxsize=2**14, typed=True)
def instance(binder: Term, value: Operand) -> Term:
    """The binder's body at a value of the bound variable's sort."""
    require(binder.op in BINDERS, "it binds nothing")
    at, sort = as_term(value), binder.data.sort
    require(not (binder.loose or at.loose), "a bound variable is loose")
    require(at.sort == sort or (at.sort, sort) == (INTEGER, REAL), "the value is not of the bound variable's sort")

    def change(part: Term, depth: int) -> Term | None:
        return part if part.loose <= depth else at if part.op == "bound" else None

    return rebuilt(binder.args[0], change)


def opened(binder: Term, *avoided: Term) -> tuple[Term, Term]:
    """A variable that is new to the binder and to the other terms, and the body there."""
    require(binder.op in BINDERS, "it binds nothing")
    bound = fresh(binder.data.sort, binder, *avoided)
    return bound, instance(binder, bound)


def applied_to(parameters: tuple[Term, ...], body: Term, arguments: tuple[Term, ...]) -> Term:
    """The body with arguments of the right sorts for its parameters."""
    pairs = list(zip(parameters, arguments, strict=True))
    require(all(x.sort == at.sort or (x.sort, at.sort) == (REAL, INTEGER) for x, at in pairs), "an argument's sort")
    return replaced(body, dict(pairs))


def transformed(term: Term, change: Callable[[Term], Term], *avoided: Term) -> Term:
    """`change` gets each part, innermost first. A bound variable is then a free one, new to the `avoided` terms."""
    done: dict[Term, Term] = {}

    def visit(part: Term) -> Term:
        if part not in done:
            if part.op in BINDERS:
                bound, body = opened(part, *avoided)
                args = (_abstracted(bound, visit(body)), *map(visit, part.args[1:]))
            else:
                args = tuple(map(visit, part.args))
            done[part] = change(node(part.op, *args, data=part.data))
        return done[part]

    return visit(term)


def parts(*terms: Term) -> Iterator[Term]:
    """Each distinct part once, inner ones first."""
    return _each_once(_walked(term, into_bodies=True) for term in terms)


def outer_parts(*terms: Term) -> Iterator[Term]:
    """Each distinct part that is not in the body of a binder, inner ones first."""
    return _each_once(_walked(term, into_bodies=False) for term in terms)


def _each_once(groups: Iterable[Iterable[Term]]) -> Iterator[Term]:
    return iter({id(term): term for group in groups for term in group}.values())


@lru_cache(maxsize=2**12)
def _walked(whole: Term, *, into_bodies: bool) -> tuple[Term, ...]:
    seen: dict[int, Term] = {}

    def visit(term: Term) -> None:
        for part in term.args[1:] if term.op in BINDERS and not into_bodies else term.args:
            if id(part) not in seen:
                visit(part)
        seen[id(term)] = term

    visit(whole)
    return tuple(seen.values())
