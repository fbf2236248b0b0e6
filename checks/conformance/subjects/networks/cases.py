"""Cases for the outputs, the gradient and the step of a network."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import product
from math import isqrt

from checks.conformance import RANDOM_CASES
from checks.conformance.case import Case, Plan, seeded
from checks.conformance.declarations import ORDINARY_SIZE
from checks.conformance.precision import PRECISIONS
from checks.conformance.subject import asked
from checks.conformance.subjects.networks import shapes, traps
from checks.conformance.subjects.networks.magnitudes import for_wide_sums, ladder, large_logits, magnifications, sweeps
from checks.conformance.subjects.networks.mathematics import has_logits
from checks.conformance.subjects.networks.random_networks import RandomNetwork, draw
from checks.conformance.subjects.networks.shapes import AXES, DEEP, MAIN, SMALL_SHAPES, Shape, long_shape
from checks.conformance.subjects.networks.traps import Trap

_LAYOUTS = "contiguous", "fortran", "strided"


def designed_cases(plan: Plan, *, extreme: bool) -> Iterator[Case]:
    """Small networks. In an extreme one, one thing is scaled by a power of two."""
    if extreme:
        if has_logits(plan.declared) or plan.declared.output_activation:
            yield from _extreme(plan, large_logits(plan.precision))
        for rung, exponent in enumerate(ladder(plan.precision)):
            first_layer, *others = magnifications(f"2^{exponent}", exponent, MAIN, DEEP)
            yield from _extreme(plan, [first_layer, others[rung % len(others)]])
        return
    first, *others = traps.ORDINARY_TRAPS
    others += traps.LOGIT_TRAPS if has_logits(plan.declared) else ()
    others += traps.STEP_TRAPS if any(argument.name == "step" for argument in plan.subject.arguments) else ()
    plain = [Trap(f"shape-{shape.name}", purpose, shape, _leave) for shape, purpose in SMALL_SHAPES.items()]
    yield from _ordinary(plan, [first, *plain, *others])
    for layout in (*_LAYOUTS[1:], "reversed"):
        yield from _ordinary(plan, [Trap(layout, "Arrays that are not in row order in memory.", DEEP, _leave)], layout)


def long_cases(plan: Plan, sizes: Iterable[int], kinds: Iterable[str]) -> Iterator[Case]:
    """Networks that are large along one axis."""
    for size, axis, kind in product(sizes, AXES, kinds):
        alterations: dict[str, Callable[[RandomNetwork], None]] = {
            "long": _leave,
            "spotlit": partial(traps.spotlight, axis=axis),
            "whole": traps.integers,
        }
        purpose = f"The last block of a loop over the {axis}."
        yield from _ordinary(plan, [Trap(f"{kind}-{axis}-{size}", purpose, long_shape(axis, size), alterations[kind])])


def searching_cases(plan: Plan, *, extreme: bool) -> Iterator[Case]:
    """Sweeps of the pre-activation, sizes that are seldom special, and random networks."""
    if extreme:
        yield from _extreme(plan, sweeps(ORDINARY_SIZE, 2 * ORDINARY_SIZE))
    else:
        yield from _ordinary(plan, sweeps(0, ORDINARY_SIZE - 1))
        # In 16 bits, a long sum of random terms could be almost anything.
        yield from long_cases(
            plan, shapes.BLOCK_SIZES, ("spotlit", "whole") if plan.precision.has_16_bits else ("long",)
        )
        yield from _ordinary(
            plan, [Trap(f"shape-{shape.name}", "A rare size.", shape, _leave) for shape in _rare_shapes(plan)]
        )
    for index in range(plan.random_cases):
        trap = _random_trap(plan, index, extreme=extreme)
        yield from (_extreme if extreme else _ordinary)(plan, [trap], _LAYOUTS[index % len(_LAYOUTS)])


def plain_case(plan: Plan, name: str, shape: Shape) -> Case | None:
    return draw(plan, name, shape).ordinary_case(name)


def wide_cases(plan: Plan) -> Iterator[Case]:
    return asked(_altered(plan, trap).case(trap.name, trap.purpose) for trap in for_wide_sums())


def _rare_shapes(plan: Plan) -> tuple[Shape, ...]:
    """Such shapes are dealt out among the activations and dtypes, so that a run asks each of them once."""
    hands = list(product(plan.declared.activations, plan.declared.dtypes))
    # Single precision and better can judge a long sum, so 16 bits get a share only if they stand alone.
    hands = [(activation, dtype) for activation, dtype in hands if not PRECISIONS[dtype].has_16_bits] or hands
    if (plan.variant, plan.dtype) not in hands:
        return ()
    return shapes.RARE_SHAPES[hands.index((str(plan.variant), plan.dtype)) :: len(hands)]


def _random_trap(plan: Plan, index: int, *, extreme: bool) -> Trap:
    """Any of the traps on fresh values, in turn with a network whose arrays are scaled at random."""
    name, rng, shape = f"random-{index}", plan.rng(f"choices-{index}-{extreme}"), _random_shape(plan, index)
    if extreme:
        exponent = int(rng.integers(4, 11 if index % 2 else plan.precision.top_exponent - 4))
        choices = magnifications(name, exponent, shape, shape)
        return choices[rng.integers(len(choices))]
    alter = traps.ORDINARY_TRAPS[rng.integers(len(traps.ORDINARY_TRAPS))].alter
    return Trap(name, "A random network.", shape, alter if index % 2 else _rescale)


def _random_shape(plan: Plan, index: int) -> Shape:
    """The usual budget stays with the small shapes. A larger one adds new shapes, ever more slowly."""
    if index < RANDOM_CASES:
        return list(SMALL_SHAPES)[-1 - index % len(SMALL_SHAPES)]
    return shapes.random_shape(seeded(plan.seed, "", None, "float64", f"shape-{isqrt(index)}"))


def _leave(network: RandomNetwork) -> None:
    pass


def _rescale(network: RandomNetwork) -> None:
    for array in network.arrays:
        array *= 2.0 ** network.rng.integers(-2, 3)


def _altered(plan: Plan, trap: Trap) -> RandomNetwork:
    network = draw(plan, trap.name, trap.shape)
    trap.alter(network)
    return network


def _ordinary(plan: Plan, chosen: Iterable[Trap], layout: str = "contiguous") -> Iterator[Case]:
    for trap in chosen:
        if case := _altered(plan, trap).ordinary_case(trap.name, trap.purpose, layout):
            yield case


def _extreme(plan: Plan, chosen: Iterable[Trap], layout: str = "contiguous") -> Iterator[Case]:
    return asked((_altered(plan, trap).case(trap.name, trap.purpose, layout) for trap in chosen), extreme=True)
