"""The `autoCommit` setting: the one case in which burr writes to the user's own repository.

The commit is built and signed in a scratch index and object folder, so a failure leaves no trace in the repository.
"""

import os
from collections.abc import Iterable
from functools import partial
from pathlib import Path

from burr_md.errors import BurrError
from burr_md.notices import notify
from burr_md.store.history.branch import DETACHED, branch_of
from burr_md.store.history.checkout import own_folders, resolved
from burr_md.store.history.git import ask_checkout, run_in_checkout, without_configured_hooks
from burr_md.store.layout.config import load_settings
from burr_md.store.layout.folders import Layout
from burr_md.store.layout.location import Checkout
from burr_md.store.layout.names import CONFIG
from burr_md.store.layout.systems import as_compared, git_path
from burr_md.text.wording import one_line

_UNDER_WAY = (
    "MERGE_HEAD",
    "MERGE_MSG",
    "SQUASH_MSG",
    "rebase-merge",
    "rebase-apply",
    "sequencer",
    "BISECT_LOG",
)
# A reftable repository keeps these as refs, so only git can tell whether they are there.
_UNDER_WAY_REFS = ("CHERRY_PICK_HEAD", "REVERT_HEAD")
_FROM_INPUT = ("--pathspec-from-file=-", "--pathspec-file-nul")


def auto_commit(store: Layout, summary: str, touched: Iterable[str]) -> None:
    """Commit one change's files on the user's branch. Their other files, staged or not, stay as they are."""
    checkout = store.holding_checkout
    if checkout is None or not load_settings(store, only="global").flag("autoCommit"):
        return
    if obstacle := _obstacle(checkout):
        notify(f"Not committed: {obstacle}.")
        return
    ours = {
        as_compared(git_path(store.file(path), checkout.top)) for path in (*touched, CONFIG, ".gitignore")
    }
    try:
        # Git refuses a path that it has never heard of, so only those with something to commit are named.
        options = ("--porcelain", "-z", "-uall", "--no-renames", *own_folders(store))
        rows = run_in_checkout(checkout.top, "status", *options).split(b"\0")
        if paths := [
            b":(literal)%b\0" % row[3:] for row in rows if as_compared(os.fsdecode(row[3:])) in ours
        ]:
            _commit(checkout, paths, f"burr: {one_line(summary)}")
    except (BurrError, OSError) as error:
        notify(f"Saved, but not committed: {str(error).splitlines()[0]}")


def _obstacle(checkout: Checkout) -> str:
    # Git sets these for the hooks that it runs, and expects to find the branch where it left it.
    if "GIT_INDEX_FILE" in os.environ or "GIT_PREFIX" in os.environ:
        return "burr was started by git, as in a hook"
    branch = branch_of(checkout) or ""
    locks = (
        checkout.git_dir / "index",
        checkout.git_dir / "HEAD",
        checkout.common_dir / "refs/heads" / branch,
    )
    if any(os.path.lexists(f"{path}.lock") for path in locks):
        return "another git command is running"
    if branch.startswith(DETACHED):
        return "HEAD is detached"
    if (
        any(os.path.lexists(checkout.git_dir / name) for name in _UNDER_WAY)
        or any(resolved(checkout, name) for name in _UNDER_WAY_REFS)
        or ask_checkout(checkout.top, "ls-files", "--unmerged")
    ):
        return "a merge, rebase, cherry-pick or revert is under way"
    return ""


def _commit(checkout: Checkout, paths: list[bytes], message: str) -> None:
    environment, parent = without_configured_hooks(checkout.top), resolved(checkout, "HEAD")
    commit, pack = _draft(checkout, parent, paths, message, environment)
    git = partial(run_in_checkout, checkout.top, environment=environment)
    if commit:
        git("unpack-objects", "-q", stdin=[pack])
        git("update-ref", "-m", f"commit: {message}", "HEAD", commit, parent)
    try:
        git("reset", "--quiet", *_FROM_INPUT, stdin=paths)
    except BurrError:
        # With the index behind the branch, the user's next commit would take the change back.
        if commit:
            git("update-ref", *(("HEAD", parent) if parent else ("-d", "HEAD")), commit)
        raise


def _draft(
    checkout: Checkout, parent: str, paths: list[bytes], message: str, environment: dict[str, str]
) -> tuple[str, bytes]:
    """The commit's id and a pack of its new objects; or nothing, if it would change nothing."""
    import tempfile

    with tempfile.TemporaryDirectory() as scratch:
        (Path(scratch) / "objects/info").mkdir(parents=True)
        (Path(scratch) / "objects/info/alternates").write_bytes(os.fsencode(checkout.common_dir / "objects"))
        places = {"GIT_INDEX_FILE": f"{scratch}/index", "GIT_OBJECT_DIRECTORY": f"{scratch}/objects"}
        git = partial(run_in_checkout, checkout.top, environment=environment | places)
        whole_index = ("-c", "core.splitIndex=false")  # half of a split one is written in the repository
        git(*whole_index, "read-tree", parent or "--empty")
        git(*whole_index, "add", "--all", *_FROM_INPUT, stdin=paths)
        tree = git(*whole_index, "write-tree").decode().strip()
        if parent and tree == resolved(checkout, f"{parent}^{{tree}}"):
            return "", b""
        signs = ask_checkout(checkout.top, "config", "--type=bool", "commit.gpgSign") == "true"
        options = [*(["-p", parent] if parent else []), *(["-S"] if signs else [])]
        commit = git("commit-tree", *options, "-m", message, tree).decode().strip()
        wanted = f"{commit}\n^{parent}\n" if parent else f"{commit}\n"
        return commit, git("pack-objects", "--revs", "--stdout", "-q", stdin=[wanted.encode()])
