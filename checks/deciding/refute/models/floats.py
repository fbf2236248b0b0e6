"""Terms in coordinates, compiled to Python's floats. Only names made here and numbers enter the source."""

import math
from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from functools import partial
from itertools import count
from typing import Any

from flint import arb, fmpq

from checks.deciding.refute.models import samples
from checks.deciding.refute.models.coordinates import unpacked
from checks.deciding.refute.models.samples import NOISE, ROUNDING, Samples
from checks.deciding.shapes import in_order, other_side
from checks.kernel.evaluation import Evaluation, Unsure, applied
from checks.kernel.formulas import TESTS, conjuncts, negation
from checks.kernel.models import Recursion
from checks.kernel.terms import FORMULA, INTEGER, OutOfReach, Term, Unknown, number

LARGEST = 10**100
MOST_TERMS = 5000
PANELS = 16

_FUNCTIONS: dict[str, Callable[..., float]] = {
    **{name: getattr(math, name) for name in ("exp", "log", "sin", "cos", "tan", "atan", "tanh", "erf", "gamma")},
    "abs": abs,
    "max": max,
    "min": min,
    "power": math.pow,
    "floor": lambda x: math.floor(x + ROUNDING),
    "delta": lambda i, j: float(i == j),
}
_DEFECTS = {"<": "strict", "<=": "weak", "=": "same", "!=": "apart"}


def rational(value: float) -> Term:
    """The simple fraction that a float stands for."""
    fraction = Fraction(value).limit_denominator(10**6)
    return number(fmpq(fraction.numerator, fraction.denominator))


def _by_the_table(function: str, *arguments: float) -> float:
    try:
        return float(arb(applied(function, [fmpq(*float(each).as_integer_ratio()) for each in arguments])))
    except Unsure:
        raise ValueError(function) from None


def _integral(body: Callable[..., float], outer: tuple[float, ...], first: float, second: float) -> float:
    """By Gauss's rule with two points on each panel."""
    width = (second - first) / PANELS
    places = (first + width * (panel + 0.5 + side / math.sqrt(12)) for panel in range(PANELS) for side in (-1, 1))
    return width / 2 * sum(body(*outer, x) for x in places)


class Floats:
    """Compiles terms in some `parameters`, whose values are then `set`, and in the sequences of some recursions."""

    def __init__(self, parameters: Sequence[Term], recursions: Sequence[Recursion]) -> None:
        self.samples = Samples()
        self._labels = count()
        self._parameters = {x: f"p{position}" for position, x in enumerate(parameters)}
        self._sequences = {each.sequence: position for position, each in enumerate(recursions)}
        self._values: list[list[float]] = [[] for _ in recursions]
        self._totals: dict[tuple[Any, ...], list[float]] = {}
        self._quantified: dict[int, Sequence[Term]] = {}
        self._is_wary = False
        self._depth = 0
        self._namespace: dict[str, Any] = {
            **{name: getattr(samples, name) for name in _DEFECTS.values()},
            "reals": self.samples.reals,
            "integers": self.samples.integers,
            "inf": math.inf,
            "sequence": self._term,
            "total": self._total,
            "integral": _integral,
        }
        self._recursions = [
            (each.start, [self.value(first) for first in each.first_values], self.value(each.later, each.counter))
            for each in recursions
        ]

    def set(self, values: Mapping[Term, float]) -> None:
        self._namespace.update((self._parameters[x], value) for x, value in values.items())
        self._totals.clear()
        for known in self._values:
            known.clear()

    def value(self, term: Term, *variables: Term) -> Callable[..., float]:
        """A number, or the defect of a formula, as a function of some variables."""
        return self._namespace[self._function(variables, partial(self._written, term))]  # type: ignore[no-any-return]

    def example(self, variables: Sequence[Term], formula: Term) -> Callable[[], float]:
        """The least defect at some values of the variables. It is wary: rounding alone must not make an example."""
        self._is_wary = True
        try:
            name = self._function((), partial(self._quantifier, variables, negation(formula), False))
        finally:
            self._is_wary = False
        return self._namespace[name]  # type: ignore[no-any-return]

    def found(self, variables: Sequence[Term]) -> dict[Term, float]:
        """The values of the last example."""
        examples = self.samples.examples.items()
        values = {x: each for label, at in examples for x, each in zip(self._quantified[label], at, strict=True)}
        return {x: values.get(x, 0) for x in variables}

    def term_of(self, sequence: Unknown, index: int) -> float:
        return self._term(self._sequences[sequence], index)

    def _term(self, position: int, index: float) -> float:
        (start, first, later), known = self._recursions[position], self._values[position]
        place = int(index) - start
        if place < 0:
            raise ValueError("the sequence has not begun")
        while len(known) <= place:
            value = first[len(known)]() if len(known) < len(first) else later(start + len(known))
            if not abs(value) < LARGEST or place > MOST_TERMS:
                raise OverflowError
            known.append(value)
        return known[place]

    def _total(self, body: Callable[..., float], outer: tuple[float, ...], low: float, high: float, unit: int) -> float:
        """A sum, whose `unit` is 0, or a product. The partial ones are kept, for the next index needs them."""
        known, first = self._totals.setdefault((body, outer, low), [unit]), math.ceil(low)
        if (size := max(math.floor(high) - first + 1, 0)) > MOST_TERMS:
            raise OverflowError
        while len(known) <= size:
            term = body(*outer, first + len(known) - 1)
            known.append(known[-1] * term if unit else known[-1] + term)
        return known[size]

    def _function(self, variables: Sequence[Term], write: Callable[[dict[Term, str]], str]) -> str:
        name, names = f"f{next(self._labels)}", [f"x{position}" for position in range(len(variables))]
        source = f"lambda {', '.join(names)}: {write(dict(zip(variables, names, strict=True)))}"
        try:
            self._namespace[name] = eval(source, self._namespace)
        except (SyntaxError, MemoryError):
            raise OutOfReach("it is nested too deeply") from None
        return name

    def _inner(
        self, term: Term, bound: Sequence[Term], write: Callable[[dict[Term, str]], str], scope: dict[Term, str]
    ) -> str:
        """A function for the body of a binder, and the tuple of the outer variables that it takes first."""
        outer = [x for x in in_order(term.free) if x in scope and x not in bound]
        return f"{self._function([*outer, *bound], write)}, ({''.join(f'{scope[x]}, ' for x in outer)})"

    def _written(self, term: Term, scope: dict[Term, str]) -> str:
        """`scope` names the variables, and the parts that are sure to have been computed by now."""
        if term in scope:
            return scope[term]
        if term.op == "number":
            if abs(term.data) > LARGEST:
                raise OutOfReach("a number is too large")
            return f"({float(term.data)!r})"
        if term.op == "variable":
            if term not in self._parameters:
                raise OutOfReach("a variable has no value")
            return self._parameters[term]
        if term.sort == FORMULA:
            return self._defect(term, dict(scope))
        text = self._number(term, scope)
        scope[term] = f"v{next(self._labels)}"
        return f"({scope[term]} := {text})"

    def _number(self, term: Term, scope: dict[Term, str]) -> str:
        op = term.op
        if op == "if":
            holds = self._truth(term.args[0], dict(scope))
            return (
                f"{self._written(term.args[1], dict(scope))} if {holds} else {self._written(term.args[2], dict(scope))}"
            )
        if op in ("sum", "product", "integral"):
            bound, body = unpacked(term)
            ends = ", ".join(self._written(end, scope) for end in term.args[1:])
            inner = self._inner(body, [bound], partial(self._written, body), scope)
            return (
                f"integral({inner}, {ends})" if op == "integral" else f"total({inner}, {ends}, {int(op == 'product')})"
            )
        if op in ("root", "undefined"):
            return repr(float(Evaluation({}).value(term))) if op == "root" else "1 / 0"
        args = [self._written(each, scope) for each in term.args]
        if op in ("add", "multiply"):
            return (" + " if op == "add" else " * ").join(args)
        if op == "call" and term.data in self._sequences:
            return f"sequence({self._sequences[term.data]}, {args[0]})"
        if op != "apply":
            raise OutOfReach("floats give it no value")
        self._namespace[f"_{term.data}"] = _FUNCTIONS.get(term.data) or partial(_by_the_table, term.data)
        return f"_{term.data}({', '.join(args)})"

    def _truth(self, condition: Term, scope: dict[Term, str]) -> str:
        """Of the condition of a choice, where what differs by rounding alone is a tie."""
        if condition.op in ("and", "or") and condition.args:
            return f"({f' {condition.op} '.join(self._truth(each, dict(scope)) for each in condition.args)})"
        if condition.op == "not":
            return f"(not {self._truth(condition.args[0], scope)})"
        if condition.op not in TESTS:
            return f"({self._defect(condition, scope)} <= 0)"
        return f"({_DEFECTS[condition.op]}({', '.join(self._written(x, scope) for x in condition.args)}, 1e-15) <= 0)"

    def _defect(self, formula: Term, scope: dict[Term, str]) -> str:
        op, args = formula.op, formula.args
        if op in TESTS:
            noise = NOISE if (op in ("<", "!=")) == self._is_wary else 0
            return f"{_DEFECTS[op]}({', '.join(self._written(x, scope) for x in args)}, {noise})"
        if op in ("and", "or") and args:
            names = [f"d{next(self._labels)}" for _ in args]
            texts = [self._defect(each, scope if each.op in TESTS else dict(scope)) for each in args]
            if op == "or":
                holds = " or ".join(f"({name} := {text}) <= 0" for name, text in zip(names, texts, strict=True))
                return f"(0.0 if {holds} else min(inf, {', '.join(names)}))"
            # What comes before the last part is a condition, and so no measure of how near an example is.
            fails = " or ".join(f"({names[0]} := {text}) > 0" for text in texts[:-1]) or "False"
            return f"(1 + {names[0]} if {fails} else {texts[-1]})"
        if op == "every" or (op == "not" and args[0].op == "every"):
            variables, body = [], formula if op == "every" else args[0]
            while body.op == "every":
                bound, body = unpacked(body)
                variables.append(bound)
            return self._quantifier(variables, body, op == "every", scope)
        # What floats cannot judge is left to the proof.
        return "1.0" if op == "or" else "0.0"

    def _quantifier(self, variables: Sequence[Term], body: Term, is_universal: bool, scope: dict[Term, str]) -> str:
        """That the body holds for all values, or else that it fails for some. The integers go outermost."""
        variables = [x for x in variables if x in body.free]
        if not variables:
            return self._defect(body if is_universal else negation(body), scope)
        integers = [x for x in variables if x.sort == INTEGER]
        bound, label = integers[:1] or variables, next(self._labels)
        self._quantified[label] = bound
        rest = [x for x in variables if x not in bound]
        outer_depth, is_inner = self._depth, self._depth > 0
        if integers:
            self._depth += 1
        try:
            inner = self._inner(body, bound, partial(self._quantifier, rest, body, is_universal), scope)
        finally:
            self._depth = outer_depth
        if not integers:
            return f"reals({label}, {inner}, {len(bound)}, {is_universal})"
        ends = ", ".join(self._ends(bound[0], variables, body, scope))
        return f"integers({label}, {inner}, {ends}, {is_universal}, {is_inner})"

    def _ends(self, k: Term, variables: Sequence[Term], body: Term, scope: dict[Term, str]) -> tuple[str, str]:
        """The bounds that the body's premises put on an integer."""
        lows, highs = ["-inf", "-inf"], ["inf", "inf"]
        for premise in conjuncts(negation(body)):
            if premise.op in ("<", "<=") and k in premise.args:
                is_low = premise.args[1] is k
                if (end := other_side(premise, k)).free.isdisjoint(variables):
                    (lows if is_low else highs).append(self._written(end, dict(scope)))
        return f"max({', '.join(lows)})", f"min({', '.join(highs)})"
