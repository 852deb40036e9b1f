"""Opening a note's bytes. Most commands parse no note and YAML is slow to import, so the first call imports it."""

from typing import TYPE_CHECKING

from burr_md.store.notes.facts import Facts, Parsed

if TYPE_CHECKING:
    from burr_md.store.notes.document import Document


def open_document(data: bytes) -> "Document":
    from burr_md.store.notes.document import Document

    return Document(data)


def parse_note(data: bytes) -> Parsed:
    from burr_md.store.notes.parsing import parse

    return parse(data)


def read_facts(data: bytes) -> Facts:
    return parse_note(data).facts
