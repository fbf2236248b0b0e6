"""Sums of u·cos(⟨v, x⟩ + b) form an algebra that holds the constants and separates points, so they are dense."""

from collections.abc import Iterator

import numpy as np
from flint import arb
from numpy.typing import ArrayLike
from sympy import Abs, Eq, Expr, Integer, Lambda, Ne, Rational, Sum, cos, pi, symbols

from theorems import (
    Benchmark,
    Claim,
    Every,
    Exists,
    Figure,
    ForAll,
    ForRandom,
    Have,
    Series,
    Some,
    Theorem,
    inner,
    norm,
    vectors,
)
from theorems.approximation.families import (
    ALL_SUMS_OF_COSINES,
    AT_THE_ORIGIN,
    COSINES,
    LENGTHS,
    NO_COSINE,
    ONE_MORE_COSINE,
    a,
    added,
    b,
    c,
    empty,
    first_terms,
    k,
    length,
    p,
    u,
    v,
    w,
    wave,
    x,
)
from theorems.classical.analysis import STONE_WEIERSTRASS
from theorems.network import ShallowNetwork
from theorems.network.activations import Floats
from theorems.proof.drawing import generators
from theorems.proof.rounding import WITHIN_ALLOWANCE, allowance, computed, exact, rounding_error
from theorems.proof.sources import peyre
from theorems.proof.steps import Instance, Step
from theorems.symbolic.continuity import (
    X,
    algebra_on,
    approximates,
    compact,
    continuous_on,
    f,
    g,
    is_a_member,
    separates_points,
)

__all__ = ["cosine_product", "separating_cosine"]

r, s, t, c2 = symbols("r s t c'", real=True)
epsilon, delta = symbols("epsilon delta", positive=True)
m = symbols("m", integer=True, nonnegative=True)
w2, y = vectors("w' y")

_APART = norm(x - y) > 0
_OPPOSITE = Eq(wave(w, c), -1) & Eq(wave(w, c, y), 1)
SEPARATION = Every([x, y], Some([w, c], _OPPOSITE), when=[_APART])

theorem = Theorem(
    assume=[*ALL_SUMS_OF_COSINES, compact(X), continuous_on(f, X)],
    show=[algebra_on(g, X), SEPARATION, approximates(g, f, X)],
    model={**AT_THE_ORIGIN, f: Lambda(x, 1)},
)

_PRODUCT = wave(w, c) * wave(w2, c2)
_SUM_AND_DIFFERENCE = wave(w + w2, c + c2) + wave(w - w2, c - c2)
_WITH_THE_SUM = added(t, a / 2, w + w2, c + c2)
_NEXT = u(p, m + 1), v(p, m + 1), b(p, m + 1)
_SEPARATING = pi * (x - y) / norm(x - y) ** 2
_LIPSCHITZ = Sum(Abs(u(p, k)) * norm(v(p, k)), (k, 1, length(p)))
_WITHIN_DELTA = norm(y - x) <= delta


def _wave_k(at: Expr) -> Expr:
    return wave(v(p, k), b(p, k), at)


steps: list[Step] = [
    one_more := Have(
        "Any cosine can be added",
        Every([a, w, c, t], is_a_member(g(t, x) + a * wave(w, c))),
        witness=[added(t, a, w, c)],
        by=[ONE_MORE_COSINE(a, w, c, t)],
    ),
    two_waves := Have(
        "So can a product of two cosines, which is half the sum of two others",
        Every([a, w, c, w2, c2, t], is_a_member(g(t, x) + a * _PRODUCT)),
        witness=[added(_WITH_THE_SUM, a / 2, w - w2, c - c2)],
        by=[ONE_MORE_COSINE(a / 2, w + w2, c + c2, t), ONE_MORE_COSINE(a / 2, w - w2, c - c2, _WITH_THE_SUM)],
    ),
    wave_times_terms := Have(
        "Term by term, so can a cosine times the first terms of a sum",
        Every([m, a, w, c, p, t], is_a_member(g(t, x) + a * wave(w, c) * first_terms(m))),
        induction=m,
        by=[two_waves(a * u(p, m + 1), w, c, v(p, m + 1), b(p, m + 1))],
    ),
    wave_times_sum := Have(
        "And so a cosine times a whole sum",
        Every([a, w, c, p, t], is_a_member(g(t, x) + a * wave(w, c) * g(p, x))),
        by=[wave_times_terms(length(p), a, w, c, p, t), COSINES(p), LENGTHS(p)],
    ),
    sum_times_terms := Have(
        "Term by term again, a sum times the first terms of another is a sum",
        Every([m, p, t], is_a_member(first_terms(m) * g(t, x))),
        induction=m,
        by=[wave_times_sum(*_NEXT, t), NO_COSINE],
    ),
    products := Have(
        "So products are sums",
        Every([p, t], is_a_member(g(p, x) * g(t, x))),
        by=[sum_times_terms(length(p), p, t), COSINES(p), LENGTHS(p)],
    ),
    combinations := Have(
        "The frequency 0 gives linear combinations",
        Every([a, p, t], is_a_member(g(t, x) + a * g(p, x))),
        by=[wave_times_sum(a, 0, 0, p, t)],
    ),
    one := Have("It also gives the constant 1", is_a_member(Integer(1)), by=[one_more(1, 0, 0, empty), NO_COSINE]),
    algebra := Have("So the sums form an algebra", algebra_on(g, X), by=[one, combinations, products]),
    separation := Have(
        "A wave whose half period runs from y to x is −1 at x and 1 at y",
        SEPARATION,
        witness=[_SEPARATING, -inner(_SEPARATING, y)],
    ),
    single := Have(
        "That cosine is a sum",
        Every([x, y, w, c], Some(r, Ne(g(r, x), g(r, y))), when=[X(x), X(y), _OPPOSITE]),
        witness=[added(empty, 1, w, c)],
        by=[ONE_MORE_COSINE(1, w, c, empty), NO_COSINE],
    ),
    separating := Have("So the sums separate points", separates_points(g, X), by=[separation(x, y), single(x, y)]),
    cosine := Have("The cosine is Lipschitz", Every([s, t], Abs(cos(s) - cos(t)) <= Abs(s - t))),
    angle := Have(
        "Within δ, an angle changes by at most ‖w‖δ",
        Every([w, x, y, delta], Abs(inner(w, y) - inner(w, x)) <= norm(w) * delta, when=[_WITHIN_DELTA]),
    ),
    scaled := Have(
        "A factor scales a bound", Every([a, s, t, r], Abs(a * s - a * t) <= Abs(a) * r, when=[Abs(s - t) <= r])
    ),
    one_wave := Have(
        "A cosine changes no more than its angle",
        Every([p, k, x, y, delta], Abs(_wave_k(y) - _wave_k(x)) <= norm(v(p, k)) * delta, when=[_WITHIN_DELTA]),
        by=[cosine(inner(v(p, k), y) + b(p, k), inner(v(p, k), x) + b(p, k)), angle(v(p, k), x, y, delta)],
    ),
    each_term := Have(
        "That bounds the change of each term of a sum",
        Every(
            [p, x, y, delta, k],
            Abs(u(p, k) * _wave_k(y) - u(p, k) * _wave_k(x)) <= Abs(u(p, k)) * norm(v(p, k)) * delta,
            when=[_WITHIN_DELTA],
        ),
        by=[one_wave(p, k, x, y, delta), scaled(u(p, k), _wave_k(y), _wave_k(x), norm(v(p, k)) * delta)],
    ),
    all_terms := Have(
        "So a sum changes by at most Lδ, where L = Σ |u|‖v‖",
        Every(
            [p, x, delta, y],
            Abs(first_terms(length(p), y) - first_terms(length(p))) <= _LIPSCHITZ * delta,
            when=[_WITHIN_DELTA],
        ),
        by=[each_term(p, x, y, delta), LENGTHS(p)],
    ),
    constant := Have("Their Lipschitz constant L is not negative", Every(p, _LIPSCHITZ >= 0), by=[LENGTHS(p)]),
    near := Have(
        "So δ = ε/(L + 1) will do",
        Every([p, x, epsilon], Some(delta, Every(y, Abs(g(p, y) - g(p, x)) <= epsilon, when=[X(y), _WITHIN_DELTA]))),
        witness=[epsilon / (_LIPSCHITZ + 1)],
        by=[all_terms(p, x, epsilon / (_LIPSCHITZ + 1)), constant(p), COSINES(p), LENGTHS(p)],
    ),
    continuity := Have("Each sum is continuous", Every(p, continuous_on(Lambda(x, g(p, x)), X)), by=[near(p)]),
    STONE_WEIERSTRASS,
    Have(
        "So the sums come uniformly close to f",
        approximates(g, f, X),
        by=[STONE_WEIERSTRASS, compact(X), continuity, algebra, separating, continuous_on(f, X)],
    ),
]

# The float code, and its checks.

frequency, left, right = symbols("v x y", real=True)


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
    theorem=theorem,
    steps=steps,
    checks=[
        ForRandom(
            "The float code builds the product", WITHIN_ALLOWANCE, cases=generators(), measure=_product_at_a_point
        ),
        ForRandom("It builds the separating cosine", WITHIN_ALLOWANCE, cases=generators(), measure=_separation),
    ],
    false_variants=[
        Theorem(
            [NO_COSINE, compact(X), continuous_on(f, X)],
            approximates(g, f, X),
            title="A family to which no cosine can be added will do",
            model={X: AT_THE_ORIGIN[X], g: Lambda((p, x), 0), f: Lambda(x, 2), empty: 0},
        ),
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
