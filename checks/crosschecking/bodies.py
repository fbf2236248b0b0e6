"""The body of a limit, series or integral as a function of one number, with what may hide from a few samples."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations

import sympy as sp

from checks.crosschecking.arithmetic import (
    Doubt,
    Number,
    Undefined,
    height,
    is_exact,
    is_zero,
    nearby_fraction,
    sign,
    standing,
)
from checks.crosschecking.trees import BINDERS, Node, difference

# A constant far from 1 can put a feature where no sample falls, as in exp(−10¹²(x − 3)²).
WIDEST_SCALE = 128
MOST_BITS_OF_A_CONSTANT = 24
_STEPS = (sp.floor, sp.ceiling, sp.Mod)
_NEVER_FLAT = (sp.log, sp.Abs, sp.Max, sp.Min)
_WAVES = (sp.sin, sp.cos, sp.tan, sp.cot, sp.sec, sp.csc, sp.sinc, sp.Si)


@dataclass(frozen=True)
class Body:
    node: Node
    variable: str
    evaluate: Callable[[Node, Number], Number]
    bits: int
    """The relative accuracy to aim for."""

    def __call__(self, x: Number) -> Number:
        return self.evaluate(self.node, x)

    def part(self, node: Node) -> "Body":
        return Body(node, self.variable, self.evaluate, self.bits)

    def _varying(self) -> Iterator[Node]:
        return (node for node in self.node.walk() if self.variable in node.free)

    def _bound_inside(self) -> set[str]:
        return {name for node in self.node.walk() if node.kind in BINDERS for name in node.data[0]}

    def reach(self) -> Fraction:
        """The largest constant, a factor of the whole aside. Where one is extreme, samples are not to be trusted."""
        bound = self._bound_inside() | {self.variable}
        factors = self.node.args if self.node.kind == "multiply" else (self.node,)
        pending, reach = [factor for factor in factors if factor.free & bound], Fraction(1)
        while pending:
            node = pending.pop()
            is_no_number = node.kind in ("compare", "and", "or", "not") or node.has("vector", "coordinates")
            if node.free & bound or is_no_number:
                pending += node.args
                continue
            try:
                constant = standing(self.evaluate(node, None))
            except Undefined:
                continue
            reach = max(reach, moderate(constant, WIDEST_SCALE))
        return reach

    def switches(self) -> list["Body"]:
        """The parts at whose zeros there is a kink or a jump, innermost first."""
        found = [switch for node in self._varying() for switch in _switches(node) if self.variable in switch.free]
        if any(switch.free & self._bound_inside() for switch in found):
            raise Doubt
        return list(map(self.part, found))

    def arguments(self) -> list["Body"]:
        """The parts at whose zeros there may be a pole or a peak."""
        return self._parts(argument for call in self._calls() for argument in call.args)

    def saturating_arguments(self) -> list["Body"]:
        """The arguments in which a function can look constant over a long stretch, as erf and floor do."""
        calls = [call for call in self._calls() if call.data not in _NEVER_FLAT]
        arguments = (call.args[1:] if call.data is sp.Pow else call.args for call in calls)
        return self._parts(argument for each in arguments for argument in each)

    def _calls(self) -> Iterator[Node]:
        return (node for node in self._varying() if node.kind == "call")

    def _parts(self, nodes: Iterable[Node]) -> list["Body"]:
        inside = self._bound_inside()
        return [self.part(node) for node in nodes if self.variable in node.free and not node.free & inside]

    def phases(self) -> list["Body"]:
        """The arguments of the sines, cosines and their kin."""
        return [self.part(node.args[0]) for node in self._calls() if node.data in _WAVES]

    def has_steps(self) -> bool:
        return any(node.data in _STEPS for node in self._calls())


def moderate(constant: Number, widest: int) -> Fraction:
    """The magnitude of a constant, which must be zero or within a factor `widest` of 1, and short if it is exact."""
    if is_zero(constant):
        return Fraction(0)
    magnitude = nearby_fraction(constant) * sign(constant)
    is_long = is_exact(constant) and height(constant) > MOST_BITS_OF_A_CONSTANT
    if is_long or not 1 <= magnitude * widest <= widest**2:
        raise Doubt
    return magnitude


def _switches(node: Node) -> list[Node]:
    function = node.data if node.kind == "call" else None
    if node.kind == "compare" or function in (sp.Max, sp.Min, sp.KroneckerDelta):
        return [difference(left, right) for left, right in combinations(node.args, 2)]
    return [node.args[0]] if function in (sp.Abs, sp.sign, sp.Heaviside) else []
