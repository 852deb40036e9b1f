"""Undo and redo: choosing the change to reverse."""

from collections.abc import Collection
from dataclasses import dataclass
from itertools import islice

from burr_md.errors import BurrError
from burr_md.notices import notify
from burr_md.store.history.entry import Entry, Kind, with_standing
from burr_md.store.history.repository import History, no_history
from burr_md.store.history.reversal import reverse
from burr_md.store.store import Store, retrying
from burr_md.store.write.change import Change


@dataclass(frozen=True)
class Reversed:
    """What an undo or a redo reversed: its hash in `burr log`, its summary, and the notes that changed."""

    rev: str
    summary: str
    ids: tuple[str, ...]


@retrying
def undo(store: Store, rev: str | None = None, *, edit: bool = False) -> Reversed:
    """Reverse this branch's newest command not yet undone; or its newest outside edit; or the change `rev`."""
    if rev and edit:
        raise BurrError("Give a change or --edit, not both.", "`burr undo REV` reverses outside edits too.")
    with store.change() as change:
        history = writable_history(store, change)
        if rev:
            target = _named(history, rev)
        else:
            target, passed_over = _newest(store, history, "outside" if edit else "command")
        _reverse(change, history, target, "redo" if target.kind == "undo" else "undo")
    if not rev and not edit:
        if outside := passed_over.get("outside"):
            notify(
                f"A newer outside edit was left as it is ({outside.summary}). To reverse it: burr undo --edit"
            )
        if purge := passed_over.get("purge"):
            notify(
                f"That was older than a purge, which cannot be undone ({purge.summary}). To take it back: burr redo"
            )
        _mention_home(store, target.time)
    return _outcome(change, target)


@retrying
def undo_among(store: Store, tokens: Collection[str]) -> Reversed | None:
    """Reverse the newest of these changes that stands on this branch, if there is one."""
    with store.change() as change:
        history, branch, left = writable_history(store, change), store.branch(), set(tokens)
        for entry, standing in with_standing(history.entries()):
            if entry.token in left and standing and entry.branch == branch:
                _reverse(change, history, entry, "undo")
                change.commit()
                return _outcome(change, entry)
            left.discard(entry.token)
            if not left:
                break
    return None


@retrying
def redo(store: Store) -> Reversed:
    """Reverse this branch's newest undo, unless a command has been run since."""
    with store.change() as change:
        history, branch = writable_history(store, change), store.branch()
        here = (pair for pair in with_standing(history.entries()) if pair[0].branch == branch)
        entry = next(
            (e for e, standing in here if e.kind == "command" or (e.kind == "undo" and standing)), None
        )
        if entry is None or entry.kind != "undo":
            raise BurrError("There is nothing to redo.", "`burr undo REV` reverses any change in `burr log`.")
        _reverse(change, history, entry, "redo")
    return _outcome(change, entry)


def writable_history(store: Store, change: Change) -> History:
    if change.history is None:
        raise no_history(store)
    return change.history


def _reverse(change: Change, history: History, target: Entry, kind: Kind) -> None:
    change.kind, change.reverts = kind, target.token
    change.summary = f"{kind}: {_subject(target)}"
    change.spares_attachments = target.outside
    reverse(change, history, target)


def _subject(entry: Entry) -> str:
    return entry.summary.removeprefix(f"{entry.kind}: ") if entry.reverts else entry.summary


def _outcome(change: Change, target: Entry) -> Reversed:
    return Reversed(target.short_rev, _subject(target), change.entry.ids if change.entry else ())


def is_undone(history: History, target: Entry) -> bool:
    found = (standing for entry, standing in with_standing(history.entries()) if entry.rev == target.rev)
    return not next(found, False)


def _named(history: History, rev: str) -> Entry:
    target = history.entry(rev)
    if target.kind in ("start", "purge"):
        raise BurrError(
            f"{target.short_rev} ({target.summary}) cannot be undone.", "See `burr restore --help`."
        )
    if is_undone(history, target):
        raise BurrError(f"{target.short_rev} ({target.summary}) is undone already.", "See `burr log`.")
    return target


def _newest(store: Store, history: History, kind: Kind) -> tuple[Entry, dict[Kind, Entry]]:
    """The change to undo, and the newest of each other kind that was passed over on the way to it."""
    branch, elsewhere = store.branch(), None
    passed_over: dict[Kind, Entry] = {}
    for entry, standing in with_standing(history.entries()):
        if not standing or entry.branch != branch:
            elsewhere = elsewhere or (entry if standing and entry.kind == kind else None)
        elif entry.kind == kind:
            return entry, passed_over
        else:
            passed_over.setdefault(entry.kind, entry)
    remedy, switch = "`burr log` lists the changes.", passed_over.get("switch")
    if outside := passed_over.get("outside"):
        remedy = f"To reverse the newest outside edit ({outside.summary}): burr undo --edit"
    elif switch and kind == "outside":
        remedy = f"An edit found along with the switch {switch.short_rev} needs `burr restore ID --rev REV`."
    elif elsewhere:
        command = f"burr undo {elsewhere.short_rev}"
        remedy = f"The newest was on {elsewhere.branch} ({elsewhere.summary}). To reverse it here: {command}"
    _mention_home(store, "")
    noun = "outside edit" if kind == "outside" else "command"
    raise BurrError(f"There is no {noun} to undo{' on this branch' if elsewhere else ''}.", remedy)


def _mention_home(store: Store, since: str) -> None:
    """Someone who has just run `resolve` and then `undo` probably meant the home store."""
    if store.is_home:
        return
    project, newest = store.project_key(), True
    try:
        for entry, standing in islice(with_standing(History(store.home.local / "history").entries()), 300):
            if entry.time <= since:
                return
            if standing and entry.kind == "command":
                if entry.project == project:
                    command = "burr undo --global" + ("" if newest else f" {entry.short_rev}")
                    notify(
                        f"A newer command on the home store stands ({entry.summary}). To reverse it: {command}"
                    )
                    return
                newest = False
    except BurrError:
        return  # only a hint was at stake
