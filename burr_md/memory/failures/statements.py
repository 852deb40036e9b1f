"""What a log says: its sentences, each weighed by how surely it is the failure and by how much it tells."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

from burr_md.memory.failures.rows import LogRow, messages
from burr_md.memory.failures.tokens import Token, parts_of, tokenize, worth
from burr_md.memory.failures.vocabulary import ABSENCE, ADVICE, ERROR_CLASS, LOCAL_NOUNS, TROUBLE
from burr_md.text.colour import plain
from burr_md.text.wording import one_line

# How surely a sentence is the failure.
ASIDE, PLAIN, TROUBLED, STATED, RAISED = 1, 3, 6, 8, 10

_RAISED = re.compile(
    rf"(?<![\w.'\"`])(?:{ERROR_CLASS}(?: \[\w+\])?(?::|\)|$)|[a-z]\w*(?:\.\w+)*\.[A-Z]\w+: )"
)
_STATED = re.compile(
    r"""(?<![\w./'"-]) (?:error|fatal|panic) (?: \[\w+\] | \ \[?[A-Z_]*\d*\]? | \ \(.*?\) | \ (?:at|near)\ .*? )? :
      | \bpanicked\ at\b | ^(?:ERROR|FATAL|CONFLICT|Caused\ by)\b | ^(?-i:(?:[A-Z][a-z]+){2,}):\ """,
    re.X | re.I,
)
_ASIDE = re.compile(
    r"(?:\S+:? ){0,2}?\W{0,2}(?:(?i:warning|warn|note|hint|help|notice|usage|deprecat\w+)[:\]\[]|\w*Warning:"
    r"|(?:WARN|WARNING|INFO|DEBUG)\b)|npm (?:warn|notice)"
)
_ADVICE = re.compile(rf"(?i)(?:^\W*|[;,] +|\s\(){ADVICE}.*")
_EXTRA = re.compile(  # a remark in brackets, or a place
    r"\s\((?=[^()]*(?:[:/\\]|(?: [^() ]+){2}))(?:[^()]|\([^()]*\))*(?:\)|$)|\b(?:(?:at|in|on) \S+ )?(?:on )?line \d+"
    r"|^.{0,80}?\bin thread \S+|\S+\(\d+,\d+\)|\[Help \d\]|^\S+(?=: line \d)|\S+:in [`'].*?'|https?://\S*[^\s:'\"]"
    r"|\S+:\(\.\S+\)|(?<!\S)[\w/.-]+ +-> [\w/.-]+"
)
_NO_REASON = re.compile(r"(?i)(?:\S+: +){0,3}(?:failed to|cannot) (?:[^:]|:\S)*$|.*\*\*\* \[|.*failed for")
_NAME_FIRST = r"not .*(?:ed|found|exist|set|available|member)$|undeclared|no such file"
_PLACES = ("in", "at", "by")
_MOST = 60


@dataclass(frozen=True)
class Statement:
    text: str
    line: int
    level: int
    place: float = 1.0  # less if the log goes on to give its cause, or if it enlarges on another sentence

    @cached_property
    def said(self) -> str:
        """The text without what is beside the point, and with one spelling of each negation."""
        text = re.sub(
            r"(?i)\b(?:can['’]t|can not|could ?n[o'’]t|unable to|not able to)\b", "cannot", self.text
        )
        return _EXTRA.sub(" ", re.sub(r"n['’]t\b", " not", text))

    @cached_property
    def tokens(self) -> list[Token]:
        # One failed assertion is like another but for its values, so all of it counts, as a code does.
        if assertion := re.search(r"(?:AssertionError\W*(?:\w+\]: )?|^(?=assert\b))(.+)", self.text):
            return [Token("code", "assertionerror", 0, ""), Token("code", assertion[1], 1, "")]
        return [] if self.text.startswith("expect(received)") else tokenize(self.said)

    @cached_property
    def words(self) -> frozenset[str]:
        return frozenset(token.key for token in self.tokens if token.worth)

    @cached_property
    def parts(self) -> set[str]:
        return parts_of(" ".join(token.base for token in self.tokens))

    @cached_property
    def is_absence(self) -> bool:
        return re.search(ABSENCE, self.said, re.I) is not None

    @cached_property
    def absent(self) -> str:
        """What it says is not there: the names nearest to that phrase, unless they are the project's own."""
        for phrase in reversed(list(re.finditer(ABSENCE, self.said, re.I))):
            at = len(tokenize(self.said[: phrase.start()]))
            names = [
                (n, t)
                for n, t in enumerate(self.tokens)
                if t.kind in ("name", "path") and t.follows not in _PLACES
            ]
            reach = at if "file" in phrase[0] else 3
            earlier = [
                t for n, t in names if at - reach <= n < at and re.search(_NAME_FIRST, phrase[0], re.I)
            ]
            later = [(n, t) for n, t in names if n >= at]
            close = [t for n, t in later if n <= later[0][0] + 2]
            quoted = [t for t in close if re.search(f"['\"`‘]{re.escape(t.text)}", self.said, re.I)]
            if nearest := earlier[-1:] or quoted or close:
                return "" if nearest[0].follows in LOCAL_NOUNS else nearest[0].base
        return ""

    @cached_property
    def told(self) -> int:
        """How much it says of what went wrong."""
        words = worth(set(self.tokens))
        return words + (2 if self.absent else bool(words) and any(t.kind == "name" for t in self.tokens))

    @cached_property
    def weight(self) -> float:
        """`Build failed with exit code 1` is stated firmly, but any sentence that says why weighs more."""
        gives_no_reason = _NO_REASON.match(self.said) and not self.is_absence
        return (
            self.level * self.place * (0, 0.3, 0.85, 1)[min(3, self.told)] * (0.55 if gives_no_reason else 1)
        )

    def searchable(self) -> str:
        return " ".join(t.base for t in self.tokens if t.kind != "path" or t.base == self.absent)


@lru_cache(maxsize=2)  # a hook asks several times of one long log
def statements(output: str) -> list[Statement]:
    """The sentences that could be the failure, weightiest first."""
    found: list[Statement] = []
    for row in messages(output):
        if row.text.startswith("Caused by"):
            found[-4:] = [replace(each, place=min(each.place, 0.7)) for each in found[-4:]]
        found += _sentences(row)
    # Of chained exceptions the last is what surfaced; of a compiler's errors the first is the cause.
    found.sort(key=lambda s: (-s.level * s.place, -s.line if s.level == RAISED else s.line))
    firsts = {statement.text: statement for statement in reversed(found)}
    likeliest = [each for each in found if firsts[each.text] is each][:_MOST]
    return sorted((each for each in likeliest if each.weight), key=lambda each: -each.weight)


def _sentences(row: LogRow) -> Iterator[Statement]:
    """The first sentence of a message that tells something is its point. The others enlarge on it."""
    level, place = _level(row), 1.0
    for sentence in re.split(r"(?<=[\w)'\"`][.!?])(?<!\.[a-z]\.) +(?=[A-Za-z`('])", row.text)[:6]:
        if (text := _ADVICE.sub("", sentence).strip()) and (place == 1 or "://" not in text):
            yield (statement := Statement(text, row.line, level, place))
            if text != row.text and statement.weight >= 0.5 * level:
                place = 0.6


def _level(row: LogRow) -> int:
    if _ASIDE.match(row.text) or (
        re.search(r"(?i)\[(?:warn|info|debug)", row.prefix) and "rror" not in row.text
    ):
        return ASIDE
    if _RAISED.search(row.text, 0, 300):
        return RAISED
    if _STATED.search(row.text, 0, 300):
        return STATED
    is_marked = re.search(r"(?i)err|fatal|×|^E ", row.prefix) is not None
    return (TROUBLED if re.search(TROUBLE, Statement(row.text, 0, 0).said, re.I) else PLAIN) + 2 * is_marked


def key_line(output: str) -> Statement:
    """The sentence that best says what failed, or else the last line."""
    rows = plain(output).split("\n")
    return next(iter(statements(output)), Statement(rows[-1].strip()[:1000], len(rows) - 1, 0))


def title_of(output: str) -> str:
    """The key line without the place where it happened, which will differ next time."""
    text = key_line(output).text
    place = r"[^\s:]*[./\\][^\s:(]*(?::\d+|\(\d+,\d+\)|:\[\d+,\d+\]|: line \d+|:\(\S+\))+(?::| -)? +"
    return one_line(re.sub(rf"^(?:thread .* panicked at )?{place}| \(\S*[/\\]\S*\)$", "", text) or text, 120)
