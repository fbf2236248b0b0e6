"""The declared loss alone, with its gradient in the outputs."""

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING

import numpy as np

from checks.conformance.arguments import Array, Result
from checks.conformance.arithmetic.lines import Calculation
from checks.conformance.arithmetic.quantities import Quantity
from checks.conformance.case import Case, Plan
from checks.conformance.declarations import WIDE_SUMS, Declarations
from checks.conformance.diagnosis.mistakes import Mistake, rounding_arguments
from checks.conformance.precision import Floats
from checks.conformance.subject import CaseMaker, asked
from checks.conformance.subjects.losses.conventions import other_convention
from checks.conformance.subjects.losses.labels import TARGETS, are_valid, as_targets, is_classifier, least_outputs
from checks.conformance.subjects.losses.mathematics import SCALING_ROUNDINGS, loss_and_gradients
from checks.conformance.subjects.losses.mistakes import loss_mistakes
from checks.conformance.subjects.rows.cases import LONG, MAIN, Rows, rows_for_wide_sums
from checks.conformance.subjects.rows.logits import AXES, OfLogits
from checks.conformance.subjects.rows.mathematics import is_ordinary_row

if TYPE_CHECKING:
    from checks.conformance.diagnosis.inquiry import Inquiry


class OutputLoss(OfLogits):
    function = "output_loss"
    logits = "outputs"
    arguments = Array("outputs", AXES, factor=-0.5), TARGETS
    results = Result("loss", "loss", is_optional=True), Result("gradient", "gradient")

    def promised(self, plan: Plan) -> Mapping[str, CaseMaker]:
        return {WIDE_SUMS: self._wide_cases} if plan.precision.has_16_bits else {}

    def least_length(self, declared: Declarations) -> int:
        return least_outputs(declared)

    def companions(self, plan: Plan, name: str, z: Floats) -> Mapping[str, Mapping[str, Floats]]:
        """Each set of targets favours the greater of some scores."""
        first = np.broadcast_to(np.arange(z.shape[1]) == 0, z.shape) * 1.0
        right, wrong = (np.eye(z.shape[1])[pick(z, axis=1)] for pick in (np.argmax, np.argmin))
        scores = {"": np.round(plan.rng(f"targets-{name}").uniform(-1.25, 1.25, z.shape) * 64) / 64}
        if plan.promise == WIDE_SUMS:
            scores = {"": first[:, ::-1] if is_classifier(plan.declared) else 0 * z}
        elif name.startswith("long"):
            scores["+last"] = first[:, ::-1]
        elif name == f"shape-{MAIN[0]}x{MAIN[1]}":
            scores |= {
                "+first": first,
                "+zeros": 0 * z,
                "+fit": z,
                "+close": z + scores[""] * 2.0 ** (3 - plan.precision.bits // 2),
            }
        elif is_classifier(plan.declared) and (
            name in ("wide", "confident") or not is_ordinary_row(z, plan.precision).all()
        ):
            soft = {"+soft": scores[""]} if plan.declared.labels == "probabilities" else {}
            scores = {"+wrong": wrong, "+right": right, **soft}
        return {suffix: {"y": as_targets(each, plan.declared, plan.precision)} for suffix, each in scores.items()}

    def admits(self, case: Case) -> bool:
        return are_valid(case["y"], case.declared)

    def answer(self, case: Case, calculation: Calculation) -> Mapping[str, Quantity]:
        outputs = calculation.exactly(case["outputs"]).variable()
        loss, (gradient,) = loss_and_gradients(case, calculation, outputs, [outputs], roundings=SCALING_ROUNDINGS)
        return {"loss": loss, "gradient": gradient}

    def repaired(self, case: Case) -> Case:
        return case.having(y=as_targets(case["y"], case.declared, case.precision))

    def mistakes(self, case: Case) -> Iterator[Mistake]:
        yield from loss_mistakes(case)
        yield from rounding_arguments(case)

    def cause(self, inquiry: "Inquiry") -> str | None:
        answers = {"the loss": (self, "loss"), "its gradient": (self, "gradient")}
        return other_convention(inquiry, answers) or super().cause(inquiry)

    def _wide_cases(self, plan: Plan) -> Iterator[Case]:
        """The first logit is the wrong class's, so it sets the size of a sample's loss."""
        small = 0.9 * 2.0**-plan.precision.bits
        lopsided = np.zeros((LONG, 2))
        lopsided[:, 0] = 48 * np.sqrt(small)
        lopsided[0, 0] = 48
        if is_classifier(plan.declared):
            lopsided[:, 0] = 0
            lopsided[0, 0] = min(1536, 1.5 / small)
        trap = "Small terms are lost beside a large one."
        level = np.tile([[1.0, 0]], (LONG, 1))
        chosen = [
            Rows("large-sample-first", trap, lopsided),
            Rows("large-sample-last", trap, lopsided[::-1]),
            Rows("equal-samples", "A sum stalls, or drifts, once it is far larger than its terms.", 1.0625 * level),
            Rows("large-loss", "The sum of a mean overflows.", (300 if is_classifier(plan.declared) else 24) * level),
            *rows_for_wide_sums(plan),
        ]
        return asked(self.cases_of(plan, chosen))
