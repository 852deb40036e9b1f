"""Cards as text and as JSON."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from burr_md.cards.outlines import Outline, Page
from burr_md.cli.terminal import cells, fit, paint, safe, say, say_json
from burr_md.text.dates import age
from burr_md.text.wording import count, one_line

if TYPE_CHECKING:
    from burr_md.cards.organizing import Outcome
    from burr_md.cards.reading import Card
    from burr_md.store.read.tree import Note

PREVIEW = 200


def card_json(card: "Card") -> dict[str, object]:
    return {**vars(card), "children": [card_json(child) for child in card.children]}


def outline_json(card: Outline) -> dict[str, object]:
    return {
        "id": card.id,
        "title": card.title,
        "childCount": card.child_count,
        "hasBody": card.has_body,
        "archived": card.archived,
        "children": [outline_json(child) for child in card.children],
    }


def label(card: "Card | Note") -> str:
    return f"[{card.id}] {one_line(card.title)}"


def report(outcome: "Outcome", verb: str, as_json: bool, *, idle: str = "", tail: str = "") -> None:
    """What a command on several cards did."""
    if as_json:
        say_json({"cards": [card_json(card) for card in outcome.cards]})
    elif not outcome.changed:
        say(f"Nothing to do: {idle}.")
    else:
        named = ", ".join(map(label, outcome.cards[:3])) + (", …" if len(outcome.cards) > 3 else "")
        say(f"{verb} {count(outcome.total, 'card')}: {named}{tail}")


def tree_lines(cards: Sequence[Outline], width: int, *, ages: bool = True) -> Iterator[str]:
    stack = [(card, "  ", card is cards[-1]) for card in reversed(cards)]
    while stack:
        card, indent, last = stack.pop()
        yield _tree_line(card, indent + ("└─ " if last else "├─ "), width if ages else 0)
        indent += "    " if last else "│   "
        for row in card.body.strip("\r\n").splitlines():
            yield (paint(indent + ("│ " if card.children else "  "), "dim") + safe(row)).rstrip()
        stack += [(child, indent, child is card.children[-1]) for child in reversed(card.children)]


def _tree_line(card: Outline, branch: str, width: int) -> str:
    marks = [
        f" ({card.active_descendants})" if card.active_descendants else "",
        " +" if card.has_body else "",
        " [pinned]" if card.pinned else "",
        " [archived]" if card.archived else "",
        " [conflict]" if card.conflicted else "",
    ]
    name, tail, title = f"[{card.id}] ", "".join(marks), safe(one_line(card.title))
    when = age(card.created) if card.created and width else ""
    room = width - len(branch) - cells(name) - len(tail) - len(when) - 1
    title = fit(title, max(room, 20)) if width else title
    padding = " " * max(1, room + 1 - cells(title)) if when else ""
    return paint(branch, "dim") + paint(name, "cyan") + title + paint(tail + padding + when, "dim")


def _field_text(value: object) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key}: {_field_text(item)}" for key, item in value.items()) + "}"
    return ", ".join(map(_field_text, value)) if isinstance(value, list) else str(value or "")


def page_lines(page: Page, width: int, full: bool) -> Iterator[str]:
    card = page.outline
    yield paint(f"burr › {page.breadcrumb}" if card.id else "burr", "bold")
    facts = [
        f"[{card.id}]" if card.id else count(card.active_descendants, "active card"),
        page.kind if page.kind != "card" else "",
        f"created {card.created[:10]} ({age(card.created)})" if card.created else "",
        "pinned" if card.pinned else "",
        "archived" if card.archived else "",
        "holds conflict markers" if card.conflicted else "",
    ]
    yield paint(" · ".join(filter(None, facts)), "dim")
    if page.tags:
        yield paint("tags: ", "dim") + safe(", ".join(page.tags))
    for key, value in page.fields.items():
        yield paint(f"{key}: ", "dim") + safe(one_line(_field_text(value), 0 if full else PREVIEW))
    if card.children:
        yield ""
        yield from tree_lines(card.children, width)
    if body := page.body.strip("\r\n").rstrip():
        yield ""
        if full or len(body) <= PREVIEW:
            yield safe(body)
        else:
            yield safe(body[:PREVIEW]) + "…"
            yield paint(f"({count(len(body) - PREVIEW, 'more character')}: add --full)", "dim")
