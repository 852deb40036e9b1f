"""Checks on where files lie and what they are called."""

import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from burr_md.setup.doctor.finding import BY_FIX, Finding
from burr_md.store.history.edits import Place
from burr_md.store.layout.names import base_name, folded, folder_of
from burr_md.store.notes.facts import claimed_id
from burr_md.store.read.snapshot import Snapshot
from burr_md.store.read.tree import Note
from burr_md.store.store import Store
from burr_md.store.write.change import Change
from burr_md.text.wording import quoted

# Windows allows 260 characters, and the folder that the project is cloned into needs some of them.
_WINDOWS_PATH = 200
_WINDOWS_NAME = re.compile(r'(?i)[<>:"|?*\\\x00-\x1f]|[. ]$|^(con|prn|aux|nul|com\d|lpt\d)(\.|$)')


def duplicate_ids(store: Store, snapshot: Snapshot) -> Iterator[Finding]:
    tree = snapshot.tree
    claims = ((note, tree.with_id(claimed_id(note.key, note.facts))) for note in tree.filed() if note.is_copy)
    # In place, `id` is another tool's key. Docusaurus, for one, wants it unique only within a folder.
    copies = {
        copy: original
        for copy, original in claims
        if original and not (tree.in_place and copy.kind == "card")
    }
    twins = {
        copy: original for copy, original in copies.items() if _is_twin(snapshot, copy, original, copies)
    }
    for copy, original in copies.items():
        problem = f"It has the id {original.id}, as {original.path} has."
        line = snapshot.document(copy).line_of("id") if copy.facts.id else 1
        if copy in twins:
            remedy, mend = (
                f"{BY_FIX} to keep one of the two, which are the same.",
                partial(_drop_twin, copy, twins),
            )
        else:
            remedy, mend = f"{BY_FIX} to give it an id of its own.", partial(_give_new_id, copy)
        yield Finding("duplicate", store.file(copy.path), line, problem, remedy, mend)


def _is_twin(snapshot: Snapshot, copy: Note, original: Note, copies: dict[Note, Note]) -> bool:
    """A merge of two moves leaves one file in two places. A person's copy has another name, or lies in one."""
    if any(above in copies and not _same_file(snapshot, above, copies[above]) for above in copy.ancestors()):
        return False
    in_copied_folder = any(above.path is None and not above.is_removed for above in copy.ancestors())
    return not in_copied_folder and _same_file(snapshot, copy, original)


def _same_file(snapshot: Snapshot, a: Note, b: Note) -> bool:
    first, second = snapshot.document(a), snapshot.document(b)
    for document in (first, second):
        document.unset("order")  # each of the moves gave it a place
    return a.stem == b.stem and bool(a.facts.id) and first.text == second.text


def _drop_twin(copy: Note, twins: dict[Note, Note], change: Change) -> None:
    change.delete(copy.path or "")
    for child in copy.children:
        if child not in twins:
            change.move(child, twins[copy])


def _give_new_id(copy: Note, change: Change) -> None:
    change.edit(copy)


def misplaced_children(store: Store, snapshot: Snapshot) -> Iterator[Finding]:
    tree = snapshot.tree
    for card in () if tree.in_place else tree.root.descendants():
        strays = [folder for folder in card.folders if folder_of(folder) != folder_of(card.path or folder)]
        if card.is_removed:
            remedy = f"Bring it back with `burr restore {card.id}`, or `burr move` its children."
            yield Finding(
                "orphan", _first_file(store, card), 1, f"Its parent {card.id} has been removed.", remedy
            )
        elif card.key in tree.nesting.cut:
            problem = f"{quoted(card.title)} lies inside its own subtree."
            remedy = f"{BY_FIX} to put it at the top level."
            yield Finding("loop", _first_file(store, card), 1, problem, remedy, partial(_gather, card))
        elif card.path and (strays or len(card.folders) > 1):
            problem = (
                f"Children of {quoted(card.title)} lie apart from it, in {(strays or card.folders)[-1]}."
            )
            remedy = f"{BY_FIX} to bring them beside it."
            yield Finding("misplaced", store.file(card.path), 1, problem, remedy, partial(_gather, card))


def _first_file(store: Store, card: Note) -> Path:
    return store.file(next((note.path for note in (card, *card.descendants()) if note.path), card.folders[0]))


def _gather(card: Note, change: Change) -> None:
    if card.path:
        change.put(card, Place(card.parent, base_name(card.path)))


def unportable_paths(store: Store, snapshot: Snapshot) -> Iterator[Finding]:
    """Each is reported where it starts, and not again for everything below."""
    top = store.checkout.top if store.checkout else store.root.parent
    or_tidy = "" if snapshot.roots.in_place else ", or run `burr tidy`"
    reported: list[str] = []
    spellings: dict[str, str] = {}
    for path in sorted(snapshot.files):
        if path.startswith(tuple(reported)):
            continue
        if (length := len(snapshot.roots.locate(path)) - len(str(top)) - 1) > _WINDOWS_PATH:
            problem = f"Its path of {length} characters is too long for a clone on Windows."
            remedy = f"Move it less deep{or_tidy}."
        elif any(_WINDOWS_NAME.search(part) for part in path.split("/")):
            problem, remedy = "Windows does not allow this name.", f"Rename it{or_tidy}."
        elif (other := spellings.setdefault(folded(path), path)) != path:
            problem, remedy = f"On macOS and Windows it is the same file as {other}.", "Rename one of them."
        else:
            continue
        reported.append(f"{path.rpartition('.')[0]}/")
        yield Finding("path", store.file(path), 1, problem, remedy)
