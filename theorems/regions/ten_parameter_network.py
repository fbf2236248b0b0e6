"""The network φ₀ + Σ φ_d·relu(θ_d0 + θ_d1·x) with three units: its parameters, its slopes and its best fit."""

from collections.abc import Iterator

import numpy as np
from hypothesis import strategies as st
from numpy.typing import ArrayLike
from sympy import And, Eq, Expr, Function, Implies, Lambda, Max, Ne, Piecewise, Rational, Sum, floor, symbols

from theorems import Benchmark, Claim, Every, Figure, ForEach, ForRandom, Have, Series, Some, Theorem, indicator
from theorems.network import ACTIVATIONS, ShallowNetwork
from theorems.network.activations import Floats
from theorems.perceptrons.gradient_descent import fit_output_layer
from theorems.proof.rounding import computed, exact
from theorems.proof.sources import PRINCE
from theorems.proof.steps import Instance

__all__ = ["network_from_parameters", "region_slope"]

s, t, z = symbols("s t z", real=True)
d, e, i, k, r, D, N = symbols("d e i k r D N", integer=True)
f, h, w, x, y, psi = symbols("f h w x y psi", cls=Function)


def phi(unit: Expr) -> Expr:
    """The parameters stand in one list w: first φ₀, and then θ_d0, θ_d1 and φ_d for each unit d."""
    return w(3 * unit)


def theta(unit: Expr, entry: int) -> Expr:
    return w(3 * unit - 2 + entry)


def unit_input(at: Expr) -> Expr:
    return theta(d, 0) + theta(d, 1) * at


def over_units(term: Expr) -> Expr:
    return Sum(term, (d, 1, D))


def over_samples(term: Expr) -> Expr:
    return Sum(term, (i, 1, N))


SIZES = And(D >= 0, N >= 0)
UNITS = [d >= 1, d <= D]
# The outputs of the units, with the constant as unit 0.
CONSTANT = Every(s, Eq(h(0, s), 1))
HIDDEN = Every([d, s], Eq(h(d, s), Max(unit_input(s), 0)), when=UNITS)
NETWORK = Every(s, Eq(f(s), phi(0) + over_units(phi(d) * h(d, s))))

SLOPE = over_units(indicator(unit_input(s) > 0) * phi(d) * theta(d, 1))
SAME_ACTIVE_UNITS = Every(d, Eq(indicator(unit_input(s) > 0), indicator(unit_input(z) > 0)), when=UNITS)

RESIDUAL = f(x(i)) - y(i)
LOSS = over_samples(RESIDUAL**2)
OTHER_LOSS = over_samples((psi(0) + over_units(psi(d) * h(d, x(i))) - y(i)) ** 2)
LOSS_AFTER_A_CHANGE = over_samples((RESIDUAL + t * h(e, x(i))) ** 2)
OVERLAP = over_samples(RESIDUAL * h(e, x(i)))
ORTHOGONAL = Every(e, Eq(OVERLAP, 0), when=[e >= 0, e <= D])

_PLACES = [*UNITS, r >= 0, r <= 2]
POSITION, IN_THE_LIST = 3 * d - r, [k >= 1, k <= 3 * D]
WITHIN_THE_LIST = Every([d, r], And(*IN_THE_LIST).subs(k, POSITION), when=_PLACES)
NO_GAP = Every(k, Some([d, r], Eq(k, POSITION), when=_PLACES), when=IN_THE_LIST)
NO_REPEAT = Every([d, r, e, k], And(Eq(d, e), Eq(r, k)), when=[*_PLACES, k >= 0, k <= 2, Eq(POSITION, 3 * e - k)])
ON_A_REGION = Every([s, z], Eq(f(z) - f(s), SLOPE * (z - s)), when=[SAME_ACTIVE_UNITS])
BEST_IS_ORTHOGONAL = Every(e, Eq(OVERLAP, 0), when=[Every(t, LOSS <= LOSS_AFTER_A_CHANGE)])
ORTHOGONAL_IS_BEST = Implies(ORTHOGONAL, LOSS <= OTHER_LOSS)

_ONE_UNIT = {
    D: 1,
    N: 1,
    w: Lambda(k, 1),
    h: Lambda((d, s), Piecewise((1, Eq(d, 0)), (Max(1 + s, 0), True))),
    f: Lambda(s, 1 + Max(1 + s, 0)),
}

theorem = Theorem(
    assume=[SIZES, CONSTANT, HIDDEN, NETWORK],
    show=[WITHIN_THE_LIST, NO_GAP, NO_REPEAT, ON_A_REGION, BEST_IS_ORTHOGONAL, ORTHOGONAL_IS_BEST],
    model={**_ONE_UNIT, x: Lambda(i, 0), y: Lambda(i, 2), psi: Lambda(d, 0)},
)

_SIZE = over_samples(h(e, x(i)) ** 2)
_CHANGE = psi(0) - phi(0) + over_units((psi(d) - phi(d)) * h(d, x(i)))
_WEIGHTED_OVERLAPS = over_units((psi(d) - phi(d)) * OVERLAP.subs(e, d))

steps = [
    Have("The units' parameters lie at the places 1 to 3D of the list", WITHIN_THE_LIST, by=[SIZES]),
    Have("They fill every place", NO_GAP, witness=[floor((k + 2) / 3), 3 * floor((k + 2) / 3) - k], by=[SIZES]),
    Have("No two share a place", NO_REPEAT, by=[SIZES]),
    rise := Have(
        "Within a region, a unit rises only if it is active",
        Every(
            [s, z],
            Eq(over_units(phi(d) * h(d, z)) - over_units(phi(d) * h(d, s)), SLOPE * (z - s)),
            when=[SAME_ACTIVE_UNITS],
        ),
        by=[SIZES, HIDDEN],
    ),
    Have("So a region's slope sums over its active units", ON_A_REGION, by=[SIZES, rise(s, z), NETWORK(s), NETWORK(z)]),
    parabola := Have(
        "As one φ changes by t, the loss is a parabola in t",
        Every([e, t], Eq(LOSS_AFTER_A_CHANGE, LOSS + 2 * t * OVERLAP + t**2 * _SIZE)),
        by=[SIZES],
    ),
    size := Have("It opens upwards", Every(e, _SIZE >= 0), by=[SIZES]),
    better := Have(
        "A small change against its slope lowers the loss",
        Every(e, Some(t, LOSS_AFTER_A_CHANGE < LOSS), when=[Ne(OVERLAP, 0)]),
        witness=[-OVERLAP / (_SIZE + 1)],
        by=[SIZES, parabola(e, -OVERLAP / (_SIZE + 1)), size(e)],
    ),
    Have("So the best φ leaves no slope", BEST_IS_ORTHOGONAL, by=[SIZES, better(e)]),
    tangent := Have(
        "The loss of any other ψ lies above the tangent at φ",
        LOSS + 2 * over_samples(RESIDUAL * _CHANGE) <= OTHER_LOSS,
        by=[SIZES, NETWORK],
    ),
    slope := Have(
        "Its slope combines the residual's overlaps with the constant and the units",
        Eq(over_samples(RESIDUAL * _CHANGE), (psi(0) - phi(0)) * over_samples(RESIDUAL) + _WEIGHTED_OVERLAPS),
        by=[SIZES],
    ),
    overlaps := Have(
        "Orthogonality leaves nothing of the units' part", Implies(ORTHOGONAL, Eq(_WEIGHTED_OVERLAPS, 0)), by=[SIZES]
    ),
    offset := Have(
        "The offset is the weight of unit 0", Eq(OVERLAP.subs(e, 0), over_samples(RESIDUAL)), by=[SIZES, CONSTANT]
    ),
    level := Have(
        "So orthogonality makes the tangent level",
        Implies(ORTHOGONAL, Eq(over_samples(RESIDUAL * _CHANGE), 0)),
        by=[SIZES, overlaps, offset, slope],
    ),
    Have("So no ψ fits better", ORTHOGONAL_IS_BEST, by=[SIZES, tangent, level]),
]

false_theorems = [
    Theorem(
        theorem.assume,
        Every([s, z], Eq(f(z) - f(s), over_units(phi(d) * theta(d, 1)) * (z - s)), when=[SAME_ACTIVE_UNITS]),
        title="A region's slope sums over all units",
        model=_ONE_UNIT,
    ),
    Theorem(
        theorem.assume,
        Every([s, z], Eq(f(z) - f(s), SLOPE * (z - s))),
        title="The slope stays the same beyond the region",
        model=_ONE_UNIT,
    ),
]

# The float code, and its checks.

parameters = symbols("parameters", integer=True)

PARAMETERS = 3 * D + 1
_VALUE_OF_THREE = (phi(0) + over_units(phi(d) * Max(unit_input(s), 0))).subs(D, 3).doit()
_SLOPE_OF_THREE = SLOPE.subs(D, 3).doit()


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


def _stored_numbers() -> Iterator[Instance]:
    """The parameters in the formula with three units, and the numbers in built networks with up to eight."""
    yield {D: 3, parameters: len(_VALUE_OF_THREE.atoms(w))}
    for width in range(9):
        built = network_from_parameters(np.zeros(width + 1), np.zeros((width, 2)))
        stored = built.inner_weights, built.biases, built.outer_weights, built.offset
        yield {D: width, parameters: sum(array.size for array in stored)}


def _value_and_slope(quarters: list[int]) -> Instance:
    """The value and the slope beside their formulas, with parameters and input in quarters, which floats hold."""
    names = [*map(phi, range(4)), *(theta(unit, entry) for unit in (1, 2, 3) for entry in (0, 1)), s]
    values = dict(zip(names, (Rational(count, 4) for count in quarters), strict=True))
    floats = np.divide(quarters, 4)
    outer, inner, at = floats[:4], floats[4:10].reshape(3, 2), floats[10]
    return {
        computed: [*network_from_parameters(outer, inner)([[at]]), *region_slope(outer, inner, [at])],
        exact: [_VALUE_OF_THREE.xreplace(values), _SLOPE_OF_THREE.xreplace(values)],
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
    statement=r"""The network $$f(x) = \phi_0 + \sum_{d=1}^{D} \phi_d \max(\theta_{d0} + \theta_{d1} x, 0)$$
        has $3D + 1$ parameters, which is ten for $D = 3$: with $\theta_{d0} = w_{3d-2}$, $\theta_{d1} = w_{3d-1}$ and
        $\phi_d = w_{3d}$ they fill the list $w_0, \dots, w_{3D}$. On each region its slope is the sum of
        $\phi_d \theta_{d1}$ over the units that are active there. For fixed $\theta$, a $\phi$ fits samples best in
        least squares exactly if its residual is orthogonal to the constant and to each unit's outputs.""",
    argument=r"""Between two points of one region, an active unit rises by $\phi_d \theta_{d1}$ times the distance, and
        an inactive one stays at zero. The loss is quadratic in $\phi$, and its derivatives are the inner products of
        the residual with the constant and the units. Where one does not vanish, a small change of that $\phi_d$
        is better. Where all do, no other $\psi$ is better, as the loss lies above its tangent.""",
    not_checked=["That training finds the best θ: the loss is not convex in θ."],
    theorem=theorem,
    steps=steps,
    checks=[
        ForEach(
            "The formula and the built networks have 3D + 1 parameters", Eq(parameters, PARAMETERS), _stored_numbers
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
        *false_theorems,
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
