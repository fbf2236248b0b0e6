"""A seminorm and an approximation in words, for the terminal and the pages."""

from decimal import ROUND_CEILING, Context, Decimal
from pathlib import Path

from checks.reporting.numbers import counted
from checks.reporting.terminal import console, printable
from checks.results.functions import Approximation, Seminorm

LONGEST_FORMULA_PRINTED = 200


def print_seminorm(seminorm: Seminorm) -> None:
    _print(seminorm, seminorm_facts(seminorm))


def print_approximation(approximation: Approximation, path: Path) -> None:
    _print(approximation, approximation_facts(approximation) | {"saved as": str(path)})


def _print(result: Seminorm | Approximation, facts: dict[str, str]) -> None:
    rows = {"read as": f"f({_variables(result.dimension)}) = {shortened(result.function.text)}", **facts}
    width = max(map(len, rows))
    typed = shortened(result.formula if "=" in result.formula else f"f = {result.formula}")
    lines = [typed, *(f"  {label:{width}}  {text}" for label, text in rows.items()), result.reason]
    console().print(printable("\n".join(lines)), soft_wrap=True)


def _variables(dimension: int) -> str:
    return {1: "x", 2: "x1, x2", 3: "x1, x2, x3"}.get(dimension, f"x1, …, x{dimension}")


def shortened(formula: str) -> str:
    half = LONGEST_FORMULA_PRINTED // 2
    return formula if len(formula) <= LONGEST_FORMULA_PRINTED else f"{formula[:half]} … {formula[-half:]}"


def seminorm_facts(seminorm: Seminorm) -> dict[str, str]:
    """Each finding under its label."""
    rows = {"Barron seminorm": seminorm.barron_norm or "undecided"}
    if seminorm.evidence:
        rows["evidence"] = seminorm.evidence
    elif seminorm.upper_bound is not None:
        rows["upper bound"] = bound_in_words(seminorm.upper_bound)
    if seminorm.radius is not None:
        promise = "no number is promised" if seminorm.neurons is None else f"{seminorm.neurons} suffice"
        rows["neurons"] = f"{promise} for an L² error of {seminorm.error:g} on the ball of radius {seminorm.radius:g}"
    return rows


def approximation_facts(approximation: Approximation) -> dict[str, str]:
    """Each finding under its label."""
    rows = {"network": counted(approximation.neurons, f"{approximation.activation} neuron")}
    bound = "none" if approximation.error_bound is None else bound_in_words(approximation.error_bound)
    if interval := approximation.interval:
        rows["interval"] = f"[{interval.low:.15g}, {interval.high:.15g}]"
        rows["certified error"] = f"{bound} (asked for {interval.error:g})"
        rows["measured error"] = f"{approximation.measured_error:.4g}"
    if ball := approximation.ball:
        rows["method"] = f"{ball.method}, seed {ball.seed}"
        rows["ball"] = f"radius {ball.radius:g}, in {counted(approximation.dimension, 'dimension')}"
        rows["Barron seminorm"] = ball.barron_norm or "not known"
        rows["measured L² error"] = f"{approximation.measured_error:.4g} (on {ball.points:,} fresh points)"
        rows["theorem's bound"] = bound
        is_beaten = approximation.measured_error < ball.constant_error
        rows["best constant"] = f"{ball.constant_error:.4g}" + ("" if is_beaten else " (the network is no better)")
    return rows


def bound_in_words(bound: float) -> str:
    """Four digits, rounded up, so that it is still a bound."""
    return f"{float(Context(4, ROUND_CEILING).plus(Decimal(repr(bound)))):.4g}"
