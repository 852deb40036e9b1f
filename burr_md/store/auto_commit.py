"""The `autoCommit` setting: the one case in which burr writes to the user's own repository."""

import os

from burr_md.errors import BurrError
from burr_md.notices import notify
from burr_md.store.config import load_settings
from burr_md.store.git import ask_checkout, run_in_checkout
from burr_md.store.location import DETACHED, checkout_at
from burr_md.store.notes.names import CONFIG, FOLDERS
from burr_md.store.store import Store
from burr_md.text.wording import one_line

_UNDER_WAY = ("MERGE_HEAD", "rebase-merge", "rebase-apply", "CHERRY_PICK_HEAD", "REVERT_HEAD", "BISECT_LOG")


def auto_commit(store: Store, summary: str) -> None:
    """Commit the store's paths on the user's branch. Whatever else is staged stays staged."""
    checkout = checkout_at(store.root) if store.is_home else store.checkout
    if checkout is None or not load_settings(store.home).flag("autoCommit"):
        return
    if checkout.branch().startswith(DETACHED) or any(
        os.path.lexists(checkout.git_dir / name) for name in _UNDER_WAY
    ):
        notify("Not committed: a merge or rebase is under way, or HEAD is detached.")
        return
    ours = [f":(literal){store.root / name}" for name in (CONFIG, ".gitignore", *FOLDERS)]
    # Git refuses a path that matches nothing, so only those with something to commit are named.
    paths = [
        path for path in ours if ask_checkout(checkout.top, "status", "--porcelain", "-uall", "--", path)
    ]
    try:
        if paths:
            run_in_checkout(checkout.top, "add", "--all", "--", *paths)
            run_in_checkout(
                checkout.top, "commit", "--only", "-q", "-m", f"burr: {one_line(summary)}", "--", *paths
            )
    except BurrError as error:
        notify(f"Saved, but not committed: {error.cause}")
