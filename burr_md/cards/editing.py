"""The commands that change cards. Each is one change: all or nothing, and one undo."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from burr_md.cards.links import report_broken_links
from burr_md.cards.ordering import arrange, check_position, write_orders
from burr_md.cards.reading import Card, as_card
from burr_md.errors import BurrError
from burr_md.finding import Found, find_card, find_note, find_parent
from burr_md.notices import notify
from burr_md.redaction import Redactor
from burr_md.store.history.edits import Place
from burr_md.store.layout.disk import NOTE_LIMIT
from burr_md.store.notes.document import Document
from burr_md.store.notes.facts import Facts
from burr_md.store.read.lookup import by_id, only
from burr_md.store.read.tree import Note
from burr_md.store.store import Store, retrying
from burr_md.store.write.change import Change, too_large
from burr_md.text.dates import timestamp
from burr_md.text.wording import naming, quoted


@dataclass(frozen=True)
class Outcome:
    """What a command on several cards did. `cards` are the ones named, and `total` counts descendants too."""

    cards: tuple[Card, ...]
    total: int
    changed: bool


@retrying
def add(
    store: Store,
    title: str,
    *,
    parent: str | None = None,
    body: str = "",
    at: int | None = None,
    pin: bool = False,
    redact: bool = True,
) -> Card:
    """Make a card below `parent`, at position `at` among its active siblings or else last."""
    _check_title(title)
    check_position(at)
    _check_size(title, body)
    with _redacting(redact, personal=False) as clean:
        title, body = clean(title, ""), clean(body, "")
    with store.change() as change:
        above = find_parent(store, change.tree, parent)
        card = Note(change.new_id(), None, "card", Facts(created=timestamp()))
        keys = arrange([card], above, at)
        values = {"title": title, "id": card.id, "order": keys.pop(card), "created": card.facts.created}
        document = Document.new({**values, "pinned": pin or None}, body)
        write_orders(change, keys)
        change.add(Place(above, f"{change.free_stem(title, card.id, above)}.md"), document.to_bytes())
        change.commit(f"add {quoted(title)}" + (f" under {quoted(above.title)}" if above.id else ""))
        _mention_if_archived(above)
        return _after(store, change, card)


@retrying
def edit(
    store: Store,
    card: str,
    *,
    title: str | None = None,
    body: str | None = None,
    append: str | None = None,
    pin: bool | None = None,
    redact: bool = True,
) -> Card:
    """Change what is given and nothing else. `card` may also be the id of any search hit."""
    if title is not None:
        _check_title(title)
    store, _, named = find_note(store, card)
    _check_size(title, body, append)
    with _redacting(redact, personal=named.kind != "card") as clean, store.change() as change:
        note = change.tree.with_id(named.id) or find_card(store, change.tree, card)
        title, append = title and clean(title, note.title), append and clean(append, "")
        body = body and clean(body, change.snapshot.body(note))
        deeds = []
        if title is not None and title != note.title:
            change.edit(note).set("title", title)
            deeds.append(f"retitle {quoted(note.title)} to {quoted(title)}")
        if body is not None and body != change.snapshot.body(note):
            change.edit(note).body = body
            deeds.append(f"edit {quoted(note.title)}")
        if append:
            change.edit(note).append(append)
            deeds.append(f"append to {quoted(note.title)}")
        if pin is not None and pin != note.facts.pinned:
            _set_flag(change, note, "pinned", pin)
            deeds.append(f"{'pin' if pin else 'unpin'} {quoted(note.title)}")
        change.commit(", ".join(deeds))
        return _after(store, change, note)


def give_file(store: Store, card: str) -> Found:
    """The note that `card` names, first given a file if it is only a folder."""
    found = find_note(store, card)
    if found.note.path:
        return found
    with found.store.change(f"give {quoted(found.note.title)} a file") as change:
        change.edit(find_card(found.store, change.tree, found.note.id))
    return Found(found.store, change.result, only(card, by_id(change.result.tree, found.note.id)))


@retrying
def move(store: Store, *cards: str, to: str | None = None, at: int | None = None) -> Outcome:
    """Move cards below `to` (a card, or "root"). With only `at`, reorder them where they are."""
    check_position(at)
    with store.change() as change:
        moving = _outermost(_named(store, change, cards))
        parent = (
            _shared_parent(moving) if to is None and at is not None else find_parent(store, change.tree, to)
        )
        for card in moving:
            if parent.is_within(card):
                raise BurrError(
                    f"{quoted(card.title)} cannot be moved into itself or its own subtree.",
                    "Choose a parent outside it, or move that parent out first.",
                )
        arriving = [card for card in moving if card.parent is not parent]
        for card in arriving:
            change.move(card, parent)
            if card.archived and not card.facts.archived and not parent.archived:
                _set_flag(change, card, "archived", True)
        write_orders(change, arrange(moving, parent, at))
        where = quoted(parent.title) if parent.id else "the top level"
        change.commit(f"move {_naming(moving)} to {where}" if arriving else f"reorder {_naming(moving)}")
        if arriving:
            _mention_if_archived(parent)
        report_broken_links(change.result, change.moved)
        return _outcome(store, change, moving)


@retrying
def archive(store: Store, *cards: str) -> Outcome:
    """Hide cards, with their subtrees, from reading and search."""
    with store.change() as change:
        named = _outermost(_named(store, change, cards))
        for card in named:
            if not card.archived:
                _set_flag(change, card, "archived", True)
        change.commit(f"archive {_naming(named)}")
        return _outcome(store, change, named)


@retrying
def unarchive(store: Store, *cards: str) -> Outcome:
    """Make cards active again, with their whole subtrees."""
    with store.change() as change:
        named = _outermost(_named(store, change, cards))
        for card in named:
            if hiding := [above for above in card.ancestors() if above.facts.archived]:
                raise BurrError(
                    f"{quoted(card.title)} lies below {quoted(hiding[0].title)} [{hiding[0].id}], which is archived.",
                    f"Run `burr unarchive {hiding[0].id}`, or move the card out from under it first.",
                )
            for note in (card, *card.descendants()):
                if note.facts.archived:
                    _set_flag(change, note, "archived", False)
        change.commit(f"unarchive {_naming(named)}")
        return _outcome(store, change, named)


@retrying
def remove(store: Store, *cards: str) -> Outcome:
    """Delete cards with their descendants and attachments. `undo` brings them back."""
    with store.change() as change:
        named = _outermost(_named(store, change, cards))
        gone = tuple(as_card(Found(store, change.snapshot, card), 0, "all") for card in named)
        change.remove(named)
        change.summary = f"remove {_naming(named)}"
    return Outcome(gone, _total(named), changed=True)


def _check_title(title: str) -> None:
    if not title.strip():
        raise BurrError("A card's title cannot be empty.", 'Give one, as in: burr add "Flaky login test"')


def _check_size(*texts: str | None) -> None:
    if any(text and len(text) > NOTE_LIMIT for text in texts):
        raise too_large()


@contextmanager
def _redacting(wanted: bool, *, personal: bool) -> Iterator[Callable[[str, str], str]]:
    redact = Redactor(personal=personal)
    yield redact if wanted else lambda text, _: text
    redact.report("To keep a card as typed, add --no-redact on the command line.")


def _set_flag(change: Change, note: Note, key: str, on: bool) -> None:
    if on:
        change.edit(note).set(key, True)
    else:
        change.edit(note).unset(key)


def _named(store: Store, change: Change, references: Sequence[str]) -> list[Note]:
    if not references:
        raise BurrError("No card was named.", "Give an id or a title.")
    return list(dict.fromkeys(find_card(store, change.tree, reference) for reference in references))


def _outermost(cards: list[Note]) -> list[Note]:
    """A card named together with its ancestor simply goes along with it."""
    named = set(cards)
    return [card for card in cards if named.isdisjoint(card.ancestors())]


def _shared_parent(cards: list[Note]) -> Note:
    parent = cards[0].parent
    if parent is None or any(card.parent is not parent for card in cards):
        raise BurrError("Those cards have different parents, so a position is not enough.", "Add --to.")
    return parent


def _mention_if_archived(parent: Note) -> None:
    if parent.archived:
        notify(f"{quoted(parent.title)} is archived, so what is put below it is archived too.")


def _naming(cards: Iterable[Note]) -> str:
    return naming([card.title for card in cards], "card")


def _total(cards: Iterable[Note]) -> int:
    return sum(1 + len(list(card.descendants())) for card in cards)


def _after(store: Store, change: Change, note: Note) -> Card:
    note = only(note.id, by_id(change.result.tree, note.id))
    if note.facts.conflict and change.entry:
        notify(
            "That text looks like a merge conflict, which blocks changes. Undo, and put it in a code fence."
        )
    return as_card(Found(store, change.result, note))


def _outcome(store: Store, change: Change, cards: list[Note]) -> Outcome:
    return Outcome(
        tuple(_after(store, change, card) for card in cards), _total(cards), change.entry is not None
    )
