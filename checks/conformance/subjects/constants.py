"""The Gaussian's Barron seminorm and the Sobolev constant, each as the exponential of a sum of logarithms."""

import math
from collections.abc import Iterable, Iterator
from itertools import count, product

import numpy as np
from flint import arb, ctx

from checks.conformance.arguments import Real, Whole
from checks.conformance.arithmetic.interface import Bounded, Numbers
from checks.conformance.arithmetic.plain import ARB_BITS
from checks.conformance.case import Case, Plan
from checks.conformance.declarations import ORDINARY_SIZE
from checks.conformance.diagnosis.mistakes import Mistake, giving, right_answer
from checks.conformance.expected import Expected, expect
from checks.conformance.precision import FLOAT64, Floats
from checks.conformance.shrinking import Search
from checks.conformance.subject import Subject

_ROUNDINGS_PER_LOGARITHM = 6
_OTHER_ROUNDINGS = 32
_OVERFLOW = "overflow: the gamma values are formed before they are divided"
LARGEST_DIMENSION = 10**6
LARGEST_SMOOTHNESS = 1000

_DIMENSIONS = {
    "Small dimensions, odd and even.": range(1, 41),
    "A switch to an asymptotic formula that comes too soon.": (50, 51, 64, 65, 100, 101, 128, 129, 200, 201, 256, 257),
    "Each gamma value alone, or a factorial, overflows.": (170, 171, 172, 300, 301, 302, 341, 342, 343, 344, 345),
    "An asymptotic formula, a recursion, or an integer that overflows.": (
        *(500, 501, 1000, 1001, 1024, 2001, 5001, 10_000, 10_001, 19_000, 32_769, 46_341, 65_537, 100_001),
        *(LARGEST_DIMENSION - 1, LARGEST_DIMENSION),
    ),
}
_SOBOLEV_DIMENSIONS = 1, 2, 3, 4, 5, 10, 21, 100, 101, 340, 345, 501, 1000, 1900
_EXCESSES = {
    "A finite constant, for odd and even dimensions.": (1, 0.5, 2, 3.25, 10),
    "Just above the threshold, where the constant is large but finite.": (2.0**-4, 2.0**-10, 2.0**-24, 2.0**-40),
    "At the threshold and below it the integral diverges, though the gamma formula is finite.": (
        *(0, -(2.0**-30), -0.25, -0.5, -1, -1.25, -2.5),
    ),
    "Gamma values overflow, or the square of the constant underflows.": (30, 120, 171, 200, 400, 998),
}


class _Constant(Subject):
    takes_dtypes = needs_parameter_names = False

    def logarithms(self, case: Case) -> list[arb] | None:
        """The terms of the constant's logarithm. None if it is infinite."""
        raise NotImplementedError

    def in_dimension(self, case: Case, d: int) -> Case:
        return case.having(d=d)

    def expect(self, case: Case) -> Expected | None:
        """The allowance is the rounding of the logarithms, which can be far larger than their sum."""
        with ctx.workprec(ARB_BITS):
            logarithms = self.logarithms(case)
            if logarithms is None:
                return Expected({"result": Bounded.exactly(np.array(np.inf))})
            value = float(sum(logarithms, arb()).exp())
        if not FLOAT64.tiny / FLOAT64.unit < value < FLOAT64.largest:
            return None
        roundings = _OTHER_ROUNDINGS + _ROUNDINGS_PER_LOGARITHM * sum(abs(float(term)) for term in logarithms)
        return Expected({"result": Bounded(np.array(value), np.array(roundings * FLOAT64.unit * value))})

    def certify(self, case: Case, expected: Expected) -> dict[str, Numbers]:
        logarithms = self.logarithms(case)
        return {"result": np.array(arb.pos_inf() if logarithms is None else sum(logarithms, arb()).exp())}

    def size_in_words(self, case: Case) -> str:
        return ", ".join(f"{name} = {value!r}" for name, value in case.arguments.items())

    def shrink(self, search: Search) -> None:
        case = search.case
        if not any(d >= case["d"] or search.take(self.in_dimension(case, d)) for d in (1, 2)):
            search.bisect(2, case["d"], lambda d: self.in_dimension(case, d))


class GaussianBarronNorm(_Constant):
    function = "gaussian_barron_norm"
    arguments = (Whole("d", 1, LARGEST_DIMENSION),)

    def logarithms(self, case: Case) -> list[arb]:
        half = arb(case["d"]) / 2
        return [arb(2).log() / 2, (half + 0.5).lgamma(), -half.lgamma()]

    def designed_cases(self, plan: Plan, *, extreme: bool) -> Iterator[Case]:
        cases = (self._case(plan, trap, d) for trap, dimensions in _DIMENSIONS.items() for d in dimensions)
        return _belonging(cases, extreme=extreme)

    def searching_cases(self, plan: Plan, *, extreme: bool) -> Iterator[Case]:
        dimensions = (int(LARGEST_DIMENSION ** rng.random()) for rng in _generators(plan, extreme=extreme))
        return _belonging((self._case(plan, "A random dimension.", d) for d in dimensions), extreme=extreme)

    def plain_cases(self, plan: Plan) -> Iterator[Case]:
        return (self._case(plan, "", d) for d in count(2, 2))

    def mistakes(self, case: Case) -> Iterator[Mistake]:
        yield giving(_OVERFLOW, lambda case: float(math.sqrt(2) * _gamma((case["d"] + 1) / 2) / _gamma(case["d"] / 2)))
        yield giving("this is the bound √d, not the mean", lambda case: math.sqrt(case["d"]))
        yield giving("this is the approximation √(d − ½)", lambda case: math.sqrt(case["d"] - 0.5))

    def _case(self, plan: Plan, trap: str, d: int) -> Case:
        return plan.case(f"d={d}", trap, {"d": d})


class SobolevConstant(_Constant):
    function = "sobolev_constant"
    arguments = Whole("d", 1, LARGEST_DIMENSION), Real("s", -LARGEST_SMOOTHNESS, LARGEST_SMOOTHNESS, factor=2)

    def logarithms(self, case: Case) -> list[arb] | None:
        if case["s"] <= case["d"] / 2 + 1:
            return None
        half, s = arb(case["d"]) / 2, arb(case["s"])
        # Written with the sphere's area and a beta function, the square has Γ(d/2 + 1) and Γ(d/2) as well.
        square = [half * arb.pi().log(), (half + 1).lgamma(), -half.lgamma(), (s - half - 1).lgamma(), -s.lgamma()]
        return [term / 2 for term in square]

    def in_dimension(self, case: Case, d: int) -> Case:
        """With s as far from its threshold."""
        return case.having(d=d, s=case["s"] - (case["d"] - d) / 2)

    def designed_cases(self, plan: Plan, *, extreme: bool) -> Iterator[Case]:
        cases = (
            self._case(plan, trap, d, d / 2 + 1 + excess)
            for trap, excesses in _EXCESSES.items()
            for d, excess in product(_SOBOLEV_DIMENSIONS, excesses)
        )
        return _belonging(cases, extreme=extreme)

    def searching_cases(self, plan: Plan, *, extreme: bool) -> Iterator[Case]:
        top = LARGEST_SMOOTHNESS if extreme else ORDINARY_SIZE
        pairs = ((int(top ** rng.random()), top ** rng.uniform(0.2, 1)) for rng in _generators(plan, extreme=extreme))
        return _belonging((self._case(plan, "A random pair.", d, s) for d, s in pairs), extreme=extreme)

    def plain_cases(self, plan: Plan) -> Iterator[Case]:
        return (self._case(plan, "", d, d + 2.125) for d in count(2, 2))

    def shrink(self, search: Search) -> None:
        super().shrink(search)
        case = search.case
        if case["s"] > (least := case["d"] // 2 + 2):
            search.bisect(least - 1, math.ceil(case["s"]), lambda s: case.having(s=float(s)))

    def mistakes(self, case: Case) -> Iterator[Mistake]:
        divergent = "the gamma formula is used where the integral diverges"
        yield giving("the square root is missing", lambda case: _truth(case) ** 2)
        yield giving(divergent, lambda case: _by_gammas(case) if np.isinf(_truth(case)) else _truth(case))
        yield giving(_OVERFLOW, lambda case: _truth(case) if np.isinf(_truth(case)) else _by_gammas(case))
        yield giving(
            "underflow: the square is formed before its root is taken", lambda case: np.sqrt(_truth(case) ** 2)
        )

    def _case(self, plan: Plan, trap: str, d: int, s: float) -> Case:
        return plan.case(f"d={d},s={float(s)!r}", trap, {"d": d, "s": float(s)})


def _generators(plan: Plan, *, extreme: bool) -> Iterator[np.random.Generator]:
    return (plan.rng(f"random-{index}-{extreme}") for index in range(8 * plan.random_cases))


def _belonging(cases: Iterable[Case], *, extreme: bool) -> Iterator[Case]:
    for case in cases:
        is_extreme = max(case.arguments.values()) > ORDINARY_SIZE
        if is_extreme == extreme and 0 < case.arguments.get("s", 1) <= LARGEST_SMOOTHNESS and expect(case):
            yield case


def _truth(case: Case) -> Floats:
    return right_answer(case)["result"]


def _gamma(argument: float) -> np.float64:
    return np.float64(math.gamma(argument) if argument < 171.6 else math.inf)


def _by_gammas(case: Case) -> float:
    half, s = case["d"] / 2, case["s"]
    return float(np.sqrt(np.pi ** np.float64(half) * half * _gamma(s - half - 1) / _gamma(s)))
