"""The reader of a store that is used in place.

An attachment is tracked from when a note links to it until its file goes. No other file is ever opened.
"""

import json
import os
from collections.abc import Iterable, Iterator
from functools import cache

from burr_md.errors import BurrError
from burr_md.store.in_place.ignored import ignored, outer_rule_files
from burr_md.store.in_place.scan import InPlaceScan, is_always_ours, is_among_cards
from burr_md.store.layout import names
from burr_md.store.layout.roots import Roots
from burr_md.store.layout.stamps import stamp_of
from burr_md.store.links.graph import links_naming
from burr_md.store.links.resolve import Resolver
from burr_md.store.read.reader import Reader
from burr_md.store.read.scan import Folder, Scan

# An entry among the catalog's folders, for the stamps of the files that say what git ignores.
_RULES = "/rules"


class InPlaceReader(Reader):
    def _scan(self, device: int | None) -> Scan:
        """What git has said of a folder holds until that folder, or one of the rules, changes."""
        rules = json.loads(self._folders[_RULES].subfolders) if _RULES in self._folders else {}
        tracked = cache(lambda: {file.path for file in self._snapshot.catalog.files("claimed_id IS NULL")})

        def scan_from(known: dict[str, Folder]) -> InPlaceScan:
            scan = InPlaceScan(self._roots, known, device, lambda path: path in tracked())
            return scan.run(names.FOLDERS, [names.CONFIG])

        is_same = bool(rules) and all(stamp and stamp == stamp_of(file) for file, stamp in rules.items())
        scan = scan_from(self._folders) if is_same else None
        if scan is None or not scan.rules.items() <= rules.items():
            rules = {file: stamp_of(file) for file in outer_rule_files(self._roots)}
            rules |= (scan := scan_from({})).rules
        scan.folders[_RULES] = Folder(subfolders=json.dumps(rules).encode())
        return scan

    def _is_wanted(self, path: str) -> bool:
        return is_always_ours(path) or not is_among_cards(path)

    def _changes(self, scan: Scan) -> Iterator[tuple[str, str | None]]:
        """The notes are taken in first, since their links say which other files are attachments."""
        earlier = self._snapshot
        self._take_in(super()._changes(scan))
        if self._snapshot is not earlier or scan.folders != self._folders:
            yield from [(path, self._read_new(path, scan)) for path in self._newly_linked(scan)]

    def _newly_linked(self, scan: Scan) -> list[str]:
        tracked = {file.path for file in self._snapshot.catalog.files("claimed_id IS NULL")}
        files = (
            file
            for path, folder in scan.folders.items()
            if is_among_cards(path)
            for file in folder.files(path)
        )
        if not (others := {file for file in files if not is_always_ours(file)} - tracked):
            return []
        resolver = Resolver(self._snapshot, lambda: others)
        rows = links_naming(self._snapshot, others)
        targets = (resolver.resolve(row.source, row.address, leniently=True) for row in rows)
        return sorted({target.path for target in targets if target} & others)


def require_visible(roots: Roots, paths: Iterable[str]) -> None:
    """Refuse to put a file where the next scan would pass over it."""
    wanted = [path for path in paths if is_among_cards(path)]
    folders = {"/".join(path.split("/")[:end]) for path in wanted for end in range(2, path.count("/") + 1)}
    foreign = [folder for folder in folders if os.path.lexists(roots.locate(f"{folder}/.git"))]
    if hidden := sorted([*foreign, *ignored(roots, wanted)]):
        cause = "is another repository" if hidden[0] in foreign else "is ignored by git"
        raise BurrError(
            f"{roots.locate(hidden[0])} {cause}, so burr would not see what it put there.",
            "Choose another title or parent.",
        )
