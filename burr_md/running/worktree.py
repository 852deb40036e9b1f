"""What changed in a checkout between two moments. Nothing is written in the user's repository to find that out."""

import difflib
import os
from contextlib import suppress
from pathlib import Path
from typing import Any

from burr_md.errors import BurrError
from burr_md.memory.dependencies import is_lock_file
from burr_md.redaction import Redactor
from burr_md.store.history.git import ask_checkout, run_in_checkout
from burr_md.store.layout.disk import read_if_present
from burr_md.store.layout.location import find_checkout
from burr_md.store.layout.places import STORE
from burr_md.text.encoding import decode, unify_line_ends
from burr_md.text.sections import fenced
from burr_md.text.wording import listing

_FILE_LIMIT, _ALL_LIMIT = 128 * 1024, 256 * 1024  # of the uncommitted text that is kept
_MOST_FILES, _DIFF_LIMIT = 20, 6000

# The commit, and for each file that differs from it, its size and time with its text if that was kept.
State = dict[str, Any]


def state_of(folder: Path) -> State | None:
    if (checkout := find_checkout(folder)) is None:
        return None
    top, room, files = checkout.top, _ALL_LIMIT, {}
    head = ask_checkout(top, "rev-parse", "--verify", "-q", "HEAD")
    stamps = {name: _stamp(top / name) for name in _differing(top, head)}
    # What was edited last is likeliest to be edited again.
    for name in sorted(stamps, key=lambda name: stamps[name][1:], reverse=True):
        text = _text_now(top, name) if stamps[name][:1] < [room] else None
        room -= 0 if text is None else len(text) + 200
        files[name] = [stamps[name], text]
    return {"head": head, "files": files}


def changes_since(folder: Path, then: State | None) -> str:
    """As Markdown: a diff, and the names of the files that are too large, too many or not fit to show."""
    if then is None or (checkout := find_checkout(folder)) is None:
        return ""
    top, known = checkout.top, then["files"]
    names = dict.fromkeys([*_differing(top, then["head"]), *known])
    touched = [name for name in names if name not in known or known[name][0] != _stamp(top / name)]
    diffs, others, room = [], [], _DIFF_LIMIT
    for name in touched[:_MOST_FILES]:
        old = known[name][1] if name in known else _text_at(top, then["head"], name)
        new = _text_now(top, name)
        if old is None or new is None or len(diff := _diff(name, old, new)) > room:
            others.append(name)
        elif diff:
            diffs.append(diff)
            room -= len(diff)
    others += touched[_MOST_FILES:]
    named = listing([f"`{Redactor(personal=True)(name)}`" for name in others], 10)
    parts = [fenced("\n".join(diffs), "diff") if diffs else "", f"Changed {named}." if others else ""]
    return "\n\n".join(filter(None, parts))


def _differing(top: Path, head: str) -> list[str]:
    """The tracked files that are not as in `head`, and then those that git neither tracks nor ignores."""
    tracked = ("diff", "--name-only", "--no-renames", "-z", head, "--") if head else ("ls-files", "-z")
    listings = (
        ask_checkout(top, *args) for args in (tracked, ("ls-files", "-z", "--others", "--exclude-standard"))
    )
    names = (name for text in listings for name in text.split("\0"))
    return [name for name in names if name and name.isprintable() and STORE not in name.split("/")]


def _stamp(path: Path) -> list[int]:
    try:
        status = path.lstat()
    except OSError:
        return []
    return [status.st_size, status.st_mtime_ns]


def _text_now(top: Path, name: str) -> str | None:
    return _shown(name, read_if_present(top / name, _FILE_LIMIT) if os.path.lexists(top / name) else b"")


def _text_at(top: Path, head: str, name: str) -> str | None:
    with suppress(BurrError):
        size = int(run_in_checkout(top, "cat-file", "-s", f"{head}:{name}"))
        return (
            None
            if size > _FILE_LIMIT
            else _shown(name, run_in_checkout(top, "cat-file", "blob", f"{head}:{name}"))
        )
    return _shown(name, b"")


def _shown(name: str, data: bytes | None) -> str | None:
    """None for what has no place in a playbook: a binary file, a lock file, or a file of secrets."""
    base = name.rpartition("/")[2]
    if data is None or b"\0" in data or is_lock_file(base) or ".env" in (base[:4], base[-4:]):
        return None
    return Redactor(personal=True)(unify_line_ends(decode(data)))


def _diff(name: str, old: str, new: str) -> str:
    rows = difflib.unified_diff(
        old.splitlines(), new.splitlines(), f"a/{name}", f"b/{name}", n=2, lineterm=""
    )
    return "\n".join(rows)
