import re
from dataclasses import dataclass, field

from burr_md.changes import log as history
from burr_md.changes.undo import is_undone
from burr_md.web.view import View, Visit

_AT_ONCE = 50
_MOST_LINES = 3000


@dataclass
class FileDiff:
    name: str
    fate: str = ""
    lines: list[str] = field(default_factory=list)


def changes(visit: Visit) -> View:
    store, start, note = visit.store, visit.number("start"), visit.text("note")
    entries = history.log(store, note or None, start + _AT_ONCE + 1)[start:] if store.state else []
    values = {"store": store, "note": note, "start": start, "size": _AT_ONCE}
    return View("history.html", {**values, "entries": entries[:_AT_ONCE], "more": len(entries) > _AT_ONCE})


def change(visit: Visit) -> View:
    store = visit.store
    entry, patch = history.diff(store, visit.part("rev"))
    rows, present = patch.replace("\r\n", "\n").split("\n")[:-1], store.refresh().tree
    notes = list(filter(None, map(present.with_id, entry.ids[:8])))
    values = {"store": store, "entry": entry, "notes": notes, "files": _by_file(rows[:_MOST_LINES])}
    with store.history() as opened:
        undone = is_undone(opened, entry)
    return View("change.html", {**values, "undone": undone, "cut": max(0, len(rows) - _MOST_LINES)})


def _by_file(rows: list[str]) -> list[FileDiff]:
    files: list[FileDiff] = []
    for row in rows:
        if row.startswith("diff --git "):
            files.append(FileDiff(row.rpartition("b/" if row.endswith('"') else " b/")[2].rstrip('"')))
        elif files[-1].lines or row.startswith("@@"):
            files[-1].lines.append(row[:2000])
        elif fate := re.match(r"new file|deleted|rename from .*|Binary", row):
            files[-1].fate = files[-1].fate or fate[0].replace("rename", "moved").replace(
                "Binary", "not text"
            )
    return files
