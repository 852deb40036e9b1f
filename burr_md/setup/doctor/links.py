"""Finding the links that lead nowhere, and mending those that a move by hand, or on another branch, broke."""

import os
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import islice

from burr_md.errors import BurrError
from burr_md.setup.doctor.finding import BY_FIX, Finding
from burr_md.store.history.repository import History
from burr_md.store.in_place.ignored import resolver_for, untracked_files
from burr_md.store.layout import disk, names
from burr_md.store.links.broken import hint, is_ours_to_judge
from burr_md.store.links.graph import Row, links_where
from burr_md.store.links.resolve import Resolver
from burr_md.store.links.retarget import Mended, Retargeter
from burr_md.store.links.rewrite import Repair, rewrite_links
from burr_md.store.read.snapshot import Snapshot
from burr_md.store.read.tree import Note
from burr_md.store.store import Store
from burr_md.store.write.change import Change

_CHANGES_SEARCHED = 100


def broken_links(store: Store, snapshot: Snapshot) -> Iterator[Finding]:
    resolver = resolver_for(snapshot)
    rows = [row for row in links_where(snapshot) if not resolver.resolve(row.source, row.address)]
    mends: dict[Row, Mended] = {}
    with suppress(BurrError):  # damaged history is reported in its own right
        mends |= _mends(store, resolver, rows)
    for row in rows:
        path, problem = store.file(row.source), f"The link to {row.typed} leads nowhere."
        if mended := mends.get(row):
            remedy = f"That has been moved. {BY_FIX} to make it {mended.path}"
            yield Finding("link", path, row.line, problem, remedy, partial(_mend, row, mended))
        elif is_ours_to_judge(store, resolver, row.source, row.address):
            yield Finding("link", path, row.line, problem, hint(resolver, row.source, row.address))


def _mends(store: Store, now: Resolver, broken: list[Row]) -> Iterator[tuple[Row, Mended]]:
    """Each link is followed at the latest moment at which it worked, and what it led to is looked for today."""
    for past in _before_files_went(store, now.snapshot) if broken else ():
        before, still_broken = Resolver(past), []
        for row in broken:
            note = now.snapshot.tree.at(row.source)
            source = (then.path if note and (then := past.tree.with_id(note.id)) else None) or row.source
            moved = partial(_path_today, past, now.snapshot, {source: row.source})
            if not before.resolve(source, row.address):
                still_broken.append(row)
            elif mended := Retargeter(before, now, moved).mend(source, row.address):
                yield row, mended
        if not (broken := still_broken):
            return


def _before_files_went(store: Store, now: Snapshot) -> Iterator[Snapshot]:
    if store.state is None:
        return
    history, seen = History(store.state / "history"), set(now.files)
    for entry in islice(history.entries(), _CHANGES_SEARCHED):
        # A command mends the links that it sees, but a merge may bring in others to the same files.
        may_move = entry.outside or entry.renamed or entry.summary.startswith(("move ", "tidy"))
        if may_move and (gone := history.files(entry.parent).keys() - seen):
            seen |= gone
            yield history.snapshot(entry.parent, now)


def _path_today(past: Snapshot, now: Snapshot, known: dict[str, str], path: str) -> str | None:
    """A note is known by its id, and any other file by its bytes, if just one new file has them."""
    if path in known or (os.path.lexists(now.roots.locate(path)) and not past.tree.at(path)):
        return known.get(path, path)
    if note := past.tree.at(path) or past.tree.with_key(past.tree.nesting.owners.get(path)):
        if (today := now.tree.with_id(note.id)) is None:
            return None if note.path else _folder_today(past, now, note)
        return today.path if note.path == path else next(iter(today.folders), None)
    twins = [
        file.path
        for file in now.catalog.files("blob = ?", past.files.get(path))
        if file.path not in past.files
    ]
    return twins[0] if len(twins) == 1 else _untracked_twin(past, now, path)


def _folder_today(past: Snapshot, now: Snapshot, card: Note) -> str | None:
    """A bare folder has no id that lasts. It is wherever the notes below it have all gone."""
    places = set()
    for note in card.descendants():
        if note.path and (today := now.tree.with_id(note.id)) and today.path:
            places.add(today.path.rsplit("/", note.path.removeprefix(card.key).count("/"))[0])
    return places.pop() if len(places) == 1 and not places & past.tree.nesting.owners.keys() else None


def _untracked_twin(past: Snapshot, now: Snapshot, path: str) -> str | None:
    """In place, a picture is not tracked while every link to it is broken."""
    if not past.blob(path):
        return None
    size, twins = len(past.read(path)), []
    for other in untracked_files(now):
        with suppress(OSError):
            file = now.roots.file(other)
            if file.lstat().st_size == size and names.blob_id(disk.read_file(file)) == past.blob(path):
                twins.append(other)
    return twins[0] if len(twins) == 1 else None


def _mend(row: Row, mended: Mended, change: Change) -> None:
    if note := change.tree.at(row.source):
        rewrite_links(
            change.document(note), lambda address: Repair(mended if address == row.address else None)
        )
