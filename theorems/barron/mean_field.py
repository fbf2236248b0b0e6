"""A network is an average of neurons, and that average is linear in their law."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from sympy import And, Eq, Expr, Function, Lambda, Max, Ne, Sum, Symbol, symbols
from sympy.logic.boolalg import Boolean

from theorems import (
    Benchmark,
    Claim,
    Every,
    ForAll,
    ForRandom,
    Have,
    Some,
    Theorem,
    dirac,
    inner,
    integrable,
    integral,
    measures,
    unit_vector,
    vector_functions,
    vectors,
)
from theorems.network import ACTIVATIONS, ShallowNetwork
from theorems.network.activations import Floats
from theorems.network.arguments import law
from theorems.proof.drawing import generators
from theorems.proof.rounding import computed, exact
from theorems.proof.sources import peyre
from theorems.proof.steps import Instance, Step

__all__ = ["Neurons", "centred_values", "empirical_neurons", "mean_field"]

n = Symbol("n", integer=True, positive=True)
k = Symbol("k", integer=True)
alpha, beta, c, t, U, V, B = symbols("alpha beta c t U V B", real=True)
sigma = Function("sigma")
x, w = vectors("x omega")
mu, nu = measures("mu nu")
u, b, v = Function("u"), Function("b"), vector_functions("v")  # The three parts of a parameter ω.
u_k, b_k, v_k = Function("u_net"), Function("b_net"), vector_functions("v_net")  # The network's weights, by neuron.
atom = vector_functions("omega_net")


def neuron(parameter: Expr) -> Expr:
    """φ_ω(x)."""
    return u(parameter) * (sigma(inner(v(parameter), x) + b(parameter)) - sigma(b(parameter)))


def average(measure: Expr) -> Expr:
    """Φ(μ) at x."""
    return integral(neuron(w), w, measure)


def _relu_neuron(u: Expr, v: Expr, b: Expr) -> Expr:
    return u * (Max(v * t + b, 0) - Max(b, 0))


def _atoms_are_the_neurons(scale: Expr) -> Boolean:
    parts = Eq(u(atom(k)), scale * u_k(k)), Eq(v(atom(k)), v_k(k)), Eq(b(atom(k)), b_k(k))
    return Every(k, And(*parts), when=[k >= 1, k <= n])


def _two_equal_neurons(outer_weight: int) -> dict[Any, Any]:
    along = unit_vector()
    of_a_parameter = {u: Lambda(w, outer_weight), v: Lambda(w, along), b: Lambda(w, 0)}
    of_the_network = {u_k: Lambda(k, 1), v_k: Lambda(k, along), b_k: Lambda(k, 0), atom: Lambda(k, along)}
    return {n: 2, sigma: Lambda(t, Max(t, 0)), **of_a_parameter, **of_the_network}


f_at_x = c + Sum(u_k(k) * sigma(inner(v_k(k), x) + b_k(k)), (k, 1, n))
f_at_0 = c + Sum(u_k(k) * sigma(b_k(k)), (k, 1, n))
centred_activation = sigma(inner(v_k(k), x) + b_k(k)) - sigma(b_k(k))
empirical = Sum(dirac(atom(k)), (k, 1, n)) / n

is_the_average = Every(x, Eq(f_at_x - f_at_0, average(empirical)))
is_linear = Every(
    [x, alpha, beta],
    Eq(average(alpha * mu + beta * nu), alpha * average(mu) + beta * average(nu)),
    when=[integrable(neuron(w), w, mu), integrable(neuron(w), w, nu)],
)
not_in_the_parameters = Some([U, V, B, t], Ne(_relu_neuron(2 * U, 2 * V, 2 * B), 2 * _relu_neuron(U, V, B)))

theorem = Theorem(
    assume=[_atoms_are_the_neurons(n)],
    show=[Eq(integral(1, w, empirical), 1), is_the_average, is_linear, not_in_the_parameters],
    model={**_two_equal_neurons(2), mu: dirac(unit_vector()), nu: dirac(unit_vector())},
)

steps: list[Step] = [
    centred := Have(
        "Each atom is n times a centred neuron of the network",
        Every(
            [k, x],
            Eq(neuron(atom(k)), n * u_k(k) * centred_activation),
            when=[k >= 1, k <= n],
        ),
    ),
    summed := Have(
        "So their sums agree",
        Every(x, Eq(Sum(neuron(atom(k)), (k, 1, n)), Sum(n * u_k(k) * centred_activation, (k, 1, n)))),
        by=[centred],
    ),
    Have("The mass 1/n cancels the factor n, and centring subtracts f(0)", is_the_average, by=[summed]),
    Have("Doubling the parameters of a ReLU neuron quadruples it", not_in_the_parameters, witness=[1, 1, 0, 1]),
]

false_variants: list[Step | Theorem] = [
    ForAll(
        "A neuron is linear in its parameters",
        Eq(_relu_neuron(alpha * U, alpha * V, alpha * B), alpha * _relu_neuron(U, V, B)),
    ),
    Theorem(
        [_atoms_are_the_neurons(1)],
        is_the_average,
        title="The outer weights need no factor n",
        model=_two_equal_neurons(1),
    ),
]

# The float code, and its checks.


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


def _float_averages(rng: np.random.Generator) -> Instance:
    """Averages of four ReLU neurons beside the sums that define them. Small whole weights leave no rounding."""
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
        The map $\Phi$ is linear in $\mu$ where the integrals exist, although a network is not linear in its
        parameters. The source has uncentred neurons, whose average is $f$ itself, and allows vector outputs.""",
    argument=r"""Subtracting $f(0)$ centres every neuron and removes the constant, and the factor $n$ in the outer
        weight cancels the mass $1/n$. The integral against a combination of measures is that combination of
        integrals. Doubling all three parameters of a ReLU neuron multiplies it by four.""",
    theorem=theorem,
    steps=steps,
    checks=[
        ForRandom(
            "The float code builds these averages",
            Eq(computed, exact),
            cases=generators(),
            measure=_float_averages,
            count=20,
        ),
    ],
    false_variants=false_variants,
    not_checked=[
        "Chizat and Bach's results: under further assumptions, the mean-field limit of gradient descent on the "
        "neurons converges to a global minimum."
    ],
    benchmark=Benchmark("The average of 10,000 neurons in dimension 100", mean_field, _many_neurons),
)
