"""Following a note whose id comes from its path, and so changes when it moves.

Each change records the ids that it changed. A past snapshot shows its notes under the ids that they have today.
"""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping

from burr_md.store.history.describe import counterpart
from burr_md.store.history.entry import Entry
from burr_md.store.layout import names
from burr_md.store.read.catalog import Catalog
from burr_md.store.read.snapshot import Snapshot
from burr_md.store.read.tree import Note, Tree

_MOST_PAIRS = 250_000  # beyond this, only files that kept their content or their name are compared


class _RenamedTree(Tree):
    def __init__(self, catalog: Catalog, renamed: Mapping[str, str]) -> None:
        self._renamed, self._earlier = renamed, {new: old for old, new in renamed.items()}
        super().__init__(catalog)

    def with_id(self, note_id: str) -> Note | None:
        is_gone = note_id in self._renamed and note_id not in self._earlier
        return None if is_gone else super().with_id(self._earlier.get(note_id, note_id))

    def _shown_id(self, note_id: str) -> str:
        return self._renamed.get(note_id, note_id)


def with_later_ids(past: Snapshot, renamed: Mapping[str, str]) -> Snapshot:
    if not renamed:
        return past
    same = Snapshot(past.catalog, past.roots, past.source)
    same.tree = _RenamedTree(past.catalog, renamed)
    return same


def renamed_since(later: Iterable[Entry]) -> dict[str, str]:
    """What some changes, newest first, have together made of each id."""
    today: dict[str, str] = {}
    for entry in later:
        # A note that had one of the new ids before is another note, and is gone.
        displaced = {new: names.hashed_id(f"{new} {entry.token}") for new in entry.renamed.values()}
        today |= displaced | {old: today.get(new, new) for old, new in entry.renamed.items()}
    return today


def changes_to(note_id: str, entries: Iterable[Entry]) -> Iterable[tuple[Entry, str]]:
    """Of the changes, newest first, those to one note, each with the id that it had afterwards."""
    for entry in entries:
        earlier = next((old for old, new in entry.renamed.items() if new == note_id), None)
        if note_id in entry.renamed and earlier is None:
            return  # before this, the id was another note's
        if note_id in entry.ids:
            yield entry, note_id
        note_id = earlier or note_id


def renamed_ids(before: Snapshot, after: Snapshot, moves: Mapping[str, str]) -> dict[str, str]:
    pairs = ((before.tree.at(source), after.tree.at(target)) for source, target in moves.items())
    return {old.id: new.id for old, new in pairs if old and new and old.id != new.id and not old.facts.id}


def moved_by_hand(
    before: Snapshot,
    after: Snapshot,
    paths: list[str],
    recall: Callable[[Collection[str]], Mapping[str, bytes]],
) -> dict[str, str]:
    """The notes that went and came as pairs, by content as git pairs them: the same, or at least half the same."""
    gone = [
        n for n in map(before.tree.at, paths) if n and not n.facts.id and not counterpart(n, before, after)
    ]
    new = [n for n in map(after.tree.at, paths) if n and not counterpart(n, after, before)] if gone else []
    if not new:
        return {}
    pairs = _pairs(gone, new, lambda note: (note.blob, note.stem)) + _pairs(gone, new, lambda note: note.blob)
    moves = _best(
        {},
        (
            (1.0, old, now)
            for old, now in pairs
            if old.facts.body_at or old.facts.has_body or old.stem == now.stem
        ),
    )
    arrived = set(moves.values())
    gone, new = [n for n in gone if n.key not in moves], [n for n in new if n.key not in arrived]
    pairs = _pairs(
        gone, new, (lambda _: 0) if len(gone) * len(new) <= _MOST_PAIRS else (lambda note: note.stem)
    )
    held = recall({old.blob for old, _ in pairs})
    lines = {old: _lines(held.get(old.blob, b"")) for old in gone} | {
        now: _lines(after.data(now)) for now in new if pairs
    }
    return _best(moves, ((_likeness(lines[old], lines[now]), old, now) for old, now in pairs))


def _pairs(gone: list[Note], new: list[Note], key: Callable[[Note], object]) -> list[tuple[Note, Note]]:
    by_key: dict[object, list[Note]] = {}
    for note in new:
        by_key.setdefault(key(note), []).append(note)
    return [(old, now) for old in gone for now in by_key.get(key(old), [])[:1000]]


def _best(moves: dict[str, str], scored: Iterable[tuple[float, Note, Note]]) -> dict[str, str]:
    taken = set(moves.values())
    for _, old, now in sorted((each for each in scored if each[0] >= 0.5), key=lambda each: -each[0]):
        if old.key not in moves and now.key not in taken:
            moves[old.key] = now.key
            taken.add(now.key)
    return moves


def _lines(data: bytes) -> tuple[Counter[bytes], int]:
    lines = Counter(filter(None, map(bytes.strip, data.splitlines())))
    return lines, sum(len(line) * times for line, times in lines.items())


def _likeness(a: tuple[Counter[bytes], int], b: tuple[Counter[bytes], int]) -> float:
    shared = sum(len(line) * min(a[0][line], b[0][line]) for line in a[0].keys() & b[0].keys())
    return shared / max(a[1], b[1], 1)
