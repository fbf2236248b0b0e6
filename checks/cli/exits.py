"""What the exit status of every command means."""

import signal
import sys
from enum import IntEnum


class ExitStatus(IntEnum):
    HOLDS = 0
    FAILED = 1
    BAD_INPUT = 2
    UNDECIDED = 3

    @classmethod
    def of(cls, status: str) -> "ExitStatus":
        return {"verified": cls.HOLDS, "refuted": cls.FAILED, "undecided": cls.UNDECIDED}[status]


def exit_on_signals() -> None:
    """Leave by an exception from now on, so that child processes have ended by the time that the command has."""
    for number in (getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)):
        # Under nohup, it is ignored.
        if signal.getsignal(number) is signal.SIG_DFL:
            signal.signal(number, lambda received, frame: sys.exit(128 + received))
