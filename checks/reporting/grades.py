"""The results of `shallowcheck grade`, as a table and as CSV."""

import csv
import io
import re
from collections import Counter

from checks.reporting.numbers import counted
from checks.reporting.terminal import printable
from checks.results.conformance import Grades

_WIDEST_NAME = 40
# What a spreadsheet would run as a formula, or turn into a number, a date or a truth value.
_NOT_TEXT = re.compile(
    r"\s*(?:[=+\-@＝＋－＠']|[\d\s.,:/()%$€£+-]+(?:e[+-]?\d+)?$|(?:true|false)$"
    r"|[\d\s./-]*(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*[\s./-]*\d+$)",
    re.IGNORECASE,
)


def grades_text(grades: Grades) -> str:
    rows = [("name", "status", "checks", "feedback")]
    for row in grades.submissions:
        checks = f"{row.passed}/{row.passed + row.failed}" if row.passed + row.failed else ""
        rows.append((_on_one_line(row.name), row.status, checks, _on_one_line(row.feedback)))
    width = min(max(len(name) for name, *_ in rows), _WIDEST_NAME)
    lines = [f"{name:<{width}}  {status:<10}  {checks:>7}  {feedback}" for name, status, checks, feedback in rows]
    counts = Counter(row.status for row in grades.submissions)
    totals = ", ".join(f"{counts[status]} {status}" for status in ("passed", "failed", "not loaded") if counts[status])
    return "\n".join([*lines, "", f"{counted(len(grades.submissions), 'submission')}: {totals}."])


def grades_csv(grades: Grades) -> bytes:
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(("name", "status", "feedback", "checks passed", "checks failed"))
    writer.writerows(
        (_cell(row.name), row.status, _cell(row.feedback), row.passed, row.failed) for row in grades.submissions
    )
    return text.getvalue().encode(errors="backslashreplace")


def _on_one_line(text: str) -> str:
    return printable(text).replace("\n", "\\n").replace("\t", "\\t")


def _cell(text: str) -> str:
    """A leading apostrophe marks text. Where semicolons part the cells, what follows one could begin a formula too."""
    line = re.sub(r";(?=[\s\"]*[=+\-@])", ";'", _on_one_line(text))
    return f"'{line}" if _NOT_TEXT.match(line) else line
