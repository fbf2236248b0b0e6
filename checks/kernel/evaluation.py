"""The value of a term and the truth of a formula: in rationals if possible, else in Arb at the current precision.

A variable's value may be a ball, and then what is found holds for every point of it.
"""

from collections.abc import Mapping
from functools import cache, lru_cache
from math import prod
from typing import Any, TypeAlias

from flint import acb, arb, ctx, fmpq, fmpz_poly

from checks.kernel.derivatives import derived
from checks.kernel.formulas import TESTS, is_finite_range, throughout
from checks.kernel.meaning import defined
from checks.kernel.table import row_of
from checks.kernel.terms import INFINITE, INTEGER, REAL, OutOfReach, Term, node, opened, parts, require, variable

Value: TypeAlias = Any
"""An exact `fmpq`, or a finite `arb`."""

PRECISIONS = (192, 1536, 8192)
MOST_BITS_OF_QUADRATURE = 128
MOST_PIECES = 200


class Unsure(Exception):
    """The value is unspecified, or could not be enclosed."""


def real_root(coefficients: tuple[int, ...], position: int) -> Term:
    """A real root of an integer polynomial: the coefficients from the constant up, and the roots counted upwards."""
    require(0 <= position < len(_real_roots(coefficients, ctx.prec)), "the polynomial has no such root")
    return node("root", data=(coefficients, position))


@lru_cache(maxsize=256)
def _real_roots(coefficients: tuple[int, ...], _bits: int) -> list[arb]:
    # Arb isolates the roots, and gives the real ones an imaginary part of exactly zero.
    roots = fmpz_poly(list(coefficients)).complex_roots()
    return sorted((root.real for root, _ in roots if root.imag == 0), key=arb.mid)


def midpoint(ball: arb) -> fmpq:
    """The exact centre of a finite ball."""
    mantissa, exponent = ball.mid().man_exp()
    return mantissa * fmpq(2) ** int(exponent)


_opened = lru_cache(maxsize=1024)(opened)


@cache
def _definition(function: str, arity: int) -> tuple[list[Term], Term, Term]:
    names, row = [variable(f"argument {position}") for position in range(arity)], row_of(function)
    if row.definition is None:
        raise Unsure
    return names, row.domain(*names), row.definition(*names)


def applied(function: str, arguments: list[Value]) -> Value:
    """A function of the table at values that lie in its domain."""
    row = row_of(function)
    is_exact = all(isinstance(argument, fmpq) for argument in arguments)
    if row.exact and is_exact and (value := row.exact(*arguments)) is not None:
        return value
    if row.ball:
        return _finite(row.ball(*map(arb, arguments)))
    names, domain, definition = _definition(function, len(arguments))
    there = Evaluation(dict(zip(names, arguments, strict=True)))
    if not there.truth(domain):
        raise Unsure
    return there.value(definition)


def _finite(ball: arb) -> Value:
    if not ball.is_finite():
        raise Unsure
    # An exact ball stays exact only as a rational: exp(0) is 1.
    return fmpq(ball.unique_fmpz()) if ball.is_integer() and abs(ball) < 2**64 else ball


def is_affine(term: Term, x: Term) -> bool:
    moving = [part for part in term.args if x in part.free]
    is_linear = term.op == "add" or (term.op == "multiply" and len(moving) == 1)
    return term is x or x not in term.free or (is_linear and all(is_affine(part, x) for part in moving))


class Evaluation:
    """Values at one point."""

    most_terms = 20_000

    def __init__(self, point: Mapping[Term, Value], outer: "Evaluation | None" = None) -> None:
        self._point = point
        self._values: dict[Term, Value] = dict(point)
        self._outermost: Evaluation = self if outer is None else outer._outermost
        self.used_balls = False

    def at(self, bound: Term, value: Value) -> "Evaluation":
        return type(self)({**self._point, bound: value}, self)

    def truth(self, formula: Term) -> bool | None:
        """None if it is not settled."""
        if formula.op in ("and", "or"):
            decisive, unsure = formula.op == "or", False
            for part in formula.args:
                if (truth := self.truth(part)) is decisive:
                    return decisive
                unsure |= truth is None
            return None if unsure else not decisive
        if formula.op == "not":
            return None if (truth := self.truth(formula.args[0])) is None else not truth
        try:
            return self._compared(formula) if formula.op in TESTS else self._predicate(formula)
        except Unsure:
            return None

    def _compared(self, comparison: Term) -> bool:
        left, right = map(self.value, comparison.args)
        test = TESTS[comparison.op]
        if isinstance(left, fmpq) and isinstance(right, fmpq):
            return bool(test(left, right))
        self._outermost.used_balls = True
        gap = arb(left) - right
        # A comparison of balls is false both ways when it is not settled, so only a true one rules a sign out.
        outcomes = {test(sign, 0) for sign, out in ((-1, gap >= 0), (0, gap != 0), (1, gap <= 0)) if not out}
        if len(outcomes) != 1:
            raise Unsure
        return bool(outcomes.pop())

    def _predicate(self, formula: Term) -> bool | None:
        if formula.op == "tends" and formula.data.kind in ("integral", "derivative"):
            self.value(node(formula.data.kind, *formula.args, data=formula.data._replace(kind="", sign=0)))
            return bool(formula.data.sign == 0)
        if formula.op == "almost":
            bound, body = _opened(formula)
            first, second = map(self.value, formula.args[1:])
            return self._on_an_interval(bound, body, arb(first).union(arb(second))) or None
        if formula.op != "every":
            return None
        bound, body = _opened(formula)
        match body.args if body.op == "or" else ():
            case (Term(op="<", args=(under, low)), Term(op="<", args=(high, over)), *rest):
                if under is over is bound and bound not in low.free | high.free:
                    return self._throughout(bound, node("or", *rest), self.value(low), self.value(high))
        return None

    def _throughout(self, bound: Term, formula: Term, low: Value, high: Value) -> bool | None:
        is_short = isinstance(high - low, fmpq) and high - low < self.most_terms
        if bound.sort != INTEGER or not is_short:
            return self._on_an_interval(bound, formula, arb(low).union(arb(high))) or None
        truths = {self.at(bound, index).truth(formula) for index in _integers(low, high)}
        return False if False in truths else None if None in truths else True

    def _on_an_interval(self, bound: Term, formula: Term, interval: arb) -> bool:
        waiting = [(interval.lower(), interval.upper())]
        for _ in range(MOST_PIECES):
            low, high = waiting.pop()
            truth = self.at(bound, low.union(high)).truth(formula)
            if truth is False:
                break
            middle = ((low + high) / 2).mid()
            if not (waiting := waiting if truth else [*waiting, (low, middle), (middle, high)]):
                return True
        return False

    def value(self, term: Term) -> Value:
        """Raises Unsure if there is none to give."""
        if (known := self._values.get(term)) is None:
            known = self._values[term] = self._computed(term)
        return known

    def _computed(self, term: Term) -> Value:
        if term.op == "number":
            return term.data
        if term.sort > REAL:
            raise Unsure
        if term.op == "add":
            return sum(map(self.value, term.args), fmpq(0))
        if term.op == "multiply":
            return _product([self.value(part) for part in term.args])
        if term.op == "apply":
            arguments = [self.value(part) for part in term.args]
            value = applied(term.data, arguments)
            self._outermost.used_balls |= isinstance(value, fmpq) and not all(isinstance(x, fmpq) for x in arguments)
            return value
        if term.op == "if":
            if (holds := self.truth(term.args[0])) is None:
                return arb(self.value(term.args[1])).union(arb(self.value(term.args[2])))
            return self.value(term.args[1 if holds else 2])
        if term.op == "root":
            return _real_roots(term.data[0], ctx.prec)[term.data[1]]
        return self._term_by_term(term) if is_finite_range(term) else self._operator(term)

    def _operator(self, term: Term) -> Value:
        if term.op == "derivative":
            return self._derivative(term)
        if term.op != "integral" or INFINITE in (end.sort for end in term.args[1:]):
            raise Unsure
        (bound, body), (_, first, second) = _opened(term), term.args
        orders = ((first, second), (second, first))
        if not all(self.truth(throughout(bound, *ends, defined(body))) for ends in orders):
            raise Unsure
        return self.quadrature(term)

    def _derivative(self, derivative: Term) -> Value:
        x, body = _opened(derivative)
        try:
            slope, is_smooth = derived(body, x)
        except OutOfReach:
            raise Unsure from None
        there = self.at(x, self.value(derivative.args[1]))
        if not there.truth(is_smooth):
            raise Unsure
        return there.value(slope)

    def _term_by_term(self, operation: Term) -> Value:
        (index, body), (low, high) = _opened(operation), map(self.value, operation.args[1:])
        if not isinstance(high - low, fmpq):
            raise Unsure
        if high - low >= self.most_terms:
            return self._sum_of_powers(operation, low.ceil(), high.floor())
        terms = [self.at(index, each).value(body) for each in _integers(low, high)]
        return sum(terms, fmpq(0)) if operation.op == "sum" else _product(terms)

    def _sum_of_powers(self, operation: Term, first: Any, last: Any) -> Value:
        """Σ c·(a·i + b)^p, however long, by Hurwitz's zeta function."""
        index, body = _opened(operation)
        factors = body.args if body.op == "multiply" else (body,)
        match [factor for factor in factors if index in factor.free]:
            case [Term(op="apply", data="power", args=(base, exponent))] if operation.op == "sum":
                if is_affine(base, index) and index not in exponent.free:
                    offset, order = arb(self.at(index, fmpq(0)).value(base)), -arb(self.value(exponent))
                    slope = self.at(index, fmpq(1)).value(base) - offset
                    start, stop = first + offset / slope, last + 1 + offset / slope
                    if slope > 0 and start > 0 and order > 0:
                        plain = stop.digamma() - start.digamma() if order == 1 else order.zeta(start) - order.zeta(stop)
                        scale = _product([self.value(factor) for factor in factors if index not in factor.free])
                        return _finite(scale * slope**-order * plain)
        raise Unsure

    def quadrature(self, integral: Term) -> Value:
        """An integral over a finite range, throughout which its integrand is defined."""
        bound, body = _opened(integral)
        # These may jump everywhere.
        if any(part.op == "call" or part.data in ("is_rational", "is_prime") for part in parts(body) if part.args):
            raise Unsure
        with ctx.workprec(min(ctx.prec, MOST_BITS_OF_QUADRATURE)):
            ends = [arb(self.value(end)) for end in integral.args[1:]]
            failures: list[BaseException] = []

            def integrand(z: acb, analytic: bool) -> acb:
                try:
                    return acb("nan") if failures else self._continued(body, bound, z, analytic)
                except BaseException as failure:
                    # No exception can pass through Arb.
                    failures.append(failure)
                    return acb("nan")

            ball = acb.integral(integrand, *ends, eval_limit=20_000)
        if failures or not ball.is_finite():
            raise failures[0] if failures else Unsure
        return ball.real

    def _continued(self, term: Term, bound: Term, z: acb, analytic: bool) -> acb:
        """The term off the real line. If `analytic`, it is finite only where it is holomorphic."""
        if term is bound or bound not in term.free:
            return z if term is bound else acb(self.value(term))
        if term.op == "if":
            # The real part of z holds every real point of z.
            holds = self.at(bound, z.real).truth(term.args[0])
            if holds is not None:
                return self._continued(term.args[1 if holds else 2], bound, z, analytic)
            then, otherwise = (self._continued(part, bound, z, analytic) for part in term.args[1:])
            return acb("nan") if analytic else then.union(otherwise)
        if term.op not in ("add", "multiply", "apply"):
            raise Unsure
        if term.op == "apply" and term.data != "power" and not (row := row_of(term.data)).holomorphic:
            if row.definition is None:
                raise Unsure
            return self._continued(row.definition(*term.args), bound, z, analytic)
        values = [self._continued(part, bound, z, analytic) for part in term.args]
        if term.op != "apply":
            return sum(values) if term.op == "add" else prod(values)
        if term.data != "power":
            return row_of(term.data).holomorphic(values[0], analytic)  # type: ignore[misc]
        if term.args[1].op == "number" and term.args[1].sort == INTEGER:
            return values[0] ** term.args[1].data.p
        return values[0].pow(values[1], analytic=analytic)


def _integers(low: fmpq, high: fmpq) -> list[fmpq]:
    return [fmpq(index) for index in range(int(low.ceil()), int(high.floor()) + 1)]


def _product(factors: list[Value]) -> Value:
    if any(isinstance(factor, fmpq) and factor == 0 for factor in factors):
        return fmpq(0)
    return prod(factors, start=fmpq(1))


def settled(formula: Term, point: Mapping[Term, Value]) -> tuple[bool | None, bool]:
    """The truth of a formula, with as much precision as it takes, and whether that rests on balls."""
    for bits in PRECISIONS:
        with ctx.workprec(bits):
            there = Evaluation(point)
            if (truth := there.truth(formula)) is not None:
                break
    return truth, there.used_balls
