"""One search over cards and debugging memory.

`search.py` makes the API's dataclasses, which are slow to import, from the results.
"""

from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from burr_md.cards.filters import Filters
from burr_md.errors import InputError
from burr_md.finding import Found
from burr_md.index.searcher import with_searcher
from burr_md.index.terms import tokens
from burr_md.memory import usage
from burr_md.memory.kinds import kinds_named
from burr_md.notices import notify
from burr_md.recall.exact import named_first, verbatim
from burr_md.recall.ranked import Ranked
from burr_md.recall.ranking import Request, rank, shown
from burr_md.recall.snippets import Snippet, best_snippet, passage_snippet
from burr_md.store.layout.names import searchable
from burr_md.store.store import Store, retrying
from burr_md.text.dates import timestamp
from burr_md.text.encoding import well_formed

if TYPE_CHECKING:
    from burr_md.memory.records import Record
    from burr_md.memory.trust import Trust

QUERY_LIMIT = 1024 * 1024


class Result(NamedTuple):
    """Playbooks and lessons have a `record` and signs of `trust`."""

    ranked: Ranked
    snippet: Snippet
    record: "Record | None" = None
    trust: "Trust | None" = None

    @property
    def path(self) -> Path:
        return self.ranked.found.store.file(self.ranked.found.note.key)


@retrying
def look_up(
    store: Store,
    query: str,
    *,
    kind: str | None,
    filters: Filters | None = None,
    limit: int,
    include_archived: bool,
    words_only: bool = False,
    same: bool = False,
) -> list[Result]:
    """A search that leaves no record."""
    check_query(query, limit)
    kinds = kinds_named(kind)
    sources = store.refresh_both()
    filters = filters or Filters.of(store)
    passing = (
        None if filters.is_only_about_place else {note for each in sources for note in filters.select(*each)}
    )

    def accept(found: Found) -> bool:
        note = found.note
        if note.kind not in kinds or not (filters.has_place(note) if passing is None else note in passing):
            return False
        return include_archived or not note.archived

    def best(ranked: list[Ranked]) -> list[Ranked]:
        return shown([each for each in ranked if each.confident or not same], limit, sources)

    query = well_formed(query)
    phrase = searchable(query)
    if not tokens(query):  # such as `=>`, which no index term covers
        every = (Found(each, seen, note) for each, seen in sources for note in seen.tree.filed())
        holding = (found for found in every if accept(found) and verbatim(found, phrase))
        ranked = named_first([Ranked(found, 1.0) for found in islice(holding, limit)], sources, query, accept)
        return [_result(each, set(), phrase) for each in best(ranked)]
    has_model = not (words_only or same) and store.model_folder.exists()
    request = Request(query, sources, accept, limit, store.opened_from, has_model)
    understood, ranked = with_searcher(sources, lambda index: rank(index, request))
    ranked = best(ranked)
    for typed, meant in understood.corrections.items() if ranked else ():
        notify(f'Nothing has "{typed}", so this is for "{meant}".')
    terms = {form for word in understood.words for form in word.forms}
    return [_result(each, terms, phrase) for each in ranked]


def check_query(query: str, limit: int) -> None:
    if not query.strip():
        raise InputError("The query is empty.", "Give some words, or pipe in an error: burr search -")
    if len(query) > QUERY_LIMIT:
        raise InputError(
            "A query may be 1 MB at most.", "Paste only the end of the log, as with `tail -n 300`."
        )
    if limit < 1:
        raise InputError("The limit must be at least 1.", "Leave it out for the best few.")


def _result(ranked: Ranked, terms: set[str], phrase: str) -> Result:
    _, snapshot, note = ranked.found
    if ranked.passage:
        snippet = passage_snippet(snapshot.text(note), *ranked.passage, terms)
    else:
        snippet = best_snippet(
            snapshot.text(note), snapshot.body(note), terms, phrase, fields=note.kind == "card"
        )
    if note.kind in ("card", "signal"):
        return Result(ranked, snippet)
    from burr_md.memory.records import record_of
    from burr_md.memory.trust import trust_in

    return Result(ranked, snippet, record := record_of(ranked.found), trust_in(ranked.found, record))


def note_search(store: Store, results: list[Result]) -> None:
    """Record that a search was made, and how it ended."""
    best = results[0].ranked if results else None
    if best and best.found.note.kind in ("knowledge", "tool-strategy"):
        from burr_md.memory.evidence import day_here, note_use

        with suppress(OSError):  # being found keeps a lesson from going stale
            note_use(store, best.found.note.id, "shown", day_here(store, "search", timestamp()))
    usage.record(store, "search", outcome="miss" if not best else "confident" if best.confident else "hit")
