"""Requests as lines, and lines as replies."""

import json
from collections.abc import Mapping
from functools import partial
from typing import Annotated, Any

import msgspec
import numpy as np

from checks.conformance.arithmetic.interface import Numbers
from checks.conformance.case import Case
from checks.conformance.contract import DECLARATION_NAMES, SIGNATURES
from checks.conformance.judging.faults import Declined
from checks.conformance.precision import PRECISIONS, Precision
from checks.conformance.protocol.implementation import Refusal, Reply
from checks.conformance.protocol.worker import BINARY, PROTOCOL
from checks.running.conversation import Breakdown

_LONGEST_TEXT = 500
_KINDS = ("result", "unsupported", "error")
_Shape = list[Annotated[int, msgspec.Meta(ge=0)]]
_DTYPES = {"int64": np.dtype(np.int64)} | {name: precision.dtype for name, precision in PRECISIONS.items()}


def hello_line() -> bytes:
    known = {"protocol": PROTOCOL, "functions": list(SIGNATURES), "declarations": DECLARATION_NAMES}
    return msgspec.json.encode({"id": 0, "function": "hello", "arguments": known, "arrays": [BINARY]})


def request_line(number: int, case: Case, *, is_binary: bool = False) -> bytes:
    request: dict[str, Any] = {"id": number, "function": case.function, "dtype": case.dtype, "layout": case.layout}
    if writable := writable_names(case):
        request["writable"] = writable
    as_json = partial(_in_binary, case.precision) if is_binary else _as_lists
    return msgspec.json.encode({**request, "arguments": case.sent}, enc_hook=as_json)


def writable_names(case: Case) -> list[str]:
    return [argument.name for argument in case.subject.arguments if argument.is_writable]


def plain_values(values: Mapping[str, Any]) -> dict[str, Any]:
    """The values with their arrays as nested lists."""
    return dict(msgspec.to_builtins(values, enc_hook=_as_lists))


def read_reply(line: bytes, number: int) -> Reply:
    """The reply to the request of that number."""
    try:
        reply = json.loads(line, object_hook=_from_binary)
    except (ValueError, RecursionError):
        reply = None
    if not isinstance(reply, dict):
        advice = "Send all other output to standard error"
        if line.lstrip().startswith(b"{"):
            advice = 'Keep each reply on one line, and write "NaN", "Infinity" and "-Infinity" as strings'
        raise Breakdown(f"wrote a stray line, which is not a JSON object: {_excerpt(line)}. {advice}")
    if not isinstance(reply.get("id"), int | float) or reply["id"] != number:
        raise Breakdown(f"answered out of turn: the reply to request {number} has the id {reply.get('id')!r:.40}")
    kinds = [kind for kind in _KINDS if reply.get(kind) is not None]
    if not kinds and "result" in reply:
        kinds = ["result"]
    if len(kinds) != 1:
        raise Breakdown(f'wrote a reply without exactly one of "result", "unsupported" and "error": {_excerpt(line)}')
    if kinds != ["result"]:
        raise (Declined if kinds == ["unsupported"] else Refusal)(_shortened(reply[kinds[0]]))
    side_effect = reply.get("side_effect")
    return Reply(reply["result"], _shortened(side_effect) if isinstance(side_effect, np.ndarray) or side_effect else "")


def _as_lists(array: Numbers) -> Any:
    return np.where(np.isnan(array), "NaN", array.astype(object)).tolist() if np.isnan(array).any() else array.tolist()


def _in_binary(precision: Precision, array: Numbers) -> dict[str, Any]:
    """msgspec writes bytes in base64."""
    name = "int64" if array.dtype.kind == "i" else precision.name
    return {"dtype": name, "shape": array.shape, BINARY: array.astype(_DTYPES[name], copy=False).tobytes()}


def _from_binary(members: dict[str, Any]) -> Any:
    if BINARY not in members or "id" in members:
        return members
    try:
        shape, content = msgspec.convert((members["shape"], members[BINARY]), tuple[_Shape, bytes])
        return np.frombuffer(content, _DTYPES[members["dtype"]]).reshape(shape)
    except (KeyError, TypeError, ValueError) as error:
        raise Breakdown(f'wrote an array whose "dtype", "shape" and "{BINARY}" do not fit: {error!r:.100}') from error


def _excerpt(line: bytes) -> str:
    return repr(line[:80].decode(errors="replace").rstrip("\r\n")) + ("…" if len(line) > 80 else "")


def _shortened(value: object) -> str:
    text = str(value).encode(errors="backslashreplace").decode()
    return text if len(text) <= _LONGEST_TEXT else f"{text[: _LONGEST_TEXT - 100]} … {text[-100:]}"
