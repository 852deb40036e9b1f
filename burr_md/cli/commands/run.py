"""`burr run`. Whatever goes wrong in burr, it ends as the command did."""

import os
import signal
import sys
from collections.abc import Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Annotated, NoReturn

from burr_md.cli.parameters import Argument
from burr_md.cli.terminal import paint, safe
from burr_md.notices import Collector, listening
from burr_md.running.process import PASSED_ON, Ending, end_as, pass_through
from burr_md.text.wording import one_line

if TYPE_CHECKING:
    from burr_md.running.watching import Watch

PATIENCE = 5  # seconds after the command's end

# A command that was told to stop has not failed.
_STOPS = [
    getattr(signal, name) for name in ("SIGHUP", "SIGINT", "SIGPIPE", "SIGTERM") if hasattr(signal, name)
]


def run(
    command: Annotated[list[str], Argument(metavar="[--] COMMAND...", help="A program and its arguments.")],
) -> NoReturn:
    """Run a command, and show the saved fix if it fails.

    Its input, output, signals and exit code pass through. When it next passes, `burr resolve --last` saves the fix.
    """
    with listening(Collector()):  # `doctor` says the same things, at a better time
        watch: Watch | Exception
        try:
            watch = _watch(command)
        except Exception as error:
            watch = error
        ending = pass_through(command)
        try:
            _bound_the_rest(ending.status)
            _say(_remarks(watch, ending), ending)
        except Exception as error:
            if ending.status:
                _say(
                    [f"Memory was not searched: {one_line(str(error), 200) or type(error).__name__}"], ending
                )
        finally:
            end_as(ending.status)


def _watch(command: Sequence[str]) -> "Watch":
    from burr_md.running.watching import Watch
    from burr_md.store.store import open_store

    return Watch(open_store(home=True), command)


def _remarks(watch: "Watch | Exception", ending: Ending) -> list[str]:
    from burr_md.text.encoding import decode

    if any(ending.status in (-number, 128 + number) for number in _STOPS):
        return []
    if isinstance(watch, Exception):
        raise watch
    output = "\n".join(decode(data).strip("\r\n") for data in ending.output if data)
    return watch.failed(output, ending.status) if ending.status else watch.passed(output)


def _bound_the_rest(status: int) -> None:
    """Stopping dead is safe, since the store is built to survive `kill -9`."""

    def leave(number: int, _: object) -> None:
        try:
            if number == signal.SIGALRM:
                from burr_md.runtime.warming import warm_in_background

                signal.pthread_sigmask(signal.SIG_UNBLOCK, PASSED_ON)
                warm_in_background(os.getcwd())
        finally:
            end_as(status)

    if hasattr(signal, "alarm"):
        for number in PASSED_ON:
            signal.signal(number, leave)
        signal.alarm(PATIENCE)
        signal.pthread_sigmask(signal.SIG_UNBLOCK, PASSED_ON)


def _say(lines: Sequence[str], ending: Ending) -> None:
    if not lines or sys.stderr is None:
        return
    first, *rest = (row for text in lines for row in text.split("\n"))
    rows = [
        f"{paint('burr:', 'cyan', sys.stderr)} {safe(first)}",
        *(f"  {safe(row)}".rstrip() for row in rest),
    ]
    with suppress(OSError):
        text = "\n" * ending.is_mid_line + "\n".join(rows) + "\n"
        sys.stderr.buffer.write(text.encode(errors="replace"))
        sys.stderr.flush()
