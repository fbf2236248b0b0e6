"""The outputs, loss, gradient and step of a dense network."""

from functools import reduce
from operator import add

from checks.conformance.arithmetic.lines import Calculation, Lines, Scope
from checks.conformance.arithmetic.quantities import Quantity, gradients
from checks.conformance.case import Case
from checks.conformance.declarations import Declarations
from checks.conformance.subjects.activations.activation import ACTIVATED
from checks.conformance.subjects.activations.catalogue import activation_of
from checks.conformance.subjects.losses.labels import is_classifier
from checks.conformance.subjects.losses.mathematics import SCALING_ROUNDINGS, loss_and_gradients
from checks.conformance.subjects.rows.mathematics import ROWS

# The weights' gradient and the biases', for each layer.
Gradients = list[tuple[Quantity, Quantity]]


def has_logits(declared: Declarations) -> bool:
    return is_classifier(declared) or declared.output_activation == "softmax"


def activated(at: Scope, name: str | None) -> Quantity:
    """A layer's pre-activation, followed by the named function if there is one."""
    z: Quantity = at.pre_activation
    if name == "softmax":
        z = at.calculation.scope(ROWS, z=z, precision=at.case.precision).softmax
    elif name:
        z = at.calculation.scope(ACTIVATED, z=z, activation=activation_of(name, at.case.declared)).activated
    return z


def follower_of(at: Scope) -> str | None:
    declared = at.case.declared
    name: str | None = (
        declared.output_activation if at.is_last and not declared.activate_output else at.case["activation"]
    )
    return name


def _penalty(at: Scope) -> Quantity:
    """With room for one sum over the weights of all layers."""
    halves = reduce(add, (weight.half_sum_of_squares() for weight in at.penalised))
    count = sum(weight.floats.size for weight in at.penalised)
    penalty: Quantity = at.l2 * halves.blurred(halves.arithmetic.sum_roundings(count))
    return penalty


# Given: the case, the signal that enters, the weights and the biases, the layer's index and whether it is the last.
_LAYER: Lines = {
    "pre_activation": lambda at: at.signal.affine(at.weight, at.bias),
    "follower": follower_of,
    "output": lambda at: activated(at, at.follower),
    "scored": lambda at: at.pre_activation if is_classifier(at.case.declared) else at.output,
}
# Given: the case and its layers.
_PENALTY: Lines = {
    "l2": lambda at: at.calculation.literal(at.case.declared.l2),
    "penalised": lambda at: [layer.weight for layer in at.layers],
    "penalty": _penalty,
    "decay_step": lambda at: at.step,
}
# Given: a layer, and what the loss's own gradient is in its weights and in its biases.
_FINISHED: Lines = {"weight_gradient": lambda at: at.of_weight, "bias_gradient": lambda at: at.of_bias}


def layers_of(case: Case, calculation: Calculation) -> list[Scope]:
    layers: list[Scope] = []
    for index, arrays in enumerate(zip(case["weights"], case["biases"], strict=True)):
        weight, bias = (calculation.exactly(array).variable() for array in arrays)
        signal = layers[-1].output if layers else calculation.exactly(case["x"])
        place = {"index": index, "is_last": index == len(case["weights"]) - 1}
        layers.append(calculation.scope(_LAYER, case=case, signal=signal, weight=weight, bias=bias, **place))
        calculation.pre_activations.append(layers[-1].pre_activation)
    return layers


def descent(case: Case, calculation: Calculation, *, step: float, roundings: int) -> tuple[Quantity, Gradients]:
    """The loss, and `step` times its gradient. Scaling that gradient may cost so many roundings."""
    layers = layers_of(case, calculation)
    variables = [variable for layer in layers for variable in (layer.weight, layer.bias)]
    loss, found = loss_and_gradients(case, calculation, layers[-1].scored, variables, roundings=roundings, step=step)
    finished = [
        calculation.scope(_FINISHED, layer=layer, of_weight=of_weight, of_bias=of_bias)
        for layer, of_weight, of_bias in zip(layers, found[::2], found[1::2], strict=True)
    ]
    found = [gradient for at in finished for gradient in (at.weight_gradient, at.bias_gradient)]
    if case.declared.l2:
        at = calculation.scope(_PENALTY, case=case, layers=layers, step=step)
        # The decay may be the first term of the sum over the samples.
        room = calculation.arithmetic.sum_roundings(len(case["x"])) + SCALING_ROUNDINGS
        decays = gradients(at.penalty, variables, at.decay_step)
        loss, found = (
            loss + at.penalty,
            [gradient + decay.blurred(room) for gradient, decay in zip(found, decays, strict=True)],
        )
    return loss, list(zip(found[::2], found[1::2], strict=True))
