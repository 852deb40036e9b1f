"""One line of error output, taken apart into what decides and what varies."""

import re
from dataclasses import dataclass
from functools import cached_property

from burr_md.index.terms import terms_of
from burr_md.memory.failures.absence import missing_names
from burr_md.memory.failures.tokens import Token, tokenize
from burr_md.memory.failures.vocabulary import GENERIC, LABELS

ERROR_CLASS = r"(?:[A-Za-z_][\w$]*+(?:\.|::|\\))*+[A-Z]\w*(?:Error|Exception|Fault|Interrupt|Warning)\b"

# A class opens or closes a message. In the middle of one, it is a name like any other.
_CLASS = re.compile(rf"(?<![\w.'\"`]){ERROR_CLASS}(?= ?[:\[(]|$)|^\s*{ERROR_CLASS}")
_CODE = re.compile(
    r"""(?<![\w/.'"`-])
        (?: [A-Z]{1,6}-?\d{3,5} | ERR_[A-Z0-9_]+ | E(?!RROR|XCEPT|XIST|XPECT|MPTY|MAIL|XTRA)[A-Z]{4,14} )
        (?![\w/'"`-]|\.\w)
      | (?i:\b(?:errno|status|(?:status_?)?code|signal|http|sqlstate|(?:http|returned)\ error)[\ :=\[]{1,3}(\d{1,5})\b)
      | \b([45]\d\d)(?=\ \(?[A-Z][a-z])
      | (?: \bcode\ ?[=:]\ ? | \((?=(?:[A-Z][a-z]+){2,}\)) ) ((?:[A-Z][a-z]+)+)\b     # a code in words""",
    re.X,
)
_HINT = re.compile(
    r"(?i)(?:[.?!;] +| *\()(?:did you|do you|perhaps|maybe|hint\b|you (?:may|might)|try\b|see\b|consider\b).*"
)


@dataclass(frozen=True)
class Message:
    """`subject` is what the label named last, as `jq` in `bash: jq: command not found`."""

    error_class: str
    codes: frozenset[str]
    subject: Token | None
    tokens: tuple[Token, ...]

    @cached_property
    def content(self) -> frozenset[str]:
        return frozenset(token.text for token in self.tokens if token.is_content)

    @cached_property
    def class_words(self) -> list[str]:
        return [term for term in terms_of(self.error_class)[1:] if term not in GENERIC]

    @property
    def information(self) -> int:
        """How much it says of what went wrong. Zero for a mere summary such as `Build failed`."""
        names = any(token.kind == "name" for token in self.tokens) and bool(self.class_words or self.content)
        return len(self.content) + len(self.class_words) + names + 2 * bool(self.missing)

    @cached_property
    def missing(self) -> tuple[str, ...]:
        return missing_names(self.subject, self.tokens)

    def searchable(self) -> str:
        parts = [token.text for token in (self.subject, *self.tokens) if token and token.kind != "path"]
        return " ".join([self.error_class, *self.codes, *parts])


def parse_message(line: str) -> Message:
    line = re.sub(
        r"(?i)\b(?:can['’]t|can not|could not|couldn['’]t|unable to)\b", "cannot", _HINT.sub("", line)
    )
    line = re.sub(r"n['’]t\b", " not", line)
    line = re.sub(r"^.{0,80}?\bin thread \S+|\bat \S+ line \d+|\bon line \d+", " ", line)
    if re.search(r"\bexpect\(received\)", line):  # the same words head every failed Jest assertion
        return Message("", frozenset(), None, ())
    if state := re.fullmatch(
        r"(?:(?:Reason|Status|State): +)?((?:[A-Z]+[a-z]+){2,}|[A-Z]{3,}[a-z]+)", line.strip()
    ):
        return Message(state[1], frozenset(), None, ())
    found = _CLASS.search(line)
    error_class = re.split(r"\.|::|\\", found[0])[-1] if found else ""
    codes = frozenset(match[match.lastindex or 0] for match in _CODE.finditer(line))
    # One failed assertion is like another but for its values, so all of it counts, as a code does.
    if assertion := re.search(r"(?:AssertionError\W*(?:\w+\]: )?|^(?=assert\b|expect\())(.+)", line):
        codes = frozenset([" ".join(assertion[1].split())])
    line = _CODE.sub(" ", _CLASS.sub(" error ", line, count=1))

    segments: list[list[Token]] = [[]]
    for token in tokenize(line):
        if token.kind == "colon":
            segments.append([])
        else:
            segments[-1].append(token)
    subject = None
    while segments and _is_label(segments[0], last=not any(segments[1:]), ends_in_colon=len(segments) > 1):
        label = segments.pop(0)
        named = [token for token in label if token.text not in LABELS]
        subject = named[0] if len(named) == 1 else None
    return Message(error_class, codes, subject, tuple(token for segment in segments for token in segment))


def _is_label(segment: list[Token], *, last: bool, ends_in_colon: bool) -> bool:
    """A tool's name, a severity or a place: `jq`, `error (at a.json:1)`, `CMake Error at x.txt:3 (project)`."""
    others = [token for token in segment if token.kind != "path" and token.text not in LABELS]
    if ends_in_colon and any(token.kind == "path" for token in segment) and Token("word", "error") in segment:
        return len(others) <= 2
    is_complaint = any(token.text in ("undefined", "missing", "unknown", "unresolved") for token in others)
    return len(others) <= (0 if last or is_complaint else 1)
