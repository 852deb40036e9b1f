"""Copying Markdown files into the store, with the links that this would break rewritten."""

from collections.abc import Mapping
from pathlib import Path

from burr_md.errors import BurrError
from burr_md.notices import notify, track
from burr_md.store.history.edits import Place
from burr_md.store.in_place.ignored import resolver_for
from burr_md.store.layout import disk, names
from burr_md.store.layout.location import find_checkout
from burr_md.store.layout.names import CARDS, blob_id
from burr_md.store.layout.places import STORE
from burr_md.store.layout.roots import Roots
from burr_md.store.links.graph import links_where
from burr_md.store.links.resolve import Resolver
from burr_md.store.links.retarget import Retargeter
from burr_md.store.notes.facts import Parsed, claimed_id
from burr_md.store.notes.opening import open_document, parse_notes, read_facts
from burr_md.store.read.catalog import Catalog
from burr_md.store.read.scan import Scan
from burr_md.store.read.snapshot import Snapshot
from burr_md.store.read.tree import Note
from burr_md.store.write.change import Change
from burr_md.store.write.relink import relinked
from burr_md.text.wording import count, listing


def read_markdown(source: Path) -> dict[str, bytes]:
    """One file or a folder's files, by the paths that they would have if that folder held a store's cards."""
    roots = _roots_of(source)
    scan = Scan(roots, {}, None).run([CARDS] if source.is_dir() else [])
    paths = [file for path, folder in scan.folders.items() for file in folder.files(path)]
    paths = paths if source.is_dir() else [f"{CARDS}/{source.name}"]
    if not any(map(names.is_note_name, paths)):
        raise BurrError(
            f"There is no Markdown file in {source}.", "Give a folder of .md files, or a cards.json."
        )
    for path, reason in scan.untracked.items():
        if reason:
            notify(f"Skipped {roots.file(path)}: {reason}.")
    limit = disk.ATTACHMENT_LIMIT if source.is_dir() else disk.NOTE_LIMIT
    return {path: disk.read_file(roots.locate(path), limit) for path in track("Reading", sorted(paths))}


def parse_markdown(files: Mapping[str, bytes]) -> dict[str, Parsed]:
    """The notes among the files, by blob id. Each step of an import needs them."""
    notes = {blob_id(data): data for path, data in files.items() if names.is_note_name(path)}
    return dict(zip(notes, parse_notes(track("Parsing", notes.values())), strict=True))


def _roots_of(source: Path) -> Roots:
    folder = source if source.is_dir() else source.parent
    checkout = find_checkout(folder)
    return Roots((checkout.top if checkout else folder) / STORE, folder, in_place=True)


def add_markdown(
    change: Change, source: Path, files: Mapping[str, bytes], parsed: Mapping[str, Parsed], parent: Note
) -> int:
    """Returns how many notes were new."""
    # A folder such as `.notes` would be hidden in the store too.
    top, folder = source.name.strip(".~#") or "imported", change.placement.folder(parent)
    below = {path: f"{top}{path.removeprefix(CARDS)}" if source.is_dir() else top for path in files}
    targets = {path: f"{folder}/{name}" for path, name in below.items()}
    if source.is_dir():
        targets[CARDS] = f"{folder}/{top}"
    mended = _with_links_mended(change.snapshot, _roots_of(source), files, parsed, targets)
    contents = {below[path]: mended[path][0] if path in mended else data for path, data in files.items()}
    fresh = _add_files(change, contents, parsed, parent)
    if number := sum(number for path, (_, number) in mended.items() if below[path] in fresh):
        notify(f"Rewrote {count(number, 'link')} in the copies.")
    return len(fresh)


def _with_links_mended(
    store: Snapshot,
    roots: Roots,
    files: Mapping[str, bytes],
    parsed: Mapping[str, Parsed],
    targets: Mapping[str, str],
) -> dict[str, tuple[bytes, int]]:
    """The notes whose links would lead elsewhere from the store, each with how many were rewritten."""
    if not any(note.links for note in parsed.values()):
        return {}
    blobs = {path: blob_id(data) for path, data in files.items()}
    contents = {blobs[path]: data for path, data in files.items()}

    def read(_: str, blob: str) -> bytes:
        return contents[blob]

    def moved(path: str) -> str:
        if CARDS in targets and path.startswith("cards/") and (path in files or roots.file(path).is_dir()):
            return targets[CARDS] + path.removeprefix(CARDS)
        return targets.get(path) or store.roots.path_of(roots.locate(path))

    with Catalog(in_place=True).knowing(parsed) as empty:
        before = Snapshot(empty, roots, read).after(blobs.items(), read)
    after = store.after(
        ((targets[path], blobs[path]) for path in files if targets[path] not in store.files), read
    )
    retargeter = Retargeter(Resolver(before), resolver_for(after), moved)
    broken = [row for row in links_where(before) if retargeter.mend(row.source, row.address)]
    led_to = filter(None, (retargeter.before.resolve(row.source, row.address) for row in broken))
    places = {store.roots.file(moved(target.path)) for target in led_to}
    if afar := sorted(str(file) for file in places if not file.is_relative_to(store.roots.root.parent)):
        notify(f"The copies link to files that are outside this project and stay there: {listing(afar)}")
    return {path: relinked(files[path], path, retargeter, {}) for path in {row.source for row in broken}}


def _add_files(
    change: Change, files: Mapping[str, bytes], parsed: Mapping[str, Parsed], parent: Note
) -> set[str]:
    """Returns the names of the notes that the store did not have."""
    snapshot, folder = change.snapshot, change.placement.folder(parent)
    earlier = _Earlier(snapshot, parent, folder)
    absent = {name: data for name, data in files.items() if f"{folder}/{name}" not in snapshot.files}
    notes = {name: data for name, data in absent.items() if names.is_note_name(name)}
    fresh = [name for name, data in notes.items() if not earlier.has(name, data, parsed.get(blob_id(data)))]
    # With no new note, an attachment that the store has has only moved along with its card.
    held = set() if fresh else set(snapshot.files.values())
    attachments = [
        name for name, data in absent.items() if not names.is_note_name(name) and blob_id(data) not in held
    ]
    for name in (*fresh, *attachments):
        change.add(Place(parent, name), files[name])
    if differing := [
        n for n, data in files.items() if n not in absent and snapshot.files[f"{folder}/{n}"] != blob_id(data)
    ]:
        notify(f"These differ from the store's copies, which were kept: {listing(differing)}")
    return set(fresh)


class _Earlier:
    """What earlier imports brought in below a card, and may have been moved or renamed since."""

    def __init__(self, snapshot: Snapshot, parent: Note, folder: str) -> None:
        self._snapshot, self._folder = snapshot, folder
        self._by_title: dict[str, list[Note]] = {}
        for card in parent.descendants():
            self._by_title.setdefault(card.title, []).append(card)
        self._bodies: dict[tuple[str, str], set[str]] = {}

    def has(self, name: str, data: bytes, parsed: Parsed | None) -> bool:
        facts = parsed.facts if parsed else read_facts(data)  # its links have been rewritten
        if facts.skipped:
            return False
        same_id = self._snapshot.tree.with_id(claimed_id(f"{self._folder}/{name}", facts))
        if same_id and same_id.path and names.is_standard_id(same_id.id):
            return True
        # Another tool's id is no proof, and an id that came from a path changes with the folders above it.
        top = name.partition("/")[0]
        bodies = self._bodies_of(Note("", name, "card", facts).title, "" if top == name else top)
        if not same_id and not bodies:
            return False
        body = open_document(data).body
        return body in bodies or bool(same_id and self._snapshot.body(same_id) == body)

    def _bodies_of(self, title: str, top: str) -> set[str]:
        """Of the cards with this title; given a `top`, only of those below a card of that title."""
        if (title, top) not in self._bodies:
            self._bodies[title, top] = {
                self._snapshot.body(card)
                for card in self._by_title.get(title, ())
                if not top or top in (above.title for above in card.ancestors())
            }
        return self._bodies[title, top]
