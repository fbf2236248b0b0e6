"""A network is an average of neurons, and that average is linear in their law."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from sympy import Eq, Expr, Function, IndexedBase, Max, Sum, symbols

from theorems import Benchmark, Cited, Claim, ForAll, ForRandom
from theorems.network import ACTIVATIONS, ShallowNetwork
from theorems.network.activations import Floats
from theorems.network.arguments import law
from theorems.proof.drawing import generators
from theorems.proof.rounding import computed, exact
from theorems.proof.sources import peyre
from theorems.proof.steps import Instance

__all__ = ["Neurons", "centred_values", "empirical_neurons", "mean_field"]

n, k = symbols("n k", integer=True, positive=True)
alpha, beta, c, x, U, V, B = symbols("alpha beta c x U V B", real=True)
u, z, b, p, q = (IndexedBase(name, real=True) for name in "uzbpq")
sigma = Function("sigma")


class Neurons(NamedTuple):
    """The parameters ω = (u, v, b) of n centred neurons u·(σ(⟨v, x⟩ + b) − σ(b)), as (n,), (n, d) and (n,)."""

    outer_weights: Floats
    inner_weights: Floats
    biases: Floats


def mean_field(
    neurons: Neurons, probabilities: ArrayLike, activation: Callable[[Floats], ArrayLike], at_origin: float = 0
) -> ShallowNetwork:
    """The network `at_origin` + Φ(μ), where μ gives each of the centred neurons its probability."""
    probabilities = law(probabilities)
    if probabilities.shape != neurons.outer_weights.shape:
        raise ValueError("each neuron needs one probability and one outer weight")
    outer_weights = probabilities * neurons.outer_weights
    offset = at_origin - np.dot(activation(neurons.biases), outer_weights)
    return ShallowNetwork(neurons.inner_weights, neurons.biases, outer_weights, offset, activation)


def empirical_neurons(network: ShallowNetwork) -> Neurons:
    """The neurons whose plain average is f − f(0), for a network f."""
    return Neurons(network.neurons * network.outer_weights, network.inner_weights, network.biases)


def centred_values(neurons: Neurons, activation: Callable[[Floats], ArrayLike], points: Floats) -> Floats:
    """φ_ω(x) with a row for each neuron and a column for each of the points, which are (N, d)."""
    u, v, b = neurons.outer_weights[:, None], neurons.inner_weights, neurons.biases[:, None]
    values: Floats = u * np.subtract(activation(v @ points.T + b), activation(b))
    return values


def _network(product: Expr) -> Expr:
    """f at a point x, given ⟨v_k, x⟩."""
    return c + Sum(u[k] * sigma(product + b[k]), (k, 1, n))


def _average(mass: Expr, outer_weight: Expr) -> Expr:
    """Φ(μ) at x, for the measure with this mass on the k-th neuron."""
    return Sum(mass * outer_weight * (sigma(z[k] + b[k]) - sigma(b[k])), (k, 1, n))


def _relu_neuron(u: Expr, v: Expr, b: Expr) -> Expr:
    return u * (Max(v * x + b, 0) - Max(b, 0))


def _float_averages(rng: np.random.Generator) -> Instance:
    """Averages of four ReLU neurons with small whole weights, for which floats do not round."""
    neurons = Neurons(*(rng.integers(-9, 10, shape).astype(np.float64) for shape in [(4,), (4, 3), (4,)]))
    probabilities, points = rng.multinomial(16, [0.25] * 4) / 16, rng.integers(-9, 10, (2, 3)).astype(np.float64)
    relu, quarters = ACTIVATIONS["relu"], [0.25] * 4
    network = ShallowNetwork(neurons.inner_weights, neurons.biases, neurons.outer_weights, 7, relu)
    atoms = [[u * (max(v @ x + b, 0) - max(b, 0)) for x in points] for u, v, b in zip(*neurons, strict=True)]
    return {
        computed: [
            *centred_values(neurons, relu, points),
            mean_field(neurons, probabilities, relu, at_origin=5)(points),
            mean_field(empirical_neurons(network), quarters, relu)(points),
        ],
        exact: [*atoms, 5 + probabilities @ atoms, network(points) - network(0 * points)],
    }


def _many_neurons(rng: np.random.Generator) -> tuple[object, ...]:
    neurons = Neurons(rng.normal(size=10_000), rng.normal(size=(10_000, 100)), rng.normal(size=10_000))
    return neurons, rng.dirichlet(np.ones(10_000)), ACTIVATIONS["sigmoid"]


claim = Claim(
    id="mean-field",
    title="A network is the average of its neurons under their empirical measure",
    source=peyre("16.3.3"),
    statement=r"""Let $\varphi_\omega(x) = u\,(\sigma(\langle v, x \rangle + b) - \sigma(b))$ for $\omega = (u, v, b)$,
        and $\Phi(\mu) = \int \varphi_\omega d\mu(\omega)$. A network $f$ of $n$ neurons has
        $$f - f(0) = \Phi(\mu), \qquad \mu = \frac{1}{n} \sum_k \delta_{(n u_k, v_k, b_k)}.$$
        The map $\Phi$ is linear in $\mu$, although a network is not linear in its parameters.""",
    argument=r"""Write $z_k$ for $\langle v_k, x \rangle$. Subtracting $f(0)$ centres every neuron and removes the
        constant, and the factor $n$ in the outer weight cancels the mass $1/n$. Linearity is that of the sum for
        measures with finitely many atoms, and that of the integral for all others.""",
    steps=[
        ForAll("The empirical measure has mass one", Eq(Sum(1 / n, (k, 1, n)), 1)),
        ForAll(
            "With n absorbed in the outer weights, its average is f − f(0)",
            Eq(_average(1 / n, n * u[k]), _network(z[k]) - _network(0)),
        ),
        ForAll(
            "The average is linear in the masses",
            Eq(_average(alpha * p[k] + beta * q[k], u[k]), alpha * _average(p[k], u[k]) + beta * _average(q[k], u[k])),
        ),
        Cited("The integral is linear in the measure"),
        ForRandom(
            "The float code builds these averages",
            Eq(computed, exact),
            cases=generators(),
            measure=_float_averages,
            count=20,
        ),
    ],
    false_variants=[
        ForAll(
            "A neuron is linear in its parameters",
            Eq(_relu_neuron(alpha * U, alpha * V, alpha * B), alpha * _relu_neuron(U, V, B)),
        ),
        ForAll(
            "The outer weights need no factor n",
            Eq(Sum(_relu_neuron(U, V, B) / n, (k, 1, n)), Sum(_relu_neuron(U, V, B), (k, 1, n))),
        ),
    ],
    not_checked=[
        "Chizat and Bach's results: under further assumptions, the mean-field limit of gradient descent on the "
        "neurons converges to a global minimum."
    ],
    benchmark=Benchmark("The average of 10,000 neurons in dimension 100", mean_field, _many_neurons),
)
