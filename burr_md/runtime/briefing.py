"""What an agent is told when its session starts."""

from burr_md.cards.loading import CHARACTERS_PER_TOKEN, briefing
from burr_md.memory.evidence import note_use
from burr_md.recall.offering import lessons_for
from burr_md.runtime.framing import framed, lesson_line
from burr_md.settings import Settings
from burr_md.store.store import Store

_STRICT = "Before you debug a failure, search for it: burr search -"


def session_briefing(store: Store, settings: Settings, budget: int, run: str) -> str:
    """The cards, then as many lessons as fit in a third of the budget."""
    room = budget * CHARACTERS_PER_TOKEN // 3
    offers = lessons_for(store, settings.number("memory.maxRetrieved"))
    rest = [_STRICT] if settings.text("mode") == "strict" and len(_STRICT) < room else []
    while offers:
        lessons = framed("Lessons from earlier sessions.", map(lesson_line, offers))
        if len("\n\n".join([lessons, *rest])) < room:
            rest.insert(0, lessons)
            break
        offers.pop()
    for offer in offers:
        note_use(store, offer.id, "shown", run)
    spent = sum(len(part) + 2 for part in rest) // CHARACTERS_PER_TOKEN + bool(rest)
    has_cards = not store.is_home or store.refresh().tree.root.children
    return "\n\n".join([*([briefing(store, budget - spent)] if has_cards else []), *rest])
