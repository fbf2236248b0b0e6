"""The results of `shallowcheck conform` as plain text."""

import re
import shlex
from collections import Counter
from collections.abc import Iterable, Iterator
from textwrap import fill, indent

from checks.reporting.terminal import printable
from checks.results.conformance import CheckResult, CheckStatus, Conformance

UNEXPECTED_PASS = "it is listed as an expected failure, but it passes: take it off the list"
_WORDS = {
    CheckStatus.FAILED: "failed",
    CheckStatus.PASSED: "passed",
    CheckStatus.EXPECTED_FAILURE: "failed as expected",
    CheckStatus.UNSUPPORTED: "unsupported",
}
_LONGEST_CODE = 1500
_MOST_ERROR_LINES = 12
_WIDTH = 110


def conformance_text(run: Conformance) -> str:
    blocks = failure_blocks(run)
    blocks += [
        f"EXPECTED FAILURE  {check.id}\n  {check.counterexample.message}"
        for check in run.having(CheckStatus.EXPECTED_FAILURE)
        if check.counterexample
    ]
    blocks += [f"UNEXPECTED PASS  {check.id}\n  {UNEXPECTED_PASS}" for check in run.checks if check.unexpected_pass]
    declined = [f"{declining(run)}; --strict fails them."] if declining(run) else []
    blocks.append("\n".join([*declined, *_table(run.checks), *readings(run)]))
    if run.not_tested:
        blocks.append("\n".join(["Not tested:", *(_wrapped(line) for line in run.not_tested)]))
    blocks.append(headline(run))
    return printable("\n\n".join(filter(None, blocks)))


def failure_blocks(run: Conformance) -> list[str]:
    return [_failure_block(run, group) for group in alike(run.having(CheckStatus.FAILED))]


def readings(run: Conformance) -> list[str]:
    return [f"{name} is read as {reading}" for name, reading in run.readings.items()]


def headline(run: Conformance) -> str:
    cases = sum(check.cases for check in run.checks)
    verdict = (
        f"{run.adapter}: {_counts(run.checks)}, on {cases:,} cases."
        if cases
        else f"Nothing could be judged in {run.adapter}."
    )
    return f"{verdict} {declining(run)}." if declining(run) else verdict


def declining(run: Conformance) -> str:
    """The functions that declined most of their cases, as a clause; empty if there is none."""
    declined, answered = Counter[str](), Counter[str]()
    for check in run.checks:
        declined[check.function] += check.declined_cases
        answered[check.function] += check.cases + check.loose_cases
    names = [name for name in declined if declined[name] > answered[name]]
    return f"{' and '.join(names)} declined most of {'their' if names[1:] else 'its'} cases" if names else ""


def alike(failures: Iterable[CheckResult]) -> list[list[CheckResult]]:
    """One group for each cause, whatever it was found in. A failure with no cause joins one that it resembles."""
    failures = list(failures)
    by_cause: dict[str, list[CheckResult]] = {}
    for check in failures:
        if check.diagnosis:
            by_cause.setdefault(_in_general(check.diagnosis, check), []).append(check)
    groups = list(by_cause.values())
    for check in failures:
        if not check.diagnosis:
            home = next((group for group in groups if any(_resembles(check, member) for member in group)), None)
            if home:
                home.append(check)
            else:
                groups.append([check])
    return sorted(groups, key=lambda group: failures.index(group[0]))


def _in_general(cause: str, check: CheckResult) -> str:
    """Without the dtype, or the activation that another was used in place of."""
    general = cause.replace(f" {check.dtype}", " the dtype")
    if not check.activation:
        return general
    return re.sub(rf"not (of )?{re.escape(check.activation)}\b", "not the right one", general)


def _resembles(check: CheckResult, other: CheckResult) -> bool:
    """The same kind of fault in the same family of checks; or in another, on as small a case of the same activation."""
    example, others = check.counterexample, other.counterexample
    if not (example and others and example.kind is others.kind):
        return False
    if family(check) == family(other):
        return check.activation == other.activation or example.summary == others.summary
    return (check.activation, example.summary) == (other.activation, others.summary)


def family(check: CheckResult) -> str:
    return check.id.partition("/")[0]


def failure_text(check: CheckResult, rerun: str) -> str:
    """What went wrong, the smallest case, the likely cause, and how to see it again."""
    example = check.counterexample
    assert example is not None
    lines = [example.message, f"smallest case: {example.summary}"]
    if check.diagnosis:
        lines.append(f"likely cause: {check.diagnosis}")
    if rerun:
        lines.append(f"run it again: {rerun}")
    if len(example.code) <= _LONGEST_CODE:
        lines += ["or ask it yourself:" if rerun else "the case:", indent(example.code, "    ")]
    else:
        lines.append("the case is too long to show here" + ("; --json and --report hold it as code" if rerun else ""))
    if example.standard_error:
        lines += [
            "standard error:",
            indent("\n".join(example.standard_error.splitlines()[-_MOST_ERROR_LINES:]), "    "),
        ]
    return printable("\n".join(lines))


def rerun_command(run: Conformance, check: CheckResult) -> str:
    return run.command and narrowed_command(run.command, run.only, check)


def narrowed_command(command: str, only: tuple[str, ...], check: CheckResult) -> str:
    """The run's command, for as few checks as show this one's failure."""
    needs_others = check.counterexample and check.counterexample.needs_other_checks
    patterns = only if needs_others else (check.id,)
    return " ".join([command, *(f"--only {shlex.quote(pattern)}" for pattern in patterns)])


def _failure_block(run: Conformance, group: list[CheckResult]) -> str:
    first, *others = group
    title = "  ".join(filter(None, ("FAILED", first.function, first.activation, first.dtype, f"[{first.id}]")))
    lines = [title, indent(failure_text(first, rerun_command(run, first)), "  ")]
    for label, is_explained in (("fails alike", True), ("also fails, with no cause found", False)):
        ids = [check.id for check in others if (check.diagnosis is not None or not first.diagnosis) is is_explained]
        if ids:
            lines.append(_wrapped(f"{label}: {', '.join(ids)}"))
    return "\n".join(lines)


def _table(checks: Iterable[CheckResult]) -> Iterator[str]:
    families: dict[str, list[CheckResult]] = {}
    for check in checks:
        families.setdefault(family(check), []).append(check)
    for name, members in families.items():
        loose = sum(check.loose_cases for check in members)
        remark = f"  ({loose:,} more too loose to count)" if loose else ""
        yield f"{name:<22}{sum(check.cases for check in members):>7,} cases  {_counts(members)}{remark}"


def _counts(checks: Iterable[CheckResult]) -> str:
    words = ["passed unexpectedly" if check.unexpected_pass else _WORDS[check.status] for check in checks]
    return ", ".join(
        f"{words.count(word)} {word}" for word in (*_WORDS.values(), "passed unexpectedly") if word in words
    )


def _wrapped(line: str) -> str:
    return fill(
        line, _WIDTH, initial_indent="  ", subsequent_indent="    ", break_on_hyphens=False, break_long_words=False
    )
