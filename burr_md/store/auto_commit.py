"""The `autoCommit` setting: the one case in which burr writes to the user's own repository."""

import os
from collections.abc import Iterable

from burr_md.errors import BurrError
from burr_md.notices import notify
from burr_md.store.config import load_settings
from burr_md.store.git import run_in_checkout
from burr_md.store.location import DETACHED, checkout_at
from burr_md.store.notes.names import CONFIG
from burr_md.store.store import Store
from burr_md.text.wording import one_line

_UNDER_WAY = ("MERGE_HEAD", "rebase-merge", "rebase-apply", "CHERRY_PICK_HEAD", "REVERT_HEAD", "BISECT_LOG")


def auto_commit(store: Store, summary: str, touched: Iterable[str]) -> None:
    """Commit one change's files on the user's branch. Their drafts, and whatever they have staged, stay as they are."""
    checkout = checkout_at(store.root) if store.is_home else store.checkout
    if checkout is None or not load_settings(store.home).flag("autoCommit"):
        return
    if checkout.branch().startswith(DETACHED) or any(
        os.path.lexists(checkout.git_dir / name) for name in _UNDER_WAY
    ):
        notify("Not committed: a merge or rebase is under way, or HEAD is detached.")
        return
    ours = {os.path.relpath(store.root / path, checkout.top) for path in (*touched, CONFIG, ".gitignore")}
    try:
        # Git refuses a path that it has never heard of, so only those with something to commit are named.
        status = run_in_checkout(checkout.top, "status", "--porcelain", "-z", "-uall", "--no-renames")
        paths = [b":(literal)%b\0" % row[3:] for row in status.split(b"\0") if os.fsdecode(row[3:]) in ours]
        named = ("--pathspec-from-file=-", "--pathspec-file-nul")
        if paths:
            run_in_checkout(checkout.top, "add", "--all", *named, stdin=paths)
            run_in_checkout(
                checkout.top, "commit", "--only", "-qm", f"burr: {one_line(summary)}", *named, stdin=paths
            )
    except BurrError as error:
        notify(f"Saved, but not committed: {error.cause}")
