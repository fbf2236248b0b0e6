"""Mistakes in the passes through a network, the most particular first."""

from collections.abc import Callable, Iterator, Mapping
from functools import partial
from operator import methodcaller

import numpy as np

from checks.conformance.arithmetic.lines import Lines, Scope
from checks.conformance.arithmetic.quantities import Quantity
from checks.conformance.case import Case
from checks.conformance.diagnosis.mistakes import USUAL_CLIPS, Mistake, changing
from checks.conformance.precision import Floats
from checks.conformance.subjects.activations.mistakes import activation_mistakes
from checks.conformance.subjects.activations.table import ACTIVATIONS
from checks.conformance.subjects.losses.labels import is_classifier
from checks.conformance.subjects.losses.mathematics import scale_of
from checks.conformance.subjects.losses.mistakes import loss_mistakes
from checks.conformance.subjects.networks.mathematics import activated, follower_of
from checks.conformance.subjects.rows.mistakes import softmax_backward_mistakes, softmax_mistakes

Change = Callable[[Floats, Scope], Floats]

_WHICH_LAYERS: dict[str, Callable[[Scope], bool]] = {
    "the": lambda layer: True,
    "only the last layer's": lambda layer: layer.is_last,
    "only the first layer's": lambda layer: layer.index == 0,
    "each hidden layer's": lambda layer: not layer.is_last,
}
_right = changing("").predict


def network_mistakes(case: Case) -> Iterator[Mistake]:
    declared = case.declared
    if "y" in case.arguments:
        yield from _penalty_mistakes(case)
        yield from _gradient_mistakes(case)
        yield from _backward_mistakes()
        yield from _step_mistakes() if "step" in case.arguments else ()
        yield from loss_mistakes(case)
    yield from _forward_mistakes(case)
    if declared.output_activation == "softmax":
        yield from softmax_backward_mistakes()
        yield from softmax_mistakes(len(case["biases"][-1]))
    for name in dict.fromkeys((case["activation"], declared.output_activation)):
        yield from activation_mistakes(case, name) if name and name != "softmax" else ()


def _finishing(cause: str, *, is_chosen: Callable[[Scope], bool] = lambda layer: True, **changes: Change) -> Mistake:
    """A change to the finished `weight_gradient` or `bias_gradient` of some layers."""

    def line(name: str, change: Change, at: Scope) -> Quantity:
        gradient: Quantity = at.as_written(name)
        return gradient.applied(lambda floats: change(floats, at.layer)) if is_chosen(at.layer) else gradient

    return changing(cause, {name: partial(line, name, change) for name, change in changes.items()})


def _gradient_mistakes(case: Case) -> Iterator[Mistake]:
    name = "reduction" if is_classifier(case.declared) else "loss"
    convention = f'{name} = "{getattr(case.declared, name)}"'
    slips: dict[str, Change] = {
        f"is averaged over samples once more than {convention} asks": lambda g, layer: g / len(layer.case["x"]),
        f"is summed over samples, but {convention} averages": lambda g, layer: g * len(layer.case["x"]),
        "is left at zero": lambda g, layer: 0 * g,
        "has the wrong sign": lambda g, layer: -g,
        "is doubled": lambda g, layer: 2 * g,
        "is halved": lambda g, layer: g / 2,
    }
    for which, is_chosen in _WHICH_LAYERS.items():
        for slip, change in slips.items():
            yield _finishing(f"{which} bias gradient {slip}", is_chosen=is_chosen, bias_gradient=change)
            yield _finishing(f"{which} weight gradient {slip}", is_chosen=is_chosen, weight_gradient=change)
            yield _finishing(
                f"{which} gradient {slip}", is_chosen=is_chosen, weight_gradient=change, bias_gradient=change
            )
        for verb, reduce in (("summed", np.sum), ("averaged", np.mean)):
            cause = f"{which} bias gradient is {verb} over the layer's outputs too, so all its entries are equal"
            spread = partial(lambda reduce, g, layer: np.full(g.shape, reduce(g)), reduce)
            yield _finishing(cause, is_chosen=is_chosen, bias_gradient=spread)
            cause = f"{which} bias gradient is {verb} over the layer's outputs too, to a single number"
            yield _finishing(
                cause, is_chosen=is_chosen, bias_gradient=partial(lambda reduce, g, layer: reduce(g), reduce)
            )
    yield _finishing(
        "the bias gradient is one mean over the samples and the layer's outputs", bias_gradient=_whole_mean
    )
    yield _finishing("the weight gradients are transposed", weight_gradient=lambda g, layer: g.T)
    yield _finishing(
        "the gradients of square layers are transposed", weight_gradient=lambda g, layer: _flip_if_square(g)
    )
    for clip in USUAL_CLIPS:
        clipped = partial(lambda clip, g, layer: np.clip(g, -clip, clip), clip)
        yield _finishing(f"the gradient is clipped at ±{clip:g}", weight_gradient=clipped, bias_gradient=clipped)
        yield _finishing(f"the weight gradient is clipped at ±{clip:g}", weight_gradient=clipped)
    yield Mistake("the layers' gradients are listed last first", _last_first)
    yield changing("a column minus a vector compares every output with every target", alter=_all_pairs)


def _whole_mean(gradient: Floats, layer: Scope) -> Floats:
    return np.full(gradient.shape, gradient.mean() / len(layer.case["x"]))


def _last_first(case: Case) -> dict[str, Floats]:
    right, last = _right(case), len(case["weights"]) - 1
    mirrored = {name: f"{name[:-3]}[{last - int(name[-2])}]" if name.endswith("]") else name for name in right}
    return {name: right[other] for name, other in mirrored.items()}


def _all_pairs(case: Case) -> Case:
    samples, outputs = case["y"].shape
    if outputs > 1:
        return case
    return case.having(x=np.repeat(case["x"], samples, axis=0), y=np.tile(case["y"], (samples, 1)))


def _flip_if_square(matrix: Floats) -> Floats:
    return matrix.T if matrix.shape[0] == matrix.shape[1] else matrix


def _going_back(cause: str, **pullbacks: Change) -> Mistake:
    """With another gradient for a layer's `signal`, `weight` or `bias`, from the gradient in its pre-activation."""

    def pulled(name: str, right: Callable[[Quantity], Quantity], at: Scope, upstream: Quantity) -> Quantity:
        return upstream.applied(lambda floats: pullbacks[name](floats, at)) if name in pullbacks else right(upstream)

    def line(at: Scope) -> Quantity:
        z: Quantity = at.as_written("pre_activation")
        names = {getattr(at, name): name for name in ("signal", "weight", "bias")}
        return z.with_pullback(*((source, partial(pulled, names[source], right, at)) for source, right in z.sources))

    return changing(cause, {"pre_activation": line})


def _backward_mistakes() -> Iterator[Mistake]:
    yield _going_back(
        "the signal goes back through the transposed weights",
        signal=lambda g, at: g @ _flip_if_square(at.weight.floats),
    )
    for end, row in (("first", 0), ("last", -1)):
        yield _going_back(
            f"the bias gradient is that of the {end} sample alone", bias=partial(lambda row, g, at: g[row], row)
        )
    yield _going_back("the bias gradient is summed along the wrong axis", bias=lambda g, at: g.sum(axis=1))
    yield _going_back("the bias gradient is not summed over the samples", bias=lambda g, at: g)
    yield changing(
        "the error goes back without the output activation's slope",
        {"output": _straight_through},
    )
    yield changing("the error goes on to the hidden layers without the output activation's slope", {
        "output": _straight_through,
        "pre_activation": _slope_for_this_layer_only,
    })  # fmt: skip
    yield changing(
        "the last layer's error is multiplied by the hidden activation's slope", {"scored": _with_hidden_slope}
    )
    yield _going_back("the weight gradient takes the layer's input before its activation", weight=_from_pre_activation)


def _straight_through(at: Scope) -> Quantity:
    output: Quantity = at.as_written("output")
    return output.with_pullback((at.pre_activation, lambda upstream: upstream)) if at.is_last else output


def _slope_for_this_layer_only(at: Scope) -> Quantity:
    z: Quantity = at.as_written("pre_activation")
    if not at.is_last or at.follower not in ACTIVATIONS:
        return z
    _, slope = z.activated(ACTIVATIONS[at.follower])
    sloped = [
        (source, pullback if source is at.signal else partial(lambda right, g: right(g * slope), pullback))
        for source, pullback in z.sources
    ]
    return z.with_pullback(*sloped)


def _with_hidden_slope(at: Scope) -> Quantity:
    scored: Quantity = at.as_written("scored")
    return scored.with_pullback((activated(at, at.case["activation"]), lambda upstream: upstream))


def _from_pre_activation(upstream: Floats, at: Scope) -> Floats:
    before = at.calculation.pre_activations[at.index - 1] if at.index else at.signal
    return np.asarray(upstream.T @ before.floats)


def _step_mistakes() -> Iterator[Mistake]:
    yield _going_back("the signal goes back through weights that have already been updated", signal=_through_updated)
    yield changing("the step is applied twice", alter=lambda case: case.having(step=case["step"] ** 2))
    yield changing("the step is ignored, as if it were 1", alter=lambda case: case.having(step=1.0))
    for usual in (0.1, 0.01, 0.001):
        yield changing(f"the step is ignored, and taken as {usual:g}", alter=methodcaller("having", step=usual))
    yield Mistake("a step is taken after each sample, not one for the whole batch", _sample_by_sample)


def _through_updated(upstream: Floats, at: Scope) -> Floats:
    case, weight = at.case, at.weight.floats
    gradient = (
        float(scale_of(case.declared, *case["y"].shape)) * upstream.T @ at.signal.floats + case.declared.l2 * weight
    )
    return np.asarray(upstream @ (weight - case["step"] * gradient))


def _sample_by_sample(case: Case) -> Mapping[str, Floats]:
    layers, sent = range(len(case["weights"])), case.declared.weight_layout == "in_out"
    for x, y in zip(case["x"], case["y"], strict=True):
        parts = _right(case.having(x=x[None], y=y[None]))
        weights = [parts[f"weights[{layer}]"].T if sent else parts[f"weights[{layer}]"] for layer in layers]
        case = case.having(
            weights=weights, biases=[parts.get(f"biases[{layer}]", case["biases"][layer]) for layer in layers]
        )
    return parts


def _weights(at: Scope) -> list[Quantity]:
    return [layer.weight for layer in at.layers]


def _penalty_mistakes(case: Case) -> Iterator[Mistake]:
    if not case.declared.l2:
        for l2 in (1e-2, 1e-3, 1e-4, 5e-4, 1e-5, 0.1):
            yield changing(
                f"the weights decay, as for l2 = {l2:g}, which the adapter does not declare",
                alter=methodcaller("declaring", l2=l2),
            )
        return
    slips: dict[str, Lines] = {
        f"the L2 penalty is missing, though the adapter declares l2 = {case.declared.l2:g}": {
            "l2": lambda at: at.calculation.literal(0)
        },
        "the L2 penalty is doubled: it should be λ/2 times the squared weights, whose gradient is λ·w": {
            "l2": lambda at: 2 * at.as_written("l2")
        },
        "the L2 penalty is halved: its gradient should be λ·w": {"l2": lambda at: at.as_written("l2") / 2},
        "the L2 penalty has the wrong sign": {"l2": lambda at: -at.as_written("l2")},
        "the L2 penalty is divided by the number of samples, but comes after the reduction": {
            "l2": lambda at: at.as_written("l2") / len(at.case["x"])
        },
        "the L2 penalty is added once for each sample": {"l2": lambda at: at.as_written("l2") * len(at.case["x"])},
        "the L2 penalty includes the biases": {
            "penalised": lambda at: [*_weights(at), *(layer.bias for layer in at.layers)]
        },
        "the L2 penalty takes only the last layer's weights": {"penalised": lambda at: _weights(at)[-1:]},
        "the L2 penalty takes only the first layer's weights": {"penalised": lambda at: _weights(at)[:1]},
        "the L2 penalty leaves out the last layer's weights": {"penalised": lambda at: _weights(at)[:-1]},
        "the L2 penalty leaves out the first layer's weights": {"penalised": lambda at: _weights(at)[1:]},
        "the L2 penalty takes the norm of the weights, not its square": {
            "penalty": lambda at: at.l2 / 2 * sum((2 * weight.half_sum_of_squares()).sqrt() for weight in at.penalised)
        },
        "the L2 penalty's gradient is not multiplied by the step": {"decay_step": lambda at: 1.0},
    }
    yield from (changing(cause, lines) for cause, lines in slips.items())


def _forward_mistakes(case: Case) -> Iterator[Mistake]:
    declared = case.declared
    if declared.output_activation:
        missing = f"the last layer is not followed by {declared.output_activation}, but output_activation says so"
        yield changing(missing, alter=methodcaller("declaring", output_activation=None))
    for name in ("softmax", *ACTIVATIONS):
        is_hidden = name == case["activation"] and not declared.output_activation
        following = methodcaller("declaring", output_activation=name, activate_output=False)
        if not is_hidden and name != "identity":
            yield changing(
                f'the last layer is followed by {name}: declare output_activation = "{name}"', alter=following
            )
    is_activated = declared.activate_output
    cause = f"the last layer is {'not ' if is_activated else ''}activated, but activate_output = {is_activated}"
    yield changing(cause, alter=methodcaller("declaring", activate_output=not is_activated, output_activation=None))
    if is_classifier(declared):
        cause = "the loss is given the last layer's value after an activation, not its logits"
        yield changing(cause, {"scored": lambda at: activated(at, at.follower or at.case["activation"])})
    yield changing(
        "the hidden layers are not activated",
        {"follower": lambda at: follower_of(at) if at.is_last else None},
    )
    yield changing(
        "square weight matrices are read transposed", alter=methodcaller("mapped", _flip_if_square, "weights")
    )
    other = "out_in" if declared.weight_layout == "in_out" else "in_out"
    yield changing(
        f'the weights are read transposed, as for weight_layout = "{other}"', alter=partial(_in_layout, other)
    )
    yield changing(
        "the biases are ignored, but use_biases = True", alter=methodcaller("mapped", np.zeros_like, "biases")
    )
    yield changing("the biases are subtracted", alter=methodcaller("mapped", np.negative, "biases"))
    yield changing(
        "the last layer's bias is ignored",
        alter=lambda case: case.having(biases=[*case["biases"][:-1], 0 * case["biases"][-1]]),
    )


def _in_layout(layout: str, case: Case) -> Case:
    return case.mapped(np.transpose, "weights").declaring(weight_layout=layout)
