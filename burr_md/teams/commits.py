"""The store as it is in the commits of the user's repository."""

import os
import re
import tempfile
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property, partial
from pathlib import Path

from burr_md.errors import BurrError
from burr_md.store.history.checkout import Staged, store_path
from burr_md.store.history.git import require_git, run_in_checkout, without_configured_hooks
from burr_md.store.layout import disk, names
from burr_md.store.layout.folders import Layout
from burr_md.store.layout.location import Checkout
from burr_md.store.layout.roots import checked_folder, stated_folder
from burr_md.store.layout.stamps import limit_for
from burr_md.store.links.graph import links_naming
from burr_md.store.read.catalog import Source
from burr_md.store.read.snapshot import Snapshot

Listing = dict[str, str]  # git's id for each file, by its path in the store


def require_checkout(store: Layout) -> Checkout:
    require_git()
    if (checkout := store.holding_checkout) is None:
        remedy = "`burr sync` keeps the home store in step." if store.is_home else "Run `git init` first."
        raise BurrError(f"{store.root} is not in a git repository.", remedy)
    return checkout


class Commits:
    """Each snapshot is made from the one of the files `now`, so that only what differs is read."""

    def __init__(self, store: Layout, now: Snapshot) -> None:
        self._store, self._now, self.checkout = store, now, require_checkout(store)
        self._root, self._cards = (self._prefix(folder) for folder in (store.root, store.roots.cards))
        self._first: tuple[str, Listing] | None = None
        self._contents: dict[str, bytes] = {}  # by blob id
        # For each of git's objects, the blob id of what a checkout makes of it.
        self._blobs: dict[str, str | None] = {}

    def git_path(self, path: str) -> str:
        inner = path.removeprefix(f"{names.CARDS}/")
        return self._root + path if inner == path else self._cards + inner

    def paths_of(self, rows: Iterable[Staged]) -> set[str]:
        return {path for row in rows if (path := store_path(self._store, self.checkout, row.path))}

    def listing(self, rev: str) -> Listing:
        """The ordinary files, whose mode starts with 100. Some may be none of burr's. An empty `rev` has none."""
        if not rev:
            return {}
        folders = [prefix or "." for prefix in (self._root, self._cards)]
        git = partial(run_in_checkout, self.checkout.top, "--literal-pathspecs")
        if self._first is None:
            rows = os.fsdecode(git("ls-tree", "-rz", rev, "--", *folders)).split("\0")
            ordinary = (row[len("100644 blob ") :].split("\t", 1) for row in rows if row.startswith("100"))
            self._first = rev, self._in_store(ordinary)
            return dict(self._first[1])
        # Two commits differ in few files, and git finds those without reading the others.
        output = git("diff-tree", "-r", "-z", "--no-abbrev", self._first[0], rev, "--", *folders)
        changes = re.findall(r":\d+ (\d+) \w+ (\w+) \w+\0([^\0]*)\0", os.fsdecode(output))
        changed = self._in_store((new if mode.startswith("100") else "", path) for mode, new, path in changes)
        files = self._first[1] | changed
        for path in (path for path, object_id in changed.items() if not object_id):
            del files[path]
        return files

    def _in_store(self, files: Iterable[Sequence[str]]) -> Listing:
        """Given ids and paths in the repository."""
        root, cards, found = self._root, self._cards, {}
        for object_id, path in files:
            if path.startswith(cards) and (cards or not path.startswith(root)):
                found[f"cards/{path[len(cards) :]}"] = object_id
            elif not path.startswith("cards/", len(root)):
                found[path[len(root) :]] = object_id
        return found

    def snapshots(self, listings: Sequence[Listing]) -> list[Snapshot]:
        """One for each listing, and last the files now.

        In place, an attachment counts in all of them or in none, though each may have its own links.
        """
        now = self._now
        differing = [self._differing(listing) for listing in listings]
        untracked = {path for each in differing for path in each if path not in now.files}
        doubtful = set(filter(_is_attachment, untracked if now.roots.in_place else ()))
        sides = [self._with(now, {p: o for p, o in each.items() if p not in doubtful}) for each in differing]
        named = {row.address.name_key for side in (now, *sides) for row in links_naming(side, doubtful)}
        if linked := {path for path in doubtful if names.name_key(path) in named}:
            sides = [
                self._with(side, {p: each[p] for p in linked if p in each})
                for side, each in zip(sides, differing, strict=True)
            ]
            on_disk = {path: self._held(self._store.file(path)) for path in linked}
            now = now.with_files(on_disk, self._reading(now))
        for side in sides:
            self._require_same_folder(side)
        return [*sides, now]

    def _prefix(self, folder: Path) -> str:
        return f"{folder.relative_to(self.checkout.top).as_posix()}/".removeprefix("./")

    def _differing(self, listing: Listing) -> dict[str, str | None]:
        now = self._now
        paths = {path for path, _ in listing.items() ^ now.files.items()}.difference(now.untracked)
        ours = (
            p for p in paths if p in now.files or store_path(self._store, self.checkout, self.git_path(p))
        )
        return {path: listing.get(path) for path in ours}

    def _with(self, snapshot: Snapshot, objects: Mapping[str, str | None]) -> Snapshot:
        self._check_out({path: each for path, each in objects.items() if each and each not in self._blobs})
        blobs = {path: self._blobs[each] if each else None for path, each in objects.items()}
        return snapshot.with_files(blobs, self._reading(self._now))

    def _reading(self, now: Snapshot) -> Source:
        def read(path: str, blob: str) -> bytes:
            return self._contents[blob] if blob in self._contents else now.source(path, blob)

        return read

    def _check_out(self, objects: Listing) -> None:
        """Git writes them to a scratch folder, so that line ends and the user's filters are as in a checkout."""
        if not objects:
            return
        with tempfile.TemporaryDirectory() as scratch:
            environment = {**self._no_hooks, "GIT_INDEX_FILE": f"{scratch}/index"}
            rows = os.fsencode(
                "".join(f"100644 {each}\t{self.git_path(path)}\0" for path, each in objects.items())
            )
            git = partial(
                run_in_checkout, self.checkout.top, "-c", "core.splitIndex=false", environment=environment
            )
            git("update-index", "-z", "--index-info", stdin=[rows])
            git("checkout-index", "--all", "--force", f"--prefix={scratch}/files/")
            for path, object_id in objects.items():
                self._blobs[object_id] = self._held(Path(scratch, "files", self.git_path(path)))

    @cached_property
    def _no_hooks(self) -> dict[str, str]:
        return without_configured_hooks(self.checkout.top)

    def _held(self, file: Path) -> str | None:
        """The blob id of a file whose bytes are now at hand, or None if it is past the limit."""
        if (data := disk.read_if_present(file, limit_for(file.name))) is None:
            return None
        self._contents[blob := names.blob_id(data)] = data
        return blob

    def _require_same_folder(self, side: Snapshot) -> None:
        if side.files.get(names.CONFIG) in (None, self._now.files.get(names.CONFIG)) or self._store.is_home:
            return
        remedy = "Use git for this one."
        stated = stated_folder(side.read(names.CONFIG))
        if (
            stated is not None
            and checked_folder(self._store.root.parent, stated, remedy) != self._now.roots.cards
        ):
            raise BurrError(f"One of the commits has its cards in another folder ({stated}).", remedy)


def _is_attachment(path: str) -> bool:
    return names.kind_of(path) == "card" and not names.is_note_name(path)
