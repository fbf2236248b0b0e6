"""Cases for the sampler. A case with `seeds` is an experiment: the same call, once with each."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from checks.conformance.case import Case, Plan

SEED_LIMIT = 2**32
_COIN = 0.5, 0.5
_UNEVEN = 0.125, 0.5, 0.0625, 0.3125
_LONG = 20_000


def support_cases(plan: Plan) -> Iterator[Case]:
    """Single calls, whose indices must be whole, in range and of positive probability."""
    laws = {
        "one-index": [1],
        "first": [1, 0],
        "last": [0, 1],
        "middle": [0, 1, 0],
        "gaps": [0, 0.25, 0, 0, 0.75, 0],
        "tenths": [0.1] * 10,
        "last-of-many": np.eye(300)[-1],
    }
    for name, law in laws.items():
        for n, seed in ((1, 0), (2, 1), (7, SEED_LIMIT - 1), (257, 2**31), (4099, 12345)):
            case = _case(plan, f"{name}-{n}", "A pick that is off by one.", law, n, [seed])
            yield replace(case, layout="strided" if n == 7 else "contiguous")


def law_cases(plan: Plan) -> Iterator[Case]:
    many = np.arange(1, 301) / (300 * 301 / 2)
    experiments: list[tuple[str, str, ArrayLike, int, int]] = [
        ("rough", "A gross bias.", _UNEVEN, 1000, 2),
        ("coin", "A bias of a few percent.", _COIN, _LONG, 5),
        ("uneven", "A bias of two percent.", (0.3, 0.1, 0.2, 0.4), _LONG, 50),
        (
            "rare",
            "Small probabilities that are rounded, floored or dropped.",
            (2.0**-11, 0.996 - 2.0**-11, 0, 0.004),
            _LONG,
            10,
        ),
        ("many", "A coarse table, or a random byte taken modulo the count.", many, _LONG, 5),
        ("uniform", "A shortcut for equal probabilities.", np.full(7, 1 / 7), _LONG, 5),
        ("single", "A first draw that is biased.", _UNEVEN, 1, 600),
    ]
    for name, trap, law, n, calls in experiments:
        yield _case(plan, name, trap, law, n, _fresh_seeds(plan, name, calls))
    yield _case(plan, "small-seeds", "A first draw that follows the seed.", _UNEVEN, 3, range(300))


def independence_cases(plan: Plan) -> Iterator[Case]:
    experiments: list[tuple[str, str, ArrayLike, int, int]] = [
        ("pairs", "Draws that avoid or copy each other.", _COIN, 2, 200),
        ("few-of-many", "Drawing without replacement.", np.full(16, 1 / 16), 8, 200),
        ("counts", "Counts that are too even, as in stratified sampling.", _COIN, 100, 400),
        ("lags", "Sorted, sticky, mirrored or periodic draws.", _COIN, _LONG, 12),
        ("transitions", "A draw that depends on the one before.", _UNEVEN, _LONG, 5),
    ]
    for name, trap, law, n, calls in experiments:
        yield _case(plan, name, trap, law, n, _fresh_seeds(plan, name, calls))


def seed_cases(plan: Plan) -> Iterator[Case]:
    base = int(plan.rng("base").integers(1000, 2**20))
    flipped = [base, *(base ^ (1 << bit) for bit in range(32))]
    moduli = [base, *(base + modulus for modulus in (1000, 10_000, 10**6, 10**9, 65_521, 2**31 - 1))]
    yield _case(plan, "neighbours", "Seeds that are ignored, or that share one stream.", _COIN, 2000, [0, 1, 2, 3])
    yield _case(plan, "small", "Zero mistaken for no seed.", _COIN, 128, [*range(130), 1234, 12345])
    yield _case(plan, "each-bit", "A seed that is cut short.", _COIN, 256, flipped)
    yield _case(plan, "moduli", "A seed that is reduced.", _COIN, 256, moduli)
    yield _case(
        plan,
        "largest",
        "A seed that is clamped or rounded.",
        _COIN,
        256,
        [2**31 - 1, 2**31, SEED_LIMIT - 2, SEED_LIMIT - 1],
    )
    yield _case(plan, "long", "A long draw that does not repeat.", _COIN, _LONG, [base, base + 1])


def _fresh_seeds(plan: Plan, name: str, calls: int) -> list[int]:
    return list(map(int, plan.rng(name).choice(SEED_LIMIT, calls, replace=False)))


def _case(plan: Plan, name: str, trap: str, law: ArrayLike, n: int, seeds: Iterable[int]) -> Case:
    seeds = tuple(seeds)
    return replace(plan.case(name, trap, {"probabilities": np.asarray(law), "n": n, "seed": seeds[0]}), seeds=seeds)
