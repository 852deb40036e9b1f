"""What differs between two versions of a store, by card."""

from dataclasses import dataclass
from pathlib import Path

from burr_md.errors import UnknownError
from burr_md.store.history.checkout import resolved
from burr_md.store.history.git import ask_checkout
from burr_md.store.history.merge.changes import Changes, What
from burr_md.store.history.merge.sides import TOP, Side
from burr_md.store.layout import names
from burr_md.store.layout.location import Checkout
from burr_md.store.read.snapshot import Snapshot
from burr_md.store.read.tree import Note
from burr_md.store.store import Store, retrying
from burr_md.teams.commits import Commits, require_checkout
from burr_md.text.differences import Passage, changed_passages


@dataclass(frozen=True)
class CardChange:
    """What became of one note. The parents are titles, with "" for the top level and None for no card."""

    id: str
    title: str
    what: tuple[What, ...]
    kind: str
    path: Path
    parent: str | None
    old_parent: str | None
    old_title: str | None
    below: int  # how many cards went with it when it moved
    passages: tuple[Passage, ...]


@dataclass(frozen=True)
class Review:
    """`files` are the attachments and settings, each with what became of it. What only followed is counted."""

    changes: tuple[CardChange, ...]
    files: tuple[tuple[Path, What], ...]
    links_rewritten: int
    files_renamed: int


@retrying
def review(store: Store, revisions: str | None = None) -> Review:
    """Compare `BASE..HEAD`, or `BASE...HEAD` from where they parted, or `BASE` (by default HEAD) with the files."""
    revs = _commits_named(require_checkout(store), revisions)
    commits = Commits(store, store.refresh())
    before, after, *_ = commits.snapshots([commits.listing(rev) for rev in revs])
    return compare(before, after)


def compare(before: Snapshot, after: Snapshot) -> Review:
    changes = Changes(base := Side(before, before), side := Side(before, after))
    cards, files, links, renamed = [], [], 0, 0
    for key in [*side.touched(), *_bare_folders(changes)]:
        old, new = changes.versions(key)
        if what := changes.of(key):
            cards.append(_card_change(changes, key, what))
        elif old and new:
            renamed += old.path is not None and old.stem != new.stem
        elif (deed := changes.of_file(key)) and not key.endswith(names.KEEP):
            files.append((after.roots.file(side.path(key) or base.path(key) or ""), deed))
        links += changes.texts(key).links if old and new else 0
    # A parent's file sorts before its folder, so the order is that of the tree.
    return Review(tuple(sorted(cards, key=lambda card: str(card.path))), tuple(sorted(files)), links, renamed)


def _bare_folders(changes: Changes) -> list[str]:
    """Those that are cards on both sides. One that comes or goes does so with a note, which is listed."""
    pairs = ((key, *changes.versions(key)) for key in changes.side.folders() if key != TOP)
    return [key for key, old, new in pairs if old and new and not old.path and not new.path]


def _card_change(changes: Changes, key: str, what: list[What]) -> CardChange:
    old, new = changes.versions(key)
    note = new or old
    assert note is not None
    texts = changes.texts(key) if "edited" in what or "added" in what else None
    below = (each for each in new.descendants() if each.path) if new and "moved" in what else ()
    return CardChange(
        id=note.id,
        title=note.title,
        what=tuple(what),
        kind=note.kind,
        path=changes.side.snapshot.roots.file(note.key),
        parent=_parent_title(new),
        old_parent=_parent_title(old),
        old_title=old.title if old else None,
        below=sum(changes.base.path(changes.side.key(each.key)) is not None for each in below),
        passages=tuple(changed_passages(texts.old, texts.new)) if texts else (),
    )


def _parent_title(note: Note | None) -> str | None:
    if note is None or note.parent is None:
        return None
    return note.parent.title if note.parent.id else ""


def _commits_named(checkout: Checkout, revisions: str | None) -> list[str]:
    if not revisions:
        return [resolved(checkout, "HEAD")]  # which is "" before the first commit
    base, dots, head = revisions.partition("..." if "..." in revisions else "..")
    commits = [_commit(checkout, name or "HEAD") for name in ([base, head] if dots else [base])]
    if dots == "..." and not (parted := ask_checkout(checkout.top, "merge-base", *commits)):
        raise UnknownError(
            f"{base or 'HEAD'} and {head or 'HEAD'} have no commit in common.",
            "In a shallow clone, run `git fetch --unshallow` first.",
        )
    return [parted, commits[1]] if dots == "..." else commits


def _commit(checkout: Checkout, name: str) -> str:
    named = "\0" not in name and resolved(checkout, name)
    if not named or not (commit := resolved(checkout, f"{named}^{{commit}}")) or commit.startswith("^"):
        raise UnknownError(
            f"The project's repository has no commit {name}.",
            "Name a branch, a tag or a hash from `git log`. For a change in `burr log`, use `burr diff`.",
        )
    return commit
