"""`burr hook HOST`: one payload in, at most one answer out. Whatever goes wrong, the agent's call goes through.

It runs twice for each tool call, so it loads no Typer, and nothing else before it is needed.
"""

import json
import os
import sys
from contextlib import suppress
from typing import TYPE_CHECKING, NoReturn

from burr_md.errors import BurrError
from burr_md.hosts import host_named, sender_of
from burr_md.hosts.events import Event, Reply
from burr_md.notices import Collector, listening
from burr_md.runtime import traces
from burr_md.runtime.dispatch import HostSession

if TYPE_CHECKING:
    import signal
else:  # the same functions, without the enums that `signal` spends half a millisecond making
    import _signal as signal

PATIENCE = 1.5  # seconds; Python's own start must fit in the rest of two
PAYLOAD_LIMIT = 16 * 1024 * 1024

_NOT_READY = "burr's briefing was not ready in time. To get it, run: burr load --budget 2000"


class _Hook:
    def __init__(self, name: str) -> None:
        self._name = name
        self._payload: dict[str, object] = {}
        self._event: Event | None = None
        self._answered = False

    def run(self) -> None:
        data = sys.stdin.buffer.read(PAYLOAD_LIMIT + 1)
        if len(data) > PAYLOAD_LIMIT:
            while sys.stdin.buffer.read(PAYLOAD_LIMIT):  # or the host would meet a broken pipe
                pass
            raise BurrError("The payload is larger than 16 MB.")
        try:
            self._payload = json.loads(data.decode(errors="replace").removeprefix("\ufeff"))
            self._name = sender_of(self._name, self._payload)
            host = host_named(self._name)
            events = list(host.events(self._payload))
        except (ValueError, LookupError, TypeError, AttributeError) as error:
            raise BurrError(f"The payload is not one that burr knows ({type(error).__name__}).") from error
        if events:
            *missed, self._event = events
            self._answer(HostSession(self._name, self._event).respond(host, missed))

    def give_up(self, *_: object) -> NoReturn:
        """Stopping dead is safe, since the store is built to survive `kill -9`."""
        try:
            if self._event and self._event.kind == "start" and not self._answered:
                self._answer(Reply(_NOT_READY))
            self.trace(f"It gave up after {PATIENCE} seconds.")
            if self._event and self._event.kind in ("start", "after"):
                from burr_md.runtime.warming import warm_in_background

                warm_in_background(self._event.folder)
        finally:
            os._exit(0)

    def trace(self, problem: str) -> None:
        with suppress(Exception):
            traces.note_trouble(self._name, self._event.kind if self._event else "", problem)

    def _answer(self, reply: Reply) -> None:
        self._answered = True
        if reply.text:
            answer = host_named(self._name).answer(self._payload, reply)
            sys.stdout.write((answer if isinstance(answer, str) else json.dumps(answer)) + "\n")
            sys.stdout.flush()


def main(name: str) -> NoReturn:
    try:
        host_named(name)
    except BurrError as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(1)  # not 2, which would deny the call
    hook = _Hook(name)
    if hasattr(signal, "setitimer"):  # unlike a thread, a signal interrupts a regular expression
        signal.signal(signal.SIGALRM, hook.give_up)
        signal.setitimer(signal.ITIMER_REAL, PATIENCE)
    else:
        import threading

        threading.Timer(PATIENCE, hook.give_up).start()
    try:
        with listening(Collector()):  # nobody reads a hook's stderr, and `doctor` finds the same things
            hook.run()
    except Exception as error:
        problem = error.cause if isinstance(error, BurrError) else f"{type(error).__name__}: {error}"
        hook.trace(problem)
        sys.stderr.write(f"burr hook: {problem}\n")
    os._exit(0)
