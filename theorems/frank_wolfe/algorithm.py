"""Frank–Wolfe with steps 2/(k+2), for least squares over the convex hull of finitely many atoms.

With these steps the atom chosen at step i = 1, ..., k ends with weight i/(1 + ... + k). So the choices determine
the iterates, and the gradient is a multiple of a running sum of the gradients at the chosen atoms.
"""

from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike

from theorems.network.activations import Floats
from theorems.network.arguments import finite

__all__ = ["frank_wolfe"]


def frank_wolfe(atoms: ArrayLike, target: ArrayLike, steps: int) -> Floats:
    """The weights w, on the simplex, after that many steps on ½·mean((w @ atoms − target)²).

    `atoms` is (K, N) and `target` is (N,). The start is all weight on atom 0, and a tie goes to the first atom.
    An atom costs one pass over `atoms` when it is first chosen; any other step costs K operations.
    """
    atoms, target = _rescaled(*least_squares_arguments(atoms, target))

    @lru_cache(maxsize=len(target))  # so that the cache never outgrows the atoms
    def gradient_at(atom: int) -> Floats:
        return np.asarray(atoms @ (atoms[atom] - target))

    tallies, gradient = np.zeros(len(atoms)), np.zeros(len(atoms))
    choice = gradient_at(0).argmin()
    for step in step_numbers(steps):
        tallies[choice] += step + 1
        gradient += (step + 1) * gradient_at(choice)
        choice = gradient.argmin()
    return tallies / tallies.sum() if steps else np.eye(1, len(atoms)).ravel()


def least_squares_arguments(atoms: ArrayLike, target: ArrayLike) -> tuple[Floats, Floats]:
    """The atoms and the target as finite floats of matching shapes."""
    atoms, target = finite("the atoms", atoms), finite("the target", target)
    if atoms.ndim != 2 or not atoms.size or target.shape != atoms.shape[1:]:
        raise ValueError(f"atoms must be (K, N) and target (N,), with K, N ≥ 1, not {atoms.shape} and {target.shape}")
    return atoms, target


def step_numbers(steps: int) -> range:
    """The numbers k = 0, 1, ... of that many steps."""
    if not isinstance(steps, int | np.integer) or steps < 0:
        raise ValueError(f"steps must be a whole number, zero or more, not {steps!r}")
    return range(steps)


def _rescaled(atoms: Floats, target: Floats) -> tuple[Floats, Floats]:
    """Both over a power of two, which changes no choice and keeps inner products from overflow and underflow."""
    _, exponent = np.frexp(max(np.abs(atoms).max(), np.abs(target).max()))
    return np.ldexp(atoms, -exponent), np.ldexp(target, -exponent)
