"""What an implementation says of itself in its first reply."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from typing import Any, Literal

import msgspec

from checks.conformance.contract import DECLARATION_NAMES, LATER_FORMS, SIGNATURES, read_declarations
from checks.conformance.declarations import Declarations
from checks.conformance.declared_values import one_of, some_of
from checks.conformance.protocol.worker import BINARY, PROTOCOL
from checks.conformance.subjects.activations.catalogue import readings_of
from checks.errors import BadInput

_SIMILAR = 0.6
_SIMILAR_TO_LATER = 0.72
_MISSPELT = 0.8


@dataclass(frozen=True)
class Offer:
    """`notes` tell of names that were ignored. With `is_binary`, arrays are sent in base64."""

    functions: tuple[str, ...]
    declared: Declarations
    notes: tuple[str, ...] = ()
    is_binary: bool = False

    @property
    def readings(self) -> dict[str, str]:
        """How each formula was read."""
        return readings_of(self.declared)


@dataclass(frozen=True)
class _Hello:
    """The last three come from the worker of a Python adapter."""

    protocol: int
    functions: list[str]
    declarations: dict[str, Any] = field(default_factory=dict)
    arrays: Literal["lists", "base64"] = "lists"
    parameters: dict[str, list[str]] = field(default_factory=dict)
    helpers: list[str] = field(default_factory=list)
    unused_names: list[str] = field(default_factory=list)


def read_offer(result: object) -> Offer:
    hello = _read_hello(result)
    named = some_of("a function", hello.functions, SIGNATURES)
    functions = tuple(name for name in named if _counts(name, hello.parameters.get(name)))
    declared, ignored = read_declarations(hello.declarations, functions)
    given = {*named, *hello.declarations}
    unused = [name for name in hello.unused_names if name not in given]
    misused = [name for name in dict.fromkeys((*named, *hello.helpers, *unused)) if name not in functions]
    notes = [
        f"{name}, which is ignored: it counts only as {LATER_FORMS[name]}" for name in misused if name in LATER_FORMS
    ]
    missing = [name for name in (*SIGNATURES, *DECLARATION_NAMES) if name not in given]
    strangers = [name for name in unused if name not in LATER_FORMS]
    notes += _lookalikes(strangers, missing, must_match=not named)
    return Offer(functions, declared, (*ignored, *notes), hello.arrays == BINARY)


def _read_hello(result: object) -> _Hello:
    if isinstance(result, dict):
        if not isinstance(result.get("protocol"), int | float) or result["protocol"] != PROTOCOL:
            found = f'its "protocol" is {result.get("protocol")!r:.20}'
            raise BadInput(f"{found}, and this release speaks protocol {PROTOCOL}")
        for key in result:
            if key in DECLARATION_NAMES:
                raise BadInput(f'"{key}" belongs inside "declarations"')
            one_of("a key of the reply to hello", key, _Hello.__annotations__)
    try:
        return msgspec.convert(result, _Hello)
    except msgspec.ValidationError as error:
        raise BadInput(f"its reply to hello is malformed: {error}") from error


def _counts(function: str, parameters: list[str] | None) -> bool:
    """A later name of the contract needs its own parameters. Any further ones must have defaults."""
    if parameters is None or function not in LATER_FORMS:
        return True
    wanted = SIGNATURES[function]
    first, further = parameters[: len(wanted)], parameters[len(wanted) :]
    return tuple(name.rstrip("=") for name in first) == wanted and all(name.endswith("=") for name in further)


def _lookalikes(unused: Iterable[str], missing: list[str], *, must_match: bool) -> Iterator[str]:
    """A slip from a name of the first release is an error. A name that is merely similar may be a helper."""
    for name in unused:
        likeness = {valid: SequenceMatcher(None, name.lower(), valid).ratio() for valid in missing if valid != name}
        nearest = _nearest(likeness)
        if not nearest:
            continue
        is_slip = likeness[nearest] >= _MISSPELT and abs(len(name) - len(nearest)) <= 2
        if nearest not in LATER_FORMS and (must_match or is_slip):
            raise BadInput(f"{name} is not in the contract. Did you mean {nearest}? If not, start its name with _")
        form = f", as {LATER_FORMS[nearest]}" if nearest in LATER_FORMS else ""
        yield f"{name}, which is not in the contract. Did you mean {nearest}{form}?"


def _nearest(likeness: Mapping[str, float]) -> str | None:
    near = [
        name for name, ratio in likeness.items() if ratio >= (_SIMILAR_TO_LATER if name in LATER_FORMS else _SIMILAR)
    ]
    return max(near, key=likeness.__getitem__, default=None)
