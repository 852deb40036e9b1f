"""The notes in one of the remote's commits. They are untrusted: only what a store could hold is taken."""

import os

from burr_md.errors import BurrError
from burr_md.store.layout import disk, names
from burr_md.store.read.snapshot import Snapshot
from burr_md.teams.sync.mirror import Mirror, RemoteFile, shown

_OUR_FOLDERS = {path.partition("/")[0] for path in (*names.FOLDERS, names.EVIDENCE)}


def require_a_store(mirror: Mirror, files: dict[str, RemoteFile]) -> None:
    """A repository that was made for the purpose may have a README. One with other folders is something else."""
    folders = {path.partition("/")[0] for path in files if "/" in path and path[0] != "."}
    if folders and not folders & _OUR_FOLDERS:
        raise BurrError(
            f"{shown(mirror.address)} holds something other than a burr store, such as {min(folders)}/.",
            "Give the address of an empty, private repository.",
        )


def notes_in(mirror: Mirror, files: dict[str, RemoteFile], now: Snapshot) -> Snapshot:
    """The settings stay as they are here: they could make burr commit in this machine's projects."""
    listing = {
        path: each.object_id
        for path, each in files.items()
        if now.files.get(path) == each.object_id or _is_acceptable(path, each)
    }
    paths = {path for path, _ in listing.items() ^ now.files.items()} - {names.CONFIG, *now.untracked}
    contents = mirror.read({listing[path] for path in paths if path in listing})
    return now.with_contents({path: contents.get(listing.get(path, "")) for path in paths})


def _is_acceptable(path: str, file: RemoteFile) -> bool:
    is_a_name = max(map(len, os.fsencode(path).split(b"/"))) <= 255 and not (
        os.name == "nt" and {"\\", ":"} & set(path)
    )
    return file.is_file and file.size <= disk.limit_for(path) and is_a_name and names.is_tracked_path(path)
