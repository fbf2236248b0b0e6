"""One hidden layer of any sigmoid, or of ReLU, comes within any ε of a continuous function on a compact set."""

from collections.abc import Iterator

from sympy import (
    Abs,
    And,
    Derivative,
    Eq,
    Expr,
    Function,
    Ge,
    Lambda,
    Max,
    Or,
    Piecewise,
    Rational,
    Sum,
    ceiling,
    cos,
    symbols,
)
from sympy.logic.boolalg import Boolean

from theorems import (
    Apply,
    Claim,
    Every,
    Exists,
    ForAll,
    ForEach,
    Have,
    Obtain,
    Some,
    Theorem,
    dirac,
    indicator,
    inner,
    integrable,
    integral,
    measures,
    norm,
    probability,
    vector_functions,
)
from theorems.approximation import families, staircase
from theorems.approximation.construction import cosine_approximation, replace_cosines, universal_network
from theorems.approximation.families import (
    ALL_SUMS_OF_COSINES,
    AT_THE_ORIGIN,
    COSINES,
    LENGTHS,
    a,
    c,
    first_terms,
    k,
    p,
    w,
    wave,
    x,
)
from theorems.approximation.interpolants import relu_interpolant
from theorems.approximation.universal_checks import BENCHMARK, CHECKS, FIGURES
from theorems.classical import analysis
from theorems.network import ACTIVATIONS, ShallowNetwork
from theorems.perceptrons.relu import RAMP
from theorems.proof.rounding import computed, exact, rationals
from theorems.proof.sources import PRINCE, peyre
from theorems.proof.steps import Instance, Step
from theorems.symbolic.activations import sigmoid
from theorems.symbolic.continuity import X, compact, continuous_between, continuous_on, g

__all__ = ["cosine_approximation", "relu_interpolant", "replace_cosines", "universal_network"]

e, r, s, y, z, theta, zero, lam, xi, curvature = symbols("e r s y z theta theta_0 lambda xi kappa", real=True)
epsilon, eta, h, K, K0, R, B, M = symbols("epsilon eta h K K_0 R B M", positive=True)
i, j, n, outputs, D = symbols("i j n d' D", integer=True)
m = symbols("m", integer=True, nonnegative=True)
f, N, alpha, offset, outer, bias, grown, q, t, beta = symbols("f N alpha offset U C grown q t beta", cls=Function)
width = Function("width", integer=True)
V = vector_functions("V")
rho = measures("rho")


def sigma(at: Expr) -> Expr:
    """A sigmoid made of two neurons with the activation α. With λ = 0 it is α itself."""
    return alpha(at) - lam * alpha(at - 1)


def at_output_i(value: Expr) -> Expr:
    """What output j gains if output i gains the value."""
    return indicator(Eq(j, i)) * value


# As with the sums of cosines, a real parameter θ names a list of weights, and no list is missing.
NETWORK = offset(theta, j) + Sum(
    outer(theta, k, j) * alpha(inner(V(theta, k), x) + bias(theta, k)), (k, 1, width(theta))
)
OUTPUTS = [j >= 1, j <= outputs]
NETWORKS = Every([theta, j, x], Eq(N(theta, j, x), NETWORK))
NO_NEURON = Every([j, x], Eq(N(zero, j, x), 0), when=[X(x)])
ONE_MORE_NEURON = Every(
    [i, e, a, w, c, theta, j, x],
    Eq(N(grown(theta, i, e, a, w, c), j, x), N(theta, j, x) + at_output_i(e + a * alpha(inner(w, x) + c))),
    when=[*OUTPUTS, X(x)],
)
CONTINUOUS = Every(j, continuous_on(Lambda(x, f(j, x)), X), when=OUTPUTS)

UNIFORMLY = Every(epsilon, Some(theta, Every([j, x], Abs(NETWORK - f(j, x)) <= epsilon, when=[*OUTPUTS, X(x)])))

_SQUARED_ERROR = indicator(X(x)) * (N(theta, j, x) - f(j, x)) ** 2
_HAS_A_MEAN, _MEAN_SQUARE = integrable(_SQUARED_ERROR, x, rho), integral(_SQUARED_ERROR, x, rho)
MEASURABLE = Every([theta, j], _HAS_A_MEAN, when=OUTPUTS)
_IN_THE_MEAN = Every(j, _MEAN_SQUARE <= epsilon**2, when=OUTPUTS)
IN_MEAN_SQUARE = Every(epsilon, Some(theta, _IN_THE_MEAN))

RELU_WILL_DO = sigmoid(RAMP)


def polyline(at: Expr) -> Expr:
    """A ReLU network with one input, and with its joints at the knots t."""
    return beta(0) + Sum(beta(k) * Max(at - t(k), 0), (k, 1, D))


_PIECE = [y < z, y <= s, s <= z]
_NO_KNOT_INSIDE = [D >= 0, Every(k, Or(t(k) <= y, t(k) >= z), when=[k >= 1, k <= D])]
_INTERPOLATES = [Eq(polyline(y), q(y)), Eq(polyline(z), q(z))]
_CURVATURE = Every(r, Abs(Derivative(q(r), r, 2)) <= M, when=[y <= r, r <= z])
CHORD_ERROR = h**2 * M / 8
INTERPOLATION = Every(
    [y, z, s, h, M],
    Abs(polyline(s) - q(s)) <= CHORD_ERROR,
    when=[*_PIECE, z - y <= h, *_NO_KNOT_INSIDE, *_INTERPOLATES, _CURVATURE],
)

theorem = Theorem(
    assume=[
        *ALL_SUMS_OF_COSINES,
        NETWORKS,
        NO_NEURON,
        ONE_MORE_NEURON,
        sigmoid(Lambda(z, sigma(z))),
        compact(X),
        CONTINUOUS,
        probability(rho),
        MEASURABLE,
    ],
    show=[UNIFORMLY, IN_MEAN_SQUARE, RELU_WILL_DO, INTERPOLATION],
    model={
        **AT_THE_ORIGIN,
        alpha: Lambda(z, Piecewise((1, z >= 0), (0, True))),
        lam: 0,
        outputs: 1,
        f: Lambda((j, x), 1),
        rho: dirac(0),
        N: Lambda((theta, j, x), theta),
        offset: Lambda((theta, j), theta),
        width: Lambda(theta, 0),
        zero: 0,
        q: Lambda(s, 0),
        D: 0,
        t: Lambda(k, 0),
        beta: Lambda(k, 0),
        grown: Lambda((theta, i, e, a, w, c), theta + indicator(Eq(i, 1)) * (e + a * indicator(c >= 0))),
    },
)


def _knot(index: Expr) -> Expr:
    """Of the grid on [−R, R] with n equal steps."""
    return -R + 2 * R * index / n


def _first_steps(count: Expr, at: Expr) -> Expr:
    return Sum((cos(_knot(k)) - cos(_knot(k - 1))) * sigma(K * (at - _knot(k))), (k, 1, count))


def _stairs(at: Expr) -> Expr:
    """The staircase for the cosine on that grid."""
    return cos(_knot(0)) + _first_steps(n, at)


def _can_add(value: Expr) -> Boolean:
    """Some network r is the network θ, with the value added to output i."""
    return Some(r, Every([j, x], Eq(N(r, j, x), N(theta, j, x) + at_output_i(value)), when=[*OUTPUTS, X(x)]))


def _can_nearly_add(value: Expr, error: Expr) -> Boolean:
    return Some(r, Every([j, x], Abs(N(r, j, x) - N(theta, j, x) - at_output_i(value)) <= error, when=[*OUTPUTS, X(x)]))


_ANGLE = inner(w, x) + c
_RISE = cos(_knot(m + 1)) - cos(_knot(m))
_WITH_THE_FIRST = grown(theta, i, e, a, w, c)
_REACH = norm(w) * B + Abs(c) + 1
_COUNT = ceiling(2 * R / h)
_SHARE = epsilon / (Abs(a) + 1)
_FINE = Every(s, Abs(_stairs(s) - cos(s)) <= eta, when=[-R <= s, s <= R])
_FINE_ENOUGH = [n >= 1, R >= _REACH, Abs(a) * eta <= epsilon, _FINE]
_CLOSE_TO_F = Every(x, Abs(g(p, x) - f(i, x)) <= epsilon, when=[X(x)])
_WITHIN_EPSILON = Every([j, x], Abs(N(theta, j, x) - f(j, x)) <= epsilon, when=[*OUTPUTS, X(x)])
_CHORD = q(y) + (q(z) - q(y)) / (z - y) * (s - y)

steps: list[Step] = [
    cosine := Have("The cosine is Lipschitz", Every([s, z], Abs(cos(z) - cos(s)) <= Abs(z - s))),
    near := Have(
        "So δ = ε will do",
        Every(
            [R, s, epsilon], Some(h, Every(z, Abs(cos(z) - cos(s)) <= epsilon, when=[-R <= z, z <= R, Abs(z - s) <= h]))
        ),
        witness=[epsilon],
        by=[cosine(s)],
    ),
    Have("It is continuous", Every(R, continuous_between(cos, -R, R)), by=[near(R)]),
    staircases := Apply(
        "Staircases on even grids close in on the cosine",
        "staircase",
        {
            staircase.q: cos,
            staircase.sigma: Lambda(z, sigma(z)),
            staircase.a: -R,
            staircase.b: R,
            staircase.t: Lambda((n, j), _knot(j)),
        },
        every=[R],
    ),
    count := Have(
        "With ⌈2R/h⌉ steps, the mesh is at most h",
        Every([R, h], And(Ge(_COUNT, 1, evaluate=False), 2 * R <= h * _COUNT)),
    ),
    enough_steps := Have(
        "So every mesh is that of some grid",
        Every(
            [R, eta, h, K0],
            Some([n, K], _FINE, when=[n >= 1]),
            when=[Every([n, K], _FINE, when=[n >= 1, 2 * R <= h * n, K >= K0])],
        ),
        witness=[_COUNT, K0],
        by=[count(R, h)],
    ),
    fine_grids := Have(
        "A fine and steep staircase is within η of the cosine",
        Every([R, eta], Some([h, K0], Every([n, K], _FINE, when=[n >= 1, 2 * R <= h * n, K >= K0]))),
        by=[staircases(R)],
    ),
    fine := Have(
        "So some staircase is within η of the cosine",
        Every([R, eta], Some([n, K], _FINE, when=[n >= 1])),
        by=[fine_grids(R, eta), enough_steps(R, eta)],
    ),
    one_step := Have(
        "Two neurons add a sigmoid of an angle",
        Every([i, e, a, w, c, theta], _can_add(e + a * sigma(_ANGLE))),
        witness=[grown(_WITH_THE_FIRST, i, 0, -lam * a, w, c - 1)],
        by=[ONE_MORE_NEURON(i, e, a, w, c, theta), ONE_MORE_NEURON(i, 0, -lam * a, w, c - 1, _WITH_THE_FIRST)],
    ),
    all_steps := Have(
        "A step in the angle is a sigmoid of another angle, so any number of steps can be added",
        Every([m, n, K, R, i, a, w, c, theta], _can_add(a * _first_steps(m, _ANGLE)), when=[n >= 1]),
        induction=m,
        by=[one_step(i, 0, a * _RISE, K * w, K * (c - _knot(m + 1)))],
    ),
    whole_staircase := Have(
        "So can a whole staircase",
        Every([n, K, R, i, a, w, c, theta], _can_add(a * _stairs(_ANGLE)), when=[n >= 1]),
        by=[
            all_steps(n, n, K, R, i, a, w, c, grown(theta, i, a * cos(_knot(0)), 0, 0, 0)),
            ONE_MORE_NEURON(i, a * cos(_knot(0)), 0, 0, 0, theta),
        ],
    ),
    radius := Obtain("The set lies in a ball", Some(B, Every(x, norm(x) <= B, when=[X(x)])), by=[compact(X)]),
    angles := Have(
        "So an angle stays in an interval",
        Every([R, w, c, x], And(-R <= _ANGLE, _ANGLE <= R), when=[X(x), R >= _REACH]),
        by=[radius],
    ),
    scaled := Have(
        "A factor scales an error",
        Every(
            [a, eta, epsilon, y, z], Abs(a * y - a * z) <= epsilon, when=[Abs(y - z) <= eta, Abs(a) * eta <= epsilon]
        ),
    ),
    on_the_set := Have(
        "So on the set, a times a fine staircase of the angle is within ε of a times its cosine",
        Every(
            [R, eta, epsilon, a, w, c, n, K, x],
            Abs(a * _stairs(_ANGLE) - a * wave(w, c)) <= epsilon,
            when=[X(x), *_FINE_ENOUGH],
        ),
        by=[angles(R, w, c, x), scaled(a, eta, epsilon, _stairs(_ANGLE), wave(w, c))],
    ),
    near_stairs := Have(
        "Adding that staircase nearly adds the cosine",
        Every([R, eta, epsilon, i, a, w, c, theta, n, K], _can_nearly_add(a * wave(w, c), epsilon), when=_FINE_ENOUGH),
        by=[whole_staircase(n, K, R, i, a, w, c, theta), on_the_set(R, eta, epsilon, a, w, c, n, K)],
    ),
    one_cosine := Have(
        "So a cosine can be added, within any ε",
        Every([epsilon, i, a, w, c, theta], _can_nearly_add(a * wave(w, c), epsilon)),
        by=[fine(_REACH, _SHARE), near_stairs(_REACH, _SHARE, epsilon, i, a, w, c, theta)],
    ),
    cosines := Have(
        "The errors of m cosines add up to at most mε",
        Every([m, epsilon, i, p, theta], _can_nearly_add(first_terms(m), m * epsilon)),
        induction=m,
        by=[one_cosine(epsilon, i, families.u(p, m + 1), families.v(p, m + 1), families.b(p, m + 1))],
    ),
    whole_sum := Have(
        "So a sum of cosines can be added, within any ε",
        Every([epsilon, i, theta, p], _can_nearly_add(g(p, x), epsilon)),
        by=[cosines(families.length(p), epsilon / (families.length(p) + 1), i, p, theta), COSINES(p), LENGTHS(p)],
    ),
    density := Apply(
        "Sums of cosines are dense",
        "cosine-algebra",
        {"f": Lambda(x, f(i, x))},
        every=[i],
        when=[i >= 1, i <= outputs],
    ),
    dense := Have(
        "One of them is within ε of each output of f",
        Every([i, epsilon], Some(p, _CLOSE_TO_F), when=[i >= 1, i <= outputs]),
        by=[density],
    ),
    two_stages := Have(
        "The errors of the two stages add up",
        Every([epsilon, i, theta, p], _can_nearly_add(f(i, x), 2 * epsilon), when=[_CLOSE_TO_F]),
        by=[whole_sum(epsilon, i, theta, p)],
    ),
    one_output := Have(
        "So an output of f can be added, within 2ε",
        Every([epsilon, i, theta], _can_nearly_add(f(i, x), 2 * epsilon), when=[i >= 1, i <= outputs]),
        by=[dense(i, epsilon), two_stages(epsilon, i, theta)],
    ),
    first_outputs := Have(
        "One after another, so can the first m outputs",
        Every(
            [m, epsilon],
            Some(
                r,
                Every([j, x], Abs(N(r, j, x) - indicator(j <= m) * f(j, x)) <= 2 * m * epsilon, when=[*OUTPUTS, X(x)]),
            ),
            when=[m <= Max(outputs, 0)],
        ),
        induction=m,
        by=[one_output(epsilon, m + 1), NO_NEURON],
    ),
    all_outputs := Have(
        "So some network is within ε of f",
        Every(epsilon, Some(theta, _WITHIN_EPSILON)),
        by=[first_outputs(Max(outputs, 0), epsilon / (2 * Abs(outputs) + 1))],
    ),
    Have("Written out, that is the theorem", UNIFORMLY, by=[all_outputs(epsilon), NETWORKS]),
    monotone := analysis.MEAN_OF_A_BOUNDED_FUNCTION.at(
        {"f": Lambda(x, _SQUARED_ERROR), "a": epsilon**2, "P": rho}, every=[epsilon, theta, j]
    ),
    squared := Have(
        "Its squared error is at most ε²",
        Every([epsilon, theta, j, x], _SQUARED_ERROR <= epsilon**2, when=[*OUTPUTS, _WITHIN_EPSILON]),
    ),
    mean := Have(
        "So is the mean of that",
        Every([epsilon, theta, j], _MEAN_SQUARE <= epsilon**2, when=[*OUTPUTS, _WITHIN_EPSILON]),
        by=[monotone(epsilon, theta, j), squared(epsilon, theta, j), probability(rho), MEASURABLE(theta, j)],
    ),
    Have("So the network is within ε in L²(ρ)", IN_MEAN_SQUARE, by=[all_outputs(epsilon), mean(epsilon)]),
    Apply("The difference of two ReLUs is a sigmoid", "relu"),
    straight := Have(
        "Between two knots, a ReLU network is its own chord",
        Every(
            [y, z, s],
            Eq((z - y) * polyline(s), (z - s) * polyline(y) + (s - y) * polyline(z)),
            when=[*_PIECE, *_NO_KNOT_INSIDE],
        ),
    ),
    remainder := analysis.CAUCHYS_REMAINDER.at({"q": q}),
    curved := Have(
        "The chord misses q by κ(s − y)(s − z)/2, where |κ| ≤ M",
        Every(
            [y, z, s, M],
            Some(curvature, Eq(q(s) - _CHORD, curvature * (s - y) * (s - z) / 2), when=[Abs(curvature) <= M]),
            when=[*_PIECE, _CURVATURE],
        ),
        by=[remainder(y, z, s)],
    ),
    half_way := Have(
        "The product of the distances to the ends is largest half way along",
        Every([y, z, s, h], And((s - y) * (z - s) >= 0, (s - y) * (z - s) <= h**2 / 4), when=[*_PIECE, z - y <= h]),
    ),
    product := Have(
        "Bounds on factors multiply",
        Every([curvature, M, r, e], Abs(curvature * r) <= M * e, when=[Abs(curvature) <= M, r >= 0, r <= e]),
    ),
    largest := Have(
        "So that miss is at most h²M/8",
        Every(
            [y, z, s, h, M, curvature],
            Abs(curvature * (s - y) * (s - z) / 2) <= CHORD_ERROR,
            when=[*_PIECE, z - y <= h, Abs(curvature) <= M],
        ),
        by=[half_way(y, z, s, h), product(curvature, M, (s - y) * (z - s), h**2 / 4)],
    ),
    Have(
        "So interpolation errs by at most h²M/8",
        INTERPOLATION,
        by=[straight(y, z, s), curved(y, z, s, M), largest(y, z, s, h, M)],
    ),
]

A, SLOPE = symbols("A B", nonnegative=True)


def _quadratic_misses_the_cube_by(at: Expr) -> Expr:
    return Abs(a + e * at + c * at**2 - at**3)


def _one_network() -> Iterator[Instance]:
    """A ReLU network with one input and two neurons, at the integers from −2 to 2."""
    slopes, biases, weights = (2, -1), (1, 3), (3, -5)
    network = ShallowNetwork([[slope] for slope in slopes], biases, weights, 7, ACTIVATIONS["relu"])
    written_out = NETWORK.subs(width(theta), 2).doit().replace(alpha, lambda at: Max(at, 0))
    for point in range(-2, 3):
        values = {offset(theta, j): 7}
        for at, (slope, constant, weight) in enumerate(zip(slopes, biases, weights, strict=True), start=1):
            values |= {inner(V(theta, at), x): slope * point, bias(theta, at): constant, outer(theta, at, j): weight}
        yield {computed: rationals(network([[point]])), exact: written_out.subs(values)}


claim = Claim(
    id="universal-approximation",
    title="One hidden layer approximates any continuous function on a compact set",
    source=f"{peyre('16.2')}; {PRINCE}",
    statement=r"""Let $f$ be continuous on a compact set $X$ in $\mathbb{R}^d$, with values in $\mathbb{R}^{d'}$. Let
        the activation $\alpha$ be any sigmoid, continuous or not, or ReLU: it is enough that
        $\sigma(z) = \alpha(z) - \lambda \alpha(z - 1)$ is a sigmoid for some $\lambda$. For each $\epsilon > 0$ some
        network with one hidden layer is within $\epsilon$ of $f$ uniformly, in every output. So it is in $L^2(\rho)$,
        for every probability measure $\rho$ on $X$ under which the squared errors have a mean.
        With one input, a ReLU network that interpolates a twice differentiable $q$ at its joints, on a grid of mesh
        $h$, errs by at most $h^2 \sup |q''| / 8$.""",
    argument=r"""A parameter $\theta$ names a network and $p$ a sum of cosines; all that is asked of these names is that
        no network or sum lacks one. Some sum $g$ of cosines is close to an output of $f$. On a compact set each angle
        $\langle w, x \rangle + c$ stays in an interval, where a staircase is within any $\eta$ of the cosine, and a
        step in that angle is two neurons in $x$. The errors of finitely many cosines, and then of finitely many
        outputs, add up to as little as we please. The ReLU interpolant is the chord on each piece, whose error is
        Cauchy's remainder.""",
    not_checked=[
        "That no rate of approximation holds for all continuous functions.",
        "That the squared errors, being bounded Borel functions, have a mean under every ρ.",
    ],
    theorem=theorem,
    steps=steps,
    checks=[ForEach("The theorem's network is the float code's", Eq(computed, exact), _one_network), *CHECKS],
    false_variants=[
        Theorem(
            [NO_NEURON, compact(X), CONTINUOUS],
            Every(epsilon, Some(theta, _WITHIN_EPSILON)),
            title="Networks that cannot grow will do",
            model={X: AT_THE_ORIGIN[X], N: Lambda((theta, j, x), 0), f: Lambda((j, x), 2), outputs: 1, zero: 0},
        ),
        Exists(
            "On all of ℝ some network, which is at most A + B|s|, stays within 1 of s²",
            s**2 - 1 <= A + SLOPE * Abs(s),
            given=[Eq(s, A + SLOPE + 2)],
        ),
        Exists(
            "With σ(z) = z² some network, which is a quadratic, is within 1/5 of s³ on [−1, 1]",
            And(*(_quadratic_misses_the_cube_by(Rational(half, 2)) <= Rational(1, 5) for half in (-2, -1, 1, 2))),
        ),
        ForAll(
            "ReLU interpolation errs by at most h²M/9",
            Abs(curvature * (s - y) * (s - z) / 2) <= CHORD_ERROR * 8 / 9,
            given=[*_PIECE, z - y <= h, Abs(curvature) <= M],
        ),
    ],
    figures=FIGURES,
    benchmark=BENCHMARK,
)
