"""Reading a note's facts, links, tags and fields from its bytes."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress

from burr_md.settings import truth
from burr_md.store.layout import names
from burr_md.store.layout.disk import NOTE_LIMIT
from burr_md.store.notes.addresses import address_of
from burr_md.store.notes.document import Document
from burr_md.store.notes.facts import Facts, Parsed
from burr_md.store.notes.headers.base import Fault
from burr_md.store.notes.headers.yaml_header import UnsafeYamlError, is_placeholder
from burr_md.store.notes.links import in_frontmatter
from burr_md.store.notes.order import parse_order
from burr_md.store.notes.properties import fields_of, stated_tags
from burr_md.text import dates
from burr_md.text.encoding import unify_line_ends, well_formed
from burr_md.text.markdown import Markdown


def parse(data: bytes) -> Parsed:
    if len(data) > NOTE_LIMIT:
        return Parsed(Facts(skipped="it is larger than 5 MB"))
    document = Document(data)
    if reason := why_unreadable(document):
        return Parsed(Facts(skipped=reason))
    body, text, created = Markdown(document.body), document.text, None
    with suppress(ValueError):
        created = dates.normalize(typed) if (typed := document.get("created").strip()) else None
    stated = _stated_title(document)
    facts = Facts(
        id=names.usable_id(document.get("id")),
        title=stated or (body.title.text if body.title else ""),
        heading="" if stated else _first_heading(body),
        order=parse_order(document.get("order")),
        created=created,
        body_at=document.header_length,
        kind=document.get("kind"),
        replaces=document.get("replaces"),
        conflict=conflict_line(text),
        archived=truth(document.get("archived")),
        pinned=bool(truth(document.get("pinned"))),
        has_body=bool(body.text.strip()),
        learned=bool(truth(document.get("learned"))),
        is_faulty=any(faults_of(document)),
    )
    tags: dict[str, str] = {}
    for tag in map(well_formed, [*stated_tags(document), *body.tags]):
        tags.setdefault(names.comparable(tag), tag)
    first_line = unify_line_ends(document.header_text).count("\n") + 1
    links, tasks = _links(document, body, first_line), _tasks(body, first_line)
    return Parsed(facts, list(links), list(tags.items()), list(fields_of(document)), list(tasks))


def why_unreadable(document: Document) -> str:
    """Why a file cannot be a note at all, or "" if it can."""
    if not document.header_length and "\0" in document.body:
        return "it is not text"
    try:
        document.values  # noqa: B018 - reading them is the test
    except UnsafeYamlError as error:
        return str(error)
    return ""


def faults_of(document: Document) -> Iterator[Fault]:
    yield from document.faults
    for key in ("archived", "pinned"):
        if (
            document.values.get(key)
            and truth(typed := document.get(key)) is None
            and not is_placeholder(typed)
        ):
            yield Fault(document.line_of(key), "flag", key, f"{key} should be true or false")
    if (typed := document.get("created").strip()) and not is_placeholder(typed):
        try:
            dates.parse(typed)
        except ValueError as error:
            yield Fault(document.line_of("created"), "date", "created", f"the date {typed[:40]} {error}")


def _stated_title(document: Document) -> str:
    title = document.get("title")
    # The first release put a block of its own above TOML frontmatter, and went on reading the title below it.
    if not title.strip() and document.header_length and document.body.startswith("+++\n"):
        title = Document(document.body.encode()).get("title")
    return title if title.strip() else ""


def _first_heading(body: Markdown) -> str:
    """The first release took any first heading for the title, markup and all, so it may still be typed as one."""
    if not (heading := body.first_heading):
        return ""
    typed = body.text[heading.start : heading.end].partition("\n")[0].strip().lstrip("#")
    return f"{re.sub(' #+$', '', typed).strip()}\n{heading.text}"


def _links(document: Document, body: Markdown, first_line: int) -> Iterator[tuple[int, str, str, int]]:
    """Those that may lead to another file."""
    found = [
        (unify_line_ends(document.header_text[: each.offset]).count("\n") + 1, each.link.kind, each.target)
        for each in in_frontmatter(document)
    ]
    lines = _lines(body.text, first_line, (link.start for link in body.links))
    found += [(line, link.kind, link.target) for line, link in zip(lines, body.links, strict=True)]
    for line, kind, target in found:
        if (address := address_of(kind, target)) and address.path:
            yield line, kind, target, address.name_key


def _tasks(body: Markdown, first_line: int) -> Iterator[tuple[int, str]]:
    for line, start in zip(_lines(body.text, first_line, body.open_tasks), body.open_tasks, strict=True):
        end = body.text.find("\n", start)
        if text := body.text[start : None if end < 0 else end].strip():
            yield line, text


def _lines(text: str, line: int, offsets: Iterable[int]) -> Iterator[int]:
    """The line of each of some ascending offsets, given that of the first character."""
    counted = 0
    for offset in offsets:
        line, counted = line + text.count("\n", counted, offset), offset
        yield line


def conflict_line(text: str) -> int:
    """The line on which git's conflict markers open, or 0. Markers in a code fence are a quotation."""
    if "<<<<<<<" not in text:
        return 0
    quotations, start, divided = Markdown(text).fences, None, False
    for marker in re.finditer(r"(?m)^(?:<{7}(?!\S)|={7}[ \t\r]*$|>{7}(?!\S))", text):
        if marker[0][0] == "<" and not any(each.start < marker.start() < each.end for each in quotations):
            start, divided = marker.start(), False
        elif start is not None and marker[0][0] == "=":
            divided = True
        elif divided and marker[0][0] == ">":
            return text.count("\n", 0, start) + 1
    return 0
