"""The bare git repository that holds a store's history, worked by plumbing on raw bytes."""

import os
import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import replace
from datetime import datetime
from functools import partial
from itertools import chain
from pathlib import Path

from burr_md.errors import BurrError
from burr_md.notices import notify
from burr_md.store import disk
from burr_md.store.git import GitError, run_private
from burr_md.store.history.entry import Entry
from burr_md.store.history.level import REF, read_head
from burr_md.store.snapshot import Snapshot

# What becomes of a path in a commit: new bytes, a blob id that history holds already, or None to delete it.
Update = tuple[str, bytes | str | None]

_FORMAT = "--format=%H %P%n%B"
_CONFIG = b"[core]\n\trepositoryformatversion = 0\n\tbare = true\n"
_PLAIN_SETTING = rb"(?i)\s*(\[core\]|\w+ = (0|true|false))?\s*"


class History:
    def __init__(self, path: Path, lock: int | None = None) -> None:
        """Only the holder of the store's `lock` may write."""
        self.path = path
        self._lock = lock

    def _git(self, *args: str, stdin: Iterable[bytes] | None = None) -> bytes:
        self._require_own_config()
        return run_private(self.path, *args, stdin=stdin, lock=self._lock)

    def _require_own_config(self) -> None:
        """A configuration can name programs for git to run, and `git pull` can write one in the home store."""
        config = self.path / "config"
        lines = (disk.read_if_present(config) or b"").splitlines()
        if not all(re.fullmatch(_PLAIN_SETTING, line) for line in lines):
            try:
                config.rename(unused := config.with_name("config.unused"))
                disk.replace_file(config, _CONFIG)
            except OSError as error:
                raise GitError("config", 1, f"{config} is not burr's: {error.strerror}".encode()) from None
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
        (draft / "objects").mkdir(parents=True)
        (draft / "refs/heads").mkdir(parents=True)
        (draft / "HEAD").write_text(f"ref: {REF}\n")
        (draft / "config").write_bytes(_CONFIG)
        draft.rename(self.path)

    def commit(self, entry: Entry, updates: Iterable[Update]) -> Entry:
        parent = self.head()
        self._import(_commit_stream(entry, updates, parent))
        return replace(entry, rev=self.head(), parent=parent)

    def rewrite(self, commits: Iterable[tuple[Entry, Iterable[Update]]]) -> None:
        """Replace all of history with `commits`, oldest first, and erase what only the old one held."""
        stream = (piece for entry, updates in commits for piece in _commit_stream(entry, updates, ""))
        self._import(stream, "--force")
        (self.path / "packed-refs").unlink(missing_ok=True)
        self._git("repack", "-a", "-d", "-q")
        self._git("prune", "--expire=now")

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
        self._git("fast-import", "--quiet", "--done", *options, stdin=chain(stream, [b"done\n"]))

    def compact(self) -> None:
        """Pack when there are about a thousand loose objects, as judged from 16 of their 256 folders."""
        objects = self.path / "objects"
        if len([*objects.glob("1?/*")]) > 64 or len([*objects.glob("pack/*.pack")]) > 16:
            self._git("repack", "-d", "-q", "--geometric=2")
            for leftover in [*objects.glob("*/tmp_*"), *objects.glob("pack/.tmp-*")]:
                leftover.unlink(missing_ok=True)
            disk.sweep(
                self.path, self.path.parent, self.path.parent / "cache", self.path.parent / ".git/cache"
            )

    def is_sound(self) -> bool:
        try:
            self._git("fsck", "--no-dangling", "--no-progress")
        except GitError:
            return False
        return bool(self.head()) or not any(self.path.glob("objects/*/*"))

    def entries(self) -> Iterator[Entry]:
        """Every change, newest first, fetched in growing pages."""
        start, size = self.head(), 64
        while start:
            for entry in self._log(f"--max-count={size}", start):
                yield entry
                start = entry.parent
            size *= 4

    def entry(self, rev: str) -> Entry:
        """The change that a user named by its hash, or as `HEAD~2`."""
        plausible = re.fullmatch(r"([0-9a-fA-F]{4,40}|HEAD)(~[0-9]*|\^)*", rev)
        try:
            if plausible and self.head():
                name = re.sub(r"^\w+", r"\g<0>^{commit}", rev.replace("HEAD", self.head()), count=1)
                commit = self._git("rev-parse", "--verify", name)
                return self._log("--max-count=1", commit.decode().strip())[0]
        except GitError:
            pass
        raise BurrError(f"History has no change {rev}.", "`burr log` lists the changes with their hashes.")

    def _log(self, *args: str) -> list[Entry]:
        entries = []
        for record in self._git("log", "-z", _FORMAT, *args, "--").decode(errors="replace").split("\0")[:-1]:
            revs, _, message = record.partition("\n")
            entries.append(Entry.from_message(message, *revs.split()[:2]))
        return entries

    def updates(self) -> dict[str, list[tuple[str, str | None]]]:
        """What each change did: the new blob id of each path that it touched."""
        revs = self._git("rev-list", self.head())
        raw = self._git(
            "diff-tree", "--stdin", "--root", "--always", "-r", "-z", "--no-renames", stdin=[revs]
        )
        found: dict[str, list[tuple[str, str | None]]] = {}
        fields = iter(os.fsdecode(raw).split("\0")[:-1])
        for item in fields:
            if item[0] != ":":
                current = found[item] = []
            else:
                current.append((next(fields), None if item[-1] == "D" else item.split()[3]))
        return found

    def files(self, rev: str) -> dict[str, str]:
        if not rev:
            return {}
        rows = os.fsdecode(self._git("ls-tree", "-r", "-z", rev)).split("\0")[:-1]
        return {row[53:]: row[12:52] for row in rows}  # "100644 blob <40 digits>\t<path>"

    def blobs(self, wanted: Collection[str]) -> dict[str, bytes]:
        """The bytes of those blobs that history holds."""
        if not wanted or not self.head():
            return {}
        output = self._git("cat-file", "--batch", stdin=["".join(f"{blob}\n" for blob in wanted).encode()])
        found, at = {}, 0
        while at < len(output):
            end = output.index(b"\n", at)
            blob, _, *size = output[at:end].decode().split()
            at = end + 1
            if size:
                found[blob] = output[at : at + int(size[0])]
                at += int(size[0]) + 1
        return found

    def snapshot(self, rev: str, current: Snapshot) -> Snapshot:
        """The store as it was after `rev`. Only the notes that differ from `current` are read and parsed."""
        files, now = self.files(rev), dict(current.files.items())
        differing = {path: blob for path, blob in files.items() if now.get(path) != blob}
        contents = self.blobs({blob for blob in differing.values() if blob not in current.files.by_blob})

        def read(path: str, blob: str) -> bytes:
            if path not in differing:
                return current.read(path)
            if blob not in contents:
                contents.update(self.blobs(set(differing.values()) - contents.keys()))
            if blob not in contents:
                raise GitError("cat-file", 1, f"history has lost {path}".encode())
            return contents[blob]

        changed = {
            path: current.files.file_for(path, blob, partial(read, path, blob))
            for path, blob in differing.items()
        }
        return current.after({**dict.fromkeys(now.keys() - files.keys()), **changed}, read)

    def diff(self, entry: Entry) -> bytes:
        options = ("--root", "--no-commit-id", "--patch", "--find-renames", "--no-ext-diff", "--no-textconv")
        return self._git("diff-tree", *options, entry.rev)


def _commit_stream(entry: Entry, updates: Iterable[Update], parent: str) -> Iterator[bytes]:
    message = entry.message().encode()
    seconds = datetime.fromisoformat(entry.time).timestamp()
    yield b"commit %b\ncommitter burr <> %d +0000\n" % (REF.encode(), seconds)
    yield b"data %d\n%b\n" % (len(message), message)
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
