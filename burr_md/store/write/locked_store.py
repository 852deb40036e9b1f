"""A store while one writer holds its lock: bringing it up to date, and carrying out plans.

Everything that changes a store's files ends in `LockedStore._write`.
"""

import os
from contextlib import suppress

from burr_md.errors import BurrError, StaleError
from burr_md.notices import notify
from burr_md.store.history.describe import describe, ids_of, touched_notes
from burr_md.store.history.entry import Applied, Entry
from burr_md.store.history.git import GitError
from burr_md.store.history.moves import renamed_ids, with_later_ids
from burr_md.store.history.purge import erase_past
from burr_md.store.history.recorder import Recorder
from burr_md.store.history.repository import History, no_history
from burr_md.store.layout import disk, names
from burr_md.store.layout.folders import Layout
from burr_md.store.read.reader import Reader
from burr_md.store.read.snapshot import Snapshot
from burr_md.store.write.displaced import Save, find_saves
from burr_md.store.write.journal import Journal
from burr_md.store.write.plan import Plan
from burr_md.store.write.saves import plan_to_keep
from burr_md.text.encoding import decode

_ROUNDS = 20


class LockedStore:
    """There is no `recorder` where history cannot be written."""

    def __init__(self, layout: Layout, reader: Reader, recorder: Recorder | None, branch: str | None) -> None:
        self._layout, self._reader, self._branch = layout, reader, branch
        self._journal = Journal(layout)
        self.recorder = recorder

    def catch_up(self, known: Snapshot | None, claim: tuple[Entry, str] | None) -> Snapshot:
        """Finish what a killed writer left, and record what was done outside burr.

        A `known` snapshot saves a look. With a `claim`, what was done to that one path is recorded as that entry.
        """
        interrupted = self._journal.recover()
        snapshot = known or self._reader.look()
        if self.recorder and interrupted and interrupted.entry.kind == "purge":
            self._finish_purge(self.recorder, interrupted.entry, snapshot)
        elif self.recorder and interrupted and names.CLONE_CONFIG not in interrupted.blobs:
            self.recorder.record_interrupted(interrupted, snapshot)
        if self.recorder and claim:
            self.recorder.record_claimed(*claim, snapshot)
        self._journal.clear()
        if self.recorder:
            self.recorder.catch_up(snapshot, self._reader.previous)
        return self.keep_saves() or snapshot

    def apply(self, plan: Plan, entry: Entry) -> tuple[Snapshot, Entry]:
        """Write the files and record them. Returns the store and the entry as they are afterwards."""
        if self.recorder is None:
            self._refuse_unheld_loss(plan)
        elif plan.originals:
            self.recorder.secure(plan.before, plan.originals)
        after = plan.result()
        renamed = renamed_ids(plan.before, after, plan.moves)
        ids = ids_of(touched_notes(with_later_ids(plan.before, renamed), after, plan.changed_paths()))
        project = self._layout.project_key() if self._layout.is_home else None
        entry = entry._replace(branch=self._branch, ids=ids, project=project, renamed=renamed)
        self._write(plan, entry, after)
        if self.recorder is None:
            self._layout.say_once(f"Saved. {no_history(self._layout).cause} It will catch up when it can be.")
        else:
            try:
                entry = self.recorder.record(Applied(entry, plan.blobs, plan.old_blobs, plan.contents), after)
            except (GitError, OSError) as error:
                # The journal stays, so that the next command records this one under its own name.
                notify(f"Saved, and history will catch up: {str(error).splitlines()[0]}")
                return after, entry
        self._journal.clear()
        return after.read_by(lambda path, blob: self._read_or_recall(after, path, blob)), entry

    def write_clone_config(self, now: Snapshot, old: bytes | None, new: bytes) -> None:
        """This file is private to the clone, so the plan is made on a snapshot that pretends to track it."""
        tracked = [] if old is None else [(names.CLONE_CONFIG, names.blob_id(old))]
        plan = Plan(now.after(tracked, lambda *_: old or b""), writes={names.CLONE_CONFIG: new})
        self._write(plan, Entry.new("change this clone's settings"), None)
        self._journal.clear()

    def purge(self, note_id: str, now: Snapshot) -> dict[str, bytes]:
        """Erase a note's past, and return it by blob id. If burr is killed, the journal has the next command finish."""
        if self.recorder is None:
            raise no_history(self._layout)
        entry = Entry.new(f"purge the past of {note_id}", "purge", self._branch, (note_id,))
        self._write(Plan(now), entry, None)
        erased = self._finish_purge(self.recorder, entry, now)
        self._journal.clear()
        return erased

    def keep_saves(self) -> Snapshot | None:
        """Put back what editors saved into displaced files. Doing so displaces files too, hence the rounds."""
        now, taken = None, set()
        for _ in range(_ROUNDS):
            # An editor that holds a file open may go on writing for ever. The next command takes what follows.
            saves = [save for save in find_saves(self._layout.shelves) if save.file not in taken]
            if not saves or os.path.lexists(self._layout.local / "pending"):
                return now
            try:
                with suppress(StaleError):
                    now = self._put_back(saves)
                    taken |= {save.file for save in saves}
            except (BurrError, OSError):
                break  # that must not stop every later command
        for save in saves:
            notify(f"A save of {self._layout.file(save.origin.path)} waits to be merged, in {save.file}")
        return now

    def _write(self, plan: Plan, entry: Entry, after: Snapshot | None) -> None:
        self._journal.apply(plan, entry)
        if after:
            self._reader.accept(after, plan.blobs)

    def _put_back(self, saves: list[Save]) -> Snapshot:
        """History comes last, so that the editor has little time to save again between the look and the write."""
        now = self._reader.look()
        plan, notices = plan_to_keep(saves, now)
        if plan:
            now = plan.result()
            summary = describe(plan.before, now, plan.changed_paths())[0]
            self._write(plan, Entry.new(summary, "outside", self._branch), now)
        for save in saves:
            save.mark_taken()
        for notice in notices:
            notify(notice)
        if self.recorder:
            self.recorder.catch_up(now)
        self._journal.clear()
        return now

    def _finish_purge(self, recorder: Recorder, entry: Entry, now: Snapshot) -> dict[str, bytes]:
        try:
            erased = erase_past(recorder.history, entry, now)
        except GitError:
            self._journal.clear()  # trying again at every command would not help
            raise
        recorder.catch_up(now)
        # The index, the catalog and the displaced files may hold the old text too.
        for folder in (
            self._layout.trusted / "cache",
            recorder.history.path.parent / "cache",
            *self._layout.shelves,
        ):
            disk.discard(folder)
        return erased

    def _read_or_recall(self, after: Snapshot, path: str, blob: str) -> bytes:
        """A command that has been carried out must not fail because a file that it goes on to show is saved again."""
        try:
            return after.source(path, blob)
        except StaleError:
            if self.recorder and blob in (held := self.recorder.history.blobs([blob])):
                return held[blob]
            raise

    def _refuse_unheld_loss(self, plan: Plan) -> None:
        """With no history to write to, text may be destroyed only if history holds it already."""
        before, state = plan.before, self._layout.state
        at_risk = [path for path in plan.deletes if plan.originals[path]]
        for path, source in plan.overwritten.items():
            lost = set(decode(plan.originals[source]).splitlines()) - set(
                decode(plan.writes[path]).splitlines()
            )
            bookkeeping = ("order:", "archived:", "pinned:", "id:")
            if path != names.CONFIG and any(not line.lower().startswith(bookkeeping) for line in lost):
                at_risk.append(source)
        held = History(state / "history").blobs({before.files[path] for path in at_risk}) if state else {}
        for path in sorted(at_risk):
            if before.files[path] not in held:
                problem = no_history(self._layout)
                raise BurrError(
                    f"That would destroy text in {before.roots.shown(path)} that history does not hold. "
                    f"{problem.cause}",
                    f"{problem.remedy} Adding, appending, moving and archiving work meanwhile.",
                )
