"""Sines and cosines of affine functions, and what is made of them alone."""

from math import gcd, lcm

import sympy as sp
from sympy import Expr

from checks.applying.seminorm.exact import OutOfReach
from checks.applying.seminorm.forms import degree
from checks.applying.seminorm.profiles.transform import T


def is_wave(part: Expr) -> bool:
    return part.func in (sp.sin, sp.cos) and degree(part.args[0]) == 1


def is_made_of_waves(part: Expr) -> bool:
    """Whether every variable in it stands inside a wave."""
    return is_wave(part) or (not part.is_Symbol and all(map(is_made_of_waves, part.args)))


def fundamental_frequency(profile: Expr) -> Expr:
    """A number of which the frequency of every wave in a function of T is a whole multiple."""
    rates = sorted((wave.args[0].diff(T) for wave in profile.find(is_wave)), key=sp.default_sort_key)
    ratios = [sp.simplify(rate / rates[0]) for rate in rates]
    if not rates or not all(ratio.is_Rational for ratio in ratios):
        raise OutOfReach
    return rates[0] * gcd(*(ratio.p for ratio in ratios)) / lcm(*(ratio.q for ratio in ratios))
