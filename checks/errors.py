"""The one error that a user is meant to see."""

from collections.abc import Iterable
from difflib import get_close_matches


class BadInput(ValueError):
    """Something that the user gave cannot be used. The message names the cause; the command exits with status 2."""


def did_you_mean(name: str, known: Iterable[str]) -> str:
    """A sentence, with its leading space, that offers the nearest known name; empty if none is near."""
    nearest = get_close_matches(name, list(known), n=1, cutoff=0.5)
    return f" Did you mean {nearest[0]}?" if nearest else ""
