"""All that is known of each function, in one row.

A fact is true for all real values of its arguments, so it states the domain that it needs. Its number ranks it by the
work that it makes for z3, and has no bearing on a verdict. Some take the arguments of one value and some of two.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial
from inspect import signature
from math import prod
from operator import methodcaller
from typing import Any, TypeAlias

from flint import acb, arb, fmpq, fmpz

from checks.kernel.formulas import (
    FALSE,
    TRUE,
    all_of,
    any_of,
    at_most,
    below,
    choice,
    equal,
    equivalent,
    implies,
    negation,
    unequal,
    whole,
)
from checks.kernel.terms import ARITIES, INTEGER, ONE, ZERO, Operand, OutOfReach, Term, apply, infinity

MOST_EXACT_BITS = 200_000
LARGEST_EXACT_ARGUMENT = 2000

Rule: TypeAlias = Callable[..., Term]


@dataclass(frozen=True)
class Row:
    """Each callable takes the function's arguments: as terms, but `exact` as rationals and the enclosures as balls."""

    domain: Rule
    """Its parameters are the function's."""
    disputed: Rule = lambda *_: FALSE
    """Where, outside the domain, some authors give it a value. It is then neither defined nor undefined."""
    definition: Rule | None = None
    """Equal to it throughout the domain. It stands in for the columns that are left out."""
    derivative: Rule | None = None
    """Of a function of one argument."""
    interior: Rule | None = None
    """The open set on which it is smooth, if that is not the domain."""
    jumps: bool = False
    """It is continuous only on its interior. Any other with a `ball` is continuous on its domain."""
    exact: Callable[..., fmpq | None] | None = None
    ball: Callable[..., arb] | None = None
    """Not finite unless the balls lie in the domain."""
    holomorphic: Callable[[acb, bool], acb] | None = None
    """Its continuation off the real line, as Arb's quadrature asks for it."""
    limits: tuple[Term | None, Term | None] = (None, None)
    """At −∞ and at ∞."""
    is_odd: bool = False
    facts: Mapping[str, tuple[int, Rule]] = field(default_factory=dict)

    def limit_towards(self, sign: int) -> Term | None:
        below, above = self.limits
        return above if sign > 0 else below


exp, log, sin, cos, atan, erf = (partial(apply, name) for name in ("exp", "log", "sin", "cos", "atan", "erf"))
tanh, gamma, floor, absolute = (partial(apply, name) for name in ("tanh", "gamma", "floor", "abs"))
binomial = partial(apply, "binomial")
PI, HALF = apply("pi"), ONE / 2


def sqrt(x: Operand) -> Term:
    return apply("power", x, HALF)


def everywhere(_: Term) -> Term:
    return TRUE


def at_every_pair(_: Term, __: Term) -> Term:
    return TRUE


def same_sign(x: Term, y: Term) -> Term:
    return all_of(equivalent(below(0, x), below(0, y)), equivalent(below(x, 0), below(y, 0)))


def _short_of(limit: Term, x: Term) -> Term:
    """x lies strictly between 0 and the limit, or both are zero."""
    return all_of(same_sign(x, limit), same_sign(limit - x, limit))


def _off_the_poles(x: Term) -> Term:
    return any_of(below(0, x), negation(whole(x)))


def _power_domain(base: Term, exponent: Term) -> Term:
    if exponent.sort == INTEGER:
        return any_of(at_most(0, exponent), unequal(base, 0))
    if exponent.op == "number":
        return below(0, base) if exponent.data < 0 else at_most(0, base)
    at_zero = all_of(equal(base, 0), at_most(0, exponent))
    return any_of(below(0, base), at_zero, all_of(unequal(base, 0), whole(exponent)))


def _exact_power(base: fmpq, exponent: fmpq) -> fmpq | None:
    if (base == 0 and exponent < 0) or (base < 0 and exponent.q > 1):
        return None
    if base in (0, 1, -1) and exponent != 0:
        return base ** (2 - exponent.p % 2)
    if base.height_bits() * abs(exponent.p) > MOST_EXACT_BITS or exponent.q > MOST_EXACT_BITS:
        return None
    degree = int(exponent.q)
    root = base if degree == 1 else fmpq(base.p.root(degree), base.q.root(degree))
    return root**exponent.p if root**degree == base else None


def _power_of_balls(base: arb, exponent: arb) -> arb:
    if not exponent.is_integer():
        return arb(0) if base.is_zero() and exponent > 0 else base**exponent if base > 0 else arb("nan")
    if base.contains(0) and exponent > 0:
        reach = base.abs_upper() ** exponent
        return reach.union(arb(0) if (exponent / 2).is_integer() else -reach)
    return base**exponent


def _is_count(value: fmpq) -> bool:
    return bool(value.q == 1 and 0 <= value <= LARGEST_EXACT_ARGUMENT)


def _exact_binomial(n: fmpq, k: fmpq) -> fmpq | None:
    if n.q == k.q == 1 and n >= 0 and not 0 <= k <= n:
        return fmpq(0)
    return prod(((n - i) / (i + 1) for i in range(int(k))), start=fmpq(1)) if _is_count(k) else None


def _binomial_of_balls(n: arb, k: arb) -> arb:
    ordinary = n > -1 and k > -1 and k < n + 1
    return (n + 1).gamma() * (k + 1).rgamma() * (n - k + 1).rgamma() if ordinary else arb("nan")


def _is_ordinary_binomial(n: Term, k: Term) -> Term:
    return all_of(below(-1, n), below(-1, k), below(k, n + 1))


def _binomial_domain(n: Term, k: Term) -> Term:
    of_integers = all_of(whole(k), any_of(at_most(0, k), all_of(whole(n), at_most(0, n))))
    return any_of(_is_ordinary_binomial(n, k), of_integers)


def _atan_off_its_cuts(z: acb, analytic: bool) -> acb:
    return acb("nan") if analytic and z.real.contains(0) and not abs(z.imag) < 1 else z.atan()


def _called(method: str, *, meromorphic: bool = True) -> dict[str, Any]:
    """The columns of a function that Arb has under this name."""
    call = methodcaller(method)
    return {"ball": call, "holomorphic": (lambda z, _: call(z)) if meromorphic else None}


def _saturating(f: Rule, limit: Term, steepest: Term) -> dict[str, tuple[int, Rule]]:
    """Of an odd function that rises towards a limit, and is steepest at 0 alone."""
    return {
        "range": (0, lambda t: all_of(below(-limit, f(t)), below(f(t), limit), same_sign(t, f(t)))),
        "below its tangent": (1, lambda t: _short_of(steepest * t, f(t))),
        "slopes": (1, lambda s, t: _short_of(steepest * (s - t), f(s) - f(t))),
        "odd": (1, lambda s, t: implies(equal(s, -t), equal(f(s), -f(t)))),
    }


def _tail(f: Rule, limit: Term, order: int) -> tuple[int, Rule]:
    """It comes within |t|^−order of its limits."""
    return 1, lambda t: all_of(below((limit - f(t)) * t**order, 1), below(-1, (limit + f(t)) * t**order))


def _wendel(s: Term, t: Term) -> Term:
    """Wendel's inequalities, which are log-convexity."""
    upper = below(gamma(t), gamma(s) * s ** (t - s))
    lower = below(gamma(s) * s, gamma(t) * t ** (1 - t + s))
    return implies(all_of(below(0, s), below(s, t), below(t, s + 1)), all_of(lower, upper))


def _when_positive(x: Term, fact: Term) -> Term:
    return implies(below(0, x), fact)


def _when_defined(b: Term, e: Term, fact: Term) -> Term:
    return implies(_power_domain(b, e), fact)


_POWER_FACTS: dict[str, tuple[int, Rule]] = {
    "exponential": (0, lambda b, e: _when_positive(b, equal(b**e, exp(e * log(b))))),
    "of zero": (0, lambda b, e: implies(all_of(equal(b, 0), below(0, e)), equal(b**e, 0))),
    "to zero": (0, lambda b, e: implies(equal(e, 0), equal(b**e, 1))),
    "to one": (1, lambda b, e: implies(equal(e, 1), equal(b**e, b))),
    "of a negative": (
        0,
        lambda b, e: implies(all_of(below(b, 0), whole(e)), equal(b**e, cos(PI * e) * exp(e * log(-b)))),
    ),
    "of integers": (1, lambda b, e: implies(all_of(whole(b), whole(e), at_most(0, e)), whole(b**e))),
    "Bernoulli": (1, lambda b, e: _when_positive(b, same_sign(b**e - 1 - e * (b - 1), e * (e - 1) * (b - 1) ** 2))),
    "size": (
        3,
        lambda b, e, r: _when_defined(
            b, e, implies(all_of(at_most(0, e), at_most(absolute(b), r)), at_most(absolute(b**e), r**e))
        ),
    ),
    "exponents add": (0, lambda b, e, f: _when_defined(b, e, _when_defined(b, f, equal(b ** (e + f), b**e * b**f)))),
}
_EXP_FACTS: dict[str, tuple[int, Rule]] = {
    "sign": (0, lambda t: same_sign(t, exp(t) - 1)),
    "tangents": (1, lambda t: any_of(equal(t, 0), all_of(below(1 + t, exp(t)), below(exp(t) * (1 - t), 1)))),
    "parabola": (2, lambda t: same_sign(exp(t) - (1 + t + t**2 / 2), t)),
    "Padé": (2, lambda t: same_sign(t * (exp(t) + 1) - 2 * (exp(t) - 1), t)),
    "rising": (1, lambda s, t: same_sign(s - t, exp(s) - exp(t))),
    "convex": (
        2,
        lambda s, t: any_of(equal(s, t), all_of(*(below(exp(a) * (1 + b - a), exp(b)) for a, b in ((s, t), (t, s))))),
    ),
}


def _sign_of_the_cosine(t: Term) -> Term:
    return implies(all_of(at_most(0, t), at_most(t, PI)), same_sign(cos(t), PI - 2 * t))


_SIN_FACTS: dict[str, tuple[int, Rule]] = {
    "at zero": (1, lambda t: implies(equal(t, 0), equal(cos(t), 1))),
    "near zero": (1, lambda t: any_of(equal(t, 0), all_of(below(sin(t) ** 2, t**2), below(1 - t**2 / 2, cos(t))))),
    "sign": (1, lambda t: implies(all_of(below(-PI, t), below(t, PI)), same_sign(sin(t), t))),
    "half turn": (1, lambda t: implies(equal(t**2, PI**2), equal(cos(t), -1))),
    "sign of the cosine": (1, lambda t: all_of(*map(_sign_of_the_cosine, (t, -t)))),
    "cubic": (2, lambda t: same_sign(sin(t) - t + t**3 / 6, t)),
    "zeros": (3, lambda t: equivalent(whole(t / PI), equal(sin(t), 0))),
    "full turns": (3, lambda t: equivalent(whole(t / (2 * PI)), equal(cos(t), 1))),
    "slopes": (1, lambda s, t: all_of(*(at_most((f(s) - f(t)) ** 2, (s - t) ** 2) for f in (sin, cos)))),
    "chord": (2, lambda s, t: at_most((sin(s) - sin(t)) ** 2 + (cos(s) - cos(t)) ** 2, (s - t) ** 2)),
    "addition": (3, lambda s, t: equal(sin(s + t), sin(s) * cos(t) + cos(s) * sin(t))),
    "addition of cosines": (3, lambda s, t: equal(cos(s + t), cos(s) * cos(t) - sin(s) * sin(t))),
}
_GAMMA_FACTS: dict[str, tuple[int, Rule]] = {
    "least": (0, lambda t: _when_positive(t, below(ONE * 4 / 5, gamma(t)))),
    "nonzero": (0, lambda t: implies(_off_the_poles(t), unequal(gamma(t), 0))),
    "dip": (1, lambda t: _when_positive(t, same_sign(gamma(t) - 1, (t - 1) * (t - 2)))),
    "rising": (1, lambda s, t: implies(all_of(at_most(2, s), at_most(2, t)), same_sign(s - t, gamma(s) - gamma(t)))),
    "recurrence": (3, lambda t: implies(_off_the_poles(t), equal(gamma(t + 1), t * gamma(t)))),
    "at a half": (3, lambda: equal(gamma(HALF), sqrt(PI))),
    "duplication": (
        3,
        lambda t: _when_positive(
            t, equal(gamma(t) * gamma(t + HALF), apply("power", 2, 1 - 2 * t) * sqrt(PI) * gamma(2 * t))
        ),
    ),
    "reflection": (3, lambda t: any_of(whole(t), equal(gamma(t) * gamma(1 - t) * sin(PI * t), PI))),
    "Wendel": (3, _wendel),
}
_BINOMIAL_FACTS: dict[str, tuple[int, Rule]] = {
    "gammas": (
        0,
        lambda n, k: implies(
            _is_ordinary_binomial(n, k), equal(binomial(n, k), gamma(n + 1) / (gamma(k + 1) * gamma(n - k + 1)))
        ),
    ),
    "outside": (
        0,
        lambda n, k: implies(
            all_of(whole(n), whole(k), at_most(0, n), any_of(below(k, 0), below(n, k))), equal(binomial(n, k), 0)
        ),
    ),
    "first": (3, lambda n: equal(binomial(n, 0), 1)),
    "next": (
        3,
        lambda n, k: implies(
            all_of(whole(k), at_most(0, k)), equal(binomial(n, k + 1), binomial(n, k) * (n - k) / (k + 1))
        ),
    ),
}

_UP, _DOWN = infinity(1), infinity(-1)
_STEEPEST_ERF = 2 / sqrt(PI)

ROWS: dict[str, Row] = {
    "pi": Row(lambda: TRUE, ball=arb.pi, facts={"irrational": (3, lambda: equal(apply("is_rational", PI), 0))}),
    "euler_gamma": Row(lambda: TRUE, ball=arb.const_euler),
    "catalan": Row(lambda: TRUE, ball=arb.const_catalan),
    "power": Row(_power_domain, exact=_exact_power, ball=_power_of_balls, facts=_POWER_FACTS),
    "abs": Row(
        everywhere,
        derivative=lambda x: absolute(x) / x,
        interior=lambda x: unequal(x, 0),
        exact=abs,
        ball=abs,
        holomorphic=lambda z, analytic: z.real_abs(analytic=analytic),
        limits=(_UP, _UP),
    ),
    "max": Row(at_every_pair, definition=lambda x, y: (x + y + absolute(x - y)) / 2, exact=max, ball=arb.max),
    "min": Row(at_every_pair, definition=lambda x, y: (x + y - absolute(x - y)) / 2, exact=min, ball=arb.min),
    "sign": Row(everywhere, definition=lambda x: choice(below(0, x), 1, choice(below(x, 0), -1, 0))),
    "heaviside": Row(at_every_pair, definition=lambda x, at_0: choice(below(0, x), 1, choice(below(x, 0), 0, at_0))),
    "delta": Row(at_every_pair, definition=lambda i, j: choice(equal(i, j), 1, 0)),
    "floor": Row(
        everywhere,
        derivative=lambda _: ZERO,
        interior=lambda x: negation(whole(x)),
        jumps=True,
        exact=lambda x: fmpq(x.floor()),
        ball=arb.floor,
        holomorphic=lambda z, analytic: z.real_floor(analytic=analytic),
        limits=(_DOWN, _UP),
        facts={"bounds": (0, lambda x: all_of(at_most(floor(x), x), below(x, floor(x) + 1)))},
    ),
    "ceiling": Row(everywhere, definition=lambda x: -floor(-x)),
    "mod": Row(lambda _, modulus: unequal(modulus, 0), definition=lambda x, m: x - m * floor(x / m)),
    "exp": Row(everywhere, derivative=exp, **_called("exp"), limits=(ZERO, _UP), facts=_EXP_FACTS),
    "log": Row(
        lambda x: below(0, x),
        derivative=lambda x: 1 / x,
        ball=arb.log,
        holomorphic=lambda z, _: z.log(analytic=True),
        limits=(None, _UP),
    ),
    "sin": Row(everywhere, derivative=cos, **_called("sin"), facts=_SIN_FACTS),
    "cos": Row(everywhere, derivative=lambda x: -sin(x), **_called("cos")),
    "tan": Row(lambda x: unequal(cos(x), 0), definition=lambda x: sin(x) / cos(x), ball=arb.tan),
    "cot": Row(lambda x: unequal(sin(x), 0), definition=lambda x: cos(x) / sin(x), ball=arb.cot),
    "sec": Row(lambda x: unequal(cos(x), 0), definition=lambda x: 1 / cos(x)),
    "csc": Row(lambda x: unequal(sin(x), 0), definition=lambda x: 1 / sin(x)),
    "sinc": Row(everywhere, definition=lambda x: choice(equal(x, 0), 1, sin(x) / x), **_called("sinc")),
    "atan": Row(
        everywhere,
        derivative=lambda x: 1 / (1 + x**2),
        ball=arb.atan,
        holomorphic=_atan_off_its_cuts,
        limits=(-PI / 2, PI / 2),
        is_odd=True,
        facts={
            **_saturating(atan, PI / 2, ONE),
            "tail": _tail(atan, PI / 2, 1),
            "reciprocal": (3, lambda t: _when_positive(t, equal(atan(t) + atan(1 / t), PI / 2))),
            "sides": (3, lambda t: all_of(equal(sin(atan(t)), t * cos(atan(t))), below(0, cos(atan(t))))),
            "inverse": (3, lambda t: implies(below(4 * t**2, PI**2), equal(atan(sin(t) / cos(t)), t))),
        },
    ),
    "asin": Row(
        lambda x: at_most(x**2, 1),
        definition=lambda x: 2 * atan(x / (1 + sqrt(1 - x**2))),
        derivative=lambda x: 1 / sqrt(1 - x**2),
        interior=lambda x: below(x**2, 1),
        ball=arb.asin,
        facts={"inverse": (0, lambda x: implies(at_most(x**2, 1), equal(sin(apply("asin", x)), x)))},
    ),
    "acos": Row(
        lambda x: at_most(x**2, 1),
        definition=lambda x: PI / 2 - apply("asin", x),
        derivative=lambda x: -1 / sqrt(1 - x**2),
        interior=lambda x: below(x**2, 1),
        ball=arb.acos,
    ),
    "sinh": Row(
        everywhere, definition=lambda x: (exp(x) - exp(-x)) / 2, derivative=partial(apply, "cosh"), **_called("sinh")
    ),
    "cosh": Row(
        everywhere, definition=lambda x: (exp(x) + exp(-x)) / 2, derivative=partial(apply, "sinh"), **_called("cosh")
    ),
    "tanh": Row(
        everywhere,
        definition=lambda x: 1 - 2 / (exp(2 * x) + 1),
        derivative=lambda x: 1 - tanh(x) ** 2,
        **_called("tanh"),
        limits=(-ONE, ONE),
        facts=_saturating(tanh, ONE, ONE),
    ),
    "coth": Row(lambda x: unequal(x, 0), definition=lambda x: 1 / tanh(x)),
    "sech": Row(everywhere, definition=lambda x: 1 / apply("cosh", x)),
    "csch": Row(lambda x: unequal(x, 0), definition=lambda x: 1 / apply("sinh", x)),
    "asinh": Row(
        everywhere,
        definition=lambda x: log(x + sqrt(x**2 + 1)),
        derivative=lambda x: 1 / sqrt(x**2 + 1),
        ball=arb.asinh,
        limits=(_DOWN, _UP),
    ),
    "acosh": Row(
        lambda x: at_most(1, x),
        definition=lambda x: log(x + sqrt(x**2 - 1)),
        derivative=lambda x: 1 / sqrt(x**2 - 1),
        interior=lambda x: below(1, x),
        ball=arb.acosh,
    ),
    "atanh": Row(
        lambda x: below(x**2, 1),
        definition=lambda x: (log(1 + x) - log(1 - x)) / 2,
        derivative=lambda x: 1 / (1 - x**2),
        ball=arb.atanh,
    ),
    "erf": Row(
        everywhere,
        derivative=lambda x: _STEEPEST_ERF * exp(-(x**2)),
        **_called("erf"),
        limits=(-ONE, ONE),
        is_odd=True,
        facts={**_saturating(erf, ONE, _STEEPEST_ERF), "tail": _tail(erf, ONE, 3)},
    ),
    "erfc": Row(everywhere, definition=lambda x: 1 - erf(x), ball=arb.erfc),
    "si": Row(everywhere, derivative=partial(apply, "sinc"), **_called("si"), limits=(-PI / 2, PI / 2), is_odd=True),
    "gamma": Row(
        _off_the_poles,
        exact=lambda n: fmpq(fmpz.fac_ui(int(n) - 1)) if _is_count(n - 1) else None,
        **_called("gamma"),
        limits=(None, _UP),
        facts=_GAMMA_FACTS,
    ),
    "factorial": Row(lambda n: _off_the_poles(n + 1), definition=lambda n: gamma(n + 1)),
    "loggamma": Row(lambda x: below(0, x), definition=lambda x: log(gamma(x)), ball=arb.lgamma),
    "beta": Row(
        lambda a, b: all_of(below(0, a), below(0, b)),
        disputed=lambda *_: TRUE,
        definition=lambda a, b: gamma(a) * gamma(b) / gamma(a + b),
    ),
    "rising": Row(
        lambda x, n: all_of(below(0, x), below(0, x + n)),
        disputed=lambda *_: TRUE,
        definition=lambda x, n: gamma(x + n) / gamma(x),
    ),
    "binomial": Row(
        _binomial_domain,
        disputed=lambda *_: TRUE,
        interior=_is_ordinary_binomial,
        jumps=True,
        exact=_exact_binomial,
        ball=_binomial_of_balls,
        facts=_BINOMIAL_FACTS,
    ),
    "zeta": Row(
        lambda s: below(1, s),
        disputed=lambda *_: TRUE,
        ball=lambda s: s.zeta() if s > 1 else arb("nan"),
        facts={
            "above one": (0, lambda s: implies(below(1, s), below(1, apply("zeta", s)))),
            "integral": (1, lambda s: implies(below(1, s), _short_of(ONE, apply("zeta", s) - 1 / (s - 1)))),
            "Euler": (0, lambda: all_of(equal(apply("zeta", 2), PI**2 / 6), equal(apply("zeta", 4), PI**4 / 90))),
        },
    ),
    # An infinity inside arithmetic.
    "infinite": Row(lambda: FALSE, disputed=lambda *_: TRUE),
    # One where it is so, else zero. They state what a symbol assumes.
    "is_rational": Row(everywhere, interior=lambda _: FALSE, jumps=True, exact=lambda _: fmpq(1)),
    "is_prime": Row(
        everywhere,
        interior=lambda _: FALSE,
        jumps=True,
        exact=lambda n: fmpq(int(n.q == 1 and n > 1 and n.p.is_prime())) if n.height_bits() < 64 else None,
    ),
}


ARITIES.update({f"apply {name}": len(signature(row.domain).parameters) for name, row in ROWS.items()})


def row_of(function: str) -> Row:
    if function not in ROWS:
        raise OutOfReach(f"nothing is known of {function}")
    return ROWS[function]
