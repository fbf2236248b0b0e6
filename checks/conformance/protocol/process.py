"""An implementation in a process of its own, in any language, restarted when it breaks down."""

from collections import Counter

from checks.conformance import CALL_SECONDS
from checks.conformance.case import Case
from checks.conformance.judging.faults import Declined
from checks.conformance.protocol.handshake import read_offer
from checks.conformance.protocol.implementation import Implementation, Refusal, Reply
from checks.conformance.protocol.messages import hello_line, read_reply, request_line
from checks.conformance.protocol.target import Target
from checks.errors import BadInput
from checks.running.conversation import Breakdown, Conversation, Silence

# Importing a framework takes far longer than a call of it, so a Python adapter has at least this long to load.
_LEAST_LOADING_SECONDS = 30.0
_UNFLUSHED = "The usual cause is a reply left in an output buffer: end each with a newline, and flush"

# Restarts are bounded for each function and variant, for each function, and for the run. Waiting costs the most.
_STRAIN_LIMITS = 36, 96, 240
_STRAIN_OF_SILENCE = 12


class Unusable(BadInput):
    """The program did not start, or its offer is not valid. `reason` says so without its name or its output."""

    def __init__(self, message: str, reason: str) -> None:
        super().__init__(message)
        self.reason = reason


class Process(Implementation):
    """Starts the program and reads its offer."""

    def __init__(self, target: Target, timeout: float = CALL_SECONDS) -> None:
        self.name, self.words, self.file, self.timeout = target.name, target.words, target.adapter, timeout
        self.kind = "adapter" if target.adapter else "program"
        self._command = target.command
        self._conversation: Conversation | None = None
        self._is_running = False
        self._strain: Counter[tuple[str | None, ...]] = Counter()
        try:
            self._start()
        except BaseException as error:
            self.stop()
            if not isinstance(error, Breakdown):
                raise
            raise Unusable(f"{target.name} {error}\n{self.errors()}".rstrip(), str(error)) from error

    def ask(self, case: Case) -> Reply:
        try:
            if not self._is_running:
                self._start()
            assert self._conversation is not None
            self._conversation.forget_errors()
            self.calls += 1
            return self._exchange(request_line(self.calls, case, is_binary=self.offer.is_binary), self.timeout)
        except Breakdown as breakdown:
            self.stop()
            for scope in _scopes(case.function, case.variant):
                self._strain[scope] += _STRAIN_OF_SILENCE if isinstance(breakdown, Silence) else 1
            raise

    def strain(self, function: str, variant: str | None) -> float:
        scopes = _scopes(function, variant)
        return max(self._strain[scope] / limit for scope, limit in zip(scopes, _STRAIN_LIMITS, strict=True))

    def errors(self) -> str:
        return self._conversation.errors() if self._conversation else ""

    def stop(self, *, politely: bool = False) -> None:
        if self._conversation and self._is_running:
            self._is_running = False
            self._conversation.end(politely=politely)

    def _start(self) -> None:
        try:
            self._conversation = Conversation(self._command)
        except OSError as error:
            raise Breakdown(f"could not be started: {error.strerror}") from error
        self._is_running, self.calls = True, 0
        timeout = max(self.timeout, _LEAST_LOADING_SECONDS) if self.file else self.timeout
        try:
            self.offer = read_offer(self._exchange(hello_line(), timeout).result)
        except Breakdown as error:
            raise type(error)(f"failed to start: it {error}") from error
        except (Refusal, Declined, BadInput) as error:
            raise Breakdown(f"cannot be used: {error}") from error
        self._conversation.note_descendants()

    def _exchange(self, line: bytes, timeout: float) -> Reply:
        assert self._conversation is not None
        try:
            return read_reply(self._conversation.exchange(line, timeout), self.calls)
        except Silence as error:
            advice = "It hangs, or needs a longer --timeout"
            raise Silence(f"{error}. {advice}" + ("" if self.file else f". {_UNFLUSHED}")) from error


def _scopes(function: str, variant: str | None) -> list[tuple[str | None, ...]]:
    return [(function, variant), (function,), ()]
