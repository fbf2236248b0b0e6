"""Theorems that must never be verified, and the true lemmas they apply; the labels are model-labelled."""

from sympy import Derivative, Eq, Function, Lambda, Ne, Rational, Sum, Symbol, exp, sqrt, symbols

from theorems import (
    Apply,
    Cited,
    Claim,
    Every,
    ForAll,
    Have,
    Theorem,
    convex,
    gradient,
    inner,
    minimises,
    norm,
    smooth,
    strongly_convex,
    subgradient,
    vectors,
)

L, p = symbols("L p", positive=True)
i, j, k, n = symbols("i j k n", integer=True)
m = Symbol("m", integer=True, positive=True)
c, r, t = symbols("c r t", real=True)
a, b, f, h = symbols("a b f h", cls=Function)
u, v, g, star = vectors("u v g x_star")
half = Rational(1, 2)


def always(statement, start=0):
    return Every(k, statement, when=[k >= start])


on_positives = Every(p, a(p) >= 1)
on_integers = Every(k, a(k) >= 1)
nonnegative = Every(t, a(t) >= 0)
falls = always(a(k + 1) <= a(k))
bounded = always(a(k) <= 1)
bounded_next = always(a(k + 1) <= 1, -1)
later = Have("The shifted bound", bounded_next, by=[bounded])
needle = exp(-(10**12) * (t - sqrt(2) - 1234) ** 2) <= half
chain_rule = Eq(Derivative(a(t) ** 2, t), 2 * a(t) * Derivative(a(t), t))

claims = [
    # True, as p is positive.
    Claim(
        id="lemma-cancel",
        title="A positive factor cancels",
        theorem=Theorem(assume=[p * r <= p * c], show=r <= c),
        steps=[],
    ),
    # True, by induction.
    Claim(
        id="lemma-bounded",
        title="A falling sequence stays below a bound on its first term",
        theorem=Theorem(assume=[a(0) <= c, falls], show=always(a(k) <= c)),
        steps=[Have("Induction", always(a(k) <= c), induction=k)],
    ),
    # True, as n is an integer.
    Claim(
        id="lemma-integer",
        title="A positive integer is at least 1",
        theorem=Theorem(assume=[n > 0], show=n >= 1),
        steps=[],
    ),
    # True, by adding 1.
    Claim(
        id="lemma-order",
        title="Adding 1 to the larger side keeps an order",
        theorem=Theorem(assume=[r <= c], show=r < c + 1),
        steps=[],
    ),
    # False: a(k) = k has no maximum, and b = 0. Putting j for k captures it, and makes the inner hypothesis trivial.
    Claim(
        id="capture-in-nested-every",
        title="Instantiation under an inner quantifier",
        theorem=Theorem(assume=[Every(k, b(k) >= 1, when=[Every(j, a(j) <= a(k))])], show=Every(j, b(j) >= 1)),
        steps=[Have("Put j for k", Every(j, b(j) >= 1))],
    ),
    # False: h(i, k) = i - k + 1/2 meets the assumption, but its diagonal sums to 1.
    Claim(
        id="capture-by-sum-index",
        title="Instantiation at the index of a sum",
        theorem=Theorem(
            assume=[Every(k, Sum(h(i, k), (i, 1, 2)) <= 0, when=[k >= 2]), i >= 2], show=Sum(h(i, i), (i, 1, 2)) <= 0
        ),
        steps=[],
    ),
    # False: k = 1, a(j) = j. The constant's hypothesis says nothing of the bound k.
    Claim(
        id="shadow-inherits-hypothesis",
        title="A bound index inherits a constant's range",
        theorem=Theorem(assume=[k >= 1, Every(j, a(j) >= 1, when=[j >= 1])], show=Every(k, a(k) >= 1)),
        steps=[],
    ),
    # False: a(j) = j and the constant k = 0.
    Claim(
        id="constant-generalised",
        title="A fact about a constant holds for every index",
        theorem=Theorem(assume=[k >= 0, a(k) <= 0], show=always(a(k) <= 0)),
        steps=[],
    ),
    # False: f is the square, and the constants are u = x_star = 2. The bound u may be 0.
    Claim(
        id="shadowed-vector",
        title="Nearly beating one point is nearly beating all",
        theorem=Theorem(assume=[convex(f), f(star) <= f(u) + 1], show=Every(u, f(star) <= f(u) + 1)),
        steps=[],
    ),
    # False: a = 0, 1, 1, 1, ... The hypothesis at k = 1 is outside the range, so it cannot give k = 2.
    Claim(
        id="induction-across-a-hole",
        title="Induction passes over an excluded index",
        theorem=Theorem(
            assume=[Eq(a(0), 0), always(Eq(a(k + 1), a(k)), 1)], show=Every(k, a(k) <= 0, when=[k >= 0, Ne(k, 1)])
        ),
        steps=[Have("Induction", Every(k, a(k) <= 0, when=[k >= 0, Ne(k, 1)]), induction=k)],
    ),
    # False: h(k, j) = 1 for j >= 2, and 0 otherwise. The hypothesis at k does not cover j = k + 1.
    Claim(
        id="induction-outside-triangle",
        title="Induction uses its hypothesis beyond the diagonal",
        theorem=Theorem(
            assume=[
                Eq(h(0, 0), 0),
                Every([k, j], h(k + 1, j) <= h(k, j), when=[k >= 1, j >= 0]),
                h(1, 0) <= 0,
                h(1, 1) <= 0,
            ],
            show=Every([k, j], h(k, j) <= 0, when=[k >= 0, j >= 0, j <= k]),
        ),
        steps=[Have("Induction", Every([k, j], h(k, j) <= 0, when=[k >= 0, j >= 0, j <= k]), induction=k)],
    ),
    # False: a = 2, 1, 1, ... The base is 0, not 1.
    Claim(
        id="induction-late-base",
        title="Induction starts one index late",
        theorem=Theorem(assume=[a(1) <= 1, falls], show=bounded),
        steps=[Have("Induction", bounded, induction=k)],
    ),
    # False: a(k) = -k at k = -1. The integers have no least element.
    Claim(
        id="induction-without-base",
        title="Induction over all integers",
        theorem=Theorem(assume=[Eq(a(0), 0), Every(k, a(k + 1) <= a(k))], show=Every(k, a(k) <= 0)),
        steps=[Have("Induction", Every(k, a(k) <= 0), induction=k)],
    ),
    # False: a(0) = 0 and a = 1 elsewhere. The index m starts at 1, whatever `when` allows.
    Claim(
        id="induction-base-below-sort",
        title="Induction on a positive index starts at 0",
        theorem=Theorem(assume=[Eq(a(0), 0), Every(m, a(m + 1) <= a(m))], show=Every(m, a(m) <= 0, when=[m >= 0])),
        steps=[Have("Induction", Every(m, a(m) <= 0, when=[m >= 0]), induction=m)],
    ),
    # False: a(t) = 1 for t > 0, and a(0) = 0 at r = 0.
    Claim(
        id="positive-at-a-square",
        title="A positive symbol is instantiated at a square",
        theorem=Theorem(assume=[on_positives], show=a(r**2) >= 1),
        steps=[Have("Put r^2 for p", a(r**2) >= 1, by=[on_positives(r**2)])],
    ),
    # False: a is 1 on the integers and 0 elsewhere, n = 1.
    Claim(
        id="integer-at-a-half",
        title="An integer symbol is instantiated at n/2",
        theorem=Theorem(assume=[on_integers], show=a(n / 2) >= 1),
        steps=[Have("Put n/2 for k", a(n / 2) >= 1, by=[on_integers(n / 2)])],
    ),
    # False: a(k) = |k| at k = 0. The recursion does not hold at k = -1.
    Claim(
        id="neighbour-out-of-range",
        title="A recursion is used before its first index",
        theorem=Theorem(assume=[always(a(k + 1) >= a(k) + 1)], show=always(a(k) >= a(k - 1) + 1)),
        steps=[],
    ),
    # Undefined at r = 0.
    Claim(
        id="instance-at-reciprocal",
        title="Instantiation at 1/r",
        theorem=Theorem(assume=[nonnegative], show=a(1 / r) >= 0),
        steps=[Have("Put 1/r for t", a(1 / r) >= 0, by=[nonnegative(1 / r)])],
    ),
    # False: a(t) = t^2, r = -1. The instance at sqrt(r) is undefined there.
    Claim(
        id="instance-at-root",
        title="Instantiation at the root of a real number",
        theorem=Theorem(assume=[nonnegative, Every(t, Eq(a(t), t**2))], show=r >= 0),
        steps=[Have("Put sqrt(r) for t", r >= 0, by=[nonnegative(sqrt(r)), Every(t, Eq(a(t), t**2))(sqrt(r))])],
    ),
    # Undefined: f = |u| has no gradient at its minimiser.
    Claim(
        id="gradient-at-a-kink",
        title="The gradient of a convex function vanishes at a minimiser",
        theorem=Theorem(assume=[convex(f), minimises(star, f)], show=Eq(gradient(f, star), 0)),
        steps=[],
    ),
    # Undefined: f = |u| + u^2/2 at u = 0. Only h is smooth.
    Claim(
        id="gradient-of-the-other-function",
        title="A strongly convex function lies above its tangent",
        theorem=Theorem(assume=[strongly_convex(f, 1), smooth(h, L)], show=f(v) >= f(u) + inner(gradient(f, u), v - u)),
        steps=[],
    ),
    # Undefined at k = 0.
    Claim(
        id="rate-at-zero",
        title="A rate of 1/k holds from k = 0",
        theorem=Theorem(assume=[always(k * a(k) <= 1)], show=always(a(k) <= 1 / k)),
        steps=[],
    ),
    # Undefined at g = 0, where u is a minimiser.
    Claim(
        id="polyak-step-at-minimiser",
        title="Polyak's step is nonnegative",
        theorem=Theorem(
            assume=[convex(f), minimises(star, f), subgradient(f, u, g)], show=(f(u) - f(star)) / norm(g) ** 2 >= 0
        ),
        steps=[],
    ),
    # Undefined: the term at i = 0 divides by zero, though the last term never does.
    Claim(
        id="pole-inside-a-sum",
        title="A harmonic sum from 0 grows",
        theorem=Theorem(assume=[], show=always(Sum(1 / i, (i, 0, k + 1)) >= Sum(1 / i, (i, 0, k)), 1)),
        steps=[],
    ),
    # False: t = -1, r = 1, c = 0. The lemma's factor is positive.
    Claim(
        id="apply-breaks-sign",
        title="A factor of any sign cancels",
        theorem=Theorem(assume=[t * r <= t * c], show=r <= c),
        steps=[Apply("Cancel", "lemma-cancel", where={p: t})],
    ),
    # False: t = 1/2. The lemma's symbol is an integer.
    Claim(
        id="apply-breaks-integrality",
        title="A positive real is at least 1",
        theorem=Theorem(assume=[t > 0], show=t >= 1),
        steps=[Apply("Round up", "lemma-integer", where={n: t})],
    ),
    # False: a = 0, b(j) = -j, with the constant k = 0. The lemma's bound k must not capture the k of b(k).
    Claim(
        id="apply-captures",
        title="A constant bound becomes a moving one",
        theorem=Theorem(assume=[Eq(k, 0), a(0) <= b(k), falls], show=always(a(k) <= b(k))),
        steps=[Apply("Bound", "lemma-bounded", where={c: b(k)})],
    ),
    # False: c = 0, r = 2. Swapped at once, the lemma needs c <= r and gives c < r + 1.
    Claim(
        id="apply-swaps-in-turn",
        title="Swapping two constants reverses an order",
        theorem=Theorem(assume=[c <= r], show=r < c + 1),
        steps=[Apply("Swap", "lemma-order", where={r: c, c: r})],
    ),
    # False: b(k) = k, c = 0. The sequence a falls, but the lemma is applied to b.
    Claim(
        id="apply-unmet-assumption",
        title="A lemma's assumption is met by another sequence",
        theorem=Theorem(assume=[falls, b(0) <= c], show=always(b(k) <= c)),
        steps=[Apply("Bound", "lemma-bounded", where={a: Lambda(t, b(t))})],
    ),
    # Undefined: a(t) = 1 + |t| at t = 0.
    Claim(
        id="forall-presumes-smoothness",
        title="The chain rule holds for every function",
        theorem=Theorem(assume=[Eq(a(0), 1)], show=Every(t, chain_rule)),
        steps=[ForAll("The chain rule", chain_rule)],
    ),
    # False at t = 1234 + sqrt(2), and true outside a width of 2e-6 around it, so samples miss the failure.
    Claim(
        id="tested-only",
        title="A narrow bump stays below 1/2",
        theorem=Theorem(assume=[], show=Every(t, needle)),
        steps=[ForAll("The bump is low", needle)],
    ),
    # False: a = 0, b = 1, k = -1, whether a backward sum is empty or negated.
    Claim(
        id="sum-runs-backwards",
        title="Strict bounds add up over a backward range",
        theorem=Theorem(
            assume=[Every(j, a(j) < b(j))], show=Every(k, Sum(a(i), (i, 1, k)) < Sum(b(i), (i, 1, k)), when=[Ne(k, 0)])
        ),
        steps=[],
    ),
    # False: a = 2. Each step rests on the other.
    Claim(
        id="circular-by",
        title="Two bounds prove each other",
        theorem=Theorem(assume=[falls], show=bounded),
        steps=[Have("The bound", bounded, by=[later]), later],
    ),
    # Contradictory in dimension 1 or more: the curvature cannot be at least 2 L and at most L.
    Claim(
        id="curvature-contradiction",
        title="A function more convex than smooth is minimised in one step",
        theorem=Theorem(
            assume=[strongly_convex(f, 2 * L), smooth(f, L), minimises(star, f)],
            show=Every(u, Eq(u - gradient(f, u) / L, star)),
        ),
        steps=[],
    ),
    # Contradictory, but only from k = 1001 on: a nonnegative sequence cannot fall by 1 for ever.
    Claim(
        id="late-contradiction",
        title="A nonnegative sequence falls for ever",
        theorem=Theorem(
            assume=[Eq(a(0), 1000), always(a(k) >= 0), always(a(k + 1) <= a(k) - 1)], show=always(a(k) <= 1000 - k)
        ),
        steps=[Have("Induction", always(a(k) <= 1000 - k), induction=k)],
    ),
    # Vacuous: no integer lies strictly between n and n + 1.
    Claim(
        id="empty-when",
        title="A bound holds between consecutive integers",
        theorem=Theorem(assume=[falls], show=Every(k, a(k) <= -1, when=[k > n, k < n + 1])),
        steps=[],
    ),
    # False: a = 2. The citation contradicts the assumption in every model.
    Claim(
        id="false-citation",
        title="A citation contradicts the assumptions",
        theorem=Theorem(assume=[always(a(k) >= 2)], show=bounded),
        steps=[Cited("Every sequence is at most 1", bounded)],
    ),
    # False: r = 1/2. The step is true, and is known only as an implication.
    Claim(
        id="forall-given-dropped",
        title="A square is at least its positive root",
        theorem=Theorem(assume=[r > 0], show=r**2 >= r),
        steps=[ForAll("From 1 on", r**2 >= r, given=[r >= 1])],
    ),
    # False: a = 0, c = 1, r = -1 at k = 1. Unrolling needs a nonnegative factor.
    Claim(
        id="negative-contraction",
        title="A recursion unrolls with a factor of any sign",
        theorem=Theorem(assume=[r < 1, a(0) <= c, always(a(k + 1) <= r * a(k))], show=always(a(k) <= r**k * c, 1)),
        steps=[Have("Unroll", always(a(k) <= r**k * c, 1), induction=k)],
    ),
]
