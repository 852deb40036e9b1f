"""Whether two error messages are the same failure.

The two are aligned word by word, and each difference must be one that varies between occurrences. Nothing else
in the store is consulted, so the verdict is the same among 3 playbooks and among 10,000.
"""

import math
import re
from collections.abc import Sequence
from difflib import SequenceMatcher
from itertools import islice
from typing import NamedTuple

from burr_md.memory.failures.key_lines import TROUBLED, WARNING, Statement
from burr_md.memory.failures.message import Message
from burr_md.memory.failures.vocabulary import (
    BUILT_IN_TYPES,
    DECIDING_NOUNS,
    NAMING_NOUNS,
    NEGATIONS,
)


class Likeness(NamedTuple):
    same: bool
    closeness: float  # from 0 to 1; it orders both the same failures and the merely related


UNLIKE = Likeness(False, 0.0)
_MOST_COMPARED = 200


def likeness(known: Sequence[Statement], seen: Sequence[Statement]) -> Likeness:
    """How well a saved failure's key line is matched by any line of new output."""
    if not known or not seen:
        return UNLIKE
    key, best = known[0].message, UNLIKE
    needles = key.content or {key.error_class.lower(), *(token.text for token in key.tokens)} - {""}
    likely = (
        statement
        for statement in seen
        if not statement.text.isascii()
        or sum(word in statement.text.lower() for word in needles) * 2 >= len(needles)
    )
    for statement in islice(likely, _MOST_COMPARED):
        same, closeness = compare(key, statement.message)
        # A warning that scrolled by is not what the run failed on.
        incidental = statement.weight <= WARNING and seen[0].weight >= TROUBLED
        prominence = 0.8 + 0.2 * statement.weight / seen[0].weight
        best = max(
            best, Likeness(same and not incidental, closeness * prominence * (0.3 if incidental else 1))
        )
    if best.same and known[0].gives_no_reason and not _details_agree(known, seen):
        return best._replace(same=False)
    return best


def _details_agree(known: Sequence[Statement], seen: Sequence[Statement]) -> bool:
    """Under a heading such as `Failed to build the extension`, the lines that say why must match too."""
    ours, theirs = (
        [s for s in side[:50] if s.message.information >= 2 and not s.gives_no_reason]
        for side in (known, seen)
    )
    return not ours or not theirs or any(compare(a.message, b.message).same for a in ours[:3] for b in theirs)


def compare(a: Message, b: Message) -> Likeness:
    matcher = SequenceMatcher(None, [t.key for t in a.tokens], [t.key for t in b.tokens], autojunk=False)
    steps = matcher.get_opcodes()
    shared = [token for tag, start, end, _, _ in steps if tag == "equal" for token in a.tokens[start:end]]
    same_class, same_code = a.error_class == b.error_class != "", bool(a.codes & b.codes)
    # How much of the message's template the two have in common. Names alone prove nothing.
    template = sum(token.is_content for token in shared) + same_code
    evidence = template + same_class * len(a.class_words) + 2 * bool(a.missing and a.missing == b.missing)
    if not evidence:
        return UNLIKE
    gaps = [(_Gap(a, i, j), _Gap(b, k, m)) for tag, i, j, k, m in steps if tag != "equal"]
    same = (
        evidence + any(token.kind == "name" for token in shared) >= 2
        and _headings_agree(a, b, template)
        and all(_may_differ(*pair, template, same_code) for pair in gaps)
    )
    common = 2 * (len(shared) + same_class + same_code) + (a.subject == b.subject)
    whole = sum(len(m.tokens) + bool(m.error_class) + bool(m.codes) for m in (a, b)) + 1
    return Likeness(same, common / whole)


def _headings_agree(a: Message, b: Message, template: int) -> bool:
    """Class, codes and what is missing must not conflict. Nor may the tool, if the message is too short to tell."""
    tools = {m.subject.text for m in (a, b) if m.subject and m.subject.kind == "word"}
    return (
        len({a.error_class, b.error_class} - {""}) < 2
        and (a.codes <= b.codes or b.codes <= a.codes)
        and a.missing == b.missing
        and (len(tools) < 2 or template > 2)
    )


class _Gap:
    """The tokens that one message has where the other has different ones, or none."""

    def __init__(self, message: Message, start: int, end: int) -> None:
        tokens = list(message.tokens[start:end])
        self.size = len(tokens)
        self.before = message.tokens[start - 1].text if start else ""
        self.after = message.tokens[end].text if end < len(message.tokens) else ""
        self.leads, self.trails = not start, end == len(message.tokens)
        # An unquoted name reads as a word, but follows a noun that announces it: `no such table: users`.
        if tokens and end > 1 and tokens[-1].kind == "word" and message.tokens[end - 2].text in NAMING_NOUNS:
            tokens[-1] = tokens[-1]._replace(kind="name")
        self.words = [token.text for token in tokens if token.is_content]
        self.names = [token.base for token in tokens if token.kind == "name"]
        self.negated = any(token.kind == "word" and token.text in NEGATIONS for token in tokens)
        # Punctuation that a parser met, or an option, is what the message is about.
        self.is_literal = any(
            not re.search(r"\w", name) or re.match(r"--?[a-z]", name) for name in self.names
        )
        self.types = [text for text in (*self.names, *self.words) if text in BUILT_IN_TYPES]

    @property
    def is_blank(self) -> bool:
        return not (self.words or self.names or self.negated)


def _may_differ(a: _Gap, b: _Gap, template: int, same_code: bool) -> bool:
    if a.is_blank or b.is_blank:
        return _may_be_extra(b if a.is_blank else a, template - same_code)
    if a.negated != b.negated or _types_differ(a, b):
        return False
    if not NAMING_NOUNS.issuperset(a.words + b.words) or len(a.words) != len(b.words):
        # A name that stands unquoted on one side, or opens a long sentence on both.
        return a.size == b.size == 1 and template >= (4 if a.names or b.names else 6 if a.leads else math.inf)
    members = [[name.rpartition(".")[2] for name in gap.names] for gap in (a, b)]
    if members[0] == members[1] and a.words == b.words:
        return True
    decides = a.is_literal or b.is_literal or {a.before, a.after} & DECIDING_NOUNS
    return not decides and template >= (3 if a.words else 2)


def _may_be_extra(extra: _Gap, template: int) -> bool:
    """At either end, one message may have been cut short or added to by a wrapper."""
    if (extra.leads or extra.trails) and template >= 3:
        return True
    if extra.negated or extra.is_literal or (extra.names and template < 2):
        return False
    return not extra.words or (len(extra.words) == 1 and template >= (2 if extra.leads else 5))


def _types_differ(a: _Gap, b: _Gap) -> bool:
    """A built-in type is part of the message, unlike the name of a variable or of the project's own class."""
    in_type_position = a.before in ("type", "of") or a.after == "object"
    return a.types != b.types and (bool(a.types and b.types) or in_type_position)
