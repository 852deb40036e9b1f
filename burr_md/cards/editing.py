"""Making a card and changing its text. Each command is one change: all or nothing, and one undo."""

from burr_md.cards.adding import add_card
from burr_md.cards.checks import Clean, check_size, check_title, redacting, written
from burr_md.cards.filters import Pairs, Texts
from burr_md.cards.properties import Properties
from burr_md.cards.reading import Card, as_card, version_of
from burr_md.cards.titles import keep_title, retitle
from burr_md.errors import BurrError, InputError
from burr_md.finding import Found, find_card, find_note
from burr_md.store.read.tree import Note
from burr_md.store.store import Store, retrying
from burr_md.store.write.change import Change
from burr_md.text.wording import count, quoted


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
    properties = Properties.of(tags, untag, fields, unset)
    return as_card(add_card(store, title, parent, body, at, pin, redact, template, properties))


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
    check_size(title, body, append, with_text)
    with redacting(redact, personal=named.kind != "card") as clean, store.change() as change:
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
    if not any(properties):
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


def _check_replacement(old: str | None, new: str | None, body: str | None) -> None:
    if (old is None) != (new is None) or old == "":
        raise InputError(
            "A replacement needs both the old text and the new.",
            'Give --replace OLD --with NEW. NEW may be "".',
        )
    if old is not None and body is not None:
        raise InputError("Give a new body or a replacement, not both.", "Leave out --body or --replace.")


def set_flag(change: Change, note: Note, key: str, on: bool) -> None:
    if on:
        change.edit(note).set(key, True)
    else:
        change.edit(note).unset(key)


def card_after(store: Store, change: Change, note: Note) -> Card:
    return as_card(written(store, change, change.outcome_of(note)))
