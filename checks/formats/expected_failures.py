"""The file of checks that are expected to fail: one id or pattern to a line, with comments after #."""

from pathlib import Path

from checks.errors import BadInput
from checks.formats.files import read_bytes

_LARGEST_FILE = 1_000_000


def read_expected_failures(path: Path) -> dict[str, str]:
    """Each pattern, under the words that say where it stands."""
    try:
        text = read_bytes(path, _LARGEST_FILE).decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise BadInput(f"{path} is not UTF-8 text: save it as UTF-8") from error
    patterns = (line.partition("#")[0].strip() for line in text.splitlines())
    return {f"{path}, line {number}": pattern for number, pattern in enumerate(patterns, 1) if pattern}
