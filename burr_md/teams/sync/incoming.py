"""The notes in one of the remote's commits. They are untrusted: only what a store could hold is taken."""

import os
import re

from burr_md.errors import BurrError
from burr_md.store.layout import names
from burr_md.store.layout.stamps import limit_for
from burr_md.store.read.snapshot import Snapshot
from burr_md.teams.sync.mirror import Mirror, RemoteFile, shown

_BOILERPLATE = r"(?i)(readme|licen[cs]e|\.git\w+)[^/]*"  # what a host offers to put in a new repository


def require_a_store(mirror: Mirror, tip: str, files: dict[str, RemoteFile]) -> None:
    """One wrong address must not publish the home store in a project. A store that was pushed by hand will do."""
    foreign = [path for path in files if not re.fullmatch(_BOILERPLATE, path)]
    notes = (path for path in foreign if names.kind_of(path) and names.is_note_name(path))
    if (
        foreign
        and not any(names.id_in_name(names.without_extension(p)) for p in notes)
        and not mirror.is_burrs(tip)
    ):
        raise BurrError(
            f"{shown(mirror.address)} holds something other than a burr store, such as {min(foreign)}.",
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
    return file.is_file and file.size <= limit_for(path) and is_a_name and names.is_tracked_path(path)
