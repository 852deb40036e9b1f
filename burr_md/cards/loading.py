"""What an agent is given of the tree at the start of a session."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from textwrap import shorten
from typing import Any

from burr_md.cards.burrow import as_burrow
from burr_md.cards.counting import active_descendants
from burr_md.cards.outlines import Outline, as_outline, in_tree_order
from burr_md.errors import BurrError
from burr_md.finding import Found
from burr_md.settings import Settings
from burr_md.store.layout.config import load_settings
from burr_md.store.read.snapshot import Snapshot
from burr_md.store.read.tree import Note
from burr_md.store.store import Store, retrying
from burr_md.text.wording import count, one_line

CHARACTERS_PER_TOKEN = 4
_SMALLEST_CARD = 90  # characters of JSON, so that a large tree is ruled out without being read


@dataclass(frozen=True)
class Loaded:
    """`full` is set in the mode "full", `outline` in the mode "index", and neither in "none"."""

    mode: str
    card_count: int
    full: dict[str, Any] | None = None
    outline: tuple[Outline, ...] | None = None


@retrying
def load(store: Store) -> Loaded:
    """The active cards, in as much detail as the settings ask for."""
    snapshot, settings = store.refresh(), load_settings(store)
    root, mode = snapshot.tree.root, _mode(store, snapshot, settings)
    if mode == "full":
        return Loaded(mode, active_descendants(root), full=as_burrow(store, snapshot, "active"))
    if mode == "index":
        top = as_outline(Found(store, snapshot, root), settings.number("indexDepth"), "active", bodies=False)
        return Loaded(mode, active_descendants(root), outline=top.children)
    return Loaded(mode, active_descendants(root))


def _mode(store: Store, snapshot: Snapshot, settings: Settings) -> str:
    if (mode := settings.text("loadMode")) != "auto":
        return mode
    room = settings.number("autoThreshold") * CHARACTERS_PER_TOKEN
    if active_descendants(snapshot.tree.root) * _SMALLEST_CARD >= room:
        return "index"
    data = json.dumps(as_burrow(store, snapshot, "active"), ensure_ascii=False, separators=(",", ":"))
    return "full" if len(data) < room else "index"


@retrying
def briefing(store: Store, budget: int) -> str:
    """Plain text within `budget` tokens: pinned cards whole, the tree breadth first, then what was left out."""
    if budget < 1:
        raise BurrError("The budget must be at least 1 token.", "Try --budget 2000.")
    return briefing_from(
        store, [each.refresh() for each in ([store] if store.is_home else store.both())], budget
    )


def briefing_from(store: Store, sources: Sequence[Snapshot], budget: int) -> str:
    """The first snapshot is `store`'s own. The others give only their pinned cards."""
    snapshot, settings = sources[0], load_settings(store)
    pinned = [(source, note) for source in sources for note in _pinned(source)]
    total, flag = active_descendants(snapshot.tree.root), " --global" if store.is_home else ""
    limit = budget * CHARACTERS_PER_TOKEN - 1
    room = limit - len(_footer(total, total, [note for _, note in pinned], flag))

    parts: list[str] = []
    left_out = []
    for source, note in pinned:
        heading = "" if parts else "Pinned (standing instructions):\n"
        text = f"{heading}- {_entry(note, source.body(note), '  ')}\n"
        if len(text) <= room:
            parts.append(text)
            room -= len(text)
        else:
            left_out.append(note)
    mode = _mode(store, snapshot, settings)
    depth = settings.number("indexDepth") if mode == "index" else 0
    heading = "\nCards:\n" if parts else "Cards:\n"
    lines = {} if mode == "none" else _breadth_first(snapshot, depth, mode == "full", room - len(heading))
    if lines:
        parts += [heading, *(lines[note] for note in in_tree_order(snapshot.tree.root, lines))]
    text = ("".join(parts) + _footer(total - len(lines), total, left_out, flag)).strip()
    # Only the footer alone can be too long.
    return text if len(text) <= limit else shorten(text, limit, placeholder="…")


def _pinned(snapshot: Snapshot) -> list[Note]:
    pinned = [
        note
        for note in snapshot.tree.where("is_marked AND kind = 'card'")
        if note.facts.pinned and not note.archived
    ]
    return in_tree_order(snapshot.tree.root, pinned)


def _breadth_first(snapshot: Snapshot, depth: int, bodies: bool, room: int) -> dict[Note, str]:
    """The text for each card that fits. Titles come first, so that one long body cannot hide the tree."""
    lines, levels = {}, {}
    queue = [(snapshot.tree.root, -1)]
    for note, level in queue:
        if note.id:
            below = active_descendants(note)
            marks = (f" ({below})" if below else "") + (" +" if note.facts.has_body else "")
            line = f"{'  ' * level}- {_entry(note, '', '')}{marks}\n"
            if len(line) > room:
                break
            lines[note], levels[note], room = line, level, room - len(line)
        if not depth or level + 1 < depth:
            queue += [(child, level + 1) for child in note.children if not child.facts.archived]
    for note, level in levels.items():
        if bodies and note.facts.has_body and not note.facts.pinned:
            whole = f"{'  ' * level}- {_entry(note, snapshot.body(note), '  ' * (level + 1))}\n"
            if len(whole) - len(lines[note]) <= room:
                room -= len(whole) - len(lines[note])
                lines[note] = whole
    return lines


def _entry(note: Note, body: str, indent: str) -> str:
    rows = body.strip("\r\n").splitlines() if body.strip() else []
    return "\n".join([f"[{note.id}] {one_line(note.title)}", *(f"{indent}{row}".rstrip() for row in rows)])


def _footer(omitted: int, total: int, pinned: list[Note], flag: str) -> str:
    missing = [f"{omitted:,} of {count(total, 'card')}"] if omitted else []
    if pinned:
        missing.append(f"{count(len(pinned), 'pinned card')} ({', '.join(note.id for note in pinned[:5])})")
    lead = f"Left out: {' and '.join(missing)}. " if missing else "" if total else "No cards yet. "
    return f"\n{lead}Read more with `burr read ID --full{flag}` (+ marks a body) or `burr search WORDS`."
