"""The designed cases as data, for projects that run no Python."""

from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import asdict, replace
from decimal import ROUND_UP, Context
from typing import Any

import numpy as np

from checks.conformance.case import Case, Plan
from checks.conformance.catalogue import check_id, plans
from checks.conformance.declarations import RANGE, Declarations
from checks.conformance.expected import certify, expect
from checks.conformance.judging.unpacking import pack
from checks.conformance.precision import Floats
from checks.conformance.protocol.messages import plain_values
from checks.conformance.subjects import SUBJECTS
from checks.formats.vectors import Vector, VectorFile

_UPWARDS = Context(prec=2, rounding=ROUND_UP)
# To keep the whole corpus small, it has only the essential cases. A part of it has them all.
_FEW_ACTIVATIONS = 2
_FIRST_CONVENTIONS = "loss", "use_biases", "activate_output"
_LATER_CONVENTIONS = "reduction", "labels", "output_activation", "l2", "weight_layout", "epsilon_at", "formulas"


def vector_files(
    declared: Declarations, advance: Callable[[int, int], None], functions: Collection[str] = ()
) -> Iterator[VectorFile]:
    """One file for each function, variant and dtype that has vectors. With no functions named, for all of them."""
    subjects = [subject for subject in SUBJECTS if subject.function in functions or not functions]
    all_plans = [
        plan for subject in subjects for plan in plans(Plan(subject=subject, declared=declared, random_cases=0))
    ]
    conventions = _conventions(declared)
    in_full = bool(functions) or len(declared.activations) <= _FEW_ACTIVATIONS
    for done, plan in enumerate(all_plans):
        advance(done, len(all_plans))
        regimes = _regimes(plan, in_full=in_full)
        if vectors := tuple(vector for regime, cases in regimes for vector in _vectors(plan, regime, cases)):
            function = plan.subject.function
            yield VectorFile(
                function=function, activation=plan.variant, dtype=plan.dtype, conventions=conventions, cases=vectors
            )


def _conventions(declared: Declarations) -> dict[str, Any]:
    """A later declaration is written only if it is not the default, so that released files stay as they were."""
    stated, usual = asdict(declared), asdict(Declarations())
    later = [name for name in _LATER_CONVENTIONS if stated[name] != usual[name]]
    return {name: stated[name] for name in (*_FIRST_CONVENTIONS, *later)}


def _regimes(plan: Plan, *, in_full: bool) -> Iterator[tuple[str, Iterable[Case]]]:
    for regime in ("ordinary", "extreme"):
        cases = plan.subject.vector_cases(plan, extreme=regime == "extreme", in_full=in_full)
        yield regime, (case for case in cases if case.layout == "contiguous")
    for promise, make in plan.subject.promised(plan).items():
        if promise in plan.declared.promises and promise != RANGE:
            yield promise.replace("_", "-"), make(replace(plan, promise=promise))


def _vectors(plan: Plan, regime: str, cases: Iterable[Case]) -> Iterator[Vector]:
    for case in cases:
        expected = expect(case)
        if expected is None or expected.vague == expected.parts.keys():
            continue
        # Arb's values, unlike the float oracle's, are the same to the last bit on every machine.
        truths = {name: np.asarray(part).astype(np.float64) for name, part in certify(case, expected).items()}
        values = {
            name: _numbers(np.where(np.isnan(part.value), np.nan, truths[name]), _value)
            for name, part in expected.parts.items()
        }
        allowances = {name: _numbers(part.radius, _allowance) for name, part in expected.parts.items()}
        identity = f"{check_id(case.function.replace('_', '-'), plan, regime)}/{case.name}"
        yield Vector(identity, case.trap, plain_values(case.sent), pack(case, values), pack(case, allowances))


def _numbers(array: Floats, write: Callable[[float], float | str]) -> Any:
    return np.array(list(map(write, np.ravel(array).tolist())), dtype=object).reshape(np.shape(array)).tolist()


def _value(number: float) -> float | str:
    return "NaN" if np.isnan(number) else "Infinity" if number == np.inf else number + 0.0


def _allowance(radius: float) -> float:
    """Rounded up to two digits, which hides the last bits of the float oracle."""
    return 0.0 if np.isnan(radius) else float(_UPWARDS.create_decimal(f"{radius * (1 + 1e-6):.9e}"))
