"""A whole run, as one record."""

import platform
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict
from importlib.metadata import version
from typing import Literal

from checks.conformance.contract import ACTIVATION_NAMES, ARGUMENTS, NETWORK_FUNCTIONS
from checks.conformance.examination import Examination
from checks.conformance.judging.sampling import FALSE_ALARMS_PER_RUN
from checks.conformance.precision import PRECISIONS
from checks.conformance.protocol.handshake import Offer
from checks.results.conformance import CheckResult, CheckStatus, Conformance

_PACKAGES = "shallowcheck", "numpy", "python-flint"


def run_checks(examination: Examination, advance: Callable[[int, int], None] = lambda done, total: None) -> Conformance:
    results: list[CheckResult] = []
    for check in examination.checks:
        advance(len(results), len(examination.checks))
        results.append(examination.run(check))
    offer, left_out = examination.adapter.offer, len(examination.all_checks) - len(results)
    return Conformance(
        status=_status(results),
        adapter=examination.adapter.target.name,
        seed=examination.settings.seed,
        command=examination.command,
        versions={"Python": platform.python_version()} | {package: version(package) for package in _PACKAGES},
        declarations=asdict(offer.declared),
        false_alarm_rate=FALSE_ALARMS_PER_RUN * any(result.function == "sample_neurons" for result in results),
        checks=tuple(results),
        not_tested=(
            *_not_offered(offer),
            *_not_judged(results),
            *[f"{left_out} checks that --only left out"] * bool(left_out),
        ),
    )


def _status(results: Sequence[CheckResult]) -> Literal["passed", "failed", "undecided"]:
    if any(result.status is CheckStatus.FAILED or result.unexpected_pass for result in results):
        return "failed"
    if any(result.abandoned for result in results) or all(
        result.status is CheckStatus.UNSUPPORTED for result in results
    ):
        return "undecided"
    return "passed"


def _not_offered(offer: Offer) -> Iterator[str]:
    declared = offer.declared
    missing = {"functions": [name for name in ARGUMENTS if name not in offer.functions]}
    if any("name" in ARGUMENTS[name] or name in NETWORK_FUNCTIONS for name in offer.functions):
        missing["activations"] = [name for name in ACTIVATION_NAMES if name not in declared.activations]
        missing["dtypes"] = [name for name in PRECISIONS if name not in declared.dtypes]
    yield from (f"{kind}: {', '.join(names)}" for kind, names in missing.items() if names)
    for valid, found in offer.lookalikes.items():
        yield f"{found}, which is not in the contract. Did you mean {valid}?"
    if set(offer.functions) & set(NETWORK_FUNCTIONS):
        if not declared.use_biases:
            yield "biases"
        if declared.max_layers:
            yield f"networks of more than {declared.max_layers} layers"
        if declared.sizes:
            yield f"sizes other than {', '.join(f'{axis} = {size}' for axis, size in declared.sizes.items())}"
    if "frank_wolfe" in offer.functions and declared.step_rule == "any":
        yield "the iterates of frank_wolfe, beyond what the theorem promises of any step rule"


def _not_judged(results: Sequence[CheckResult]) -> Iterator[str]:
    """One line for each family of checks and reason."""
    groups: dict[tuple[str, str], list[CheckResult]] = {}
    for result in results:
        if result.note:
            groups.setdefault((result.id.partition("/")[0], result.note), []).append(result)
    for (family, note), group in groups.items():
        where = group[0].id if len(group) == 1 else f"{len(group)} checks of {family}"
        declined = sum(result.unsupported_cases for result in group)
        yield f"{declined:,} unsupported cases in {where}: {note}" if declined else f"{where}: {note}"
