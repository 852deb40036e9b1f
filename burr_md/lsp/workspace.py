"""The stores that an editor has files of, as they are with its unsaved buffers."""

import os
from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from pygls.uris import to_fs_path

from burr_md.errors import BurrError
from burr_md.lsp.text import NoteText
from burr_md.store.following import Follower
from burr_md.store.in_place.ignored import resolver_for
from burr_md.store.in_place.reader import require_visible
from burr_md.store.layout import disk, location, names
from burr_md.store.links.resolve import Resolver
from burr_md.store.read.snapshot import Snapshot
from burr_md.store.store import Store, find_store, open_store
from burr_md.text.encoding import detect


class Buffer(NamedTuple):
    uri: str
    version: int
    text: NoteText


class Sight:
    """One store, with some `buffers` in place of their files."""

    def __init__(self, store: Store, on_disk: Snapshot, buffers: dict[str, Buffer], encoding: str) -> None:
        self.store, self.on_disk, self.buffers, self._encoding = store, on_disk, buffers, encoding
        contents = {path: buffer.text.text.encode() for path, buffer in buffers.items()}
        unsaved = {path: data for path, data in contents.items() if names.blob_id(data) != on_disk.blob(path)}
        self.snapshot = on_disk.with_contents(unsaved) if unsaved else on_disk

    @cached_property
    def resolver(self) -> Resolver:
        return resolver_for(self.snapshot)

    def text(self, path: str) -> NoteText:
        if path in self.buffers:
            return self.buffers[path].text
        return NoteText(detect(self.snapshot.read(path))[0], self._encoding)

    def uri(self, path: str) -> str:
        """An open file goes by the editor's own spelling."""
        return self.buffers[path].uri if path in self.buffers else self.store.file(path).as_uri()


class OpenNote(NamedTuple):
    sight: Sight
    path: str
    uri: str
    text: NoteText


class Workspace:
    def __init__(self) -> None:
        self.encoding = "utf-16"
        self.buffers: dict[str, Buffer] = {}  # by URI
        self._followers: dict[Path, Follower] = {}
        self._sights: dict[Path, Sight] = {}
        self._visible: dict[tuple[Path, str], tuple[int, bool]] = {}

    def put(self, uri: str, version: int, text: str) -> None:
        self.buffers[uri] = Buffer(uri, version, NoteText(text, self.encoding))

    def note(self, uri: str, *, is_whole: bool = False) -> OpenNote | None:
        """None for a file that is no store's note.

        Each key pressed changes this note's own buffer, so the sight has that only if it must be whole.
        """
        if not (place := self._note_at(uri)):
            return None
        sight = self.sight(place[0], apart_from="" if is_whole else uri)
        if uri in self.buffers:
            return OpenNote(sight, place[1], uri, self.buffers[uri].text)
        return OpenNote(sight, place[1], uri, sight.text(place[1])) if sight.snapshot.blob(place[1]) else None

    def sight(self, follower: Follower, apart_from: str = "") -> Sight:
        on_disk, store = follower.snapshot(), follower.store
        places = ((self._note_at(uri), each) for uri, each in self.buffers.items() if uri != apart_from)
        buffers = {place[1]: each for place, each in places if place and place[0] is follower}
        known = self._sights.get(store.root)
        if not known or known.on_disk is not on_disk or known.buffers != buffers:
            self._sights[store.root] = Sight(store, on_disk, buffers, self.encoding)
        return self._sights[store.root]

    def place(self, uri: str) -> tuple[Follower, str] | None:
        """The store that a file or folder lies in or near, and what it calls that."""
        if not uri.startswith("file:") or "\0" in (typed := to_fs_path(uri) or "\0"):
            return None
        file = Path(os.path.realpath(os.path.dirname(typed)), os.path.basename(typed))
        with suppress(BurrError):
            is_at_home = file.is_relative_to(location.home_store())
            if store := open_store(file.parent, home=True) if is_at_home else find_store(file):
                if store.root not in self._followers:
                    self._followers[store.root] = Follower(store)
                (follower := self._followers[store.root]).snapshot()
                return follower, follower.store.roots.path_of(file)
        return None

    def sights(self, uris: Iterable[str]) -> list[Sight]:
        """Of the stores that these folders and the open files are in."""
        places = filter(None, map(self.place, [*uris, *self.buffers]))
        return [self.sight(follower) for follower in dict.fromkeys(place[0] for place in places)]

    def state(self) -> list[int]:
        """This changes when a file of any store does."""
        digests = []
        for follower in self._followers.values():
            with suppress(BurrError):
                digests.append(follower.snapshot().digest)
        return digests

    def doubt(self) -> None:
        for follower in self._followers.values():
            follower.doubt()

    def _note_at(self, uri: str) -> tuple[Follower, str] | None:
        is_too_long = uri in self.buffers and len(self.buffers[uri].text.text) > disk.NOTE_LIMIT
        if is_too_long or not names.is_note_name(uri) or not (place := self.place(uri)):
            return None
        return place if names.is_tracked_path(place[1]) and self._is_visible(*place) else None

    def _is_visible(self, follower: Follower, path: str) -> bool:
        """In place, a file that the store lacks is either not saved yet, or one that git ignores."""
        snapshot, key = follower.snapshot(), (follower.store.root, path)
        if not snapshot.roots.in_place or snapshot.blob(path):
            return True
        if self._visible.get(key, (None,))[0] != snapshot.digest:
            self._visible[key] = snapshot.digest, False
            with suppress(BurrError):
                require_visible(snapshot.roots, [path])
                self._visible[key] = snapshot.digest, True
        return self._visible[key][1]
