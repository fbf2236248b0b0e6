"""A whole run, as one record."""

import platform
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from importlib.metadata import version
from typing import Literal

from checks.conformance.contract import SIGNATURES
from checks.conformance.precision import PRECISIONS
from checks.conformance.protocol.handshake import Offer
from checks.conformance.runner import Runner
from checks.conformance.subjects import SUBJECTS
from checks.results.conformance import CheckResult, CheckStatus, Conformance

_PACKAGES = "shallowcheck", "numpy", "python-flint"


def run_checks(runner: Runner) -> Conformance:
    results = {check.id: runner.run(check) for check in runner.running_order}
    return conformance_of(runner, [results[check.id] for check in runner.checks])


def conformance_of(runner: Runner, results: Sequence[CheckResult]) -> Conformance:
    offer, left_out = runner.implementation.offer, len(runner.all_checks) - len(runner.checks)
    not_tested = [*_not_offered(offer), *offer.notes, *_not_judged(results)]
    if runner.settings.is_quick:
        not_tested.append("all but about a dozen shapes of each function, because of --quick")
    if left_out:
        not_tested.append(f"{left_out} checks that --only left out")
    return Conformance(
        status=_status(results),
        adapter=runner.implementation.name,
        seed=runner.settings.seed,
        command=runner.command,
        only=runner.settings.only,
        versions={"Python": platform.python_version()} | {package: version(package) for package in _PACKAGES},
        declarations={name: value for name, value in asdict(offer.declared).items() if name != "listed"},
        readings=offer.readings,
        false_alarm_rate=sum(subject.false_alarm_rate for subject in {check.plan.subject for check in runner.checks}),
        checks=tuple(results),
        not_tested=tuple(not_tested),
    )


def _status(results: Sequence[CheckResult]) -> Literal["passed", "failed", "undecided"]:
    if any(result.status is CheckStatus.FAILED or result.unexpected_pass for result in results):
        return "failed"
    is_all_unsupported = all(result.status is CheckStatus.UNSUPPORTED for result in results)
    return "undecided" if is_all_unsupported or any(result.abandoned for result in results) else "passed"


def _not_offered(offer: Offer) -> Iterator[str]:
    offered = [subject for subject in SUBJECTS if subject.function in offer.functions]
    missing = {"functions": [name for name in SIGNATURES if name not in offer.functions]}
    if any(subject.takes_dtypes for subject in offered):
        missing["dtypes"] = [name for name in PRECISIONS if name not in offer.declared.dtypes]
    yield from (f"{kind}: {', '.join(names)}" for kind, names in missing.items() if names)
    yield from dict.fromkeys(line for subject in offered for line in subject.not_tested(offer.declared))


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
