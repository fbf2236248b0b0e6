import numpy as np
import pytest

from theorems.barron.measures import FourierMeasure, cosine_measure, gaussian_measure
from theorems.barron.ridge_bound import ridge_measure

pytestmark = pytest.mark.filterwarnings("error")


@pytest.mark.parametrize(
    ("terms", "seminorm"),
    [
        (([1], [[3]], [0]), 3),
        (([-2], [[-3, 4]], [1]), 10),
        (([3, 4], [[2], [2]], [0, -np.pi / 2]), 10),
        (([1, -1], [[0, 1], [-0.0, -1]], [1, -1]), 0),
        (([1, 1], [[1, 1], [1, -1]], [0, 0]), 8**0.5),
        (([5], [[0, 0]], [0]), 0),
        (([1e-200], [[3e200, 4e200]], [0]), 5),
        (([1e200], [[3e-200, 4e-200]], [0]), 5),
    ],
)
def test_the_seminorm_of_cosines(terms, seminorm):
    assert cosine_measure(*terms).seminorm == pytest.approx(seminorm, rel=1e-14, abs=0)


def test_the_seminorm_of_a_gaussian_ridge():
    measure = ridge_measure(gaussian_measure(1), [3, 4], 0, 1)
    assert measure.seminorm == pytest.approx(3.98942280401432677939946059934, rel=1e-14)


@pytest.mark.parametrize(
    "measure",
    [
        gaussian_measure(3),
        cosine_measure([1, 2], [[0, 0, 0], [1, -2, 3]], [0, 1]),
        ridge_measure(gaussian_measure(1), [1, 2, 3], 1, np.exp(-0.5)),
    ],
)
def test_waves_have_unit_directions(measure):
    waves = measure.draw(np.random.default_rng(0), 50)
    assert [part.shape for part in waves] == [(50, 3), (50,), (50,)]
    np.testing.assert_allclose(np.linalg.norm(waves.directions, axis=1), 1, rtol=1e-14)


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: gaussian_measure(0), "dimension"),
        (lambda: cosine_measure([1], [1], [0]), "shapes"),
        (lambda: cosine_measure([1, 2], [[1]], [0]), "shapes"),
        (lambda: cosine_measure([1], [[np.inf]], [0]), "frequencies"),
        (lambda: FourierMeasure(np.inf, 0, print), "seminorm"),
        (lambda: FourierMeasure(-1, 0, print), "seminorm"),
        (lambda: FourierMeasure(1, np.nan, print), r"f\(0\)"),
        (lambda: ridge_measure(gaussian_measure(1), [[1]], 0, 1), "shape"),
        (lambda: ridge_measure(gaussian_measure(2), [1, 1], 0, 1).draw(np.random.default_rng(0), 1), "one variable"),
    ],
)
def test_senseless_arguments_are_refused(make, message):
    with pytest.raises(ValueError, match=message):
        make()
