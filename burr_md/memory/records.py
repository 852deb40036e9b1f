"""A playbook or signal as Markdown sections: reading them, and writing them so that they read back."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from burr_md.store.notes.document import Document
from burr_md.store.notes.layout import SECTIONS
from burr_md.text import markdown

_ABSENT = ("—", "- none recorded")  # how burr-memory writes that there is nothing
_OWN_HEADING = rf"## +(?:{'|'.join(SECTIONS)}):?\s*$"


@dataclass(frozen=True)
class Record:
    error: str
    stack: str
    cause: str
    fix: str
    attempts: tuple[str, ...]
    verification: str
    repository: str

    @property
    def failure(self) -> str:
        return f"{self.error}\n{self.stack}".strip()


def read_record(document: Document, title: str) -> Record:
    """Files written by hand may lack any section. With no Error, the title stands for it."""
    parts = markdown.sections(document.body, SECTIONS)

    def part(name: str) -> str:
        text = parts.get(name, "").strip("\n")
        return "" if text.strip() in _ABSENT else re.sub(rf"(?im)^\\({_OWN_HEADING})", r"\1", text)

    bullets = re.split(r"(?m)^[-*] +", part("Failed Attempts") or part("Attempted Fixes"))
    return Record(
        error=markdown.unfenced(part("Error")) or title,
        stack=markdown.unfenced(part("Stack")),
        cause=part("Root Cause").strip(),
        fix=part("Fix").strip(),
        attempts=tuple(text.replace("\n  ", "\n").strip() for text in bullets if text.strip()),
        verification=markdown.unfenced(part("Verification")),
        repository=document.get("repository"),
    )


def prose(text: str) -> str:
    """Someone's Markdown, made unable to open a section or to swallow the next one in an unclosed fence."""
    rows = [
        f"\\{line}" if is_prose and re.match(_OWN_HEADING, line, re.I) else line
        for _, line, is_prose in markdown.lines(text.strip())
    ]
    return "\n".join(filter(None, ["\n".join(rows), markdown.open_fence(text.strip())]))


def bullet_list(items: Iterable[str]) -> str:
    return "\n".join("- " + prose(item).replace("\n", "\n  ") for item in items)


def body_of(parts: Mapping[str, str]) -> str:
    return "\n\n".join(f"## {name}\n\n{parts[name]}" for name in SECTIONS if parts.get(name))


def set_section(document: Document, name: str, content: str) -> None:
    """Replace or insert one section, leaving the others as they are."""
    body = document.body
    spans = markdown.section_spans(body, SECTIONS)
    if name in spans:
        start, end = spans[name]
        document.body = f"{body[:start]}\n{content}" + (f"\n\n{body[end:]}" if body[end:] else "")
        return
    later = [spans[other][0] for other in SECTIONS[SECTIONS.index(name) :] if other in spans]
    at = body.rfind("\n", 0, min(later) - 1) + 1 if later else len(body)
    pieces = (body[:at].rstrip("\n"), body_of({name: content}), body[at:])
    document.body = "\n\n".join(filter(None, pieces))
