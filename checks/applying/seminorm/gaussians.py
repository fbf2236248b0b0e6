"""Gaussians in any dimension, and the mean length of a random frequency that has a Gaussian part."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import cached_property
from math import log, pi, prod

import numpy as np
import sympy as sp
from flint import arb, arb_mat, arb_poly
from sympy import Expr, ImmutableMatrix, S, Symbol
from sympy.utilities.iterables import connected_components

from checks.applying.seminorm.exact import OutOfReach, ball
from checks.applying.seminorm.forms import assembled, coefficients, gradient, solution
from checks.applying.seminorm.parts import within
from checks.applying.seminorm.probes import Probe
from theorems.network.activations import Floats

_ACCURACY = 2.0**-62


class Gaussian:
    """exp(exponent) for a concave quadratic exponent.

    Its transform is exp(peak − i⟨ξ, centre⟩) times the law N(0, Σ), where Σ is minus the Hessian and may be singular.
    """

    def __init__(self, exponent: Expr) -> None:
        slopes = gradient(exponent)
        self.centre = solution(list(slopes.values()), list(slopes)) if slopes else {}
        # A variable that cancels has no centre, and must be gone before the others get theirs.
        self.peak = assembled(coefficients(exponent)).xreplace(self.centre)
        rows = {variable: coefficients(-slope) for variable, slope in slopes.items()}
        links = [(variable, other) for variable, row in rows.items() for other in row if other.is_Symbol]
        self._blocks = {
            tuple(block): ImmutableMatrix([[rows[row].get(column, 0) for column in block] for row in block])
            for block in connected_components((list(rows), links))
        }
        if not all(block.is_positive_semidefinite for block in set(self._blocks.values())):
            raise OutOfReach

    @cached_property
    def mean_square(self) -> arb:
        """E‖ξ‖²."""
        return ball(sp.Add(*(block.trace() for block in self._blocks.values()))).real

    def is_flat_along(self, form: Expr) -> bool:
        """Whether Σ annuls the vector."""
        return all((block * column).is_zero_matrix for block, column in self._split(form))

    def laplace_transform(self) -> Callable[[arb], arb]:
        """E exp(−t‖ξ‖²), which is det(I + 2tΣ)^−½."""
        determinants = [(_determinant(block), count) for block, count in Counter(self._blocks.values()).items()]
        return lambda t: prod(
            (determinant(2 * t) ** count for determinant, count in determinants), start=arb(1)
        ).rsqrt()

    def damping(self, form: Expr) -> Callable[[arb], arb]:
        """t·⟨v, (I + 2tΣ)⁻¹v⟩: moving the law by the vector v lowers the logarithm of that transform by so much."""
        inside = {variable for block in self._blocks for variable in block}
        outside = ball(sp.Add(*(c**2 for variable, c in coefficients(form).items() if variable not in inside))).real
        # The matrix determinant lemma turns the inverse into a ratio of two polynomials in t.
        ratios = [
            (_determinant(block + column * column.T), _determinant(block), count)
            for (block, column), count in Counter(self._split(form)).items()
        ]
        return lambda t: (
            t * outside + sum(count * (above(2 * t) / below(2 * t) - 1) for above, below, count in ratios) / 2
        )

    def mean_length(self) -> arb:
        """E‖ξ‖."""
        return mean_length(self.laplace_transform(), self.mean_square)

    def depth(self, probe: Probe) -> tuple[arb, arb]:
        """½⟨x − centre, Σ(x − centre)⟩ at the probe, and its slope there."""
        depth, rate = arb(0), arb(0)
        for block, matrix, centre in self._in_balls:
            offset = arb_mat([[probe.place[variable]] for variable in block]) - centre
            pull = matrix * offset
            depth += (offset.transpose() * pull)[0, 0] / 2
            rate += (arb_mat([[probe.direction[variable] for variable in block]]) * pull)[0, 0]
        return depth, rate

    @cached_property
    def _in_balls(self) -> list[tuple[tuple[Symbol, ...], arb_mat, arb_mat]]:
        return [
            (block, _real_balls(matrix.tolist()), _real_balls([[self.centre[variable]] for variable in block]))
            for block, matrix in self._blocks.items()
        ]

    def draw(self, variables: Sequence[Symbol], rng: np.random.Generator, n: int) -> tuple[Floats, Floats]:
        """n vectors of the law N(0, Σ), as rows, and the lengths of the standard normal vectors that they stretch."""
        vectors, squares = np.zeros((n, len(variables))), np.zeros(n)
        for block, matrix in self._blocks.items():
            covariance = np.array(matrix, dtype=float)
            axes, variances, _ = np.linalg.svd(covariance, hermitian=True)
            rank = np.linalg.matrix_rank(covariance, hermitian=True)
            normal = rng.standard_normal((n, rank))
            vectors[:, list(map(variables.index, block))] = normal @ (axes * np.sqrt(variances)).T[:rank]
            squares += (normal**2).sum(axis=1)
        return vectors, np.sqrt(squares)

    def shift_phases(self, variables: Sequence[Symbol], vectors: Floats) -> Floats:
        """−⟨ξ, centre⟩ for each row ξ."""
        return np.asarray(-vectors @ [float(self.centre.get(variable, 0)) for variable in variables])

    def _split(self, form: Expr) -> list[tuple[ImmutableMatrix, ImmutableMatrix]]:
        entries = coefficients(form)
        return [
            (matrix, ImmutableMatrix([entries.get(variable, S.Zero) for variable in block]))
            for block, matrix in self._blocks.items()
            if any(variable in entries for variable in block)
        ]


def _determinant(matrix: ImmutableMatrix) -> arb_poly:
    """det(I + t·matrix), as a polynomial in t."""
    return arb_poly((-_real_balls(matrix.tolist())).charpoly().coeffs()[::-1])


def _real_balls(rows: list[list[Expr]]) -> arb_mat:
    return arb_mat([[ball(entry).real for entry in row] for row in rows])


def mean_length(laplace_transform: Callable[[arb], arb], mean_square: arb) -> arb:
    """E‖ξ‖ from t ↦ E exp(−t‖ξ‖²) and E‖ξ‖², through 2√π·‖ξ‖ = ∫ (1 − exp(−t‖ξ‖²))·t^(−3/2) dt.

    In log t, the trapezoidal rule has a relative error below 2·exp(−π²/step) for every ξ, by Poisson's formula.
    """
    step = arb(-(pi**2) / log(_ACCURACY))
    ratio = (step / 2).exp()
    enough = _ACCURACY * mean_square.sqrt()
    integral = arb(0)
    for root, factor in ((mean_square.rsqrt(), ratio), (mean_square.rsqrt() / ratio, 1 / ratio)):
        while True:
            t = root * root
            term = (1 - laplace_transform(t)) / root
            # Outwards, 1 − E exp(−t‖ξ‖²) rises towards 1 at most, and that over t towards E‖ξ‖².
            tail = term.union(1 / root if factor > 1 else mean_square * root) / (ratio - 1)
            integral += term
            if not term.rad() < enough:
                raise OutOfReach
            if tail.rad() < enough:
                break
            root *= factor
        integral += tail
    return integral * step / (2 * arb.pi().sqrt()) * (1 + within(2 * (-(arb.pi() ** 2) / step).exp()))
