"""Hypothesis strategies that claims share."""

import numpy as np
from hypothesis import strategies as st


class _SeededGenerator(np.random.Generator):
    """A generator that a counterexample can name."""

    def __init__(self, seed: int) -> None:
        super().__init__(np.random.PCG64(seed))
        self._seed = seed

    def __repr__(self) -> str:
        return f"default_rng({self._seed})"


def generators() -> st.SearchStrategy[np.random.Generator]:
    """NumPy generators, for cases too large for Hypothesis to draw entry by entry."""
    return st.integers(0, 2**32 - 1).map(_SeededGenerator)
