"""Telling git's index how a merge came out."""

import os
from collections.abc import Collection, Mapping, Sequence
from functools import partial

from burr_md.store.history.git import run_in_checkout, without_configured_hooks
from burr_md.store.layout.location import Checkout


def stage(checkout: Checkout, settled: Collection[str], unmerged: Mapping[str, Sequence[str | None]]) -> None:
    """Stage the `settled` paths as they are on disk, and give the `unmerged` ones their base, ours and theirs.

    Git then refuses to commit until a person has staged those too.
    """
    environment = without_configured_hooks(checkout.top)
    update = partial(run_in_checkout, checkout.top, "update-index", environment=environment)
    rows = []
    for path, objects in unmerged.items():
        rows.append(f"0 {'0' * len(max(filter(None, objects)))}\t{path}\0")
        rows += [f"100644 {each} {stage}\t{path}\0" for stage, each in enumerate(objects, 1) if each]
    if rows:
        update("-z", "--index-info", stdin=[os.fsencode("".join(rows))])
    if paths := "".join(f"{path}\0" for path in sorted(settled) if path not in unmerged):
        options = ("--add", "--remove", "--replace", "--ignore-skip-worktree-entries")
        update(*options, "-z", "--stdin", stdin=[os.fsencode(paths)])
