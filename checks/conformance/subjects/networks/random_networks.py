"""A random network that a trap may then alter, and its way into a case."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from checks.conformance.case import Case, Plan
from checks.conformance.expected import expect
from checks.conformance.precision import Floats
from checks.conformance.subjects.losses.labels import as_targets, is_classifier
from checks.conformance.subjects.networks.shapes import Shape

_MOST_HALVINGS = 12
_FEW_CLASSES = 8


@dataclass
class RandomNetwork:
    """For a classifier, `y` holds scores, which its labels favour."""

    plan: Plan
    rng: np.random.Generator
    weights: list[Floats]
    biases: list[Floats]
    x: Floats
    y: Floats
    step: float

    @property
    def arrays(self) -> list[Floats]:
        return [*self.weights, *self.biases, self.x, self.y]

    def scale_layer(self, layer: int, factor: float) -> None:
        self.weights[layer] *= factor
        self.biases[layer] *= factor

    def case(self, name: str = "", trap: str = "", layout: str = "contiguous") -> Case:
        plan = self.plan
        biases = self.biases if plan.declared.use_biases else [np.zeros(bias.shape) for bias in self.biases]
        step = float(plan.precision.round(self.step))
        known = {
            "weights": self.weights,
            "biases": biases,
            "activation": plan.variant,
            "x": self.x,
            "y": as_targets(self.y, plan.declared, plan.precision),
            "step": step,
        }
        return plan.case(name, trap, known, layout)

    def ordinary_case(self, name: str = "", trap: str = "", layout: str = "contiguous") -> Case | None:
        """The case, with its layers halved until it is ordinary. Halving keeps exact sums exact."""
        for _ in range(_MOST_HALVINGS):
            case = self.case(name, trap, layout)
            if case.subject.is_ordinary(case):
                return case
            for layer in range(len(self.weights)):
                self.scale_layer(layer, 0.5)
            self.y /= 2
        return None


def draw(plan: Plan, name: str, shape: Shape) -> RandomNetwork:
    """Weights of the usual size, none near zero."""
    rng, shape = plan.rng(name), shape.within(plan.declared)

    def entries(*size: int) -> Floats:
        centred = rng.uniform(-1, 1, size)
        return np.asarray(centred + np.copysign(0.25, centred))

    weights = [entries(rows, columns) * min(1, 1.5 / np.sqrt(columns)) for columns, rows in pairwise(shape.widths)]
    biases = [entries(rows) / 2 * plan.declared.use_biases for rows in shape.widths[1:]]
    x, y = entries(shape.samples, shape.widths[0]), entries(shape.samples, shape.widths[-1])
    if is_classifier(plan.declared) and shape.widths[-1] > _FEW_CLASSES:
        # The last class is the one that a short loop or a short integer loses.
        y[-1, -1] = 3
    network = RandomNetwork(plan, rng, weights, biases, x, y, step=rng.uniform(0.05, 1.5))
    wake_end_units(network)
    return network


def outputs_of(case: Case) -> Floats | None:
    """What `forward` gives for the case's network, if the contract asks that."""
    subject = case.subject
    while subject.simpler:
        subject = subject.simpler
    expected = expect(case.asked_of(subject))
    return expected.parts["result"].value if expected else None


def wake_end_units(network: RandomNetwork) -> None:
    """Turn each layer's first and last units towards the last sample, so that a ReLU hides no fault at an end."""
    signal = network.x[-1]
    declared = network.plan.declared
    activated = len(network.weights) - (not (declared.activate_output or declared.output_activation))
    for weight, bias in zip(network.weights[:activated], network.biases, strict=False):
        for unit in (0, -1):
            if weight[unit] @ signal + bias[unit] < 0:
                weight[unit] *= -1
                bias[unit] *= -1
        signal = np.maximum(weight @ signal + bias, 0)
