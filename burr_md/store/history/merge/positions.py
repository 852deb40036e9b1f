"""Which side's `order` a merged card takes. It cannot be merged as other keys are, since it goes with the parent."""

from burr_md.store.history.merge.changes import Changes
from burr_md.store.history.merge.dispute import Dispute
from burr_md.store.history.merge.sides import Side
from burr_md.store.notes.order import rank
from burr_md.store.read.tree import Note
from burr_md.text.wording import quoted


def side_with_the_position(
    key: str, holder: str, ours: Changes, theirs: Changes
) -> tuple[Side | None, Dispute | None]:
    """For a card that ends up in the folder `holder`. No side is named if both give it the same key."""
    notes = {each.side: note for each in (ours, theirs) if (note := each.side.note(key))}
    if len({note.facts.order for note in notes.values()}) < 2:
        return None, None
    was = ours.base.note(key)
    there = [side for side in (*notes, ours.base) if (spot := side.spot(key)) and spot.holder == holder]
    rewritten = [side for side in notes if not was or notes[side].facts.order != was.facts.order]
    reordered = [each.side for each in (ours, theirs) if len(there) == 3 and each.is_reordered(key)]
    for sides in ([side for side in there if side in notes], rewritten, reordered):
        if len(sides) == 1:
            return sides[0], None
    if reordered:
        (our_earlier, our_later), (their_earlier, their_later) = (
            _neighbours(*pair) for pair in notes.items()
        )
        if our_earlier.keys() & their_later or their_earlier.keys() & our_later:
            return ours.side, Dispute(key, "position", _position(our_earlier), _position(their_earlier))
    keyed = [side for side in notes if notes[side].facts.order is not None]
    return max(keyed, key=lambda side: rank(notes[side].facts.order or 0, notes[side])), None


def _neighbours(side: Side, card: Note) -> tuple[dict[str, Note], set[str]]:
    """The siblings before a card and those after it, by key."""
    siblings = card.parent.children if card.parent else [card]
    at = siblings.index(card)
    return {side.key(each.key): each for each in siblings[:at]}, {
        side.key(each.key) for each in siblings[at:]
    }


def _position(earlier: dict[str, Note]) -> str:
    return f"after {quoted([*earlier.values()][-1].title)}" if earlier else "first"
