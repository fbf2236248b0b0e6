"""One step of each optimiser, line by line, and a run of them."""

import math
from types import SimpleNamespace

import numpy as np

from checks.conformance.arithmetic.lines import Calculation, Lines, Scope
from checks.conformance.arithmetic.quantities import Quantity
from checks.conformance.case import Case

# The rate and the corrections may be folded together, or into the state, in any order.
_MOVE_ROUNDINGS = 6
# Rounding a setting to the dtype cannot take a divisor below this share of itself.
_LEAST_SHARE = 0.5
STATES = "velocity", "mean", "square"


def running_mean(old: Quantity, new: Quantity, beta: Quantity) -> Quantity:
    """With room for old + (1 − β)·(new − old)."""
    return (beta * old + (1 - beta) * new).blurred(2, of=np.abs(old.floats) + (1 - beta.floats) * np.abs(new.floats))


def corrected(state: Quantity, beta: Quantity, t: int) -> Quantity:
    return state.over(1 - beta**t, least=_LEAST_SHARE * (1 - float(beta.floats)))


def _divisor(at: Scope) -> Quantity:
    epsilon: Quantity = at.epsilon
    second: Quantity = at.second
    if at.epsilon_at == "inside_root":
        return (second + epsilon).sqrt()
    if at.epsilon_at == "before_correction" and "beta2" in at.settings:
        least = math.sqrt(_LEAST_SHARE * (1 - at.settings["beta2"]))
        square: Quantity = at.square
        return (square.sqrt() + epsilon).over((1 - at.beta2**at.t).sqrt(), least=least)
    return second.sqrt() + epsilon


def _adapted(at: Scope) -> Quantity:
    epsilon = at.settings["epsilon"]
    least = _LEAST_SHARE * (math.sqrt(epsilon) if at.epsilon_at == "inside_root" else epsilon)
    direction: Quantity = at.first.over(at.divisor, least=least)
    return direction


def _decayed(at: Scope) -> Quantity:
    """Code may shrink the parameter, or add its decay to the step."""
    parameter: Quantity = at.old.parameter
    return parameter * (1 - at.rate * at.weight_decay) if at.settings["weight_decay"] else parameter


def _nesterov(at: Scope) -> Quantity:
    """With room for (1 + μ)·v − μ·(the old v)."""
    direction: Quantity = at.g + at.momentum * at.velocity
    return direction.blurred(4, of=np.abs(at.velocity.floats) + np.abs(at.old.velocity.floats))


# Given: the number t of the step among all the steps, its gradient, the step before as `old`, and each setting.
_DESCENT: Lines = {
    "g": lambda at: at.gradient,
    "start": lambda at: at.old.parameter,
    "direction": lambda at: at.g,
    "move": lambda at: (at.rate * at.direction).blurred(_MOVE_ROUNDINGS),
    "parameter": lambda at: at.start - at.move,
}
_MOMENTUM: Lines = {
    **_DESCENT,
    "velocity": lambda at: (at.momentum * at.old.velocity + at.g).blurred(2, of=at.g.floats),
    "direction": lambda at: at.velocity,
}
_ADAGRAD: Lines = {
    **_DESCENT,
    "squared": lambda at: at.g * at.g,
    "square": lambda at: at.old.square + at.squared,
    "first": lambda at: at.g,
    "second": lambda at: at.square,
    "divisor": _divisor,
    "direction": _adapted,
}
_ADAM: Lines = {
    **_ADAGRAD,
    "mean": lambda at: running_mean(at.old.mean, at.g, at.beta1),
    "square": lambda at: running_mean(at.old.square, at.squared, at.beta2),
    "count": lambda at: at.t,
    "first": lambda at: corrected(at.mean, at.beta1, at.count),
    "second": lambda at: corrected(at.square, at.beta2, at.count),
}
OPTIMISERS: dict[str, Lines] = {
    "sgd": {**_DESCENT, "start": _decayed},
    "momentum": _MOMENTUM,
    "nesterov": {**_MOMENTUM, "direction": _nesterov},
    "adagrad": _ADAGRAD,
    "rmsprop": {**_ADAGRAD, "square": lambda at: running_mean(at.old.square, at.squared, at.beta)},
    "adam": _ADAM,
    "adamw": {**_ADAM, "start": _decayed},
}


def optimised(case: Case, calculation: Calculation) -> Quantity:
    """The parameter after one step for each row of the gradients, from states of zero."""
    lines, settings = OPTIMISERS[case["name"]], case["settings"]
    given: dict[str, object] = {name: calculation.literal(value) for name, value in settings.items()}
    given |= {"settings": settings, "epsilon_at": case.declared.epsilon_at, "steps": len(case["gradients"])}
    zeros = calculation.exactly(np.zeros(case["parameter"].shape))
    old = SimpleNamespace(parameter=calculation.exactly(case["parameter"]), **dict.fromkeys(STATES, zeros))
    for t, gradient in enumerate(case["gradients"], 1):
        step = calculation.scope(lines, t=t, gradient=calculation.exactly(gradient), old=old, **given)
        states = {name: getattr(step, name) if name in lines else zeros for name in STATES}
        old = SimpleNamespace(parameter=step.parameter, step=step, **states)
    parameter: Quantity = old.parameter
    return parameter
