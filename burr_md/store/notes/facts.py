"""What a note's bytes say of it, apart from where it lies. This is what the catalog keeps."""

from typing import TYPE_CHECKING, NamedTuple

from burr_md.errors import BurrError
from burr_md.store.disk import NOTE_LIMIT
from burr_md.store.notes import names

if TYPE_CHECKING:
    from burr_md.store.notes.document import Document


class Facts(NamedTuple):
    id: str = ""
    title: str = ""
    order: float | str | None = None
    created: str | None = None
    archived: bool | None = None
    pinned: bool = False
    has_body: bool = False
    body_at: int = 0  # so that a body can be read without loading YAML
    kind: str = ""  # heeded only in the archive: elsewhere the folder decides
    learned: bool = False
    replaces: str = ""  # the name of the burr-memory file that it was converted from
    conflict: int = 0  # the line on which conflict markers open
    links: tuple[tuple[int, str], ...] = ()  # relative ones, by line
    problems: tuple[tuple[int, str], ...] = ()
    skipped: str = ""  # why the file cannot be read as a note


def claimed_id(path: str, facts: Facts) -> str:
    return facts.id or names.id_from_path(names.without_extension(path))


def too_large() -> BurrError:
    return BurrError("A note may be 5 MB at most.", "Shorten it, or keep the text as an attachment.")


def open_document(data: bytes) -> "Document":
    """Parse a note. YAML is slow to import, so only commands that get here pay for it."""
    from burr_md.store.notes.document import Document

    return Document(data)


def read_facts(data: bytes) -> Facts:
    from burr_md.settings import truth
    from burr_md.store.notes.header import UnsafeYamlError
    from burr_md.store.notes.order import parse_order
    from burr_md.text import dates, markdown

    if len(data) > NOTE_LIMIT:
        return Facts(skipped="it is larger than 5 MB")
    document = open_document(data)
    body = document.body
    if "\0" in body and not document.has_header:
        return Facts(skipped="it is not text")
    try:
        problems = document.faults
    except UnsafeYamlError as error:
        return Facts(skipped=str(error))

    def flag(key: str) -> bool | None:
        value = truth(document.get(key))
        if value is None and document.values.get(key):
            problems.append((document.line_of(key), f"{key} should be true or false"))
        return value

    created = None
    if typed := document.get("created").strip():
        try:
            created = dates.normalize(typed)
        except ValueError as error:
            problems.append((document.line_of("created"), f"the date {typed[:40]} {error}"))
    title, text = document.get("title"), document.text
    return Facts(
        id=names.usable_id(document.get("id")),
        title=title if title.strip() else markdown.first_heading(body),
        order=parse_order(document.get("order")),
        created=created,
        archived=flag("archived"),
        pinned=bool(flag("pinned")),
        has_body=bool(body.strip()),
        body_at=document.header_length,
        kind=document.get("kind"),
        learned=bool(truth(document.get("learned"))),
        replaces=document.get("replaces"),
        conflict=markdown.conflict_line(text),
        links=tuple(markdown.relative_links(text)),
        problems=tuple(sorted(problems)),
    )
