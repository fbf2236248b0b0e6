"""Claims as pytest items."""

import atexit
import os
from collections.abc import Callable
from functools import cache
from pathlib import Path

from checks.errors import BadInput
from checks.formats.files import real_path
from checks.reporting.claims import account
from checks.reporting.terminal import printable
from checks.results.verification import Status
from checks.running import STEP_SECONDS
from checks.testing.locating import calling_file, located
from checks.verifying.loading import is_being_loaded
from checks.verifying.selection import Address, is_file_name, named
from checks.verifying.verifier import Verifier


def claim_tests(*names: str | os.PathLike[str], seed: int = 0, timeout: float = STEP_SECONDS) -> Callable[..., None]:
    """A test with one item for each claim that is named, by its id or its file; all built-in ones if none is.

    Assign it to a name that starts with `test_`. A relative path is looked for beside the calling file, then in the
    current folder. An item passes only if its claim is verified. Its output has the theorem and the citations, and its
    properties, which `--junitxml` writes, are `derivation` and a `rests_on` for each citation.
    """
    # pytest is an extra, without which `from shallowcheck import *` must still work.
    import pytest

    caller = calling_file()
    # A file may test its own claims, and is then run again to get them.
    addresses = [] if is_being_loaded(caller) else named([_located(os.fspath(name), caller) for name in names])

    @cache
    def verifier() -> Verifier:
        started = Verifier(addresses, seed=seed, jobs=1, timeout=timeout, figures=False)
        atexit.register(started.close)
        return started

    @pytest.mark.parametrize("claim", addresses, ids=[address.id for address in addresses])
    def test_claim(claim: Address, request: pytest.FixtureRequest) -> None:
        try:
            result = next(result for result in verifier().results([claim]) if result.id == claim.id)
        except BadInput as error:
            raise pytest.fail.Exception(printable(str(error)), pytrace=False) from None
        request.node.user_properties.append(("derivation", str(result.derivation)))
        request.node.user_properties.extend(("rests_on", title) for title in result.rests_on)
        text = printable("\n".join(account(result)))
        if result.status != Status.VERIFIED:
            pytest.fail(text, pytrace=False)
        request.node.add_report_section("call", "stdout", text + "\n")

    return test_claim


def _located(name: str, caller: Path) -> str:
    return str(real_path(located(name, caller))) if is_file_name(name) else name
