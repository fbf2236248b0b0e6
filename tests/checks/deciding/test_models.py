"""Models and counter-models of theorems. Which statements are true is model-labelled."""

from fractions import Fraction

import pytest
from sympy import Abs, And, Eq, Function, Implies, Lambda, Max, Rational, Sum, sqrt, symbols

from checks.deciding.refute.models.confirmation import confirmed
from checks.deciding.steps import decide
from checks.deciding.steps.derivation import Setting
from checks.deciding.steps.satisfiability import doubt_about, refutation
from checks.deciding.theory import Theory
from checks.kernel.checking import Statement
from checks.kernel.formulas import FALSE
from checks.kernel.models import Model, Recursion
from checks.kernel.terms import INTEGER, node, number, variable
from theorems import (
    Cited,
    Claim,
    Every,
    Have,
    Some,
    Theorem,
    convex,
    dimension,
    dirac,
    euclidean,
    expectation,
    gradient,
    independent,
    inner,
    integrable,
    measures,
    minimises,
    norm,
    predicates,
    probability,
    same_law,
    smooth,
    strongly_convex,
    subgradient,
    unit_vector,
    vector_functions,
    vectors,
    volume,
)
from theorems.proof.statements import MalformedClaim

L, mu, eta, D = symbols("L mu eta D", positive=True)
i, j, k, n = symbols("i j k n", integer=True)
t, c = symbols("t c", real=True)
f, h, W = symbols("f h W", cls=Function)
size = Function("size", positive=True)
x, s, g, T, X = vector_functions("x s g T X")
u, v, w, star = vectors("u v w x_star")
C = predicates("C")
P, nu = measures("P nu")

gap = f(x(k)) - f(star)
budget = L * norm(x(0) - star) ** 2


def always(statement, start=0):
    return Every(k, statement, when=[k >= start])


def mean(quantity, law=P):
    return expectation(quantity, w, law)


def draw(index):
    return Lambda(w, X(index, w))


def frank_wolfe(step, error=0):
    return [
        convex(f),
        smooth(f, L),
        Every([u, v, t], C((1 - t) * u + t * v), when=[C(u), C(v), t >= 0, t <= 1]),
        Every([u, v], norm(u - v) <= D, when=[C(u), C(v)]),
        And(C(star), C(x(0))),
        Every(u, f(star) <= f(u), when=[C(u)]),
        always(C(s(k))),
        Every([k, u], inner(gradient(f, x(k)), s(k) - u) <= error, when=[k >= 0, C(u)]),
        always(Eq(x(k + 1), (1 - step) * x(k) + step * s(k))),
    ]


DESCENT = [convex(f), smooth(f, L), minimises(star, f), always(Eq(x(k + 1), x(k) - gradient(f, x(k)) / L))]
MOMENTUM = [Eq(h(0), 1), always(Eq(h(k + 1), (1 + sqrt(1 + 4 * h(k) ** 2)) / 2))]
SUBGRADIENT = [always(subgradient(f, x(k), g(k))), always(Eq(x(k + 1), x(k) - g(k) / sqrt(k + 1)))]
LAYERS = [Every([k, j], Eq(h(k + 1, j), Max(0, Sum(W(k, j, i) * h(k, i), (i, 1, n)))), when=[k >= 0]), n >= 2]
CENTRED = [probability(P), same_law(draw(1), P, draw(2), P), Eq(mean(X(1, w)), 0), mean(norm(X(1, w)) ** 2) <= 1]
INDEPENDENT = Every([i, j], independent(draw(i), draw(j), P), when=[i >= 1, i < j, j <= 2])
VARIANCE = mean(norm((X(1, w) + X(2, w)) / 2) ** 2)

CONSISTENT = {
    "descent": [*DESCENT, strongly_convex(f, mu), mu < L],
    "Frank-Wolfe": frank_wolfe(2 / (k + 2)),
    "momentum": MOMENTUM,
    "shrinking steps": SUBGRADIENT,
    "layers": LAYERS,
    "draws that vary": [*CENTRED, INDEPENDENT, VARIANCE > 0],
    "a positive sequence that falls": [always(size(k + 1) <= size(k) / 2)],
    "three dimensions": [euclidean(n), n >= 3, Eq(norm(u), 1), Eq(norm(v), 1), Eq(inner(u, v), 0)],
    "no least value": [Every(u, Some(v, f(v) < f(u)))],
    "Lebesgue measure": [integrable(f(w) ** 2, w, volume)],
    "a moving measure": [always(probability(nu(k))), always(Eq(mean(w, nu(k)), k * u)), norm(u) > 0],
    "constants that are not simple": [c > 1234, c < 1235, always(h(k) >= c)],
}

REFUTABLE = {
    "descent is not accelerated": (DESCENT, always(gap <= budget / (k + 1) ** 2)),
    "subgradient steps do not descend": (SUBGRADIENT, always(f(x(k + 1)) <= f(x(k)))),
    "a proximal step does not finish": (
        [minimises(star, f), always(subgradient(f, x(k + 1), (x(k) - x(k + 1)) / eta))],
        always(gap <= 0, 1),
    ),
    "a rotation": ([Every(u, Eq(inner(T(u), u), 0))], Eq(T(v), 0)),
    "Frank-Wolfe at the start": (frank_wolfe(2 / (k + 2)), always(gap <= 2 * L * D**2 / (k + 2))),
    "an oracle's error costs": (frank_wolfe(2 / (k + 2), eta / (k + 2)), always(gap <= 2 * L * D**2 / (k + 2), 1)),
    "dependent draws": (CENTRED, VARIANCE <= Rational(1, 2)),
    "independent draws": ([*CENTRED, INDEPENDENT], VARIANCE <= Rational(1, 4)),
    "layers may grow": (LAYERS, h(1, 1) <= Abs(h(0, 1))),
    "irrational terms": (MOMENTUM, always(h(k) <= k / 2 + Rational(3, 2))),
}


def theory_of(assume, show, model=None):
    theory = Theory(assume, [show])
    theory.suggest(Theorem(assume, show, model=model or {}).model)
    return theory


def counterexample(assume, show, model=None, effort=1):
    theory = theory_of(assume, show, model)
    (goal,) = theory.goals
    found = refutation(theory, goal.statement, effort=effort, bound=goal.variables)
    return found and found.counterexample


def verdict_on(theorem, *steps):
    claim = Claim("claim", "A claim", theorem=theorem, steps=steps)
    return decide(theorem, 0, Setting(claim, len(steps)))


@pytest.mark.parametrize("name", CONSISTENT)
def test_consistent_assumptions_get_a_model(name):
    assert doubt_about(theory_of(CONSISTENT[name], Abs(t) >= t)) == ""


@pytest.mark.parametrize("name", REFUTABLE)
def test_a_false_theorem_is_refuted(name):
    assert counterexample(*REFUTABLE[name])


def test_a_tight_bound_is_not_refuted():
    assert counterexample(DESCENT, always(gap <= budget / (4 * k + 2)), effort=0) is None


def test_the_counterexample_can_be_replayed():
    found = counterexample([always(Eq(h(k + 1), h(k) + 1 / (k + 1))), Eq(h(0), 0)], always(h(k) <= 5))
    totals = [sum(Fraction(1, m) for m in range(1, count + 1)) for count in range(100)]
    assert int(found["k"]) == next(index for index, total in enumerate(totals) if total > 5)
    assert [Fraction(found[f"h({index})"]) for index in range(3)] == totals[:3]


def test_a_hint_leads_to_a_late_failure():
    hint = {f: Lambda(u, norm(u) ** 2 / 2), C: Lambda(u, norm(u) <= 1), x(0): unit_vector() / 3, L: 1, D: 2}
    found = counterexample(frank_wolfe(Rational(1, 2)), always(gap <= 2 * L * D**2 / (k + 2), 1), hint)
    # The iterates are ±1/3, so the gap stays 1/18, which first exceeds 8/(k + 2) at 143.
    assert (found["k"], found["x₁(0)"], found["x₁(1)"]) == ("143", "1/3", "-1/3")


def test_a_family_of_measures_and_the_dimension_can_be_hinted():
    hint = {nu: Lambda(k, (dirac(k * unit_vector(2)) + dirac(0)) / 2), dimension: 3}
    found = counterexample([always(probability(nu(k)))], norm(mean(w, nu(7))) <= 3, hint)
    assert sorted(found["nu(t)"].split(" + ")) == ["1/2*dirac([0, 0, 0])", "1/2*dirac([0, t, 0])"]


def test_a_hint_that_breaks_an_assumption_refutes_nothing():
    assert counterexample([always(h(k) <= 0)], h(3) <= 0, {h: 1}, effort=0) is None


@pytest.mark.parametrize(
    ("hint", "message"),
    [
        ({u: [1, 0]}, "must put an expression or a function for u"),
        ({x(0): 1}, "1 is not a vector"),
        ({h(0): unit_vector()}, r"h\(0\) is not a vector"),
        ({h(0): Abs}, "must put a number or a vector"),
    ],
)
def test_a_hint_of_the_wrong_kind_is_refused(hint, message):
    with pytest.raises(MalformedClaim, match=message):
        Theorem([], norm(u - x(0)) >= h(0), model=hint)


def test_a_hint_with_too_few_arguments_is_explained():
    found = verdict_on(Theorem([h(c, t) > 0], h(c, t) >= 0, model={h: Abs}))
    assert found.detail == "h is a function of 2 argument(s), and cannot stand for Abs."


def test_a_unit_vector_means_nothing_outside_a_hint():
    assert decide(Theorem([], norm(unit_vector()) <= 2)).status == "undecided"


@pytest.mark.parametrize(
    ("bound", "is_a_model"),
    [(h(k) >= 0, True), (h(k) <= 5000, False), (1 / (h(k) - 3000) ** 2 > 0, False)],
)
def test_a_near_model_that_fails_only_at_a_late_index_is_not_accepted(bound, is_a_model):
    theory = Theory([Eq(h(0), 0), always(Eq(h(k + 1), h(k) + 1)), always(bound)], [])
    (sequence,), index = theory.translation.functions.values(), variable("k", INTEGER)
    counting = Recursion(sequence, 0, (number(0),), index, node("call", index - 1, data=sequence) + 1)
    found = confirmed(Statement(theory.assumptions, FALSE), Model(recursions=(counting,), dimension=1))
    assert (found is not None) == is_a_model


def test_assumptions_that_hold_only_for_long_neither_verify_nor_refute():
    assume = [Eq(h(0), 5000), always(Eq(h(k + 1), h(k) - 1)), always(h(k) >= 0)]
    assert counterexample(assume, h(1) >= 5000, effort=0) is None
    assert "no model" in doubt_about(theory_of(assume, h(0) >= 0))


@pytest.mark.parametrize(
    "citation",
    [
        Cited("Too good", Every(t, h(t) > h(t) ** 2 + 1)),
        Cited("Too good", Every(t, f(t) > f(t) ** 2 + 1)).at({f: h}),
    ],
)
def test_a_citation_that_is_false_in_the_model_is_named(citation):
    found = verdict_on(Theorem([h(c) >= 0], h(c) + 1 > 0), citation)
    assert found.status == "undecided"
    assert '"Too good" is false' in found.detail


def test_a_citation_that_cannot_be_judged_does_not_stand_in_the_way():
    positive = Implies(And(integrable(f(w), w, volume), Every(w, f(w) >= 0)), mean(f(w), volume) >= 0)
    theorem = Theorem([integrable(f(w), w, volume), Every(w, f(w) >= 0)], mean(f(w), volume) >= 0)
    assert verdict_on(theorem, Cited("Integrals keep order", positive)).status == "verified"


def test_what_is_cited_of_a_new_constant_binds_its_counter_models():
    citation, have = Cited("It is large", t > 2).at({t: eta}), Have("Its square is too", eta**2 > 4)
    theory = Theory([h(c) >= 0], [h(c) >= -1], [citation, have])
    statement = theory.translation.statement(have.statement)
    assert refutation(theory, statement, effort=0)
    theory.learn(0, citation, is_established=True)
    assert refutation(theory, statement, effort=0) is None
