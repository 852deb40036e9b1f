"""Giving a card its title where that card keeps it: in a key, in the opening heading, or in the file's name."""

from burr_md.store.layout import names
from burr_md.store.notes.document import Document
from burr_md.store.read.tree import Note
from burr_md.store.write.change import Change
from burr_md.store.write.relink import Retitle
from burr_md.text.markdown import as_heading


def give_title(document: Document, title: str, stem: str) -> None:
    """For a new card. One that has no key gets a heading, unless the file's name says it all."""
    if document.get("title").strip():
        document.set("title", title)
    elif (_heading(document) or names.plain_name(stem)) != title:
        document.body = f"# {as_heading(title)}" + (document.body and f"\n\n{document.body}")


def retitle(change: Change, note: Note, title: str) -> None:
    is_named = change.tree.in_place and note.kind == "card" and not note.facts.title
    if is_named and note.parent and change.move(note, note.parent, names.stem_in_place(title)) == title:
        return
    document = change.edit(note)
    if is_heading := _heading(document) == note.title:
        document.set_heading(title)
    if document.get("title").strip() or _heading(document) != title:
        document.set("title", title)
    if note.path:
        change.retitles[note.path] = Retitle(note.title, title, is_heading)


def keep_title(change: Change, note: Note) -> None:
    """A new body may lose or gain the opening heading. In place, where no key is written, the title follows."""
    document = change.edit(note)
    if (
        not change.tree.in_place
        and not document.get("title").strip()
        and _heading(document) != note.facts.title
    ):
        document.set("title", note.title)


def _heading(document: Document) -> str:
    return heading.text if (heading := document.exact_body.title) else ""
