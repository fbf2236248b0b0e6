"""Judging many submissions, each strictly and in a process of its own."""

import ast
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from checks.conformance.catalogue import NoMatch, list_checks, matching
from checks.conformance.contract import SIGNATURES, every_variant, read_declarations
from checks.conformance.declarations import PROMISES
from checks.conformance.precision import PRECISIONS
from checks.conformance.protocol.handshake import Offer
from checks.conformance.protocol.process import Process, Unusable
from checks.conformance.protocol.target import choose_target, submission_target
from checks.conformance.protocol.worker import SUBMISSION
from checks.conformance.runner import Runner, Settings
from checks.errors import BadInput
from checks.formats.files import read_python, real_path, refusing
from checks.results.conformance import CheckResult, CheckStatus, FaultKind, Grades, Submission
from checks.running import LONGEST_TIMEOUT
from checks.running.pool import Lost, Workers

MOST_SUBMISSIONS = 10_000
_LONGEST_FEEDBACK = 400
_LACKS = "it defines or declares nothing for"


@dataclass(frozen=True, kw_only=True)
class Course:
    """What is the same for every submission. `adapter` finds each with `import submission`."""

    adapter: Path | None = None
    python: str | None = None
    only: tuple[str, ...] = ()
    timeout: float


def find_submissions(given: Sequence[Path], course: Course) -> list[Path]:
    """The files that are named, and the Python files in the folders that are, each once and without the adapter."""
    files: dict[Path, Path] = {}
    for path in given:
        with refusing("read", path):
            if not path.exists():
                raise BadInput(f"cannot read {path}: there is no such file or folder")
            # Hidden files include the ._name.py that macOS leaves beside each name.py.
            found = sorted(filter(_is_submission, path.iterdir())) if path.is_dir() else [path]
        if not found:
            raise BadInput(f"{path} holds no .py file. Folders inside it are not searched: name their files")
        files |= {real_path(file): file for file in found if real_path(file) not in files}
    if course.adapter:
        _require_shared_adapter(course.adapter, course.python)
        files.pop(real_path(course.adapter), None)
    if not 0 < len(files) <= MOST_SUBMISSIONS:
        raise BadInput(f"there are {len(files):,} submissions, and there must be from 1 to {MOST_SUBMISSIONS:,}")
    return list(files.values())


def grade(files: Sequence[Path], course: Course, jobs: int, advance: Callable[[int, int], None]) -> Grades:
    # A missing Python is the teacher's fault, and no student's.
    choose_target(Path(__file__), course.python, None)
    stems = Counter(file.stem for file in files)
    tasks = [(file.stem if stems[file.stem] == 1 else file.as_posix(), file) for file in files]
    rows: dict[tuple[str, Path], Submission] = {}
    advance(0, len(tasks))
    with closing(Workers(min(jobs, len(tasks)), LONGEST_TIMEOUT, tuple)) as workers:
        for (name, file), row in workers.results(partial(_graded, course), tasks):
            rows[name, file] = (
                Submission(name=name, status="failed", feedback=row.reason, file=str(file))
                if isinstance(row, Lost)
                else row
            )
            advance(len(rows), len(tasks))
    _require_known_patterns(course.only, list(rows.values()))
    return Grades(submissions=tuple(rows[task] for task in tasks))


def _is_submission(path: Path) -> bool:
    return path.suffix.lower() == ".py" and not path.name.startswith((".", "__init__.")) and not path.is_dir()


def _require_shared_adapter(adapter: Path, python: str | None) -> None:
    choose_target(adapter, python, None)
    source = read_python(adapter)
    try:
        ast.parse(source, str(adapter))
    except (SyntaxError, ValueError) as error:
        raise BadInput(f"the adapter {adapter} is not valid Python: {error}") from error
    if SUBMISSION.encode() not in source:
        raise BadInput(
            f"{adapter} would give every submission the same grade: it must call them with `import {SUBMISSION}`"
        )


def _require_known_patterns(only: Sequence[str], rows: Sequence[Submission]) -> None:
    """A pattern that no submission has, and that no adapter could have, is a slip."""
    declared, _ = read_declarations(every_variant() | {"dtypes": list(PRECISIONS), "promises": list(PROMISES)})
    loaded = [row for row in rows if row.status != "not loaded"]
    for pattern in only:
        if loaded and all(row.feedback == f"{_LACKS} {pattern}" for row in loaded):
            matching(list_checks(Offer(tuple(SIGNATURES), declared)), pattern, "--only")


def _graded(course: Course, task: tuple[str, Path]) -> Submission:
    name, file = task
    row = partial(Submission, name=name, file=str(file))
    try:
        process = Process(submission_target(file, course.adapter, course.python), course.timeout)
    except BadInput as error:
        reason = error.reason.removeprefix("cannot be used: ") if isinstance(error, Unusable) else str(error)
        return row(status="not loaded", feedback=_one_line(reason))
    with process:
        try:
            runner = Runner(process, Settings(only=course.only, is_strict=True))
        except NoMatch as error:
            return row(status="failed", feedback=f"{_LACKS} {error.pattern}")
        results = _results(runner)
    failed = [result for result in results if result.status is CheckStatus.FAILED]
    passed = [result for result in results if result.status is CheckStatus.PASSED]
    fault = _advice(failed) if failed else _nothing_judged(runner, results)
    feedback = _one_line(fault or _summary(results, process.without_loss))
    return row(status="failed" if fault else "passed", feedback=feedback, passed=len(passed), failed=len(failed))


def _results(runner: Runner) -> list[CheckResult]:
    """Up to the first hang or crash, since each further one would cost another wait."""
    results = {}
    for check in runner.running_order:
        results[check.id] = runner.run(check)
        if (example := results[check.id].counterexample) and example.kind is FaultKind.BREAKDOWN:
            break
    return [results[check.id] for check in runner.checks if check.id in results]


def _advice(failed: Sequence[CheckResult]) -> str:
    """On the failure to mend first: an ordinary one before an extreme one, and one with a cause before one without."""
    first = min(failed, key=lambda result: (not result.id.endswith("/ordinary"), not result.diagnosis))
    example = first.counterexample
    assert example is not None
    where = " ".join(filter(None, (first.function, first.activation)))
    evidence = f"{example.message}; smallest case: {example.summary}"
    return f"{where}: {first.diagnosis} ({evidence})" if first.diagnosis else f"{where}: {evidence}"


def _nothing_judged(runner: Runner, results: Sequence[CheckResult]) -> str:
    """Why no check passed, at all or among those that one pattern requires; otherwise empty."""
    groups = {"": list(results)}
    for pattern in runner.settings.only:
        required = {check.id for check in matching(runner.all_checks, pattern, "--only")}
        groups[f" in {pattern}"] = [result for result in results if result.id in required]
    for where, group in groups.items():
        if not any(result.status is CheckStatus.PASSED for result in group):
            notes = [*(result.note for result in group), *runner.implementation.offer.notes]
            reason = next(filter(None, notes), "it defines no function of the contract")
            return f"nothing could be judged{where}: {reason}"
    return ""


def _summary(results: Sequence[CheckResult], without_loss: frozenset[str]) -> str:
    passed = dict.fromkeys(result.function for result in results if result.status is CheckStatus.PASSED)
    unjudged = dict.fromkeys(result.function for result in results if result.function not in passed)
    remarks = [f"no fault in {', '.join(passed)}"]
    if unjudged:
        remarks.append(f"not judged: {', '.join(unjudged)}")
    if without_loss:
        remarks.append(f"the loss is None in {', '.join(sorted(without_loss))}, so only the gradient was judged")
    return "; ".join(remarks)


def _one_line(text: str) -> str:
    line = " ".join(text.split())
    return line if len(line) <= _LONGEST_FEEDBACK else f"{line[: _LONGEST_FEEDBACK - 1]}…"
