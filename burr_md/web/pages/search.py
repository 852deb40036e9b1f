import re

from markupsafe import Markup

from burr_md.cards.filters import Filters
from burr_md.errors import BurrError, InputError
from burr_md.finding import Found, each_once
from burr_md.index.terms import terms
from burr_md.memory.kinds import kinds_named
from burr_md.recall.results import look_up
from burr_md.recall.search import Hit, as_hit
from burr_md.recall.snippets import highlights
from burr_md.store.notes.order import by_name
from burr_md.store.store import Store
from burr_md.web.view import View, Visit

_LIMIT, _DEEPEST = 30, 3000
_FILTERS = ("tag", "no_tag", "where", "since", "under", "links_to", "orphans", "words_only", "same")


def search(visit: Visit) -> View:
    """It is not logged as a search: each key pressed would count as one."""
    query, kind, archived = visit.text("q"), visit.text("kind"), bool(visit.text("archived"))
    chosen = {name: visit.text(name).strip() for name in _FILTERS}
    hits: list[Hit] = []
    cards: list[Found] = []
    refusal, wanted = None, min(visit.number("start"), _DEEPEST) + _LIMIT + 1
    is_listing = not query.strip() and any(chosen[name] for name in _FILTERS[:-2])
    try:
        if is_listing:
            cards = _passing(
                visit.nearest, _filters(visit.nearest, chosen), kinds_named(kind or None), archived
            )
        elif query.strip():
            results = look_up(
                visit.nearest,
                query,
                kind=kind or None,
                filters=_filters(visit.nearest, chosen),
                limit=wanted,
                include_archived=archived,
                words_only=bool(chosen["words_only"]),
                same=bool(chosen["same"]),
            )
            hits = list(map(as_hit, results))
    except BurrError as error:
        refusal = error
    total = len(hits or cards)
    start = visit.start(total, _LIMIT)
    hits, cards = hits[start : start + _LIMIT], cards[start : start + _LIMIT]
    words = {
        *terms(query if len(query) < 200 else ""),
        *(t for hit in hits for a, b in hit.highlights for t in terms(hit.snippet[a:b])),
    }

    def marked(text: str) -> Markup:
        pieces, at = [], 0
        for start, end in highlights(text, words) if "\n" not in query.strip() else ():
            pieces.append(Markup("{}<mark>{}</mark>").format(text[at:start], text[start:end]))
            at = end
        return Markup("").join([*pieces, text[at:]])

    values = {"query": query, "kind": kind, "archived": archived, "hits": hits, "cards": cards}
    values |= {"is_listing": is_listing, "start": start, "size": _LIMIT, "total": total}
    return View(
        "hits.html" if visit.text("part") else "search.html",
        {**values, "chosen": chosen, "marked": marked, "refusal": refusal},
    )


def _passing(nearest: Store, filters: Filters, kinds: set[str], archived: bool) -> list[Found]:
    """With no words to rank by, the notes that pass the filters go by title."""
    every = (Found(*source, note) for source in nearest.refresh_both() for note in filters.select(*source))
    shown = each_once(f for f in every if f.note.kind in kinds and (archived or not f.note.archived))
    return by_name(shown, lambda each: each.note.title)


def _filters(store: Store, chosen: dict[str, str]) -> Filters:
    """Commas part tags. Between fields they do so only before another `name=`, since a value may have one."""
    tags, no_tags = (re.findall(r"[^,\s][^,]*", chosen[name]) for name in ("tag", "no_tag"))
    fields = [each.partition("=") for each in re.split(r",(?=[^,=]+=)", chosen["where"]) if each]
    if not all(equals for _, equals, _ in fields):
        raise InputError("A field needs a value.", "Give it as in: `status=open`")
    since, under, links_to = (chosen[name] or None for name in ("since", "under", "links_to"))
    where = [(key, value) for key, _, value in fields]
    return Filters.of(store, tags, no_tags, where, since, under, links_to, bool(chosen["orphans"]))
