"""What an implementation says of itself in its first reply."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from typing import Any

import msgspec

from checks.conformance.contract import ARGUMENTS, DECLARATION_NAMES, Declarations, one_of, read_declarations, some_of
from checks.conformance.protocol.messages import PROTOCOL
from checks.errors import BadInput

_SIMILAR = 0.6
_MISSPELT = 0.8


@dataclass(frozen=True)
class Offer:
    """`lookalikes` maps a missing function or declaration to an unused name that may have been meant for it."""

    functions: tuple[str, ...]
    declared: Declarations
    lookalikes: dict[str, str]


@dataclass(frozen=True)
class _Hello:
    protocol: int
    functions: list[str]
    declarations: dict[str, Any] = field(default_factory=dict)
    unused_names: list[str] = field(default_factory=list)


def read_offer(result: object) -> Offer:
    if isinstance(result, dict):
        if result.get("protocol") != PROTOCOL:
            raise BadInput(
                f'its "protocol" is {result.get("protocol")!r:.20}, and this release speaks protocol {PROTOCOL}'
            )
        for key in result:
            if key in DECLARATION_NAMES:
                raise BadInput(f'"{key}" belongs inside "declarations"')
            one_of("a key of the reply to hello", key, _Hello.__annotations__)
    try:
        hello = msgspec.convert(result, _Hello)
    except msgspec.ValidationError as error:
        raise BadInput(f"its reply to hello is malformed: {error}") from error
    functions = some_of("a function", hello.functions, ARGUMENTS)
    given = {*functions, *hello.declarations}
    missing = [name for name in (*ARGUMENTS, *DECLARATION_NAMES) if name not in given]
    unused = [name for name in hello.unused_names if name not in given]
    return Offer(
        functions, read_declarations(hello.declarations), _lookalikes(unused, missing, must_match=not functions)
    )


def _lookalikes(unused: Iterable[str], missing: list[str], *, must_match: bool) -> dict[str, str]:
    """A slip of the keyboard is an error. A name that is merely similar may be a helper, if there are others."""
    lookalikes = {}
    for name in unused:
        likeness = {valid: SequenceMatcher(None, name.lower(), valid).ratio() for valid in missing if valid != name}
        nearest = max(likeness, key=likeness.__getitem__, default="")
        if likeness.get(nearest, 0) < _SIMILAR:
            continue
        if must_match or (likeness[nearest] >= _MISSPELT and abs(len(name) - len(nearest)) <= 2):
            raise BadInput(f"{name} is not in the contract. Did you mean {nearest}? If not, start its name with _")
        lookalikes[nearest] = name
    return lookalikes
