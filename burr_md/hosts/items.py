"""The kinds of thing that burr puts among a host's files."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class OwnFile:
    """A file that is all burr's."""

    path: Path
    text: str


@dataclass(frozen=True)
class Section:
    """A marked part of the user's file.

    Some host reads `path` in place of `hides`. Unless this one `insists`, it reads that where there is no `path`.
    """

    path: Path
    text: str
    hides: Path | None = None
    insists: bool = False


@dataclass(frozen=True)
class ConfigEntry:
    """A value in the user's JSON or TOML. With a `mark`, `keys` lead to a list, where ours is the one holding it."""

    path: Path
    keys: tuple[str, ...]
    value: object
    mark: str = ""
    versioned: bool = False  # a new file must state the version of its format


Item = OwnFile | Section | ConfigEntry


@dataclass(frozen=True)
class Unread:
    """A file that keeps a host from reading burr's instructions."""

    path: Path
    reason: str
    remedy: str
