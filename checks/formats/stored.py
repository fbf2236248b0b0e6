"""Reading JSON files back into records."""

import json
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from checks.errors import BadInput
from checks.formats.files import read_bytes

LARGEST_FILE = 100_000_000

Record = TypeVar("Record")


def read_record(path: Path, kind_of: Callable[[dict[str, Any]], type[Record]], expected: str) -> Record:
    """The file's JSON object as the kind of record that `kind_of` chooses for it. `expected` names it in an error."""
    content = read_bytes(path, LARGEST_FILE)
    try:
        document = msgspec.convert(json.loads(content), dict[str, Any])
        return msgspec.convert(document, kind_of(document))
    except (json.JSONDecodeError, UnicodeError, RecursionError) as error:
        raise BadInput(f"{path} is not {expected}: it cannot be read as JSON ({error})") from error
    except (ValueError, msgspec.ValidationError) as error:
        raise BadInput(f"{path} is not {expected}: {error}") from error


def read_results(path: Path, kinds: Mapping[str, type[Any]]) -> Any:
    """What a command's `--json` wrote. `kinds` gives the record for each key that only one command writes."""

    def kind_of(document: dict[str, Any]) -> type[Any]:
        if "format" not in document:
            raise ValueError('it has no "format"')
        if document["format"] != 1:
            raise ValueError(f"it has format {document['format']!r:.20}, and this release reads format 1")
        for key, kind in kinds.items():
            if key in document:
                return kind
        raise ValueError(f"it has none of the keys {', '.join(kinds)}")

    return read_record(path, kind_of, "a file of results from --json")
