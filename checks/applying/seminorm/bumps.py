"""Parts made of bumps with one centre and one sign, whose transforms cannot cancel."""

from typing import NamedTuple

import numpy as np
import sympy as sp
from flint import arb
from sympy import Expr, S

from checks.applying.seminorm.exact import OutOfReach, ball, is_zero, sign
from checks.applying.seminorm.forms import degree
from checks.applying.seminorm.gaussians import Gaussian
from checks.applying.seminorm.parts import Part, Setting, by_length, mixture
from checks.applying.seminorm.probes import Probe
from checks.applying.seminorm.terms import Term, exponent_and_rest
from theorems.network.activations import Floats


class _Bump(NamedTuple):
    """height·E[(the Gaussian over its peak)^u], where u has a gamma law of that shape, or is 1 if the shape is None."""

    height: Expr
    gaussian: Gaussian
    shape: Expr | None


def bumps_in_phase(terms: list[Term], setting: Setting) -> Part:
    """A sum of Gaussians and of powers (b + q(x))^−s of quadratic forms, which are gamma mixtures of Gaussians."""
    bumps = list(map(_bump, terms))
    for bump in bumps:
        shifts = (bump.gaussian.centre.get(x, S.Zero) - bumps[0].gaussian.centre.get(x, 0) for x in setting.variables)
        if not all(map(is_zero, shifts)) or sign(bump.height * bumps[0].height) < 0:
            raise OutOfReach
    return mixture([_bump_part(bump, setting) for bump in bumps])


def _bump(term: Term) -> _Bump:
    if term.phase != 0 or not term.coefficient.is_real:
        raise OutOfReach
    exponent, rest = exponent_and_rest(term.amplitude)
    if rest == 1:
        gaussian = Gaussian(exponent)
        return _Bump(term.coefficient * sp.exp(gaussian.peak), gaussian, None)
    base, power = term.amplitude.as_base_exp()
    if degree(base) != 2 or not power.is_number or sign(power) > 0 or sign(least := -Gaussian(-base).peak) <= 0:
        raise OutOfReach
    return _Bump(term.coefficient * least**power, Gaussian(-base / least), -power)


def _bump_part(bump: _Bump, setting: Setting) -> Part:
    def draw(rng: np.random.Generator, n: int) -> tuple[Floats, Floats]:
        vectors, _ = bump.gaussian.draw(setting.variables, rng, n)
        if bump.shape is not None:
            vectors *= np.sqrt(rng.gamma(float(bump.shape), size=(n, 1)))
        return vectors, bump.gaussian.shift_phases(setting.variables, vectors) + np.pi * (sign(bump.height) < 0)

    def slope(probe: Probe) -> arb:
        depth, rate = bump.gaussian.depth(probe)
        shape = None if bump.shape is None else ball(bump.shape).real
        steepness = (-depth).exp() if shape is None else shape * (1 + depth) ** (-shape - 1)
        return -ball(bump.height).real * steepness * rate

    mean_root = 1 if bump.shape is None else ball(bump.shape).real.rising(arb(0.5))
    return Part(abs(ball(bump.height)) * mean_root * bump.gaussian.mean_length(), by_length(draw), slope)
