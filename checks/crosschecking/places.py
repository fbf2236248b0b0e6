"""The values of its parameters at which a closed form is to be tried.

A closed form that is right in general goes wrong where some part in the parameters vanishes. So the points are sorted
by the signs of all such parts, and each pattern of signs that is met is tried.
"""

from collections.abc import Iterator, Sequence
from itertools import combinations
from random import Random
from typing import TypeAlias

import sympy as sp
from sympy import Basic, Expr, Symbol
from sympy.core.relational import Relational

from checks.crosschecking.arithmetic import Doubt
from checks.crosschecking.points import ORDINARY

Values: TypeAlias = dict[Symbol, Expr]

MOST_PARTS = 60
LONGEST_PART = 40
PERIODS = range(-4, 5)
PERIODS_SEARCHED_FOR_INTEGERS = 200
_NEVER_ZERO = (sp.exp, sp.cosh, sp.sech, sp.csch, sp.coth, sp.sec, sp.csc, sp.erfc, sp.gamma, sp.factorial)
_NEVER_ZERO_WHERE_AGREED = (sp.beta, sp.RisingFactorial, sp.zeta)
_ZERO_WITH_AN_ARGUMENT = (sp.Mul, sp.Abs, sp.sign, sp.sinh, sp.tanh, sp.atan, sp.asin, sp.asinh, sp.atanh, sp.erf)
# Their only changes are where their arguments meet each other or zero, and those places are parts of their own.
_SWITCHES = (sp.Max, sp.Min, sp.Heaviside, sp.KroneckerDelta, sp.Piecewise)
_POLES_AT_WHOLE_NUMBERS = (sp.gamma, sp.factorial)
_VALUES = [sp.Rational(value.numerator, value.denominator) for value in ORDINARY]
_STEPS = [sp.Rational(halves, 2) for halves in (-4, -2, -1, 1, 2, 4)]


def parts_in(expressions: Sequence[Basic], parameters: set[Symbol], bound: Symbol) -> list[Expr]:
    """The expressions in the parameters alone whose zeros matter."""
    found: list[Expr] = []
    rates: set[Expr] = set()
    for node in (node for expression in expressions for node in sp.preorder_traversal(expression)):
        found += [part for part in _parts_at(node) if isinstance(part, Expr)]
        if isinstance(node, sp.Function | sp.Pow) and node.has(bound):
            rates |= {rate for argument in node.args for rate in _coefficients(argument, bound)[0]}
        if isinstance(node, sp.Add) and node.has(bound):
            found += [part for group in _coefficients(node, bound) for part in group]
    # Two rates that cancel, as in cos(ax)·cos(bx) or exp(ax)/exp(bx), need not meet in any one part.
    found += [part for a, b in combinations(sp.ordered(rates), 2) for part in (a - b, a + b)]
    return list(sp.ordered({part for part in (*found, *rates) if _is_made_of(part, parameters)}))


def _is_made_of(part: Expr, parameters: set[Symbol]) -> bool:
    return not part.has(sp.Sum, sp.Product, sp.Integral, sp.Limit) and bool(set() < part.free_symbols <= parameters)


def _parts_at(node: Basic) -> Iterator[Basic]:
    yield node
    if isinstance(node, Relational | sp.Max | sp.Min | sp.KroneckerDelta):
        yield from (a - b for a, b in combinations(node.args, 2) if not (a.is_infinite or b.is_infinite))
    elif isinstance(node, sp.Pow) and not node.exp.is_number:
        yield from (node.base - 1, node.base + 1)
    elif isinstance(node, _POLES_AT_WHOLE_NUMBERS):
        yield from (node.args[0] + 1, node.args[0] + 2)
    elif isinstance(node, sp.binomial):
        yield from (node.args[1] + 1, node.args[0] - node.args[1] + 1)


def _coefficients(expression: Basic, bound: Symbol) -> tuple[list[Expr], list[Expr]]:
    """Those of each function of the bound symbol, once like terms are collected; and the term without it."""
    if not isinstance(expression, Expr) or not expression.has(bound):
        return [], []
    collected: dict[Expr, Expr] = {}
    for term in sp.Add.make_args(sp.expand_mul(sp.expand_multinomial(expression, deep=False), deep=False)):
        coefficient, rest = term.as_independent(bound, as_Add=False)
        collected[rest] = collected.get(rest, sp.S.Zero) + coefficient
    constant = collected.pop(sp.S.One, sp.S.Zero)
    return list(collected.values()), [constant]


class Places:
    def __init__(self, parts: Sequence[Expr], parameters: set[Symbol]) -> None:
        self.parameters = list(sp.ordered(parameters))
        self.parts: list[Expr] = []
        """Those that can vanish without another part's vanishing, as factors."""
        self.roots: dict[Symbol, list[Expr]] = {parameter: [] for parameter in self.parameters}
        """For each parameter, its values in terms of the others at which a part vanishes."""
        self._repeating: list[tuple[Symbol, sp.Lambda]] = []
        for part in (*self.parameters, *parts):
            self._add(part)
        self._add_crossings()
        self._add_repeating_roots()

    def _add(self, part: Expr) -> None:
        if not part.free_symbols or part in self.parts or -part in self.parts:
            return
        if isinstance(part, (*_NEVER_ZERO, *_NEVER_ZERO_WHERE_AGREED, *_SWITCHES)):
            return
        if isinstance(part, (sp.Pow, sp.harmonic, *_ZERO_WITH_AN_ARGUMENT)):
            for argument in part.args[:1] if isinstance(part, sp.Pow | sp.harmonic) else part.args:
                self._add(argument)
            return
        if len(self.parts) >= MOST_PARTS or sp.count_ops(part) > LONGEST_PART:
            raise Doubt
        self.parts.append(part)
        # A binomial vanishes at whole steps from where parts of its own do.
        if not isinstance(part, sp.binomial):
            self._solve(part)

    def _solve(self, part: Expr) -> None:
        solved = {symbol: _roots(part, symbol) for symbol in sp.ordered(part.free_symbols)}
        if all(roots is None for roots in solved.values()):
            raise Doubt
        for symbol, roots in solved.items():
            self._add_roots(symbol, roots or [])
            for root in (root for root in roots or () if not isinstance(root, sp.Lambda)):
                # Where a radicand or a denominator vanishes, roots appear, merge or are lost.
                for power in sp.ordered(root.atoms(sp.Pow)):
                    self._add(power.base)

    def _add_roots(self, symbol: Symbol, roots: list[Expr]) -> None:
        for root in roots:
            if isinstance(root, sp.Lambda):
                self._repeating.append((symbol, root))
            elif root not in self.roots[symbol]:
                self.roots[symbol].append(root)

    def _add_repeating_roots(self) -> None:
        """Those around each other root, for a hypothesis may keep a parameter far from 0."""
        critical_values = {
            symbol: [x for x in roots if x.is_number and x.is_real] for symbol, roots in self.roots.items()
        }
        for symbol, root in self._repeating:
            period = sp.expand(root(1) - root(0))
            if not period.is_real or sp.expand(root(2) - root(1)) != period:
                self._add_roots(symbol, [root(count) for count in PERIODS])
                continue
            for middle in sorted({_nearest_whole((x - root(0)) / period) for x in critical_values[symbol]}):
                self._add_roots(symbol, [root(middle + count) for count in PERIODS])
                if symbol.is_integer and period.is_Rational and root(0).is_Rational:
                    # One in every `period.q` is whole, if any is.
                    if period.q > PERIODS_SEARCHED_FOR_INTEGERS:
                        raise Doubt
                    near = (root(0) + period * (middle + count) for count in range(-2 * period.q, 2 * period.q + 1))
                    self._add_roots(symbol, [x for x in near if x.is_Integer])

    def _add_crossings(self) -> None:
        """Where two polynomial parts vanish together, as a + b − 3 and a − b − 1 do."""
        mixed = [part for part in self.parts if len(part.free_symbols) > 1 and part.is_polynomial()]
        for a, b in combinations(mixed, 2):
            if len(shared := list(sp.ordered(a.free_symbols & b.free_symbols))) > 1:
                crossing = sp.resultant(a, b, shared[0])
                for symbol in sp.ordered(crossing.free_symbols):
                    self._add_roots(symbol, _roots(crossing, symbol) or [])

    def candidates(self, count: int) -> Iterator[Values]:
        """Points at which each parameter in turn is ordinary, or at or beside a root that the earlier ones fix."""
        random = Random(0)
        for _ in range(count):
            values: Values = {}
            for parameter in random.sample(self.parameters, len(self.parameters)):
                roots = [root for root in self.roots[parameter] if root.free_symbols <= set(values)]
                kind = random.choice(["ordinary", "at", "at", "beside"]) if roots else "ordinary"
                value = random.choice(_VALUES) if kind == "ordinary" else random.choice(roots).xreplace(values)
                if not _is_real(value):
                    break
                if kind == "beside":
                    value = (value if value.is_Rational else _nearest_whole(2 * value) / 2) + random.choice(_STEPS)
                values[parameter] = _nearest_whole(value) if parameter.is_integer else value
            else:
                yield values


def _nearest_whole(value: Expr) -> Expr:
    return sp.Integer(round(sp.re(value.evalf(30))))


def _is_real(value: Expr) -> bool:
    if value.has(sp.nan, sp.zoo, sp.oo, -sp.oo):
        return False
    if value.is_real is None and abs(complex(value).imag) < 1e-9:
        raise Doubt
    return bool(value.is_real)


def _roots(part: Expr, symbol: Symbol) -> list[Expr] | None:
    """The zeros in one symbol, among them perhaps some that are not real. None if they cannot be found.

    Zeros that repeat are given as a Lambda, of any integer.
    """
    # Without their assumptions, from which SymPy draws wrong conclusions.
    plain = {other: sp.Dummy(real=True) for other in sp.ordered(part.free_symbols)}
    unknown, equation = plain[symbol], part.xreplace(plain)
    numerator = sp.numer(sp.together(equation))
    try:
        is_polynomial = numerator.is_polynomial(unknown)
        if is_polynomial and sp.Poly(numerator, unknown).domain in (sp.ZZ, sp.QQ):
            return list(sp.real_roots(numerator, unknown)) if numerator.has(unknown) else []
        if len(plain) == 1 and (roots := _members(sp.solveset(equation, unknown, sp.S.Reals))) is not None:
            return roots
        if is_polynomial and sp.degree(numerator, unknown) > 2:
            factors = [factor for factor, _ in sp.factor_list(numerator)[1]]
            if any(sp.degree(factor, unknown) > 2 for factor in factors):
                return None
        roots = sp.solve(equation, unknown, check=False, simplify=False)
    except (NotImplementedError, sp.PolynomialError, ValueError, TypeError):
        return None
    if any(root.has(sp.LambertW, sp.Piecewise) for root in roots):
        return None
    return [root.xreplace({dummy: other for other, dummy in plain.items()}) for root in roots]


def _members(solutions: sp.Set) -> list[Expr] | None:
    if solutions is sp.S.EmptySet or isinstance(solutions, sp.FiniteSet):
        return list(solutions)
    if isinstance(solutions, sp.ImageSet) and solutions.base_sets == (sp.S.Integers,):
        return [solutions.lamda]
    if isinstance(solutions, sp.Union):
        groups = [_members(group) for group in solutions.args]
        return None if None in groups else [member for group in groups for member in group or ()]
    return None
