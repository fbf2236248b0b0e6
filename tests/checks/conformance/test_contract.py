"""Which of an adapter's names count."""

import pytest

from checks.conformance.catalogue import list_checks
from checks.conformance.declarations import Declarations
from checks.errors import BadInput
from tests.checks.conformance.zoo.variants import in_process, judge

FORWARD = "import numpy as np\ndef forward(weights, biases, activation, x): pass\n"
OPTIMISE = "def optimise(name, parameter, gradients, settings): pass\n"
BACKWARD = "def backward(name, z, upstream): pass\n"


@pytest.mark.parametrize(
    ("own", "note"),
    [
        ("def backward(cache, error): pass", "backward(name, z, upstream)"),
        ("def backward(name, z, upstream, cache): pass", "backward(name, z, upstream)"),
        ("def output_loss(prediction, target): pass", "output_loss(outputs, y)"),
        ("def optimize(name, parameter, gradients, settings): pass", "Did you mean optimise"),
        ("optimizers = ['adam']", "Did you mean optimisers"),
        ("label = 'indices'", "Did you mean labels"),
        ("labels = ['cat', 'dog']", '"one_hot", "probabilities" or "indices"'),
        ("labels = np.zeros((60_000, 10))", '"one_hot"'),
        ("labels = 'indices'", "counts only with loss"),
        ("reduction = 'sum'", "counts only with loss"),
        ("reduction = 'none'", "The choices are mean"),
        ("def l2(w): pass", "a number"),
        ("l2 = np.ones((4, 1))", "a number"),
        ("l2 = True", "a number"),
        ("l2 = float('nan')", "a number"),
        ("output_activation = np.tanh", "a name"),
        ("output_activation = 'linear'", "The choices are identity"),
        ("formulas = {'relu': lambda z: z}", "map each name to text"),
        ("formulas = {'relu': 'max(0, x)'}", "that name is taken"),
        ("formulas = {'mish': 'z*tanh(softplus(z))'}", "list it in activations"),
        ("promises = ['wide_sum']", "Did you mean wide_sums?"),
        ("optimisers = [object()]", "The choices are sgd"),
    ],
)
def test_a_released_adapter_keeps_its_meaning_beside_a_name_of_its_own(own, note):
    offer = in_process(FORWARD + own).offer
    assert (offer.functions, offer.declared) == (("forward",), Declarations())
    (found,) = offer.notes
    assert note in found


def test_the_note_reaches_the_summary(tmp_path):
    (tmp_path / "net.py").write_text("def activation(name, z): return z * (z > 0)\ndef backward(x): pass")
    run = judge(tmp_path / "net.py")
    assert run.status == "passed"
    assert any("backward(name, z, upstream)" in line for line in run.not_tested)


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("loss = 'cross_entropy'\nreduction = 'batchmean'", "Did you mean batch_mean?"),
        ("loss = 'cross_entropy'\nsizes = {'outputs': 1}", "two outputs or more"),
        ("loss = 'binary_cross_entropy'\nlabels = 'indices'", "is for cross_entropy"),
        ("output_activation = 'tanh'\nactivate_output = True", "keep one"),
        (OPTIMISE + "optimisers = ['Adam']", "Did you mean adam?"),
        (OPTIMISE + "optimisers = {'adam': {'lr': 0.1}}", "The choices are rate"),
        (OPTIMISE + "optimisers = {'adam': {'beta1': 1}}", "below 1"),
        (OPTIMISE + "optimisers = {'momentum': 0.9}", "must map settings to numbers"),
        (BACKWARD + "l2 = -1", "at least 0"),
        ("activations = ['mine']\nformulas = {'mine': 'z +'}", "in the formula for mine, cannot read"),
        ("activations = ['mine']\nformulas = {'mine': lambda z: z}", "must give 'mine' as text"),
        ("activations = ['a/b']\nformulas = {'a/b': 'z'}", "cannot be the name"),
        ("activations = ['softmax']\nformulas = {'softmax': 'z'}", "a row function has it"),
        ("output_activation = 'softmax'\nformulas = {'softmax': 'z'}", "a row function has it"),
    ],
)
def test_a_slip_in_a_later_adapter_is_named(source, cause):
    with pytest.raises(BadInput, match=cause):
        in_process(FORWARD + source)


@pytest.mark.parametrize(
    ("declarations", "names"),
    [
        ("", {"relu"}),
        ("activations = ['tanh']", {"tanh"}),
        ("row_functions = ['layer_norm']", {"layer_norm"}),
        ("activations = ['elu']\nrow_functions = ['softmax']", {"elu", "softmax"}),
    ],
)
def test_backward_is_asked_for_the_names_that_the_adapter_lists(declarations, names):
    checks = list_checks(in_process(BACKWARD + declarations).offer, 0, 0)
    assert {check.plan.variant for check in checks} == names


def test_a_fixed_setting_that_the_dtype_cannot_hold_is_the_reason_for_no_verdict(tmp_path):
    (tmp_path / "net.py").write_text(OPTIMISE + "dtypes = ['bfloat16']\noptimisers = {'adam': {'beta2': 0.999}}")
    run = judge(tmp_path / "net.py")
    assert run.status == "undecided"
    assert "beta2 = 0.999 rounds to 1 in bfloat16" in run.not_tested[-1]


def test_bfloat16_names_the_package_that_it_needs(tmp_path):
    (tmp_path / "net.py").write_text("import sys\nsys.modules['ml_dtypes'] = None\ndtypes = ['bfloat16']\n" + BACKWARD)
    with pytest.raises(BadInput, match="needs the package ml_dtypes"):
        judge(tmp_path / "net.py")
