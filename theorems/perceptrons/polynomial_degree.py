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
from sympy import QQ, Eq, Function, Max, Symbol, exp, ring, symbols

from theorems import Benchmark, Cited, Claim, Figure, ForAll, ForEach, ForRandom, Induction, Series
from theorems.network.perceptron import check_shapes
from theorems.perceptrons.accuracy import accuracy_steps
from theorems.perceptrons.integer_networks import integer_network, small_integers
from theorems.perceptrons.matrices import entrywise
from theorems.proof.drawing import generators
from theorems.proof.rounding import computed, exact
from theorems.proof.sources import peyre
from theorems.proof.steps import Instance

__all__ = ["degree_along_line"]

HIGHEST_DEGREE = 256

m = Symbol("m", integer=True, positive=True)
S, k, B = symbols("S k B", integer=True, nonnegative=True)
a, w, h = symbols("a w h", positive=True)
x, epsilon, degree, difference = symbols("x epsilon degree difference", real=True)
term, partial_sum, horner, layer, leading, largest = map(Function, ["term", "sum", "horner", "layer", "lead", "sup"])

DEGREE_BOUND = m**S
DIFFERENCE_OF_EXP = (exp(h) - 1) ** k * exp(x)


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
    for power, depth, width, activate_output in product([1, 2, 3], [1, 2, 3], [1, 3], [True, False]):
        weights, biases = _positive_network([2] + [width] * (depth if activate_output else depth + 1))
        expanded = _expanded_degree(weights, biases, [1] * (power + 1), inputs, activate_output)
        yield {m: power, S: depth, degree: expanded, "width": width}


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
    for depth in (1, 2, 3):
        networks = [_positive_network([1] + [width] * depth) for width in widths]
        degrees = [degree_along_line(*network, [0, 1, 0, 1], [0], [1], activate_output=True) for network in networks]
        yield Series(f"measured, S = {depth}", widths, degrees, "points")
        yield Series(f"bound, S = {depth}", widths, [int(DEGREE_BOUND.subs({m: 3, S: depth}))] * len(widths), "bound")


claim = Claim(
    id="polynomial-degree",
    title="A polynomial activation caps the degree at any width",
    source=peyre("16.1.1"),
    statement=(
        r"If $\sigma$ is a polynomial of degree $m \geq 1$, a network of depth $S$ is a polynomial of degree at most "
        r"$m^S$ at any width, or $m^{S-1}$ if its last layer is linear. Generic weights attain the bound. "
        r"So the networks of one depth are not dense in the continuous functions on $[0, 1]$."
    ),
    argument=(
        r"A weighted sum raises no degree, and $\sigma$ multiplies it by at most $m$; a linear layer is a sum alone. "
        r"Along one chain of units the top coefficient is not zero, so as a polynomial in the weights it vanishes only "
        r"on a null set. Take $k$ above the degree and the step $h = 1/k$. The $k$-th difference at 0 sends the "
        r"network to 0 and $e^x$ to $(e^h - 1)^k$, and it magnifies an error at most $2^k$ times. "
        r"So $e^x$ stays a fixed distance away."
    ),
    steps=[
        Cited("deg(p + q) ≤ max(deg p, deg q), and deg(pq) = deg p + deg q"),
        Induction(
            "At any width k, a sum of terms of degree at most B has degree at most B",
            partial_sum(k) <= B,
            given=[Eq(partial_sum(0), 0), term(k) <= B, partial_sum(k + 1) <= Max(partial_sum(k), term(k))],
            on=k,
            start=0,
        ),
        Induction(
            "By Horner's rule, a polynomial of degree k in such a sum has degree at most k·B",
            horner(k) <= k * B,
            given=[Eq(horner(0), 0), horner(k + 1) <= Max(horner(k) + B, 0)],
            on=k,
            start=0,
        ),
        Induction(
            "So the degree after S layers is at most mˢ",
            layer(S) <= DEGREE_BOUND,
            given=[Eq(layer(0), 1), layer(S + 1) <= m * layer(S)],
            on=S,
            start=0,
        ),
        Induction(
            "Along a chain of weights w, with ±a the top coefficient of σ, the term of degree mˢ is not zero",
            Eq(layer(S), DEGREE_BOUND) & (leading(S) > 0),
            given=[
                Eq(layer(0), 1),
                Eq(leading(0), 1),
                Eq(layer(S + 1), m * layer(S)),
                Eq(leading(S + 1), a * (w * leading(S)) ** m),
            ],
            on=S,
            start=0,
        ),
        Cited("A nonzero polynomial vanishes only on a null set"),
        ForEach("Multiplied out, small networks attain the bound", Eq(degree, DEGREE_BOUND), _small_networks),
        Cited("The binomial theorem, by which a difference p(x + h) − p(x) has lower degree than p"),
        ForEach("The k-th difference of a lower power is zero", Eq(difference, 0), _differences_of_powers),
        ForAll(
            "Each difference multiplies exp by exp(h) − 1",
            Eq(DIFFERENCE_OF_EXP.subs(x, x + h) - DIFFERENCE_OF_EXP, DIFFERENCE_OF_EXP.subs(k, k + 1)),
        ),
        Induction(
            "Each difference at most doubles an error ε",
            largest(k) <= 2**k * epsilon,
            given=[Eq(largest(0), epsilon), largest(k + 1) <= 2 * largest(k)],
            on=k,
            start=0,
        ),
        ForAll(
            "So the distance ε from exp has a positive lower bound that is the same at every width",
            (epsilon >= DIFFERENCE_OF_EXP.subs(x, 0) / 2**k) & (DIFFERENCE_OF_EXP.subs(x, 0) / 2**k > 0),
            given=[DIFFERENCE_OF_EXP.subs(x, 0) <= 2**k * epsilon],
        ),
        ForRandom(
            "Finite differences measure the degree",
            Eq(computed, exact),
            cases=generators(),
            measure=_measured_and_expanded,
        ),
        ForEach("They do at the extremes too", Eq(computed, exact), _extremes),
        *accuracy_steps("square", largest=1.3e154),
    ],
    false_variants=[
        ForEach("The degree is at most m·S", degree <= m * S, _small_networks),
        ForEach("The degree stays below mˢ", degree < DEGREE_BOUND, _small_networks),
    ],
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
