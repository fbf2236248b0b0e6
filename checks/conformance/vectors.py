"""The designed cases as data, for projects that run no Python."""

from collections.abc import Callable, Iterator
from decimal import ROUND_UP, Context
from itertools import chain
from typing import Any

import numpy as np

from checks.conformance.case import Case
from checks.conformance.cases import networks
from checks.conformance.cases.plan import Plan
from checks.conformance.catalogue import FAMILIES, check_id, plans
from checks.conformance.contract import NETWORK_FUNCTIONS, Declarations
from checks.conformance.oracle.answers import certify, expect
from checks.conformance.oracle.expected import LAYERED_RESULTS
from checks.conformance.precision import Floats
from checks.conformance.protocol.messages import plain_values
from checks.formats.vectors import Conventions, Vector, VectorFile

_UPWARDS = Context(prec=2, rounding=ROUND_UP)
_MOST_Z = 100
# To keep the corpus small, only relu gets every network, unless few activations are asked for.
_FEW_ACTIVATIONS = 2
_ESSENTIAL = {"unit-chain", "shape-1-1-1x2", "shape-2-2-2x2", "shape-2-3-3-3-3-2x3", "kinks"}
_ESSENTIAL |= {f"first-layer-2^{exponent}" for exponent in (5, 8, 11, 66, 514)}


def vector_files(declared: Declarations, advance: Callable[[int, int], None]) -> Iterator[VectorFile]:
    """One file for each function, activation and dtype."""
    all_plans = [
        plan for function in FAMILIES for plan in plans(Plan(function=function, declared=declared, random_cases=0))
    ]
    conventions = Conventions(declared.loss, declared.use_biases, declared.activate_output)
    for done, plan in enumerate(all_plans):
        advance(done, len(all_plans))
        vectors = chain(_vectors(plan, extreme=False), _vectors(plan, extreme=True))
        yield VectorFile(
            function=plan.function,
            activation=plan.activation,
            dtype=plan.dtype,
            conventions=conventions,
            cases=tuple(vectors),
        )


def _vectors(plan: Plan, *, extreme: bool) -> Iterator[Vector]:
    for case in _cases(plan, extreme=extreme):
        expected = expect(case)
        if expected is None or expected.vague == expected.parts.keys():
            continue
        # Arb's values, unlike the float oracle's, are the same to the last bit on every machine.
        truths = {name: part.astype(np.float64) for name, part in certify(case, expected).items()}
        values = {name: _numbers(truth, _value) for name, truth in truths.items()}
        allowances = {name: _numbers(ball.radius, _allowance) for name, ball in expected.parts.items()}
        identity = f"{check_id(plan.function.replace('_', '-'), plan, extreme=extreme)}/{case.name}"
        yield Vector(
            identity, case.trap, plain_values(case.arguments), _result(case, values), _result(case, allowances)
        )


def _cases(plan: Plan, *, extreme: bool) -> Iterator[Case]:
    maker = FAMILIES[plan.function].maker
    cases: Iterator[Case] = (
        case for case in maker.designed_cases(plan, extreme=extreme) if case.layout == "contiguous"
    )
    if plan.function in ("joints", "frank_wolfe") and not extreme:
        return chain(cases, maker.searching_cases(plan, extreme=False))
    if plan.function not in NETWORK_FUNCTIONS:
        return (case for case in cases if len(case.arguments.get("z", ())) <= _MOST_Z)
    sizes = [17] * (plan.dtype != "float16" and plan.function != "gradient_step")
    if plan.activation == "relu" or len(plan.declared.activations) <= _FEW_ACTIVATIONS:
        sizes += [256, 299]
        if plan.dtype == "float16" and plan.function == "loss_gradient" and not extreme:
            cases = chain(cases, networks.long_cases(plan, [299], ["spotlit"]))
    else:
        cases = (case for case in cases if case.name in _ESSENTIAL)
    return cases if extreme else chain(cases, networks.long_cases(plan, sizes, ["whole"]))


def _result(case: Case, parts: dict[str, Any]) -> Any:
    """The named parts in the form of the function's result. Biases that are not judged are null."""
    if case.function not in LAYERED_RESULTS:
        return parts["result"]
    layers = range(len(case["weights"]))
    lists = [
        [parts[f"{label}[{layer}]"] for layer in layers] if f"{label}[0]" in parts else None
        for label in LAYERED_RESULTS[case.function]
    ]
    return [parts["loss"], *lists] if "loss" in parts else lists


def _numbers(array: Floats, write: Callable[[float], float | str]) -> Any:
    return np.array(list(map(write, np.ravel(array).tolist())), dtype=object).reshape(np.shape(array)).tolist()


def _value(number: float) -> float | str:
    return "Infinity" if number == np.inf else number + 0.0


def _allowance(radius: float) -> float:
    """Rounded up to two digits, which hides the last bits of the float oracle."""
    return float(_UPWARDS.create_decimal(f"{radius * (1 + 1e-6):.9e}"))
