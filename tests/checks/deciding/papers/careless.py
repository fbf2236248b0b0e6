"""Slips of an honest author. No `true-` claim may be refuted, and no other verified; the labels are model-labelled."""

from sympy import And, Eq, Function, Lambda, LambertW, Ne, Piecewise, Sum, Symbol, besselj, exp, log, oo, symbols

from theorems import (
    Cited,
    Claim,
    Every,
    Have,
    Obtain,
    Some,
    Theorem,
    differentiable,
    dirac,
    euclidean,
    gradient,
    indicator,
    integrable,
    integral,
    measures,
    minimises,
    norm,
    predicates,
    probability,
    vectors,
    volume,
)
from theorems.symbolic.calculus import has_derivative
from theorems.symbolic.convexity import differentiable_at, smooth_on

k = Symbol("k", integer=True)
real_k = Symbol("k", real=True)
c, r, t = symbols("c r t", real=True)
a = Function("a")
u, v, w, x = vectors("u v w x")
P, Q = measures("P Q")
C = predicates("C")
mass_at_zero = integral(indicator(Eq(norm(u), 0)), u, P)
wall = Piecewise((0, C(u)), (oo, True))
slope_is_v = Eq(gradient(a, x), v)
log_slope = gradient(Lambda(u, log(a(u))), v)
log_rule = Cited("The chain rule", Eq(log_slope, gradient(a, v) / a(v)), when=[a(v) > 0, differentiable(a)])


def claim(name, assume, show, *steps):
    return Claim(name, name.replace("-", " "), steps, theorem=Theorem(assume, show))


claims = [
    # Each citation is true under its condition, and each theorem false without it.
    claim("citation-loses-its-range", [], k**3 >= 0, Cited("Cubes", k**3 >= 0, every=k, when=[k >= 0])),
    claim("citation-loses-its-condition", [], Ne(c, 0), Cited("Inverses", Eq(c * (1 / c), 1), when=[Ne(c, 0)])),
    claim("instance-loses-the-condition", [], r**3 >= 0, Cited("Cubes", c**3 >= 0, when=[c >= 0]).at({c: r})),
    claim("range-binds-a-namesake", [], real_k**3 >= 0, Cited("Cubes", k**3 >= t).at({t: 0}, every=k, when=[k >= 0])),
    # A mass of zero, or two that cancel, make the zero measure.
    claim("true-no-mass", [Eq(c, 0)], Eq(integral(1 / norm(u), u, c * dirac(v)), 0)),
    claim("true-masses-cancel", [Eq(u, v)], Eq(integral(1 / norm(w), w, dirac(u) - dirac(v)), 0)),
    claim("true-no-masses", [Eq(c, 0)], Eq(integral(1 / norm(u), u, c * Sum(dirac(k * v), (k, 1, 2))), 0)),
    # A weight that holds the bound vector is meant as a density.
    claim("true-density", [], Eq(integral(1, u, norm(u) * dirac(v)), norm(v))),
    claim("density-keeps-a-mean-zero", [Eq(integral(a(u), u, P), 0)], Eq(integral(a(u), u, a(u) * P), 0)),
    # The wall is infinite outside C, so none of these says that C is the whole space.
    claim("constrained-minimiser-is-global", [minimises(w, Lambda(u, a(u) + wall))], minimises(w, a)),
    claim("cited-wall", [C(w)], C(v), Cited("Walls are high", Every(u, wall + 1 >= 1))),
    claim("instance-of-a-wall", [C(w)], C(v), Cited("Walls are high", Every(u, wall + c >= c)).at({c: 1})),
    # A gradient needs its function only near the point: a(u) = 1 - |u|^2 and v = 0.
    claim("gradient-of-a-logarithm", [norm(log_slope) <= 1], a(w) > 0),
    claim("gradient-of-a-quotient", [Eq(gradient(Lambda(u, 1 / a(u)), v), x)], Ne(a(w), 0)),
    claim("cited-gradient-of-a-logarithm", [a(v) > 0, differentiable(a)], a(w) > 0, log_rule),
    claim("instance-of-the-gradient-of-a-logarithm", [a(x) > 0, differentiable(a)], a(w) > 0, log_rule.at({v: x})),
    claim("logarithm-differentiable-at-a-point", [differentiable_at(Lambda(u, log(a(u))), v)], a(w) > 0),
    claim("barrier-smooth-on-a-set", [smooth_on(Lambda(u, -log(a(u))), 1, C), C(v)], a(w) > 0),
    # A named property is false where its definition has no value: a = norm, and an infinite measure.
    claim("kinks-are-null", [Eq(integral(indicator(~differentiable_at(a, u)), u, P), 0)], differentiable(a)),
    claim("no-probability-is-finite", [Eq(indicator(~probability(P)), 1)], integrable(1, u, P)),
    # A function that is given by its name has no bound x for a substitution to find.
    claim("true-value-beside-a-gradient", [slope_is_v], slope_is_v.subs(a(x), c)),
    claim("true-gradient-at-another-point", [Eq(gradient(a, 2 * u), v)], slope_is_v.subs(x, 2 * u)),
    claim("value-makes-a-function-constant", [Eq(a(x), c)], minimises(w, a).subs(a(x), c)),
    # A substitution for a family of measures reaches its members.
    claim("true-another-family", [probability(Q(k))], probability(P(k)).subs(P, Q)),
    claim("family-keeps-its-mean", [integral(a(u), u, P(k)) <= 1], (integral(a(u), u, P(k)) <= 1).subs(P, Q)),
    claim("infinite-variance", [probability(P), Eq(integral(norm(u) ** 2, u, P), oo) | (c > 0)], c > 0),
    # The series converges, but the integral of the size is infinite.
    claim("infinitely-many-masses", [], integral(1, u, Sum((-1) ** k / k * dirac(k * v), (k, 1, oo))) < 0),
    # Each Have holds of what the step before it names.
    claim(
        "true-obtained-out-of-reach",
        [r > 0],
        r >= 0,
        Obtain("Omega", Some(c, Eq(c, LambertW(1)), when=[c > 0])),
        Have("It is positive", c > 0),
    ),
    claim(
        "true-cited-out-of-reach",
        [r > 0],
        r >= 0,
        Cited("A value of Bessel's function", And(Eq(c, besselj(0, 1)), c > 0)),
        Have("It is positive", c > 0),
    ),
    claim(
        "true-obtained-under-an-old-name",
        [Some(c, a(c) > 1), a(c) < 5],
        Some(t, a(t) > 0),
        Obtain("Such a point", Some(c, a(c) > 1)),
        Have("The value there is positive", a(c) > 0),
    ),
    claim("true-obtained-without-some", [r > 0], r >= 0, Obtain("A larger one", And(Some(c, c > r), r > 0))),
    # SymPy writes the zero vector as 0.
    claim("true-measure-at-the-origin", [Every(u, probability(P(u)))], probability(P(v - v))),
    claim(
        "true-cited-measure-at-the-origin",
        [r > 0],
        r >= 0,
        Cited("A family of positive masses", Every(u, integral(1, v, P(u)) > t)).at({t: 0}),
        Have("At the origin", integral(1, v, P(0)) > 0),
    ),
    # A property can fail because something in its definition has no value.
    claim("true-norm-is-not-differentiable", [], ~differentiable(Lambda(u, norm(u)))),
    claim("true-kink-has-no-derivative", [], ~has_derivative(Lambda(t, abs(t)), 0, 0)),
    claim("every-function-is-differentiable", [~differentiable(a) | (c > 0)], c > 0),
    claim("differentiable-or-else", [differentiable(a) ^ (c > 0)], c <= 0),
    claim("no-probability-so-finite", [~probability(P)], integrable(1, u, P)),
    # The integrand has no value on a null set.
    claim("true-direction-is-integrable", [probability(P), Eq(mass_at_zero, 0)], integrable(u / norm(u), u, P)),
    claim("true-logarithm-is-integrable", [euclidean(1)], integrable(log(norm(u)) * exp(-(norm(u) ** 2)), u, volume)),
    # The function that is put in takes another number of arguments.
    claim("true-too-many-arguments", [r > 0], r >= 0, Cited("Squares", a(c, r) ** 2 >= 0).at({a: exp})),
    claim("true-too-few-arguments", [r > 0], r >= 0, Cited("Squares", a(c) ** 2 >= 0).at({a: besselj})),
    # These mean nothing, or nothing that the kernel can say.
    claim("gradient-of-a-vector", [], Eq(gradient(Lambda(u, 2 * u), v), v)),
    claim("exponential-of-a-vector", [], Eq(integral(exp(u), u, P), 0)),
    claim("product-of-vectors", [], C(u * v)),
    claim("integrable-statement", [], integrable(C(u), u, P)),
    claim("indicator-of-a-quantifier", [], Eq(indicator(Every(t, a(t) > 0)), 1)),
]
