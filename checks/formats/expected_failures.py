"""The file of checks that are expected to fail: a pattern to a line, perhaps `<= BOUND`, and comments after #."""

import math
import re
from pathlib import Path
from typing import NamedTuple

from checks.errors import BadInput
from checks.formats.files import read_bytes

_LARGEST_FILE = 1_000_000
_SIGN = re.compile("<=|≤")
_NUMBER = re.compile(r"\+?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]{1,3})?")


class ExpectedFailure(NamedTuple):
    """`place` says where the line stands. `bound` is the error that is excused beyond the allowance."""

    place: str
    pattern: str
    bound: float = math.inf


def read_expected_failures(path: Path) -> list[ExpectedFailure]:
    try:
        text = read_bytes(path, _LARGEST_FILE).decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise BadInput(f"{path} is not UTF-8 text: save it as UTF-8") from error
    lines = (line.partition("#")[0].strip() for line in text.splitlines())
    return [_read_line(f"{path}, line {number}", line) for number, line in enumerate(lines, 1) if line]


def _read_line(place: str, line: str) -> ExpectedFailure:
    pattern, *rest = (part.strip() for part in _SIGN.split(line, maxsplit=1))
    if set(pattern) & set("<=>"):
        raise BadInput(f"{place}: write a bound with <=, as in softplus/extreme <= 1e-3")
    if not rest:
        return ExpectedFailure(place, pattern)
    digits = rest[0].replace("−", "-")
    if not _NUMBER.fullmatch(digits) or not 0 < float(digits) < math.inf:
        raise BadInput(f"{place}: the bound must be a positive number, such as 0.001 or 1e-3, not {rest[0]!r:.40}")
    return ExpectedFailure(place, pattern, float(digits))
