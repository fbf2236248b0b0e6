"""Parts whose measure lies on a line through the origin: functions of one linear form."""

import numpy as np
import sympy as sp
from flint import arb
from sympy import Expr, Poly, S, Symbol

from checks.applying.seminorm.exact import OutOfReach, ball, sign
from checks.applying.seminorm.forms import as_floats, coefficients, degree, length
from checks.applying.seminorm.parts import Part, Setting, draw_nodes, within
from checks.applying.seminorm.probes import Probe
from checks.applying.seminorm.profiles.kinked import sides
from checks.applying.seminorm.profiles.quadrature import discretised
from checks.applying.seminorm.profiles.sums import profile_transform
from checks.applying.seminorm.profiles.transform import T
from checks.applying.seminorm.terms import Term, collected
from theorems.barron.measures import Waves
from theorems.network.activations import Floats


def along(term: Term, leader: Symbol) -> Term:
    """A term that depends on one linear form, as a function of that form, given the form's leading variable."""
    place = dict.fromkeys(term.whole.free_symbols, S.Zero) | {leader: T}
    return Term(*(part.xreplace(place) for part in term))


def ridge(profile: list[Term], form: Expr, setting: Setting) -> tuple[list[Term], Part]:
    """The polynomials and waves that g(form) tends to, and the rest, whose seminorm is ‖form‖ times the mass of ĝ′."""
    # Terms add up to a real function, so each may be replaced by its real part, whose transform is symmetric.
    mirrored = [Term(coefficient.conjugate(), amplitude, -phase) for coefficient, amplitude, phase in profile]
    real_part = collected(term._replace(coefficient=term.coefficient / 2) for term in profile + mirrored)
    polynomials, slope = profile_transform(real_part, setting.tolerance, of_slope=True)
    nodes = discretised(slope, setting.tolerance, weighted=False, positive_half=True)
    seminorm = 2 * length(form) * (nodes.integral(lambda _: 1) + within(nodes.lost.total))
    part = Part(
        seminorm,
        lambda rng, n: _waves(form, setting, *draw_nodes(nodes, rng, n)),
        lambda probe: 2 * nodes.inverse(probe.value(form)).real * probe.rate(form),
    )
    return [Term(*(factor.xreplace({T: form}) for factor in term)) for term in polynomials], part


def algebraic_sigmoid(profile: list[Term], form: Expr, setting: Setting) -> tuple[list[Term], Part]:
    """g(form), where g′(c + t) = height·(1 + |t/width|^α)^−s with α = 1 or 2, as for t/(1 + |t|) and t/√(1 + t²).

    That slope is a gamma mixture of exp(−u·|t|^α), so its transform keeps one sign and has the mass |height|.
    """
    function = sp.Add(*(term.whole for term in profile))
    centre, left, right = sides(function) if function.has(sp.Abs) else _about_vertex(function)
    slope = sp.factor(right.diff(T))
    if sp.simplify(left.diff(T).subs(T, -T) - slope) != 0:
        raise OutOfReach
    power, stretch, shape = _as_algebraic_bump(slope)
    height, shift = ball(slope.subs(T, 0)), float(centre)

    def draw(rng: np.random.Generator, n: int) -> Waves:
        stable = rng.standard_cauchy(n) if power == 1 else rng.normal(0, np.sqrt(2), n)
        frequencies = stable * (float(stretch) * rng.gamma(float(shape), size=n)) ** (1 / power)
        return _waves(form, setting, frequencies, float(height.mid().arg()) - frequencies * shift)

    def slope_at(probe: Probe) -> arb:
        spread = ball(stretch).real * abs(probe.value(form - centre)) ** power
        return height.real * (1 + spread) ** -ball(shape).real * probe.rate(form)

    return [], Part(length(form) * abs(height), draw, slope_at)


def _about_vertex(function: Expr) -> tuple[Expr, Expr, Expr]:
    bases = [power.base for power in function.diff(T).atoms(sp.Pow) if degree(power.base) == 2]
    if not bases:
        raise OutOfReach
    parabola = Poly(min(bases, key=sp.default_sort_key), T)
    vertex = -parabola.nth(1) / (2 * parabola.nth(2))
    return vertex, function.subs(T, vertex + T), function.subs(T, vertex + T)


def _as_algebraic_bump(slope: Expr) -> tuple[int, Expr, Expr]:
    """α, k and s in slope = constant·(1 + k·t^α)^−s."""
    base, exponent = slope.as_independent(T, as_Add=False)[1].as_base_exp()
    terms = coefficients(base)
    power = next((power for power in (1, 2) if terms.keys() == {1, T**power}), None)
    if not power or not exponent.is_number or sign(exponent) > 0 or sign(stretch := terms[T**power] / terms[S.One]) < 0:
        raise OutOfReach
    return power, stretch, -exponent


def _waves(form: Expr, setting: Setting, frequencies: Floats, phases: Floats) -> Waves:
    """The waves whose slopes along the form are cos(frequency·form + phase)."""
    vector = as_floats(form, setting.variables)
    size = np.linalg.norm(vector)
    return Waves(np.tile(vector / size, (len(phases), 1)), frequencies * size, phases - np.pi / 2)
