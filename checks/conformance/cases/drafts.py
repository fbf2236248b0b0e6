"""A random network that a design may then alter, and its way into a case."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from checks.conformance.case import Case
from checks.conformance.cases.plan import Plan
from checks.conformance.cases.shapes import Shape
from checks.conformance.contract import ARGUMENTS, ORDINARY_SIZE
from checks.conformance.oracle.answers import expect
from checks.conformance.precision import Floats

_MOST_HALVINGS = 12


@dataclass
class Draft:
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
            "activation": plan.activation,
            "x": self.x,
            "y": self.y,
            "step": step,
        }
        return plan.case(name, trap, {argument: known[argument] for argument in ARGUMENTS[plan.function]}, layout)

    def ordinary_case(self, name: str = "", trap: str = "", layout: str = "contiguous") -> Case | None:
        """The case, with its layers halved until it is ordinary. Halving keeps exact sums exact."""
        for _ in range(_MOST_HALVINGS):
            case = self.case(name, trap, layout)
            if is_ordinary(case):
                return case
            for layer in range(len(self.weights)):
                self.scale_layer(layer, 0.5)
            self.y /= 2
        return None


def draw(plan: Plan, name: str, shape: Shape) -> Draft:
    """Weights of the usual size, none near zero."""
    rng, shape = plan.rng(name), shape.within(plan.declared)

    def entries(*size: int) -> Floats:
        centred = rng.uniform(-1, 1, size)
        return np.asarray(centred + np.copysign(0.25, centred))

    weights = [entries(rows, columns) * min(1, 1.5 / np.sqrt(columns)) for columns, rows in pairwise(shape.widths)]
    biases = [entries(rows) / 2 * plan.declared.use_biases for rows in shape.widths[1:]]
    x, y = entries(shape.samples, shape.widths[0]), entries(shape.samples, shape.widths[-1])
    draft = Draft(plan, rng, weights, biases, x, y, step=rng.uniform(0.05, 1.5))
    wake_end_units(draft)
    return draft


def is_ordinary(case: Case) -> bool:
    """Whether the contract asks the case, and no input or pre-activation is above the ordinary size."""
    expected = expect(case)
    if expected is None:
        return False
    numbers = np.concatenate([[0], *case.arrays(), *(z.size for z in expected.pre_activations)], axis=None)
    return bool(np.abs(numbers).max() <= ORDINARY_SIZE)


def wake_end_units(draft: Draft) -> None:
    """Turn each layer's first and last units towards the last sample, so that a ReLU hides no fault at an end."""
    signal = draft.x[-1]
    activated = len(draft.weights) - (not draft.plan.declared.activate_output)
    for weight, bias in zip(draft.weights[:activated], draft.biases, strict=False):
        for unit in (0, -1):
            if weight[unit] @ signal + bias[unit] < 0:
                weight[unit] *= -1
                bias[unit] *= -1
        signal = np.maximum(weight @ signal + bias, 0)
