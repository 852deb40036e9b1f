"""What a note's bytes say of it, apart from where it lies. This is what the catalog keeps."""

import re
from typing import TYPE_CHECKING, NamedTuple

from burr_md.errors import BurrError
from burr_md.store.disk import NOTE_LIMIT
from burr_md.store.notes import names

if TYPE_CHECKING:
    from burr_md.store.notes.document import Document
    from burr_md.text.markdown import Markdown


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
    parsed, first_line = (
        markdown.Markdown(body),
        text.count("\n", 0, len(text.removesuffix("\n")) - len(body)) + 1,
    )
    relative = (
        (link.start, _relative_path(link.target))
        for link in parsed.links
        if link.kind not in ("wiki", "embed")
    )
    return Facts(
        id=names.usable_id(document.get("id")),
        title=title if title.strip() else _first_heading(body, parsed),
        order=parse_order(document.get("order")),
        created=created,
        archived=flag("archived"),
        pinned=bool(flag("pinned")),
        has_body=bool(body.strip()),
        body_at=document.header_length,
        kind=document.get("kind"),
        learned=bool(truth(document.get("learned"))),
        replaces=document.get("replaces"),
        conflict=_conflict_line(text),
        links=tuple((first_line + body.count("\n", 0, start), path) for start, path in relative if path),
        problems=tuple(sorted(problems)),
    )


def _first_heading(body: str, parsed: "Markdown") -> str:
    toml = re.search(r"""(?m)^title *= *(["'])(.+)\1 *$""", body) if body.startswith("+++\n") else None
    return toml[2] if toml else next((heading.text for heading in parsed.headings), "")


def _relative_path(target: str) -> str:
    from urllib.parse import unquote

    path = re.split("[#?]", target)[0]
    return "" if re.match(r"/|[A-Za-z][\w+.-]*:", path) else unquote(path)


def _conflict_line(text: str) -> int:
    """The line on which git's conflict markers open, or 0. Markers in a code fence are a quotation."""
    if "<<<<<<<" not in text:
        return 0
    from burr_md.text.markdown import Markdown

    quotations, start, divided = Markdown(text).fences, None, False
    for marker in re.finditer(r"(?m)^(?:<{7}(?!\S)|={7}[ \t\r]*$|>{7}(?!\S))", text):
        if marker[0][0] == "<" and not any(each.start < marker.start() < each.end for each in quotations):
            start, divided = marker.start(), False
        elif start is not None and marker[0][0] == "=":
            divided = True
        elif divided and marker[0][0] == ">":
            return text.count("\n", 0, start) + 1
    return 0
