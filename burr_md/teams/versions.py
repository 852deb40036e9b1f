"""The versions of the store that matter where git has stopped. Parts of a stash's two sides are in no commit."""

from collections import Counter

from burr_md.store.history.checkout import resolved
from burr_md.store.history.merge.sides import Side
from burr_md.store.read.snapshot import Snapshot
from burr_md.teams.commits import Commits, Listing
from burr_md.teams.stopped import STASH_POP, Stop


def versions_at(stop: Stop, commits: Commits, files: Snapshot) -> tuple[list[Listing], list[Snapshot]]:
    """Git's listings of base, ours and theirs. Then snapshots of those, of what git left, and of the files now."""
    listings = [commits.listing(rev) for rev in (stop.base, stop.ours, stop.theirs)]
    written = commits.listing(stop.left) if stop.left else files.files
    if stop.operation != STASH_POP:
        return listings, commits.snapshots([*listings, written])
    untracked = commits.listing(resolved(commits.checkout, f"{stop.theirs}^3"))
    listings[1] |= _staged_before(commits, stop, listings[1])
    listings[2] |= untracked
    base, ours, theirs, left, now = commits.snapshots([*listings, written | untracked])
    arrivals = _moves_left_behind(base, ours, theirs, left, now)
    return listings, [base, ours, theirs.with_contents(arrivals), left.with_contents(arrivals), now]


def _staged_before(commits: Commits, stop: Stop, head: Listing) -> Listing:
    """A stash is merged into the index, which may be ahead of HEAD."""
    stages = Counter(row.path for row in stop.unmerged)
    ours = (row for row in stop.unmerged if row.stage == 2 and stages[row.path] == 3)
    return {path: row.object_id for row in ours for path in commits.paths_of([row]) if path in head}


def _moves_left_behind(
    base: Snapshot, ours: Snapshot, theirs: Snapshot, left: Snapshot, now: Snapshot
) -> dict[str, bytes]:
    """A plain `git stash` takes a move's removal, and leaves its new file lying untracked. That file is theirs."""
    strangers = now.files.keys() - left.files.keys() - ours.files.keys() - theirs.files.keys()
    contents = {path: now.read(path) for path in strangers}
    side = Side(base, theirs.with_contents(contents))
    return {path: data for path, data in contents.items() if side.key(path) in base.files}
