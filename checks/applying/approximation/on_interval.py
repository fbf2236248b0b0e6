"""A network for a function of one variable, with a certificate of its error in the sup norm."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from flint import arb, ctx
from sympy import Expr

from checks.applying.approximation import relu, sigmoid
from checks.applying.approximation.figures import interval_plots
from checks.applying.approximation.fitted import Fitted
from checks.applying.approximation.polylines import Polyline, trace
from checks.applying.functions.arguments import (
    Progress,
    function_of,
    no_progress,
    number_of,
    require_among,
    require_positive,
)
from checks.applying.functions.domains import checked_domain
from checks.applying.functions.in_arb import enclose
from checks.applying.functions.intervals import rounded_up
from checks.errors import BadInput
from checks.formats.typesetting import typeset
from checks.results.functions import Approximation, OnInterval
from checks.results.verification import Evidence
from theorems.network import ShallowNetwork
from theorems.proof.rounding import rounding_error

MOST_POINTS_MEASURED = 20_000

_PRECISION = 192
_SHARE_OF_THE_POLYLINE = 1 / 32
# Each is a share of the error for the network's distance from the polyline. The later leave more for rounding.
_SHARES_OF_THE_TUBE = (0.95, 0.8, 0.4)


class _Method(NamedTuple):
    """`roundings` is how many a neuron's value may suffer, beyond one for each term of the final sum."""

    fit: Callable[[Polyline, float, Progress], ShallowNetwork]
    distance: Callable[[ShallowNetwork, Polyline], arb]
    largest_sum: Callable[[ShallowNetwork, Polyline], arb]
    roundings: int


# A sigmoid's own error is modelled, not derived. ONNX Runtime's is under 2 roundings, and 32 are allowed.
_METHODS = {
    "relu": _Method(relu.fit, relu.distance, relu.largest_sum, 2),
    "sigmoid": _Method(sigmoid.fit, sigmoid.distance, sigmoid.largest_sum, 2 + 32),
}


def approximate_on_interval(
    formula: str,
    low: float | str,
    high: float | str,
    error: float,
    *,
    activation: str = "relu",
    progress: Progress = no_progress,
) -> Fitted:
    """A "relu" or "sigmoid" network that is certified to be within `error` of the function from `low` to `high`.

    The certificate holds for the float64 weights, run exactly or in float64. An end may be a formula, such as "2*pi".
    """
    require_among("the activation", activation, _METHODS)
    require_positive("the error", error)
    function, ends = function_of(formula), (number_of("LOW", low), number_of("HIGH", high))
    if len(function.variables) > 1:
        raise BadInput(f"an interval is for one variable, and the formula has {len(function.variables)}; use a ball")
    with ctx.workprec(_PRECISION):
        interval = _interval(*ends, error)
        if doubt := checked_domain(function, *ends):
            raise BadInput(doubt)
        polyline = trace(function.written, interval.low, interval.high, error * _SHARE_OF_THE_POLYLINE, progress)
        network, bound = _certified(_METHODS[activation], polyline, error, progress)
    chosen = slice(None, None, len(polyline.points) // MOST_POINTS_MEASURED + 1)
    points, values = polyline.points[chosen], polyline.values[chosen]
    errors = network(points[:, None]) - values
    result = Approximation(
        formula=function.text,
        function=typeset(function.expression),
        dimension=1,
        activation=activation,
        neurons=network.neurons,
        error_bound=bound,
        measured_error=float(np.abs(errors).max()),
        evidence=Evidence.CERTIFIED,
        reason="The bound is certified in Arb for the saved weights, and allows for running them in float64.",
        interval=interval,
        plots=interval_plots(network, polyline, points, errors, bound),
    )
    return Fitted(network, result)


def _interval(low: Expr, high: Expr, error: float) -> OnInterval:
    first, last = enclose(low, {}), enclose(high, {})
    if not first < last:
        raise BadInput(f"LOW must be a real number below HIGH, and they are {float(first):.17g} and {float(last):.17g}")
    return OnInterval(low=0 - rounded_up(-first), high=rounded_up(last), error=error)


def _certified(method: _Method, polyline: Polyline, error: float, progress: Progress) -> tuple[ShallowNetwork, float]:
    for share in _SHARES_OF_THE_TUBE:
        with np.errstate(over="raise", invalid="raise"):
            try:
                network = method.fit(polyline, share * error, progress)
            except FloatingPointError as overflow:
                raise BadInput("the weights of a network for this function would overflow float64") from overflow
        # This covers the terms added in any order, with or without fused multiplication.
        terms = method.largest_sum(network, polyline) + abs(float(network.offset))
        rounding = terms * enclose(rounding_error(network.neurons + method.roundings), {})
        if not rounding < error * (1 - _SHARES_OF_THE_TUBE[-1]):
            break
        if (bound := rounded_up(method.distance(network, polyline) + polyline.distance + rounding)) <= error:
            return network, bound
    raise BadInput(
        f"that error cannot be certified, since running the network in float64 may err by {float(rounding):.2g}; "
        "ask for a larger one"
    )
