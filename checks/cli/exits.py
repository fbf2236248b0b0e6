"""What the exit status of every command means."""

from enum import IntEnum


class ExitStatus(IntEnum):
    HOLDS = 0
    FAILED = 1
    BAD_INPUT = 2
    UNDECIDED = 3
