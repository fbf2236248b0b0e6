"""Requests as lines, and lines as replies."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import msgspec
import numpy as np

from checks.conformance.case import Case
from checks.conformance.contract import ARGUMENTS, DECLARATION_NAMES
from checks.running.conversation import Breakdown

PROTOCOL = 1
_LONGEST_TEXT = 500
_KINDS = ("result", "unsupported", "error")
_encode = msgspec.json.Encoder(enc_hook=np.ndarray.tolist).encode


class Unsupported(Exception):
    """The implementation declined the case."""


class Refusal(Exception):
    """The implementation raised an error."""


@dataclass(frozen=True)
class Reply:
    result: Any
    side_effect: str = ""


def hello_line() -> bytes:
    offer = {"protocol": PROTOCOL, "functions": list(ARGUMENTS), "declarations": DECLARATION_NAMES}
    return _encode({"id": 0, "function": "hello", "arguments": offer})


def request_line(number: int, case: Case) -> bytes:
    request = {"id": number, "function": case.function, "dtype": case.dtype, "layout": case.layout}
    return _encode({**request, "arguments": case.arguments})


def plain_values(values: Mapping[str, Any]) -> dict[str, Any]:
    """The values with their arrays as nested lists."""
    return dict(msgspec.to_builtins(values, enc_hook=np.ndarray.tolist))


def read_reply(line: bytes, number: int) -> Reply:
    """The reply to the request of that number."""
    try:
        reply = json.loads(line)
    except (ValueError, RecursionError):
        reply = None
    if not isinstance(reply, dict):
        advice = "Send all other output to standard error"
        if line.lstrip().startswith(b"{"):
            advice = 'Keep each reply on one line, and write "NaN", "Infinity" and "-Infinity" as strings'
        raise Breakdown(f"wrote a stray line, which is not a JSON object: {_excerpt(line)}. {advice}")
    if reply.get("id") != number:
        raise Breakdown(f"answered out of turn: the reply to request {number} has the id {reply.get('id')!r:.40}")
    kinds = [kind for kind in _KINDS if reply.get(kind) is not None] or [kind for kind in _KINDS[:1] if kind in reply]
    if len(kinds) != 1:
        raise Breakdown(f'wrote a reply without exactly one of "result", "unsupported" and "error": {_excerpt(line)}')
    if kinds != ["result"]:
        raise (Unsupported if kinds == ["unsupported"] else Refusal)(_shortened(reply[kinds[0]]))
    return Reply(reply["result"], _shortened(reply.get("side_effect") or ""))


def _excerpt(line: bytes) -> str:
    return repr(line[:80].decode(errors="replace").rstrip("\r\n")) + ("…" if len(line) > 80 else "")


def _shortened(value: object) -> str:
    text = str(value).encode(errors="backslashreplace").decode()
    return text if len(text) <= _LONGEST_TEXT else f"{text[: _LONGEST_TEXT - 100]} … {text[-100:]}"
