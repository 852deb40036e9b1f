"""Relative links between files, which moving or renaming a card can break."""

import os
import posixpath
import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple
from urllib.parse import unquote

from burr_md.notices import notify
from burr_md.store.layout.names import folder_of
from burr_md.store.read.snapshot import Snapshot


class RelativeLink(NamedTuple):
    path: str
    line: int
    target: str

    def resolved(self, source: str | None = None) -> str:
        """Where the link leads, relative to the store's root, if its note lies at `source`."""
        return posixpath.normpath(posixpath.join(folder_of(source or self.path), self.target))


def links_in(snapshot: Snapshot) -> Iterator[RelativeLink]:
    """The Markdown links that point at a file by a relative path."""
    query = """SELECT path, line, target FROM links JOIN files USING (blob)
        WHERE links.kind IN ('link', 'image', 'definition') AND claimed_id NOT NULL ORDER BY path, position"""
    for path, line, target in snapshot.catalog.rows(query):
        if (file := re.split("[#?]", target)[0]) and not re.match(r"/|[A-Za-z][\w+.-]*:", file):
            yield RelativeLink(os.fsdecode(path), line, unquote(file))


def report_broken_links(snapshot: Snapshot, moves: Mapping[str, str], *, done: bool = True) -> None:
    """Name each link that `moves` breaks. `snapshot` is from after them if `done`, else from before."""
    origins = {target: source for source, target in moves.items()}
    for link in links_in(snapshot) if moves else ():
        old, new = (
            (origins.get(link.path, link.path), link.path) if done else (link.path, moves.get(link.path))
        )
        pointed_at = link.resolved(old)
        existed = pointed_at in moves or pointed_at in snapshot.files or pointed_at.startswith("../")
        now_at = moves.get(pointed_at, pointed_at)
        if existed and link.resolved(new) != now_at:
            mended = posixpath.relpath(now_at, folder_of(new or old))
            verb = "is now broken" if done else "would break"
            notify(f"{link.path}:{link.line}: the link to {link.target} {verb}; it should be {mended}")
