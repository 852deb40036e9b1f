"""What git has stopped in, and the three commits that it was merging."""

import os
import re
from typing import NamedTuple

from burr_md.errors import BurrError
from burr_md.store.history.branch import DETACHED, branch_of
from burr_md.store.history.checkout import Staged, index_rows, resolved
from burr_md.store.history.git import ask_checkout
from burr_md.store.layout import disk
from burr_md.store.layout.location import Checkout
from burr_md.text.encoding import decode
from burr_md.text.wording import one_line

STASH_POP = "stash pop"

_NAMES = ("HEAD", "AUTO_MERGE", "MERGE_HEAD", "REBASE_HEAD", "CHERRY_PICK_HEAD", "REVERT_HEAD")


class Stop(NamedTuple):
    """An empty commit id stands for no files. `left` is the tree that git wrote, where git has kept that."""

    operation: str
    base: str
    ours: str
    theirs: str
    left: str
    our_name: str
    their_name: str
    stamp: str  # tells this stop from an earlier one at the same commits
    unmerged: list[Staged]

    @property
    def next_step(self) -> str:
        steps = {STASH_POP: "git stash drop", "squash": "git commit"}
        return steps.get(self.operation, f"git {self.operation} --continue")


def find_stop(checkout: Checkout) -> Stop:
    unmerged = index_rows(checkout, "--unmerged")
    answers = ask_checkout(
        checkout.top, "cat-file", "--batch-check=%(objectname)", stdin="\n".join(_NAMES).encode()
    )
    refs = {name: "" if " " in row else row for name, row in zip(_NAMES, answers.splitlines(), strict=True)}
    operation, base, theirs, their_name = _sides(checkout, refs, unmerged)
    branch = branch_of(checkout) or ""
    our_name = _described(checkout, refs["HEAD"]) if branch.startswith(DETACHED) else branch
    written = (checkout.git_dir / name for name in ("AUTO_MERGE", "MERGE_HEAD", "REBASE_HEAD", "MERGE_MSG"))
    time = next((file.stat().st_mtime_ns for file in written if file.exists()), 0)
    stamp = f"{refs['HEAD']} {theirs} {time}"
    return Stop(
        operation, base, refs["HEAD"], theirs, refs["AUTO_MERGE"], our_name, their_name, stamp, unmerged
    )


def _sides(checkout: Checkout, refs: dict[str, str], unmerged: list[Staged]) -> tuple[str, str, str, str]:
    """The operation, the base, their commit and its name."""

    def text_of(name: str) -> str:
        return decode(disk.read_if_present(checkout.git_dir / name) or b"")

    def merging(operation: str, theirs: str) -> tuple[str, str, str, str]:
        branch = re.match(r"Merge [\w -]+ '([^']+)'", text_of("MERGE_MSG"))
        base = ask_checkout(checkout.top, "merge-base", refs["HEAD"], theirs)
        return operation, base, theirs, branch[1] if branch else _described(checkout, theirs)

    def picking(operation: str, commit: str) -> tuple[str, str, str, str]:
        parents = ask_checkout(checkout.top, "rev-parse", f"{commit}^@").split() or [""]
        parent = (
            parents[0]
            if len(parents) == 1
            else max(parents, key=lambda p: _fit(checkout, p, commit, unmerged))
        )
        if operation == "revert":
            return operation, commit, parent, f"before {_described(checkout, commit)}"
        return operation, parent, commit, _described(checkout, commit)

    is_rebasing = any(os.path.isdir(checkout.git_dir / name) for name in ("rebase-merge", "rebase-apply"))
    if len(text_of("MERGE_HEAD").split()) > 1:
        raise BurrError("Git is merging more than two branches at once.", "Merge them one at a time.")
    if refs["MERGE_HEAD"]:
        return merging("rebase" if is_rebasing else "merge", refs["MERGE_HEAD"])
    # A rebase also stops to let a commit be edited, with nothing to merge.
    if is_rebasing and refs["REBASE_HEAD"] and (unmerged or text_of("MERGE_MSG")):
        return picking("rebase", refs["REBASE_HEAD"])
    if commit := refs["CHERRY_PICK_HEAD"] or refs["REVERT_HEAD"]:
        return picking("cherry-pick" if refs["CHERRY_PICK_HEAD"] else "revert", commit)
    if squashed := re.search(r"(?m)^commit ([0-9a-f]+)$", text_of("SQUASH_MSG")):
        return merging("squash", squashed[1])
    if not unmerged:
        raise BurrError(
            "Git has not stopped in a merge, rebase, cherry-pick or stash pop, so there is nothing to settle.",
            "After a merge that git finished by itself, `burr doctor` checks the tree.",
        )
    stashes = (
        [] if text_of("MERGE_MSG") else ask_checkout(checkout.top, "stash", "list", "--format=%H").split()
    )
    fits = [_fit(checkout, f"{stash}^", stash, unmerged) for stash in stashes[:20]]
    if not fits or not (max(fits) or all(row.stage == 2 for row in unmerged)):
        raise BurrError(
            "Git has not recorded which commit these conflicts come from.",
            "Resolve them by hand, or start again with a plain merge or cherry-pick.",
        )
    number = fits.index(max(fits))
    return STASH_POP, resolved(checkout, f"{stashes[number]}^"), stashes[number], f"stash@{{{number}}}"


def _fit(checkout: Checkout, base: str, commit: str, unmerged: list[Staged]) -> int:
    """How many of the unmerged rows this pair of commits would explain. Git records neither a stash nor a mainline."""
    fields = ask_checkout(checkout.top, "diff-tree", "-r", "-z", "--no-abbrev", base, commit).split("\0")
    changes = {path: facts.split()[2:4] for facts, path in zip(fields[::2], fields[1::2], strict=False)}
    objects = {(stage, each) for pair in changes.values() for stage, each in zip((1, 3), pair, strict=True)}
    added = {path for path, (old, _) in changes.items() if not old.strip("0")}
    return sum(
        (row.stage, row.object_id) in objects or (row.stage == 3 and row.path in added) for row in unmerged
    )


def _described(checkout: Checkout, commit: str) -> str:
    return one_line(
        ask_checkout(checkout.top, "log", "-1", "--no-show-signature", "--format=%h %s", commit), 50
    )
