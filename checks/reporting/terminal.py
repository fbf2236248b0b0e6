"""What every command's terminal output shares."""

import re
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from threading import Event, Thread
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rich.console import Console

SECONDS_BETWEEN_LINES = 20.0
_CONTROL_CHARACTERS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def printable(text: str) -> str:
    """The text with its control characters spelt out, so that it cannot drive the terminal."""
    return _CONTROL_CHARACTERS.sub(lambda match: ascii(match[0])[1:-1], text)


def console(*, stderr: bool = False) -> "Console":
    """A console that reads no markup in what it prints. Pass users' text through `printable` first."""
    from rich.console import Console

    return Console(stderr=stderr, markup=False, emoji=False, highlight=False)


Advance = Callable[[int, int], None]


def progress(label: str) -> AbstractContextManager[Advance]:
    """Shows on standard error how far the work has got. Call what this yields with (done, total)."""
    return (_bar if sys.stderr and sys.stderr.isatty() else _lines)(printable(label))


@contextmanager
def _bar(label: str) -> Iterator[Advance]:
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, SpinnerColumn, TextColumn, TimeElapsedColumn

    description = TextColumn("{task.description}", markup=False)
    columns = SpinnerColumn(), description, BarColumn(), MofNCompleteColumn(), TimeElapsedColumn()
    with Progress(*columns, console=console(stderr=True), transient=True) as bar:
        task = bar.add_task(label, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)


@contextmanager
def _lines(label: str) -> Iterator[Advance]:
    """A line now and then, so that a log shows that a long run is alive. A short run writes none."""
    start, has_ended, counts = time.monotonic(), Event(), ""

    def advance(done: int, total: int) -> None:
        nonlocal counts
        counts = f" {done:,} of {total:,},"

    def write() -> None:
        while not has_ended.wait(SECONDS_BETWEEN_LINES):
            print(f"{label}:{counts} after {time.monotonic() - start:.0f} s", file=sys.stderr)

    writer = Thread(target=write, daemon=True)
    writer.start()
    try:
        yield advance
    finally:
        has_ended.set()
        writer.join()
