"""The right value for each of some faults that were publicly reported, and that the wrong one is not allowed."""

import numpy as np
import pytest

from checks.conformance.case import Case
from checks.conformance.declarations import Declarations
from checks.conformance.expected import certify, expect
from checks.conformance.subjects import activations, losses, networks, optimisers, rows

ADAM = {"rate": 0.1, "beta1": 0.9, "beta2": 0.999, "epsilon": 1e-8}
DECLARED = Declarations(
    loss="binary_cross_entropy", optimisers={"sgd": {}, "adam": {}}, formulas={"leaky": "max(z, 0.2*z)"}
)
WIDE_LAYER = {
    "weights": [np.ones((1, 257)), np.ones((1, 1))],
    "biases": [np.zeros(1), np.zeros(1)],
    "activation": "relu",
    "x": [[16] + [2**-7] * 256],
}


def case(subject, dtype="float64", promise="", **arguments):
    arrays = {name: np.array(value, float) for name, value in arguments.items() if name in ARRAYS}
    return Case(subject=subject(), arguments=arguments | arrays, dtype=dtype, declared=DECLARED, promise=promise)


ARRAYS = "z", "upstream", "outputs", "x", "y", "parameter", "gradients"
# fmt: off
KNOWN = {
    "softmax without the shift": (case(rows.RowFunction, "float32", name="softmax", z=[[100, 99]]),
                                  0, 0.7310585786, np.nan),
    "only the diagonal": (case(rows.RowBackward, name="softmax", z=[[0, 0]], upstream=[[1, 0]]), 1, -0.25, 0),
    "a rounded sigmoid": (case(losses.OutputLoss, "float32", outputs=[[18]], y=[[0]]), 0, 18.000000015, np.inf),
    "Adam without the power": (case(optimisers.Optimise, name="adam", parameter=[1], gradients=[[1], [1]],
                                    settings=ADAM), 0, 0.800000002, 0.7656),
    "decay of the wrong sign": (case(optimisers.Optimise, name="sgd", parameter=[1], gradients=[[0]],
                                     settings={"rate": 0.1, "weight_decay": 0.5}), 0, 0.95, 1.05),
    "a sum in float16": (case(networks.Forward, "float16", "wide_sums", **WIDE_LAYER), 0, 18, 16),
    "ELU by exp": (case(activations.Value, "float32", "relative_accuracy", name="elu", z=[-(2**-26)]),
                   0, -1.4901161083e-8, 0),
    "a leak that is ignored": (case(activations.Backward, name="leaky", z=[-1], upstream=[1]), 0, 0.2, 0.01),
}
# fmt: on


@pytest.mark.parametrize(("case", "entry", "right", "wrong"), KNOWN.values(), ids=KNOWN)
def test_the_right_value_is_expected_and_the_wrong_one_is_not_allowed(case, entry, right, wrong):
    expected = expect(case)
    name, (value, radius) = next(iter(expected.parts.items()))
    assert value.flat[entry] == pytest.approx(right, rel=1e-10)
    assert float(certify(case, expected)[name].flat[entry]) == pytest.approx(right, rel=1e-10)
    assert not abs(wrong - right) <= radius.flat[entry]


@pytest.mark.parametrize("name", ["a sum in float16", "ELU by exp"])
def test_without_its_promise_textbook_code_is_allowed(name):
    promised, entry, right, wrong = KNOWN[name]
    plain = Case(subject=promised.subject, arguments=promised.arguments, dtype=promised.dtype)
    assert abs(wrong - right) <= expect(plain).parts["result"].radius.flat[entry]
