"""The Barron seminorm of a formula, and how many neurons it promises."""

from dataclasses import replace

import numpy as np
from flint import arb, ctx

from checks.applying.functions.arguments import Progress, function_of, no_progress, require_positive
from checks.applying.functions.curves import curve, sections
from checks.applying.functions.intervals import rounded_up
from checks.applying.seminorm.analysis import analyse
from checks.applying.seminorm.parts import Part
from checks.errors import BadInput
from checks.formats.typesetting import typeset
from checks.results.figures import Plot
from checks.results.functions import Seminorm

_DRAWS = 4000
_LARGEST = 1e100
_QUANTILES = np.linspace(0, 0.995, 200)
_DEFAULT_REACH = 6


def barron_seminorm(
    formula: str, *, radius: float | None = None, error: float | None = None, progress: Progress = no_progress
) -> Seminorm:
    """‖f‖_B to 15 digits, or infinite, or undecided. With a radius and an L² error, also how many neurons suffice."""
    if (radius is None) != (error is None):
        raise BadInput("a number of neurons needs both the radius and the error")
    for name, value in (("the radius", radius), ("the error", error)):
        if value is not None:
            require_positive(name, value)
    function = function_of(formula)
    analysis = analyse(function, progress)
    result = Seminorm(
        formula=function.text,
        function=typeset(function.expression),
        dimension=len(function.variables),
        barron_norm=analysis.value,
        evidence=analysis.evidence,
        reason=analysis.reason,
        radius=radius,
        error=error,
        plots=(sections(function, radius or _DEFAULT_REACH),),
    )
    return result if analysis.measure is None else _with_measure(result, analysis.measure)


def _with_measure(result: Seminorm, measure: Part) -> Seminorm:
    most, plots, neurons = rounded_up(measure.seminorm), list(result.plots), None
    is_drawable = 1 / _LARGEST < most < _LARGEST
    if is_drawable:
        plots.append(_frequencies(measure))
    if result.radius and result.error:
        with ctx.workprec(400):
            needed = (2 * arb(str(result.radius)) * measure.seminorm / arb(str(result.error))) ** 2
            # Rounding must not turn 400 into 401. The last digits are harmless: a centred neuron is 0 half of the time.
            count = (needed.lower() if result.barron_norm else needed.upper()).ceil()
        neurons = int(count.unique_fmpz()) if count < _LARGEST else None
        if neurons and is_drawable:
            plots.append(_promise(most, result.radius, result.error, neurons))
    return replace(result, upper_bound=most, neurons=neurons, plots=tuple(plots))


def _frequencies(measure: Part) -> Plot:
    with np.errstate(all="ignore"):
        lengths = np.quantile(np.abs(measure.draw(np.random.default_rng(0), _DRAWS).frequencies), _QUANTILES)
    return Plot(
        title="Where the seminorm lies",
        x_label="share of the seminorm",
        y_label="frequency ‖ξ‖",
        curves=(curve("frequency", _QUANTILES, lengths),),
        caption=f"The frequency below which each share lies, estimated from {_DRAWS:,} draws of the Fourier measure.",
    )


def _promise(seminorm: float, radius: float, error: float, neurons: int) -> Plot:
    sizes = np.unique(np.geomspace(1, 10.0 * neurons, 20).round())
    bound = curve("2R‖f‖_B/√n", sizes, 2 * radius * seminorm / np.sqrt(sizes), "bound")
    return Plot(
        title="The error that Barron's theorem promises",
        x_label="neurons n",
        y_label="L² error",
        curves=(bound, curve("as asked", [float(neurons)], [error], "points")),
        log_x=True,
        log_y=True,
    )
