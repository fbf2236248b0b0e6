"""Deciding Expectation, with a confidence interval that assumes nothing of the law but its range."""

import math

import numpy as np
from flint import arb
from sympy import Lt

from checks.deciding.steps.instances import entry_verdicts
from checks.deciding.verdicts import tested, undecided
from checks.results.verification import Status, Verdict
from theorems import Expectation

FALSE_ALARM_RATE = 1e-9


def half_width(values: np.typing.NDArray[np.float64], span: float) -> float:
    """Maurer and Pontil's empirical Bernstein bound, on both sides."""
    confidence = math.log(4 / FALSE_ALARM_RATE)
    spread = math.sqrt(2 * values.var(ddof=1) * confidence / values.size)
    return spread + 7 * span * confidence / (3 * (values.size - 1))


def decide_expectation(step: Expectation, seed: int) -> Verdict:
    values = np.asarray(step.draw(np.random.default_rng(seed), step.draws), dtype=np.float64)
    low, high = step.between
    if values.shape != (step.draws,) or step.draws < 2:
        return undecided(f"{step.draws} draws were asked for, at least two, and an array of shape {values.shape} came.")
    if not ((low <= values) & (values <= high)).all():
        return undecided(f"A draw lies outside [{low:g}, {high:g}], so the confidence interval does not apply.")
    mean, width = float(values.mean()), half_width(values, high - low)
    is_cut_short = math.isfinite(width) and (mean - width < low or high < mean + width)
    interval = _within_range(mean, width, low, high) if is_cut_short else f"{mean:.6g} ± {width:.2g}"
    counts = {"cases": step.draws, "false_alarm_rate": FALSE_ALARM_RATE}
    instance = {**step.where(), step.mean: arb(mean, width)}
    statuses = {verdict.status for verdict in entry_verdicts(step.statement, instance, floats=True)}
    if Status.REFUTED in statuses:
        return tested(
            Status.REFUTED,
            "It is false throughout the confidence interval.",
            counterexample={str(step.mean): interval},
            **counts,
        )
    if statuses != {Status.VERIFIED} and not _is_consistent(step, mean, width):
        return undecided(f"The mean is {interval}, which does not settle the statement.")
    if width > step.resolution:
        return undecided(f"The mean is {interval}, which is wider than the resolution of {step.resolution:g}.")
    found = f"{mean:.6g}, so the true mean is {interval}" if is_cut_short else interval
    detail = f"The mean of {step.draws:,} draws is {found}, at a false-alarm rate of {FALSE_ALARM_RATE:g}."
    return tested(Status.VERIFIED, detail, **counts)


def _within_range(mean: float, width: float, low: float, high: float) -> str:
    """The interval without the values that no draw can take, such as a chance above 1. Its ends are rounded outward."""
    unit = 10.0 ** (math.floor(math.log10(width)) - 1)
    start, end = math.floor((mean - width) / unit) * unit, math.ceil((mean + width) / unit) * unit
    return f"between {max(start, low):.12g} and {min(end, high):.12g}"


def _is_consistent(step: Expectation, mean: float, width: float) -> bool:
    """Whether a comparison changes sides within the interval, as a true equation or a tight bound does."""
    if not step.statement.is_Relational:
        return False
    left, right = step.statement.args
    instances = [{**step.where(), step.mean: end} for end in (mean - width, mean + width)]
    below = [
        next(entry_verdicts(Lt(left, right, evaluate=False), instance, floats=True)).status for instance in instances
    ]
    return (
        set(below) == {Status.VERIFIED, Status.REFUTED}
        and "=" in step.statement.rel_op
        and step.statement.rel_op != "!="
    )
