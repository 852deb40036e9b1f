"""What a merge that git finished by itself has left wrong in a store that is used in place.

In `.burr/cards` the ids in the names show it, and `layout.py` has the checks. Here only the merge's commits can.
"""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path

from burr_md.errors import BurrError
from burr_md.setup.doctor.finding import BY_FIX, Finding
from burr_md.store.history.merge.stores import Merge
from burr_md.store.layout.names import folder_of
from burr_md.store.read.snapshot import Snapshot
from burr_md.store.store import Store
from burr_md.store.write.change import Change
from burr_md.teams.commits import Commits
from burr_md.teams.finished import last_merged
from burr_md.text.wording import quoted


def left_by_a_merge(store: Store, snapshot: Snapshot) -> Iterator[Finding]:
    if store.roots.in_place and store.checkout and (revs := last_merged(store.checkout)):
        with suppress(BurrError):  # the cards lay elsewhere then, or a partial clone lacks the files
            commits = Commits(store, snapshot)
            base, ours, theirs, _ = commits.snapshots([commits.listing(rev) for rev in revs])
            yield from _findings(store, snapshot, Merge(base, ours, theirs))


def _findings(store: Store, now: Snapshot, merge: Merge) -> Iterator[Finding]:
    """A person may have settled things in their own way, so only what nobody would choose is reported."""
    disputed, sides = {dispute.key for dispute in merge.disputes}, (merge.ours, merge.theirs)
    for key in sorted({*merge.ours.touched(), *merge.theirs.touched()}):
        wanted = merge.path(key)
        strays = {path for side in sides if (path := side.path(key)) and path not in merge.result.files}
        copies = [path for path in (*sorted(strays), wanted) if path and path in now.files]
        if not copies or (copies == [wanted] and not disputed):
            continue
        path, found = copies[0], partial(_finding, store.file(copies[0]))
        untouched = [now.files[each] in (side.blob(key) for side in sides) for each in copies]
        mend = partial(_put_right, merge, key, copies) if all(untouched) and key not in disputed else None
        if len(copies) > 1:
            if untouched[0]:
                problem = f"The last merge left it twice: here and at {now.roots.shown(copies[1])}."
                yield found(
                    "duplicate", problem, f"{BY_FIX} to keep one." if mend else "Keep one of the two.", mend
                )
        elif not wanted and mend and path != key:
            problem = "One side of the last merge removed it, and git brought it back with its folder."
            yield found("misplaced", problem, f"{BY_FIX} to remove it.", mend)
        elif (parent := _missing_parent(merge, now, key, path)) and parent in disputed:
            problem = f"Its parent {_title(merge, parent)} was removed on one side of the last merge."
            yield found("orphan", problem, "Move it, or bring the parent back.", None)
        elif parent and wanted and path != wanted and key not in disputed:
            problem = f"The last merge moved its parent {_title(merge, parent)}, and left it behind."
            remedy = f"{BY_FIX} to move it to {now.roots.shown(wanted)}"
            yield found("misplaced", problem, remedy, mend or partial(_move, path, wanted))


def _finding(
    file: Path, check: str, problem: str, remedy: str, mend: Callable[[Change], None] | None
) -> Finding:
    return Finding(check, file, 1, problem, remedy, mend)


def _missing_parent(merge: Merge, now: Snapshot, key: str, path: str) -> str | None:
    """The key of the card that this file, or a folder above it, lay below on its side and no longer does."""
    side = merge.ours if merge.ours.path(key) == path else merge.theirs
    while (path := folder_of(path)) and side.path(key):
        owner = side.snapshot.tree.nesting.owners.get(path, "")
        if owner in side.snapshot.files and owner not in now.files:
            return side.key(owner)
    return None


def _title(merge: Merge, key: str) -> str:
    note = merge.ours.note(key) or merge.theirs.note(key)
    return quoted(note.title if note else key)


def _put_right(merge: Merge, key: str, copies: list[str], change: Change) -> None:
    for path in copies:
        change.delete(path)
    if wanted := merge.path(key):
        change.write(wanted, merge.result.read(wanted))
    # The links that others have to it are as the merge would have had them.
    for other, path in merge.paths.items():
        blobs = {side.blob(other) for side in (merge.ours, merge.theirs)}
        is_relinked = (
            merge.result.files[path] not in blobs and len(blobs - {merge.base.blob(other), None}) < 2
        )
        if is_relinked and change.snapshot.files.get(path, "") in blobs:
            change.write(path, merge.result.read(path))


def _move(path: str, wanted: str, change: Change) -> None:
    change.delete(path)
    change.write(wanted, change.snapshot.read(path))
