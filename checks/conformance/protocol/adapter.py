"""A running implementation, in any language, restarted when it breaks down."""

from collections import Counter
from typing import Self

from checks.conformance import CALL_SECONDS
from checks.conformance.case import Case
from checks.conformance.protocol.handshake import Offer, read_offer
from checks.conformance.protocol.messages import Refusal, Reply, Unsupported, hello_line, read_reply, request_line
from checks.conformance.protocol.target import Target
from checks.errors import BadInput
from checks.running.conversation import Breakdown, Conversation, Silence

# Importing a framework takes far longer than a call of it, so a Python adapter has at least this long to load.
_LEAST_LOADING_SECONDS = 30.0
_UNFLUSHED = "The usual cause is a reply left in an output buffer: end each with a newline, and flush"

# Restarts are bounded for each function and activation, for each function, and for the run. Waiting costs the most.
_STRAIN_LIMITS = 36, 96, 240
_STRAIN_OF_SILENCE = 12


class Adapter:
    """Starts the program and reads its offer. Use it as a context manager, so that no process is left behind.

    `calls` counts those that the present process has been asked.
    """

    def __init__(self, target: Target, timeout: float = CALL_SECONDS) -> None:
        self.target = target
        self.timeout = timeout
        self._conversation: Conversation | None = None
        self._is_running = False
        self.calls = 0
        self._strain: Counter[tuple[str | None, ...]] = Counter()
        try:
            self.offer = self._start()
        except BaseException as error:
            self.stop()
            if not isinstance(error, Breakdown):
                raise
            raise BadInput(f"{target.name} {error}\n{self.errors()}".rstrip()) from error

    def __enter__(self) -> Self:
        return self

    def __exit__(self, exception_type: object, *_: object) -> None:
        self.stop(politely=exception_type is None)

    def ask(self, case: Case) -> Reply:
        """The reply to a case. Raises Unsupported, Refusal or Breakdown where there is none."""
        try:
            if not self._is_running:
                self._start()
            assert self._conversation is not None
            self._conversation.forget_errors()
            self.calls += 1
            return self._exchange(request_line(self.calls, case), self.timeout)
        except Breakdown as breakdown:
            self.stop()
            for scope in _scopes(case.function, case.activation):
                self._strain[scope] += _STRAIN_OF_SILENCE if isinstance(breakdown, Silence) else 1
            raise

    def strain(self, function: str, activation: str | None) -> float:
        """The share that has been used of the restarts allowed for such calls."""
        scopes = _scopes(function, activation)
        return max(self._strain[scope] / limit for scope, limit in zip(scopes, _STRAIN_LIMITS, strict=True))

    def errors(self) -> str:
        """What the program wrote to standard error during the last call."""
        return self._conversation.errors() if self._conversation else ""

    def stop(self, *, politely: bool = False) -> None:
        """End the process. The next call, if there is one, is the first of a new process."""
        if self._conversation and self._is_running:
            self._is_running = False
            self._conversation.end(politely=politely)

    def _start(self) -> Offer:
        try:
            self._conversation = Conversation(self.target.command)
        except OSError as error:
            raise Breakdown(f"could not be started: {error.strerror}") from error
        self._is_running, self.calls = True, 0
        timeout = max(self.timeout, _LEAST_LOADING_SECONDS) if self.target.adapter else self.timeout
        try:
            offer = read_offer(self._exchange(hello_line(), timeout).result)
        except Breakdown as error:
            raise type(error)(f"failed to start: it {error}") from error
        except (Refusal, Unsupported, BadInput) as error:
            raise Breakdown(f"cannot be used: {error}") from error
        self._conversation.note_descendants()
        return offer

    def _exchange(self, line: bytes, timeout: float) -> Reply:
        assert self._conversation is not None
        try:
            return read_reply(self._conversation.exchange(line, timeout), self.calls)
        except Silence as error:
            advice = "It hangs, or needs a longer --timeout"
            raise Silence(f"{error}. {advice}" + ("" if self.target.adapter else f". {_UNFLUSHED}")) from error


def _scopes(function: str, activation: str | None) -> list[tuple[str | None, ...]]:
    return [(function, activation), (function,), ()]
