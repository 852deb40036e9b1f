import json
import re
from dataclasses import dataclass
from itertools import islice

from markupsafe import Markup, escape
from starlette.exceptions import HTTPException
from starlette.responses import RedirectResponse, Response

from burr_md.cards import outlines
from burr_md.changes.log import id_today
from burr_md.errors import UnknownError
from burr_md.finding import Found
from burr_md.store.layout.names import CONFIG
from burr_md.store.links.graph import links_to
from burr_md.store.links.resolve import Resolver
from burr_md.store.read.properties import fields_of, tags_of
from burr_md.store.read.tree import Note
from burr_md.web.markup import IMAGES, rendered, with_links
from burr_md.web.view import View, Visit, url

_AT_ONCE = 200
_VALUE = 2000  # characters of a field's value
_LABEL = 60  # a longer value is prose, which no other card will have


@dataclass(frozen=True)
class Branch:
    """Some of a card's children: those from `start`, of `total`."""

    parent: Note
    start: int
    total: int
    cards: list[Note]
    size: int = _AT_ONCE


def card(visit: Visit) -> View | Response:
    try:
        found = _named(visit)
    except UnknownError:
        if moved_to := id_today(visit.store, visit.part("id")):
            return RedirectResponse(
                f"{url('cards', visit.store.name, moved_to)}?{visit.request.url.query}".rstrip("?")
            )
        raise
    store, snapshot, note = found
    archived = bool(visit.text("archived")) or note.archived
    values = {"store": store, "note": note, "archived": archived, "branches": _opened(visit, found, archived)}
    values |= {"below": _branch(note, _children(note, archived), 0), "path": outlines.file_of(found)}
    values |= {
        "body": rendered(found),
        "tags": tags_of(snapshot.catalog, note.blob),
        "fields": _fields(found),
    }
    return View("card.html", {**values, "backlinks": backlinks_of(found)})


def backlinks_of(found: Found) -> list[Note]:
    rows = links_to(Resolver(found.snapshot), [found.note]) if found.note.id else ()
    return list(filter(None, map(found.snapshot.tree.at, dict.fromkeys(row.source for row, _ in rows))))


def _fields(found: Found) -> dict[str, list[Markup]]:
    """A value leads where its link does or, if it has none, to the cards that have the same."""

    def shown(key: str, value: object) -> Markup:
        if not isinstance(value, str):
            return Markup("<code>{}</code>").format(json.dumps(value, ensure_ascii=False)[:_VALUE])
        if len(value) > _VALUE:
            return Markup("{}…").format(value[:_VALUE])
        if len(value) > _LABEL:
            return with_links(found, value) or escape(value)
        return with_links(found, value) or Markup('<a href="{}">{}</a>').format(
            url("search", where=f"{key}={value}"), value
        )

    fields = islice(fields_of(found.snapshot.catalog, found.note.blob).items(), _AT_ONCE)
    listed = {key: value[:50] if isinstance(value, list) else [value] for key, value in fields}
    return {key: [shown(key, item) for item in items if item] for key, items in listed.items() if any(items)}


def _opened(visit: Visit, found: Found, archived: bool) -> dict[str, Branch]:
    """The branches that lead to the card, and those that a page which is being refreshed has `open`."""
    tree, branches = found.snapshot.tree, {}
    for each in visit.request.query_params.getlist("open")[:_AT_ONCE]:
        if (asked := re.fullmatch(r"(.*)/(\d{1,7})/(\d{1,4})", each)) and (parent := tree.with_id(asked[1])):
            cards = _children(parent, archived)
            start = int(asked[2]) if int(asked[2]) < len(cards) else 0
            branches[parent.id] = _branch(parent, cards, start, -(-int(asked[3]) // _AT_ONCE) or 1)
    trail = [*found.note.ancestors(), found.note] if found.note.id else []
    for parent, child in zip([tree.root, *trail], [*trail, None], strict=True):
        if parent.id not in branches or (child and child not in branches[parent.id].cards):
            cards = _children(parent, archived)
            branches[parent.id] = _branch(
                parent, cards, cards.index(child) // _AT_ONCE * _AT_ONCE if child else 0
            )
    return branches


def branch(visit: Visit) -> View:
    found, archived = _named(visit), bool(visit.text("archived"))
    part = _branch(found.note, _children(found.note, archived), visit.number("start"))
    return View(
        "branch.html",
        {"store": found.store, "branch": part, "archived": archived, "side": visit.text("side")},
    )


def attachment(visit: Visit) -> Response:
    """Only a file that the store tracks, which rules out links and `..`. What is no picture is only downloaded."""
    path, snapshot = visit.part("path"), visit.store.refresh(quiet=True)
    if path not in snapshot.files or path == CONFIG:
        raise HTTPException(404, "The store has no such file.")
    headers = {"Content-Security-Policy": "sandbox; default-src 'none'; style-src 'unsafe-inline'"}
    if image := IMAGES.get(path.rpartition(".")[2].lower()):
        return Response(snapshot.read(path), headers=headers, media_type=f"image/{image}")
    headers["Content-Disposition"] = "attachment"
    return Response(snapshot.read(path), headers=headers, media_type="application/octet-stream")


def _named(visit: Visit) -> Found:
    found = outlines.locate(visit.store, visit.part("id") or None)
    if found.note.kind != "card":
        raise HTTPException(404, f"That is a {found.note.kind}, and no card.")
    return found


def _children(parent: Note, archived: bool) -> list[Note]:
    return outlines.visible_children(parent, outlines.showing(archived))


def _branch(parent: Note, cards: list[Note], start: int, parts: int = 1) -> Branch:
    return Branch(parent, start, len(cards), cards[start : start + parts * _AT_ONCE])
