"""The order of hits. Each step takes a list and gives a list, so a later step overrules an earlier one."""

from collections.abc import Sequence
from itertools import accumulate, islice
from pathlib import Path
from typing import NamedTuple

from burr_md.finding import prevailing_copies
from burr_md.index.query import Query, understand
from burr_md.index.searcher import Searcher
from burr_md.recall.exact import VERBATIM_CHECKS, named_first, verbatim_first
from burr_md.recall.ranked import Accept, Ranked
from burr_md.recall.words import by_words, without_weak
from burr_md.store.layout.names import searchable
from burr_md.store.read.snapshot import Snapshot
from burr_md.store.read.tree import Note
from burr_md.store.store import Store


class Request(NamedTuple):
    text: str
    sources: Sequence[tuple[Store, Snapshot]]
    accept: Accept
    limit: int
    folder: Path  # where it is asked
    has_model: bool


def rank(searcher: Searcher, request: Request) -> tuple[Query, list[Ranked]]:
    text, sources, accept, limit, folder, has_model = request
    is_log, has_memory, phrase = "\n" in text.strip(), searcher.holds_errors(), searchable(text)
    if is_log or has_memory:
        # These are slow to import, and a store of cards has no need of them.
        from burr_md.memory.failures.statements import statements
        from burr_md.memory.scope import situation_of
        from burr_md.recall import failures

        seen, situation = statements(text), situation_of(folder, text)
    query = understand(searcher, failures.what_matters(text, seen) if is_log else text, pasted=is_log)

    ranked, further = by_words(searcher, query, accept, limit)
    compared: failures.Comparisons = {}
    if has_memory:
        # A playbook may yet rise from behind many cards.
        ranked += islice(further, 0 if phrase.isalnum() else VERBATIM_CHECKS)
        ranked = failures.without_vague_matches(ranked, query)
        compared = failures.compare(searcher, ranked, seen, accept)
    ranked = without_weak(ranked)
    if has_model and not is_log and not any(each.likeness.same for each in compared.values()):
        from burr_md.recall.blending import with_meaning

        ranked = with_meaning(ranked, text, sources, accept, limit)
    if has_memory:
        if any(each.found.note.kind != "card" for each in ranked) and failures.is_passing_run(text, seen):
            ranked = [each for each in ranked if each.found.note.kind == "card"]
        ranked = failures.weigh_by_record(ranked, compared, situation)
    if not phrase.isalnum():
        ranked = verbatim_first(ranked, further, phrase, limit)
    ranked = named_first(ranked, sources, text, accept)
    if has_memory:
        ranked = failures.same_failure_first(ranked, compared, situation)
        ranked = failures.playbooks_above_their_signals(ranked, compared)
        ranked = failures.with_likeness(ranked, compared)
    return query, ranked


def shown(ranked: list[Ranked], limit: int, sources: Sequence[tuple[Store, Snapshot]]) -> list[Ranked]:
    """The first few, with one copy of a shared playbook, and a superseded one behind its successor.

    A note that was put first scores as high as any below.
    """
    firsts: dict[Note, Ranked] = {}
    prevailing = prevailing_copies(each.found for each in ranked)
    for each in ranked:
        found = prevailing[each.found.note]
        if found.note.kind == "playbook" and len(firsts) < limit:
            from burr_md.memory.trust import successor_of

            successor = successor_of(found, sources)
            firsts.setdefault(successor.note, each._replace(found=successor))
        firsts.setdefault(found.note, each._replace(found=found))
    kept = list(firsts.values())[:limit]
    scores = list(accumulate((each.score for each in reversed(kept)), max))
    return [each._replace(score=scores.pop()) for each in kept]
