"""Putting back what an editor saved into a file that burr was replacing or removing."""

from collections.abc import Sequence
from contextlib import suppress

from burr_md.errors import BurrError
from burr_md.store.layout import names
from burr_md.store.layout.names import blob_id
from burr_md.store.read.snapshot import Snapshot
from burr_md.store.write.displaced import Save
from burr_md.store.write.plan import Plan


def plan_to_keep(saves: Sequence[Save], now: Snapshot) -> tuple[Plan, list[str]]:
    """Each save is merged into its note, brings a removed one back, or is kept whole. The notices say which."""
    plan, notices = Plan(now), []
    for save in saves:
        path = _path_now(save, now)
        present = plan.writes.get(path, now.read(path) if path in now.files else None)
        if present is None and names.kind_of(path) and not now.roots.file(path).exists():
            plan.writes[path], outcome = save.data, "It has been put back."
        elif present is not None and (merged := _merged(save, path, present)) is not None:
            if merged == present:
                continue
            plan.writes[path], outcome = merged, "Both changes are in it."
        else:
            plan.writes[copy := names.unmerged_copy(path, save.data)] = save.data
            outcome = f"The two could not be merged, so that save is kept whole as {now.roots.file(copy)}"
        notices.append(f"{now.roots.file(path)} was saved while burr was changing it. {outcome}")
    return plan, notices


def _path_now(save: Save, now: Snapshot) -> str:
    """An editor may hold a file open while later commands move its note."""
    path, note = save.origin.path, now.tree.with_id(save.origin.note_id) if save.origin.note_id else None
    return note.path if note and note.path else path


def _merged(save: Save, path: str, present: bytes) -> bytes | None:
    if present in (save.base, save.data) or (save.base is None and blob_id(present) in save.origin.known):
        return save.data
    is_mergeable = save.base is not None and names.is_note_name(path)
    return merged_or_none(save.base or b"", save.data, present) if is_mergeable else None


def merged_or_none(base: bytes, saved: bytes, written: bytes) -> bytes | None:
    """The person's version keeps its bytes, and takes on burr's changes."""
    from burr_md.store.history.merge.files import merge_notes  # it loads YAML, which few commands need

    with suppress(BurrError):
        merged = merge_notes(base, saved, written)
        return None if merged.clashes else merged.ours
    return None
