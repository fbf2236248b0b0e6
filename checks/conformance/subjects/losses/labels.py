"""The targets y: any numbers under a squared loss, and labels of the declared kind otherwise."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from checks.conformance.arguments import Array
from checks.conformance.case import Case
from checks.conformance.declarations import Declarations
from checks.conformance.precision import Floats, Precision
from checks.conformance.subjects.losses.mathematics import CLASSIFIER_LOSSES


@dataclass(frozen=True)
class Targets(Array):
    """Class indices are held as rows with a single one."""

    def sent(self, value: Floats, case: Case) -> Any:
        return value.argmax(axis=1).astype(np.int64) if case.declared.labels == "indices" else value

    def varied(self, case: Case) -> Any:
        if case.declared.loss == "cross_entropy":
            return np.roll(case[self.name], 1, axis=1)
        return case.precision.round(1 - case[self.name]) if is_classifier(case.declared) else super().varied(case)


TARGETS = Targets("y", ("samples", "outputs"), factor=-0.5)


def is_classifier(declared: Declarations) -> bool:
    return declared.loss in CLASSIFIER_LOSSES


def least_outputs(declared: Declarations) -> int:
    return 2 if declared.loss == "cross_entropy" else 1


def are_valid(y: Floats, declared: Declarations) -> bool:
    if not is_classifier(declared):
        return True
    is_label = (0 <= y) & (y <= 1) if declared.labels == "probabilities" else (y == 0) | (y == 1)
    is_law = y.shape[1] > 1 and np.all(y.sum(axis=1) == 1)
    return bool(is_label.all() and (is_law or declared.loss != "cross_entropy"))


def as_targets(scores: Floats, declared: Declarations, precision: Precision) -> Floats:
    """Targets that favour the greater scores. Valid ones stay as they are."""
    if are_valid(scores, declared):
        return scores
    # With so few bits, a row of probabilities sums to exactly one in any order.
    parts = 2 ** min(precision.bits - 2, 12)
    is_binary, is_soft = declared.loss == "binary_cross_entropy", declared.labels == "probabilities"
    if not is_soft:
        is_chosen = scores > 0 if is_binary else np.arange(scores.shape[1]) == scores.argmax(axis=1, keepdims=True)
        return np.asarray(is_chosen, dtype=np.float64)
    if is_binary:
        return np.asarray(np.round(np.clip(0.5 + scores / 2.25, 0, 1) * parts) / parts)
    totals = np.cumsum(np.maximum(scores - scores.max(axis=1, keepdims=True) + 2, 0) ** 2, axis=1)
    return np.asarray(np.diff(np.round(totals / totals[:, -1:] * parts), axis=1, prepend=0) / parts)
