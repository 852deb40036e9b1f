"""Cards as JSON for a model, a page at a time, and which of their text it has been given."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path

from burr_md.cards.links import Backlink
from burr_md.cards.reading import Card
from burr_md.errors import InputError

_WHOLE = 40_000  # characters; hosts refuse much more in one result
_PAGE = 30_000  # bytes, which track tokens better than characters do
_BACKLINKS = 30

Shown = dict[str, object]


class Pages:
    """An offset counts the characters of a card's body, and after those its children."""

    def __init__(self) -> None:
        self._given: dict[tuple[Path, str], str] = {}

    def page(self, root: Path, top: Card, offset: int = 0, backlinks: Sequence[Backlink] = ()) -> str:
        end = len(top.body) + len(top.children)
        if offset and not 0 < offset < end:
            raise InputError(
                f"`offset` is outside the card, which ends at {end}.", "Leave it out to start again."
            )
        linking = list({link.id: {"id": link.id, "title": link.title} for link in backlinks}.values())
        head = _facts(top) | {
            "path": top.path and str(top.path),
            "backlinks": linking[:_BACKLINKS],
            "more_backlinks": len(linking[_BACKLINKS:]),
        }
        if not offset and len(whole := _json(head | _subtree(top, bodies=True))) <= _WHOLE:
            for card in _with_descendants(top):
                self.remember(root, card, card.body)
            return whole

        body = top.body[offset : offset + _PAGE]
        while _size(body) > _PAGE:
            body = body[: len(body) * 3 // 4]
        reached, children = offset + len(body), []
        if reached >= len(top.body):
            children = list(_fitting(top.children[reached - len(top.body) :], _PAGE - _size(body)))
            reached += len(children)
        if (given := self.given(root, top) or "") != top.body:
            self.remember(root, top, given[:offset] + body if offset <= len(given) else given)
        notes = [
            "The children's bodies are left out, for room." if children else "",
            f"This is a part. For the next, read it again with offset {reached}." if reached < end else "",
        ]
        rest = {"next_offset": reached if reached < end else 0, "note": " ".join(filter(None, notes))}
        return _json(head | {"body": body, "children": children} | rest)

    def given(self, root: Path, card: Card) -> str | None:
        """In a store used in place, a move changes the id. The title is then what is left to go by."""
        return self._given.get((root, card.id), self._given.get((root, card.title)))

    def remember(self, root: Path, card: Card, body: str) -> None:
        self._given[root, card.id] = self._given[root, card.title] = body


def _with_descendants(top: Card) -> list[Card]:
    cards = [top]
    for card in cards:
        cards += card.children
    return cards


def _fitting(children: Sequence[Card], room: int) -> Iterator[Shown]:
    for number, child in enumerate(children):
        if _size(shown := _subtree(child, bodies=False)) > _PAGE:
            shown = _present(_facts(child) | {"children_left_out": len(child.children)})
        if (room := room - _size(shown)) < 0 and number:
            return
        yield shown


def _facts(card: Card) -> Shown:
    facts = {"id": card.id, "title": card.title, "pinned": card.pinned, "archived": card.archived}
    return facts | {"version": card.id and card.version, "tags": card.tags, "fields": card.fields}


def _subtree(card: Card, *, bodies: bool) -> Shown:
    children = [_subtree(child, bodies=bodies) for child in card.children]
    return _present(_facts(card) | {"body": card.body if bodies else "", "children": children})


def _present(shown: Shown) -> Shown:
    return {key: value for key, value in shown.items() if value}


def _json(shown: Shown) -> str:
    return json.dumps(_present(shown), ensure_ascii=False, separators=(",", ":"))


def _size(value: object) -> int:
    return len(json.dumps(value, ensure_ascii=False).encode(errors="replace"))
