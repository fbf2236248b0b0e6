"""One question, with no file: `check`."""

from checks.asking.answers import Answer
from checks.asking.checking import check

__all__ = ["Answer", "check"]
