"""False theorems of first-order optimisation, each with a counter-model; the labels are model-labelled."""

from first_order import (
    C,
    D,
    F,
    G,
    L,
    P,
    a,
    always,
    b,
    bounded_subgradients,
    c,
    constrained_minimum,
    descent,
    dist,
    eta,
    extragradient,
    f,
    forward_step,
    frank_wolfe,
    gap,
    grad,
    h,
    halpern,
    heavy_ball,
    i,
    k,
    lipschitz_operator,
    momentum,
    monotone,
    mu,
    nonexpansive,
    online_descent,
    picard,
    projected_gradient,
    projection,
    proximal_gradient_step,
    proximal_step,
    regret,
    residual,
    rho,
    smooth_convex,
    smooth_strongly_convex,
    sq,
    star,
    subgradient_step,
    u,
    v,
    x,
    y,
)
from sympy import Eq, Sum

from theorems import (
    Claim,
    Every,
    Have,
    Theorem,
    convex,
    inner,
    minimises,
    norm,
    smooth,
)

claims = [
    # L = 1, f Huber with slope 1/7, x(0) = 1: gap(3) = 1/14 > 1/18.
    Claim(
        id="gd-accelerated-rate",
        title="Gradient descent closes the gap like 1/k^2",
        theorem=Theorem(assume=[*smooth_convex, descent(1 / L)], show=always(gap(k) <= L * dist(0) / (2 * k**2), 1)),
        steps=[],
    ),
    # L = D = 1, f Huber with slope 1/3, u = 1, v = 2/3: the gap is 1/6. No quadratic exceeds 2/27.
    Claim(
        id="gd-one-step-constant",
        title="One gradient step leaves a gap of at most L R^2 / 8",
        theorem=Theorem(
            assume=[*smooth_convex, Eq(v, u - grad(u) / L), norm(u - star) <= D], show=f(v) - f(star) <= L * D**2 / 8
        ),
        steps=[],
    ),
    # L = 1, eta = 3, f = u^2/2, x(k) = (-2)^k.
    Claim(
        id="gd-long-step",
        title="Every step below 4/L lowers the value",
        theorem=Theorem(assume=[*smooth_convex, eta * L < 4, descent(eta)], show=always(gap(k + 1) <= gap(k))),
        steps=[],
    ),
    # L = 1, mu = 1/2, f = u^2/8, x(k) = (3/4)^k: dist(1) = 9/16 > 1/2.
    Claim(
        id="gd-strong-convexity-dropped",
        title="Gradient descent converges linearly on convex functions",
        theorem=Theorem(
            assume=[*smooth_convex, mu < L, descent(1 / L)], show=always(dist(k) <= (1 - mu / L) ** k * dist(0))
        ),
        steps=[],
    ),
    # L = 1, mu = 1/2, f = u^2/2, x(0) = 1: at k = 0 it says 1 <= 1/2.
    Claim(
        id="gd-exponent-off-by-one",
        title="The linear rate holds with the exponent k + 1",
        theorem=Theorem(
            assume=[*smooth_strongly_convex, descent(1 / L)], show=always(dist(k) <= (1 - mu / L) ** (k + 1) * dist(0))
        ),
        steps=[],
    ),
    # L = 1, mu = 1/4, f = u^2/8, x(k) = (3/4)^k: the gap shrinks by 9/16 > 1/2.
    Claim(
        id="pl-doubled-rate",
        title="The Polyak-Lojasiewicz inequality gives the factor 1 - 2 mu/L",
        theorem=Theorem(
            assume=[
                smooth(f, L),
                minimises(star, f),
                2 * mu < L,
                Every(u, sq(grad(u)) >= 2 * mu * (f(u) - f(star))),
                descent(1 / L),
            ],
            show=always(gap(k) <= (1 - 2 * mu / L) ** k * gap(0)),
        ),
        steps=[],
    ),
    # L = 1, f = u^2/2, x = 1, 0, 0, ...: the sum is 1 > 1/2. The first step loses a factor 2.
    Claim(
        id="gd-nonconvex-constant",
        title="The squared gradients sum to at most L times the first gap",
        theorem=Theorem(
            assume=[smooth(f, L), minimises(star, f), descent(1 / L)],
            show=always(Sum(sq(grad(x(i))), (i, 0, k)) <= L * gap(0)),
        ),
        steps=[
            Have("Sufficient decrease", always(gap(k + 1) <= gap(k) - sq(grad(x(k))) / L)),
            Have("Telescope", always(Sum(sq(grad(x(i))), (i, 0, k)) <= L * (gap(0) - gap(k + 1))), induction=k),
        ],
    ),
    # eta = G = 1, f = |u|, x alternates between 1/4 and -3/4.
    Claim(
        id="subgradient-descends",
        title="The subgradient method never raises the value",
        theorem=Theorem(
            assume=[*bounded_subgradients, minimises(star, f), subgradient_step], show=always(gap(k + 1) <= gap(k))
        ),
        steps=[],
    ),
    # eta = G = 1, f = |u|, x alternates between 1/4 and -3/4: gap(1) = 3/4 > 1/64 + 1/2.
    Claim(
        id="subgradient-last-iterate",
        title="The last iterate meets the bound of the mean gap",
        theorem=Theorem(
            assume=[*bounded_subgradients, minimises(star, f), subgradient_step],
            show=always(gap(k) <= dist(0) / (2 * eta * (k + 1)) + eta * G**2 / 2),
        ),
        steps=[],
    ),
    # eta = G = 1, f = |u|, x(k) = (-1)^k / 2: at k = 1 it says 2 <= 1/4 + 1. The second step counts k terms for k + 1.
    Claim(
        id="subgradient-miscounted-sum",
        title="The gaps up to k cost only k squared steps",
        theorem=Theorem(
            assume=[*bounded_subgradients, minimises(star, f), subgradient_step],
            show=always(2 * eta * Sum(gap(i), (i, 0, k)) <= dist(0) + k * eta**2 * G**2, 1),
        ),
        steps=[
            Have("One step", always(dist(k + 1) <= dist(k) - 2 * eta * gap(k) + eta**2 * G**2)),
            Have(
                "Telescope",
                always(2 * eta * Sum(gap(i), (i, 0, k)) + dist(k + 1) <= dist(0) + k * eta**2 * G**2),
                induction=k,
            ),
        ],
    ),
    # eta = 1, f = |u|, x = 2, 1, 0, 0, ...: gap(1) = 1 > 1/2.
    Claim(
        id="proximal-point-constant",
        title="The proximal point method has a gap of at most R^2 / (8 eta k)",
        theorem=Theorem(
            assume=[convex(f), minimises(star, f), proximal_step], show=always(gap(k) <= dist(0) / (8 * eta * k), 1)
        ),
        steps=[],
    ),
    # L = 1, f = (u - 1)^2/2, h = |u|, x = 1, 0, 0, ...: f rises from 0 to 1/2.
    Claim(
        id="proximal-gradient-smooth-part",
        title="The proximal gradient method never raises the smooth part",
        theorem=Theorem(
            assume=[convex(f), convex(h), smooth(f, L), proximal_gradient_step], show=always(f(x(k + 1)) <= f(x(k)))
        ),
        steps=[],
    ),
    # C = [-1, 1], u = v = 2: it says 1 <= 0.
    Claim(
        id="projection-infeasible-point",
        title="Projecting brings a point closer to every other",
        theorem=Theorem(assume=[*projection], show=Every([u, v], norm(P(u) - v) <= norm(u - v))),
        steps=[],
    ),
    # L = 1, C = [-1, 1], f = (u - 2)^2/2, x(k) = 1: the gradient is -1 and nothing moves.
    Claim(
        id="projected-gradient-decrease",
        title="A projected step gains as much as a free step",
        theorem=Theorem(
            assume=[convex(f), smooth(f, L), *projection, *projected_gradient],
            show=always(f(x(k + 1)) <= f(x(k)) - sq(grad(x(k))) / (2 * L)),
        ),
        steps=[],
    ),
    # L = 1, f = u^2/4, x(0) = 1: x(5) = -6/512 and x(6) = -7/512.
    Claim(
        id="nesterov-monotone",
        title="Nesterov's method never raises the value",
        theorem=Theorem(
            assume=[*smooth_convex, *momentum, always(Eq(x(k + 1), y(k) - grad(y(k)) / L))],
            show=always(gap(k + 1) <= gap(k)),
        ),
        steps=[],
    ),
    # L = eta = 1, beta = 1/4, f = u^2/2, x = 1, 1, 0, -1/4, ...
    Claim(
        id="heavy-ball-monotone",
        title="The heavy ball never raises the value",
        theorem=Theorem(assume=[*smooth_convex, *heavy_ball], show=always(gap(k + 1) <= gap(k))),
        steps=[],
    ),
    # L = 1, D = 2, C = [-1, 1], f = (u + 3)^2/2, x(0) = 1, s(k) = -1: gap(0) = 6 > 4.
    Claim(
        id="frank-wolfe-from-zero",
        title="The rate of Frank-Wolfe holds from k = 0",
        theorem=Theorem(
            assume=[convex(f), smooth(f, L), *constrained_minimum, *frank_wolfe],
            show=always(gap(k) <= 2 * L * D**2 / (k + 2)),
        ),
        steps=[],
    ),
    # T(u) = -u, x(k) = (-1)^k: the squared residual is always 4.
    Claim(
        id="picard-without-averaging",
        title="The residual of a nonexpansive iteration falls without averaging",
        theorem=Theorem(assume=[*nonexpansive, picard], show=always(sq(residual(k)) <= 4 * dist(0) / (k + 1))),
        steps=[],
    ),
    # T(u) = -u, x = 1, 0, 1/3, ...: at k = 2 it says 4/9 <= 2/9.
    Claim(
        id="halpern-constant",
        title="The squared residual of Halpern's iteration is at most 2 R^2 / (k + 1)^2",
        theorem=Theorem(assume=[*nonexpansive, halpern], show=always(sq(residual(k)) <= 2 * dist(0) / (k + 1) ** 2, 1)),
        steps=[],
    ),
    # L = 1, eta = 1/2, F a quarter turn: dist grows by the factor 5/4. The first step holds for gradients only.
    Claim(
        id="forward-monotone",
        title="The forward method is stable for a monotone operator",
        theorem=Theorem(
            assume=[monotone, *lipschitz_operator, eta * L < 1, forward_step], show=always(dist(k + 1) <= dist(k))
        ),
        steps=[Have("Co-coercivity", always(L * inner(F(x(k)), x(k) - star) >= sq(F(x(k)))))],
    ),
    # L = 1, eta = 3/2, F(u) = u: x(k + 1) = 7 x(k) / 4.
    Claim(
        id="extragradient-long-step",
        title="The extragradient method is stable for every step below 2/L",
        theorem=Theorem(
            assume=[monotone, *lipschitz_operator, eta * L < 2, *extragradient], show=always(dist(k + 1) <= dist(k))
        ),
        steps=[],
    ),
    # eta = G = 1, C = [-1, 1], loss(k, u) = u, x = 0, -1, -1, ...: against u = -1 the first regret is 1 > 3/4.
    Claim(
        id="online-regret-constant",
        title="The regret of online gradient descent grows by eta G^2 / 4 a round",
        theorem=Theorem(
            assume=[*online_descent],
            show=Every([k, u], regret(0) <= sq(x(0) - u) / (2 * eta) + eta * G**2 * (k + 1) / 4, when=[k >= 0, C(u)]),
        ),
        steps=[],
    ),
    # c = 1, a(k) = (1 + 1/2 + ... + 1/k) / k meets the recursion with equality: a(2) = 3/4 > 1/2.
    Claim(
        id="chung-critical",
        title="Chung's recursion falls like 1/k at the critical coefficient",
        theorem=Theorem(
            assume=[a(1) <= c, always(a(k + 1) <= (1 - 1 / (k + 1)) * a(k) + c / (k + 1) ** 2, 1)],
            show=always(a(k) <= c / k, 1),
        ),
        steps=[],
    ),
    # rho = 1/2, b = 1, a(k) = 2 - 2^(1 - k): a(2) = 3/2 > 1. The noise accumulates.
    Claim(
        id="noise-floor",
        title="A noisy contraction falls to the noise of one step",
        theorem=Theorem(
            assume=[rho < 1, always(a(k) >= 0), always(a(k + 1) <= rho * a(k) + b)],
            show=always(a(k) <= rho**k * a(0) + b),
        ),
        steps=[Have("Unroll", always(a(k) <= rho**k * a(0) + b), induction=k)],
    ),
]
