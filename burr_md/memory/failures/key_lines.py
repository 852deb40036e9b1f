"""Finding the lines that matter in a log."""

import json
import re
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

from burr_md.memory.failures.message import ERROR_CLASS, Message, parse_message
from burr_md.memory.failures.output import plain
from burr_md.memory.failures.vocabulary import TROUBLE
from burr_md.text.wording import one_line

# How surely a line is the failure.
CHATTER, WARNING, PLAIN, TROUBLED, STATED, RAISED = 0, 1, 2, 4, 8, 10

_WRAPPER = re.compile(
    r"""(?: \[?\d{4}[-/]\d\d[-/]\d\d[T\ ][\d:.,]+(?:Z|[+-][\d:]+)?\]?\s+   # a date and time
          | \[?\d\d:\d\d:\d\d[\d.,]*\]?\s+
          | \#\d+\ [\d.]+\  | [a-z][\w.-]*[-_]\d+\s+\|\  | remote:\         # a build step, a service
          | \#\ (?!include) | [│×╰─>]{1,4}\ (?=[A-Z])                     # a comment, a frame
        )*+
        (?P<mark> E\s{2,} | \[(?:ERROR|FATAL)\]\s* | \#\#\[error\] | npm\ (?:error|ERR!)\s* )?
        (?P<recap> (?:FAILED|ERROR)\ \S+\ -\  )?""",
    re.X,
)
_CHATTER = re.compile(
    r"""at\ \S+(?:\ .*)?(?::\d+\)?|\))\ ?\{?$ | File\ " | Traceback\ \( | \#\d+\     # a stack frame
      | \S+:\d+:\ (?:in\ \S+|\w+)$ | .*:\ [Ii]n\ (?:\w+\ )?function
      | (?:>\s*)?\d*\s*[|│] | --> | [>$+=]\  | [\w.\[\]]+\ =\                        # quoted source
      | (?:raise|throw|except|catch|def|class|return|import|from|if|elif|for|with|try|print)\b
        .*(?:[(){};]|[a-z]Error)
      | (?:ok|PASS|PASSED)\b | [✓✔√] | .*(?:\bPASSED\b|\.\.\.\ ok$)                  # a passing test
      | [\W\d_]*$ | [=_-]{3} | \[…                                                  # a rule, a cut""",
    re.X,
)
_ASIDE = re.compile(
    r"""(?:\S+:?\ ){0,2}?\W{0,2}
        (?: (?i:warning|warn|note|hint|help|notice|usage|deprecat\w+)[:\]\[] | \w*Warning:
          | (?:WARN|WARNING|INFO|DEBUG)\b )
      | npm\ (?:warn|notice)
      | (?i:for\ more|to\ see|see|please|re-run|run|use|try|did\ you|you\ (?:can|may|need))\ """,
    re.X,
)
_RAISED = re.compile(
    rf"""(?: (?:Caused\ by:|Uncaught|Unhandled\ \w+[.:]|.{{0,40}}in\ thread\ \S+)\  )?
         (?: {ERROR_CLASS} | Error | Exception | (?:\w++(?:\.|::))++[A-Z]\w+(?=:) ) (?:\ \[\w+\])? (?::\ |:?$)""",
    re.X,
)
_STATED = re.compile(
    r"""(?<![\w./'"-]) (?:error|fatal|panic) (?: \[\w+\] | \ [A-Z]*\d+ | \ \(.*?\) | \ (?:at|near)\ .*? )? :
      | \bpanicked\ at\b | ^(?:ERROR|FATAL|CONFLICT)\b | ^(?-i:(?:[A-Z][a-z]+){2,}):\ """,
    re.X | re.I,
)
_TROUBLE = re.compile(TROUBLE + r"|\berror\b", re.I)
_SOURCED = re.compile(r"[\w./\\()+-]+:[ \d(\[]|.* at \S+ line \d")
_NO_REASON = re.compile(r"(?i)(?:\S+: ){0,3}failed to (?!resolve|find|load)(?:[^:]|:\S)*$|.*\*\*\* \[")
_LONGEST = 1000
_MOST = 200


@dataclass(frozen=True)
class Statement:
    """A line of output, less what a runner or a logger put before it."""

    text: str
    line: int
    weight: float

    @cached_property
    def message(self) -> Message:
        return parse_message(self.text)

    @property
    def gives_no_reason(self) -> bool:
        return _NO_REASON.match(self.text) is not None


def statements(output: str) -> list[Statement]:
    """The lines that could be the failure, likeliest first."""
    found: dict[str, Statement] = {}
    header: Statement | None = None
    in_frame = False
    for number, row in enumerate(map(_from_json, plain(output).split("\n"))):
        wrapper = _WRAPPER.match(row.lstrip())
        assert wrapper is not None
        text = row.lstrip()[wrapper.end() :].strip()[:_LONGEST]
        if not text:
            continue
        quoted_source, in_frame = (
            in_frame and row[0] == " " and not _RAISED.match(text),
            text.startswith('File "'),
        )
        weight = CHATTER if quoted_source else _weight(text, marked=bool(wrapper["mark"]))
        if wrapper["recap"]:  # a test runner's summary repeats the error, often cut short
            weight = min(weight, WARNING if text.endswith("...") else STATED)
        if header and weight != CHATTER:
            # `RuntimeError:` or `panicked at x.rs:3:5:` says nothing itself: the message is on the next line.
            label = f"{header.message.error_class}: " if header.message.error_class else ""
            text, weight = label + text, max(weight, header.weight)
        statement, header = Statement(text, number, weight), None
        if weight >= STATED and text.endswith(":") and not statement.message.tokens:
            header = statement
        elif weight > CHATTER and (text not in found or weight > found[text].weight):
            found[text] = statement
    # Of chained exceptions the last is what surfaced; of a compiler's errors the first is the cause.
    ranked = sorted(found.values(), key=lambda s: (-s.weight, -s.line if s.weight >= RAISED else s.line))
    informed = [_informed(statement) for statement in ranked[:_MOST]]
    return sorted([*informed, *ranked[_MOST:]], key=lambda statement: -statement.weight)


def key_line(output: str) -> Statement:
    """The one line that says what failed, or else the last."""
    rows = plain(output).split("\n")
    return next(iter(statements(output)), Statement(rows[-1].strip()[:_LONGEST], len(rows) - 1, CHATTER))


def title_of(output: str) -> str:
    """The key line without the place where it happened, which will differ next time."""
    text = key_line(output).text
    place = r"^[^\s:]*[./\\][^\s:(]*(?::\d+|\(\d+,\d+\)|:\[\d+,\d+\]|: line \d+|:\(\S+\))+(?::| -)? +"
    return one_line(re.sub(place, "", text) or text, 120)


def _from_json(row: str) -> str:
    """A structured log's line as the message that it carries."""
    if row.startswith('{"'):
        with suppress(ValueError, RecursionError):
            fields = json.loads(row)
            said = [
                fields[key] for key in ("error", "err", "message", "msg") if isinstance(fields.get(key), str)
            ]
            level = str(fields.get("level", "")).upper()
            return (
                f"[{level}] " * (level in ("ERROR", "FATAL", "WARN", "INFO", "DEBUG")) + said[0]
                if said
                else row
            )
    return row


def _weight(text: str, *, marked: bool) -> float:
    raised = _RAISED.match(text)
    if not raised and _CHATTER.match(text):
        return CHATTER
    if _ASIDE.match(text):
        return WARNING
    if raised:
        return RAISED
    if _STATED.search(text, 0, 300):
        return STATED + marked / 2
    return (TROUBLED if _TROUBLE.search(text) else PLAIN) + 2 * marked + bool(_SOURCED.match(text))


def _informed(statement: Statement) -> Statement:
    """`Build failed with exit code 1` is stated firmly, but any line that says why is better."""
    if statement.weight <= PLAIN:
        return statement
    if statement.message.information >= 2 and not statement.gives_no_reason:
        return statement
    weight = (
        min(TROUBLED - 1 + statement.weight / 100, statement.weight - 0.5)
        if statement.message.information
        else WARNING + 0.5
    )
    return Statement(statement.text, statement.line, weight)
