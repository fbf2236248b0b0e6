import pytest
from sympy import And, Eq, Implies, Integral, Lambda, cos, sin

from tests.theorems.classical.finite_models import Case, Structure, vector
from theorems import gradient, inner, norm, vectors
from theorems.classical.segments import MEAN_VALUE_INEQUALITY, along, bound, f, t, x, y

z = vectors("z")
RISE = Integral(bound(t), (t, 0, 1))
SLOPE_IS_BOUNDED = along(inner(gradient(f, (1 - t) * x + t * y), y - x) <= bound(t), t)


def segment(function, slope_bound, start, stop):
    values = {f: Lambda(z, function), bound: Lambda(t, slope_bound), x: vector(*start), y: vector(*stop)}
    return Structure(len(start), values)


CASES = [
    Case(
        MEAN_VALUE_INEQUALITY,
        twin=[
            Implies(And(SLOPE_IS_BOUNDED, Eq(RISE, RISE, evaluate=False)), f(y) - f(x) <= RISE / 2),
            Implies(inner(gradient(f, x), y - x) <= bound(0), f(y) - f(x) <= RISE),
        ],
        models=[
            segment(norm(z) ** 2, 4 * t, (0, 0), (1, 1)),
            segment(norm(z) ** 2, t, (0, 0), (1, 1)),
            segment(sin(inner(vector(1), z)), 3 * cos(3 * t) + 1, (0,), (3,)),
            segment(norm(z), 1 + t, (-1,), (1,)),
        ],
    )
]


@pytest.mark.parametrize("case", CASES, ids=str)
def test_citation(case):
    case.check()
