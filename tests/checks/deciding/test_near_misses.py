"""False or vacuous statements that a plausible shortcut in a decider would verify."""

import pytest
import sympy as sp
from sympy import (
    Abs,
    Derivative,
    Eq,
    Function,
    Heaviside,
    Idx,
    IndexedBase,
    Integral,
    Limit,
    Max,
    Piecewise,
    Rational,
    Sum,
    Symbol,
    exp,
    floor,
    log,
    oo,
    sign,
    sqrt,
)

from checks.deciding.prove import prover
from checks.deciding.steps import decide
from checks.verifying.as_typed import as_typed
from theorems import ForAll, Induction, vectors

x, t, a, b = sp.symbols("x t a b", real=True)
k, j = sp.symbols("k j", integer=True)
n = Symbol("n", integer=True, positive=True)
nonzero = Symbol("z", integer=True, nonzero=True)
i = Idx("i")
A, B, Z = IndexedBase("A", real=True), IndexedBase("B", real=True), IndexedBase("Z", integer=True, positive=True)
f, p = Function("f"), Function("p", positive=True)
u, v, w = vectors("u v w")
SMALL_JUMP = Limit(Piecewise((Rational(1, 10**6), x > 0), (0, True)), x, 0, "+")

with as_typed():
    REFUTED = {
        "an Idx as the index": (Eq(Sum(A[i], (i, 1, 3)) ** 2, 3 * Sum(A[i] ** 2, (i, 1, 3))),),
        "a kink inside a sum": (Derivative(Sum(Max(0, x - k), (k, 1, n)), x) >= 0,),
        "divergence at one parameter": (Integral(exp(1 / (x + b)), (x, 0, 1)) < oo, b >= 0),
        "a limit at one parameter": (Eq(Limit((x**2 - 49) / (x - a), x, 7), 0),),
        "a limit beside a jump": (Eq(SMALL_JUMP, 0),),
        "a switch that jumps": (Eq(Integral(sign(floor(x) - Rational(1, 2)), (x, 0, 3)), 3),),
    }
    NOT_VERIFIED = {
        "a function of vectors in a sum": (Sum(f(u, k), (k, 1, n)) <= Sum(f(v, k), (k, 1, n)),),
        "a function of vectors in a derivative": (Eq(Derivative(f(u + t * v), t), Derivative(f(u + t * w), t)),),
        "a function in a sum that needs it defined": (Eq(Sum(1 / (1 + f(k) ** 2), (k, 1, n)), n / (1 + f(1) ** 2)),),
        "a network at its joints": (
            Eq(Derivative(Sum(B[k] * Max(0, x - A[k]), (k, 1, n)), x), Sum(B[k] * Heaviside(x - A[k]), (k, 1, n))),
        ),
        "a jump inside an integral": (
            Eq(Derivative(Integral(f(t) * Piecewise((1, t < x), (0, True)), (t, 0, 1)), x), 0),
        ),
        "a limit of what is undefined": (Eq(Limit(log(a + 100) / x, x, oo), 0),),
        "a hypothesis that fails wherever it is defined": (f(x) > 1, f(x) > 2, Derivative(Abs(x), x) > 1),
        "an integer that skips zero": (exp(-nonzero) > Rational(1, 2), nonzero >= -1, f(0) > 0),
        "a value that is not real": (Eq(sqrt(-1) * (x + 1), sqrt(-1) * x + sqrt(-1)),),
    }


@pytest.mark.parametrize("name", REFUTED)
def test_it_is_refuted(name):
    assert decide(ForAll("lemma", REFUTED[name][0], REFUTED[name][1:])).status == "refuted"


@pytest.mark.parametrize("name", NOT_VERIFIED)
def test_it_is_not_verified(name, monkeypatch):
    # The shortcuts are shallow, so a short search for a proof would find them.
    monkeypatch.setattr(prover, "SECONDS_FOR_TACTICS", 3)
    monkeypatch.setattr(prover, "SECONDS_FOR_Z3_ALONE", 0.5)
    assert decide(ForAll("lemma", NOT_VERIFIED[name][0], NOT_VERIFIED[name][1:])).status != "verified"


def test_a_witness_keeps_to_the_assumptions_of_an_array():
    assert decide(ForAll("lemma", Abs(Z[1] ** 2 / Z[2] ** 2 - 2) > 0)).status != "refuted"


@pytest.mark.parametrize(
    ("statement", "given"),
    [(p(k) >= 1, [Eq(p(1), 1), Eq(p(k), p(k - 1) + 1)]), (sp.Implies(k < 0, f(k) > 5), [Eq(f(k + 1), f(k))])],
)
def test_a_vacuous_induction_is_undecided(statement, given):
    assert decide(Induction("lemma", statement, on=k, given=given)).status == "undecided"
