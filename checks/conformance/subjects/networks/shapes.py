"""The shapes of the networks that are asked. They are few and shared, since some frameworks compile each anew."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from checks.conformance.case import Case
from checks.conformance.declarations import Declarations
from checks.conformance.subjects.losses.labels import least_outputs

AXES = ("inputs", "hidden", "outputs", "samples")
MOST_LAYERS = 5
LARGEST_SIZE = 300
_AFFORDABLE_WORK = 100_000


@dataclass(frozen=True)
class Shape:
    """`widths` counts the inputs, then each layer's units."""

    widths: tuple[int, ...]
    samples: int

    @classmethod
    def of(cls, case: Case) -> "Shape":
        return cls(widths_of(case), len(case["x"]))

    @property
    def name(self) -> str:
        return f"{'-'.join(map(str, self.widths))}x{self.samples}"

    @property
    def work(self) -> int:
        return self.samples * sum(fan_in * fan_out for fan_in, fan_out in pairwise(self.widths))

    def within(self, declared: Declarations) -> "Shape":
        """The nearest shape that the adapter takes. Beside large pinned sizes, the free ones give way."""
        shape = self._pinned(declared)
        if shape.work <= max(_AFFORDABLE_WORK, 4 * MAIN._pinned(declared).work):
            return shape
        return MAIN._pinned(declared)

    def _pinned(self, declared: Declarations) -> "Shape":
        pins = declared.sizes
        hidden = [pins.get("hidden", width) for width in self.widths[1:-1]][: (declared.max_layers or MOST_LAYERS) - 1]
        outputs = pins.get("outputs", max(self.widths[-1], least_outputs(declared)))
        widths = pins.get("inputs", self.widths[0]), *hidden, outputs
        return Shape(widths, pins.get("samples", self.samples))


def widths_of(case: Case) -> tuple[int, ...]:
    return (case["weights"][0].shape[1], *(len(weight) for weight in case["weights"]))


def are_chained(case: Case) -> bool:
    """Whether each layer's weights and bias fit the layer before."""
    shapes = [(weight.shape, bias.shape) for weight, bias in zip(case["weights"], case["biases"], strict=False)]
    needed = [((rows, columns), (rows,)) for columns, rows in pairwise(widths_of(case))]
    return len(case["biases"]) == len(case["weights"]) and shapes == needed


CHAIN = Shape((1, 1, 1), 1)
PAIR = Shape((1, 1, 1), 2)
MAIN = Shape((3, 4, 2), 5)
SQUARE = Shape((2, 2, 2), 2)
DEEP = Shape((2, 4, 3, 2), 3)
SMALL_SHAPES = {
    CHAIN: "Every size is one.",
    PAIR: "Sums and means over the samples differ; a column minus a vector compares all pairs.",
    Shape((1, 3, 2), 1): "One sample and one input, where a squeeze drops an axis.",
    SQUARE: "Every size is equal, so a transposition raises no error.",
    Shape((2, 3, 1), 4): "One output, where a column is mistaken for a vector.",
    Shape((3, 1, 3), 2): "One hidden unit.",
    MAIN: "All sizes differ.",
    DEEP: "Two hidden layers of different widths.",
    Shape((3, 3, 3, 3), 3): "Square layers in a row, where a wrong layer index raises no error.",
    Shape((2, 3, 2, 4, 1), 2): "Four layers.",
    Shape((2, 3, 3, 3, 3, 2), 3): "Five layers.",
}
# 256 fills the usual blocks exactly, and 299 leaves a remainder in every block of 2 to 256 but 13 and 23.
BLOCK_SIZES = 256, 299
_SIZES_BESIDE_POWERS = 32, 33, 64, 65, 127, 128, 129, 257, LARGEST_SIZE


def long_shape(axis: str, size: int) -> Shape:
    sizes = {"inputs": 2, "hidden": 3, "outputs": 2, "samples": 2, axis: size}
    return Shape((sizes["inputs"], sizes["hidden"], sizes["outputs"]), sizes["samples"])


QUICK_SHAPES = (
    *(CHAIN, PAIR, SQUARE, MAIN, DEEP, Shape((1, 3, 2), 1), Shape((3, 1, 3), 2), Shape((2, 3, 3, 3, 3, 2), 3)),
    *(long_shape(axis, BLOCK_SIZES[-1]) for axis in AXES),
)


def _rotations(*sizes: int) -> list[Shape]:
    """Shapes in which each axis takes each of the sizes."""
    turns = ([sizes[(turn + axis) % len(sizes)] for axis in range(len(AXES))] for turn in range(len(sizes)))
    return [Shape(tuple(widths), samples) for *widths, samples in turns]


RARE_SHAPES = (
    *(Shape((size, size, size), size) for size in (4, 8)),
    *_rotations(4, 5, 6, 7, 8, 9, 10, 12),
    *_rotations(15, 16, 17),
    *(long_shape(axis, size) for size in _SIZES_BESIDE_POWERS for axis in AXES),
    Shape((2, 3, 257, 2), 2),
    Shape((2, 65, 3, 2, 2), 2),
)


def random_shape(rng: np.random.Generator) -> Shape:
    """Any depth, with one size in two drawn from the whole range."""
    sizes = rng.integers(1, 7, rng.integers(4, MOST_LAYERS + 3))
    if rng.random() < 0.5:
        sizes[rng.integers(len(sizes))] = rng.integers(1, LARGEST_SIZE + 1)
    return Shape(tuple(map(int, sizes[1:])), int(sizes[0]))
