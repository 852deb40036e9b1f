"""Carrying out a plan so that it happens wholly or not at all, whenever the process dies.

New content is staged first, so a full disk stops a change before it starts. The journal is then written,
and every step after that is a rename. A journal named `applying` is rolled back by the next holder of the
lock; one named `applied` only needs its place in history.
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
from burr_md.store import disk
from burr_md.store.history.entry import Entry
from burr_md.store.notes import names
from burr_md.store.plan import Plan
from burr_md.store.snapshot import blob_id


class Journal:
    def __init__(self, root: Path, local: Path) -> None:
        self._root = root
        self._local = local
        self._folder = local / "pending"

    def apply(self, plan: Plan, entry: Entry) -> None:
        self._check(plan)
        record = {
            "message": entry.message(),
            "blobs": plan.blobs,
            "deletes": sorted(plan.deletes),
            "moves": list(plan.moves.items()),
            "writes": list(plan.writes),
        }
        try:
            self._stage(plan)
            disk.replace_file(self._folder / "applying", json.dumps(record).encode())
            disk.replace_file(self._local / "turn", entry.token.encode())
            self._rename_all(record)
            os.rename(self._folder / "applying", self._folder / "applied")
        except BaseException:
            self.recover()
            self.clear()
            raise

    def recover(self) -> tuple[Entry, dict[str, str | None]] | None:
        """Roll back a change that was cut short. Return one that was completed, with its paths' blob ids."""
        if not disk.is_sealed(self._folder):
            return None
        if record := self._read("applying"):
            self._roll_back(record)
        elif record := self._read("applied"):
            return Entry.from_message(record["message"]), record["blobs"]
        return None

    def clear(self) -> None:
        if not self._folder.is_symlink():
            for name in ("applying", "applied"):  # first, so that half a staging folder is never replayed
                with suppress(OSError):
                    os.unlink(self._folder / name)
        disk.discard(self._folder)

    def _read(self, name: str) -> dict[str, Any] | None:
        try:
            record: dict[str, Any] = json.loads(disk.read_file(self._folder / name))
        except (OSError, ValueError):
            return None
        return record

    def _check(self, plan: Plan) -> None:
        """Refuse to write through a link, over a stranger, or over an edit made since the snapshot."""
        for path in {*plan.deletes, *plan.moves, *plan.overwritten.values()} & plan.before.files.keys():
            plan.before.read(path)
        vacated = {names.folded(path) for path in (*plan.deletes, *plan.moves)}
        fresh = [*plan.moves.values(), *(path for path in plan.writes if path not in plan.overwritten)]
        if len(set(fresh)) < len(fresh):
            twice = next(path for path in fresh if fresh.count(path) > 1)
            raise BurrError(f"Two files would both become {twice}.", "Rename one of them and try again.")
        for path in fresh:
            if path != names.CONFIG and (names.kind_of(path) is None or ".." in path.split("/")):
                raise BurrError(f"{path} is outside the store's folders.", "burr writes nothing there.")
            if os.path.lexists(self._root / path) and names.folded(path) not in vacated:
                raise BurrError(f"{self._root / path} is in the way.", "Move it aside and try again.")
        for folder in _folders_of(fresh):
            if os.path.islink(self._root / folder):
                raise BurrError(
                    f"{self._root / folder} is a link, and burr does not write through links.",
                    "Replace it with a real folder.",
                )

    def _stage(self, plan: Plan) -> None:
        self._folder.mkdir()
        disk.seal(self._folder)
        for number, (path, data) in enumerate(track("Writing", plan.writes.items())):
            with open(self._folder / f"new-{number}", "xb") as file:
                file.write(data)
                if source := plan.overwritten.get(path):
                    (self._folder / f"old-{number}").write_bytes(plan.before.read(source))
                    for name in (f"new-{number}", f"old-{number}"):
                        os.chmod(self._folder / name, stat.S_IMODE(os.lstat(self._root / source).st_mode))
                    file.flush()
                    os.fsync(file.fileno())  # or a power cut could leave an empty file in the old one's place

    def _rename_all(self, record: dict[str, Any]) -> None:
        root, folder = self._root, self._folder
        for number, path in enumerate(record["deletes"]):
            try:
                os.rename(root / path, folder / f"gone-{number}")
            except FileNotFoundError:
                raise StaleError(path) from None
        self._prune(record["deletes"])
        for source, target in record["moves"]:
            _rename(root / source, root / target)
        for number, path in enumerate(record["writes"]):
            _rename(folder / f"new-{number}", root / path)
        self._prune(source for source, _ in record["moves"])

    def _roll_back(self, record: dict[str, Any]) -> None:
        """Reverse the steps that were taken, except where someone has changed the file since."""
        root, folder = self._root, self._folder
        moves = dict(record["moves"])
        if any(
            os.path.islink(root / above) for above in _folders_of([*record["blobs"], *moves, *moves.values()])
        ):
            return
        for number, path in enumerate(record["writes"]):
            data = disk.read_if_present(root / path)
            if (
                not (folder / f"new-{number}").exists()
                and data is not None
                and blob_id(data) == record["blobs"][path]
            ):
                if (folder / f"old-{number}").exists():
                    os.replace(folder / f"old-{number}", root / path)
                else:
                    os.rename(root / path, folder / f"new-{number}")
        returns = [(root / target, root / source) for source, target in reversed(moves.items())]
        returns += [(folder / f"gone-{number}", root / path) for number, path in enumerate(record["deletes"])]
        for source, target in returns:
            if os.path.lexists(source) and not os.path.lexists(target):
                _rename(source, target)
        self._prune([*record["writes"], *moves.values()])

    def _prune(self, paths: Iterable[str]) -> None:
        for folder in sorted(_folders_of(paths) - {names.CARDS}, reverse=True):
            with suppress(OSError):
                os.rmdir(self._root / folder)


def _folders_of(paths: Iterable[str]) -> set[str]:
    folders: set[str] = set()
    for path in paths:
        while (path := names.folder_of(path)) and path not in folders:
            folders.add(path)
    return folders


def _rename(source: Path, target: Path) -> None:
    try:
        os.replace(source, target)
    except FileNotFoundError:
        os.makedirs(target.parent, exist_ok=True)
        os.replace(source, target)
