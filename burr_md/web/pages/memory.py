from burr_md.finding import Found, each_once
from burr_md.memory import browsing
from burr_md.memory.evidence import uses_of
from burr_md.memory.kinds import kinds_named
from burr_md.memory.records import record_of
from burr_md.memory.scope import PARTS
from burr_md.store.read.properties import tags_of
from burr_md.web.markup import rendered
from burr_md.web.pages.cards import backlinks_of
from burr_md.web.view import View, Visit

_KINDS = ("playbook", "signal", "lesson", "candidate")
_AT_ONCE = 50
_AS_SECTIONS = 300_000  # bytes


def listing(visit: Visit) -> View:
    kind = visit.text("kind") if visit.text("kind") in _KINDS else _KINDS[0]
    every = browsing.notes_in_memory(visit.nearest, {name for each in _KINDS for name in kinds_named(each)})
    every = each_once(every)
    by_kind = {each: [f for f in every if f.note.kind in kinds_named(each)] for each in _KINDS}
    start = visit.start(len(by_kind[kind]), _AT_ONCE)
    rows = [_facts(found) for found in by_kind[kind][start : start + _AT_ONCE]]
    counts = {each: len(notes) for each, notes in by_kind.items()}
    return View(
        "memory.html", {"kind": kind, "counts": counts, "rows": rows, "start": start, "size": _AT_ONCE}
    )


def note(visit: Visit) -> View:
    found = browsing.find_memory([visit.store], visit.part("id"))[0]
    uses = uses_of(found.store, found.note.id)[::-1][:_AT_ONCE]
    values = {**_facts(found), "uses": uses, "backlinks": backlinks_of(found)}
    values["tags"] = tags_of(found.snapshot.catalog, found.note.blob)
    if found.note.facts.conflict or len(found.snapshot.data(found.note)) > _AS_SECTIONS:
        return View("note.html", {**values, "record": None, "body": rendered(found)})
    record = record_of(found)
    prose = {"Context": record.context, "Other Occurrences": record.occurrences}
    values["prose"] = {name: rendered(found, text) for name, text in prose.items() if text}
    return View("note.html", {**values, "record": record})


def _facts(found: Found) -> dict[str, object]:
    document = found.snapshot.document(found.note)
    return {
        "note": browsing.listed(found),
        "scope": {part: document.get(part) for part in PARTS if document.get(part)},
        "origin": {
            key: document.get(key)
            for key in ("commit", "command", "exit", "risk", "status")
            if document.get(key)
        },
        "standing": browsing.standing_of(found),
    }
