"""The bare git repository that holds a store's history, which keeps raw bytes."""

import os
import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, suppress
from datetime import datetime
from itertools import chain, takewhile
from pathlib import Path
from typing import TYPE_CHECKING

from burr_md.errors import BurrError, UnknownError
from burr_md.notices import notify
from burr_md.store.history.entry import Entry
from burr_md.store.history.git import GitError, passes_fsck, private_repo, read_objects, run_private
from burr_md.store.history.moves import renamed_since, with_later_ids
from burr_md.store.history.progress import REF, read_head
from burr_md.store.layout import disk, names
from burr_md.store.layout.folders import Layout
from burr_md.store.layout.names import CARDS
from burr_md.store.read.snapshot import Snapshot

if TYPE_CHECKING:
    from git import Commit, Repo

# What becomes of a path in a commit: new bytes, a blob id that history holds already, or None to delete it.
Update = tuple[str, bytes | str | None]

_LONGEST_ARGUMENTS = 20_000  # characters; Windows allows a command 32,000
_FIRST_PAGE = 16  # changes
_AS_BYTES = {"stdout_as_string": False, "strip_newline_in_stdout": False}
_CONFIG = b"[core]\n\trepositoryformatversion = 0\n\tbare = true\n"
_PLAIN_SETTING = rb"(?i)\s*(\[core\]|\w+ = (0|true|false))?\s*"


class History:
    def __init__(self, path: Path, lock: int | None = None) -> None:
        """Only the holder of the store's `lock` may write."""
        self.path = path
        self._lock = lock
        self._entries: dict[str, Entry] = {}

    def git(self, *args: str, stdin: Iterable[bytes] | None = None) -> bytes:
        self._require_own_config()
        return run_private(self.path, *args, stdin=stdin, lock=self._lock)

    def _repo(self) -> AbstractContextManager["Repo"]:
        self._require_own_config()
        return private_repo(self.path)

    def _require_own_config(self) -> None:
        """A configuration can name programs for git to run, and `git pull` can write one in the home store."""
        config = self.path / "config"
        lines = (disk.read_if_present(config) or b"").splitlines()
        if not all(re.fullmatch(_PLAIN_SETTING, line) for line in lines):
            try:
                config.rename(unused := config.with_name("config.unused"))
                disk.replace_file(config, _CONFIG)
            except OSError as error:
                raise GitError("config", f"{config} is not burr's: {error.strerror}") from None
            notify(
                f"History's git configuration was not as burr wrote it. It has been set aside as {unused}."
            )

    def head(self) -> str:
        """The newest change, or "" if there is none."""
        return read_head(self.path)

    def create(self) -> None:
        """Make the repository beside its place and rename it in, so that half of one is never found."""
        draft = self.path.with_name("history.tmp")
        disk.discard(draft)
        with private_repo(draft, create=True):
            pass
        draft.rename(self.path)

    def commit(self, entry: Entry, updates: Iterable[Update]) -> Entry:
        parent = self.head()
        self._import(_commit_stream(entry, updates, parent))
        return entry._replace(rev=self.head(), parent=parent)

    def rewrite(self, commits: Iterable[tuple[Entry, Iterable[Update]]]) -> None:
        """Replace all of history with `commits`, oldest first, and erase what only the old one held."""
        stream = (piece for entry, updates in commits for piece in _commit_stream(entry, updates, ""))
        self._import(stream, "--force")
        (self.path / "packed-refs").unlink(missing_ok=True)
        self.git("repack", "-a", "-d", "-q")
        self.git("prune", "--expire=now")

    def _import(self, stream: Iterable[bytes], *options: str) -> None:
        # Locks left by a killed git are safe to clear: a live one would still be holding the store's lock.
        for pattern in (
            "*.lock",
            "gc.pid",
            "fast_import_crash_*",
            "refs/heads/*.lock",
            "objects/pack/*.keep",
        ):
            for leftover in self.path.glob(pattern):
                leftover.unlink(missing_ok=True)
        # With --done, a stream that ends early because burr died commits nothing.
        # Looking for deltas between unrelated notes would double the time, so that is left to `compact`.
        self.git("fast-import", "--quiet", "--done", "--depth=0", *options, stdin=chain(stream, [b"done\n"]))

    def compact(self) -> None:
        """Pack when there are about a thousand loose objects, as judged from 16 of their 256 folders."""
        objects = self.path / "objects"
        if len([*objects.glob("1?/*")]) > 64 or len([*objects.glob("pack/*.pack")]) > 16:
            self.git("repack", "-d", "-q", "--geometric=2")
            for leftover in [*objects.glob("*/tmp_*"), *objects.glob("pack/.tmp-*")]:
                leftover.unlink(missing_ok=True)
            disk.sweep(
                self.path, self.path.parent, self.path.parent / "cache", self.path.parent / ".git/cache"
            )

    def is_sound(self) -> bool:
        return passes_fsck(self.git) and (bool(self.head()) or not any(self.path.glob("objects/*/*")))

    def entries(self) -> Iterator[Entry]:
        """Every change, newest first, fetched in growing pages."""
        start, size = self.head(), _FIRST_PAGE
        while start:
            if start not in self._entries:
                with self._repo() as repo:
                    page = [_entry_of(commit) for commit in repo.iter_commits(start, max_count=size)]
                self._entries, size = self._entries | {entry.rev: entry for entry in page}, size * 4
            yield self._entries[start]
            start = self._entries[start].parent

    def entry(self, rev: str) -> Entry:
        """The change that a user named by its hash, or as `HEAD~2`."""
        if re.fullmatch(r"([0-9a-fA-F]{4,40}|HEAD)(~[0-9]*|\^)*", rev) and self.head():
            with suppress(GitError), self._repo() as repo:
                name = re.sub(r"^\w+", r"\g<0>^{commit}", rev.replace("HEAD", self.head()), count=1)
                return _entry_of(repo.commit(repo.git.rev_parse(name, verify=True)))
        raise UnknownError(f"History has no change {rev}.", "`burr log` lists the changes with their hashes.")

    def updates(self) -> dict[str, list[tuple[str, str | None]]]:
        """What each change did: the new blob id of each path that it touched."""
        with self._repo() as repo:
            options = ("--format=%H", "--raw", "--root", "-z", "--no-renames", "--no-abbrev")
            raw = repo.git.log(*options, self.head(), "--", **_AS_BYTES)
        found: dict[str, list[tuple[str, str | None]]] = {}
        fields = iter(os.fsdecode(raw).split("\0")[:-1])
        for item in map(str.strip, fields):
            if item[0] != ":":
                current = found[item] = []
            else:
                current.append((next(fields), None if item[-1] == "D" else item.split()[3]))
        return found

    def files(self, rev: str, wanted: Collection[str] = ()) -> dict[str, str]:
        """Each path's blob id, or at least those of the `wanted` ones. Python would walk the tree far more slowly."""
        only = wanted if sum(map(len, wanted)) < _LONGEST_ARGUMENTS else ()
        rows = os.fsdecode(self.git("ls-tree", "-r", "-z", rev, "--", *only)).split("\0")[:-1] if rev else []
        return {row[53:]: row[12:52] for row in rows}  # "100644 blob <40 digits>\t<path>"

    def holds(self, contents: Iterable[bytes]) -> bool:
        """Whether these can all be read back. A write asks git itself, since GitPython is slow to import."""
        blobs = {names.blob_id(data): data for data in contents}
        return read_objects(self.git, blobs) == blobs

    def require_readable(self, rev: str) -> None:
        """Read the latest changes and the newest one's whole tree, as `undo` will."""
        self.git("rev-list", "--header", f"--max-count={_FIRST_PAGE}", rev, "--")
        self.git("ls-tree", "-r", "-d", rev)

    def blobs(self, wanted: Collection[str]) -> dict[str, bytes]:
        """The bytes of those blobs that history holds intact."""
        found = {}
        if wanted and self.head():
            with self._repo() as repo:
                for blob in wanted:
                    with suppress(ValueError):  # it is missing
                        found[blob] = repo.git.get_object_data(blob)[3]
        return {blob: data for blob, data in found.items() if names.blob_id(data) == blob}

    def snapshot(self, rev: str, current: Snapshot) -> Snapshot:
        """The store as it was after `rev`, with today's ids. Only the notes that differ from `current` are parsed."""
        files = self.files(rev)
        differing = {path: blob for path, blob in files.items() if current.files.get(path) != blob}
        contents = self.blobs(set(differing.values()).difference(current.files.values()))

        def read(path: str, blob: str) -> bytes:
            if path not in differing:
                return current.read(path)
            if blob not in contents:
                contents.update(self.blobs(set(differing.values()) - contents.keys()))
            if blob not in contents:
                raise GitError("cat-file", f"history has lost {path}")
            return contents[blob]

        past = current.after((dict.fromkeys(current.files.keys() - files.keys()) | differing).items(), read)
        later = (
            takewhile(lambda entry: entry.rev != rev, self.entries()) if rev not in ("", self.head()) else ()
        )
        return with_later_ids(past, renamed_since(later))

    def diff(self, entry: Entry, cards_as: str = CARDS) -> bytes:
        """The patch, with the cards' folder called `cards_as`."""
        options = ("--root", "--no-commit-id", "--patch", "--find-renames", "--no-ext-diff", "--no-textconv")
        with self._repo() as repo:
            if cards_as == CARDS:
                return bytes(repo.git.diff_tree(*options, entry.rev, **_AS_BYTES))
            prefix = f"{cards_as}/".removeprefix("./")
            renamed = (f"--relative={CARDS}/", f"--src-prefix=a/{prefix}", f"--dst-prefix=b/{prefix}")
            cards = repo.git.diff_tree(*options, *renamed, entry.rev, **_AS_BYTES)
            return bytes(cards + repo.git.diff_tree(*options, entry.rev, "--", f":!{CARDS}", **_AS_BYTES))


def no_history(layout: Layout) -> BurrError:
    if layout.state is None:
        return BurrError(
            "History cannot be written outside a git repository.", "Run `burr init` to make one."
        )
    return BurrError(
        f"History cannot be written in {layout.state}.",
        "Run this where that folder is writable, such as outside the sandbox.",
    )


def _entry_of(commit: "Commit") -> Entry:
    return Entry.from_message(
        str(commit.message), commit.hexsha, *(each.hexsha for each in commit.parents[:1])
    )


def _commit_stream(entry: Entry, updates: Iterable[Update], parent: str) -> Iterator[bytes]:
    return commit_stream(REF, entry.message(), entry.time, updates, parent)


def commit_stream(
    ref: str, message: str, time: str, updates: Iterable[Update], parent: str
) -> Iterator[bytes]:
    """One commit, as `git fast-import` takes it."""
    yield b"commit %b\ncommitter burr <> %d +0000\n" % (
        ref.encode(),
        datetime.fromisoformat(time).timestamp(),
    )
    yield b"data %d\n%b\n" % (len(data := message.encode()), data)
    if parent:
        yield f"from {parent}\n".encode()
    for path, content in updates:
        quoted = b'"%b"' % re.sub(rb'["\\\n]', lambda match: b"\\%03o" % ord(match[0]), os.fsencode(path))
        if content is None:
            yield b"D %b\n" % quoted
        elif isinstance(content, str):
            yield b"M 100644 %b %b\n" % (content.encode(), quoted)
        else:
            yield b"M 100644 inline %b\ndata %d\n%b\n" % (quoted, len(content), content)
    yield b"\n"


def deletions_first(blobs: Mapping[str, str | None]) -> list[tuple[str, str | None]]:
    """The order for a commit's updates, since a file may give way to a folder of the same name."""
    return sorted(blobs.items(), key=lambda item: item[1] is not None)
