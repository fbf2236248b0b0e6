"""Frank–Wolfe with steps 2/(k+2), for least squares over the convex hull of finitely many atoms.

With these steps the atom chosen at step i = 1, ..., k ends with weight i/(1 + ... + k). So the choices determine
the iterates, and the gradient is a multiple of a running sum of the gradients at the chosen atoms.
"""

from collections.abc import Iterator
from functools import lru_cache
from itertools import count, islice

import numpy as np
from numpy.typing import ArrayLike, NDArray

__all__ = ["frank_wolfe"]


def frank_wolfe(atoms: ArrayLike, target: ArrayLike, steps: int) -> NDArray[np.float64]:
    """The weights w, on the simplex, after that many steps on ½·mean((w @ atoms − target)²).

    `atoms` is (K, N) and `target` is (N,). The start is all weight on atom 0, and a tie goes to the first atom.
    An atom costs one pass over `atoms` when it is first chosen; any other step costs K operations.
    """
    atoms, target = np.asarray(atoms, dtype=np.float64), np.asarray(target, dtype=np.float64)
    if atoms.ndim != 2 or not atoms.size or target.shape != atoms.shape[1:]:
        raise ValueError(f"atoms must be (K, N) and target (N,), with K, N ≥ 1, not {atoms.shape} and {target.shape}")
    if not (np.isfinite(atoms).all() and np.isfinite(target).all()):
        raise ValueError("atoms and target must be finite")
    if not isinstance(steps, int | np.integer) or steps < 0:
        raise ValueError(f"steps must be a whole number, zero or more, not {steps!r}")
    chosen = list(islice(choices(atoms, target), steps)) or [0]
    tallies = np.bincount(chosen, weights=np.arange(len(chosen)) + 1, minlength=len(atoms))
    return np.divide(tallies, tallies.sum())


def choices(atoms: NDArray[np.float64], target: NDArray[np.float64]) -> Iterator[int]:
    """The atom that the oracle chooses at each step, without end."""
    # A power of two changes no choice, and keeps the inner products from overflowing or underflowing.
    _, exponent = np.frexp(max(np.abs(atoms).max(), np.abs(target).max()))
    atoms, target = np.ldexp(atoms, -exponent), np.ldexp(target, -exponent)

    @lru_cache(maxsize=len(target))  # so that the cache never outgrows the atoms
    def gradient_at(atom: int) -> NDArray[np.float64]:
        return atoms @ (atoms[atom] - target)

    choice = int(gradient_at(0).argmin())
    gradient = np.zeros(len(atoms))
    for tally in count(1):
        yield choice
        gradient += tally * gradient_at(choice)
        choice = int(gradient.argmin())
