"""The second opinion on derivations: it finds false steps, and stays silent wherever a sample could mislead it."""

from unittest import mock

import pytest
from sympy import Eq, Function, Implies, Ne, Sum, Symbol, ceiling, symbols

from checks.crosschecking import consequences
from checks.crosschecking.consequences import consequence_falsification
from checks.crosschecking.satisfaction import Truth
from checks.deciding import theory
from checks.deciding.steps import decide, derivation
from checks.results.verification import Status
from theorems import (
    Cited,
    Claim,
    Every,
    Have,
    Obtain,
    Some,
    Theorem,
    convex,
    gradient,
    inner,
    minimises,
    norm,
    predicates,
    smooth,
    subgradient,
    vector_functions,
    vectors,
)
from theorems.classical.convexity import EXCESS, QUADRATIC_BOUND
from theorems.symbolic import convexity
from theorems.symbolic.measures import integral, measures, probability

L, rho, B, c = symbols("L rho B c", positive=True)
k, i = symbols("k i", integer=True)
t = Symbol("t", real=True)
f, a = Function("f"), Function("a")
x, T = vector_functions("x T")
star, u, v = vectors("x_star u v")
C, P = predicates("C"), measures("P")


def always(statement):
    return Every(k, statement, when=[k >= 0])


def distance(index):
    return norm(x(index) - star)


DESCENT = [convex(f), smooth(f, L), minimises(star, f), always(Eq(x(k + 1), x(k) - gradient(f, x(k)) / L))]
PROXIMAL = [convex(f), minimises(star, f), always(subgradient(f, x(k + 1), (x(k) - x(k + 1)) / c))]
CONTRACTION = [Every([u, v], norm(T(u) - T(v)) <= rho * norm(u - v)), Eq(T(star), star), always(Eq(x(k + 1), T(x(k))))]
PROJECTION = [Every(u, C(T(u))), Every([u, v], inner(u - T(u), v - T(u)) <= 0, when=[C(v)])]
RECURSION = [Eq(a(0), 1), always(a(k + 1) <= a(k) + c)]
SPREAD = integral(norm(u) ** 2, u, P)

# The assumptions, what follows from them, and what does not.
CASES = {
    "descent": (DESCENT, always(f(x(k + 1)) <= f(x(k))), always(f(x(k + 1)) <= f(star))),
    "implicit steps": (PROXIMAL, always(distance(k + 1) <= distance(k)), always(distance(k + 1) >= distance(k))),
    "a map": (CONTRACTION, always(distance(k + 1) <= rho * distance(k)), always(distance(k + 1) <= 0)),
    "a set": (PROJECTION, Every(u, Eq(T(T(u)), T(u))), Every(u, norm(T(u)) <= 1)),
    "a bound": (RECURSION, always(a(k) <= 1 + c * k), always(Sum(a(i), (i, 0, k)) <= 1 + k + c * k)),
    "a measure": (
        [probability(P)],
        norm(integral(u, u, P)) ** 2 <= SPREAD,
        2 * norm(integral(u, u, P)) ** 2 > 3 * SPREAD,
    ),
    "a domain": ([minimises(star, f)], Every(u, f(u) - f(star) >= 0), Every(u, 1 / (f(u) - f(star)) > 0)),
}


@pytest.mark.parametrize(("assumptions", "true", "false"), CASES.values(), ids=CASES)
def test_only_what_does_not_follow_is_falsified(assumptions, true, false):
    assert consequence_falsification(assumptions, [true]) is None
    assert consequence_falsification(assumptions, [true, false])["dimension"] in ("2", "3")


# Each of these is contradictory, so anything follows, but some model meets it on a small sample.
ABSURD = norm(star) < -1
TRAPS = {
    "late": [Eq(a(0), 0), always(Eq(a(k + 1), a(k) + 1)), always(a(k) <= 30)],
    "beyond the horizon": [Eq(a(0), 0), always(Eq(a(k + 1), a(k) + c / 32)), always(a(k) <= 30 * c)],
    "harmonic": [always(Sum(1 / (i + 1), (i, 0, k)) <= 30)],
    "a large index": [Every(k, k < 0, when=[k >= 1000])],
    "a rounded index": [always(Ne(k, ceiling(30 * (3 + c))))],
    "far away": [Every(u, norm(u) <= 30 * (2 + B))],
    "one point": [Every(t, Ne(7 * t, 1))],
    "a double root": [Every(t, (7 * t - 1) ** 2 > 0)],
    "an equation as a condition": [Every(t, t < 0, when=[Eq(7 * t, 1)])],
    "a thin condition": [Every(t, t < 0, when=[7 * t >= 1, 7 * t <= 1])],
    "a witness that no sample finds": [Implies(Some(t, Eq(t**2, 2)), ABSURD)],
}


@pytest.mark.parametrize("assumptions", TRAPS.values(), ids=TRAPS)
def test_an_assumption_that_only_seems_to_hold_raises_no_alarm(assumptions):
    models = consequences.models(assumptions, [ABSURD])
    assert Truth.FALSE in [model.truth(model.signature.read(ABSURD), {}) for model in models]
    assert consequence_falsification(assumptions, [ABSURD]) is None


def verdict_on_the_last(assume, *steps):
    claim = Claim("example", "An example", steps, theorem=Theorem(assume, steps[-1].statement))
    return decide(steps[-1], setting=derivation.Setting(claim, len(steps) - 1))


@pytest.mark.plants_a_bug
def test_a_false_consequence_of_smoothness_is_caught():
    too_tight = convexity.L / 16 * norm(convexity.y - convexity.x) ** 2
    planted = Cited(
        "Too tight", Implies(QUADRATIC_BOUND.statement.args[0], Every([convexity.x, convexity.y], EXCESS <= too_tight))
    )
    step = Have("Too much", always(f(x(k + 1)) <= f(x(k)) - 15 * norm(gradient(f, x(k))) ** 2 / (16 * L)))
    with mock.patch.object(theory, "CONSEQUENCES", (planted,)):
        with mock.patch.object(derivation, "crosschecked", lambda verdict, *_: verdict):
            assert verdict_on_the_last(DESCENT, step).status == Status.VERIFIED
        verdict = verdict_on_the_last(DESCENT, step)
    assert verdict.status == Status.UNDECIDED
    assert "internal error" in verdict.detail


@pytest.mark.parametrize(
    "earlier",
    [
        Have("Taken for granted", Every(u, f(u) <= -3)),
        Cited("Our own", Every(u, f(u) <= -3)),
        Cited("Another's", Every(u, a(u) <= -3)).at({a: f}),
        Obtain("Named", Some(t, Every(u, f(u) <= t), when=[t <= -3])),
    ],
    ids=lambda step: step.title,
)
def test_a_false_earlier_step_is_no_fault_of_the_kernel(earlier):
    assert verdict_on_the_last([convex(f)], earlier, Have("So", f(star) <= -3)).status == Status.VERIFIED
