"""How far history has got. Every command asks, so this reads two small files and runs no git."""

import json
import re
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from burr_md.store.layout import disk

REF = "refs/heads/main"

_FILE = "burr-level"


class Progress(NamedTuple):
    head: str
    digest: int | None  # of the snapshot that `head` holds
    branch: str | None  # the user's, when burr last looked


def read_head(history: Path) -> str:
    """The newest change, or "" if there is none or its ref is damaged."""
    if (loose := disk.read_if_present(history / REF)) is not None:
        found = re.fullmatch(rb"([0-9a-f]{40})\s*", loose)
    else:
        packed = disk.read_if_present(history / "packed-refs") or b""
        found = re.search(rb"([0-9a-f]{40}) %b\n" % REF.encode(), packed)
    return found[1].decode() if found else ""


def read_progress(history: Path) -> Progress | None:
    with suppress(OSError, ValueError):
        match json.loads(disk.read_file(history / _FILE)):
            case [str(head), int() | None as digest, str() | None as branch]:
                return Progress(head, digest, branch)
    return None


def write_progress(history: Path, digest: int | None, branch: str | None) -> None:
    if (history / _FILE).is_dir():
        disk.discard(history / _FILE)
    disk.replace_file(history / _FILE, json.dumps(Progress(read_head(history), digest, branch)).encode())


def is_up_to_date(history: Path, digest: int, branch: str | None) -> bool:
    return read_progress(history) == (read_head(history), digest, branch)
