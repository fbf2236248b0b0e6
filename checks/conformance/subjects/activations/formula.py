"""An activation that an adapter gives by a formula. Its slopes, kinks, range and allowance all come from that."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from itertools import islice
from typing import Self

import numpy as np
import sympy as sp
from flint import arb, ctx

from checks.applying.functions.arguments import function_of
from checks.applying.functions.domains import checked_domain
from checks.conformance.arithmetic.interface import Bounded, Enclosure, Numbers
from checks.conformance.arithmetic.plain import ARB_BITS, in_arb
from checks.conformance.precision import PRECISIONS, Floats, Mask, Precision
from checks.conformance.subjects.activations.activation import SATURATED, Activation, library_error, tail_error
from checks.conformance.subjects.activations.formula_walk import Slip, Walk, as_call
from checks.conformance.subjects.activations.kinks import kinks_of
from checks.errors import BadInput
from checks.formats.formulas import Function

MOST_PARTS = 500
# Each is tried where the one before leaves too few digits. The last can hold exp(z) for every float z.
_BITS = 96, 512, 4096
_ACCURACY = 2.0**-60
_ARGUMENT_ROUNDINGS = 4
_MOST_SLIPS = 60
_SHORT_DIGITS = range(3, 10)
_SLIPS: dict[Slip, str] = {
    "outer": "the chain rule loses the slope of the outer function in {}",
    "inner": "the chain rule loses the slope of the argument in {}",
    "constant": "{} is taken for a constant, so a term of the slope is missing",
}


@dataclass(frozen=True, eq=False)
class Formula(Activation):
    function: Function
    slips: Mapping[sp.Expr, Slip] = field(default_factory=dict)

    @classmethod
    def read(cls, text: str) -> Self:
        function = function_of(text, variable="z")
        if len(set(sp.preorder_traversal(function.written))) > MOST_PARTS:
            raise BadInput(f"there are more operations and numbers than the limit of {MOST_PARTS}")
        # Where its domain stays in doubt, no point is asked that has no value.
        checked_domain(function, -sp.oo, sp.oo)
        return cls(function)

    @property
    def reading(self) -> str:
        return str(self.function.expression)

    @cached_property
    def has_kinks(self) -> bool:
        return bool(self.function.written.has(sp.Abs, sp.Max, sp.Min))

    @cached_property
    def bounds(self) -> tuple[float, float]:
        """The extremes over a fine sweep and every magnitude, where those are short numbers such as 0, 1 or 6."""
        sizes = np.concatenate([np.arange(0, 24, 2.0**-6), np.ldexp(1.0, np.arange(-64, 64)), [1e100, 1e300]])
        values = self.values(np.concatenate([sizes, -sizes]))
        low, high = np.nanmin(values), np.nanmax(values)
        is_short = PRECISIONS["bfloat16"].round([low, high]) == [low, high]
        return float(low) if is_short[0] else -math.inf, float(high) if is_short[1] else math.inf

    def values_and_slopes(self, z: Numbers) -> tuple[Numbers, Numbers]:
        if z.dtype == object:
            return self._exact(z, max(ARB_BITS, ctx.prec))
        values, slopes = self._exact(in_arb(z), _BITS[0])
        return _floats(values), _floats(slopes)

    def enclose(self, z: Bounded, precision: Precision) -> Enclosure:
        return _enclosure(self, z.value.shape, z.value.tobytes(), z.radius.tobytes(), precision)

    def growth(self, factor: float) -> float:
        largest = float(np.abs(self.values(np.array([factor, -factor]))).max())
        return 2.0 ** round(math.log2(largest)) if 1 < largest < 1e300 else 1

    def within_reach(self, z: Floats, precision: Precision, *, of_slope: bool, share: float = 1) -> Floats:
        top = share * precision.largest
        z = precision.round(np.clip(z, -top, top))
        with np.errstate(all="ignore"):
            value, slope, _ = self.enclose(Bounded.exactly(z), precision)
            is_within = (value.size <= top) & (slope.size <= top) if of_slope else value.size <= top
        is_asked = is_within | np.isnan(z)
        return np.where(is_asked, z, z[is_asked][0] if is_asked.any() else 0.5)

    @cached_property
    def kinks_off_zero(self) -> Floats:
        kinks = kinks_of(self.function.written, self.function.variables[0])
        return kinks.compress(kinks != 0)

    def misreadings(self) -> Iterator[tuple[str, Activation]]:
        written = self.function.written
        parts = (part for part in dict.fromkeys(sp.postorder_traversal(written)) if part.free_symbols and part.args)
        for part in islice(parts, _MOST_SLIPS):
            for slip, cause in _SLIPS.items():
                if as_call(part) or part.is_Pow or slip == "constant":
                    yield cause.format(_shown(part)), replace(self, slips={part: slip})
            for kept in part.args if isinstance(part, sp.Max | sp.Min) else ():
                cause = f"a branch is missing: {_shown(part)} is taken for {_shown(kept)}"
                yield cause, self._with({part: kept})
        for digits in _SHORT_DIGITS:
            short = {number: sp.Rational(f"{float(number):.{digits}g}") for number in written.atoms(sp.Rational)}
            if any(number != rounded for number, rounded in short.items()):
                yield f"the formula's constants are rounded to {digits} digits", self._with(short)

    def _with(self, replacements: Mapping[sp.Expr, sp.Expr]) -> Self:
        with sp.evaluate(False):
            written = self.function.written.xreplace(replacements)
        return replace(self, function=replace(self.function, written=written))

    def computed_enclosure(self, z: Bounded, precision: Precision) -> Enclosure:
        """Room for the formula as written, and for a library's error on top, so that a sound rewriting passes too."""
        u, size = precision.unit, z.size
        values, slopes = self._exact(in_arb(z.value), _BITS[0])
        reach = z.radius + _ARGUMENT_ROUNDINGS * u * size + precision.tiny
        with ctx.workprec(_BITS[0]):
            rounded = self._walked(np.frompyfunc(arb, 2, 1)(z.value, reach), precision)
            spreads = [_distance(balls, exact) for balls, exact in zip(rounded, (values, slopes), strict=True)]
        value, slope, at_kink = _floats(values), _floats(slopes), ~_is_accurate(slopes, np.ones(size.shape))
        # As written it may lose every digit, so that only a rewriting can be right. The library's error serves then.
        rewritten = np.fmax(np.abs(slope) - _radii(slopes), 0) * reach, _radii(slopes)
        value_spread, slope_spread = (
            np.where(np.isfinite(spread) | (z.radius > 0), spread, otherwise)
            for spread, otherwise in zip(spreads, rewritten, strict=True)
        )
        # Two kinks of a formula may meet, and their union is then wider than the one-sided slopes.
        if (is_exact_kink := at_kink & (z.radius == 0)).any():
            points, steps = z.value[is_exact_kink], reach[is_exact_kink]
            left, right = self.slopes(points - steps), self.slopes(points + steps)
            is_steep = ~np.isfinite(slope[is_exact_kink])
            slope[is_exact_kink] = np.where(is_steep, np.nan, (left + right) / 2)
            slope_spread[is_exact_kink] = np.abs(right - left) / 2
        value_error = tail_error(precision, size, value) + _radii(values)
        if self.has_kinks:
            # A maximum may be written as a mean plus half a distance, whose terms are of the size of z.
            # Far out on a flat piece that loses every digit, so there it is no sound rewriting.
            value_error += np.fmin(4 * u * size, 4 * u * SATURATED + 2 * np.abs(slope) * size)
        return Enclosure(
            Bounded(value, value_spread + value_error),
            Bounded(slope, slope_spread + library_error(precision, size, slope)),
            at_kink,
        )

    def _exact(self, z: Numbers, first_bits: int) -> tuple[Numbers, Numbers]:
        values, slopes = np.empty(z.shape, object), np.empty(z.shape, object)
        # Beside zero, a value is needed to its last digit. Elsewhere no allowance is narrower than a rounding of one.
        scale = np.where(np.abs(z.astype(np.float64)) < 1, 1e-300, 1)
        waiting = np.ones(z.shape, bool)
        for bits in (first_bits, *_BITS[1:]):
            with ctx.workprec(bits):
                values[waiting], slopes[waiting] = self._walked(z[waiting], None)
            is_done = _is_accurate(values[waiting], scale[waiting]) & _is_accurate(slopes[waiting], np.ones(1))
            waiting[waiting] = ~is_done
            if not waiting.any():
                break
        return values, slopes

    def _walked(self, z: Numbers, precision: Precision | None) -> tuple[Numbers, Numbers]:
        walk, written = Walk({self.function.variables[0]: z}, precision, self.slips), self.function.written
        value, slope = (
            np.broadcast_to(np.asarray(found, object), z.shape) for found in (walk.value(written), walk.slope(written))
        )
        return value, slope


@lru_cache(maxsize=512)
def _enclosure(
    formula: Formula, shape: tuple[int, ...], value: bytes, radius: bytes, precision: Precision
) -> Enclosure:
    """The same points are asked of the value, the slope and the backward pass, and Arb is slow."""
    return formula.computed_enclosure(
        Bounded(*(np.frombuffer(data).reshape(shape) for data in (value, radius))), precision
    )


def _shown(part: sp.Expr) -> str:
    return str(part.doit())[:60]


def _radii(balls: Numbers) -> Floats:
    return np.asarray(np.frompyfunc(arb.rad, 1, 1)(balls)).astype(np.float64)


def _floats(balls: Numbers) -> Floats:
    """NaN where a ball says nothing."""
    return np.where(np.isfinite(_radii(balls)) | np.isinf(balls.astype(np.float64)), balls.astype(np.float64), np.nan)


def _is_accurate(balls: Numbers, scale: Floats) -> Mask:
    middles = balls.astype(np.float64)
    return np.isinf(middles) | (_radii(balls) <= _ACCURACY * np.maximum(np.abs(middles), scale))


def _distance(balls: Numbers, exact: Numbers) -> Floats:
    """From each exact value to the farthest point of its ball."""
    differences = balls - exact
    return np.abs(differences.astype(np.float64)) + _radii(differences)
