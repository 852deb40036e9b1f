import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby

from burr_md.changes import log as history
from burr_md.changes.undo import is_undone
from burr_md.text.differences import Passage, Words, abridged, changed_words
from burr_md.web.view import View, Visit

_AT_ONCE = 50
_MOST_LINES = 3000
_CONTEXT = 200  # characters on each side of a changed word


@dataclass
class FileDiff:
    name: str
    fate: str = ""
    rows: list[str] = field(default_factory=list)

    def lines(self) -> Iterator[tuple[str, Passage]]:
        """Each with its sign. Where lines were replaced one for one, the words that differ are marked."""
        for is_changed, group in groupby(self.rows, lambda row: row[:1] in ("-", "+")):
            rows = list(group)
            old, new = ([row[1:] for row in rows if row[0] == sign] if is_changed else [] for sign in "-+")
            if old and len(old) == len(new):
                pairs = [abridged(changed_words(*pair), _CONTEXT) for pair in zip(old, new, strict=True)]
                for sign, other in (("-", "added"), ("+", "removed")):
                    yield from ((sign, tuple(each for each in pair if each.kind != other)) for pair in pairs)
            else:
                yield from ((row[:1], (Words("same", row[1:]),)) for row in rows)


def changes(visit: Visit) -> View:
    store, start, note = visit.store, visit.number("start"), visit.text("note")
    entries = history.log(store, note or None, start + _AT_ONCE + 1) if store.state else []
    is_new = not note and all(entry.kind == "start" for entry in entries)
    entries = entries[(start := visit.start(len(entries), _AT_ONCE)) :]
    values = {"is_new": is_new, "store": store, "note": note, "start": start, "size": _AT_ONCE}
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
        elif files[-1].rows or row.startswith("@@"):
            files[-1].rows.append(row)
        elif fate := re.match(r"new file|deleted|rename from .*|Binary", row):
            files[-1].fate = files[-1].fate or fate[0].replace("rename", "moved").replace(
                "Binary", "not text"
            )
    return files
