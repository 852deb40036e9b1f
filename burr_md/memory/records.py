"""A playbook or signal as Markdown sections: reading them, and adding to them without overwriting."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from burr_md.finding import Found
from burr_md.store.notes.document import Document
from burr_md.store.notes.schema import NOTHING, SECTIONS
from burr_md.text.sections import bullets, contained, fenced, fenced_blocks, section_spans, sections, unfenced

_OWN_HEADING = rf"## +(?:{'|'.join(SECTIONS)}):?\s*$"


@dataclass(frozen=True)
class Record:
    """What a signal or a playbook says. A signal has no cause, fix or verification."""

    error: str
    stack: str = ""
    cause: str = ""
    fix: str = ""
    attempts: tuple[str, ...] = ()
    why: str = ""
    verification: str = ""
    context: str = ""
    occurrences: str = ""  # Markdown
    command: str = ""
    exit_code: str = ""
    repository: str = ""

    @property
    def failure(self) -> str:
        return f"{self.error}\n{self.stack}".strip("\n")

    @property
    def wordings(self) -> list[str]:
        """The failure, and each other form in which it has been seen."""
        return [self.failure, *(fenced_blocks(self.occurrences) if self.occurrences else ())]


def read_record(document: Document, title: str) -> Record:
    """Files written by hand may lack any section. With no Error, the title stands for it."""
    parts = sections(document.body, SECTIONS)

    def part(name: str) -> str:
        text = parts.get(name, "")
        return "" if text.strip() in NOTHING else re.sub(rf"(?im)^(  )?\\({_OWN_HEADING})", r"\1\2", text)

    return Record(
        error=unfenced(part("Error")) or title,
        stack=unfenced(part("Stack")),
        cause=part("Root Cause").strip(),
        fix=part("Fix").strip(),
        attempts=(*bullets(part("Failed Attempts")), *bullets(part("Attempted Fixes"))),
        why=part("Why keep").strip(),
        verification=unfenced(part("Verification")),
        context="\n\n".join(filter(None, [_preamble(parts[""]), part("Context").strip()])),
        occurrences=part("Other Occurrences").strip(),
        command=document.get("command"),
        exit_code=document.get("exit"),
        repository=document.get("repository"),
    )


def record_of(found: Found) -> Record:
    return read_record(found.snapshot.document(found.note), found.note.title)


def _preamble(text: str) -> str:
    """What a person wrote above the sections. burr-memory puts the title and the signature there."""
    return re.sub(r"(?m)^(?:# .*|- Signature: .*|- (?:Command|Exit): —)$", "", text).strip()


def occurrence(record: Record, title: str, known: str) -> str:
    """One more sighting of a failure as Markdown, less what the text `known` has already."""

    def is_new(text: str) -> bool:
        return _without_numbers(text) not in _without_numbers(known)

    ran = (
        f"`` {record.command} ``"
        if "`" in record.command
        else f"`{record.command}`"
        if record.command
        else "It"
    )
    exited = f" exited with {record.exit_code}." if record.exit_code else " failed."
    parts = [
        _prose(title) if is_new(title.rstrip("…")) and title.rstrip("…") not in record.failure else "",
        ran + exited
        if is_new(record.command) or (record.exit_code and record.exit_code not in known)
        else "",
        fenced(record.failure) if is_new(record.error) or is_new(record.stack) else "",
        record.occurrences if is_new(record.occurrences) else "",
    ]
    return "\n\n".join(filter(None, parts))


def _without_numbers(text: str) -> str:
    """Another run of the same thing differs in its line numbers, times and counts."""
    return gist(re.sub(r"0x[0-9a-f]+|\d[\d.]*", "", text))


def body_of(record: Record) -> str:
    return _joined(_sections(record, "Failed Attempts" if record.fix else "Attempted Fixes"))


def add_to(document: Document, record: Record, title: str) -> None:
    """Put in an existing note whatever `record` says and it does not. Every line that it has stays."""
    known = read_record(document, "")

    def news(text: str, old: str) -> str:
        return "" if gist(text) in gist(old) else text

    fresh = Record(
        error="",
        cause=news(record.cause, known.cause),
        attempts=distinct([*known.attempts, *record.attempts])[len(distinct(known.attempts)) :],
        why=news(record.why, known.why),
        context=news(record.context, known.context),
        verification=""
        if _without_numbers(record.verification) in _without_numbers(document.body)
        else record.verification,
        occurrences=occurrence(record, title, document.text),
    )
    for name, content in _sections(fresh, "Failed Attempts" if known.fix else "Attempted Fixes").items():
        if content:
            _extend_section(document, name, content)


def add_wordings(document: Document, record: Record) -> None:
    """As `add_to` does, but also those that differ only in their numbers, as `HTTP 404` and `HTTP 500` do."""
    known = set(map(gist, read_record(document, "").wordings))
    for wording in distinct(record.wordings):
        if gist(wording) not in known:
            _extend_section(document, "Other Occurrences", fenced(wording))


def gist(text: str) -> str:
    """`text` without the differences of case, spacing and final punctuation that retyping brings."""
    return " ".join(text.replace("`", "").casefold().split()).rstrip(".!")


def is_same_fix(a: Record, b: Record) -> bool:
    """As `gist`, but case counts in options and names: `chmod -R` is not `chmod -r`."""

    def words(fix: str) -> list[str]:
        return [
            word.lower() if word.isalpha() else word
            for word in fix.replace("`", "").strip().rstrip(".!").split()
        ]

    return words(a.fix) == words(b.fix)


def distinct(texts: Iterable[str]) -> tuple[str, ...]:
    firsts: dict[str, str] = {}
    for text in texts:
        firsts.setdefault(gist(text), text.strip())
    return tuple(text for key, text in firsts.items() if key)


def _sections(record: Record, attempts_name: str) -> dict[str, str]:
    def output(text: str) -> str:
        return fenced(text) if text else ""

    return {
        "Error": output(record.error),
        "Stack": output(record.stack),
        "Root Cause": _prose(record.cause),
        "Fix": _prose(record.fix),
        attempts_name: "\n".join("- " + _prose(item).replace("\n", "\n  ") for item in record.attempts),
        "Why keep": _prose(record.why),
        "Verification": output(record.verification),
        "Context": _prose(record.context),
        "Other Occurrences": record.occurrences,
    }


def _prose(text: str) -> str:
    return contained(text.strip(), SECTIONS)


def _joined(parts: Mapping[str, str]) -> str:
    return "\n\n".join(f"## {name}\n\n{parts[name]}" for name in SECTIONS if parts.get(name))


def _extend_section(document: Document, name: str, content: str) -> None:
    body = document.body
    spans = section_spans(body, SECTIONS)
    if name in spans:
        start, end = spans[name]
        old = body[start:end].strip("\n")
        if old.strip() not in NOTHING:
            content = old + ("\n" if content.startswith("- ") else "\n\n") + content
        head, tail = body[:start].rstrip("\n"), body[end:]
    else:
        later = [spans[other][0] for other in SECTIONS[SECTIONS.index(name) :] if other in spans]
        at = body.rfind("\n", 0, min(later) - 1) + 1 if later else len(body)
        head, content, tail = body[:at].rstrip("\n"), _joined({name: content}), body[at:]
    document.body = "\n\n".join(filter(None, (head, content, tail)))
