"""Cases for the outputs, the gradient and the step of a network."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import product
from math import isqrt

from checks.conformance import RANDOM_CASES
from checks.conformance.case import Case
from checks.conformance.cases import designs, shapes
from checks.conformance.cases.designs import Design
from checks.conformance.cases.drafts import Draft, draw, is_ordinary
from checks.conformance.cases.magnitudes import ladder, magnifications, sweeps
from checks.conformance.cases.plan import Plan
from checks.conformance.cases.shapes import DEEP, MAIN, SMALL_SHAPES, Shape, long_shape
from checks.conformance.contract import AXES, ORDINARY_SIZE
from checks.conformance.oracle.answers import expect

_LAYOUTS = "contiguous", "fortran", "strided"


def designed_cases(plan: Plan, *, extreme: bool) -> Iterator[Case]:
    """Small networks. In an extreme one, one thing is scaled by a power of two."""
    if extreme:
        for rung, exponent in enumerate(ladder(plan.precision)):
            first_layer, *others = magnifications(f"2^{exponent}", exponent, MAIN, DEEP)
            yield from _extreme(plan, [first_layer, others[rung % len(others)]])
        return
    first, *others = designs.ORDINARY_DESIGNS + (designs.STEP_DESIGNS if plan.function == "gradient_step" else ())
    plain = [Design(f"shape-{shape.name}", trap, shape, _leave) for shape, trap in SMALL_SHAPES.items()]
    yield from _ordinary(plan, [first, *plain, *others])
    for layout in (*_LAYOUTS[1:], "reversed"):
        yield from _ordinary(
            plan, [Design(layout, "Arrays that are not in row order in memory.", DEEP, _leave)], layout
        )


def long_cases(plan: Plan, sizes: Iterable[int], kinds: Iterable[str]) -> Iterator[Case]:
    """Networks that are large along one axis."""
    for size, axis, kind in product(sizes, AXES, kinds):
        alterations: dict[str, Callable[[Draft], None]] = {
            "long": _leave,
            "spotlit": partial(designs.spotlight, axis=axis),
            "whole": designs.integers,
        }
        trap = f"The last block of a loop over the {axis}."
        yield from _ordinary(plan, [Design(f"{kind}-{axis}-{size}", trap, long_shape(axis, size), alterations[kind])])


def searching_cases(plan: Plan, *, extreme: bool) -> Iterator[Case]:
    """Sweeps of the pre-activation, sizes that are seldom special, and random networks."""
    if extreme:
        yield from _extreme(plan, sweeps(ORDINARY_SIZE, 2 * ORDINARY_SIZE))
    else:
        yield from _ordinary(plan, sweeps(0, ORDINARY_SIZE - 1))
        # In float16, a long sum of random terms could be almost anything.
        yield from long_cases(plan, shapes.BLOCK_SIZES, ("spotlit", "whole") if plan.dtype == "float16" else ("long",))
        yield from _ordinary(
            plan, [Design(f"shape-{shape.name}", "A rare size.", shape, _leave) for shape in _rare_shapes(plan)]
        )
    for index in range(plan.random_cases):
        design = _random_design(plan, index, extreme=extreme)
        yield from (_extreme if extreme else _ordinary)(plan, [design], _LAYOUTS[index % len(_LAYOUTS)])


def plain_cases(plan: Plan) -> Iterator[Case]:
    """Unremarkable networks."""
    return _ordinary(plan, (Design(f"plain-{index}", "", MAIN, _leave) for index in range(20)))


def _rare_shapes(plan: Plan) -> tuple[Shape, ...]:
    """Such shapes are dealt out among the activations and dtypes, so that a run asks each of them once."""
    hands = list(product(plan.declared.activations, plan.declared.dtypes))
    # Single precision and better can judge a long sum, so float16 gets a share only if it stands alone.
    hands = [hand for hand in hands if hand[1] != "float16"] or hands
    if (plan.activation, plan.dtype) not in hands:
        return ()
    return shapes.RARE_SHAPES[hands.index((str(plan.activation), plan.dtype)) :: len(hands)]


def _random_design(plan: Plan, index: int, *, extreme: bool) -> Design:
    """Any of the designs on fresh values, in turn with a network whose arrays are scaled at random."""
    name, rng, shape = f"random-{index}", plan.rng(f"choices-{index}-{extreme}"), _random_shape(plan, index)
    if extreme:
        exponent = int(rng.integers(4, 11 if index % 2 else plan.precision.top_exponent - 4))
        choices = magnifications(name, exponent, shape, shape)
        return choices[rng.integers(len(choices))]
    alter = designs.ORDINARY_DESIGNS[rng.integers(len(designs.ORDINARY_DESIGNS))].alter
    return Design(name, "A random network.", shape, alter if index % 2 else _rescale)


def _random_shape(plan: Plan, index: int) -> Shape:
    """The usual budget stays with the small shapes. A larger one adds new shapes, ever more slowly."""
    if index < RANDOM_CASES:
        return list(SMALL_SHAPES)[-1 - index % len(SMALL_SHAPES)]
    return shapes.random_shape(Plan(function="", seed=plan.seed).rng(f"shape-{isqrt(index)}"))


def _leave(draft: Draft) -> None:
    pass


def _rescale(draft: Draft) -> None:
    for array in draft.arrays:
        array *= 2.0 ** draft.rng.integers(-2, 3)


def _draft(plan: Plan, design: Design) -> Draft:
    draft = draw(plan, design.name, design.shape)
    design.alter(draft)
    return draft


def _ordinary(plan: Plan, chosen: Iterable[Design], layout: str = "contiguous") -> Iterator[Case]:
    for design in chosen:
        if case := _draft(plan, design).ordinary_case(design.name, design.trap, layout):
            yield case


def _extreme(plan: Plan, chosen: Iterable[Design], layout: str = "contiguous") -> Iterator[Case]:
    for design in chosen:
        case = _draft(plan, design).case(design.name, design.trap, layout)
        if expect(case) and not is_ordinary(case):
            yield case
