"""The texts that one file has had, in burr's history and in the project's own commits."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial

from burr_md.store.history.git import GitError, read_objects, run_in_checkout
from burr_md.store.history.repository import History
from burr_md.store.layout.folders import Layout

_MOST = "50"


def past_texts(store: Layout, path: str) -> Iterator[bytes]:
    """Newest first in each. A clone's history starts when it is made, but its commits go further back."""
    if store.state and (history := History(store.state / "history")).head():
        yield from _texts(history.git, history.head(), path)
    if store.checkout:
        yield from _texts(partial(run_in_checkout, store.checkout.top), "HEAD", str(store.file(path)))


def _texts(git: Callable[..., bytes], rev: str, path: str) -> list[bytes]:
    with suppress(GitError):  # there is no commit yet
        options = ("--follow", "--format=", "--raw", "--no-abbrev", "--no-show-signature", "-n", _MOST)
        rows = git("--literal-pathspecs", "log", *options, rev, "--", path).decode(errors="replace")
        return list(
            read_objects(git, dict.fromkeys(re.findall(r"(?m)^:\d+ 100\d+ \w+ (\w+)", rows))).values()
        )
    return []
