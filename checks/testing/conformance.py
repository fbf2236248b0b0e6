"""Each conformance check as a pytest item."""

import atexit
import os
import shlex
from collections.abc import Callable, Iterable
from pathlib import Path

from checks.conformance import CALL_SECONDS, RANDOM_CASES
from checks.conformance.catalogue import Check
from checks.conformance.protocol.process import Process
from checks.conformance.protocol.target import choose_target, split_command
from checks.conformance.runner import Runner, Settings
from checks.errors import BadInput
from checks.reporting.conformance import UNEXPECTED_PASS, failure_text, narrowed_command
from checks.results.conformance import CheckResult, CheckStatus
from checks.testing.locating import calling_file, located

PathLike = str | os.PathLike[str]


def conformance_tests(
    adapter: PathLike | None = None,
    *,
    python: PathLike | None = None,
    command: str | None = None,
    only: str | Iterable[str] = (),
    strict: bool = False,
    quick: bool = False,
    expected_failures: PathLike | None = None,
    saved_cases: PathLike | None = None,
    cases: int = RANDOM_CASES,
    seed: int = 0,
    timeout: float = CALL_SECONDS,
) -> Callable[[Check], None]:
    """A test with an item for each check of `shallowcheck conform`, whose options these are.

        test_conformance = conformance_tests("adapter.py")

    A relative path, in `command` too, is looked for beside the calling file, then in the current folder.
    Saved cases are tried first, but none is written, since several processes may be running the items.
    """
    # pytest is an extra, without which `from shallowcheck import *` must still work.
    import pytest

    caller = calling_file()
    target = choose_target(
        _path(adapter, caller),
        _program(os.fspath(python), caller) if python else None,
        _command(command, caller) if command else command,
    )
    running = Process(target, timeout)
    # Collecting the items needs only the offer. The first item to run starts the process again.
    running.stop(politely=True)
    atexit.register(running.stop, politely=True)
    settings = Settings(
        seed=seed,
        random_cases=cases,
        only=(only,) if isinstance(only, str) else tuple(only),
        is_strict=strict,
        is_quick=quick,
        expected_failures=_path(expected_failures, caller),
        saved_cases=_path(saved_cases, caller),
    )
    runner = Runner(running, settings)
    if not runner.checks:
        raise BadInput(f"nothing can be judged in {running.name}: it offers no function of the contract")
    skipped: set[str] = set()

    @pytest.mark.parametrize("check", runner.running_order, ids=lambda check: check.id)
    def test(check: Check) -> None:
        result = runner.run(check)
        if result.status is CheckStatus.UNSUPPORTED:
            skipped.add(check.id)
        if len(skipped) == len(runner.checks):
            pytest.fail(f"nothing could be judged in {running.name}: {result.note}", pytrace=False)
        _report(result, narrowed_command(runner.command, settings.only, result))

    return test


def _report(result: CheckResult, rerun: str) -> None:
    import pytest

    if result.status is CheckStatus.FAILED:
        pytest.fail(failure_text(result, rerun), pytrace=False)
    if result.unexpected_pass or result.abandoned:
        pytest.fail(result.note if result.abandoned else UNEXPECTED_PASS, pytrace=False)
    if result.counterexample:
        pytest.xfail(result.counterexample.message)
    if result.status is CheckStatus.UNSUPPORTED:
        pytest.skip(result.note)


def _path(name: PathLike | None, caller: Path) -> Path | None:
    return None if name is None else located(name, caller)


def _program(name: str, caller: Path) -> str:
    """A bare name is looked for on the PATH."""
    return name if Path(name).name == name else _word(name, caller)


def _command(command: str, caller: Path) -> str:
    program, *arguments = words = split_command(command)
    found = [_program(program, caller), *(_word(argument, caller) for argument in arguments)]
    return command if found == words else shlex.join(found)


def _word(word: str, caller: Path) -> str:
    path = located(word, caller)
    return str(path) if path != Path(word) and path.is_file() else word
