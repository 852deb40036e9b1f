"""What a merge that git finished by itself has left wrong, found by working it out again.

In `.burr/cards` the ids in the names show what is misplaced, and `layout.py` has those checks. In place nothing does.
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
from burr_md.teams.disagreements import in_words
from burr_md.teams.finished import last_merged, was_left_to_git
from burr_md.text.wording import one_line, quoted


def left_by_a_merge(store: Store, snapshot: Snapshot) -> Iterator[Finding]:
    if (checkout := store.checkout) is None:
        return
    is_unseen = was_left_to_git(checkout)
    if (store.roots.in_place or is_unseen) and (revs := last_merged(checkout)):
        with suppress(BurrError):  # the cards lay elsewhere then, or a partial clone lacks the files
            commits = Commits(store, snapshot)
            base, ours, theirs, _ = commits.snapshots([commits.listing(rev) for rev in revs])
            merge = Merge(base, ours, theirs)
            yield from _findings(store, snapshot, merge) if store.roots.in_place else ()
            yield from _unseen_disagreements(merge) if is_unseen else ()


def _unseen_disagreements(merge: Merge) -> Iterator[Finding]:
    """Git does not follow a file that is empty or was rewritten, and so does not see that the sides disagree."""
    for each in map(partial(in_words, merge), merge.disputes):
        problem = f"In the merge that git has just finished, {quoted(each.title)} {each.problem}."
        remedy = (
            f"Check it (ours: {one_line(each.ours, 80)}; theirs: {one_line(each.theirs, 80)}), and commit."
        )
        yield _finding(each.path, "disagreement", problem, remedy, None)


def _findings(store: Store, now: Snapshot, merge: Merge) -> Iterator[Finding]:
    """A person may have settled things in their own way, so only what nobody would choose is reported."""
    disputed, sides = {dispute.key for dispute in merge.disputes}, (merge.ours, merge.theirs)
    removed = {dispute.key for dispute in merge.disputes if dispute.kind in ("removed", "children")}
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
        elif (parent := _missing_parent(merge, now, key, path)) and parent in removed:
            problem = f"Its parent {_title(merge, parent)} was removed on one side of the last merge."
            yield found("orphan", problem, "Move it, or bring the parent back.", None)
        elif parent and wanted and path != wanted and not disputed & {key, parent}:
            problem = f"The last merge moved its parent {_title(merge, parent)}, and left it behind."
            remedy = f"{BY_FIX} to move it to {now.roots.shown(wanted)}"
            yield found("misplaced", problem, remedy, mend or partial(_move, path, wanted))


def _finding(
    file: Path, check: str, problem: str, remedy: str, mend: Callable[[Change], None] | None
) -> Finding:
    return Finding(check, file, 1, problem, remedy, mend)


def _missing_parent(merge: Merge, now: Snapshot, key: str, path: str) -> str | None:
    """The key of a card that lay above this file on its side, and has gone elsewhere."""
    side = merge.ours if merge.ours.path(key) == path else merge.theirs
    while (path := folder_of(path)) and side.path(key):
        owner = side.snapshot.tree.nesting.owners.get(path, "")
        if owner in side.snapshot.files:
            is_a_stray_copy = (wanted := merge.path(side.key(owner))) != owner and wanted in now.files
            if owner not in now.files or is_a_stray_copy:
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
