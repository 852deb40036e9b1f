from dataclasses import dataclass

from starlette.exceptions import HTTPException
from starlette.responses import Response

from burr_md.cards import reading
from burr_md.finding import Found
from burr_md.store.layout.names import CONFIG
from burr_md.store.read.tree import Note
from burr_md.web.markup import IMAGES, rendered
from burr_md.web.view import View, Visit

_AT_ONCE = 200


@dataclass(frozen=True)
class Branch:
    """Some of a card's children: those from `start`, of `total`."""

    parent: Note
    start: int
    total: int
    cards: list[Note]
    size: int = _AT_ONCE


def card(visit: Visit) -> View:
    found = _named(visit)
    note = found.note
    trail = [*note.ancestors(), note] if note.id else []
    archived = bool(visit.text("archived")) or note.archived
    branches = {}
    for parent, child in zip([found.snapshot.tree.root, *trail], [*trail, None], strict=True):
        cards = _children(parent, archived)
        branches[parent.id] = _branch(
            parent, cards, cards.index(child) // _AT_ONCE * _AT_ONCE if child else 0
        )
    values = {"store": found.store, "note": note, "branches": branches, "archived": archived}
    return View("card.html", {**values, "body": rendered(found), "path": reading.file_of(found)})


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
    found = reading.locate(visit.store, visit.part("id") or None)
    if found.note.kind != "card":
        raise HTTPException(404, f"That is a {found.note.kind}, and no card.")
    return found


def _children(parent: Note, archived: bool) -> list[Note]:
    return reading.visible_children(parent, reading.showing(archived))


def _branch(parent: Note, cards: list[Note], start: int) -> Branch:
    return Branch(parent, start, len(cards), cards[start : start + _AT_ONCE])
