"""Two results of first-order optimisation, stated as a paper would: shallowcheck verify examples/gradient_methods.py"""

from sympy import Eq, Function, Symbol, sqrt

from shallowcheck import Claim, ForAll, Induction, inner, norm, vectors

L = Symbol("L", positive=True)
k = Symbol("k", integer=True)
f, t = Function("f"), Function("t")
x, x_next, x_star, g = vectors("x x_next x_star g")

# g is the gradient of f at x.
STEP = Eq(x_next, x - g / L)
SMOOTH = f(x_next) <= f(x) + inner(g, x_next - x) + L / 2 * norm(x_next - x) ** 2
CONVEX = f(x_star) >= f(x) + inner(g, x_star - x)

one_step = Claim(
    id="gradient-step",
    title="One step of gradient descent on a smooth convex function",
    statement=r"With $x^+ = x - \nabla f(x)/L$: $f(x^+) - f(x^*) \le \frac{L}{2}(\|x - x^*\|^2 - \|x^+ - x^*\|^2)$.",
    steps=[
        ForAll("The value falls", f(x_next) <= f(x) - norm(g) ** 2 / (2 * L), given=[STEP, SMOOTH]),
        ForAll(
            "The gap is paid for by the fall in distance",
            f(x_next) - f(x_star) <= L / 2 * (norm(x - x_star) ** 2 - norm(x_next - x_star) ** 2),
            given=[STEP, SMOOTH, CONVEX],
        ),
        ForAll(
            "A co-coercive gradient never leads away from a minimiser",
            norm(x_next - x_star) <= norm(x - x_star),
            given=[STEP, inner(g, x - x_star) >= norm(g) ** 2 / L],
        ),
    ],
    false_variants=[
        ForAll(
            "Nor does a step three times as long",
            norm(x - 3 * g / L - x_star) <= norm(x - x_star),
            given=[inner(g, x - x_star) >= norm(g) ** 2 / L],
        ),
    ],
)

MOMENTUM = [Eq(t(1), 1), Eq(t(k + 1), (1 + sqrt(1 + 4 * t(k) ** 2)) / 2)]

momentum = Claim(
    id="fista-momentum",
    title="FISTA's momentum sequence grows linearly",
    statement=r"If $t_1 = 1$ and $t_{k+1} = (1 + \sqrt{1 + 4 t_k^2})/2$, then $(k+1)/2 \le t_k \le k$.",
    steps=[
        ForAll("The weights telescope", Eq(t(k + 1) ** 2 - t(k + 1), t(k) ** 2), given=MOMENTUM),
        Induction("It grows by at least a half", t(k) >= (k + 1) / 2, on=k, start=1, given=MOMENTUM),
        Induction("It grows by at most one", (t(k) >= 1) & (t(k) <= k), on=k, start=1, given=MOMENTUM),
    ],
)
