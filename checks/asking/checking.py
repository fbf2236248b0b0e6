"""Deciding one question within a time limit."""

import shlex
from collections.abc import Iterable
from typing import Any

from checks.asking.answers import Answer
from checks.asking.questions import claim_of
from checks.errors import BadInput
from checks.running import LONGEST_TIMEOUT, STEP_SECONDS
from checks.verifying.selection import Address
from checks.verifying.verifier import verify
from theorems.symbolic.logic import listed


def check(
    statement: Any,
    given: Any = (),
    *,
    integers: str | Iterable[str] = (),
    timeout: float = STEP_SECONDS,
    seed: int = 0,
) -> Answer:
    """Prove or refute a statement, for all values of its names at which all that is `given` holds.

    Each is text, such as "0 < t < 1", or a SymPy relation. A name in a text is real, unless it is among the `integers`.
    The statement may also be a step, a `Theorem` or a `Claim`. Each step ends within `timeout` seconds.
    """
    if not 0 < timeout <= LONGEST_TIMEOUT:
        raise BadInput(f"the timeout must be above 0 and at most {LONGEST_TIMEOUT:.0f} seconds, not {timeout:g}")
    given, integers = listed(given), listed(integers)
    claim = claim_of(statement, given, integers)
    verification = verify(
        [Address(claim.id, held=claim)],
        seed=seed,
        timeout=timeout,
        command=_command(statement, given, integers, timeout, seed),
    )
    return Answer(verification, next(each for each in verification.claims if each.id == claim.id))


def _command(statement: Any, given: tuple[Any, ...], integers: tuple[Any, ...], timeout: float, seed: int) -> str:
    """One that repeats the run. Only text can be typed in a shell."""
    if not all(isinstance(each, str) for each in (statement, *given)):
        return ""
    options = [*(("--given", each) for each in given), *(("--integer", str(name)) for name in integers)]
    options.append(("--seed", str(seed)))
    if timeout != STEP_SECONDS:
        options.append(("--timeout", f"{timeout:g}"))
    return shlex.join(["shallowcheck", "check", statement, *(word for option in options for word in option)])
