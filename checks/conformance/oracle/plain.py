"""A network's passes with no error bounds, on arrays of floats or of Arb balls.

Confirming a failure runs them in Arb. Diagnosing one runs them in floats, with a mistake put in on purpose.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from checks.conformance.case import Case
from checks.conformance.contract import LOSS_SCALES
from checks.conformance.oracle.expected import Layers

Numbers = NDArray[Any]


@dataclass(frozen=True)
class Recipe:
    """The stages of the passes.

    `activate` gives σ and σ' from a pre-activation and its layer. `carry` gives the matrix through which the signal
    goes back, from a layer's weights and their gradient. `finish` has the last word on the gradients.
    """

    activate: Callable[[Numbers, int], tuple[Numbers, Numbers]]
    residual: Callable[[Numbers, Numbers], Numbers] = np.subtract
    carry: Callable[[Numbers, Numbers], Numbers] = lambda weight, gradient: weight
    finish: Callable[[Layers[Numbers]], Layers[Numbers]] = lambda gradients: gradients


def evaluate(case: Case, recipe: Recipe) -> dict[str, Numbers]:
    """The named parts of the answer that the recipe gives."""
    if "z" in case.arguments:
        value, slope = recipe.activate(case["z"], 0)
        return {"result": value if case.function == "activation" else slope}
    signals, slopes = _forward(case, recipe)
    if case.function == "forward":
        return {"result": signals[-1]}
    scale = LOSS_SCALES[case.declared.loss](*case["y"].shape)
    residual = recipe.residual(signals[-1], case["y"])
    signal = residual * scale.numerator / scale.denominator
    gradients = _backward(case, recipe, signal, signals, slopes).named(case)
    if case.function == "loss_gradient":
        return {"loss": np.asarray((signal * residual).sum() / 2), **gradients}
    starts = Layers(case["weights"], case["biases"]).named(case)
    return {name: starts[name] - case["step"] * gradient for name, gradient in gradients.items()}


def _forward(case: Case, recipe: Recipe) -> tuple[list[Numbers], list[Numbers]]:
    signals, slopes = [case["x"]], []
    for layer, (weight, bias) in enumerate(zip(case["weights"], case["biases"], strict=True)):
        signal = signals[-1] @ weight.T + bias
        if case.declared.activate_output or layer + 1 < len(case["weights"]):
            signal, slope = recipe.activate(signal, layer)
            slopes.append(slope)
        signals.append(signal)
    return signals, slopes


def _backward(
    case: Case, recipe: Recipe, signal: Numbers, signals: list[Numbers], slopes: list[Numbers]
) -> Layers[Numbers]:
    gradients: Layers[Numbers] = Layers([], [])
    for layer in reversed(range(len(case["weights"]))):
        if layer < len(slopes):
            signal = signal * slopes[layer]
        gradients.weights.insert(0, signal.T @ signals[layer])
        gradients.biases.insert(0, signal.sum(axis=0))
        if layer:
            signal = signal @ recipe.carry(case["weights"][layer], gradients.weights[0])
    return recipe.finish(gradients)
