"""Checks on git's view of the store, and on burr's own history and index."""

import os
from collections import Counter
from collections.abc import Iterator

from burr_md.index.storage import damaged_index, discard_index
from burr_md.setup.doctor.finding import BY_FIX, Finding
from burr_md.store.history.checkout import own_folders
from burr_md.store.history.git import ask_checkout, require_git
from burr_md.store.history.repository import History, no_history
from burr_md.store.layout.names import CONFIG
from burr_md.store.layout.systems import as_compared, git_path
from burr_md.store.read.snapshot import Snapshot
from burr_md.store.store import Store
from burr_md.text.wording import count


def ignored_notes(store: Store, snapshot: Snapshot) -> Iterator[Finding]:
    checkout = store.holding_checkout
    if checkout is None:
        return
    untracked = ask_checkout(
        checkout.top,
        "ls-files",
        "-z",
        "--others",
        "--ignored",
        "--exclude-standard",
        *own_folders(store),
    )
    ours = {as_compared(git_path(store.file(note.key), checkout.top)) for note in snapshot.tree.filed()}
    paths = [os.fsencode(f"./{path}\0") for path in untracked.split("\0") if as_compared(path) in ours]
    fields = ask_checkout(
        checkout.top, "check-ignore", "-z", "--verbose", "--stdin", stdin=b"".join(paths)
    ).split("\0")
    rules = Counter(zip(fields[0::4], fields[1::4], fields[2::4], strict=False))
    for (source, line, pattern), number in rules.items():
        problem = f"The rule {pattern} keeps {count(number, 'note')} out of git."
        yield Finding("ignored", checkout.top / source, int(line), problem, "Remove or narrow the rule.")


def missing_folder(store: Store, _: Snapshot) -> Iterator[Finding]:
    if store.roots.is_missing:
        problem = f"The cards' folder {store.roots.cards} is missing."
        yield Finding(
            "settings", store.root / CONFIG, 1, problem, "If it has moved: burr init --cards FOLDER"
        )


def damaged_state(store: Store) -> Iterator[Finding]:
    """Asked before anything else, since reading the store would quietly mend some of this."""
    require_git()
    if store.state is None:
        error = no_history(store)
        yield Finding("history", store.root, 1, error.cause, error.remedy)
    elif (history := History(store.state / "history")).path.exists() and not history.is_sound():
        remedy = f"{BY_FIX} to set it aside and start a new one."
        yield Finding("history", history.path, 1, "The history is damaged.", remedy, lambda _: None)
    if index := damaged_index(store):
        remedy = f"{BY_FIX}, or search, to rebuild it."
        yield Finding("index", index, 1, "The index is damaged.", remedy, lambda _: None)


def mend_state(store: Store, findings: list[Finding]) -> None:
    """Neither is a file of the store, so neither is part of the undoable change."""
    if any(finding.check == "index" for finding in findings):
        discard_index(store)
    if any(finding.check == "history" and finding.mend for finding in findings):
        store.writer.mend_history()
