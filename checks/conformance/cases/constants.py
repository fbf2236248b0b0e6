"""Cases for the Gaussian's Barron seminorm and the Sobolev constant."""

from collections.abc import Iterator
from itertools import count, product

from checks.conformance.case import Case
from checks.conformance.cases.plan import Plan
from checks.conformance.contract import ORDINARY_SIZE
from checks.conformance.oracle.answers import expect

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


def designed_cases(plan: Plan, *, extreme: bool) -> Iterator[Case]:
    if plan.function == "gaussian_barron_norm":
        cases = (_case(plan, trap, d) for trap, dimensions in _DIMENSIONS.items() for d in dimensions)
    else:
        cases = (
            _case(plan, trap, d, d / 2 + 1 + excess)
            for trap, excesses in _EXCESSES.items()
            for d, excess in product(_SOBOLEV_DIMENSIONS, excesses)
        )
    return (case for case in cases if _belongs(case, extreme=extreme))


def searching_cases(plan: Plan, *, extreme: bool) -> Iterator[Case]:
    for index in range(8 * plan.random_cases):
        rng = plan.rng(f"random-{index}-{extreme}")
        if plan.function == "gaussian_barron_norm":
            case = _case(plan, "A random dimension.", int(LARGEST_DIMENSION ** rng.random()))
        else:
            top = LARGEST_SMOOTHNESS if extreme else ORDINARY_SIZE
            case = _case(plan, "A random pair.", int(top ** rng.random()), top ** rng.uniform(0.2, 1))
        if _belongs(case, extreme=extreme):
            yield case


def plain_cases(plan: Plan) -> Iterator[Case]:
    return (_case(plan, "", d, d + 2.125) for d in count(2, 2))


def _case(plan: Plan, trap: str, d: int, s: float = 0.0) -> Case:
    if plan.function == "gaussian_barron_norm":
        return plan.case(f"d={d}", trap, {"d": d})
    return plan.case(f"d={d},s={float(s)!r}", trap, {"d": d, "s": float(s)})


def _belongs(case: Case, *, extreme: bool) -> bool:
    is_extreme = max(case.arguments.values()) > ORDINARY_SIZE
    return is_extreme == extreme and 0 < case.arguments.get("s", 1) <= LARGEST_SMOOTHNESS and bool(expect(case))
