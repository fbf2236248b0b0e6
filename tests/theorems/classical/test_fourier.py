import pytest
from sympy import Eq, Rational, cos, exp, pi

from tests.theorems.classical.finite_models import Case, Structure, vector
from theorems import inner, integral, norm, volume
from theorems.classical.fourier import GAUSSIAN_TRANSFORM, a, d, x

FREQUENCY = vector(1)
WAVE = integral(exp(-a * norm(x) ** 2) * cos(inner(FREQUENCY, x)), x, volume)

CASES = [
    Case(
        GAUSSIAN_TRANSFORM,
        twin=Eq(WAVE, (pi / a) ** (d / 2) * exp(-norm(FREQUENCY) ** 2 / (2 * a))),
        models=[Structure(1, {d: 1, a: Rational(1, 2)}), Structure(1, {d: 1, a: 3})],
        samples=8,
    ),
]


@pytest.mark.parametrize("case", CASES, ids=str)
def test_citation(case):
    case.check()
