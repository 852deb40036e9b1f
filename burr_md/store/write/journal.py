"""Carrying out a plan so that it happens wholly or not at all, whenever the process dies.

New content is staged first, so a full disk stops a change before it starts. The journal is then written,
and every step after that is a rename. A journal named `applying` is rolled back by the next holder of the
lock; one named `applied` only needs its place in history.

No step destroys a file. For the plan's nth write or delete, the journal's folder holds:

- `new-n`: a new file, until it is moved into the store.
- `old-n`: the new content of a file until the two are swapped, and from then on the displaced file.
- `gone-n`: a deleted file.
"""

import json
import os
import stat
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

from burr_md.errors import BurrError, StaleError
from burr_md.notices import track
from burr_md.store.history.entry import Applied, Entry
from burr_md.store.layout import disk, names, seals, systems
from burr_md.store.layout.folders import Layout
from burr_md.store.layout.names import blob_id
from burr_md.store.layout.renames import rename_to_new, swap
from burr_md.store.notes.opening import read_facts
from burr_md.store.write import displaced
from burr_md.store.write.displaced import Displaced
from burr_md.store.write.plan import Plan
from burr_md.store.write.saves import merged_or_none

Record = dict[str, Any]


class Journal:
    def __init__(self, layout: Layout) -> None:
        self._file, self._local, self._shelves = layout.file, layout.local, layout.shelves
        self._folder, self._locate = layout.local / "pending", layout.roots.locate

    def apply(self, plan: Plan, entry: Entry) -> None:
        self._check_places(plan)
        self._check_contents(plan)
        record = {
            "message": entry.message(),
            "blobs": plan.blobs,
            "old_blobs": plan.old_blobs,
            "deletes": sorted(plan.deletes),
            "moves": list(plan.moves.items()),
            "writes": list(plan.writes),
        }
        done: list[str] | None = None
        try:
            self._stage(plan)
            disk.replace_file(self._folder / "applying", json.dumps(record).encode())
            disk.replace_file(self._local / "turn", entry.token.encode())
            self._rename_all(plan, done := [])
            os.rename(self._folder / "applying", self._folder / "applied")
        except BaseException as error:
            if done is not None:
                self._roll_back(record)
                self._rewrite_lost(plan, done)
            self.clear()
            if isinstance(error, FileNotFoundError | FileExistsError):
                raise StaleError(str(error.filename2 or error.filename)) from None
            raise

    def recover(self) -> Applied | None:
        """Roll back a change that was cut short. Return one that was completed."""
        if not seals.is_sealed(self._folder):
            return None
        if record := self._read("applying"):
            self._roll_back(record)
        elif record := self._read("applied"):
            kept = (disk.read_if_present(path) for path in self._folder.glob("*-*"))
            contents = {blob_id(data): data for data in kept if data is not None}
            entry = Entry.from_message(record["message"])
            return Applied(entry, record["blobs"], record.get("old_blobs", {}), contents)
        return None

    def clear(self) -> None:
        if not self._folder.is_symlink():
            for name in ("applying", "applied"):  # first, so that half a staging folder is never replayed
                with suppress(OSError):
                    os.unlink(self._folder / name)
        displaced.keep(self._folder, self._shelves)
        disk.discard(self._folder)

    def _read(self, name: str) -> Record | None:
        try:
            record: Record = json.loads(disk.read_file(self._folder / name, limit=None))
        except (OSError, ValueError):
            return None
        return record

    def _check_places(self, plan: Plan) -> None:
        """Refuse to write through a link, outside the store, or over a stranger."""
        vacated = {names.folded(path) for path in (*plan.deletes, *plan.moves)}
        fresh = [*plan.moves.values(), *(path for path in plan.writes if path not in plan.overwritten)]
        if len(set(fresh)) < len(fresh):
            twice = next(path for path in fresh if fresh.count(path) > 1)
            raise BurrError(f"Two files would both become {twice}.", "Rename one of them and try again.")
        for path in fresh:
            if not _belongs_in_a_store(path):
                raise BurrError(f"{path} is outside the store's folders.", "burr writes nothing there.")
            if os.path.lexists(self._locate(path)) and names.folded(path) not in vacated:
                raise BurrError(f"{self._file(path)} is in the way.", "Move it aside and try again.")
        for folder in names.folders_above(fresh):
            if os.path.islink(self._file(folder)):
                raise BurrError(
                    f"{self._file(folder)} is a link, and burr does not write through links.",
                    "Replace it with a real folder.",
                )

    def _check_contents(self, plan: Plan) -> None:
        """Plan again if a save is there already and could not be merged afterwards."""
        written = {source: plan.writes[path] for path, source in plan.overwritten.items()}
        for path, original in plan.originals.items():
            if (present := disk.read_if_present(self._file(path))) == original:
                continue
            if present is None or path not in written or not names.is_note_name(path):
                raise StaleError(path)
            if read_facts(present).id != read_facts(original).id:  # half written, or no longer that note
                raise StaleError(path)
            if merged_or_none(original, present, written[path]) is None:
                raise StaleError(path)

    def _stage(self, plan: Plan) -> None:
        self._folder.mkdir()
        seals.seal(self._folder)
        for number, (path, data) in enumerate(track("Writing", plan.writes.items())):
            source = plan.overwritten.get(path)
            with open(staged := f"{self._folder}/{'old' if source else 'new'}-{number}", "xb") as file:
                file.write(data)
                if source:
                    displaced.base_of(Path(staged)).write_bytes(plan.originals[source])
                    os.chmod(staged, stat.S_IMODE(os.lstat(self._file(source)).st_mode))
                    file.flush()
                    os.fsync(file.fileno())  # or a power cut could leave an empty file in the old one's place
        disk.replace_file(self._folder / displaced.LIST, json.dumps(_to_watch(plan)).encode())
        if plan.overwritten:
            systems.flush_drive(self._folder / displaced.LIST)

    def _rename_all(self, plan: Plan, done: list[str]) -> None:
        """`done` gains each path whose file has been displaced."""
        on_disk, folder = self._file, self._folder
        for number, path in enumerate(sorted(plan.deletes)):
            systems.patiently(os.rename, on_disk(path), folder / f"gone-{number}")
            done.append(path)
        self._prune(plan.deletes)
        for source, target in plan.moves.items():
            rename_to_new(on_disk(source), on_disk(target))
        for number, path in enumerate(plan.writes):
            if path in plan.overwritten:
                swap(folder / f"old-{number}", on_disk(path), folder / f"new-{number}")
                done.append(path)
            else:
                rename_to_new(f"{folder}/new-{number}", self._locate(path))
        self._prune(plan.moves)

    def _roll_back(self, record: Record) -> None:
        """Reverse the steps that were taken, except where someone has changed the file since."""
        on_disk, folder = self._file, self._folder
        moves = dict(record["moves"])
        paths = [*record["writes"], *record["deletes"], *moves, *moves.values()]
        if not all(map(_belongs_in_a_store, paths)) or any(
            os.path.islink(on_disk(above)) for above in names.folders_above(paths)
        ):
            return
        for number, path in enumerate(record["writes"]):
            with suppress(FileNotFoundError, FileExistsError):
                self._take_back_write(record, number, path)
        returns = [(on_disk(target), on_disk(source)) for source, target in reversed(moves.items())]
        returns += [
            (folder / f"gone-{number}", on_disk(path)) for number, path in enumerate(record["deletes"])
        ]
        for source, target in returns:
            with suppress(FileNotFoundError, FileExistsError, NotADirectoryError):
                rename_to_new(source, target)
        self._prune([*record["writes"], *moves.values()])

    def _take_back_write(self, record: Record, number: int, path: str) -> None:
        file, new, old = self._file(path), self._folder / f"new-{number}", self._folder / f"old-{number}"
        # The first release's journals have no old blobs, and `old` is a copy there.
        old_blobs = record.get("old_blobs")
        if new.exists():
            if old_blobs and old.exists():
                rename_to_new(old, file)  # a swap in three renames was cut short
        elif (data := disk.read_if_present(file)) is not None and blob_id(data) == record["blobs"][path]:
            if old.exists():
                swap(old, file, new)
            elif not (old_blobs and _was_there(record, path)):
                rename_to_new(file, new)

    def _rewrite_lost(self, plan: Plan, done: list[str]) -> None:
        """`git clean` may delete the journal's folder in mid-change, and the displaced files with it."""
        for path in done:
            file = self._file(source := plan.overwritten.get(path, path))
            if disk.read_if_present(file) in (None, plan.writes.get(path)):
                file.parent.mkdir(parents=True, exist_ok=True)
                disk.replace_file(file, plan.originals[source])

    def _prune(self, paths: Iterable[str]) -> None:
        for folder in sorted(names.folders_above(paths) - {names.CARDS, "local"}, reverse=True):
            with suppress(OSError):
                os.rmdir(self._file(folder))


def _to_watch(plan: Plan) -> list[Displaced]:
    """Every file that may be left in the journal's folder, whether the change is completed or rolled back."""
    steps = [(f"gone-{number}", path, path) for number, path in enumerate(sorted(plan.deletes))]
    for number, path in enumerate(plan.writes):
        source = plan.overwritten.get(path, "")
        steps += [(f"new-{number}", path, source), *([(f"old-{number}", path, source)] if source else [])]
    watched = []
    for name, path, source in steps:
        note = plan.before.tree.at(source)
        known = [blob for blob in (plan.old_blobs.get(source), plan.blobs[path]) if blob]
        watched.append(Displaced(name, path, note.id if note else "", known))
    return watched


def _was_there(record: Record, path: str) -> bool:
    """Whether a write replaced a file."""
    stayed = path not in record["deletes"] and path not in dict(record["moves"])
    return any(target == path for _, target in record["moves"]) or bool(stayed and record["old_blobs"][path])


def _belongs_in_a_store(path: str) -> bool:
    return path in (names.CONFIG, names.CLONE_CONFIG) or (
        names.kind_of(path) is not None
        and ".." not in path.split("/")
        and ".git" not in path.lower().split("/")[:-1]
    )
