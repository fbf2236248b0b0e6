"""ReLU is positively homogeneous, has a kink at 0, and makes a sigmoid."""

from dataclasses import replace

import numpy as np
from sympy import Abs, Derivative, Eq, Lambda, Limit, Rational, sqrt, symbols

from theorems import Benchmark, Claim, Every, ForAll, ForRandom, Have, Theorem, inner, norm, vectors
from theorems.network.activations import ACTIVATIONS, Z
from theorems.network.blocks import BLOCK_ENTRIES
from theorems.network.shallow import ShallowNetwork
from theorems.perceptrons.accuracy import accuracy_steps
from theorems.perceptrons.integer_networks import IntegerNetwork, flattened, integer_network
from theorems.perceptrons.matrices import entrywise
from theorems.proof.drawing import generators
from theorems.proof.rounding import computed, exact, rounding_error
from theorems.proof.sources import peyre
from theorems.proof.steps import Instance, Step
from theorems.symbolic.activations import nondecreasing, sigmoid

__all__ = ["on_unit_sphere"]

RELU = ACTIVATIONS["relu"]

c, r, u, b = symbols("c r u b", real=True)
v, x = vectors("v x")
sigma = Lambda(Z, RELU.formula)
RAMP = Lambda(r, sigma(r) - sigma(r - 1))

HOMOGENEITY = Eq(sigma(c * r), c * sigma(r))
SAME_NEURON = Eq(u * sigma(inner(v, x) + b), u * norm(v) * sigma(inner(v / norm(v), x) + b / norm(v)))
LEFT_SLOPE, RIGHT_SLOPE = (Limit((sigma(r) - sigma(0)) / r, r, 0, side) for side in "-+")

THEOREM = Theorem(
    assume=[],
    show=[
        Every([c, r], HOMOGENEITY, when=[c >= 0]),
        Every([b, u, v, x], SAME_NEURON, when=[norm(v) > 0]),
        Every(v, Eq(norm(v / norm(v)), 1), when=[norm(v) > 0]),
        Every(r, Eq(Derivative(sigma(r), r), 0), when=[r < 0]),
        Every(r, Eq(Derivative(sigma(r), r), 1), when=[r > 0]),
        Eq(LEFT_SLOPE, 0) & Eq(RIGHT_SLOPE, 1),
        sigmoid(RAMP),
    ],
)

STEPS: list[Step] = [
    ForAll("A nonnegative factor passes through", HOMOGENEITY, given=[c >= 0]),
    ForAll("So a neuron is unchanged when its inner weights are normalised", SAME_NEURON, given=[norm(v) > 0]),
    Have("The ramp never falls", nondecreasing(RAMP)),
]

FALSE_VARIANTS = [
    ForAll("A negative factor passes through too", HOMOGENEITY),
    ForAll("The one-sided slopes at 0 agree", Eq(LEFT_SLOPE, RIGHT_SLOPE)),
]

# The float code, and its checks.

MOST_INPUTS = 3


def on_unit_sphere(network: ShallowNetwork) -> ShallowNetwork:
    """The same ReLU network with inner weights of norm 1. A neuron whose inner weights are all 0 joins the offset."""
    if network.activation is not RELU:
        raise ValueError(f"only a network with the activation {RELU} can be rescaled")
    lengths = np.hypot.reduce(network.inner_weights, axis=1, initial=0)
    constant = lengths == 0
    lengths = lengths[~constant]
    return replace(
        network,
        inner_weights=network.inner_weights[~constant] / lengths[:, None],
        biases=network.biases[~constant] / lengths,
        outer_weights=(network.outer_weights[~constant].T * lengths).T,
        offset=network.offset + RELU(network.biases[constant]) @ network.outer_weights[constant],
    )


def _shallow(case: IntegerNetwork) -> ShallowNetwork:
    (inner_weights, outer_weights), (biases, offset) = case.weights, case.biases
    return ShallowNetwork(inner_weights, biases, outer_weights.T, offset, RELU)


def _outputs(rng: np.random.Generator) -> Instance:
    """Shallow networks of small integers, with two outputs and with one, beside their values in integers.

    One has up to five neurons, and one so many that a block holds only two samples.
    """
    cases = [
        integer_network(rng, "relu", [3, neurons, 2], samples=5)
        for neurons in (int(rng.integers(6)), BLOCK_ENTRIES // 2)
    ]
    found = []
    for case, network in zip(cases, map(_shallow, cases), strict=True):
        first = replace(network, outer_weights=network.outer_weights[:, 0], offset=network.offset[0])
        found.append(np.column_stack([network(case.x), first(case.x)]))
    return {computed: found, exact: [case.outputs()[:, [0, 1, 0]] for case in cases]}


def _rescaled(rng: np.random.Generator) -> Instance:
    """The parameters on the unit sphere, beside their exact values. The first neuron is constant."""
    case = integer_network(rng, "relu", [int(rng.integers(1, MOST_INPUTS + 1)), 5, 2], samples=1)
    case.weights[0][0], case.weights[0][1:, 0] = 0, rng.choice([-1, 1, 3], 4)
    network = _shallow(case)
    unit = on_unit_sphere(network)
    inner_weights, biases, outer_weights = (
        entrywise(Rational, array[1:]) for array in (network.inner_weights, network.biases, network.outer_weights)
    )
    lengths = entrywise(sqrt, (inner_weights**2).sum(axis=1))
    offset = network.offset + max(network.biases[0], 0) * network.outer_weights[0]
    return {
        computed: flattened([unit.inner_weights.T, unit.biases, unit.outer_weights.T, unit.offset]),
        exact: flattened([inner_weights.T / lengths, biases / lengths, outer_weights.T * lengths, offset]),
    }


CHECKS: list[Step] = [
    ForAll("The ramp is 0 up to 0, and 1 from 1 on", Eq(RAMP(r), 0) & Eq(RAMP(c), 1), given=[r <= 0, c >= 1]),
    ForRandom(
        "The float code evaluates a shallow network",
        Eq(computed, exact),
        cases=generators(),
        measure=_outputs,
        count=5,
    ),
    ForRandom(
        "The float code normalises it",
        # Each hypot is within an ulp, which is two roundings. One division or product follows.
        Abs(computed - exact) <= rounding_error(2 * MOST_INPUTS + 1) * Abs(exact),
        cases=generators(),
        measure=_rescaled,
        count=10,
    ),
    *(step for name in ("relu", "leaky_relu", "elu", "softplus") for step in accuracy_steps(name)),
    *(step for name in ("silu", "gelu", "gelu_tanh") for step in accuracy_steps(name, relative=False)),
]

claim = Claim(
    id="relu",
    title="ReLU is positively homogeneous, with one kink",
    source=peyre("16.1.1"),
    statement=(
        r"$\sigma(r) = \max(r, 0)$ has $\sigma(cr) = c\sigma(r)$ for $c \geq 0$, so nonzero inner weights can be put "
        r"on the unit sphere. Its slope is 0 on the left and 1 on the right, and it has none at 0. "
        r"The ramp $\sigma(r) - \sigma(r - 1)$ is a sigmoid."
    ),
    argument=(
        r"Each part follows by cases on the sign. To normalise a neuron, divide its inner weights and its bias by "
        r"$\|v\|$ and multiply its outer weight by the same. The checks hold the code of ReLU, and of the "
        r"activations that bend or smooth it, to their formulas."
    ),
    theorem=THEOREM,
    steps=STEPS,
    false_variants=FALSE_VARIANTS,
    checks=CHECKS,
    benchmark=Benchmark(
        "Normalising 100,000 neurons with 16 inputs",
        on_unit_sphere,
        lambda rng: (_shallow(integer_network(rng, "relu", [16, 10**5, 1], samples=1)),),
    ),
)
