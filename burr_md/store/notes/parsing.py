"""Reading a note's facts, links, tags and fields from its bytes."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress

from burr_md.settings import truth
from burr_md.store.layout import names
from burr_md.store.layout.disk import NOTE_LIMIT
from burr_md.store.notes.document import Document
from burr_md.store.notes.facts import Facts, Parsed
from burr_md.store.notes.headers.base import Fault
from burr_md.store.notes.headers.yaml_header import UnsafeYamlError, is_placeholder
from burr_md.store.notes.order import parse_order
from burr_md.store.notes.schema import OWN_KEYS
from burr_md.text import dates
from burr_md.text.markdown import Markdown

_TAG_KEYS = ("tags", "tag")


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
        conflict=_conflict_line(text),
        archived=truth(document.get("archived")),
        pinned=bool(truth(document.get("pinned"))),
        has_body=bool(body.text.strip()),
        learned=bool(truth(document.get("learned"))),
        is_faulty=any(faults_of(document)),
    )
    tags = dict.fromkeys([*_stated_tags(document), *body.tags])
    return Parsed(facts, tuple(_links(text, body)), tuple(tags), tuple(_fields(document)))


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


def _links(text: str, body: Markdown) -> Iterator[tuple[int, str, str]]:
    line, counted = text.removesuffix("\n").count("\n") - body.text.count("\n") + 1, 0
    for link in body.links:
        line, counted = line + body.text.count("\n", counted, link.start), link.start
        yield line, link.kind, link.target


def _stated_tags(document: Document) -> Iterator[str]:
    """A list, or one text with commas or spaces between the tags. Either may have `#` before each."""
    for value in filter(None, map(document.values.get, _TAG_KEYS)):
        items = re.split(r"," if "," in value else r"\s", value) if isinstance(value, str) else value
        typed = (item for item in items if isinstance(item, str) and not is_placeholder(item))
        yield from filter(None, (item.strip().removeprefix("#") for item in typed))


def _fields(document: Document) -> Iterator[tuple[str, str]]:
    for key, value in document.values.items():
        if key not in OWN_KEYS and key not in _TAG_KEYS:
            for item in value if isinstance(value, list) and value else [value or ""]:
                yield key, item if isinstance(item, str) else json.dumps(item, ensure_ascii=False)


def _conflict_line(text: str) -> int:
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
