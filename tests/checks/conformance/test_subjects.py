"""What holds of every subject, and of the engine that knows none of them."""

import ast
from pathlib import Path

import numpy as np
import pytest
from flint import ctx

import checks.conformance
from checks.conformance.arithmetic.lines import Calculation
from checks.conformance.arithmetic.plain import Plain
from checks.conformance.case import Plan
from checks.conformance.catalogue import plans
from checks.conformance.contract import SIGNATURES, every_variant, read_declarations
from checks.conformance.expected import certify, expect
from checks.conformance.saved_cases import as_saved, recall
from checks.conformance.subjects import SUBJECTS, activations, losses, networks, rows

CONVENTIONS = [
    {"loss": "cross_entropy", "labels": "probabilities", "l2": 0.25, "weight_layout": "in_out"},
    {"loss": "binary_cross_entropy", "reduction": "batch_mean", "epsilon_at": "inside_root"},
    {"loss": "mean", "output_activation": "softmax", "epsilon_at": "before_correction"},
]


def all_plans(subjects, conventions):
    stated = every_variant() | {"activations": ["tanh", "mish"], "formulas": {"mish": "z*tanh(softplus(z))"}}
    declared, _ = read_declarations(stated | conventions)
    return [plan for subject in subjects for plan in plans(Plan(subject=subject, declared=declared))]


def name_of(plan):
    return f"{plan.subject.function}-{plan.variant}-{plan.declared.loss}"


LATER = [subject for subject in SUBJECTS if subject.needs_parameter_names or isinstance(subject, networks.LossGradient)]


def test_the_engine_names_no_function():
    root = Path(checks.conformance.__file__).parent
    engine = [path for path in root.rglob("*.py") if "subjects" not in path.parts]
    assert len(engine) > 20
    for path in engine:
        texts = {node.value for node in ast.walk(ast.parse(path.read_bytes())) if isinstance(node, ast.Constant)}
        assert not texts & set(SIGNATURES), path


@pytest.mark.parametrize("plan", [plan for each in CONVENTIONS for plan in all_plans(LATER, each)], ids=name_of)
def test_the_float_oracle_uses_at_most_half_the_allowance(plan):
    cases = [
        case for extreme in (False, True) for case in plan.subject.vector_cases(plan, extreme=extreme, in_full=True)
    ]
    assert cases
    for case in cases:
        expected = expect(case)
        for name, exact in certify(case, expected).items():
            value, radius = expected.parts[name]
            with ctx.workprec(256):
                errors = np.abs(np.ravel(exact) - np.ravel(value).astype(object)).astype(float)
            assert np.all(errors <= np.ravel(radius) / 2 + 5e-324), (case.name, name)


def in_floats(case):
    return {name: part.floats for name, part in case.subject.answer(case, Calculation(Plain())).items()}


def differences(value_of, array, step=1e-6):
    """Central differences, which share no code with the pullbacks."""
    found = np.zeros(array.shape)
    for index in np.ndindex(array.shape):
        nudge = np.zeros(array.shape)
        nudge[index] = step
        found[index] = (value_of(array + nudge) - value_of(array - nudge)) / (2 * step)
    return found


@pytest.mark.parametrize("plan", all_plans([rows.RowBackward(), activations.Backward()], {}), ids=name_of)
def test_a_backward_pass_is_the_gradient_of_its_function(plan):
    case = next(plan.subject.plain_cases(plan))
    forward, upstream = case.asked_of(plan.subject.simpler), case.sent["upstream"]
    slopes = differences(lambda z: np.sum(upstream * in_floats(forward.having(z=z))["result"]), case["z"])
    assert expect(case).parts["result"].value == pytest.approx(slopes, abs=1e-8)


@pytest.mark.parametrize("conventions", CONVENTIONS, ids=str)
def test_a_gradient_is_that_of_its_loss(conventions):
    alone, network, _ = (
        next(plan.subject.plain_cases(plan))
        for plan in all_plans([losses.OutputLoss(), networks.LossGradient()], conventions)
    )
    slopes = differences(lambda outputs: in_floats(alone.having(outputs=outputs))["loss"], alone["outputs"])
    assert expect(alone).parts["gradient"].value == pytest.approx(slopes, abs=1e-8)
    first, last = network["weights"]
    slopes = differences(lambda weight: in_floats(network.having(weights=[weight, last]))["loss"], first)
    laid_out = slopes.T if "weight_layout" in conventions else slopes
    assert expect(network).parts["weight_gradients[0]"].value == pytest.approx(laid_out, abs=1e-8)


@pytest.mark.parametrize("plan", all_plans(SUBJECTS, CONVENTIONS[0]), ids=name_of)
def test_a_saved_case_comes_back_as_it_was(plan):
    for regime in plan.subject.regimes(plan, ()):
        case = next(iter(regime.cases()))
        saved = as_saved("check", case)
        np.testing.assert_equal(dict(recall(saved, regime.plan).arguments), dict(case.arguments))


@pytest.mark.parametrize("plan", [plan for each in CONVENTIONS for plan in all_plans(SUBJECTS[:-1], each)], ids=name_of)
def test_every_mistake_can_be_tried(plan):
    """One that names a line or a setting which its subject lacks would break a run, and only on a failure."""
    case = next(plan.subject.plain_cases(plan))
    mistakes = list(plan.subject.mistakes(case))
    predictions = [mistake.prediction(case) for mistake in mistakes]
    assert all(set(expect(case).parts) <= set(prediction) for prediction in predictions if prediction)
    assert sum(prediction is None for prediction in predictions) < len(mistakes) / 4
