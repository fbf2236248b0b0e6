import math
from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest
from flint import ctx
from sympy import Rational

from checks.conformance.arithmetic.interface import Bounded
from checks.conformance.case import Case, Plan
from checks.conformance.declarations import Declarations
from checks.conformance.expected import certify, expect
from checks.conformance.judging.faults import Fault
from checks.conformance.judging.values import judge_values
from checks.conformance.precision import FLOAT64
from checks.conformance.subjects import SUBJECTS
from checks.conformance.subjects.activations.table import ACTIVATIONS
from checks.conformance.subjects.networks.random_networks import draw
from checks.conformance.subjects.networks.shapes import MAIN
from theorems.network import ACTIVATIONS as CLAIMED
from theorems.network.activations import Z

SUBJECT = {subject.function: subject for subject in reversed(SUBJECTS)}
ONE, ZERO = np.ones((1, 1)), np.zeros(1)
CHAIN = {"weights": [ONE, ONE], "biases": [ZERO, ZERO], "activation": "tanh", "x": ONE, "y": 0 * ONE}


def truth(function, part="result", dtype="float64", **arguments):
    return expect(Case(subject=SUBJECT[function], arguments=arguments, dtype=dtype)).parts[part]


def test_the_chain_that_can_be_worked_by_hand():
    assert truth("loss_gradient", "weight_gradients[0]", **CHAIN).value == pytest.approx(0.3198500042, abs=1e-10)
    assert truth("gradient_step", "weights[0]", **CHAIN, step=0.5).value == pytest.approx(0.8400749979, abs=1e-10)


def test_the_constants_meet_their_reference_values():
    assert truth("gaussian_barron_norm", d=343).value == 18.5067653835497041971828188467
    assert truth("gaussian_barron_norm", d=10**6).value == 999.999750000031250039062489746
    assert truth("sobolev_constant", d=100, s=52.0).value == 1.52373448033172695585894408941e-20
    assert truth("sobolev_constant", d=2, s=2.0).value == math.inf
    assert expect(Case(subject=SUBJECT["sobolev_constant"], arguments={"d": 1000, "s": 600.0})) is None


@pytest.mark.parametrize("name", ACTIVATIONS)
def test_an_activation_is_the_formula_that_the_claims_state(name):
    z = np.array([-7.25, -0.5, 0.125, 3.0])
    formula = CLAIMED[name].formula
    for function, expression in (("activation", formula), ("activation_derivative", formula.diff(Z))):
        claimed = [float(expression.subs(Z, Rational(point)).evalf(40)) for point in z]
        assert truth(function, name=name, z=z).value == pytest.approx(claimed, rel=1e-13)


@pytest.mark.parametrize("name", ACTIVATIONS)
@pytest.mark.parametrize("function", ["activation", "activation_derivative", "loss_gradient", "gradient_step"])
def test_the_float_oracle_uses_at_most_half_the_allowance(function, name):
    plan = Plan(
        subject=SUBJECT[function], variant=name, declared=Declarations(loss="mean", activate_output=len(name) % 2 == 0)
    )
    for extreme in (False, True):
        for case in plan.subject.designed_cases(plan, extreme=extreme):
            expected = expect(case)
            for part, exact in certify(case, expected).items():
                value, radius = expected.parts[part]
                with ctx.workprec(256):
                    errors = (
                        np.abs(exact - value.astype(object)).astype(float)
                        if np.ndim(value)
                        else float(abs(exact.item() - float(value)))
                    )
                assert np.all(errors <= radius / 2 + 5e-324), (case.name, part)


@pytest.mark.parametrize("name", ACTIVATIONS)
@pytest.mark.parametrize("radius", [1e-6, 0.1, 3])
def test_an_uncertain_pre_activation_is_enclosed_at_every_point(name, radius):
    z = np.linspace(-30, 30, 1201)
    value, slope, _ = ACTIVATIONS[name].enclose(Bounded(z, np.full(z.shape, radius)), FLOAT64)
    for shift in np.linspace(-0.999 * radius, 0.999 * radius, 9):
        assert np.all(np.abs(ACTIVATIONS[name].value(z + shift) - value.value) <= value.radius)
        assert np.all(np.abs(ACTIVATIONS[name].slope(z + shift) - slope.value) <= slope.radius + 1e-16)


def test_whole_numbers_have_no_allowance_even_in_a_wide_float16_layer():
    rng = np.random.default_rng(0)
    weights = [rng.choice([-1.0, 1.0], shape) for shape in ((1000, 1), (1, 1000))]
    value, radius = truth(
        "forward", dtype="float16", weights=weights, biases=[np.zeros(1000), ZERO], activation="relu", x=ONE
    )
    assert radius == 0
    assert value == sum(Fraction(v) * max(Fraction(w), 0) for w, v in zip(weights[0][:, 0], weights[1][0], strict=True))


def test_a_case_that_a_zero_gradient_would_pass_is_not_counted():
    plan = Plan(subject=SUBJECT["loss_gradient"], variant="sigmoid", dtype="float16")
    network = draw(plan, "saturated", MAIN)
    network.biases[0] += 12
    case = network.case()
    right = [
        None,
        *([expect(case).parts[f"{kind}_gradients[{s}]"].value for s in (0, 1)] for kind in ("weight", "bias")),
    ]
    assert judge_values(case, lambda case: right, "gradient") is False


def test_a_network_near_overflow_is_not_asked():
    arguments = {**CHAIN, "activation": "relu", "x": 64 * ONE}
    assert expect(Case(subject=SUBJECT["loss_gradient"], arguments=arguments, dtype="float16")) is None
    assert expect(Case(subject=SUBJECT["loss_gradient"], arguments=arguments, dtype="float32")) is not None


def test_a_failure_that_arb_does_not_bear_out_is_dropped(monkeypatch):
    wrong_in_floats = replace(ACTIVATIONS["tanh"], value=lambda z: np.tanh(z) + 0.25 * (z.dtype != object))
    monkeypatch.setitem(ACTIVATIONS, "tanh", wrong_in_floats)
    case = Case(subject=SUBJECT["activation"], arguments={"name": "tanh", "z": np.ones(1)})
    with pytest.raises(Fault) as raised:
        judge_values(case, lambda case: [math.tanh(1)])
    assert raised.value.confirmed() is None


@pytest.mark.parametrize("name", ["square", "softplus"])
def test_ordinary_and_extreme_cases_are_kept_apart(name):
    plan, subject = Plan(subject=SUBJECT["loss_gradient"], variant=name, dtype="float32"), SUBJECT["loss_gradient"]
    for extreme in (False, True):
        cases = [*subject.designed_cases(plan, extreme=extreme), *subject.searching_cases(plan, extreme=extreme)]
        assert {subject.is_ordinary(case) for case in cases} == {not extreme}
        assert len({case.name for case in cases}) == len(cases) > 10
