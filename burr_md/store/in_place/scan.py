"""A scan that passes over what is hidden, ignored by git, another repository's, or of no kind that burr keeps."""

import os
from collections.abc import Callable, Iterable, Mapping

from burr_md.store.in_place.ignored import ignored
from burr_md.store.layout import disk, names
from burr_md.store.layout.names import CARDS, base_name
from burr_md.store.layout.roots import Roots
from burr_md.store.layout.stamps import stamp_of
from burr_md.store.read.scan import Folder, Scan


class InPlaceScan(Scan):
    """Git is asked only about folders whose names were read afresh. `rules` has the `.gitignore` files in those."""

    def __init__(
        self, roots: Roots, known: Mapping[str, Folder], device: int | None, is_tracked: Callable[[str], bool]
    ) -> None:
        super().__init__(roots, known, device)
        self._is_tracked = is_tracked
        self.rules: dict[str, int] = {}

    def _list_names(self, path: str, folder: int | str) -> Iterable[str]:
        if not is_among_cards(path):
            return super()._list_names(path, folder)
        with os.scandir(folder) as listing:
            entries = {entry.name: entry for entry in listing}
            if ".git" in entries and path != CARDS:
                return []
            if ".gitignore" in entries:
                file = self._roots.locate(f"{path}/.gitignore")
                self.rules[file] = stamp_of(file)
            return [name for name, entry in entries.items() if self._may_be_ours(f"{path}/{name}", entry)]

    def _may_be_ours(self, path: str, entry: os.DirEntry[str]) -> bool:
        if names.is_dropping(name := entry.name) or entry.is_symlink():
            return False
        if entry.is_dir() or is_always_ours(name):
            return True
        if names.is_attachment_name(name):
            try:
                return entry.stat().st_size <= disk.ATTACHMENT_LIMIT
            except OSError:  # it has just gone, which must not be taken to mean that its folder has
                return False
        return self._is_tracked(path)

    def _scan_level(self, paths: list[str]) -> None:
        super()._scan_level(paths)
        found = {path: self.folders[path] for path in paths if path in self.folders and is_among_cards(path)}
        fresh = {path: folder for path, folder in found.items() if folder is not self._known.get(path)}
        asked = [
            each for path, folder in fresh.items() for each in (*folder.files(path), *folder.below(path))
        ]
        if hidden := ignored(
            self._roots, [*asked, *(p for p in self.untracked if names.folder_of(p) in fresh)]
        ):
            self.untracked = {path: why for path, why in self.untracked.items() if path not in hidden}
            for path, folder in fresh.items():
                files = {
                    base_name(file): stamp for file, stamp in folder.files(path).items() if file not in hidden
                }
                below = (base_name(each) for each in folder.below(path) if each not in hidden)
                self.folders[path] = Folder.of(files, below, folder.stamp)


def is_among_cards(path: str) -> bool:
    return path.partition("/")[0] == CARDS


def is_always_ours(name: str) -> bool:
    return names.is_note_name(name) or name.endswith(names.UNMERGED)
