"""A small process that kills a command's children once the command is dead.

The command cannot do so after SIGKILL. Nor can the children: a long call into C holds up every thread of a Python
worker, and a user's program knows nothing of us.

Each line of its input is an order and a process id: `parent` first, then `watch` and `forget`, and at last `end`.
"""

import os
import signal
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from queue import Empty, SimpleQueue
from threading import Thread

import psutil

_POLL_SECONDS = 0.5


def descendants_of(pid: int) -> set[psutil.Process]:
    try:
        return set(psutil.Process(pid).children(recursive=True))
    except psutil.Error:
        return set()


def kill_family(leader: int, members: Iterable[psutil.Process]) -> None:
    """Kill the leader's process group, and these processes, which may have left it."""
    if sys.platform != "win32":
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(leader, signal.SIGKILL)
    for member in members:
        with suppress(psutil.Error):
            member.kill()


def _orders() -> Iterator[tuple[str, int]]:
    """Until the parent is dead or says `end`. A quiet moment gives the order `wait`."""
    lines: SimpleQueue[str] = SimpleQueue()

    def read() -> None:
        for line in sys.stdin:
            lines.put(line)
        lines.put("end 0")

    Thread(target=read, daemon=True).start()
    parent = _process(int(lines.get().split()[1]))
    while True:
        try:
            order, pid = lines.get(timeout=_POLL_SECONDS).split()
        except Empty:
            # The end of the input is not enough: a fork of the parent keeps the pipe open.
            order, pid = "wait" if parent and _is_alive(parent) else "end", "0"
        if order == "end":
            return
        yield order, int(pid)


def _process(pid: int) -> psutil.Process | None:
    try:
        return psutil.Process(pid)
    except psutil.Error:
        return None


def _is_alive(process: psutil.Process) -> bool:
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def main() -> None:
    families: dict[int, set[psutil.Process]] = {}
    for order, pid in _orders():
        if order == "watch":
            families[pid] = set(filter(None, [_process(pid)]))
        elif order == "forget":
            families.pop(pid, None)
        else:
            for leader, members in families.items():
                families[leader] = set(filter(_is_alive, members)) | descendants_of(leader)
    for leader, members in families.items():
        kill_family(leader, members | descendants_of(leader))
    # An orderly exit would wait for the thread that reads.
    os._exit(0)
