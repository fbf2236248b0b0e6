"""What the subjects share whose first array is a matrix of logits, with a row for each sample."""

from collections.abc import Iterable, Iterator, Mapping
from typing import ClassVar

import numpy as np

from checks.conformance.case import Case, Plan
from checks.conformance.declarations import Declarations
from checks.conformance.precision import Floats
from checks.conformance.subject import Sizes, Subject, asked
from checks.conformance.subjects.rows import cases
from checks.conformance.subjects.rows.cases import MAIN, Rows
from checks.conformance.subjects.rows.mathematics import is_ordinary_row

AXES = "samples", "outputs"
_ESSENTIAL = {"pair", "ties", "high-100", "gap-800", "offset-2^5"}
_MOST_IN_A_VECTOR = 100
_MOST_SHOWN = 4
_ORDINARY_PROBES = "wide", "ties", "narrow-2^-8"
_EXTREME_PROBES = "high-800", "low-800", "gap-800", "apart-800", "gap-40", "lopsided"


class OfLogits(Subject):
    logits: str
    """The name of that argument."""
    plain_sizes: ClassVar[Sizes] = dict(zip(AXES, MAIN, strict=True))

    def companions(self, plan: Plan, name: str, z: Floats) -> Mapping[str, Mapping[str, Floats]]:
        """The further arguments of each case that is made of these logits, by a suffix for its name."""
        return {"": {}}

    def least_length(self, declared: Declarations) -> int:
        return 1

    def designed_cases(self, plan: Plan, *, extreme: bool) -> Iterator[Case]:
        chosen = cases.extreme_rows(plan) if extreme else cases.ordinary_rows(plan)
        return asked(self.cases_of(plan, chosen), extreme=extreme)

    def searching_cases(self, plan: Plan, *, extreme: bool) -> Iterator[Case]:
        return asked(self.cases_of(plan, cases.searching_rows(plan, extreme=extreme)), extreme=extreme)

    def drawn(self, plan: Plan, name: str, sizes: Sizes) -> Case | None:
        rows = Rows(name, "", cases.uniform(plan, name, (sizes["samples"], sizes["outputs"])))
        return next(asked(self.cases_of(plan, [rows])), None)

    def has_a_usual_shape(self, case: Case) -> bool:
        pins = self.pins(case.declared)
        usual = ((pins.get("samples", rows), pins.get("outputs", columns)) for rows, columns in cases.QUICK_SHAPES)
        return case[self.logits].shape in usual

    def vector_cases(self, plan: Plan, *, extreme: bool, in_full: bool) -> Iterable[Case]:
        for case in self.designed_cases(plan, extreme=extreme):
            if case[self.logits].size <= _MOST_IN_A_VECTOR if in_full else case.name.partition("+")[0] in _ESSENTIAL:
                yield case

    def cases_of(self, plan: Plan, chosen: Iterable[Rows]) -> Iterator[Case]:
        """Pinned sizes are met by repeating rows and columns, or by leaving out the last."""
        pins = self.pins(plan.declared)
        for name, trap, entries, layout in chosen:
            z = np.asarray(entries, dtype=np.float64)
            length = max(pins.get("outputs", z.shape[1]), self.least_length(plan.declared))
            rows, columns = (
                np.resize(np.arange(len(z)), pins.get("samples", len(z))),
                np.resize(np.arange(z.shape[1]), length),
            )
            is_ordinary, z = is_ordinary_row(z, plan.precision).all(), plan.precision.round(z[np.ix_(rows, columns)])
            while is_ordinary and not is_ordinary_row(z, plan.precision).all():
                z = z / 2
            for suffix, others in self.companions(plan, name, z).items():
                yield plan.case(name + suffix, trap, {"name": plan.variant, self.logits: z, **others}, layout)

    def is_ordinary(self, case: Case) -> bool:
        return super().is_ordinary(case) and bool(is_ordinary_row(case[self.logits], case.precision).all())

    def not_tested(self, declared: Declarations) -> Iterable[str]:
        pins = ", ".join(f"{axis} = {size}" for axis, size in declared.sizes.items())
        return [f"sizes other than {pins}"] if self.pins(declared) else []

    def size_in_words(self, case: Case) -> str:
        logits = case[self.logits]
        if len(logits) > 1 or logits.size > _MOST_SHOWN:
            return super().size_in_words(case)
        arrays = {name: np.ravel(value) for name, value in case.sent.items() if isinstance(value, np.ndarray)}
        shown = {
            name: map(str if array.dtype.kind == "i" else case.precision.literal, array)
            for name, array in arrays.items()
        }
        return ", ".join(f"{name} = [{', '.join(entries)}]" for name, entries in shown.items())

    def probes(self, failing: Case, *, is_finite: bool) -> Iterable[Case]:
        """Epsilons differ on wide and narrow rows, and the ways to overflow on high, low and distant logits."""
        plan, is_overflow = failing.plan, not (is_finite or self.is_ordinary(failing) or failing.promise)
        chosen, names = (
            (cases.extreme_rows(plan), _EXTREME_PROBES)
            if is_overflow
            else (cases.ordinary_rows(plan), _ORDINARY_PROBES)
        )
        return asked(self.cases_of(plan, (rows for rows in chosen if rows.name in names)))
