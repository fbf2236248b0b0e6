"""Ratios of gamma values, without the overflow of a quotient or the cancellation of a difference of logarithms."""

import numpy as np

from theorems.network.activations import Floats
from theorems.proof.rounding import rounding_error

# Two gamma values, each taken to be within 32 roundings, and at most 64 roundings around them.
RATIO_ERROR = rounding_error(2 * 32 + 64)

# From here on, the first term left out of Stirling's series is below 1e-17.
_SERIES_FROM = 100


def log_ratio_correction(x: Floats, k: Floats | float) -> Floats:
    """log of Γ(x + k) / (Γ(x) (x + k)^k), for positive x and k. It tends to 0 as x grows."""
    return (x - 0.5) * np.log1p(k / x) - k + (_stirling_remainder(x + k) - _stirling_remainder(x))


def half_step_ratio(x: Floats) -> Floats:
    """Γ(x + ½) / Γ(x), for positive x."""
    return np.sqrt(x + 0.5) * np.exp(log_ratio_correction(x, 0.5))


def _stirling_remainder(x: Floats) -> Floats:
    """log of Γ(x) / (√(2π/x) x^x e^−x)."""
    from scipy.special import gamma  # Slow to import, and most claims never need it.

    small = np.minimum(x, _SERIES_FROM)
    direct = np.log(gamma(small) * np.exp(small) / small**small * np.sqrt(small / (2 * np.pi)))
    inverse = 1 / x
    series = inverse / 12 - inverse**3 / 360 + inverse**5 / 1260
    return np.where(x < _SERIES_FROM, direct, series)
