"""The part of a measure that sits at single frequencies: that of linear and of periodic functions."""

from collections import defaultdict

import numpy as np
import sympy as sp
from flint import acb, arb
from sympy import Expr, S

from checks.applying.seminorm.exact import OutOfReach, analytic, ball
from checks.applying.seminorm.forms import (
    as_floats,
    coefficients,
    constant_and_rest,
    degree,
    directions,
    length,
    unified,
)
from checks.applying.seminorm.lines import along
from checks.applying.seminorm.parts import Part, Setting, choose, within
from checks.applying.seminorm.probes import Probe
from checks.applying.seminorm.profiles.strips import HALF_WIDTHS, strip_bound
from checks.applying.seminorm.profiles.transform import T
from checks.applying.seminorm.terms import Term
from checks.applying.seminorm.waves import fundamental_frequency, is_made_of_waves
from theorems.barron.measures import Waves, directions_and_lengths


def is_atomic(term: Term) -> bool:
    """Whether the amplitude is a polynomial, or has its variables only in sines and cosines of affine functions."""
    return degree(term.amplitude) < np.inf or is_made_of_waves(term.amplitude)


def atomic_part(terms: list[Term], setting: Setting) -> Part:
    """The part that such terms make, if their sum is a linear function and waves of constant height."""
    plain, periodic = sp.sift(terms, lambda term: degree(term.amplitude) < np.inf, binary=True)
    heights, lost = [], arb(0)
    for term in periodic:
        harmonics, error = _harmonics(term, setting.tolerance)
        heights += harmonics
        lost += error
    spelling = unified([*(term.phase for term in plain), *(phase for phase, _ in heights)])
    envelopes = defaultdict(list)
    atoms: dict[Expr, acb] = defaultdict(acb)
    for term in plain:
        envelopes[spelling[term.phase]].append(term.envelope)
    for phase, height in heights:
        atoms[spelling[phase]] += height
    linear = constant_and_rest(sp.Add(*envelopes.pop(S.Zero, [])))[1]
    for phase, summands in envelopes.items():
        monomials = coefficients(sp.Add(*summands))
        atoms[phase] += ball(monomials.pop(S.One, S.Zero))
        if monomials:
            raise OutOfReach
    if degree(linear) > 1:
        raise OutOfReach
    return _part(sp.re(linear), atoms, lost, setting)


def _part(linear: Expr, atoms: dict[Expr, acb], lost: arb, setting: Setting) -> Part:
    masses = [length(linear), *(length(phase) * abs(height) for phase, height in atoms.items())]

    def draw(rng: np.random.Generator, n: int) -> Waves:
        units, frequencies = directions_and_lengths(
            np.array([as_floats(v, setting.variables) for v in (linear, *atoms)])
        )
        frequencies[0] = 0
        phases = np.array([-np.pi / 2, *(float(height.mid().arg()) for height in atoms.values())])
        chosen = choose(masses, rng, n)
        return Waves(units[chosen], frequencies[chosen], phases[chosen])

    def slope(probe: Probe) -> arb:
        waves = (acb(0, probe.rate(phase)) * height * probe.wave(phase) for phase, height in atoms.items())
        return probe.rate(linear) + sum(waves, acb(0)).real + within(lost)

    return Part(sum(masses) + within(lost), draw, slope)


def _harmonics(term: Term, tolerance: arb) -> tuple[list[tuple[Expr, acb]], arb]:
    """The Fourier series of a periodic term, as phases with their heights, and a bound on the seminorm of its error."""
    fundamental, profile = _over_one_period(term)
    value = analytic(profile)
    size = max(value(acb(place)).abs_lower() for place in range(7))
    for half_width in map(arb, HALF_WIDTHS):
        if peak := strip_bound(value, arb(0), 2 * arb.pi(), half_width, size / tolerance):
            break
    else:
        raise OutOfReach
    highest = (peak / size / tolerance).log() / half_width
    # Height k is at most peak·exp(−half_width·|k|), and the discrete transform folds the higher ones onto the lower.
    orders = range(-int(float(highest)), int(float(highest)) + 1)
    heights = acb.dft([value(acb(2 * arb.pi() * step / len(orders))) / len(orders) for step in range(len(orders))])
    decay = (-half_width).exp()
    beyond = 2 * peak * decay**orders.stop / (1 - decay)
    error = 2 * beyond * (length(term.phase) + length(fundamental) * (orders.stop + 1 / (1 - decay)))
    return [(term.phase + order * fundamental, heights[order]) for order in orders], error


def _over_one_period(term: Term) -> tuple[Expr, Expr]:
    """A linear form, and the function of period 2π that gives the term's envelope from it."""
    forms = directions(term.amplitude)
    if len(forms) != 1:
        raise OutOfReach
    [form] = forms
    profile = along(term, min(form.free_symbols, key=str)).envelope
    unit = fundamental_frequency(profile)
    return unit * form, profile.subs(T, T / unit)
