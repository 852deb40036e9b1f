"""The parts of a stash's two sides that are in no commit."""

from collections import Counter

from burr_md.store.history.merge.sides import Side
from burr_md.store.read.snapshot import Snapshot
from burr_md.teams.commits import Commits, Listing
from burr_md.teams.stopped import Stop


def staged_before(commits: Commits, stop: Stop, head: Listing) -> Listing:
    """A stash is merged into the index, which may be ahead of HEAD."""
    stages = Counter(row.path for row in stop.unmerged)
    ours = (row for row in stop.unmerged if row.stage == 2 and stages[row.path] == 3)
    return {path: row.object_id for row in ours for path in commits.paths_of([row]) if path in head}


def moves_left_behind(
    base: Snapshot, ours: Snapshot, theirs: Snapshot, left: Snapshot, now: Snapshot
) -> dict[str, bytes]:
    """A plain `git stash` takes a move's removal, and leaves its new file lying untracked. That file is theirs."""
    strangers = now.files.keys() - left.files.keys() - ours.files.keys() - theirs.files.keys()
    contents = {path: now.read(path) for path in strangers}
    side = Side(base, theirs.with_contents(contents))
    return {path: data for path, data in contents.items() if side.key(path) in base.files}
