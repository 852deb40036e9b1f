"""What an agent is told when its session starts."""

from burr_md.cards.loading import CHARACTERS_PER_TOKEN, briefing_from
from burr_md.memory.evidence import note_use
from burr_md.recall.offering import lessons_for
from burr_md.runtime.framing import framed, lesson_line
from burr_md.settings import Settings
from burr_md.store.read.snapshot import Snapshot
from burr_md.store.store import Store, retrying

_STRICT = "Before you debug a failure, search for it: burr search -"


@retrying
def session_briefing(store: Store, settings: Settings, budget: int, run: str) -> str:
    """The cards, then as many lessons as fit in a third of the budget."""
    room = budget * CHARACTERS_PER_TOKEN // 3
    sources = store.refresh_both()
    snapshots = [snapshot for _, snapshot in sources]
    offers = lessons_for(store, sources, settings.number("memory.maxRetrieved"))
    rest = [_STRICT] if settings.text("mode") == "strict" and len(_STRICT) < room else []
    while offers:
        lessons = framed("Lessons from earlier sessions.", map(lesson_line, offers))
        if len("\n\n".join([lessons, *rest]).encode()) < room:
            rest.insert(0, lessons)
            break
        offers.pop()
    for offer in offers:
        note_use(store, offer.id, "shown", run)
    spent = sum(len(part.encode()) + 2 for part in rest) // CHARACTERS_PER_TOKEN + bool(rest)
    has_cards = not store.is_home or snapshots[0].tree.root.children
    return "\n\n".join([*([_cards(store, snapshots, budget - spent)] if has_cards else []), *rest])


def _cards(store: Store, snapshots: list[Snapshot], budget: int) -> str:
    """Hosts cap a hook's text by its bytes, of which most scripts take several to a character."""
    room, asked = budget * CHARACTERS_PER_TOKEN, budget
    while (
        size := len((text := briefing_from(store, snapshots, max(1, asked))).encode())
    ) > room and asked > 1:
        asked = min(asked, len(text) // CHARACTERS_PER_TOKEN) * room // size
    return text
