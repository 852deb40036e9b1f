"""Putting back what an editor saved into a file that burr was replacing or removing."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from burr_md.errors import ConflictError, EncodingError
from burr_md.store.displaced import Save
from burr_md.store.history.merge import merge_notes
from burr_md.store.notes import names
from burr_md.store.plan import Plan
from burr_md.store.snapshot import Snapshot, blob_id


def plan_to_keep(saves: Sequence[Save], now: Snapshot, root: Path) -> tuple[Plan, list[str]]:
    """Each save is merged into its note, brings a removed one back, or is kept whole. The notices say which."""
    plan, notices = Plan(now), []
    for save in saves:
        path = _path_now(save, now)
        present = plan.writes.get(path, now.read(path) if path in now.files else None)
        if present is None and names.kind_of(path) and not (root / path).exists():
            plan.writes[path], outcome = save.data, "It has been put back."
        elif present is not None and (merged := _merged(save, path, present)) is not None:
            if merged == present:
                continue
            plan.writes[path], outcome = merged, "Both changes are in it."
        else:
            copy = f"{path if names.kind_of(path) else f'{names.CARDS}/{path}'}.{blob_id(save.data)[:6]}"
            plan.writes[copy + names.UNMERGED] = save.data
            outcome = (
                f"The two could not be merged, so that save is kept whole as {root / copy}{names.UNMERGED}"
            )
        notices.append(f"{root / path} was saved while burr was changing it. {outcome}")
    return plan, notices


def _path_now(save: Save, now: Snapshot) -> str:
    """An editor may hold a file open while later commands move its note."""
    path, note = save.origin.path, now.tree.notes.get(save.origin.note_id) if save.origin.note_id else None
    return note.path if note and note.path and path not in now.files else path


def _merged(save: Save, path: str, present: bytes) -> bytes | None:
    if present in (save.base, save.data) or (save.base is None and blob_id(present) in save.origin.known):
        return save.data
    if save.base is not None and names.is_note_name(path):
        with suppress(ConflictError, EncodingError):
            return merge_notes(save.base, save.data, present)
    return None
