"""A bare clone of the remote, private to burr. Nothing is ever checked out of it, so nothing in it can run."""

import os
import re
from collections.abc import Callable, Collection, Iterable
from functools import partial
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from burr_md.errors import BurrError
from burr_md.store.history.git import GitError, passes_fsck, read_objects, run_online, run_private
from burr_md.store.history.repository import Update, commit_stream
from burr_md.store.layout import disk
from burr_md.text.dates import timestamp
from burr_md.text.wording import one_line

_OUTGOING = "refs/burr/outgoing"
_ROW = re.compile(r"(\d+) \w+ (\w+) +(\S+)\t([^\0]*)\0")


class RemoteError(BurrError):
    """The remote cannot be reached, or has refused."""


class RemoteFile(NamedTuple):
    object_id: str
    size: int
    is_file: bool  # as opposed to a link or a submodule


def shown(address: str) -> str:
    """An address without the credentials that it may hold."""
    return re.sub(r"(?i)(https?://)[^/\s]*@", r"\1", address)


class Mirror:
    """Whoever uses one holds the lock for syncing. It can be deleted at any time."""

    def __init__(self, path: Path, address: str) -> None:
        self.path, self.address = path, address
        self._git: Callable[..., bytes] = partial(run_private, path)

    def update(self) -> None:
        """Fetch or, if there is no sound clone, make one."""
        for leftover in self.path.glob("refs/**/*.lock"), self.path.glob("*.lock"):  # a killed git's
            for file in leftover:
                file.unlink(missing_ok=True)
        if self.path.is_dir():
            try:
                options = ("--quiet", "--prune", "--no-tags", "--no-recurse-submodules")
                run_online(self.path, "fetch", *options, "--", self.address, "+refs/heads/*:refs/heads/*")
                return
            except GitError as error:
                if passes_fsck(self._git):
                    raise self._failure("reached", error) from None
        self._clone()

    def default_branch(self) -> str:
        """Even an empty remote names one. If that is not there but `main` is, another machine began with `main`."""
        named = self._answer("symbolic-ref", "--quiet", "HEAD").removeprefix("refs/heads/") or "main"
        return "main" if not self.tip(named) and self.tip("main") else named

    def tip(self, branch: str) -> str:
        return self._answer("rev-parse", "--quiet", "--verify", f"refs/heads/{branch}")

    def common(self, commit: str, other: str) -> str:
        """The newest commit that both descend from, or ""."""
        return self._answer("merge-base", commit, other) if commit and other else ""

    def is_burrs(self, commit: str) -> bool:
        """Whether `burr sync` made this commit or one before it."""
        return bool(self._answer("rev-list", "--max-count=1", "--committer=^burr <>", commit))

    def files(self, commit: str) -> dict[str, RemoteFile]:
        rows = _ROW.findall(os.fsdecode(self._git("ls-tree", "-rlz", commit))) if commit else []
        return {
            path: RemoteFile(object_id, int(size) if size.isdigit() else 0, mode.startswith("100"))
            for mode, object_id, size, path in rows
        }

    def read(self, object_ids: Collection[str]) -> dict[str, bytes]:
        return read_objects(self._git, object_ids)

    def commit(self, message: str, updates: Iterable[Update], parent: str) -> str:
        stream = commit_stream(_OUTGOING, message, timestamp(), updates, parent)
        self._git("fast-import", "--quiet", "--done", "--force", stdin=chain(stream, [b"done\n"]))
        return self._answer("rev-parse", _OUTGOING)

    def push(self, commit: str, branch: str) -> None:
        options = ("--quiet", "--no-verify", "--no-follow-tags", "--no-recurse-submodules")
        try:
            run_online(self.path, "push", *options, "--", self.address, f"{commit}:refs/heads/{branch}")
        except GitError as error:
            raise self._failure("written to", error) from None

    def _clone(self) -> None:
        draft = self.path.with_name(f"{self.path.name}.{os.urandom(4).hex()}.tmp")
        options = ("--quiet", "--bare", "--no-local", "--no-tags", "--template=")
        try:
            run_online(None, "clone", *options, "--", self.address, str(draft))
            disk.discard(self.path)
            draft.rename(self.path)
        except GitError as error:
            raise self._failure("reached", error) from None
        finally:
            disk.discard(draft)

    def _answer(self, *args: str) -> str:
        try:
            return os.fsdecode(self._git(*args)).strip()
        except GitError:
            return ""

    def _failure(self, verb: str, error: GitError) -> RemoteError:
        """Git's first lines give the cause, and the rest is advice."""
        lines = [line for line in error.lines if line and not line.startswith(("hint:", "To "))]
        return RemoteError(
            shown(f"{self.address} could not be {verb}: {one_line(' '.join(lines[:2]), 300)}"),
            "Nothing is lost. Run `burr sync` again once that is put right.",
        )
