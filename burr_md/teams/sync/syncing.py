"""One sync: fetch, merge the remote's notes into the home store, and push the outcome.

The remote's history is a straight line. This machine keeps no commits of its own, so nothing that was held back or
purged here can be pushed later. The store is locked only while it is merged, never while the network is waited for.
"""

import os
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from burr_md.errors import BurrError, InputError
from burr_md.notices import notify
from burr_md.store.history.describe import describe, differing_paths
from burr_md.store.history.git import ask_checkout, require_git
from burr_md.store.history.merge.dispute import Dispute
from burr_md.store.history.merge.stores import Merge
from burr_md.store.history.repository import History, Update
from burr_md.store.layout import names
from burr_md.store.read.snapshot import Snapshot
from burr_md.store.store import Store, retrying
from burr_md.store.write.lock import locked
from burr_md.teams.disagreements import Disagreement, in_words
from burr_md.teams.reviewing import CardChange, compare
from burr_md.teams.sync.bookmark import Bookmark, mark_of
from burr_md.teams.sync.counters import Counters
from burr_md.teams.sync.incoming import notes_in, require_a_store
from burr_md.teams.sync.mirror import Mirror, RemoteError, RemoteFile, shown
from burr_md.teams.sync.outgoing import without_secrets
from burr_md.text.dates import timestamp
from burr_md.text.encoding import well_formed
from burr_md.text.wording import count, one_line

_ATTEMPTS = 8
_LABELS = ("one machine", "another machine")


@dataclass(frozen=True)
class Synced:
    """`withheld` are the files that were not sent, since they seem to hold a secret."""

    remote: str
    received: tuple[CardChange, ...] = ()
    sent: tuple[CardChange, ...] = ()
    disagreements: tuple[Disagreement, ...] = ()
    withheld: tuple[Path, ...] = ()


class _Exchange(NamedTuple):
    result: Snapshot
    moves: dict[str, str]
    message: str
    updates: list[Update]
    outcome: Synced


def sync(store: Store, remote: str | None = None, *, dry_run: bool = False) -> Synced:
    """Bring the home store and a git remote into step. `remote` is needed once on each machine."""
    require_git()
    home = store.home
    file = home.trusted / "sync.json"
    if not (address := _address(home, remote) if remote else Bookmark.load(file).address):
        raise BurrError(
            "The home store has no remote yet.",
            "Make an empty, private git repository, and run `burr sync ADDRESS`.",
        )
    home.root.mkdir(0o700, parents=True, exist_ok=True)
    if (cache := home.cache()) is None:
        raise BurrError(
            f"The home store {home.root} cannot be written.", "Point BURR_HOME at a folder that can be."
        )
    with locked(home.trusted / "sync.lock"):
        return _Sync(home, Mirror(cache / f"remote-{names.hashed_id(address)}", address), file, dry_run).run()


def _address(home: Store, typed: str) -> str:
    """A folder is remembered by its whole path. If the store is a clone, the name of its remote will do."""
    if typed.startswith("-") or not typed.isprintable():
        raise InputError(f"{typed!r} is not the address of a git repository.", "Give a URL or a folder.")
    if (folder := home.opened_from / os.path.expanduser(typed)).exists():
        return os.path.realpath(folder)
    return (home.holding_checkout and ask_checkout(home.root, "remote", "get-url", "--", typed)) or typed


class _Sync:
    def __init__(self, home: Store, mirror: Mirror, file: Path, dry_run: bool) -> None:
        self._home, self._mirror, self._file, self._dry_run = home, mirror, file, dry_run
        self._mark, self._outcome = Bookmark.load(file), Synced(shown(mirror.address))
        self._has_announced = False

    def run(self) -> Synced:
        mirror, mark = self._mirror, self._mark
        mirror.update()
        if mark.address != mirror.address:
            mark.address, mark.branch, mark.has_pushed = mirror.address, mirror.default_branch(), False
        for _ in range(_ATTEMPTS):
            tip = mirror.tip(mark.branch)
            require_a_store(mirror, tip, files := mirror.files(tip))
            exchange = self._exchange(tip, files, Counters(self._home, mirror, files))
            self._outcome = exchange.outcome
            try:
                self._push(tip, exchange.message, exchange.updates)
                return self._outcome
            except RemoteError as refusal:
                try:
                    mirror.update()
                except RemoteError:
                    raise refusal from None
                if mirror.tip(mark.branch) == tip:
                    raise
                notify("Another machine pushed first, so its changes are merged in too.")
        raise BurrError("Other machines kept pushing first.", "Nothing is lost. Run `burr sync` again.")

    @retrying
    def _exchange(self, tip: str, files: dict[str, RemoteFile], counters: Counters) -> _Exchange:
        """Take the remote's commit in, and work out the one that is to follow it."""
        mark = self._mark
        if self._dry_run:
            return self._work_out(tip, files, counters, self._home.refresh())
        with self._home.change() as change:
            exchange = self._work_out(tip, files, counters, now := change.snapshot)
            mark.pulling, mark.pulling_since = tip, timestamp()
            mark.save(self._file)
            change.become(result := exchange.result, exchange.moves)
            change.commit(f"sync: {describe(now, result, differing_paths(now, result))[0]} {mark_of(tip)}")
            mark.base, mark.pulling = tip, ""
            mark.save(self._file)
        counters.take_in()
        return exchange

    def _work_out(
        self, tip: str, files: dict[str, RemoteFile], counters: Counters, now: Snapshot
    ) -> _Exchange:
        """All that reads a note happens here, before any file moves."""
        mark, mirror = self._mark, self._mirror
        mark.catch_up(mirror, tip, History(self._home.local / "history"))
        theirs = notes_in(mirror, files, now)
        base = theirs if mark.base == tip else notes_in(mirror, mirror.files(mark.base), now)
        result = _with_their_attachments(merge := Merge(base, now, theirs, labels=_LABELS))
        going, secret = without_secrets(theirs, result)
        paths = differing_paths(theirs, going)
        updates: list[Update] = [(path, None) for path in paths if path not in going.files]
        updates += [*((path, going.read(path)) for path in paths if path in going.files), *counters.updates()]
        outcome = Synced(
            self._outcome.remote,
            (*self._outcome.received, *compare(now, result).changes),
            compare(theirs, going).changes,
            (*self._outcome.disagreements, *(in_words(merge, each) for each in _needing_a_person(merge))),
            tuple(map(self._home.file, secret)),
        )
        message = describe(theirs, going, paths)[0] if paths else "count the uses of fixes"
        return _Exchange(result, merge.moves(), message, updates, outcome)

    def _push(self, tip: str, message: str, updates: list[Update]) -> None:
        if updates and not self._mark.has_pushed and not self._has_announced:
            self._has_announced = True
            notify(
                f"This machine's first push to {self._outcome.remote} sends {_contents(updates)}. "
                "Settings, runs and history stay here."
            )
        if updates and not self._dry_run:
            commit = self._mirror.commit(one_line(well_formed(message)), updates, tip)
            self._mark.pushing.append(commit)
            self._mark.save(self._file)
            self._mirror.push(commit, self._mark.branch)
            self._mark.base, self._mark.pushing, self._mark.has_pushed = commit, [], True
            self._mark.save(self._file)


def _needing_a_person(merge: Merge) -> list[Dispute]:
    """The disputes found here, and those that another machine found and left marked in a note."""
    found = {dispute.key for dispute in merge.disputes}
    marked = (
        key
        for key in merge.theirs.touched()
        if (note := merge.result.tree.at(merge.path(key) or "")) and note.facts.conflict
    )
    return [*merge.disputes, *(Dispute(key, "markers", "", "") for key in marked if key not in found)]


def _with_their_attachments(merge: Merge) -> Snapshot:
    """Two pictures cannot stand in one file, so the other machine's is kept beside ours."""
    copies = {}
    for dispute in merge.disputes:
        if dispute.kind == "file" and (data := merge.theirs.read(dispute.key)) is not None:
            copies[names.unmerged_copy(merge.paths[dispute.key], data)] = data
    return merge.result.with_contents(copies)


def _contents(updates: list[Update]) -> str:
    def noun(path: str) -> str:
        if not (kind := names.kind_of(path)):
            return "usage log"
        if not names.is_note_name(path):
            return "attachment"
        return "lesson" if kind in ("knowledge", "tool-strategy") else kind

    nouns = Counter(
        noun(path) for path, data in updates if data is not None and not path.endswith(names.KEEP)
    )
    return ", ".join(count(number, name) for name, number in nouns.most_common()) or "only removals"
