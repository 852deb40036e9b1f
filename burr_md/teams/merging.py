"""`burr merge`: settling the store's conflicts by card, after git has stopped."""

from dataclasses import dataclass
from functools import partial
from itertools import filterfalse
from pathlib import Path

from burr_md.errors import InputError
from burr_md.store.history.checkout import index_rows
from burr_md.store.history.describe import differing_paths
from burr_md.store.history.merge.dispute import IN_THE_TEXT, Choice
from burr_md.store.history.merge.stores import Merge
from burr_md.store.read.snapshot import Snapshot
from burr_md.store.store import Store, retrying
from burr_md.store.write.change import Change
from burr_md.teams.by_hand import HandEdits, as_git_left_it
from burr_md.teams.commits import Commits, require_checkout
from burr_md.teams.disagreements import Disagreement, file_of, in_words
from burr_md.teams.receipt import earlier_run, note_run
from burr_md.teams.reviewing import CardChange, compare
from burr_md.teams.staging import stage
from burr_md.teams.stopped import Stop, find_stop
from burr_md.teams.versions import versions_at


@dataclass(frozen=True)
class Merged:
    """`changes` are what the merge does to our side. `disagreements` are left to a person, unlike those `decided`."""

    operation: str
    ours: str
    theirs: str
    changes: tuple[CardChange, ...]
    disagreements: tuple[Disagreement, ...]
    decided: tuple[Disagreement, ...]
    other_conflicts: tuple[Path, ...]  # git's, in files that are not the store's
    next_step: str


@retrying
def merge(store: Store, *, ours: bool = False, theirs: bool = False, dry_run: bool = False) -> Merged:
    """Merge the store by card after git has stopped, and stage the outcome. It never commits.

    `ours` or `theirs` decides what the two sides truly disagree about. As in git, a rebase calls the upstream ours.
    """
    if ours and theirs:
        raise InputError("Give --ours or --theirs, not both.", "With neither, the disagreements are listed.")
    choice: Choice | None = "ours" if ours else "theirs" if theirs else None
    stop = find_stop(require_checkout(store))
    if dry_run:
        return _Settlement(store, stop, store.refresh(quiet=True), choice).report()
    with store.change(f"merge {stop.their_name} into {stop.our_name}", quiet=True) as change:
        settlement = _Settlement(store, stop, change.snapshot, choice)
        merged = settlement.report()
        settlement.carry_out(change)
    return merged


class _Settlement:
    """A second run starts from what the first one left, and so keeps whatever a person has settled in between."""

    def __init__(self, store: Store, stop: Stop, snapshot: Snapshot, choice: Choice | None) -> None:
        self._store, self._stop, self._commits = store, stop, Commits(store, snapshot)
        self._listings, (base, ours, theirs, left, self._now) = versions_at(stop, self._commits, snapshot)
        known = (base, ours, theirs, left, self._now)
        self._unmerged = {
            p for p in self._commits.paths_of(stop.unmerged) if any(p in each.files for each in known)
        }
        merging = partial(
            Merge, base, ours, theirs, labels=(f"ours ({stop.our_name})", f"theirs ({stop.their_name})")
        )

        earlier = earlier_run(store, stop)
        decided = earlier.choice if earlier and earlier.stands else None
        first = merging(lambda _: decided)
        written = first.result if earlier and earlier.stands else as_git_left_it(left, first, stop)
        is_undone = earlier and not earlier.stands
        accepted = (
            () if is_undone else self._commits.paths_of(index_rows(self._commits.checkout, "--resolve-undo"))
        )
        self._hand = hand = HandEdits(first, written, self._now, accepted, self._unmerged)

        self._choice = decided or choice
        spared = {each.key for each in first.disputes if each.kind not in IN_THE_TEXT and hand.settles(each)}
        is_same = self._choice == decided or not first.disputes
        self._merge = first if is_same else merging(lambda key: None if key in spared else choice)
        self._disputes = (
            [] if decided else [*filterfalse(hand.settles, self._merge.disputes), *hand.unfinished()]
        )
        self._result = hand.over(self._merge, self._choice)
        self._stale = {
            path for each in (left, first.result, self._merge.result) for path in differing_paths(ours, each)
        }

    def report(self) -> Merged:
        stop, top = self._stop, self._commits.checkout.top
        listed = tuple(in_words(self._merge, dispute) for dispute in self._disputes)
        settled = set(map(self._commits.git_path, self._unmerged))
        return Merged(
            stop.operation,
            stop.our_name,
            stop.their_name,
            compare(self._merge.ours.snapshot, self._merge.result).changes,
            () if self._choice else listed,
            listed if self._choice else (),
            tuple(top / path for path in sorted({row.path for row in stop.unmerged} - settled)),
            stop.next_step,
        )

    def carry_out(self, change: Change) -> None:
        merge, git_path, by_hand = self._merge, self._commits.git_path, self._hand.paths_of(self._merge)
        change.become(self._result)
        change.may_be_committed = False
        change.commit()
        note_run(self._store, self._stop, change.entry, self._choice)
        paths = self._stale | self._unmerged
        paths |= self._hand.to_stage(merge, paths)
        keys = {file_of(merge, dispute) for dispute in self._disputes if not self._choice}
        unmerged = {
            git_path(by_hand.get(key) or merge.path(key) or ""): [
                listing.get(side.path(key) or "")
                for side, listing in zip(merge.sides, self._listings, strict=True)
            ]
            for key in keys
        }
        stage(self._commits.checkout, list(map(git_path, paths)), unmerged)
