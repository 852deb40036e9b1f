"""Search: cards and debugging memory of both stores, ranked together."""

from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

from burr_md.cards.filters import Filters, Pairs, Texts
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
from burr_md.recall.snippets import best_snippet, passage_snippet
from burr_md.store.layout.names import searchable
from burr_md.store.read.lookup import breadcrumb
from burr_md.store.store import Store, retrying
from burr_md.text.dates import timestamp
from burr_md.text.encoding import well_formed

QUERY_LIMIT = 1024 * 1024


@dataclass(frozen=True)
class Hit:
    """`confident` means that this note records the same failure as the query.

    `by_meaning` means that the model found it, and it has few of the query's words or none.
    Playbooks and lessons have `cause` and `fix`, and the signs of trust from `created` to `outdated`.
    `matched` and `differing` pair a line of the saved error with one of the query.
    `line` is where `snippet` stands in the file, and `highlights` are the spans of it that matched.
    """

    id: str
    kind: str
    store: str
    title: str
    path: Path
    score: float
    confident: bool
    snippet: str
    line: int
    highlights: tuple[tuple[int, int], ...]
    breadcrumb: str
    archived: bool
    cause: str | None = None
    fix: str | None = None
    by_meaning: bool = False
    created: str | None = None
    confidence: float | None = None
    worked: int = 0
    failed: int = 0
    proof: str | None = None
    outdated: tuple[str, ...] = ()
    matched: tuple[tuple[str, str], ...] = ()
    differing: tuple[tuple[str, str], ...] = ()


def search(
    store: Store,
    query: str,
    *,
    kind: str | None = None,
    under: str | None = None,
    limit: int = 10,
    include_archived: bool = False,
    tags: Texts = (),
    no_tags: Texts = (),
    where: Pairs = (),
    since: str | None = None,
    links_to: str | None = None,
    orphans: bool = False,
    words_only: bool = False,
    same: bool = False,
) -> list[Hit]:
    """The notes that best answer `query`, which is literal text: one word, or a whole pasted log.

    `words_only` leaves out the model, if one is installed. `same` gives only the hits that are `confident`.
    """
    _check(query, limit)
    filters = Filters.of(store, tags, no_tags, where, since, under, links_to, orphans)
    hits = look_up(
        store,
        query,
        kind=kind,
        filters=filters,
        limit=limit,
        include_archived=include_archived,
        words_only=words_only,
        same=same,
    )
    if hits and hits[0].kind in ("knowledge", "tool-strategy"):
        from burr_md.memory.evidence import day_here, note_use

        with suppress(OSError):  # being found keeps a lesson from going stale
            note_use(store, hits[0].id, "shown", day_here(store, "search", timestamp()))
    usage.record(store, "search", outcome="miss" if not hits else "confident" if hits[0].confident else "hit")
    return hits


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
) -> list[Hit]:
    """A search that leaves no record."""
    _check(query, limit)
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
        return [_hit(each, set(), phrase) for each in best(ranked)]
    has_model = not (words_only or same) and store.model_folder.exists()
    request = Request(query, sources, accept, limit, store.opened_from, has_model)
    understood, ranked = with_searcher(sources, lambda index: rank(index, request))
    ranked = best(ranked)
    for typed, meant in understood.corrections.items() if ranked else ():
        notify(f'Nothing has "{typed}", so this is for "{meant}".')
    terms = {form for word in understood.words for form in word.forms}
    return [_hit(each, terms, phrase) for each in ranked]


def _check(query: str, limit: int) -> None:
    if not query.strip():
        raise InputError("The query is empty.", "Give some words, or pipe in an error: burr search -")
    if len(query) > QUERY_LIMIT:
        raise InputError(
            "A query may be 1 MB at most.", "Paste only the end of the log, as with `tail -n 300`."
        )
    if limit < 1:
        raise InputError("The limit must be at least 1.", "Leave it out for the best few.")


def _hit(ranked: Ranked, terms: set[str], phrase: str) -> Hit:
    store, snapshot, note = ranked.found
    if ranked.passage:
        snippet = passage_snippet(snapshot.text(note), *ranked.passage, terms)
    else:
        snippet = best_snippet(
            snapshot.text(note), snapshot.body(note), terms, phrase, fields=note.kind == "card"
        )
    more: dict[str, Any] = {}
    if note.kind not in ("card", "signal"):
        from burr_md.memory.records import record_of
        from burr_md.memory.trust import trust_in

        record = record_of(ranked.found)
        more = {"cause": record.cause, "fix": record.fix, **trust_in(ranked.found, record)._asdict()}
    if ranked.likeness:
        more |= {"matched": ranked.likeness.matched, "differing": ranked.likeness.differing}
    return Hit(
        id=note.id,
        kind=note.kind,
        store=store.name,
        title=note.title,
        path=store.file(note.key),
        score=round(ranked.score, 3),
        confident=ranked.confident,
        snippet=snippet.text,
        line=snippet.line,
        highlights=snippet.highlights,
        breadcrumb=breadcrumb(note),
        archived=note.archived,
        by_meaning=ranked.by_meaning,
        **more,
    )
