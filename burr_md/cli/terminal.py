"""All reading from and writing to the terminal. Stored text never reaches it as escape codes."""

import io
import json
import os
import re
import sys
import time
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import NoReturn, TextIO, TypeVar

from burr_md.errors import BurrError
from burr_md.notices import Listener, notify
from burr_md.text.encoding import decode, well_formed

T = TypeVar("T")

_STYLES = {"bold": "1", "dim": "2", "red": "31", "green": "32", "yellow": "33", "cyan": "36", "mark": "1;33"}
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_STDIN_LIMIT = 16 * 1024 * 1024


def prepare() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace", encoding=None if stream.isatty() else "utf-8")


def argument(raw: str) -> str:
    """An argument that is not valid in the system's encoding is decoded as a file would be, unless it names one."""
    return raw if well_formed(raw) == raw or os.path.lexists(raw) else decode(os.fsencode(raw))


def long_text(value: str) -> str:
    """`value`, or standard input if it is `-`."""
    if value != "-":
        return value
    if sys.stdin is None or sys.stdin.closed:
        raise BurrError("Standard input is closed, or has been read already.", "Give - for one value only.")
    with sys.stdin:
        data = sys.stdin.buffer.read(_STDIN_LIMIT + 1)
    if len(data) > _STDIN_LIMIT:
        raise BurrError("The input is too large.", "A note may be 5 MB, a query or saved output 1 MB.")
    text = decode(data)
    return text.replace("\r\n", "\n") if text.count("\r\n") == text.count("\n") else text


def safe(text: str) -> str:
    """`text` with its control characters made visible."""
    return _CONTROL.sub(
        lambda m: chr(0x2400 + ord(m[0])) if m[0] < " " else "\ufffd", text.replace("\r\n", "\n")
    )


def paint(text: str, style: str = "", stream: TextIO | None = None) -> str:
    coloured = style and text and (stream or sys.stdout).isatty() and not os.environ.get("NO_COLOR")
    return (
        f"\x1b[{_STYLES[style]}m{safe(text)}\x1b[0m"
        if coloured and os.environ.get("TERM") != "dumb"
        else safe(text)
    )


def show(painted: str) -> None:
    """Print text whose every part has been through `paint` or `safe`."""
    try:
        sys.stdout.write(painted + "\n")
    except BrokenPipeError:
        leave_quietly()


def show_lines(painted: Iterable[str], when_empty: str) -> None:
    """A list for another program to read, so the word that it is empty goes to stderr."""
    if text := "\n".join(painted):
        show(text)
    else:
        notify(when_empty)


def say(text: str) -> None:
    show(safe(text))


def say_json(value: object, *, as_file: bool = False) -> None:
    text = json.dumps(
        value, ensure_ascii=False, indent=2 if as_file or sys.stdout.isatty() else None, default=os.fspath
    )
    show(re.sub("[\x7f-\x9f\ud800-\udfff]", lambda m: f"\\u{ord(m[0]):04x}", text))


def complain(error: BurrError) -> None:
    sys.stderr.write(f"{paint('error:', 'red', sys.stderr)} {safe(str(error))}\n")


def leave_quietly() -> NoReturn:
    """The reader has all that it wanted, as with `| head`."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    sys.exit(0)


def short_path(path: Path) -> Path:
    return Path(str(path).removeprefix(os.path.join(os.getcwd(), "")))


def columns(asked: int | None = None) -> int:
    """As `shutil.get_terminal_size`, which is slow to import."""
    width = int(stated) if (stated := os.environ.get("COLUMNS", "")).isdecimal() else 0
    with suppress(OSError):
        width = width or os.get_terminal_size(1).columns
    return max(40, asked or min(width or 80, 120))


def cells(text: str) -> int:
    if text.replace("…", "").isascii():
        return len(text)
    from rich.cells import cell_len

    return cell_len(text)


def fit(text: str, width: int) -> str:
    if cells(text) <= width:
        return text
    if text.isascii():
        return text[: max(1, width - 1)].rstrip() + "…"
    from rich.cells import set_cell_size

    return set_cell_size(text, max(1, width - 1)).rstrip() + "…"


class Notices(Listener):
    def __init__(self) -> None:
        self._started = time.monotonic()

    def notice(self, text: str) -> None:
        sys.stderr.write(paint(text, "yellow", sys.stderr) + "\n")

    def track(self, label: str, items: Collection[T]) -> Iterator[T]:
        """Draw a bar once the command has run for a second."""
        remaining = iter(items)
        if not sys.stderr.isatty() or len(items) < 50:
            yield from remaining
            return
        for done, item in enumerate(remaining, 1):
            yield item
            if time.monotonic() - self._started > 1:
                from rich.console import Console
                from rich.progress import track

                console = Console(stderr=True)
                yield from track(
                    remaining, label, len(items), completed=done, console=console, transient=True
                )
