import pytest
from sympy import And, Eq, Implies, Lambda, pi

from tests.theorems.classical.finite_models import Case, Structure, vector
from theorems import dirac, inner, integral, norm
from theorems.classical.fourier_measures import (
    IMAGE_IS_LIGHTER,
    IS_A_WEIGHT,
    SAME_TRANSFORM,
    UNIQUENESS,
    F,
    Theta,
    X,
    d,
    h,
    nu,
    theta,
    w,
    x,
    xi,
)

UNIT = vector(1)


def on_a_line(size, source, image, phase=0):
    functions = {X: Lambda(w, image), theta: Lambda(w, phase), Theta: Lambda(w, 0), h: Lambda(x, norm(x))}
    return Structure(1, {d: 1, F: size, nu: source, **functions})


CASES = [
    Case(
        UNIQUENESS,
        twin=[
            Implies(And(*SAME_TRANSFORM, *IS_A_WEIGHT), Eq(integral(h(xi), xi, F), integral(h(X(w)), w, nu))),
            Implies(And(SAME_TRANSFORM[1], *IS_A_WEIGHT), IMAGE_IS_LIGHTER),
        ],
        models=[
            on_a_line(dirac(2 * UNIT) + 3 * dirac(-4 * UNIT), dirac(UNIT) + 3 * dirac(-2 * UNIT), 2 * w),
            # Two masses with opposite phases land on one frequency, and partly cancel.
            on_a_line(2 * dirac(UNIT), dirac(UNIT) + 3 * dirac(2 * UNIT), UNIT, pi * inner(UNIT, w)),
            # Both transforms are real, but they differ.
            on_a_line(dirac(2 * UNIT) + dirac(-2 * UNIT), dirac(UNIT) + dirac(-UNIT), w),
        ],
        samples=20,
    )
]


@pytest.mark.parametrize("case", CASES, ids=str)
def test_citation(case):
    case.check()
