"""A network with a polynomial activation has a degree that no width can raise."""

from collections.abc import Iterator, Sequence
from functools import reduce
from itertools import pairwise, product
from operator import mul
from typing import Any

import numpy as np
from flint import fmpq
from numpy.polynomial.polynomial import polyval
from numpy.typing import ArrayLike, NDArray
from sympy import QQ, Abs, Eq, Expr, Function, Lambda, Ne, Sum, cos, pi, ring, symbols
from sympy.logic.boolalg import Boolean

from theorems import (
    Benchmark,
    Claim,
    Every,
    Figure,
    ForAll,
    ForEach,
    ForRandom,
    Have,
    Series,
    Some,
    Theorem,
    euclidean,
    indicator,
    inner,
    integral,
    unit_vector,
    vector_functions,
    vectors,
    volume,
)
from theorems.classical import polynomials as rules
from theorems.network.perceptron import check_shapes
from theorems.perceptrons.accuracy import accuracy_steps
from theorems.perceptrons.integer_networks import integer_network, small_integers
from theorems.perceptrons.matrices import depth, entrywise, width
from theorems.proof.drawing import generators
from theorems.proof.rounding import computed, exact
from theorems.proof.sources import peyre
from theorems.proof.steps import Instance, Step
from theorems.symbolic.polynomials import degree_at_most, polynomial, top_coefficient

__all__ = ["degree_along_line"]

m, P, K = symbols("m P K", integer=True, positive=True)
s, i, j = symbols("s i j", integer=True)
a, t, y, delta = symbols("a t y delta", real=True)
sigma, start, direction = symbols("sigma x v", cls=Function)
power = Function("k", integer=True)

# The parameters form a vector θ with P coordinates. e(s, i, j) picks out a weight of layer s, and e(s, i, 0) a bias.
theta, ones = vectors("theta ones")
e = vector_functions("e")
weight, bias = inner(e(s, i, j), theta), inner(e(s, i, 0), theta)

# The input runs along any line x + tv. X(s, j, θ, t) is unit j after s layers, and Y(s, i, θ, t) is unit i of the
# linear layer that follows. Their coefficients of t to the power k(s) = mˢ will be p(s, j, θ) and q(s, i, θ).
X, Y, p, q = symbols("X Y p q", cls=Function)
unit, linear_unit, next_unit = (
    Lambda(t, each) for each in (X(s, j, theta, t), Y(s, i, theta, t), X(s + 1, i, theta, t))
)

INPUT = [j >= 1, j <= width(0)]
UNIT = [s >= 0, s <= depth, j >= 1, j <= width(s)]
LAYER = [s >= 0, s < depth]
LINEAR_UNIT = [*LAYER, i >= 1, i <= width(s + 1)]
WEIGHT = [*LINEAR_UNIT, j >= 1, j <= width(s)]


def _total(term: Expr, layer: Expr = s) -> Expr:
    return Sum(term, (j, 1, width(layer)))


def _almost_never_zero(coefficient: Expr) -> Boolean:
    return Eq(integral(indicator(Eq(coefficient, 0)), theta, volume), 0)


ACTIVATION = top_coefficient(sigma, m, a)
NETWORK = [
    Every([j, theta, t], Eq(X(0, j, theta, t), start(j) + t * direction(j)), when=INPUT),
    Every([s, i, theta, t], Eq(linear_unit(t), _total(weight * unit(t)) + bias), when=LINEAR_UNIT),
    Every([s, i, theta, t], Eq(next_unit(t), sigma(linear_unit(t))), when=LINEAR_UNIT),
]
POWER = Every(s, Eq(power(s), m**s), when=[s >= 0])
FIRST_P = Every([j, theta], Eq(p(0, j, theta), direction(j)), when=INPUT)
NEXT_Q = Every([s, i, theta], Eq(q(s, i, theta), _total(weight * p(s, j, theta))), when=LINEAR_UNIT)
NEXT_P = Every([s, i, theta], Eq(p(s + 1, i, theta), a * q(s, i, theta) ** m), when=LINEAR_UNIT)
ONES = Every([s, i, j], Eq(inner(e(s, i, j), ones), 1), when=WEIGHT)

DEGREE_OF_Y = Every([s, i, theta], degree_at_most(linear_unit, power(s)), when=LINEAR_UNIT)
TOP_OF_X = Every([s, j, theta], top_coefficient(unit, power(s), p(s, j, theta)), when=UNIT)
TOP_OF_Y = Every([s, i, theta], top_coefficient(linear_unit, power(s), q(s, i, theta)), when=LINEAR_UNIT)
# The degree is attained once it is along one line, such as any whose direction's entries do not sum to zero.
OBLIQUE = Ne(_total(direction(j), 0), 0)
GENERIC_P = Every([s, i], _almost_never_zero(p(s + 1, i, theta)), when=[*LINEAR_UNIT, OBLIQUE])
GENERIC_Q = Every([s, i], _almost_never_zero(q(s, i, theta)), when=[*LINEAR_UNIT, OBLIQUE])
WAVE, AMPLITUDE = cos(pi * K * t), 1
FAR_FROM_THE_WAVE = Every(
    [s, i, theta, K],
    Some(t, Abs(linear_unit(t) - WAVE) >= AMPLITUDE, when=[t >= 0, t <= 1]),
    when=[*LINEAR_UNIT, K > power(s)],
)

# One neuron with σ(z) = z, whose weight and bias are both θ's one coordinate.
COORDINATE = inner(unit_vector(1), theta)
EXAMPLE = {
    **dict.fromkeys([m, a, P, depth], 1),
    **dict.fromkeys([width, power, direction], Lambda(s, 1)),
    sigma: Lambda(t, t),
    start: Lambda(j, 0),
    ones: unit_vector(1),
    e: Lambda((s, i, j), unit_vector(1)),
    X: Lambda((s, j, theta, t), (1 - s) * t + s * COORDINATE * (t + 1)),
    Y: Lambda((s, i, theta, t), COORDINATE * (t + 1)),
    p: Lambda((s, j, theta), 1 - s + s * COORDINATE),
    q: Lambda((s, i, theta), COORDINATE),
}

THEOREM = Theorem(
    assume=[ACTIVATION, Ne(a, 0), euclidean(P), ONES, *NETWORK, POWER, FIRST_P, NEXT_Q, NEXT_P],
    show=[
        Every([s, j, theta], degree_at_most(unit, power(s)), when=UNIT),
        DEGREE_OF_Y,
        TOP_OF_X,
        TOP_OF_Y,
        GENERIC_P,
        GENERIC_Q,
        FAR_FROM_THE_WAVE,
    ],
    model=EXAMPLE,
)

first_power = Have("The power mˢ starts at 1", Eq(power(0), 1), by=[POWER(0)])
next_power = Have("Each layer multiplies it by m", Every(s, Eq(power(s + 1), m * power(s)), when=[s >= 0]), by=[POWER])
positive = Have("It is at least 1", Every(s, power(s) >= 1, when=[s >= 0]), by=[POWER])
degree_of_y = Have("So a linear last layer raises no degree", DEGREE_OF_Y)

DEGREES: list[Step] = [
    first_power,
    next_power,
    positive,
    rules.DEGREE_OF_A_LINE.at(
        {rules.h: Lambda(t, X(0, j, theta, t)), rules.k: power(0), rules.b: start(j), rules.c: p(0, j, theta)},
        every=[j, theta],
        when=INPUT,
    ),
    rules.DEGREE_OF_A_SUM.at(
        {
            rules.h: linear_unit,
            rules.k: power(s),
            rules.c: q(s, i, theta),
            rules.n: width(s),
            rules.b: bias,
            rules.weight: Lambda(j, weight),
            rules.f: Lambda((j, t), unit(t)),
            rules.top: Lambda(j, p(s, j, theta)),
        },
        every=[s, i, theta],
        when=LINEAR_UNIT,
    ),
    rules.DEGREE_OF_A_COMPOSITION.at(
        {
            rules.h: next_unit,
            rules.k: power(s + 1),
            rules.c: p(s + 1, i, theta),
            rules.f: sigma,
            rules.g: linear_unit,
            rules.n: power(s),
            rules.b: q(s, i, theta),
        },
        every=[s, i, theta],
        when=LINEAR_UNIT,
    ),
    Have("After s layers, each unit is p times t to the power mˢ, plus lower terms", TOP_OF_X, induction=s),
    Have("A linear layer keeps the power, and turns p into q", TOP_OF_Y),
    rules.DEGREE_OF_THE_TOP_TERM.at(
        {rules.h: unit, rules.k: power(s), rules.c: p(s, j, theta)}, every=[s, j, theta], when=UNIT
    ),
    rules.DEGREE_OF_THE_TOP_TERM.at(
        {rules.h: linear_unit, rules.k: power(s), rules.c: q(s, i, theta)}, every=[s, i, theta], when=LINEAR_UNIT
    ),
    degree_of_y,
]

of_p, of_q, of_next_p = (Lambda(theta, each) for each in (p(s, j, theta), q(s, i, theta), p(s + 1, i, theta)))
TOTAL, NEXT_TOTAL = (_total(p(layer, j, ones), layer) for layer in (s, s + 1))

p_polynomial = Have("Each p is a polynomial in the parameters", Every([s, j], polynomial(of_p), when=UNIT), induction=s)
q_polynomial = Have("So is each q", Every([s, i], polynomial(of_q), when=LINEAR_UNIT))
first_total = Have(
    "Where every weight is 1, the p start as the direction's entries", Eq(TOTAL.subs(s, 0), OBLIQUE.lhs), by=[FIRST_P]
)
unweighted = Have(
    "There a weighted sum of the p is their total",
    Every([s, i], Eq(_total(weight.subs(theta, ones) * p(s, j, ones)), TOTAL), when=LINEAR_UNIT),
    by=[ONES],
)
q_at_ones = Have(
    "So each q is that total",
    Every([s, i], Eq(of_q(ones), TOTAL), when=LINEAR_UNIT),
    by=[NEXT_Q(s, i, ones), unweighted(s, i)],
)
p_at_ones = Have(
    "Each next p is a times its m-th power",
    Every([s, i], Eq(of_next_p(ones), a * TOTAL**m), when=LINEAR_UNIT),
    by=[NEXT_P(s, i, ones), q_at_ones(s, i)],
)
alike = Have(
    "So the next p are all the same",
    Every([s, i], Eq(of_next_p(ones), p(s + 1, 1, ones)), when=LINEAR_UNIT),
    by=[p_at_ones(s, i), p_at_ones(s, 1)],
)
next_total = Have(
    "Their total is a multiple of the first",
    Every(s, Eq(NEXT_TOTAL, Sum(p(s + 1, 1, ones), (i, 1, width(s + 1)))), when=LAYER),
    by=[alike],
)
nonzero = Have(
    "The next p is zero only where q is",
    Every([s, i], Ne(of_next_p(ones), 0), when=[*LINEAR_UNIT, Ne(of_q(ones), 0)]),
    by=[NEXT_P(s, i, ones), Ne(a, 0)],
)
totals = Have(
    "So no total is zero",
    Every(s, Ne(TOTAL, 0), when=[s >= 0, s <= depth, OBLIQUE]),
    induction=s,
    by=[first_total, next_total(s), q_at_ones(s, 1), nonzero(s, 1)],
)

somewhere = Have(
    "Nor is any q, or any next p, where every weight is 1",
    Every([s, i], Ne(of_q(ones), 0) & Ne(of_next_p(ones), 0), when=[*LINEAR_UNIT, OBLIQUE]),
    by=[totals(s), q_at_ones(s, i), nonzero(s, i)],
)
null_sets = [
    rules.NULL_ZERO_SET.at({rules.h: each, rules.v: ones, rules.d: P}, every=[s, i], when=LINEAR_UNIT)
    for each in (of_q, of_next_p)
]

GENERIC_WEIGHTS: list[Step] = [
    rules.AFFINE_FUNCTIONS.at(
        {rules.h: Lambda(theta, p(0, j, theta)), rules.b: direction(j), rules.v: 0}, every=[j], when=INPUT
    ),
    rules.AFFINE_FUNCTIONS.at({rules.h: Lambda(theta, weight), rules.b: 0, rules.v: e(s, i, j)}, every=[s, i, j]),
    rules.SUMS_OF_PRODUCTS.at(
        {
            rules.h: of_q,
            rules.n: width(s),
            rules.f: Lambda((j, theta), weight),
            rules.g: Lambda((j, theta), of_p(theta)),
        },
        every=[s, i],
        when=LINEAR_UNIT,
    ),
    rules.POWERS.at({rules.h: of_next_p, rules.f: of_q}, every=[s, i], when=LINEAR_UNIT),
    p_polynomial,
    q_polynomial,
    first_total,
    unweighted,
    q_at_ones,
    p_at_ones,
    alike,
    next_total,
    nonzero,
    totals,
    somewhere,
    *null_sets,
    Have(
        "So q is almost never zero",
        GENERIC_Q,
        by=[null_sets[0](s, i), q_polynomial(s, i), somewhere(s, i), euclidean(P)],
    ),
    Have("So is the next p", GENERIC_P, by=[null_sets[1](s, i), p_polynomial(s + 1, i), somewhere(s, i), euclidean(P)]),
]


sign_changes = rules.CHANGES_OF_SIGN.at(
    {rules.h: linear_unit, rules.k: power(s), rules.n: K, rules.a: delta},
    every=[s, i, theta, K, delta],
    when=LINEAR_UNIT,
)
wrong_sign = Have(
    "So among K + 1 equally spaced points, the network lacks the sign (−1)ʲ at some j-th",
    Every(
        [s, i, theta, K, delta],
        Some(j, (-1) ** j * linear_unit(j * delta) <= 0, when=[j >= 0, j <= K]),
        when=[*LINEAR_UNIT, K > power(s)],
    ),
    by=[sign_changes, degree_of_y, positive],
)
peak = ForAll(
    "A value without that sign is at least 1 from cos(πj)", Abs(y - cos(pi * j)) >= 1, given=[(-1) ** j * y <= 0]
)

NOT_DENSE: list[Step] = [
    sign_changes,
    wrong_sign,
    peak,
    Have("So the network is at least 1 from the wave", FAR_FROM_THE_WAVE, by=[wrong_sign(s, i, theta, K, 1 / K), peak]),
]

STEPS: list[Step] = [*DEGREES, *GENERIC_WEIGHTS, *NOT_DENSE]

# The float code, examples, and their checks.

HIGHEST_DEGREE = 256

S, k = symbols("S k", integer=True, nonnegative=True)
x, h, degree, difference = symbols("x h degree difference", real=True)
DEGREE_BOUND = m**S


def degree_along_line(
    weights: Sequence[ArrayLike],
    biases: Sequence[ArrayLike],
    coefficients: ArrayLike,
    point: ArrayLike,
    direction: ArrayLike,
    *,
    activate_output: bool = False,
) -> int:
    """The degree in t of the outputs at point + t·direction, where σ(z) = Σ_j coefficients[j]·z^j. Constants have 0.

    Along almost every line, this is the degree of the network. It comes from finite differences, with each float read
    as the exact number that it is, so units that cancel are seen to cancel. m^S may be at most 256.
    """
    point, direction = _rationals(np.stack([point, direction]))
    matrices, vectors, sigma = list(map(_rationals, weights)), list(map(_rationals, biases)), _rationals(coefficients)
    check_shapes(matrices, vectors, point[None])
    if sigma.ndim != 1 or not sigma.size:
        raise ValueError("the coefficients must be a list of numbers, the constant first")
    activated = len(weights) if activate_output else len(weights) - 1
    bound = max(len(np.trim_zeros(sigma, "b")) - 1, 1) ** activated
    if bound > HIGHEST_DEGREE:
        raise ValueError(f"the degree could be {bound}, and the most that can be measured is {HIGHEST_DEGREE}")
    values = point + np.outer(_rationals(range(bound + 1)), direction)
    for s, (matrix, vector) in enumerate(zip(matrices, vectors, strict=True)):
        values = values @ matrix.T + vector
        if s < activated:
            values = polyval(values, sigma)
    order = 0
    while (values := np.diff(values, axis=0)).any():
        order += 1
    return order


def _rationals(numbers: ArrayLike) -> NDArray[Any]:
    floats = np.asarray_chkfinite(numbers, dtype=np.float64)
    return np.asarray(entrywise(lambda number: fmpq(*number.as_integer_ratio()), floats))


def _expanded_degree(
    weights: Sequence[Any], biases: Sequence[Any], coefficients: Sequence[int], inputs: Any, activate_output: bool
) -> int:
    """The total degree, by multiplying out a network whose inputs are polynomials."""
    for s, (matrix, vector) in enumerate(zip(weights, biases, strict=True), start=1):
        inputs = [sum(map(mul, inputs, row), bias) for row, bias in zip(matrix.tolist(), vector.tolist(), strict=True)]
        if activate_output or s < len(weights):
            inputs = [reduce(lambda value, c: value * z + c, reversed(coefficients), 0 * z) for z in inputs]
    return max((sum(powers) for output in inputs for powers in output.monoms()), default=0)


def _positive_network(widths: Sequence[int]) -> tuple[list[Any], list[Any]]:
    """Weights from 1 to 5, among which nothing cancels, and biases −1, 0, 1, …."""
    weights = [np.resize([1, 2, 3, 4, 5], (outgoing, incoming)) for incoming, outgoing in pairwise(widths)]
    return weights, [np.arange(width) - 1 for width in widths[1:]]


def _small_networks() -> Iterator[Instance]:
    """Two inputs, σ = 1 + z + … + zᵐ, positive weights, m and widths up to 3, and S up to 3 activated layers.

    Each network comes with and without a further, linear layer.
    """
    _, *inputs = ring("x y", QQ)
    for order, layers, units, activate_output in product([1, 2, 3], [1, 2, 3], [1, 3], [True, False]):
        weights, biases = _positive_network([2] + [units] * (layers if activate_output else layers + 1))
        expanded = _expanded_degree(weights, biases, [1] * (order + 1), inputs, activate_output)
        yield {m: order, S: layers, degree: expanded, "width": units}


def _differences_of_powers() -> Iterator[Instance]:
    """The k-th difference of each lower power of x, at any step h, for k up to 6."""
    for order in range(1, 7):
        powers = np.vander([x + j * h for j in range(order + 1)], order)
        yield {k: order, difference: np.diff(powers, order, axis=0)}


def _measured_and_expanded(rng: np.random.Generator) -> Instance:
    """The degree along a line, beside that of the expansion. Small integer weights often cancel."""
    widths = rng.integers(1, 4, rng.integers(2, 5)).tolist()
    weights, biases, _, (point, direction), _ = integer_network(rng, "identity", widths, samples=2)
    coefficients, (_, along) = small_integers(rng, int(rng.integers(1, 5))).tolist(), ring("t", QQ)
    line = [along * int(slope) / 2 + int(start) for start, slope in zip(point, direction, strict=True)]
    return {
        computed: [
            degree_along_line(weights, biases, coefficients, point, direction / 2),
            degree_along_line(weights, biases, coefficients, point, direction / 2, activate_output=True),
        ],
        exact: [_expanded_degree(weights, biases, coefficients, line, last) for last in (False, True)],
    }


def _extremes() -> Iterator[Instance]:
    """Two units that cancel, since σ(z) = z + z² equals σ(−1 − z); and the highest degree that is measured."""
    yield {computed: degree_along_line([[[1], [-1]], [[1, -1]]], [[1, -2], [0]], [0, 1, 1], [0], [1]), exact: 0}
    yield {computed: degree_along_line([[[1]]] * 9, [[0]] * 9, [0, 0, 1, 0], [0], [1]), exact: HIGHEST_DEGREE}


def _degrees_by_width(_: np.random.Generator) -> Iterator[Series]:
    widths = [1, 2, 4, 8, 16]
    for layers in (1, 2, 3):
        networks = [_positive_network([1] + [units] * layers) for units in widths]
        degrees = [degree_along_line(*network, [0, 1, 0, 1], [0], [1], activate_output=True) for network in networks]
        yield Series(f"measured, S = {layers}", widths, degrees, "points")
        yield Series(f"bound, S = {layers}", widths, [int(DEGREE_BOUND.subs({m: 3, S: layers}))] * len(widths), "bound")


FALSE_VARIANTS = [
    ForEach("The degree is at most m·S", degree <= m * S, _small_networks),
    ForEach("The degree stays below mˢ", degree < DEGREE_BOUND, _small_networks),
]

CHECKS: list[Step] = [
    ForAll("The zero network is no farther than that from the wave", Abs(WAVE) <= AMPLITUDE),
    ForEach("Multiplied out, small networks attain the bound", Eq(degree, DEGREE_BOUND), _small_networks),
    ForEach("The k-th difference of a lower power is zero", Eq(difference, 0), _differences_of_powers),
    ForRandom(
        "Finite differences measure the degree",
        Eq(computed, exact),
        cases=generators(),
        measure=_measured_and_expanded,
    ),
    ForEach("They do at the extremes too", Eq(computed, exact), _extremes),
    *accuracy_steps("square", largest=1.3e154),
]

claim = Claim(
    id="polynomial-degree",
    title="A polynomial activation caps the degree at any width",
    source=peyre("16.1.1"),
    statement=(
        r"If $\sigma$ is a polynomial of degree $m \geq 1$, a network of depth $S$ is a polynomial of degree at most "
        r"$m^S$ at any width, or $m^{S-1}$ if its last layer is linear. Generic weights attain the bound. "
        r"So the networks of one depth are not dense in the continuous functions on $[0, 1]$: with $K$ above the "
        r"bound, each is at least 1 from $\cos(\pi K t)$ somewhere."
    ),
    argument=(
        r"Follow the input along any line. A weighted sum raises no degree, and $\sigma$ multiplies it by $m$; a "
        r"linear layer is a sum alone. The top coefficient is a polynomial in the weights. It is not zero where they "
        r"are all 1, so it vanishes only on a null set. The wave $\cos(\pi K t)$ is 1 and $-1$ in turn at the points "
        r"$j/K$, and a polynomial of lower degree than $K$ cannot change sign that often. One more layer can pass a "
        r"unit on unchanged, so a linear last layer is the general case."
    ),
    theorem=THEOREM,
    steps=STEPS,
    false_variants=FALSE_VARIANTS,
    checks=CHECKS,
    figures=[
        Figure(
            "Depth raises the degree, and width does not",
            _degrees_by_width,
            x_label="width",
            y_label="degree",
            caption="Positive weights and σ(z) = z + z³. Degrees by finite differences, beside the bound 3ˢ.",
            log_x=True,
        )
    ],
    benchmark=Benchmark(
        "The degree of a 4-16-16-16-1 network with a cubic activation",
        degree_along_line,
        lambda rng: (*_positive_network([4, 16, 16, 16, 1]), [0, 1, 0, 1], *rng.normal(size=(2, 4))),
    ),
)
