"""All finite sums of cosines, as one family g(p, ·).

A statement cannot say "there is a list of weights". So a real parameter p names such a list, and the assumptions say
that none is missing: one list is empty, and any term can be added to any list. There are as many reals as lists.
"""

from sympy import Eq, Expr, Function, Lambda, Sum, cos, symbols

from theorems import Every, inner, vector_functions, vectors
from theorems.symbolic.continuity import X, g

a, c, p, empty = symbols("a c p p_0", real=True)
k = symbols("k", integer=True)
u, b, added = symbols("u b added", cls=Function)
length = Function("n", integer=True)
v = vector_functions("v")
w, x = vectors("w x")


def wave(frequency: Expr, phase: Expr, at: Expr = x) -> Expr:
    return cos(inner(frequency, at) + phase)


def first_terms(count: Expr, at: Expr = x) -> Expr:
    """Of the sum with the parameter p."""
    return Sum(u(p, k) * wave(v(p, k), b(p, k), at), (k, 1, count))


LENGTHS = Every(p, length(p) >= 0)
COSINES = Every([p, x], Eq(g(p, x), first_terms(length(p))))
NO_COSINE = Every(x, Eq(g(empty, x), 0), when=[X(x)])
ONE_MORE_COSINE = Every([a, w, c, p, x], Eq(g(added(p, a, w, c), x), g(p, x) + a * wave(w, c)), when=[X(x)])

ALL_SUMS_OF_COSINES = [LENGTHS, COSINES, NO_COSINE, ONE_MORE_COSINE]

# On a set of one point, a sum's value is parameter enough.
AT_THE_ORIGIN = {
    X: Lambda(x, Eq(x, 0)),
    g: Lambda((p, x), p),
    length: Lambda(p, 1),
    u: Lambda((p, k), p),
    v: Lambda((p, k), 0),
    b: Lambda((p, k), 0),
    empty: 0,
    added: Lambda((p, a, w, c), p + a * cos(c)),
}
