"""Sums of u·cos(⟨v, x⟩ + b) form an algebra that holds the constants and separates points, so they are dense."""

from collections.abc import Iterator

import numpy as np
from flint import arb
from numpy.typing import ArrayLike
from sympy import Add, Eq, Expr, IndexedBase, Ne, Rational, Sum, cos, pi, symbols

from theorems import Benchmark, Cited, Claim, Exists, Figure, ForAll, ForRandom, Series, inner, norm, vectors
from theorems.network import ShallowNetwork
from theorems.network.activations import Floats
from theorems.proof.drawing import generators
from theorems.proof.rounding import WITHIN_ALLOWANCE, allowance, computed, exact, rounding_error
from theorems.proof.sources import peyre
from theorems.proof.steps import Instance

__all__ = ["cosine_product", "separating_cosine"]

b, c, u, frequency, left, right = symbols("b c u v x y", real=True)
j, k = symbols("j k", integer=True)
m, n = symbols("m n", integer=True, positive=True)
first, second = IndexedBase("f", real=True), IndexedBase("g", real=True)
v, w, x, y = vectors("v w x y")


def cosine_product(f: ShallowNetwork, g: ShallowNetwork) -> ShallowNetwork:
    """The product of two sums of cosines, as one. Each is a network with one output and the activation `numpy.cos`."""
    if {f.activation, g.activation} != {np.cos} or f.inputs != g.inputs or f.offset.ndim or g.offset.ndim:
        raise ValueError("both factors must be networks with the activation numpy.cos, one output and the same inputs")
    (f_angles, f_amplitudes), (g_angles, g_amplitudes) = _terms(f), _terms(g)
    angles = np.vstack([*(f_angles[:, None] + g_angles), *(f_angles[:, None] - g_angles)])
    amplitudes = np.tile(np.outer(f_amplitudes, g_amplitudes).ravel() / 2, 2)
    return ShallowNetwork(angles[:, :-1], angles[:, -1], amplitudes, 0, np.cos)


def separating_cosine(x: ArrayLike, y: ArrayLike) -> ShallowNetwork:
    """One cosine that is −1 at the point x and 1 at the different point y."""
    gap = np.asarray_chkfinite(x, dtype=np.float64) - np.asarray_chkfinite(y)
    if not gap.any():
        raise ValueError("no function separates a point from itself")
    # Dividing twice, because the squared distance can overflow or vanish.
    distance = np.hypot.reduce(gap, initial=0)
    frequencies = np.pi * (gap / distance) / distance
    return ShallowNetwork([frequencies], [-frequencies @ y], [1], 0, np.cos)


def _terms(cosines: ShallowNetwork) -> tuple[Floats, Floats]:
    """Rows (v, b) and the amplitudes, with the offset as a cosine of the angle 0."""
    angles = np.column_stack([cosines.inner_weights, cosines.biases])
    return np.vstack([angles, np.zeros(cosines.inputs + 1)]), np.append(cosines.outer_weights, cosines.offset)


def _wave(frequencies: Expr, phase: Expr, at: Expr = x) -> Expr:
    return cos(inner(frequencies, at) + phase)


_PRODUCT = _wave(v, b) * _wave(w, c)
_SUM_AND_DIFFERENCE = _wave(v + w, b + c) + _wave(v - w, b - c)
_SEPARATING = pi * (x - y) / norm(x - y) ** 2
_PHASE = -inner(_SEPARATING, y)
_ANGLE_AT_Y = Add(inner(_SEPARATING, y), _PHASE, evaluate=False)


def _enclosed(cosines: ShallowNetwork, point: Floats) -> arb:
    """The value of a sum of cosines, whose floats are read exactly, in ball arithmetic."""
    terms = zip(cosines.inner_weights, cosines.biases, cosines.outer_weights, strict=True)
    return sum(
        (
            sum((arb(p) * q for p, q in zip(row, point, strict=True)), arb(phase)).cos() * size
            for row, phase, size in terms
        ),
        arb(float(cosines.offset)),
    )


def _random_cosines(rng: np.random.Generator, terms: int, inputs: int) -> ShallowNetwork:
    """Parameters in eighths, whose sums and products floats hold exactly."""
    frequencies, phases, amplitudes, offset = (
        rng.integers(-16, 17, shape) / 8 for shape in ((terms, inputs), terms, terms, ())
    )
    return ShallowNetwork(frequencies, phases, amplitudes, offset, np.cos)


def _product_at_a_point(rng: np.random.Generator) -> Instance:
    """The built product beside the product of its factors, at a random point and in ball arithmetic."""
    inputs, *terms = rng.integers([1, 0, 0], 4).tolist()
    f, g = (_random_cosines(rng, count, inputs) for count in terms)
    point = rng.normal(size=inputs)
    # The two are equal, but balls can only show that they are close.
    return {
        computed: _enclosed(cosine_product(f, g), point),
        exact: _enclosed(f, point) * _enclosed(g, point),
        allowance: Rational(1, 10**10),
    }


def _separation(rng: np.random.Generator) -> Instance:
    """The built cosine at two random points, of any one magnitude, in ball arithmetic."""
    inputs = int(rng.integers(1, 6))
    points = rng.normal(size=(2, inputs)) * 10.0 ** rng.integers(-200, 200)
    built = separating_cosine(*points)
    # Each frequency takes up to 4d + 5 roundings and the phase d more; a cosine does not magnify an error in its angle.
    angle_size = Rational(float((np.abs(points) @ np.abs(built.inner_weights[0])).sum()))
    return {
        computed: [_enclosed(built, point) for point in points],
        exact: [-1, 1],
        allowance: rounding_error(5 * inputs + 5) * angle_size,
    }


def _powers(_: np.random.Generator) -> Iterator[Series]:
    power = ShallowNetwork([[1]], [0], [0.5], 0.5, np.cos)
    points = np.linspace(-np.pi, np.pi, 121)
    for label in ("f = (1 + cos x)/2", "f²", "f⁴"):
        yield Series(label, points, power(points[:, None]))
        power = cosine_product(power, power)


claim = Claim(
    id="cosine-algebra",
    title="Sums of cosines are dense in the continuous functions",
    source=peyre("16.2"),
    statement=r"""Finite sums $\sum_k u_k \cos(\langle v_k, x \rangle + b_k)$ form an algebra that holds the constants
        and separates points. So on a compact set they come uniformly close to every continuous function.""",
    argument=r"""Sums and multiples of such sums are such sums by definition. A product of two cosines is half the
        sum of two others, and a product of sums multiplies out. The frequency 0 gives the constants, and a wave whose
        half period runs from $y$ to $x$ tells them apart. So the Stone–Weierstrass theorem applies.""",
    not_checked=["That the partial sums of a continuous function's Fourier series can diverge."],
    steps=[
        ForAll("A product of two cosines is a sum of cosines", Eq(_PRODUCT, _SUM_AND_DIFFERENCE / 2)),
        ForAll(
            "A product of sums of any lengths is a sum of such products",
            Eq(Sum(first[j], (j, 1, m)) * Sum(second[k], (k, 1, n)), Sum(first[j] * second[k], (j, 1, m), (k, 1, n))),
        ),
        ForAll("The frequency 0 gives every constant", Eq(u * _wave(v, 0), u), given=[Eq(norm(v), 0)]),
        ForAll(
            "One cosine is −1 at x and 1 at any other point y",
            Eq(_wave(_SEPARATING, _PHASE), -1) & Eq(cos(_ANGLE_AT_Y, evaluate=False), 1, evaluate=False),
            given=[norm(x - y) > 0],
        ),
        Cited(
            "The Stone–Weierstrass theorem: an algebra of continuous functions on a compact set is dense "
            "if it holds the constants and separates points"
        ),
        ForRandom(
            "The float code builds the product", WITHIN_ALLOWANCE, cases=generators(), measure=_product_at_a_point
        ),
        ForRandom("It builds the separating cosine", WITHIN_ALLOWANCE, cases=generators(), measure=_separation),
    ],
    false_variants=[
        Exists(
            "Without a phase, some cosine separates −1 from 1",
            Ne(cos(frequency * left), cos(frequency * right)),
            given=[Eq(left, -1), Eq(right, 1)],
        ),
        ForAll("The product formula holds without its ½", Eq(_PRODUCT, _SUM_AND_DIFFERENCE)),
    ],
    figures=[
        Figure(
            "Products stay sums of cosines",
            _powers,
            x_label="x",
            y_label="value",
            caption="Each curve is built as a sum of cosines. The powers narrow to a bump.",
        )
    ],
    benchmark=Benchmark(
        "The product of two sums of 200 cosines in ten dimensions",
        cosine_product,
        lambda rng: (_random_cosines(rng, 200, 10), _random_cosines(rng, 200, 10)),
    ),
)
