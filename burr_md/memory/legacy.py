"""Converting the notes that burr-memory left into burr's own, in the home store. The originals stay as they are.

A converted note names its original under `replaces`, which takes a Markdown original out of view.
"""

import json
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from burr_md.errors import BurrError
from burr_md.memory.evidence import LEARNED, Evidence, Use, note_use
from burr_md.memory.filing import new_path
from burr_md.memory.records import Record, body_of, read_record
from burr_md.notices import notify
from burr_md.redaction import Redactor
from burr_md.store.layout import disk, names
from burr_md.store.notes.document import new_note
from burr_md.store.read.snapshot import Snapshot
from burr_md.store.store import Store, retrying
from burr_md.text import dates
from burr_md.text.encoding import decode
from burr_md.text.json_file import parse_json
from burr_md.text.wording import count, one_line

_SCOPE = {"repository": "repository", "repo": "repository", "packageVersion": "version"}
_SCOPE |= {key: key for key in ("language", "framework", "package", "tool")}


@dataclass(frozen=True)
class _Converted:
    original: str  # its name in burr-memory
    kind: str
    title: str
    header: dict[str, object]
    record: Record
    statement: str = ""
    uses: list[tuple[Use, str, str | None]] = field(default_factory=list)

    @property
    def id(self) -> str:
        return names.id_from_path(self.original)


def foreign_lines(path: Path) -> Iterator[dict[str, Any]]:
    for line in decode(disk.read_if_present(path) or b"").splitlines():
        with suppress(ValueError, RecursionError):
            if isinstance(event := json.loads(line), dict) and "time" not in event:
                yield event


def _found(store: Store) -> list[_Converted]:
    usage = foreign_lines(store.project.root / "usage.jsonl") if store.project else ()
    saved_at = {
        str(e.get("signature")): _date(e.get("ts")) for e in usage if e.get("verb") in ("capture", "resolve")
    }
    sources = store.refresh_both()
    # A JSON lesson says all that the Markdown of the same name does, and more, so it comes later and wins.
    found = [note for _, snapshot in sources for note in _markdown(snapshot, saved_at)]
    found += [note for source in sources for note in _lessons(*source)]
    return list({note.original: note for note in found}.values())


def _fresh(found: list[_Converted], home: Snapshot) -> list[_Converted]:
    done = home.catalog.replaced()
    return [note for note in found if note.original not in done]


@retrying
def unconverted(store: Store) -> int:
    return len(_fresh(_found(store), store.home.refresh()))


@retrying
def convert_notes(store: Store) -> int:
    """How many notes were converted. Running it again converts only what is new."""
    if not (found := _found(store)):
        return 0
    redact = Redactor(personal=True)
    with store.home.change() as change:
        fresh = _fresh(found, change.snapshot)
        for note in fresh:
            title = redact(note.title)
            values = {"title": title, "id": note.id, "created": None, "kind": note.kind, **note.header}
            body = redact("\n\n".join(filter(None, [note.statement, body_of(note.record)])))
            path = new_path(note.kind, title, note.id, note.header)
            if note.header.get("status") == "archived":
                path = "archive/" + path.removeprefix("memory/")
            change.write(path, new_note({**values, "replaces": note.original}, body))
        change.summary = f"import {count(len(fresh), 'note')} from burr-memory"
    for note in fresh:
        for use, occasion, time in note.uses:
            note_use(store, note.id, use, occasion, time)
    redact.report()
    return len(fresh)


def _markdown(snapshot: Snapshot, saved_at: Mapping[str, str | None]) -> Iterator[_Converted]:
    for note in snapshot.tree.memory():
        if note.kind not in ("playbook", "signal"):
            continue
        if not (document := snapshot.document(note)).get("signature"):
            continue
        record, header = read_record(document, note.title), {"created": saved_at.get(note.stem)}
        remarks = []
        for row in record.context.split("\n"):
            label, _, value = row.removeprefix("- ").partition(": ")
            if row.startswith("- ") and label in ("Command", "Exit"):
                header[label.lower()] = value.strip("` ")
            elif len(parts := row.split(" / ")) >= 4:
                # A framework may itself be two, joined the same way.
                values = (parts[0], " / ".join(parts[1:-2]), *parts[-2:])
                stated = zip(("language", "framework", "risk", "confidence"), values, strict=True)
                header |= {key: text for key, text in stated if text != "—" and text.lower() != key}
            else:
                remarks.append(row)
        yield _Converted(
            note.stem,
            note.kind,
            note.title,
            dict(header),
            replace(record, context="\n".join(remarks).strip()),
        )


def _lessons(store: Store, snapshot: Snapshot) -> Iterator[_Converted]:
    for path in sorted(snapshot.files):
        if (
            path.endswith(".json")
            and names.base_name(path).startswith(("mem-", "cand-"))
            and names.kind_of(path) != "card"
        ):
            try:
                yield _lesson(path, parse_json(snapshot.read(path), path))
            except (BurrError, AttributeError, TypeError, ValueError):
                notify(f"Skipped {store.root / path}: it is not a lesson as burr-memory writes them.")


def _lesson(path: str, data: Any) -> _Converted:
    evidence, scope, verified = (data.get(key) or {} for key in ("evidence", "scope", "verification"))
    kind = data.get("type") if data.get("type") in ("playbook", "tool-strategy") else "knowledge"
    statement, title = str(data.get("statement") or ""), str(data.get("title") or "")
    if not statement.strip() and not title.strip():
        raise ValueError(path)
    check = verified.get("command") or evidence.get("verificationCommand")
    record = Record(
        str(data.get("problem") or ""),
        cause=str(data.get("rootCause") or ""),
        fix=str(data.get("fix") or ""),
        verification="\n".join(filter(None, [check and f"$ {check}", verified.get("result")])),
    )
    time = _date(evidence.get("lastUsed") or data.get("createdAt"))
    sessions = [str(each) for each in evidence.get("sessionIds") or [evidence.get("sessionId")] if each]
    counts: dict[Use, int] = {
        "observed": int(evidence.get("observed") or evidence.get("observedCount") or 0),
        "worked": int(evidence.get("successfulReuse") or 0),
        "failed": int(evidence.get("failedReuse") or 0),
    }
    uses = [
        (use, sessions[n] if use == "observed" and n < len(sessions) else f"burr-memory {n}", time)
        for use, number in counts.items()
        for n in range(min(number, 100))
    ]
    # Its confidence has the evidence in it already, and burr will add that again.
    earned = Evidence(counts["observed"], 0, counts["worked"], counts["failed"]).earned
    header: dict[str, object] = {
        "created": _date(data.get("createdAt")),
        **{ours: str(scope[theirs]) for theirs, ours in _SCOPE.items() if scope.get(theirs)},
        "confidence": round(min(1, max(0, float(data.get("confidence") or LEARNED) - earned)), 2),
        "learned": kind != "playbook" or None,
        "status": "archived"
        if path.startswith("archive/")
        else "stale"
        if data.get("status") == "stale"
        else None,
    }
    original = names.without_extension(names.base_name(path))
    kind = "candidate" if path.startswith("candidates/") else kind
    return _Converted(
        original,
        kind,
        one_line(title or statement, 120),
        header,
        record,
        "" if record.fix else statement,
        uses,
    )


def _date(value: object) -> str | None:
    try:
        return dates.normalize(str(value))
    except ValueError:
        return None
