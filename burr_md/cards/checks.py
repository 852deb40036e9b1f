"""What making a card and changing one both check, and say, before and after they write."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from burr_md.errors import BurrError
from burr_md.finding import Found
from burr_md.notices import notify
from burr_md.redaction import Redactor
from burr_md.store.layout.disk import NOTE_LIMIT
from burr_md.store.read.tree import Note
from burr_md.store.store import Store
from burr_md.store.write.change import Change, too_large
from burr_md.text.wording import quoted

Clean = Callable[[str, str], str]  # redacts a text, given the one that it replaces


def check_title(title: str) -> None:
    if not title.strip():
        raise BurrError("A card's title cannot be empty.", 'Give one, as in: burr add "Flaky login test"')


def check_size(*texts: str | None) -> None:
    if any(text and len(text) > NOTE_LIMIT for text in texts):
        raise too_large()


@contextmanager
def redacting(wanted: bool, *, personal: bool) -> Iterator[Clean]:
    redact = Redactor(personal=personal)
    yield redact if wanted else lambda text, _: text
    redact.report("To keep a card as typed, add --no-redact on the command line.")


def mention_if_archived(parent: Note) -> None:
    if parent.archived:
        notify(f"{quoted(parent.title)} is archived, so what is put below it is archived too.")


def written(store: Store, change: Change, note: Note | None) -> Found:
    if note is None or change.result.tree.with_key(note.key) is None:
        raise BurrError(
            "The change was made, but the file can no longer be read as a note.", "Run `burr undo`."
        )
    if note.facts.conflict and change.entry:
        notify(
            "That text looks like a merge conflict, which blocks changes. Undo, and put it in a code fence."
        )
    return Found(store, change.result, note)
