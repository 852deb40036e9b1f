"""The order of hits: by words, then by how exactly a note has the query, then by whether it is the same failure."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import TYPE_CHECKING, NamedTuple

from burr_md.finding import Found, prevailing_copies
from burr_md.index.query import Query, understand
from burr_md.index.searcher import Searcher
from burr_md.index.terms import fold
from burr_md.memory.scope import Situation, standing
from burr_md.store.read.tree import Note
from burr_md.text.wording import one_line

if TYPE_CHECKING:
    from burr_md.memory.failures.key_lines import Statement

Accept = Callable[[Found], bool]

_CONSIDERED = 100
_VERBATIM_CHECKS = 400
_WEAKEST = 0.15  # of the best score: below it, a hit that lacks some of the words is noise
_COMPARED = 12
_KEY_LINES = 3
_KIND_LEAD = {"playbook": 4, "signal": 0}  # lessons come between


class Ranked(NamedTuple):
    found: Found
    score: float
    complete: bool  # it has every word of the query
    confident: bool = False


def rank(
    searcher: Searcher, text: str, accept: Accept, limit: int, situation: Situation
) -> tuple[Query, list[Ranked]]:
    is_log = "\n" in text.strip()
    seen = _statements(text) if is_log or searcher.holds_errors() else []
    query = understand(searcher, _what_matters(text, seen) if is_log else text, pasted=is_log)
    ranked, further = _by_words(searcher, query, accept, limit)
    if not (phrase := phrase_of(text)).isalnum():
        if searcher.holds_errors():  # a playbook may yet rise from behind many cards
            ranked += islice(further, _VERBATIM_CHECKS)
        ranked = _lift_verbatim(ranked, further, phrase, limit)
    if searcher.holds_errors():
        ranked = _lift_failures(searcher, ranked, seen, accept, situation)
    firsts: dict[Note, Ranked] = {}
    prevailing = prevailing_copies(each.found for each in ranked)
    for each in ranked:
        if each.complete or each.confident or each.score >= ranked[0].score * _WEAKEST:
            found = prevailing[each.found.note]
            firsts.setdefault(found.note, each._replace(found=found))
        if len(firsts) == limit:
            break
    return query, list(firsts.values())


def lift_named(ranked: list[Ranked], named: Iterable[Found], limit: int) -> list[Ranked]:
    """A note that the query names goes above all that only have its words, but not above the same failure."""
    by_note = {each.found.note: each for each in ranked}
    lead = max((each.score for each in ranked if not each.confident), default=1.0)
    wanted = prevailing_copies(named).values()
    for found in {found.note: found for found in wanted}.values():
        earlier = by_note.get(found.note) or Ranked(found, 0.0, complete=True)
        by_note[found.note] = (
            earlier if earlier.confident else earlier._replace(score=lead + earlier.score + 1)
        )
    if not wanted:
        return ranked
    return sorted(_sorted(by_note.values()), key=lambda each: not each.confident)[:limit]


def phrase_of(text: str) -> str:
    return fold(one_line(text))


def verbatim(found: Found, phrase: str) -> int:
    """2 if the note's title is the query, 1 if the note holds it, else 0."""
    title = phrase_of(found.note.title)
    if phrase in title:
        return 1 + (phrase == title)
    return int(phrase in phrase_of(found.snapshot.text(found.note)))


def _statements(text: str) -> list["Statement"]:
    from burr_md.memory.failures.key_lines import statements

    return statements(text)


def _what_matters(log: str, seen: Sequence["Statement"]) -> str:
    from burr_md.memory.failures.key_lines import TROUBLED

    if not seen or seen[0].weight < TROUBLED:
        return log
    return "\n".join(
        each.message.searchable() for each in seen[:_KEY_LINES] if each.weight >= seen[0].weight / 2
    )


def _by_words(
    searcher: Searcher, query: Query, accept: Accept, limit: int
) -> tuple[list[Ranked], Iterator[Ranked]]:
    """The best by BM25, raised for having more of the words; and on demand, further ones that have all the words."""
    total, size = sum(word.weight for word in query.words), len(query.words)

    def worth(matched: int) -> float:
        return 0.5 + 0.5 * sum(word.weight for n, word in enumerate(query.words) if matched >> n & 1) / total

    candidates = iter(searcher.rank(query.words, worth=worth))
    telling = sum(1 << n for n, word in enumerate(query.words) if not word.vague) or -1

    def having(needed: int) -> Iterator[list[Ranked]]:
        for score, document, matched in candidates:
            if (words := matched.bit_count()) >= needed:
                yield [
                    Ranked(found, score, words == size)
                    for found in searcher.found(document)
                    if (matched & telling or found.note.kind == "card") and accept(found)
                ]

    best: list[Ranked] = []
    for twins in having(min(2, size) if query.pasted else 1):
        best += twins
        if len(best) >= max(_CONSIDERED, 3 * limit):
            break
    return _sorted(best), chain.from_iterable(having(size))


def _lift_verbatim(ranked: list[Ranked], further: Iterable[Ranked], phrase: str, limit: int) -> list[Ranked]:
    complete = islice((each for each in chain(ranked, further) if each.complete), _VERBATIM_CHECKS)
    worths = ((each, verbatim(each.found, phrase)) for each in complete)
    lifted = {
        each.found.note: each._replace(score=each.score + ranked[0].score * worth)
        for each, worth in islice((pair for pair in worths if pair[1]), limit * 2)
    }
    return _sorted(({each.found.note: each for each in ranked} | lifted).values())


def _lift_failures(
    searcher: Searcher,
    ranked: list[Ranked],
    seen: Sequence["Statement"],
    accept: Accept,
    situation: Situation,
) -> list[Ranked]:
    """The same failure goes above all else; a fix above an open signal; this repository's above another's."""
    from burr_md.memory.failures.comparing import likeness
    from burr_md.memory.failures.key_lines import statements
    from burr_md.memory.matching import compare_with_memory

    leading = islice((each.found for each in ranked if each.found.note.kind != "card"), _COMPARED)
    compared = compare_with_memory(searcher, seen, accept, leading)
    by_note = {each.found.note: each for each in ranked}
    best = ranked[0].score if ranked else 1.0
    for note, (found, _, (same, closeness)) in compared.items():
        worth = standing(found, situation)
        if same:
            score = best * (3 + _KIND_LEAD.get(note.kind, 2) + closeness * worth)
            by_note[note] = Ranked(found, score, complete=True, confident=True)
        elif each := by_note.get(note):
            by_note[note] = each._replace(score=each.score * (1 + closeness**2) * worth)

    # Found by words, a signal may outscore the playbook that answers it.
    signals, playbooks = (
        [c for c in compared.values() if c.found.note.kind == kind] for kind in ("signal", "playbook")
    )
    for signal in (each for each in signals if each.found.note in by_note and not each.likeness.same):
        open_one, lines = by_note[signal.found.note], statements(signal.record.failure)[:1]
        for found, record, _ in playbooks:
            below = found.note not in by_note or by_note[found.note].score <= open_one.score
            if below and likeness(statements(record.failure), lines).same:
                by_note[found.note] = open_one._replace(found=found, score=open_one.score * 1.01)
    return _sorted(by_note.values())


def _sorted(ranked: Iterable[Ranked]) -> list[Ranked]:
    return sorted(ranked, key=lambda each: (-each.score, each.found.store.is_home, each.found.note.id))
