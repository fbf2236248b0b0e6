"""The results of `shallowcheck conform` as plain text."""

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
    blocks = [_failure_block(run, group) for group in alike(run.having(CheckStatus.FAILED))]
    blocks += [
        f"EXPECTED FAILURE  {check.id}\n  {check.counterexample.message}"
        for check in run.having(CheckStatus.EXPECTED_FAILURE)
        if check.counterexample
    ]
    blocks += [f"UNEXPECTED PASS  {check.id}\n  {UNEXPECTED_PASS}" for check in run.checks if check.unexpected_pass]
    blocks.append("\n".join(_table(run.checks)))
    if run.not_tested:
        blocks.append("\n".join(["Not tested:", *(_wrapped(line) for line in run.not_tested)]))
    blocks.append(headline(run))
    return printable("\n\n".join(filter(None, blocks)))


def headline(run: Conformance) -> str:
    if not any(check.cases for check in run.checks):
        return f"Nothing could be judged in {run.adapter}."
    return f"{run.adapter}: {_counts(run.checks)}, on {sum(check.cases for check in run.checks):,} cases."


def alike(failures: Iterable[CheckResult]) -> list[list[CheckResult]]:
    """Failures of one family of checks with one cause, or of one kind on one size of case, are shown together."""
    groups: dict[object, list[CheckResult]] = {}
    for check in failures:
        example = check.counterexample
        likeness = check.diagnosis or (
            example and (example.kind, example.summary, example.discrepancy and check.activation)
        )
        groups.setdefault((family(check), likeness), []).append(check)
    return list(groups.values())


def family(check: CheckResult) -> str:
    return check.id.partition("/")[0]


def failure_text(check: CheckResult, rerun: str) -> str:
    """What went wrong, the smallest case, the likely cause, and how to see it again."""
    example = check.counterexample
    assert example is not None
    lines = [example.message, f"smallest case: {example.summary}"]
    if check.diagnosis:
        lines.append(f"likely cause: {check.diagnosis}")
    lines.append(f"run it again: {rerun}")
    if len(example.code) <= _LONGEST_CODE:
        lines += ["or ask it yourself:", indent(example.code, "    ")]
    else:
        lines.append("the case is too long to show here; --json and --report hold it as code")
    if example.standard_error:
        lines += [
            "standard error:",
            indent("\n".join(example.standard_error.splitlines()[-_MOST_ERROR_LINES:]), "    "),
        ]
    return printable("\n".join(lines))


def rerun_command(run: Conformance, check: CheckResult) -> str:
    return f"{run.command} --only {check.id}"


def _failure_block(run: Conformance, group: list[CheckResult]) -> str:
    first, *others = group
    title = "  ".join(filter(None, ("FAILED", first.function, first.activation, first.dtype, f"[{first.id}]")))
    lines = [title, indent(failure_text(first, rerun_command(run, first)), "  ")]
    if others:
        lines.append(_wrapped(f"fails alike: {', '.join(check.id for check in others)}"))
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
