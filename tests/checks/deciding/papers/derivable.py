"""True theorems of first-order optimisation, with a paper's steps; the labels are model-labelled."""

from first_order import (
    C,
    D,
    F,
    G,
    L,
    P,
    T,
    a,
    always,
    b,
    beta,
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
    g,
    gap,
    grad,
    h,
    halpern,
    heavy_ball,
    i,
    k,
    lipschitz_operator,
    loss,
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
    q,
    regret,
    residual,
    rho,
    s,
    smooth_convex,
    smooth_strongly_convex,
    sq,
    star,
    step,
    subgradient_step,
    t,
    theta,
    u,
    v,
    x,
    y,
    z,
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
    strongly_convex,
    subgradient,
)

composite = [convex(h), smooth(f, L), Every(u, f(star) + h(star) <= f(u) + h(u))]
heavy_ball_decrease = (1 - beta) / eta - L / 2


def total_gap(index):
    return gap(index) + h(x(index)) - h(star)


def fista_distance(index):
    return sq((index + 2) * y(index) / 2 - index * x(index) / 2 - star)


def nesterov_energy(index):
    return gap(index) + q**2 * L / 2 * sq(z(index) - star)


def heavy_ball_energy(index):
    return gap(index) + beta / (2 * eta) * sq(x(index) - x(index - 1))


def extrapolated(index):
    return x(index) + index * (x(index) - x(index - 1))


claims = [
    Claim(
        id="gd-convex",
        title="Gradient descent with a step of at most 1/L closes the gap like 1/k",
        theorem=Theorem(
            assume=[*smooth_convex, eta * L <= 1, descent(eta)], show=always(gap(k) <= dist(0) / (2 * eta * k), 1)
        ),
        steps=[
            Have("The value never rises", always(gap(k + 1) <= gap(k))),
            Have("One step", always(2 * eta * gap(k + 1) <= dist(k) - dist(k + 1))),
            Have("The energy is bounded", always(2 * eta * k * gap(k) + dist(k) <= dist(0)), induction=k),
        ],
    ),
    Claim(
        id="gd-bounded-iterates",
        title="With a step of at most 2/L the iterates stay in the first ball",
        theorem=Theorem(
            assume=[*smooth_convex, eta * L <= 2, descent(eta)], show=always(norm(x(k) - star) <= norm(x(0) - star))
        ),
        steps=[
            Have("Co-coercivity", always(inner(grad(x(k)), x(k) - star) >= sq(grad(x(k))) / L)),
            Have("The distance never rises", always(dist(k + 1) <= dist(k))),
            Have("Unroll", always(dist(k) <= dist(0)), induction=k),
        ],
    ),
    Claim(
        id="gd-strongly-convex",
        title="Gradient descent converges linearly under strong convexity",
        theorem=Theorem(
            assume=[*smooth_strongly_convex, descent(1 / L)], show=always(dist(k) <= (1 - mu / L) ** k * dist(0))
        ),
        steps=[
            Have("One step contracts", always(dist(k + 1) <= (1 - mu / L) * dist(k))),
            Have("Unroll", always(dist(k) <= (1 - mu / L) ** k * dist(0)), induction=k),
        ],
    ),
    Claim(
        id="gd-optimal-step",
        title="The step 2/(L + mu) contracts by (L - mu)/(L + mu)",
        theorem=Theorem(
            assume=[*smooth_strongly_convex, descent(2 / (L + mu))],
            show=always(dist(k) <= ((L - mu) / (L + mu)) ** (2 * k) * dist(0)),
        ),
        steps=[
            Have(
                "Strong co-coercivity",
                always((L + mu) * inner(grad(x(k)), x(k) - star) >= mu * L * dist(k) + sq(grad(x(k)))),
            ),
            Have("One step contracts", always(dist(k + 1) <= ((L - mu) / (L + mu)) ** 2 * dist(k))),
            Have("Unroll", always(dist(k) <= ((L - mu) / (L + mu)) ** (2 * k) * dist(0)), induction=k),
        ],
    ),
    Claim(
        id="gd-polyak-lojasiewicz",
        title="The Polyak-Lojasiewicz inequality gives a linear rate without convexity",
        theorem=Theorem(
            assume=[
                smooth(f, L),
                minimises(star, f),
                mu < L,
                Every(u, sq(grad(u)) >= 2 * mu * (f(u) - f(star))),
                descent(1 / L),
            ],
            show=always(gap(k) <= (1 - mu / L) ** k * gap(0)),
        ),
        steps=[
            Have("Sufficient decrease", always(gap(k + 1) <= gap(k) - sq(grad(x(k))) / (2 * L))),
            Have("One step contracts", always(gap(k + 1) <= (1 - mu / L) * gap(k))),
            Have("Unroll", always(gap(k) <= (1 - mu / L) ** k * gap(0)), induction=k),
        ],
    ),
    Claim(
        id="gd-nonconvex",
        title="The squared gradients are summable for every step below 2/L",
        theorem=Theorem(
            assume=[smooth(f, L), Every(u, f(u) >= t), eta * L < 2, descent(eta)],
            show=always(Sum(sq(grad(x(i))), (i, 0, k)) <= (f(x(0)) - t) / (eta * (1 - L * eta / 2))),
        ),
        steps=[
            Have("Sufficient decrease", always(f(x(k + 1)) <= f(x(k)) - eta * (1 - L * eta / 2) * sq(grad(x(k))))),
            Have(
                "Telescope",
                always(eta * (1 - L * eta / 2) * Sum(sq(grad(x(i))), (i, 0, k)) <= f(x(0)) - f(x(k + 1))),
                induction=k,
            ),
        ],
    ),
    # Drori and Teboulle's bound: add the co-coercivity inequalities of the pairs (0, 1), (*, 0) and (*, 1).
    Claim(
        id="gd-tight-one-step",
        title="One gradient step leaves a gap of at most L R^2 / 6",
        theorem=Theorem(
            assume=[*smooth_convex, Eq(v, u - grad(u) / L), norm(u - star) <= D], show=f(v) - f(star) <= L * D**2 / 6
        ),
        steps=[Have("Three co-coercivity inequalities", f(v) - f(star) <= L * sq(u - star) / 6)],
    ),
    Claim(
        id="gd-gradient-norm",
        title="The gradient norm never rises for a step of at most 2/L",
        theorem=Theorem(
            assume=[convex(f), smooth(f, L), eta * L <= 2, descent(eta)],
            show=always(norm(grad(x(k + 1))) <= norm(grad(x(k)))),
        ),
        steps=[
            Have(
                "Co-coercivity",
                always(L * inner(grad(x(k + 1)) - grad(x(k)), x(k + 1) - x(k)) >= sq(grad(x(k + 1)) - grad(x(k)))),
            )
        ],
    ),
    Claim(
        id="proximal-point",
        title="The proximal point method closes the gap like 1/k",
        theorem=Theorem(
            assume=[convex(f), minimises(star, f), proximal_step], show=always(gap(k) <= dist(0) / (2 * eta * k), 1)
        ),
        steps=[
            Have("The value never rises", always(gap(k + 1) <= gap(k))),
            Have("One step", always(2 * eta * gap(k + 1) <= dist(k) - dist(k + 1))),
            Have("The energy is bounded", always(2 * eta * k * gap(k) + dist(k) <= dist(0)), induction=k),
        ],
    ),
    Claim(
        id="proximal-point-strongly-convex",
        title="The proximal point method converges linearly for every step",
        theorem=Theorem(
            assume=[strongly_convex(f, mu), minimises(star, f), proximal_step],
            show=always(dist(k) <= dist(0) / (1 + eta * mu) ** (2 * k)),
        ),
        steps=[
            Have("Strong monotonicity", always(inner(x(k) - x(k + 1), x(k + 1) - star) >= eta * mu * dist(k + 1))),
            Have("One step contracts", always((1 + eta * mu) ** 2 * dist(k + 1) <= dist(k))),
            Have("Unroll", always(dist(k) <= dist(0) / (1 + eta * mu) ** (2 * k)), induction=k),
        ],
    ),
    Claim(
        id="prox-nonexpansive",
        title="The proximal map is nonexpansive",
        theorem=Theorem(
            assume=[convex(h), Every(u, subgradient(h, P(u), (u - P(u)) / eta))],
            show=Every([u, v], norm(P(u) - P(v)) <= norm(u - v)),
        ),
        steps=[Have("It is firmly nonexpansive", Every([u, v], sq(P(u) - P(v)) <= inner(P(u) - P(v), u - v)))],
    ),
    Claim(
        id="proximal-gradient",
        title="The proximal gradient method closes the gap like 1/k",
        theorem=Theorem(
            assume=[convex(f), *composite, proximal_gradient_step],
            show=always(total_gap(k) <= L * dist(0) / (2 * k), 1),
        ),
        steps=[
            Have(
                "The three-point inequality",
                Every(
                    [k, u],
                    f(x(k + 1)) + h(x(k + 1)) <= f(u) + h(u) + L / 2 * (sq(x(k) - u) - sq(x(k + 1) - u)),
                    when=[k >= 0],
                ),
            ),
            Have("The value never rises", always(total_gap(k + 1) <= total_gap(k))),
            Have("The energy is bounded", always(k * total_gap(k) + L / 2 * dist(k) <= L / 2 * dist(0)), induction=k),
        ],
    ),
    Claim(
        id="proximal-gradient-strongly-convex",
        title="The proximal gradient method converges linearly under strong convexity",
        theorem=Theorem(
            assume=[strongly_convex(f, mu), mu < L, *composite, proximal_gradient_step],
            show=always(dist(k) <= (1 - mu / L) ** k * dist(0)),
        ),
        steps=[
            Have("One step", always(total_gap(k + 1) <= (L - mu) / 2 * dist(k) - L / 2 * dist(k + 1))),
            Have("One step contracts", always(dist(k + 1) <= (1 - mu / L) * dist(k))),
            Have("Unroll", always(dist(k) <= (1 - mu / L) ** k * dist(0)), induction=k),
        ],
    ),
    Claim(
        id="projection-nonexpansive",
        title="A projection is nonexpansive and fixes its set",
        theorem=Theorem(
            assume=[*projection],
            show=[Every([u, v], norm(P(u) - P(v)) <= norm(u - v)), Every(u, Eq(P(u), u), when=[C(u)])],
        ),
        steps=[Have("It is firmly nonexpansive", Every([u, v], sq(P(u) - P(v)) <= inner(P(u) - P(v), u - v)))],
    ),
    Claim(
        id="projected-gradient",
        title="The projected gradient method closes the gap like 1/k",
        theorem=Theorem(
            assume=[convex(f), smooth(f, L), *projection, *constrained_minimum, *projected_gradient],
            show=always(gap(k) <= L * dist(0) / (2 * k), 1),
        ),
        steps=[
            Have("The iterates are feasible", always(C(x(k))), induction=k),
            Have("The value never rises", always(gap(k + 1) <= gap(k))),
            Have("One step", always(gap(k + 1) <= L / 2 * (dist(k) - dist(k + 1)))),
            Have("The energy is bounded", always(k * gap(k) + L / 2 * dist(k) <= L / 2 * dist(0)), induction=k),
        ],
    ),
    Claim(
        id="subgradient-constant-step",
        title="The mean gap of the subgradient method with a constant step",
        theorem=Theorem(
            assume=[*bounded_subgradients, minimises(star, f), subgradient_step],
            show=always(Sum(gap(i), (i, 0, k)) / (k + 1) <= dist(0) / (2 * eta * (k + 1)) + eta * G**2 / 2),
        ),
        steps=[
            Have("One step", always(dist(k + 1) <= dist(k) - 2 * eta * gap(k) + eta**2 * G**2)),
            Have(
                "Telescope",
                always(2 * eta * Sum(gap(i), (i, 0, k)) + dist(k + 1) <= dist(0) + (k + 1) * eta**2 * G**2),
                induction=k,
            ),
        ],
    ),
    Claim(
        id="projected-subgradient-varying-steps",
        title="The weighted gaps of the projected subgradient method",
        theorem=Theorem(
            assume=[
                *bounded_subgradients,
                *projection,
                *constrained_minimum,
                always(step(k) > 0),
                always(Eq(x(k + 1), P(x(k) - step(k) * g(k)))),
            ],
            show=always(2 * Sum(step(i) * gap(i), (i, 0, k)) <= dist(0) + G**2 * Sum(step(i) ** 2, (i, 0, k))),
        ),
        steps=[
            Have("Projecting brings the point closer", Every(u, sq(P(u) - star) <= sq(u - star))),
            Have("One step", always(dist(k + 1) <= dist(k) - 2 * step(k) * gap(k) + step(k) ** 2 * G**2)),
            Have(
                "Telescope",
                always(
                    2 * Sum(step(i) * gap(i), (i, 0, k)) + dist(k + 1) <= dist(0) + G**2 * Sum(step(i) ** 2, (i, 0, k))
                ),
                induction=k,
            ),
        ],
    ),
    # The step is gap / |g|^2, written as a product so that g may vanish at a minimiser.
    Claim(
        id="polyak-step",
        title="With Polyak's step the squared gaps are summable",
        theorem=Theorem(
            assume=[
                *bounded_subgradients,
                minimises(star, f),
                always(step(k) >= 0),
                always(Eq(step(k) * sq(g(k)), gap(k))),
                always(Eq(x(k + 1), x(k) - step(k) * g(k))),
            ],
            show=always(Sum(gap(i) ** 2, (i, 0, k)) <= G**2 * dist(0)),
        ),
        steps=[
            Have("One step", always(dist(k + 1) <= dist(k) - step(k) * gap(k))),
            Have("The step is long enough", always(gap(k) ** 2 <= G**2 * step(k) * gap(k))),
            Have("Telescope", always(Sum(gap(i) ** 2, (i, 0, k)) <= G**2 * (dist(0) - dist(k + 1))), induction=k),
        ],
    ),
    Claim(
        id="nesterov",
        title="Nesterov's method with any admissible weights",
        theorem=Theorem(
            assume=[
                *smooth_convex,
                Eq(a(0), 1),
                always(a(k) >= 1),
                always(a(k + 1) ** 2 - a(k + 1) <= a(k) ** 2),
                Eq(z(0), x(0)),
                always(Eq(y(k), (1 - 1 / a(k)) * x(k) + z(k) / a(k))),
                always(Eq(x(k + 1), y(k) - grad(y(k)) / L)),
                always(Eq(z(k + 1), z(k) - a(k) / L * grad(y(k)))),
            ],
            show=always(gap(k + 1) <= L * dist(0) / (2 * a(k) ** 2)),
        ),
        steps=[
            Have(
                "One step",
                always(
                    a(k) ** 2 * gap(k + 1) + L / 2 * sq(z(k + 1) - star)
                    <= (a(k) ** 2 - a(k)) * gap(k) + L / 2 * sq(z(k) - star)
                ),
            ),
            Have(
                "The energy is bounded",
                always(a(k) ** 2 * gap(k + 1) + L / 2 * sq(z(k + 1) - star) <= L / 2 * dist(0)),
                induction=k,
            ),
        ],
    ),
    Claim(
        id="fista",
        title="FISTA closes the gap like 1/k^2",
        theorem=Theorem(
            assume=[
                convex(f),
                *composite,
                *momentum,
                always(subgradient(h, x(k + 1), L * (y(k) - x(k + 1)) - grad(y(k)))),
            ],
            show=always(total_gap(k + 1) <= 2 * L * dist(0) / (k + 2) ** 2),
        ),
        steps=[
            Have(
                "The three-point inequality",
                Every(
                    [k, u],
                    f(x(k + 1)) + h(x(k + 1)) <= f(u) + h(u) + L / 2 * (sq(y(k) - u) - sq(x(k + 1) - u)),
                    when=[k >= 0],
                ),
            ),
            Have(
                "One step",
                always(
                    (k + 2) ** 2 * total_gap(k + 1) + 2 * L * fista_distance(k + 1)
                    <= k * (k + 2) * total_gap(k) + 2 * L * fista_distance(k)
                ),
            ),
            Have(
                "The energy is bounded",
                always((k + 2) ** 2 * total_gap(k + 1) + 2 * L * fista_distance(k + 1) <= 2 * L * dist(0)),
                induction=k,
            ),
        ],
    ),
    # Here q is the square root of mu / L.
    Claim(
        id="nesterov-strongly-convex",
        title="Nesterov's method contracts by 1 - sqrt(mu/L)",
        theorem=Theorem(
            assume=[
                strongly_convex(f, q**2 * L),
                smooth(f, L),
                minimises(star, f),
                q < 1,
                Eq(z(0), x(0)),
                always(Eq(y(k), (x(k) + q * z(k)) / (1 + q))),
                always(Eq(x(k + 1), y(k) - grad(y(k)) / L)),
                always(Eq(z(k + 1), (1 - q) * z(k) + q * y(k) - grad(y(k)) / (q * L))),
            ],
            show=always(gap(k) <= (1 - q) ** k * (gap(0) + q**2 * L / 2 * dist(0))),
        ),
        steps=[
            Have("The energy contracts", always(nesterov_energy(k + 1) <= (1 - q) * nesterov_energy(k))),
            Have("Unroll", always(nesterov_energy(k) <= (1 - q) ** k * nesterov_energy(0)), induction=k),
        ],
    ),
    Claim(
        id="heavy-ball-nonconvex",
        title="The squared moves of the heavy ball are summable",
        theorem=Theorem(
            assume=[smooth(f, L), minimises(star, f), *heavy_ball],
            show=always(Sum(sq(x(i + 1) - x(i)), (i, 1, k)) <= gap(0) / heavy_ball_decrease, 1),
        ),
        steps=[
            Have(
                "The energy falls",
                always(heavy_ball_energy(k + 1) <= heavy_ball_energy(k) - heavy_ball_decrease * sq(x(k + 1) - x(k)), 1),
            ),
            Have(
                "Telescope",
                always(
                    heavy_ball_decrease * Sum(sq(x(i + 1) - x(i)), (i, 1, k)) + heavy_ball_energy(k + 1) <= gap(0), 1
                ),
                induction=k,
            ),
        ],
    ),
    # The point x(-1) is arbitrary: its weight is 0.
    Claim(
        id="heavy-ball-convex",
        title="The heavy ball with momentum k/(k + 2) closes the gap like 1/k",
        theorem=Theorem(
            assume=[
                *smooth_convex,
                always(Eq(x(k + 1), x(k) - grad(x(k)) / (L * (k + 2)) + k / (k + 2) * (x(k) - x(k - 1)))),
            ],
            show=always(gap(k) <= L * dist(0) / (2 * (k + 1))),
        ),
        steps=[
            Have(
                "The extrapolated point takes a gradient step",
                always(Eq(extrapolated(k + 1), extrapolated(k) - grad(x(k)) / L)),
            ),
            Have(
                "One step",
                always(
                    (k + 1) * gap(k) + L / 2 * sq(extrapolated(k + 1) - star)
                    <= k * gap(k - 1) + L / 2 * sq(extrapolated(k) - star)
                ),
            ),
            Have(
                "The energy is bounded",
                always((k + 1) * gap(k) + L / 2 * sq(extrapolated(k + 1) - star) <= L / 2 * dist(0)),
                induction=k,
            ),
        ],
    ),
    Claim(
        id="frank-wolfe",
        title="Frank-Wolfe closes the gap like 1/k",
        theorem=Theorem(
            assume=[convex(f), smooth(f, L), *constrained_minimum, *frank_wolfe],
            show=always(gap(k) <= 2 * L * D**2 / (k + 2), 1),
        ),
        steps=[
            Have("The iterates are feasible", always(C(x(k))), induction=k),
            Have("The dual gap bounds the gap", always(gap(k) <= inner(grad(x(k)), x(k) - s(k)))),
            Have("One step", always(gap(k + 1) <= k / (k + 2) * gap(k) + 2 * L * D**2 / (k + 2) ** 2)),
            Have("Solve the recursion", always(gap(k) <= 2 * L * D**2 / (k + 2), 1), induction=k),
        ],
    ),
    Claim(
        id="banach",
        title="The a priori estimate for a contraction",
        theorem=Theorem(
            assume=[rho < 1, Every([u, v], norm(T(u) - T(v)) <= rho * norm(u - v)), Eq(T(star), star), picard],
            show=always(norm(x(k) - star) <= rho**k / (1 - rho) * norm(x(1) - x(0))),
        ),
        steps=[
            Have("The error falls geometrically", always(norm(x(k) - star) <= rho**k * norm(x(0) - star)), induction=k),
            Have("The first move bounds the first error", (1 - rho) * norm(x(0) - star) <= norm(x(1) - x(0))),
        ],
    ),
    Claim(
        id="krasnoselskii-mann",
        title="The squared residual of the Krasnoselskii-Mann iteration falls like 1/k",
        theorem=Theorem(
            assume=[*nonexpansive, theta < 1, always(Eq(x(k + 1), (1 - theta) * x(k) + theta * T(x(k))))],
            show=always(sq(residual(k)) <= dist(0) / (theta * (1 - theta) * (k + 1))),
        ),
        steps=[
            Have("Fejer monotonicity", always(dist(k + 1) <= dist(k) - theta * (1 - theta) * sq(residual(k)))),
            Have("The residual never rises", always(sq(residual(k + 1)) <= sq(residual(k)))),
            Have(
                "The energy is bounded",
                always(dist(k + 1) + (k + 1) * theta * (1 - theta) * sq(residual(k)) <= dist(0)),
                induction=k,
            ),
        ],
    ),
    Claim(
        id="halpern",
        title="The residual of Halpern's iteration falls like 1/k",
        theorem=Theorem(assume=[*nonexpansive, halpern], show=always(sq(residual(k)) <= 4 * dist(0) / (k + 1) ** 2)),
        steps=[
            Have(
                "The potential is never positive",
                always(k * sq(residual(k)) + 2 * inner(residual(k), x(k) - x(0)) <= 0),
                induction=k,
            ),
            Have(
                "Compare with the fixed point", always((k + 1) * sq(residual(k)) <= 2 * inner(residual(k), x(0) - star))
            ),
        ],
    ),
    Claim(
        id="firmly-nonexpansive",
        title="The squared moves of a firmly nonexpansive iteration are summable",
        theorem=Theorem(
            assume=[Every([u, v], sq(T(u) - T(v)) <= inner(T(u) - T(v), u - v)), Eq(T(star), star), picard],
            show=always(Sum(sq(x(i + 1) - x(i)), (i, 0, k)) <= dist(0)),
        ),
        steps=[
            Have("Fejer monotonicity", always(dist(k + 1) + sq(x(k + 1) - x(k)) <= dist(k))),
            Have("Telescope", always(Sum(sq(x(i + 1) - x(i)), (i, 0, k)) + dist(k + 1) <= dist(0)), induction=k),
        ],
    ),
    Claim(
        id="forward-strongly-monotone",
        title="The forward method converges linearly for a strongly monotone operator",
        theorem=Theorem(
            assume=[
                *lipschitz_operator,
                Every([u, v], inner(F(u) - F(v), u - v) >= mu * sq(u - v)),
                mu < L,
                Eq(eta, mu / L**2),
                forward_step,
            ],
            show=always(dist(k) <= (1 - mu**2 / L**2) ** k * dist(0)),
        ),
        steps=[
            Have("One step contracts", always(dist(k + 1) <= (1 - mu**2 / L**2) * dist(k))),
            Have("Unroll", always(dist(k) <= (1 - mu**2 / L**2) ** k * dist(0)), induction=k),
        ],
    ),
    Claim(
        id="extragradient",
        title="The squared residuals of the extragradient method are summable",
        theorem=Theorem(
            assume=[monotone, *lipschitz_operator, eta * L < 1, *extragradient],
            show=always(Sum(sq(F(x(i))), (i, 0, k)) <= dist(0) / (eta**2 * (1 - eta**2 * L**2))),
        ),
        steps=[
            Have("One step", always(dist(k + 1) <= dist(k) - eta**2 * (1 - eta**2 * L**2) * sq(F(x(k))))),
            Have(
                "Telescope",
                always(eta**2 * (1 - eta**2 * L**2) * Sum(sq(F(x(i))), (i, 0, k)) + dist(k + 1) <= dist(0)),
                induction=k,
            ),
        ],
    ),
    Claim(
        id="online-gradient-descent",
        title="The regret of online gradient descent",
        theorem=Theorem(
            assume=[*online_descent],
            show=Every([k, u], regret(0) <= sq(x(0) - u) / (2 * eta) + eta * G**2 * (k + 1) / 2, when=[k >= 0, C(u)]),
        ),
        steps=[
            Have(
                "One round",
                Every(
                    [k, u],
                    2 * eta * (loss(k, x(k)) - loss(k, u)) <= sq(x(k) - u) - sq(x(k + 1) - u) + eta**2 * G**2,
                    when=[k >= 0, C(u)],
                ),
            ),
            Have(
                "Telescope",
                Every(
                    [k, u],
                    2 * eta * regret(0) + sq(x(k + 1) - u) <= sq(x(0) - u) + eta**2 * G**2 * (k + 1),
                    when=[k >= 0, C(u)],
                ),
                induction=k,
            ),
        ],
    ),
    Claim(
        id="online-strongly-convex",
        title="Strongly convex losses have a harmonic regret",
        theorem=Theorem(
            assume=[
                *projection,
                C(x(1)),
                Every(
                    [k, u], loss(k, u) >= loss(k, x(k)) + inner(g(k), u - x(k)) + mu / 2 * sq(u - x(k)), when=[k >= 1]
                ),
                always(norm(g(k)) <= G, 1),
                always(Eq(x(k + 1), P(x(k) - g(k) / (mu * k))), 1),
            ],
            show=Every([k, u], regret(1) <= G**2 / (2 * mu) * Sum(1 / i, (i, 1, k)), when=[k >= 1, C(u)]),
        ),
        steps=[
            Have(
                "One round",
                Every(
                    [k, u],
                    loss(k, x(k)) - loss(k, u)
                    <= mu / 2 * ((k - 1) * sq(x(k) - u) - k * sq(x(k + 1) - u)) + G**2 / (2 * mu * k),
                    when=[k >= 1, C(u)],
                ),
            ),
            Have(
                "Telescope",
                Every(
                    [k, u],
                    regret(1) + mu * k / 2 * sq(x(k + 1) - u) <= G**2 / (2 * mu) * Sum(1 / i, (i, 1, k)),
                    when=[k >= 1, C(u)],
                ),
                induction=k,
            ),
        ],
    ),
    Claim(
        id="be-the-leader",
        title="The leader who sees the current loss has no regret",
        theorem=Theorem(
            assume=[
                always(C(x(k)), 1),
                Every([k, u], Sum(loss(i, x(k)), (i, 1, k)) <= Sum(loss(i, u), (i, 1, k)), when=[k >= 1, C(u)]),
            ],
            show=Every([k, u], Sum(loss(i, x(i)), (i, 1, k)) <= Sum(loss(i, u), (i, 1, k)), when=[k >= 1, C(u)]),
        ),
        steps=[
            Have(
                "The leaders beat the last leader",
                always(Sum(loss(i, x(i)), (i, 1, k)) <= Sum(loss(i, x(k)), (i, 1, k)), 1),
                induction=k,
            )
        ],
    ),
    Claim(
        id="chung",
        title="A Chung-type recursion falls like 1/k",
        theorem=Theorem(
            assume=[
                theta > 1,
                always(a(k + 1) <= (1 - theta / (k + theta)) * a(k) + c / (k + theta) ** 2),
                c <= (theta - 1) * b,
                a(0) <= b / theta,
            ],
            show=always(a(k) <= b / (k + theta)),
        ),
        steps=[Have("Induction", always(a(k) <= b / (k + theta)), induction=k)],
    ),
    Claim(
        id="geometric-with-noise",
        title="A noisy contraction falls geometrically to its noise floor",
        theorem=Theorem(
            assume=[rho < 1, always(a(k + 1) <= rho * a(k) + b)], show=always(a(k) <= rho**k * a(0) + b / (1 - rho))
        ),
        steps=[Have("Unroll", always(a(k) <= rho**k * a(0) + b * (1 - rho**k) / (1 - rho)), induction=k)],
    ),
    Claim(
        id="discrete-gronwall",
        title="The discrete Gronwall inequality",
        theorem=Theorem(
            assume=[a(0) <= c, always(a(k + 1) <= c + b * Sum(a(i), (i, 0, k)))], show=always(a(k) <= c * (1 + b) ** k)
        ),
        steps=[
            Have(
                "The majorant grows geometrically",
                always(c + b * Sum(a(i), (i, 0, k)) <= c * (1 + b) ** (k + 1)),
                induction=k,
            ),
            Have("The bound after the first index", always(a(k) <= c * (1 + b) ** k, 1)),
        ],
    ),
]
