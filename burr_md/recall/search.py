"""Search: cards and debugging memory of both stores, ranked together."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from burr_md.cards.filters import Filters, Pairs, Texts
from burr_md.recall.results import Result, check_query, look_up, note_search
from burr_md.store.read.lookup import breadcrumb
from burr_md.store.store import Store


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
    check_query(query, limit)
    filters = Filters.of(store, tags, no_tags, where, since, under, links_to, orphans)
    results = look_up(
        store,
        query,
        kind=kind,
        filters=filters,
        limit=limit,
        include_archived=include_archived,
        words_only=words_only,
        same=same,
    )
    note_search(store, results)
    return list(map(as_hit, results))


def as_hit(result: Result) -> Hit:
    ranked, snippet, record, trust = result
    store, _, note = ranked.found
    more: dict[str, Any] = (
        {"cause": record.cause, "fix": record.fix, **trust._asdict()} if record and trust else {}
    )
    if ranked.likeness:
        more |= {"matched": ranked.likeness.matched, "differing": ranked.likeness.differing}
    return Hit(
        id=note.id,
        kind=note.kind,
        store=store.name,
        title=note.title,
        path=result.path,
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
