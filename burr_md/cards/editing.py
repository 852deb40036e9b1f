"""Making a card and changing its text. Each command is one change: all or nothing, and one undo."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from burr_md.cards.filters import Pairs, Texts
from burr_md.cards.ordering import arrange, check_position, write_orders
from burr_md.cards.properties import Properties
from burr_md.cards.reading import Card, as_card, version_of
from burr_md.cards.titles import give_title, keep_title, retitle
from burr_md.errors import BurrError, InputError
from burr_md.finding import Found, find_card, find_note, find_parent
from burr_md.notices import notify
from burr_md.redaction import Redactor
from burr_md.store.history.edits import Place
from burr_md.store.layout import names
from burr_md.store.layout.disk import NOTE_LIMIT
from burr_md.store.notes.document import Document, new_note
from burr_md.store.notes.facts import Facts
from burr_md.store.notes.schema import OWN_KEYS
from burr_md.store.read.tree import Note
from burr_md.store.store import Store, retrying
from burr_md.store.write.change import Change, too_large
from burr_md.text.dates import timestamp
from burr_md.text.encoding import well_formed
from burr_md.text.wording import count, quoted

Clean = Callable[[str, str], str]  # redacts a text, given the one that it replaces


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
    tags: Texts = (),
    fields: Pairs = (),
    template: str | None = None,
    untag: Texts = (),
    unset: Texts = (),
) -> Card:
    """Make a card below `parent`, at position `at` among its active siblings or else last.

    With a `template`, `body` follows its text, and `untag` and `unset` take out what it has.
    """
    check_title(title)
    check_position(at)
    _check_size(title, body)
    properties = Properties.of(tags, untag, fields, unset)
    with _redacting(redact, personal=False) as clean, store.change() as change:
        title, above = clean(title, ""), find_parent(store, change.tree, parent)
        card = Note(change.new_id(), None, "card", Facts(created=timestamp()))
        keys, stem = arrange([card], above, at), change.placement.free_stem(title, card.id, above)
        values: dict[str, object] = {"order": keys.pop(card, None), "pinned": pin or None}
        if not change.tree.in_place:
            values |= {"title": title, "id": card.id, "created": card.facts.created}
        document = _new_document(store, template, title, values, clean(body, ""))
        give_title(document, title, stem)
        properties.apply(document, clean)
        write_orders(change, keys)
        change.add(place := Place(above, f"{stem}.md"), document.to_bytes())
        change.commit(f"add {quoted(title)}" + (f" under {quoted(above.title)}" if above.id else ""))
        mention_if_archived(above)
        return _shown(store, change, change.result.tree.at(change.path(place)))


@retrying
def add_at(store: Store, path: str) -> None:
    """Make an empty card at the very path that a link names."""
    title = names.plain_name(names.without_extension(names.base_name(path)))
    with store.change(f"add {quoted(title)}") as change:
        values: dict[str, object] = {"title": title, "id": change.new_id(), "created": timestamp()}
        change.add(Place(None, path), b"" if change.tree.in_place else new_note(values, ""))


def _new_document(
    store: Store, template: str | None, title: str, values: dict[str, object], body: str
) -> Document:
    """`values` are burr's own keys. In place there may be none, and then the body may bring its own frontmatter."""
    values = {key: values[key] for key in OWN_KEYS if values.get(key) is not None}
    if template is not None:
        from burr_md.cards.card_templates import filled_template

        document = filled_template(store, template, title)
        document.append(body and f"\n{body}")
    elif "id" in values:
        return Document.new(values, body)
    else:
        document = Document(well_formed(body and f"{body}\n").encode())
    for key, value in values.items():
        document.set(key, value)
    return document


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
    replace: str | None = None,
    with_text: str | None = None,
    tags: Texts = (),
    untag: Texts = (),
    fields: Pairs = (),
    unset: Texts = (),
    if_version: str | None = None,
) -> Card:
    """Change what is given and nothing else. `card` may also be the id of any search hit.

    `replace` must occur exactly once in the body. With `if_version`, a card that has changed since is refused.
    """
    if title is not None:
        check_title(title)
    _check_replacement(replace, with_text, body)
    properties = Properties.of(tags, untag, fields, unset)
    store, _, named = find_note(store, card)
    _check_size(title, body, append, with_text)
    with _redacting(redact, personal=named.kind != "card") as clean, store.change() as change:
        note = change.tree.with_id(named.id) or find_card(store, change.tree, card)
        require_version(note, if_version)
        deeds, name = [], quoted(note.title)
        if _edit_body(change, note, body, replace, with_text or "", clean):
            deeds.append(f"edit {name}")
        if append:
            change.edit(note).append(clean(append, ""))
            deeds.append(f"append to {name}")
        if title is not None and (title := clean(title, note.title)) != note.title:
            retitle(change, note, title)
            deeds.insert(0, f"retitle {name} to {quoted(title)}")
        elif deeds and (replace is None or title is not None):
            keep_title(change, note)
        if _edit_properties(change, note, properties, clean):
            deeds.append(f"edit the {'tags' if properties.tags or properties.untag else 'fields'} of {name}")
        if pin is not None and pin != note.facts.pinned:
            set_flag(change, note, "pinned", pin)
            deeds.append(f"{'pin' if pin else 'unpin'} {name}")
        change.commit(", ".join(deeds))
        edited = card_after(store, change, note)
        properties.mention_tags_in_prose(edited.body)
        return edited


def _edit_body(change: Change, note: Note, body: str | None, old: str | None, new: str, clean: Clean) -> bool:
    present = change.snapshot.body(note)
    if old is not None:
        start = _only_place(note, present, old)
        # The text around the new words shows whether they are a secret.
        whole = clean(present[:start] + new + present[start + len(old) :], present)
        if whole.startswith(present[:start]) and whole[start:].endswith(after := present[start + len(old) :]):
            if whole != present:
                change.edit(note).replace(old, whole[start : len(whole) - len(after)])
            return whole != present
        body = whole
    elif body:
        body = clean(body, present)
    if body is None or body == present:
        return False
    change.edit(note).body = body
    return True


def _only_place(note: Note, body: str, old: str) -> int:
    if (start := body.find(old)) < 0:
        raise BurrError(
            f"The body of {quoted(note.title)} does not hold {quoted(old)}.",
            "Copy the text exactly, as `burr read --full` shows it.",
        )
    if body.find(old, start + 1) >= 0:
        raise BurrError(
            f"The body of {quoted(note.title)} holds {quoted(old)} {count(max(2, body.count(old)), 'time')}.",
            "Give more of the text around it, so that it occurs once.",
        )
    return start


def _edit_properties(change: Change, note: Note, properties: Properties, clean: Clean) -> bool:
    """They are tried on a copy first, so that a note that has them already is left as it is."""
    if not any(vars(properties).values()):
        return False
    properties.apply(trial := change.snapshot.document(note), lambda text, _: text)
    if trial.text == change.snapshot.document(note).text:
        return False
    properties.apply(change.edit(note), clean)
    return True


def require_version(note: Note, version: str | None) -> None:
    if version is not None and version != version_of(note):
        raise BurrError(
            f"{quoted(note.title)} has changed since version {quoted(version)}: it is now at {version_of(note)}.",
            "Read it again, and make the edit on what it says now.",
        )


def give_file(store: Store, card: str) -> Found:
    """The note that `card` names, first given a file if it is only a folder."""
    found = find_note(store, card)
    if found.note.path:
        return found
    with found.store.change(f"give {quoted(found.note.title)} a file") as change:
        change.edit(note := find_card(found.store, change.tree, found.note.id))
    return Found(found.store, change.result, change.outcome_of(note))


def check_title(title: str) -> None:
    if not title.strip():
        raise BurrError("A card's title cannot be empty.", 'Give one, as in: burr add "Flaky login test"')


def _check_replacement(old: str | None, new: str | None, body: str | None) -> None:
    if (old is None) != (new is None) or old == "":
        raise InputError(
            "A replacement needs both the old text and the new.",
            'Give --replace OLD --with NEW. NEW may be "".',
        )
    if old is not None and body is not None:
        raise InputError("Give a new body or a replacement, not both.", "Leave out --body or --replace.")


def _check_size(*texts: str | None) -> None:
    if any(text and len(text) > NOTE_LIMIT for text in texts):
        raise too_large()


@contextmanager
def _redacting(wanted: bool, *, personal: bool) -> Iterator[Clean]:
    redact = Redactor(personal=personal)
    yield redact if wanted else lambda text, _: text
    redact.report("To keep a card as typed, add --no-redact on the command line.")


def set_flag(change: Change, note: Note, key: str, on: bool) -> None:
    if on:
        change.edit(note).set(key, True)
    else:
        change.edit(note).unset(key)


def mention_if_archived(parent: Note) -> None:
    if parent.archived:
        notify(f"{quoted(parent.title)} is archived, so what is put below it is archived too.")


def card_after(store: Store, change: Change, note: Note) -> Card:
    return _shown(store, change, change.outcome_of(note))


def _shown(store: Store, change: Change, note: Note | None) -> Card:
    if note is None or change.result.tree.with_key(note.key) is None:
        raise BurrError(
            "The change was made, but the file can no longer be read as a note.", "Run `burr undo`."
        )
    if note.facts.conflict and change.entry:
        notify(
            "That text looks like a merge conflict, which blocks changes. Undo, and put it in a code fence."
        )
    return as_card(Found(store, change.result, note))
