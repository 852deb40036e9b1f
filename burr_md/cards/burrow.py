"""Burrow's `cards.json`: reading any version of it, and writing version 2."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from burr_md.cards.outlines import Showing, fold
from burr_md.errors import BurrError
from burr_md.settings import truth
from burr_md.store.layout.disk import read_file
from burr_md.store.layout.names import usable_id
from burr_md.store.read.snapshot import Snapshot
from burr_md.store.read.tree import Note
from burr_md.store.store import Store, retrying
from burr_md.text import dates
from burr_md.text.json_file import parse_json
from burr_md.text.wording import quoted

_FILE_LIMIT = 512 * 1024 * 1024  # Node has no longer string, so Burrow cannot have written more


@dataclass(frozen=True)
class BurrowCard:
    id: str
    title: str
    created: str | None
    archived: bool
    pinned: bool
    body: str
    children: list["BurrowCard"] = field(default_factory=list)


def read_cards(path: Path) -> list[BurrowCard]:
    """The whole file, checked before any of it is used."""

    def malformed(problem: str) -> BurrError:
        return BurrError(f"{path}: {problem}.", "Correct the file and import it again. Nothing was imported.")

    top = _lower_keys(parse_json(read_file(path, _FILE_LIMIT), str(path)))
    if not isinstance(top, dict) or not isinstance(top.get("cards", top.get("items")), list):
        raise malformed('this is not a Burrow cards.json, which has a list of "cards"')
    if str(top.get("version", 1)).strip() not in ("1", "2", "1.0", "2.0"):
        raise malformed(f"burr reads versions 1 and 2 of this file, not {top['version']}")
    roots: list[BurrowCard] = []
    seen = set()
    pending = [(top, "", roots)]
    for holder, where, siblings in pending:
        for position, item in enumerate(_items(holder)):
            label = f"{where}[{position}]" if where else f"cards[{position}]"
            try:
                card = _card(item := _lower_keys(item))
                children = item.get("children") or []
                if not isinstance(children, list | dict):
                    raise ValueError("its children are not a list")
            except ValueError as error:
                raise malformed(f"in {label[-120:]}, {error}") from None
            if card.id in seen:
                raise malformed(f"the id {card.id} belongs to two cards, one of them {quoted(card.title)}")
            seen.add(card.id)
            siblings.append(card)
            pending.append((_lower_keys(children), f"{label}.children", card.children))
    return roots


def _lower_keys(value: Any) -> Any:
    return {key.strip().lower(): inner for key, inner in value.items()} if isinstance(value, dict) else value


def _items(holder: Any) -> Iterator[Any]:
    """Version 1 wraps lists in an object. Its `position` is ignored, as Burrow's own migration ignores it."""
    items = holder.get("cards", holder.get("items", [])) if isinstance(holder, dict) else holder
    return iter(items if isinstance(items, list) else [items])


def _card(item: Any) -> BurrowCard:
    if not isinstance(item, dict):
        raise ValueError("a card is not a JSON object")
    stated, title, body = item.get("id"), item.get("title"), item.get("body", item.get("notes")) or ""
    if not isinstance(stated, str) or not (card_id := usable_id(stated.strip())):
        raise ValueError(f"the id {str(stated)[:40]!r} is not eight hex digits, or one word, in quotes")
    if not isinstance(title, str) or not title.strip():
        raise ValueError(f"the title of card {card_id} is empty or not text")
    if not isinstance(body, str):
        raise ValueError(f"the body of card {card_id} is not text")
    try:
        created = dates.normalize(str(item["created"])) if item.get("created") else None
    except ValueError as error:
        raise ValueError(f"the date {str(item['created'])[:40]} {error}") from None
    return BurrowCard(card_id, title, created, _flag(item, "archived"), _flag(item, "pinned"), body)


def _flag(item: dict[str, Any], key: str) -> bool:
    value = truth(str(item.get(key) or False))
    if value is None:
        raise ValueError(f"{key} is neither true nor false")
    return value


@retrying
def export_cards(store: Store) -> dict[str, Any]:
    """Every card, as the content of a Burrow `cards.json`."""
    return as_burrow(store, store.refresh(), "all")


def as_burrow(store: Store, snapshot: Snapshot, shown: Showing) -> dict[str, Any]:
    def make(note: Note, children: tuple[dict[str, Any], ...]) -> dict[str, Any]:
        if not note.id:
            return {"version": 2, "cards": list(children)}
        return {
            "id": note.id,
            "title": note.title,
            "created": note.facts.created or _modified(store, note),
            "archived": _burrow_flag(note),
            **({"pinned": True} if note.facts.pinned else {}),
            "body": snapshot.body(note),
            "children": list(children),
        }

    return fold(snapshot.tree.root, 0, shown, make)


def _burrow_flag(note: Note) -> bool:
    """Burrow flags every card, and one can be flagged active (though hidden) below an archived one."""
    stated = (step.facts.archived for step in (note, *reversed(note.ancestors())))
    return next((flag for flag in stated if flag is not None), False)


def _modified(store: Store, note: Note) -> str:
    """Burrow needs a date, and a hand-made file has only this one."""
    try:
        return dates.timestamp(
            datetime.fromtimestamp((store.file(note.path or note.folders[0])).lstat().st_mtime, UTC)
        )
    except OSError:
        return dates.timestamp()
