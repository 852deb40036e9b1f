from itertools import groupby

from burr_md.cards import listing
from burr_md.finding import Found
from burr_md.text.wording import one_line
from burr_md.web.markup import rendered
from burr_md.web.view import View, Visit

_TAGS, _TASKS = 500, 200


def tags(visit: Visit) -> View:
    counts = list(listing.tags(visit.store).items())
    start = visit.start(len(counts), _TAGS)
    values = {"store": visit.store, "tags": counts[start : start + _TAGS], "total": len(counts)}
    return View("tags.html", {**values, "start": start, "size": _TAGS})


def tasks(visit: Visit) -> View:
    store, every = visit.store, listing.tasks(visit.store)
    start, snapshot, cards = visit.start(len(every), _TASKS), store.refresh(), []
    for card_id, own in groupby(every[start : start + _TASKS], lambda task: task.id):
        if card := snapshot.tree.with_id(card_id):
            items = "".join(f"- [ ] {one_line(task.text, 500)}\n" for task in own)
            cards.append((card, rendered(Found(store, snapshot, card), items, is_plain=True)))
    return View(
        "tasks.html", {"store": store, "cards": cards, "total": len(every), "start": start, "size": _TASKS}
    )
