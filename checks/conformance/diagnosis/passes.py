"""Mistakes in activations and in the passes through a network, the most particular first."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import product
from operator import methodcaller
from typing import Any

import numpy as np

from checks.conformance.case import Case
from checks.conformance.contract import LOSS_SCALES
from checks.conformance.diagnosis.explanation import Explanation
from checks.conformance.oracle.activations import ACTIVATIONS, Entrywise
from checks.conformance.oracle.expected import Layers
from checks.conformance.oracle.plain import Recipe, evaluate
from checks.conformance.precision import PRECISIONS, Floats, Precision

_WRONG_LEAKS = 0.1, 0.2, 0.3, 0.02, 0.001
# Highest first, since what is true above a low threshold is true above the others too.
_ASYMPTOTE_THRESHOLDS = 30, 20, 15, 10


def explanations(case: Case) -> Iterator[Explanation]:
    name = str(case.activation)
    if "y" in case.arguments:
        yield from _loss_mistakes(case)
        yield from _backward_mistakes(case)
    if "x" in case.arguments:
        yield from _forward_mistakes(case)
    yield from _activation_mistakes(name)
    for lower in PRECISIONS.values():
        if lower.bits < case.precision.bits:
            yield from _precision_mistakes(case, lower)


def mistake(
    cause: str,
    alter: Callable[[Case], Case] = lambda case: case,
    value: Entrywise | None = None,
    slope: Entrywise | None = None,
    stages: Callable[[Case], dict[str, Any]] = lambda case: {},
) -> Explanation:
    """The right passes, but for another case, activation, slope, or other stages of the recipe."""

    def predict(case: Case) -> dict[str, Floats]:
        right = ACTIVATIONS[str(case.activation)]
        recipe = Recipe(lambda z, layer: ((value or right.value)(z), (slope or right.slope)(z)), **stages(case))
        return evaluate(alter(case), recipe)

    return Explanation(cause, predict)


def _declaring(**declarations: Any) -> Callable[[Case], Case]:
    return lambda case: replace(case, declared=replace(case.declared, **declarations))


def _finishing(
    cause: str, weights: Callable[[Floats, Case], Floats], biases: Callable[[Floats, Case], Floats]
) -> Explanation:
    def stages(case: Case) -> dict[str, Any]:
        return {
            "finish": lambda found: Layers(
                [weights(g, case) for g in found.weights], [biases(g, case) for g in found.biases]
            )
        }

    return mistake(cause, stages=stages)


def _unchanged(gradient: Floats, case: Case) -> Floats:
    return gradient


def _loss_mistakes(case: Case) -> Iterator[Explanation]:
    declared = case.declared.loss
    for loss in LOSS_SCALES:
        yield mistake(
            f'these are the numbers of loss = "{loss}", but the adapter declares "{declared}"', _declaring(loss=loss)
        )
    scalings: dict[str, Callable[[Floats, Case], Floats]] = {
        f'is averaged over samples once more than loss = "{declared}" asks': lambda g, case: g / len(case["x"]),
        f'is summed over samples, but loss = "{declared}" averages': lambda g, case: g * len(case["x"]),
        "is left at zero": lambda g, case: 0 * g,
    }
    for slip, scaling in scalings.items():
        yield _finishing(f"the bias gradient {slip}", _unchanged, scaling)
        yield _finishing(f"the weight gradient {slip}", scaling, _unchanged)
    yield _finishing("the gradient has the wrong sign", lambda g, case: -g, lambda g, case: -g)
    yield mistake("a column minus a vector compares every output with every target", _all_pairs)
    if "step" in case.arguments:
        yield mistake("the step is applied twice", lambda case: case.having(step=case["step"] ** 2))


def _all_pairs(case: Case) -> Case:
    samples, outputs = case["y"].shape
    if outputs > 1:
        return case
    return case.having(x=np.repeat(case["x"], samples, axis=0), y=np.tile(case["y"], (samples, 1)))


def _backward_mistakes(case: Case) -> Iterator[Explanation]:
    yield _finishing("the weight gradients are transposed", lambda g, case: g.T, _unchanged)
    yield _finishing("the gradients of square layers are transposed", lambda g, case: _flip_if_square(g), _unchanged)
    reverse = {"finish": lambda found: Layers(found.weights[::-1], found.biases[::-1])}
    yield mistake("the layers' gradients are listed last first", stages=lambda case: reverse)
    transposed = {"carry": lambda weight, gradient: _flip_if_square(weight)}
    yield mistake("the signal goes back through the transposed weights", stages=lambda case: transposed)
    if "step" in case.arguments:
        yield mistake(
            "the signal goes back through weights that have already been updated",
            stages=lambda case: {"carry": lambda weight, gradient: weight - case["step"] * gradient},
        )
    yield mistake("only the first sample counts", stages=lambda case: _counting(slice(1)))
    yield mistake("only the last sample counts", stages=lambda case: _counting(slice(-1, None)))
    yield mistake("the last sample is left out", stages=lambda case: _counting(slice(-1)))


def _counting(samples: slice) -> dict[str, Any]:
    def residual(outputs: Floats, targets: Floats) -> Floats:
        counted = np.zeros(outputs.shape)
        counted[samples] = (outputs - targets)[samples]
        return counted

    return {"residual": residual}


def _flip_if_square(matrix: Floats) -> Floats:
    return matrix.T if matrix.shape[0] == matrix.shape[1] else matrix


def _forward_mistakes(case: Case) -> Iterator[Explanation]:
    activated = case.declared.activate_output
    cause = f"the last layer is {'not ' * activated}activated, but activate_output = {activated}"
    yield mistake(cause, _declaring(activate_output=not activated))
    yield mistake("square weight matrices are read transposed", lambda case: case.mapped(_flip_if_square, "weights"))
    yield mistake("the biases are ignored, but use_biases = True", lambda case: case.mapped(np.zeros_like, "biases"))
    yield mistake("the biases are subtracted", lambda case: case.mapped(np.negative, "biases"))
    yield mistake(
        "the last layer's bias is ignored",
        lambda case: case.having(biases=[*case["biases"][:-1], 0 * case["biases"][-1]]),
    )


def _activation_mistakes(name: str) -> Iterator[Explanation]:
    right = ACTIVATIONS[name]
    yield mistake(
        "the slope is taken at the output, not at the pre-activation", slope=lambda z: right.slope(right.value(z))
    )
    yield mistake("the slope of the activation is left out", slope=np.ones_like)
    for other, activation in ACTIVATIONS.items():
        yield mistake(f"the activation is {other}, not {name}", value=activation.value, slope=activation.slope)
    for other, activation in ACTIVATIONS.items():
        yield mistake(f"the slope is that of {other}, not of {name}", slope=activation.slope)
    from_output = {"sigmoid": lambda a: a * (1 - a), "tanh": lambda a: 1 - a * a, "elu": lambda a: np.minimum(a + 1, 1)}
    if name in from_output:
        yield mistake("the slope's formula in terms of the output is given the pre-activation", slope=from_output[name])
    if name == "leaky_relu":
        yield from map(_other_leak, _WRONG_LEAKS)
    if name == "softplus":
        yield from map(_early_asymptote, _ASYMPTOTE_THRESHOLDS)


def _other_leak(leak: float) -> Explanation:
    cause = f"the slope below zero is {leak}, not 0.01"
    return mistake(cause, value=lambda z: np.maximum(z, leak * z), slope=lambda z: np.where(z > 0, 1, leak))


def _early_asymptote(threshold: int) -> Explanation:
    right = ACTIVATIONS["softplus"]
    return mistake(
        f"softplus is taken to be z above {threshold}",
        value=lambda z: np.where(z > threshold, z, right.value(z)),
        slope=lambda z: np.where(z > threshold, 1, right.slope(z)),
    )


def _precision_mistakes(case: Case, lower: Precision) -> Iterator[Explanation]:
    right, cause = ACTIVATIONS[str(case.activation)], f"lower precision inside: {{}} rounded to {lower.name}".format
    arrays = [name for name, value in case.arguments.items() if isinstance(value, list | np.ndarray)]
    for names in (arrays, *product(arrays), ("x", "y"), ("weights", "biases")):
        what = "the arguments are" if names is arrays else " and ".join(names) + " get"
        yield mistake(cause(what), methodcaller("mapped", lower.round, *names))
    for before, after in ((lower.round, np.asarray), (np.asarray, lower.round), (lower.round, lower.round)):
        value, slope = (_between(before, function, after) for function in (right.value, right.slope))
        yield mistake(cause("the activation is"), value=value, slope=slope)
        yield mistake(cause("the activation is"), value=value)
        # Rounding z before a kink's slope acts only near zero, where any tolerance would look the same.
        if not (right.kink and before == lower.round):
            yield mistake(cause("the slope is"), slope=slope)


def _between(before: Entrywise, function: Entrywise, after: Entrywise) -> Entrywise:
    return lambda z: after(function(before(z)))
