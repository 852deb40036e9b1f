"""A log as the messages in it: no prefixes, stack frames or quoted source, and wrapped lines joined again."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from os.path import commonprefix
from typing import NamedTuple

from burr_md.memory.failures import tap
from burr_md.memory.failures.vocabulary import ERROR_CLASS
from burr_md.text.colour import plain

_PREFIX = re.compile(
    r"""(?: (?:\d{4}[-/]\d\d[-/]\d\d[T\ ]|[A-Z][a-z]{2}\ +\d+\ )? \d\d:\d\d:\d\d[\d.,:+-]*(?:Z|\ [A-Z]{3}\b)?
          | \s+ | \[ [^\]\n]{1,60} \] :? (?=\s|$) | \#\#\[\w+\]                # a level, a thread, a time
          | (?:\#\d+\ )? \d+\.\d+\  | [a-z][\w.-]+\s+\|\  | [A-Z]/\w+\ ?\(\ *\d+\):  # a build step, a service
          | \d+>(?=\S) | remote: | npm\ (?:error|ERR!) | E(?=\s\s) | (?:FAILED|ERROR)\ \S+\ -\ (?!.*\.\.\.$)
          | \#\ (?!include) | [│×╰─╷╵]+>? | (?:>|\*+)\ (?=[A-Z(])                # a comment, a frame, a bullet
        )*""",
    re.X,
)
_NOT_A_MESSAGE = re.compile(
    r"""at\ \S+(?:\ .*)?(?::\d+\)?|[)\]])\ ?\{?$ | File\ " | Traceback\ \( | \#?\d+:?\ +(?:0x|\S+\ \()  # a stack frame
      | \#\d+\  | from\ \S+:\d+ | \S+:\d+:\ ?(?:in\ [^:]+|\w+)$ | .*:\ [Ii]n\ (?:\w+\ )?function | \(.*?\)\ \S+:\d+:
      | (?:[>→❱]\s*)?\d*\s*[|│] | \d+\ [-+]\  | --> | [>$%❯+=]\  | [\w.\[\]]+\ =\  | LINE\ \d+:  # source, a command
      | (?:raise|throw|except|catch|def|class|return|import|from|if|elif|for|with|try|print)\b
        .*(?:[(){};]|[a-z]Error)
      | (?:ok|PASS|PASSED)\b | [✓✔√] | .*(?:\bPASSED\b|\.\.\.\ ok$)                  # a passing test
      | [\W\d_]*$ | [=_-]{3} | \[… | (?:FAILED|ERROR)\ \S+\ -\                       # a rule, a cut""",
    re.X,
)
_STARTS_AFRESH = re.compile(rf"[\w +]{{1,12}}:\s|{ERROR_CLASS}|\S+(?::\d+|\(\d+,\d+\))")
_UNFINISHED = re.compile(r"(?:,|\b(?:an?|the|of|to|in|on|for|with|and|or|is|not|that|using))$")
_LONGEST = 1500


class LogRow(NamedTuple):
    text: str
    line: int
    prefix: str


def messages(output: str) -> Iterator[LogRow]:
    held: LogRow | None = None
    previous = ""
    for number, raw in _unfolded(tap.as_reported(_without_margin(plain(output).split("\n")))):
        raw = _from_json(raw).replace("Error [Error]:", "Error:")  # as Node prints one from a test's process
        end = _PREFIX.match(raw).end()  # type: ignore[union-attr]
        row = LogRow(raw[end : end + _LONGEST].rstrip(), number, raw[:end])
        is_source = previous.startswith('File "') and raw[:1] == " " and not re.match(ERROR_CLASS, row.text)
        is_message = not is_source and not _NOT_A_MESSAGE.match(row.text)
        if held and is_message and len(held.text) < _LONGEST and _continues(previous, row, len(held.prefix)):
            held = held._replace(text=f"{held.text} {row.text}")
        else:
            yield from filter(None, [held])
            held = row if is_message else None
        previous = row.text
    yield from filter(None, [held])


def _continues(previous: str, row: LogRow, margin: int) -> bool:
    """Whether a tool broke one message here, after a heading such as `NameError:` or to fit its width."""
    if previous.endswith(":"):
        return not re.match(r"(?i)\S* ?(?:error|warning|note)\b", row.text)
    if _STARTS_AFRESH.match(row.text) or len(row.prefix) > margin + 1:
        return False
    is_full = len(previous) >= 55 and previous[-1] not in ".!?)]"
    return (is_full and row.text[0].islower() and not previous.endswith(("`", '"'))) or bool(
        _UNFINISHED.search(previous[-8:]) and len(previous) > 30
    )


def _without_margin(rows: list[str]) -> list[str]:
    """What a build tool puts before every line, such as `1>` or `| `, unless it says that they are errors."""
    later = [row for row in rows[1:] if row.strip()]
    shared = commonprefix(later) if len(later) > 2 else ""  # noqa: RUF071
    margin = re.match(r"(?i)(?!.*(?:err|fatal))(?:.*[|>]|.* .*:)", shared[:80])
    return [row.removeprefix(margin[0]) for row in rows] if margin else rows


def _unfolded(rows: list[str]) -> Iterator[tuple[int, str]]:
    """A terminal folds each long line at the same column, even inside a word."""
    width = max(map(len, rows))
    folds = width in (80, 120) or (width >= 60 and sum(len(row) == width for row in rows) > 2)
    start = 0
    for number, row in enumerate(rows):
        following = rows[number + 1] if number + 1 < len(rows) else ""
        is_alike = following[:8] == row[:8] or _STARTS_AFRESH.match(following) or following.startswith("  ")
        if not (folds and len(row) == width and following and not is_alike and row[-3:] != row[-1] * 3):
            yield start, "".join(rows[start : number + 1])
            start = number + 1


def _from_json(row: str) -> str:
    """A structured log's line as the message that it carries."""
    if row.startswith('{"'):
        with suppress(ValueError, RecursionError):
            fields = json.loads(row)
            for key in ("error", "err", "message", "msg"):
                if isinstance(fields.get(key), str):
                    return f"[{str(fields.get('level', 'log')).upper()}] {fields[key]}"
    return row
