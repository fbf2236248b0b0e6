"""A dense network: its outputs, its loss with the gradient, and a step of gradient descent."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain
from typing import TYPE_CHECKING

import numpy as np

from checks.conformance.arguments import Array, Layers, Name, Real, Result
from checks.conformance.arithmetic.lines import Calculation
from checks.conformance.arithmetic.quantities import Quantity
from checks.conformance.case import Case, Plan
from checks.conformance.declarations import WIDE_SUMS, Declarations
from checks.conformance.diagnosis.mistakes import Mistake
from checks.conformance.expected import Expected, expect
from checks.conformance.judging.faults import Judge
from checks.conformance.judging.values import judge_values
from checks.conformance.precision import FLOAT64
from checks.conformance.shrinking import Search
from checks.conformance.subject import HEADROOM, CaseMaker, Sizes, Subject, counted
from checks.conformance.subjects.activations import activations_not_tested
from checks.conformance.subjects.activations.mistakes import overflow, overflow_probes
from checks.conformance.subjects.losses.conventions import other_convention
from checks.conformance.subjects.losses.labels import TARGETS, are_valid, as_targets
from checks.conformance.subjects.losses.mathematics import SCALING_ROUNDINGS
from checks.conformance.subjects.networks import cases
from checks.conformance.subjects.networks.mathematics import Gradients, descent, has_logits, layers_of
from checks.conformance.subjects.networks.mistakes import network_mistakes
from checks.conformance.subjects.networks.shapes import MAIN, QUICK_SHAPES, Shape, are_chained, widths_of
from checks.conformance.subjects.networks.shrinking import shrink_network
from checks.conformance.subjects.rows.mathematics import is_ordinary_row

if TYPE_CHECKING:
    from checks.conformance.diagnosis.inquiry import Inquiry

_WEIGHTS, _BIASES = Layers("weights", 2), Layers("biases", 1, factor=-0.5)
_INPUTS = Name("activation"), Array("x", ("samples", "inputs"))
# To keep the whole corpus of vectors small, only relu gets every network there.
_ESSENTIAL = {"unit-chain", "shape-1-1-1x2", "shape-2-2-2x2", "shape-2-3-3-3-3-2x3", "kinks", "confident"}
_ESSENTIAL |= {f"first-layer-2^{exponent}" for exponent in (5, 8, 11, 66, 514)} | {"logits-high-100", "logits-gap-800"}
_LOGIT_PROBES = "logits-high-800", "logits-low-800", "logits-gap-800"


def _sizes(shape: Shape) -> Sizes:
    inputs, *hidden, outputs = shape.widths
    return {
        "inputs": inputs,
        "hidden units": max(hidden),
        "outputs": outputs,
        "samples": shape.samples,
        "layers": len(hidden) + 1,
    }


class _Network(Subject):
    plain_sizes = _sizes(MAIN)
    needs_parameter_names = False

    def variants(self, declared: Declarations) -> Sequence[str | None]:
        return declared.activations

    def promised(self, plan: Plan) -> Mapping[str, CaseMaker]:
        return {WIDE_SUMS: cases.wide_cases} if plan.precision.has_16_bits else {}

    def not_tested(self, declared: Declarations) -> Iterator[str]:
        yield from activations_not_tested(declared)
        if not declared.use_biases:
            yield "biases"
        if declared.max_layers:
            yield f"networks of more than {declared.max_layers} layers"
        if declared.sizes:
            yield f"sizes other than {', '.join(f'{axis} = {size}' for axis, size in declared.sizes.items())}"

    def designed_cases(self, plan: Plan, *, extreme: bool) -> Iterator[Case]:
        return cases.designed_cases(plan, extreme=extreme)

    def searching_cases(self, plan: Plan, *, extreme: bool) -> Iterator[Case]:
        return cases.searching_cases(plan, extreme=extreme)

    def drawn(self, plan: Plan, name: str, sizes: Sizes) -> Case | None:
        hidden = [sizes["hidden units"]] * max(sizes["layers"] - 1, 1)
        return cases.plain_case(plan, name, Shape((sizes["inputs"], *hidden, sizes["outputs"]), sizes["samples"]))

    def has_a_usual_shape(self, case: Case) -> bool:
        return Shape.of(case) in (shape.within(case.declared) for shape in QUICK_SHAPES)

    def vector_cases(self, plan: Plan, *, extreme: bool, in_full: bool) -> Iterable[Case]:
        in_full = in_full or plan.variant == "relu"
        designed = (case for case in self.designed_cases(plan, extreme=extreme) if in_full or case.name in _ESSENTIAL)
        return designed if extreme else chain(designed, self._long_vectors(plan, in_full=in_full))

    def admits(self, case: Case) -> bool:
        return "y" not in case.arguments or are_valid(case["y"], case.declared)

    def fits(self, case: Case, expected: Expected, peak: float) -> bool:
        return peak < case.precision.largest / HEADROOM

    def is_ordinary(self, case: Case) -> bool:
        expected = expect(case)
        if (
            expected
            and has_logits(case.declared)
            and not is_ordinary_row(expected.pre_activations[-1].value, case.precision).all()
        ):
            return False
        return super().is_ordinary(case)

    def sizes(self, case: Case) -> Sizes:
        return _sizes(Shape.of(case))

    def pins(self, declared: Declarations) -> Sizes:
        return {"hidden units" if axis == "hidden" else axis: size for axis, size in declared.sizes.items()}

    def is_consistent(self, case: Case) -> bool:
        return are_chained(case) and set(self._lengths(case)) <= self.sizes(case).items()

    def suits(self, case: Case) -> bool:
        shape, has_biases = Shape.of(case), any(map(np.any, case["biases"]))
        return (
            shape.within(case.declared) == shape and (case.declared.use_biases or not has_biases) and self.admits(case)
        )

    def size_in_words(self, case: Case) -> str:
        return f"{'-'.join(map(str, widths_of(case)))} network, {counted(len(case['x']), 'samples')}"

    def shrink(self, search: Search) -> None:
        shrink_network(search)

    def repaired(self, case: Case) -> Case:
        return case.having(y=as_targets(case["y"], case.declared, case.precision)) if "y" in case.arguments else case

    def mistakes(self, case: Case) -> Iterable[Mistake]:
        return network_mistakes(case)

    def probes(self, failing: Case, *, is_finite: bool) -> Iterable[Case]:
        if is_finite:
            return ()
        if has_logits(failing.declared):
            return (case for case in self.designed_cases(failing.plan, extreme=True) if case.name in _LOGIT_PROBES)
        return overflow_probes(failing, "x", "biases")

    def cause(self, inquiry: "Inquiry") -> str | None:
        answers = {
            "the loss": (_GRADIENT, "loss"),
            "its gradient": (_GRADIENT, "gradient"),
            "the step": (_STEP, "result"),
        }
        convention = other_convention(inquiry, answers) if "y" in inquiry.case.arguments else None
        return convention or super().cause(inquiry) or overflow(inquiry.observations, is_entrywise=False)

    def _long_vectors(self, plan: Plan, *, in_full: bool) -> Iterator[Case]:
        sizes = [] if plan.precision.has_16_bits else [17]
        return cases.long_cases(plan, [*sizes, 256, 299] if in_full else sizes, ["whole"])

    def _named(self, case: Case, layers: Gradients) -> dict[str, Quantity]:
        """The parts for each layer that are judged, as the adapter lays them out."""
        of_weights, of_biases = (result.name for result in self.results[-2:])
        is_transposed = case.declared.weight_layout == "in_out"
        parts = {
            f"{of_weights}[{index}]": weight.transposed() if is_transposed else weight
            for index, (weight, _) in enumerate(layers)
        }
        return parts | {
            f"{of_biases}[{index}]": bias for index, (_, bias) in enumerate(layers) if case.declared.use_biases
        }


class Forward(_Network):
    function = "forward"
    arguments = _WEIGHTS, _BIASES, *_INPUTS

    def answer(self, case: Case, calculation: Calculation) -> Mapping[str, Quantity]:
        return {"result": layers_of(case, calculation)[-1].output}


class LossGradient(_Network):
    function = "loss_gradient"
    arguments = _WEIGHTS, _BIASES, *_INPUTS, TARGETS
    results = (
        Result("loss", "loss", is_optional=True),
        Result("weight_gradients", "gradient", is_layered=True),
        Result("bias_gradients", "gradient", is_layered=True),
    )
    simpler = Forward()

    def families(self) -> Mapping[str, Judge]:
        return {"loss": partial(judge_values, aspect="loss"), "loss-gradient": partial(judge_values, aspect="gradient")}

    def answer(self, case: Case, calculation: Calculation) -> Mapping[str, Quantity]:
        # A mean can be exact, but only over a power of two. An implementation may take one even for a loss that sums.
        is_scaled_exactly = case["y"].size.bit_count() == 1 and not case.declared.l2
        loss, layers = descent(case, calculation, step=1, roundings=0 if is_scaled_exactly else SCALING_ROUNDINGS)
        return {"loss": loss, **self._named(case, layers)}

    def _long_vectors(self, plan: Plan, *, in_full: bool) -> Iterator[Case]:
        spotlit = cases.long_cases(plan, [299], ["spotlit"]) if in_full and plan.precision.has_16_bits else ()
        return chain(spotlit, super()._long_vectors(plan, in_full=in_full))


class GradientStep(_Network):
    function = "gradient_step"
    arguments = (
        *(replace(parameters, is_writable=True) for parameters in (_WEIGHTS, _BIASES)),
        *_INPUTS,
        TARGETS,
        Real("step", 0, FLOAT64.largest),
    )
    results = Result("weights", is_layered=True), Result("biases", is_layered=True)
    simpler = LossGradient()

    def may_refuse(self, case: Case) -> str | None:
        return super().may_refuse(case) or ("a step of zero" if case["step"] == 0 else None)

    def answer(self, case: Case, calculation: Calculation) -> Mapping[str, Quantity]:
        _, layers = descent(case, calculation, step=case["step"], roundings=SCALING_ROUNDINGS + 2)
        given = zip(case["weights"], case["biases"], strict=True)
        starts = self._named(case, [(calculation.exactly(weight), calculation.exactly(bias)) for weight, bias in given])
        calculation.moves = self._named(case, layers)
        # With a penalty, the weights may be shrunk first.
        shares = len(case["x"]) + (2 if case.declared.l2 else 0)
        return {name: starts[name].less_move(move, shares) for name, move in calculation.moves.items()}

    def _long_vectors(self, plan: Plan, *, in_full: bool) -> Iterator[Case]:
        return cases.long_cases(plan, [256, 299] if in_full else [], ["whole"])


_GRADIENT, _STEP = LossGradient(), GradientStep()
