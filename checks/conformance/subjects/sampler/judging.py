"""Judging a sampler. Every test counts independent events whose probability the contract fixes."""

import math
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
from flint import arb
from numpy.typing import ArrayLike, NDArray

from checks.conformance.case import Case
from checks.conformance.judging.faults import Ask, Fault
from checks.conformance.judging.unpacking import as_array
from checks.results.conformance import FaultKind

Draws = NDArray[np.int64]

# A run has fewer than a hundred tallies, saved cases included, and each is a false alarm this seldom.
FALSE_ALARMS_PER_TALLY = 1e-9
FALSE_ALARMS_PER_RUN = 1e-7
_LARGEST_PAIR_TABLE = 16


class Tally(NamedTuple):
    """How often each of a family of events happened. `event` puts one in words, given its index."""

    event: Callable[..., str]
    hits: ArrayLike
    trials: ArrayLike
    probability: ArrayLike


def judge_support(case: Case, ask: Ask) -> bool:
    _draws(case, ask)
    return True


def judge_law(case: Case, ask: Ask) -> bool:
    return _judge_tallies(_law_tallies(_draws(case, ask), case["probabilities"]))


def judge_independence(case: Case, ask: Ask) -> bool:
    return _judge_tallies(_independence_tallies(_draws(case, ask), case["probabilities"]))


def judge_seeds(case: Case, ask: Ask) -> bool:
    draws = _draws(case, ask)
    for seed, earlier in zip(case.seeds[:4], draws, strict=False):
        if not np.array_equal(_draw(case, seed, ask), earlier):
            raise Fault(FaultKind.LAW, f"two calls with seed {seed} gave different indices")
    return _judge_tallies(_seed_tallies(draws, case.seeds)) if _is_coin(case["probabilities"]) else True


def _draws(case: Case, ask: Ask) -> Draws:
    return np.array([_draw(case, seed, ask) for seed in case.seeds])


def _draw(case: Case, seed: int, ask: Ask) -> Draws:
    indices = as_array("result", ask(case.having(seed=seed)), (case["n"],))
    is_possible = np.isin(indices, np.flatnonzero(case["probabilities"]))
    if not is_possible.all():
        position = is_possible.argmin()
        found = f"result[{position}] is {indices[position]:g} with seed {seed}"
        raise Fault(FaultKind.VALUE, f"{found}; it should be an index, from 0, whose probability is positive")
    return indices.astype(np.int64)


def _law_tallies(draws: Draws, law: NDArray[np.float64]) -> Iterator[Tally]:
    for which, sample in (("a draw", draws), ("the first draw", draws[:, 0]), ("the last draw", draws[:, -1])):
        counts = np.bincount(sample.ravel(), minlength=len(law))
        yield Tally(f"{which} was index {{}}".format, counts, sample.size, law)
    counts = np.bincount(draws.ravel(), minlength=len(law))
    yield Tally("a draw was at most {}".format, counts.cumsum(), draws.size, law.cumsum())


def _independence_tallies(draws: Draws, law: NDArray[np.float64]) -> Iterator[Tally]:
    calls, n = draws.shape
    half, size = n // 2, len(law)
    if size <= _LARGEST_PAIR_TABLE:
        pairs = np.bincount((draws[:, : 2 * half : 2] * size + draws[:, 1::2]).ravel(), minlength=size * size)
        yield Tally(
            "two draws in a row were {} and {}".format, pairs.reshape(size, size), calls * half, np.outer(law, law)
        )
    mirrored = np.count_nonzero(draws[:, :half] == draws[:, ::-1][:, :half])
    yield Tally(lambda: "a draw equalled its mirror image in the order", mirrored, calls * half, law @ law)
    if n <= size and np.ptp(law) == 0:
        distinct = np.diff(np.sort(draws)).all(axis=1).sum()
        yield Tally(lambda: f"all {n} draws of a call differed", distinct, calls, math.perm(size, n) / size**n)
    if _is_coin(law):
        # Products of independent signs along the edges of a forest are independent, and each lag's pairs form one.
        lags, spectrum = np.arange(1, n), _spectra(draws)
        balance = np.rint(np.fft.irfft((np.abs(spectrum) ** 2).sum(axis=0))[lags])
        yield Tally(
            lambda lag: f"draws {lag + 1} apart agreed", (calls * (n - lags) + balance) / 2, calls * (n - lags), 0.5
        )
        yield _evenness(draws)


def _evenness(draws: Draws) -> Tally:
    """How often a fair coin's count of ones fell in each window about its mean."""
    calls, n = draws.shape
    ones, reaches = np.arange(n + 1), np.arange(math.isqrt(n))[:, None] + 0.5
    log_factorials = np.array([math.lgamma(count + 1) for count in ones])
    masses = np.exp(log_factorials[-1] - log_factorials - log_factorials[::-1] - n * math.log(2))
    hits = (np.abs(draws.sum(axis=1) - n / 2) <= reaches).sum(axis=1)
    event = f"the count of ones in {n} draws was within {{}} of half".format
    return Tally(event, hits, calls, (np.abs(ones - n / 2) <= reaches) @ masses)


def _seed_tallies(draws: Draws, seeds: tuple[int, ...]) -> Iterator[Tally]:
    n, spectra = draws.shape[1], _spectra(draws)
    first, second = np.triu_indices(len(seeds), 1)
    shifts = np.arange(1 - n, n)
    balance = np.rint(np.fft.irfft(spectra[first] * spectra[second].conj())[:, shifts])

    def event(pair: int, shift: int) -> str:
        offset = f", at a shift of {abs(shifts[shift])}," if shifts[shift] else ""
        return f"the draws of seeds {seeds[first[pair]]} and {seeds[second[pair]]}{offset} agreed"

    yield Tally(event, (n - np.abs(shifts) + balance) / 2, n - np.abs(shifts), 0.5)


def _spectra(draws: Draws) -> NDArray[np.complex128]:
    return np.fft.rfft(2.0 * draws - 1, 2 * draws.shape[1])


def _is_coin(law: NDArray[np.float64]) -> bool:
    return bool(law.tolist() == [0.5, 0.5])


def _judge_tallies(tallies: Iterator[Tally]) -> bool:
    """Chernoff's bound, P ≤ exp(−trials·KL), for both tails of each event of a family."""
    for tally in tallies:
        hits, trials, probability = np.broadcast_arrays(
            tally.hits, tally.trials, np.clip(tally.probability, 1e-12, 1 - 1e-12)
        )
        if not hits.size:
            continue
        surprise = _relative_entropy(hits, trials * probability) + _relative_entropy(
            trials - hits, trials * (1 - probability)
        )
        worst = np.unravel_index(surprise.argmax(), surprise.shape)
        threshold = math.log(2 * hits.size / FALSE_ALARMS_PER_TALLY)
        if surprise[worst] > threshold:
            raise _unlikely(
                tally.event(*worst), int(hits[worst]), int(trials[worst]), float(probability[worst]), threshold
            )
    return True


def _relative_entropy(counts: NDArray[np.float64], means: NDArray[np.float64]) -> NDArray[np.float64]:
    return np.where(counts > 0, counts * np.log(counts / means), 0)


def _unlikely(event: str, hits: int, trials: int, probability: float, threshold: float) -> Fault:
    message = f"{event} in {hits:,} of {trials:,} trials, a rate of {hits / trials:.4g}; it should be {probability:.4g}"

    def recheck() -> Fault | None:
        outcomes = (hits, arb(probability)), (trials - hits, 1 - arb(probability))
        surprise = sum(count * (count / (trials * chance)).log() for count, chance in outcomes if count)
        return Fault(FaultKind.LAW, message) if surprise > threshold else None

    return Fault(FaultKind.LAW, message, recheck=recheck)
