"""A merge's disputes, by card and in words."""

from dataclasses import dataclass
from pathlib import Path

from burr_md.store.history.merge.dispute import Dispute
from burr_md.store.history.merge.stores import Merge


@dataclass(frozen=True)
class Disagreement:
    """`problem` completes a sentence that starts with the title. A file that is not a note has no `id`."""

    id: str | None
    title: str
    path: Path
    kind: str
    problem: str
    ours: str
    theirs: str


def in_words(merge: Merge, dispute: Dispute) -> Disagreement:
    side = next((side for side in (merge.ours, merge.theirs) if side.path(dispute.key)), merge.base)
    path = merge.path(dispute.key) or side.path(dispute.key) or ""
    note, merged = side.note(dispute.key), merge.result.tree.at(path)
    file = merge.result.roots.file(path)
    note_id = (merged if merged and merge.result.roots.in_place else note).id if note else None
    return Disagreement(
        note_id,
        note.title if note else file.name,
        file,
        dispute.kind,
        dispute.problem,
        dispute.ours,
        dispute.theirs,
    )


def file_of(merge: Merge, dispute: Dispute) -> str:
    """The key of the file that git is told is unmerged. Git knows no folders, so a folder's first file stands in."""
    if not dispute.key.endswith("/"):
        return dispute.key
    inside = (key for key, path in merge.paths.items() if path.startswith(f"{merge.path(dispute.key)}/"))
    return min(inside, default=dispute.key)
