"""Search: cards and debugging memory of both stores, ranked together."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from burr_md.errors import BurrError
from burr_md.index.searcher import Candidate, Searcher, with_searcher
from burr_md.index.terms import fold, tokens
from burr_md.notices import notify
from burr_md.recall.query import Query, understand
from burr_md.recall.snippets import best_snippet
from burr_md.store.lookup import Found, breadcrumb, find_note
from burr_md.store.notes.names import FOLDERS
from burr_md.store.store import Store, retrying
from burr_md.text.encoding import well_formed
from burr_md.text.wording import one_line

QUERY_LIMIT = 1024 * 1024

_LESSONS = {"knowledge", "tool-strategy"}
_KINDS = {**{kind: {kind} for kind in FOLDERS.values()}, "lesson": _LESSONS}
_VERBATIM_CHECKS = 400
_WEAKEST = 0.15  # of the best score: below it, a hit that lacks some of the words is noise

Accept = Callable[[Found], bool]


@dataclass(frozen=True)
class Hit:
    """`confident` means that this note records the same failure as the query. Playbooks have `cause` and `fix`.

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


@retrying
def search(
    store: Store,
    query: str,
    *,
    kind: str | None = None,
    under: str | None = None,
    limit: int = 10,
    include_archived: bool = False,
) -> list[Hit]:
    """The notes that best answer `query`, which is literal text: one word, or a whole pasted log."""
    _check(query, limit)
    kinds = _kinds(kind)
    sources = [(each, each.refresh()) for each in store.both()]
    top = find_note(store, under).note if under is not None else None

    def accept(found: Found) -> bool:
        note = found.note
        if note.kind not in kinds or (top and top.id not in (step.id for step in (note, *note.ancestors()))):
            return False
        return include_archived or not (note.archived or (note.path or "").startswith("archive/"))

    query = well_formed(query)
    phrase = fold(one_line(query))
    if not tokens(query):  # such as `=>`, which no index term covers
        every = (Found(each, seen, note) for each, seen in sources for note in seen.tree.by_path.values())
        holding = (found for found in every if accept(found) and _verbatim(found, phrase))
        return [_hit(found, 1.0, set(), phrase) for found in islice(holding, limit)]

    def work(searcher: Searcher) -> tuple[Query, list[Candidate]]:
        understood = understand(searcher, query)
        return understood, _rank(searcher, understood, phrase, accept, limit)

    understood, ranked = with_searcher(sources, work)
    terms = {form for word in understood.words for form in word.forms}
    hits = [_hit(found, score, terms, phrase) for found, score, _ in ranked]
    for typed, meant in understood.corrections.items() if hits else ():
        notify(f'Nothing has "{typed}", so this is for "{meant}".')
    return hits


def _check(query: str, limit: int) -> None:
    if not query.strip():
        raise BurrError("The query is empty.", "Give some words, or pipe in an error: burr search -")
    if len(query) > QUERY_LIMIT:
        raise BurrError(
            "A query may be 1 MB at most.", "Paste only the end of the log, as with `tail -n 300`."
        )
    if limit < 1:
        raise BurrError("The limit must be at least 1.", "Leave it out for the best 10.")


def _kinds(kind: str | None) -> set[str]:
    if kind is None:
        return _KINDS.keys() - {"candidate"}
    name = kind.strip().lower()
    if found := _KINDS.get(name) or _KINDS.get(name.removesuffix("s")):
        return found
    raise BurrError(f"There is no kind {kind}.", f"Choose from {', '.join(_KINDS)}.")


def _rank(searcher: Searcher, query: Query, phrase: str, accept: Accept, limit: int) -> list[Candidate]:
    """By BM25, raised for having more of the words, and above all for holding the query as it was typed."""
    needed = min(2, len(query.words)) if query.pasted else 1
    ranked = [
        candidate._replace(score=candidate.score * (0.5 + 0.5 * count / len(query.words)))
        for candidate in searcher.rank(query.words)
        if (count := candidate.matched.bit_count()) >= needed and accept(candidate.found)
    ]
    ranked.sort(key=_best_first)
    whole = (1 << len(query.words)) - 1
    if ranked and not phrase.isalnum():
        ranked = _lift_verbatim(ranked, whole, phrase, limit)
    return [each for each in ranked if each.matched == whole or each.score >= ranked[0].score * _WEAKEST][
        :limit
    ]


def _lift_verbatim(ranked: Sequence[Candidate], whole: int, phrase: str, limit: int) -> list[Candidate]:
    complete = islice((each for each in ranked if each.matched == whole), _VERBATIM_CHECKS)
    worths = ((each.found.note, _verbatim(each.found, phrase)) for each in complete)
    lifted = dict(islice((pair for pair in worths if pair[1]), limit * 2))
    best = ranked[0].score
    return _sorted(each._replace(score=each.score + best * lifted.get(each.found.note, 0)) for each in ranked)


def _verbatim(found: Found, phrase: str) -> int:
    """2 if the note's title is the query, 1 if the note holds it, else 0."""
    title = fold(one_line(found.note.title))
    if phrase in title:
        return 1 + (phrase == title)
    return int(phrase in fold(one_line(found.snapshot.text(found.note))))


def _best_first(candidate: Candidate) -> tuple[float, bool, str]:
    return -candidate.score, candidate.found.store.is_home, candidate.found.note.id


def _sorted(candidates: Iterable[Candidate]) -> list[Candidate]:
    return sorted(candidates, key=_best_first)


def _hit(found: Found, score: float, terms: set[str], phrase: str) -> Hit:
    from burr_md.memory.records import read_record

    store, snapshot, note = found
    document = snapshot.document(note)
    snippet = best_snippet(document.text, document.body, terms, phrase)
    record = read_record(document, note.title) if note.kind == "playbook" else None
    return Hit(
        id=note.id,
        kind=note.kind,
        store=store.name,
        title=note.title,
        path=store.root / (note.path or ""),
        score=round(score, 3),
        confident=False,
        snippet=snippet.text,
        line=snippet.line,
        highlights=snippet.highlights,
        breadcrumb=breadcrumb(note),
        archived=note.archived,
        cause=record.cause if record else None,
        fix=record.fix if record else None,
    )
