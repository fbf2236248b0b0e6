"""The outputs, loss, gradient and step of a dense network, each entry with its allowance."""

import numpy as np

from checks.conformance.case import Case
from checks.conformance.contract import LOSS_SCALES
from checks.conformance.oracle.activations import ACTIVATIONS
from checks.conformance.oracle.balls import Arithmetic, Ball
from checks.conformance.oracle.expected import Expected, Layers, vague_parts
from checks.conformance.precision import Floats

HEADROOM = 16
_SCALING_ROUNDINGS = 4


def expect_forward(case: Case) -> Expected | None:
    network = _Passes(case)
    parts = {"result": network.signals[-1]}
    return network.expected(parts, parts)


def expect_loss_gradient(case: Case) -> Expected | None:
    network = _Passes(case)
    # A mean can be exact, but only over a power of two. An implementation may take one even for a loss that sums.
    is_scaled_exactly = case["y"].size.bit_count() == 1
    loss, gradients = network.backward(1.0, roundings=0 if is_scaled_exactly else _SCALING_ROUNDINGS)
    parts = {"loss": loss, **gradients.named(case)}
    return network.expected(parts, parts)


def expect_gradient_step(case: Case) -> Expected | None:
    network = _Passes(case)
    _, moves = network.backward(case["step"], roundings=_SCALING_ROUNDINGS + 2)
    starts = Layers(case["weights"], case["biases"]).named(case)
    parts = {name: network.moved(starts[name], move) for name, move in moves.named(case).items()}
    return network.expected(
        parts, {name: Ball(move.value, parts[name].radius) for name, move in moves.named(case).items()}
    )


class _Passes:
    """The forward pass of a case, and the backward pass on request."""

    def __init__(self, case: Case) -> None:
        self.case = case
        self.arithmetic = Arithmetic(case.precision, case.precision.tiny)
        self.signals = [Ball.exactly(case["x"])]
        self.slopes: list[Ball] = []
        self.pre_activations: list[Ball] = []
        activated = len(case["weights"]) - (not case.declared.activate_output)
        for layer, (weight, bias) in enumerate(zip(case["weights"], case["biases"], strict=True)):
            signal = self.arithmetic.product(self.signals[-1], Ball.exactly(weight.T), bias)
            self.pre_activations.append(signal)
            if layer < activated:
                signal, slope = ACTIVATIONS[case["activation"]].enclose(signal, case.precision)
                self.arithmetic.note(signal.size)
                self.slopes.append(slope)
            self.signals.append(signal)

    def backward(self, step: float, roundings: int) -> tuple[Ball, Layers[Ball]]:
        """The loss, and `step` times its gradient.

        An implementation may apply the loss's scale and the step at any stage. So the pass is made without them,
        with the floor and the peak that the least and the greatest of those factors would give.
        """
        case = self.case
        scale = float(LOSS_SCALES[case.declared.loss](*case["y"].shape))
        factors = 1, scale, step, scale * step
        arithmetic = Arithmetic(case.precision, case.precision.tiny / min(filter(None, factors)))
        residual = self.arithmetic.minus(self.signals[-1], case["y"])
        column = Ball(residual.value.reshape(-1, 1), residual.radius.reshape(-1, 1))
        squares = arithmetic.blurred(arithmetic.product(column.transposed(), column), _SCALING_ROUNDINGS + 2)
        # The radius is not halved with the value, which leaves room for a running mean's second rounding a term.
        loss = Ball(squares.value.reshape(()) * scale / 2, squares.radius.reshape(()) * scale)

        signal = arithmetic.blurred(residual, roundings) if roundings else residual
        ones = Ball.exactly(np.ones(len(case["x"])))
        gradients: Layers[Ball] = Layers([], [])
        for layer in reversed(range(len(case["weights"]))):
            if layer < len(self.slopes):
                signal = arithmetic.times(signal, self.slopes[layer])
            gradients.weights.insert(
                0, _scaled(arithmetic.product(signal.transposed(), self.signals[layer]), scale * step)
            )
            gradients.biases.insert(0, _scaled(arithmetic.product(ones, signal), scale * step))
            if layer:
                signal = arithmetic.product(signal, Ball.exactly(case["weights"][layer]))
        self.arithmetic.note(np.array(arithmetic.peak * max(factors)))
        return loss, gradients

    def moved(self, start: Floats, move: Ball) -> Ball:
        """start − move, where each sample's share of the move may be subtracted in turn."""
        total = np.abs(start) + move.size
        self.arithmetic.note(total)
        rounding = (len(self.case["x"]) + 2) * self.case.precision.unit * total + 3 * self.case.precision.tiny
        return Ball(start - move.value, move.radius + rounding)

    def expected(self, parts: dict[str, Ball], signals: dict[str, Ball]) -> Expected | None:
        """None where some sum comes so near overflow that the contract does not ask the network."""
        if self.arithmetic.peak >= self.case.precision.largest / HEADROOM:
            return None
        return Expected(parts, vague_parts(signals.items()), tuple(self.pre_activations))


def _scaled(ball: Ball, factor: float) -> Ball:
    return Ball(ball.value * factor, ball.radius * factor)
