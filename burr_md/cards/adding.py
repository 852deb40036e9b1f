"""Making a card."""

from burr_md.cards.checks import check_size, check_title, mention_if_archived, redacting, written
from burr_md.cards.ordering import arrange, check_position, write_orders
from burr_md.cards.properties import Properties
from burr_md.cards.titles import give_title
from burr_md.finding import Found, find_parent
from burr_md.store.history.edits import Place
from burr_md.store.layout import names
from burr_md.store.notes.document import Document, new_note
from burr_md.store.notes.facts import Facts
from burr_md.store.notes.schema import OWN_KEYS
from burr_md.store.read.tree import Note
from burr_md.store.store import Store, retrying
from burr_md.text.dates import timestamp
from burr_md.text.encoding import well_formed
from burr_md.text.wording import quoted


@retrying
def add_card(
    store: Store,
    title: str,
    parent: str | None,
    body: str,
    at: int | None,
    pin: bool,
    redact: bool,
    template: str | None,
    properties: Properties,
) -> Found:
    check_title(title)
    check_position(at)
    check_size(title, body)
    with redacting(redact, personal=False) as clean, store.change() as change:
        title, above = clean(title, ""), find_parent(store, change.tree, parent)
        card = Note(change.new_id(), None, "card", Facts(created=timestamp()))
        keys, stem = arrange([card], above, at), change.placement.free_stem(title, card.id, above)
        values: dict[str, object] = {"order": keys.pop(card, None), "pinned": pin or None}
        if not change.tree.in_place:
            values |= {"title": title, "id": card.id, "created": card.facts.created}
        document = _new_document(store, template, title, values, clean(body, ""))
        give_title(document, title, stem)
        properties.apply(document, clean)
        write_orders(change, keys)
        change.add(place := Place(above, f"{stem}.md"), document.to_bytes())
        change.commit(f"add {quoted(title)}" + (f" under {quoted(above.title)}" if above.id else ""))
        mention_if_archived(above)
        return written(store, change, change.result.tree.at(change.path(place)))


@retrying
def add_at(store: Store, path: str) -> None:
    """Make an empty card at the very path that a link names."""
    title = names.plain_name(names.without_extension(names.base_name(path)))
    with store.change(f"add {quoted(title)}") as change:
        values: dict[str, object] = {"title": title, "id": change.new_id(), "created": timestamp()}
        change.add(Place(None, path), b"" if change.tree.in_place else new_note(values, ""))


def _new_document(
    store: Store, template: str | None, title: str, values: dict[str, object], body: str
) -> Document:
    """`values` are burr's own keys. In place there may be none, and then the body may bring its own frontmatter."""
    values = {key: values[key] for key in OWN_KEYS if values.get(key) is not None}
    if template is not None:
        from burr_md.cards.card_templates import filled_template

        document = filled_template(store, template, title)
        document.append(body and f"\n{body}")
    elif "id" in values:
        return Document(new_note(values, body))
    else:
        document = Document(well_formed(body and f"{body}\n").encode())
    for key, value in values.items():
        document.set(key, value)
    return document
