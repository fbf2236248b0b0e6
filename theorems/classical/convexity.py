"""The textbook consequences of convexity and smoothness. The harness cites them wherever their premises occur."""

from sympy import Abs, And, Eq, Implies
from sympy.logic.boolalg import Boolean

from theorems.proof.derivation import Cited
from theorems.symbolic.convexity import (
    L,
    convex,
    differentiable_at,
    f,
    g,
    minimises,
    mu,
    smooth,
    strongly_convex,
    subgradient,
    x,
    y,
)
from theorems.symbolic.logic import Every
from theorems.symbolic.vectors import gradient, inner, norm

_NESTEROV = "Nesterov, Lectures on Convex Optimization, 2nd edition"
_BECK = "Beck, First-Order Methods in Optimization"

# How far f lies above its tangent at x, and how far the gradient moves.
EXCESS = f(y) - f(x) - inner(gradient(f, x), y - x)
CHANGE = gradient(f, y) - gradient(f, x)


def _cited(title: str, premises: list[Boolean], conclusion: Boolean, source: str) -> Cited:
    return Cited(title, Implies(And(*premises), conclusion), source=source)


TANGENT_BOUND = _cited(
    "A convex function lies above its tangents",
    [convex(f)],
    Every([x, y], EXCESS >= 0, when=[differentiable_at(f, x)]),
    _BECK,
)

STRONG_TANGENT_BOUND = _cited(
    "A strongly convex function lies a parabola above its tangents",
    [strongly_convex(f, mu)],
    Every([x, y], EXCESS >= mu / 2 * norm(y - x) ** 2, when=[differentiable_at(f, x)]),
    _BECK,
)

STRONG_SUBGRADIENT_BOUND = _cited(
    "A strongly convex function lies a parabola above the line of a subgradient",
    [strongly_convex(f, mu), subgradient(f, x, g)],
    Every(y, f(y) >= f(x) + inner(g, y - x) + mu / 2 * norm(y - x) ** 2),
    _BECK,
)

QUADRATIC_GROWTH = _cited(
    "A strongly convex function grows quadratically from its minimiser",
    [strongly_convex(f, mu), minimises(x, f)],
    Every(y, f(y) >= f(x) + mu / 2 * norm(y - x) ** 2),
    _BECK,
)

QUADRATIC_BOUND = _cited(
    "A smooth function lies within a parabola of its tangents",
    [smooth(f, L)],
    Every([x, y], Abs(EXCESS) <= L / 2 * norm(y - x) ** 2),
    _NESTEROV,
)

COCOERCIVITY = _cited(
    "The gradient of a smooth convex function is co-coercive",
    [convex(f), smooth(f, L)],
    Every([x, y], 2 * L * EXCESS >= norm(CHANGE) ** 2),
    _NESTEROV,
)

STRONG_COCOERCIVITY = _cited(
    "Co-coercivity for a smooth, strongly convex function",
    [strongly_convex(f, mu), smooth(f, L)],
    Every([x, y], 2 * (L - mu) * (EXCESS - mu / 2 * norm(y - x) ** 2) >= norm(CHANGE - mu * (y - x)) ** 2),
    "Taylor, Hendrickx and Glineur, Mathematical Programming 161 (2017)",
)

FERMATS_RULE = _cited(
    "The gradient vanishes at a minimiser",
    [minimises(x, f)],
    Implies(differentiable_at(f, x), Eq(gradient(f, x), 0)),
    _NESTEROV,
)

CONSEQUENCES = (
    FERMATS_RULE,
    TANGENT_BOUND,
    QUADRATIC_BOUND,
    COCOERCIVITY,
    STRONG_TANGENT_BOUND,
    STRONG_COCOERCIVITY,
    QUADRATIC_GROWTH,
    STRONG_SUBGRADIENT_BOUND,
)
