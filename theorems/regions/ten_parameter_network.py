"""The network φ₀ + Σ φ_d·relu(θ_d0 + θ_d1·x) with three units: its parameters, its slopes and its best fit."""

from collections.abc import Iterator

import numpy as np
from hypothesis import strategies as st
from numpy.typing import ArrayLike
from sympy import Add, Derivative, Eq, Expr, IndexedBase, Piecewise, Rational, Sum, symbols

from theorems import Benchmark, Claim, Figure, ForAll, ForEach, ForRandom, Series, inner, norm, vectors
from theorems.network import ACTIVATIONS, ShallowNetwork
from theorems.network.activations import Floats
from theorems.perceptrons.gradient_descent import fit_output_layer
from theorems.proof.rounding import computed, exact
from theorems.proof.sources import PRINCE
from theorems.proof.steps import Instance
from theorems.regions.linear_regions import D, b, u, unit, w, x, y

__all__ = ["network_from_parameters", "region_slope"]

i, parameters = symbols("i parameters", integer=True)
N = symbols("N", integer=True, positive=True)
PHI = symbols("phi_0:4", real=True)
THETA = [symbols(f"theta_{d}0 theta_{d}1", real=True) for d in (1, 2, 3)]
hidden, target = IndexedBase("h", real=True), IndexedBase("y", real=True)
residual, change = vectors("r delta")

PARAMETERS = 3 * D + 1
UNITS = [(outer, inner_weight, bias) for outer, (bias, inner_weight) in zip(PHI[1:], THETA, strict=True)]
NETWORK = PHI[0] + Add(*(unit(x, *weights) for weights in UNITS))


def network_from_parameters(phi: ArrayLike, theta: ArrayLike) -> ShallowNetwork:
    """φ[0] + Σ_d φ[d]·relu(θ[d−1, 0] + θ[d−1, 1]·x). With D units, `phi` is (D + 1,) and `theta` is (D, 2)."""
    phi, theta = np.asarray(phi), np.asarray(theta)
    if theta.shape != (phi.size - 1, 2):
        raise ValueError(f"the shapes must be (D + 1,) and (D, 2), not {phi.shape} and {theta.shape}")
    return ShallowNetwork(theta[:, 1:], theta[:, 0], phi[1:], phi[0], ACTIVATIONS["relu"])


def region_slope(phi: ArrayLike, theta: ArrayLike, x: ArrayLike) -> Floats:
    """That network's slope at each x: the sum of φ_d·θ_d1 over the units whose input is positive there."""
    network, points = network_from_parameters(phi, theta), np.asarray_chkfinite(x)
    slopes = network.outer_weights * network.inner_weights[:, 0]
    derivative = ShallowNetwork(network.inner_weights, network.biases, slopes, 0, ACTIVATIONS["relu"].slope)
    return derivative(points.reshape(-1, 1)).reshape(points.shape)


def _slope_if_active(outer: Expr, inner_weight: Expr, bias: Expr) -> Expr:
    return Piecewise((outer * inner_weight, bias + inner_weight * x > 0), (0, True))


SLOPE = Add(*(_slope_if_active(*weights) for weights in UNITS))
_ONE_REGION = [(bias + inner_weight * x) * (bias + inner_weight * y) > 0 for _, inner_weight, bias in UNITS]
_RISE = NETWORK.subs(x, y) - NETWORK

# The residual at sample i, where h[i, d] is the output of unit d.
_RESIDUAL = PHI[0] + Add(*(PHI[d] * hidden[i, d] for d in (1, 2, 3))) - target[i]
_LOSS = Sum(_RESIDUAL**2, (i, 1, N))


def _stored_numbers() -> Iterator[Instance]:
    """The symbols of the formula with three units, and the numbers in built networks with up to eight."""
    yield {D: 3, parameters: len(NETWORK.free_symbols - {x})}
    for width in range(9):
        built = network_from_parameters(np.zeros(width + 1), np.zeros((width, 2)))
        stored = built.inner_weights, built.biases, built.outer_weights, built.offset
        yield {D: width, parameters: sum(array.size for array in stored)}


def _value_and_slope(quarters: list[int]) -> Instance:
    """The value and the slope, with the ten parameters and x in quarters, so that floats need not round."""
    values = dict(zip([*PHI, *np.ravel(THETA), x], (Rational(count, 4) for count in quarters), strict=True))
    floats = np.divide(quarters, 4)
    phi, theta, at = floats[:4], floats[4:10].reshape(3, 2), floats[10]
    return {
        computed: [*network_from_parameters(phi, theta)([[at]]), *region_slope(phi, theta, [at])],
        exact: [NETWORK.xreplace(values), SLOPE.xreplace(values)],
    }


def _fit(rng: np.random.Generator) -> Iterator[Series]:
    inputs = np.sort(rng.uniform(0, 2, 40))
    outputs = np.sin(np.pi * inputs) + rng.normal(0, 0.1, 40)
    start = network_from_parameters(np.zeros(4), [[0.0, 1.0], [-0.5, 1.0], [-1.5, 1.0]])
    points = np.linspace(0, 2, 41)
    yield Series("samples", inputs, outputs, "points")
    yield Series("least-squares fit", points, fit_output_layer(start, inputs[:, None], outputs)(points[:, None]))


claim = Claim(
    id="ten-parameter-network",
    title="Three ReLU units have ten parameters, and each region's slope sums over its active units",
    source=PRINCE,
    uses=["linear-regions", "gradient-descent"],
    statement=r"""The network $$f(x) = \phi_0 + \sum_{d=1}^{D} \phi_d \max(\theta_{d0} + \theta_{d1} x, 0)$$
        has $3D + 1$ parameters, which is ten for $D = 3$. On each region its slope is the sum of $\phi_d \theta_{d1}$
        over the units that are active there. For fixed $\theta$, the $\phi$ that fits samples best in least squares
        leaves a residual that is orthogonal to the constant and to each unit's outputs.""",
    argument=r"""Between two points of one region, an active unit rises by $\phi_d \theta_{d1}$ times the distance, and
        an inactive one stays at zero. The loss is quadratic in $\phi$, and its derivatives are the inner products of
        the residual with the constant and the units. Where they vanish, no other $\phi$ is better, by Pythagoras.""",
    not_checked=["That training finds the best θ: the loss is not convex in θ."],
    steps=[
        ForAll("Each unit has three parameters, and the offset is one more", Eq(Sum(3, (i, 1, D)) + 1, PARAMETERS)),
        ForEach("The formula and the built networks have that many", Eq(parameters, PARAMETERS), _stored_numbers),
        ForAll(
            "Within a region, a unit rises only if it is active",
            Eq(unit(y) - unit(x), _slope_if_active(u, w, b) * (y - x)),
            given=[(w * x + b) * (w * y + b) > 0],
        ),
        ForAll("A region's slope sums over its active units", Eq(_RISE, SLOPE * (y - x)), given=_ONE_REGION),
        ForAll(
            "For any number of samples, the loss's derivative in φ₀ sums the residuals",
            Eq(Derivative(_LOSS, PHI[0]), 2 * Sum(_RESIDUAL, (i, 1, N))),
        ),
        ForAll(
            "Its derivative in a unit's φ weighs them by that unit's outputs",
            Eq(Derivative(_LOSS, PHI[1]), 2 * Sum(_RESIDUAL * hidden[i, 1], (i, 1, N))),
        ),
        ForAll(
            "Where those vanish, a change δ of the fitted values adds ‖δ‖² to the loss",
            Eq(norm(residual + change) ** 2, norm(residual) ** 2 + norm(change) ** 2),
            given=[Eq(inner(residual, change), 0)],
        ),
        ForRandom(
            "The float code computes the network and its slope",
            Eq(computed, exact),
            cases=st.lists(st.integers(-12, 12), min_size=11, max_size=11),
            measure=_value_and_slope,
            examples=[[1, 2, 3, 5, 7, 11, -3, 2, 9, -1, 4], [1, 2, 3, 5, -4, 4, 1, 2, 3, 5, 4]],
            count=25,
        ),
    ],
    false_variants=[
        ForAll(
            "A region's slope sums over all units",
            Eq(_RISE, Add(*(outer * inner_weight for outer, inner_weight, _ in UNITS)) * (y - x)),
            given=_ONE_REGION,
        ),
        ForEach("There are three parameters a unit and no more", Eq(parameters, PARAMETERS - 1), _stored_numbers),
    ],
    figures=[
        Figure(
            "Ten parameters fitted to a sine",
            _fit,
            x_label="input x",
            y_label="output y",
            caption="θ puts the joints at 0, ½ and 3/2, and least squares chooses φ.",
        )
    ],
    benchmark=Benchmark(
        "The slope of three units at a million points",
        region_slope,
        lambda rng: (rng.normal(size=4), rng.normal(size=(3, 2)), rng.normal(size=10**6)),
    ),
)
