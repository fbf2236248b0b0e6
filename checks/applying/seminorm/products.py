"""Parts that are a Gaussian times functions of one linear form each. A frequency is a sum of independent vectors."""

from collections import Counter
from collections.abc import Callable
from math import prod

import numpy as np
from flint import acb, arb
from sympy import exp

from checks.applying.seminorm.exact import OutOfReach, ball
from checks.applying.seminorm.forms import as_floats, coefficients, dot, length
from checks.applying.seminorm.gaussians import Gaussian, mean_length
from checks.applying.seminorm.parts import Part, Setting, by_length, draw_nodes, within
from checks.applying.seminorm.probes import Probe
from checks.applying.seminorm.profiles.quadrature import Nodes, discretised
from checks.applying.seminorm.profiles.sums import profile_transform
from checks.applying.seminorm.profiles.transform import Mass
from checks.applying.seminorm.separating import Profile, Separated, separations
from checks.applying.seminorm.terms import Term
from theorems.network.activations import Floats


def product_part(terms: list[Term], setting: Setting) -> Part:
    """The part that the terms make, if their sum separates."""
    for separated in separations(terms):
        gaussian = Gaussian(separated.exponent)
        # Then ‖ξ‖² has no term that mixes the frequency along one form with another, or with the phase.
        is_aligned = all(map(gaussian.is_flat_along, separated.profiles))
        if is_aligned or (len(separated.profiles) == 1 and gaussian.is_flat_along(separated.phase)):
            return _Product(separated, gaussian, setting).part()
    raise OutOfReach


def _nodes(profile: Profile, tolerance: arb) -> Nodes:
    polynomials, transform = profile_transform(list(profile), tolerance, of_slope=False)
    if any(coefficients(term.envelope) for term in polynomials):
        raise OutOfReach
    nodes = discretised(transform, tolerance, weighted=True)
    if not nodes.points:
        raise OutOfReach
    return nodes


class _Product:
    def __init__(self, separated: Separated, gaussian: Gaussian, setting: Setting) -> None:
        self._gaussian, self._phase, self._variables = gaussian, separated.phase, setting.variables
        self._height = ball(separated.coefficient * exp(gaussian.peak))
        self._profiles = separated.profiles
        self._nodes = {profile: _nodes(profile, setting.tolerance) for profile in set(separated.profiles.values())}
        self._masses = {
            profile: Mass(nodes.integral(lambda _: 1), nodes.integral(abs)) for profile, nodes in self._nodes.items()
        }
        self._mean_square = gaussian.mean_square + length(self._phase) ** 2

    def part(self) -> Part:
        mass = prod(self._masses[profile].total for profile in self._profiles.values())
        mean_square = self._mean_square + sum(
            length(form) ** 2 * self._mean(profile, lambda s: s * s) for form, profile in self._profiles.items()
        )
        with_losses = {profile: mass + self._nodes[profile].lost for profile, mass in self._masses.items()}
        error = self._triangle_bound(with_losses) - self._triangle_bound(self._masses)
        seminorm = mass * mean_length(self._laplace_transform(), mean_square) + within(error)
        return Part(abs(self._height) * seminorm, by_length(self._draw), self._slope)

    def _slope(self, probe: Probe) -> arb:
        depth, rate = self._gaussian.depth(probe)
        value = self._height * (-depth).exp() * probe.wave(self._phase)
        slope = value * acb(-rate, probe.rate(self._phase))
        factors = {}
        for form, profile in self._profiles.items():
            nodes, place = self._nodes[profile], probe.value(form)
            key = profile, place.mid().man_exp(), place.rad().man_exp()
            if key not in factors:
                factors[key] = nodes.inverse(place), nodes.inverse_slope(place)
            factor, steepness = factors[key]
            value, slope = value * factor, slope * factor + value * steepness * probe.rate(form)
        return slope.real

    def _mean(self, profile: Profile, weight: Callable[[arb], arb]) -> arb:
        return self._nodes[profile].integral(weight) / self._masses[profile].total

    def _laplace_transform(self) -> Callable[[arb], arb]:
        centred, offset = self._gaussian.laplace_transform(), self._gaussian.damping(self._phase)
        # Equal profiles along forms of equal length, as in sech(x1)·sech(x2)·sech(x3), are worked out once.
        kinds = {form: (profile, dot(form, form)) for form, profile in self._profiles.items()}
        dampings = {kind: self._gaussian.damping(form) for form, kind in kinds.items()}
        counts = Counter(kinds.values())

        def along(profile: Profile, rate: arb) -> arb:
            return self._mean(profile, lambda s: (-rate * s * s).exp())

        return lambda t: prod(
            (along(kind[0], dampings[kind](t)) ** count for kind, count in counts.items()),
            start=centred(t) * (-offset(t)).exp(),
        )

    def _triangle_bound(self, masses: dict[Profile, Mass]) -> arb:
        """The seminorm with ‖ξ‖ replaced by the sum of the lengths of its summands."""
        factors = [(length(form), masses[profile]) for form, profile in self._profiles.items()]
        lengths = self._mean_square.sqrt() + sum(size * mass.moment / mass.total for size, mass in factors)
        return lengths * prod(mass.total for _, mass in factors)

    def _draw(self, rng: np.random.Generator, n: int) -> tuple[Floats, Floats]:
        vectors, _ = self._gaussian.draw(self._variables, rng, n)
        phases = self._gaussian.shift_phases(self._variables, vectors) + float(self._height.mid().arg())
        for form, profile in self._profiles.items():
            frequencies, turns = draw_nodes(self._nodes[profile], rng, n)
            vectors += np.outer(frequencies, as_floats(form, self._variables))
            phases += turns
        return vectors + as_floats(self._phase, self._variables), phases
