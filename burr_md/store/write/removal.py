"""The files that are not notes, and which of them go when notes are removed."""

from collections.abc import Collection, Iterator

from burr_md.store.history.edits import owner_of
from burr_md.store.layout.names import base_name, without_extension
from burr_md.store.links.graph import links_naming
from burr_md.store.links.resolve import Resolver
from burr_md.store.read.snapshot import Snapshot
from burr_md.store.read.tree import Note, Tree


def other_files(tree: Tree) -> list[str]:
    """Attachments, settings, what cannot be read as a note, and what was converted to one."""
    return [*(file.path for file in tree.catalog.files("claimed_id IS NULL")), *tree.nesting.converted]


def files_going_with(snapshot: Snapshot, doomed: Collection[Note]) -> Iterator[str]:
    """The files in their folders, unless a note that stays links to one. In place, only those that they link to."""
    tree, inside = snapshot.tree, set()
    # The burr-memory files that a note was converted from would otherwise come back into view.
    originals = {note.facts.replaces for note in doomed if note.kind != "card"} - {""}
    for path in other_files(tree):
        if (owner := owner_of(tree, path)[0]) in doomed:
            inside.add(path)
        elif owner is None and without_extension(base_name(path)) in originals:
            yield path
    resolver, used, needed = Resolver(snapshot), set[str](), set[str]()
    for row in links_naming(snapshot, inside) if inside else ():
        if target := resolver.resolve(row.source, row.address, leniently=True):
            (used if tree.at(row.source) in doomed else needed).add(target.path)
    yield from (inside & used if tree.in_place else inside) - needed
