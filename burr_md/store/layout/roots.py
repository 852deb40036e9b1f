"""Where a store's paths lie on disk.

The catalog, plans and history all call a card `cards/x.md`, even where the `cardsFolder` setting puts the cards in
one of the repository's own folders. Such a store is used *in place*.
"""

import json
import os
import re
from pathlib import Path, PureWindowsPath
from typing import NamedTuple

from burr_md.errors import BurrError
from burr_md.store.layout import disk
from burr_md.store.layout.names import CARDS, CONFIG
from burr_md.store.layout.places import STORE
from burr_md.text.encoding import decode

SETTING = "cardsFolder"


class Roots(NamedTuple):
    root: Path  # the `.burr` folder
    cards: Path
    in_place: bool = False

    @property
    def is_missing(self) -> bool:
        return self.in_place and not self.cards.is_dir()

    def locate(self, path: str) -> str:
        """Where a path lies. An absolute one stands for a file outside the store, and is returned as it is."""
        if path == CARDS or path.startswith("cards/"):
            return f"{self.cards}{path[5:]}"
        return os.path.join(self.root, path)

    def file(self, path: str) -> Path:
        return Path(self.locate(path))

    def shown(self, path: str) -> str:
        """A path for a message. In place, the user knows a card's by its path in the repository."""
        return self.file(path).relative_to(self.root.parent).as_posix() if self.in_place else path

    def path_of(self, file: str | Path) -> str:
        """The opposite of `locate`."""
        whole = os.path.normpath(file).replace(os.sep, "/") + "/"
        cards, root = (f"{each.as_posix()}/" for each in (self.cards, self.root))
        if whole.startswith(cards) and not (root.startswith(cards) and whole.startswith(root)):
            return f"{CARDS}/{whole[len(cards) :]}"[:-1]
        inner = whole[len(root) : -1] if whole.startswith(root) else ""
        return inner if inner.partition("/")[0] not in ("", CARDS) else whole[:-1]


def roots_of(root: Path, *, is_home: bool) -> Roots:
    config = b"" if is_home else disk.read_if_present(root / CONFIG, disk.NOTE_LIMIT) or b""
    if (stated := stated_folder(config)) is None:
        return Roots(root, root / CARDS)
    remedy = f"Correct {SETTING} in {root / CONFIG}."
    return Roots(root, checked_folder(root.parent, stated, remedy), in_place=True)


def stated_folder(config: bytes) -> str | None:
    """The file is not parsed whole, so that a stray comma or a conflict in it does not make every card vanish."""
    found = re.search(rf'(?i)"{SETTING}"\s*:\s*("(?:[^"\\]|\\.)*"|[^\s,}}]+)', decode(config))
    if not found or found[1] == "null":
        return None
    try:
        return str(json.loads(found[1])) if found[1][0] == '"' else ""
    except ValueError:  # such as "docs\notes", typed with one backslash
        return found[1][1:-1]


def checked_folder(project: Path, typed: str, remedy: str) -> Path:
    """The setting comes with a clone, so it is not trusted."""
    spelled = PureWindowsPath(typed)  # which takes both kinds of slash
    folder = project.joinpath(*spelled.parts)
    if not typed.strip() or not typed.replace(" ", "").isprintable():
        problem = "is not the name of a folder"
    elif spelled.anchor or ".." in spelled.parts:
        problem = "is outside the repository"
    elif {part.lower().rstrip(". ") for part in spelled.parts} & {".git", "git~1", STORE}:
        problem = "is inside git's or burr's own folder"
    elif os.path.realpath(folder) != str(folder):
        problem = "lies behind a link"
    elif os.path.lexists(folder) and not folder.is_dir():
        problem = "is a file"
    else:
        return folder
    raise BurrError(f"The cards' folder {json.dumps(typed, ensure_ascii=False)} {problem}.", remedy)
