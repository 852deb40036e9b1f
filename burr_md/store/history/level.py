"""How far history has got. Every command asks, so this reads two small files and runs no git."""

import json
import re
from pathlib import Path
from typing import NamedTuple

from burr_md.store import disk

REF = "refs/heads/main"


class Level(NamedTuple):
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


def read_level(history: Path) -> Level | None:
    try:
        return Level(*json.loads(disk.read_file(history / "burr-level")))
    except (OSError, ValueError, TypeError):
        return None


def write_level(history: Path, digest: int | None, branch: str | None) -> None:
    disk.replace_file(history / "burr-level", json.dumps(Level(read_head(history), digest, branch)).encode())


def is_level(history: Path, digest: int, branch: str | None) -> bool:
    return read_level(history) == (read_head(history), digest, branch)
