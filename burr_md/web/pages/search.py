from markupsafe import Markup

from burr_md.errors import BurrError
from burr_md.index.terms import terms
from burr_md.recall.search import Hit, look_up
from burr_md.recall.snippets import highlights
from burr_md.web.view import View, Visit

_LIMIT = 30


def search(visit: Visit) -> View:
    """It is not logged as a search: each key pressed would count as one."""
    query, kind, archived = visit.text("q"), visit.text("kind"), bool(visit.text("archived"))
    hits: list[Hit] = []
    refusal = None
    try:
        if query.strip():
            hits = look_up(visit.nearest, query, kind=kind or None, limit=_LIMIT, include_archived=archived)
    except BurrError as error:
        refusal = error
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

    values = {"query": query, "kind": kind, "archived": archived, "hits": hits, "limit": _LIMIT}
    return View(
        "hits.html" if visit.text("part") else "search.html", {**values, "marked": marked, "refusal": refusal}
    )
