"""Reversing one change in a store that has moved on since.

That is a merge whose base is the store just after the change. One side is the store now, and the other is the store
just before the change. `git revert` would look for files at their old paths, and delete a card from under its new
children.
"""

from burr_md.errors import BurrError
from burr_md.notices import notify
from burr_md.store.history.edits import Edits
from burr_md.store.history.entry import Entry
from burr_md.store.history.merge.dispute import IN_THE_TEXT, Dispute, Kind
from burr_md.store.history.merge.stores import Merge
from burr_md.store.history.repository import History
from burr_md.store.history.restore import require_same_folder
from burr_md.store.layout.names import kind_of
from burr_md.text.wording import quoted

_REASONS: dict[Kind, str] = {
    "key": "has had its {} changed since",
    "passage": "has had the same lines changed since",
    "file": "has been changed since",
    "position": "has been moved since",
    "parent": "has been moved since",
    "name": "has been renamed since",
    "loop": "would end up inside its own subtree",
}


def reverse(change: Edits, history: History, entry: Entry) -> None:
    """Fill `change` with the opposite of `entry`, or refuse."""
    now = change.snapshot
    before = history.snapshot(entry.parent, now)
    if (files := history.files(entry.rev)) == now.files:
        change.become(before)
        return
    if any(kind_of(path) == "card" for path, _ in files.items() ^ before.files.items()):
        require_same_folder(before, now)
    merge = Merge(history.snapshot(entry.rev, now), now, before, lambda _: "ours")
    for dispute in merge.disputes:
        note = merge.ours.note(dispute.key) or merge.theirs.note(dispute.key)
        name = f"{quoted(note.title)} [{note.id}]" if note else merge.path(dispute.key) or dispute.key
        if note and dispute.kind in IN_THE_TEXT and not merge.base.path(dispute.key):
            notify(f"{quoted(note.title)} has come back and been changed since, so it stays as it is.")
            continue
        raise BurrError(
            f"Cannot reverse {entry.short_rev} ({entry.summary}): {name} {_reason(merge, dispute)}.",
            "Undo the later change first (see `burr log`), or bring back a text with `burr restore ID --rev REV`.",
        )
    change.become(merge.result, merge.moves())


def _reason(merge: Merge, dispute: Dispute) -> str:
    is_present = merge.ours.path(dispute.key) is not None
    if dispute.kind == "removed":
        return "has been changed since" if is_present else "has been removed since"
    if dispute.kind == "children":
        return "has gained children since" if is_present else f"has been removed since, and {dispute.theirs}"
    return _REASONS[dispute.kind].format(dispute.field)
