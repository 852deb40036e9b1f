"""A note's Markdown as a part of a page: where its links lead, and what it embeds. Nothing is loaded from elsewhere."""

import re
import time
from functools import cache
from html import escape

from markupsafe import Markup

from burr_md.finding import Found
from burr_md.store.links.resolve import Resolver
from burr_md.store.notes.addresses import address_of
from burr_md.store.read.tree import Note
from burr_md.text.fragments import anchor, part_named
from burr_md.text.markdown import Markdown
from burr_md.web.highlighter import highlighted
from burr_md.web.rendering import Html
from burr_md.web.view import note_url, url

IMAGES = {
    "png": "png",
    "jpg": "jpeg",
    "jpeg": "jpeg",
    "gif": "gif",
    "webp": "webp",
    "avif": "avif",
    "svg": "svg+xml",
}

_RENDERED = 300_000  # characters; past this, a page would take seconds
_EXTRAS = 1.0  # seconds, after which a page's code is left plain and its embedded notes are only linked to


def rendered(found: Found, text: str | None = None, *, is_plain: bool = False) -> Markup:
    """The note's body, or some `text` of it. If it `is_plain`, it embeds no other note."""
    body = found.snapshot.body(found.note) if text is None else text
    markdown = Markdown(body)
    if len(body) > _RENDERED or found.note.facts.conflict or markdown.has_vast_tables:
        return Markup('<pre class="plain">{}</pre>').format(body)
    is_titled = markdown.title is not None and markdown.title.text == found.note.title
    place = _Place(found, time.monotonic() + _EXTRAS, 0 if is_plain else _RENDERED)
    return Markup(Html(markdown, place, "note").render(without_title=is_titled))


def with_links(found: Found, value: str) -> Markup | None:
    """A field's value as it was typed, but for its links. None if it has none."""
    place, pieces, at = _Place(found, 0, 0), [], 0
    if re.fullmatch(r"https?://\S+", value):
        return Markup(escape(value).join(place.link("link", value, "")))
    for link in Markdown(value[:_RENDERED]).links:
        if link.kind in ("wiki", "link") and link.start >= at:
            label = " ".join(block.text for block in Markdown(value[link.start : link.end]).blocks)
            pieces += [
                escape(value[at : link.start]),
                escape(label).join(place.link(link.kind, link.target, "")),
            ]
            at = link.end
    return Markup("".join(pieces) + escape(value[at:])) if pieces else None


class _Place:
    """The `Surroundings` of one note. It may embed `room` characters of others, which embed none in their turn."""

    def __init__(self, found: Found, deadline: float, room: int) -> None:
        self._found, self._deadline, self._room = found, deadline, room
        self._resolver = Resolver(found.snapshot)
        self._reached = cache(self._reach)
        self._embedded, self._is_embedded = 0, not room

    def link(self, kind: str, target: str, title: str) -> tuple[str, str]:
        address = target if re.match(r"(?i)https?://|mailto:", target) else self._reached(kind, target)[0]
        if not address:
            inner = address_of(kind, target)
            if inner and self._resolver.resolve(self._found.note.key, inner):
                return (
                    f'<span class="unserved" title="{escape(inner.path)} is a file that the store does not keep">',
                    "</span>",
                )
            return '<span class="dead" title="The store has nothing at this link">', "</span>"
        hint = f' title="{escape(title)}"' if title else ""
        return f'<a href="{escape(address)}" rel="noreferrer"{hint}>', "</a>"

    def embed(self, kind: str, target: str, label: str) -> str:
        address, note, fragment = self._reached(kind, target)
        if address.startswith("/files/") and address.rpartition(".")[2].lower() in IMAGES:
            text, _, size = label.rpartition("|")  # Obsidian's way to give a width
            width = re.fullmatch(r"(\d{1,4})(x\d+)?", size.strip())
            attributes = f'alt="{escape(text)}" width="{width[1]}"' if width else f'alt="{escape(label)}"'
            return f'<img src="{escape(address)}" {attributes}>'
        if not address:
            what = "Image not loaded" if kind == "image" else "Not in the store"
            return f'<span class="absent">{what}: {escape((label if kind == "image" else "") or target[:80])}</span>'
        link = escape(note.title if note else label or target).join(self.link(kind, target, ""))
        inner = self._embedded_note(note, fragment) if note else ""
        return f'<div class="embed"><p class="facts">{link}</p>{inner}</div>' if inner else link

    def code(self, code: str, language: str) -> str:
        html = (highlighted(code, language) if time.monotonic() < self._deadline else "") or escape(code)
        button = '<button type="button" data-copy aria-label="Copy the code" aria-live="polite">Copy</button>'
        return f'<div class="block"><pre><code class="language-{escape(language)}">{html}</code></pre>{button}</div>'

    def tag(self, tag: str) -> str:
        return f'<a class="tag accent" href="{escape(url("search", tag=tag))}">#{escape(tag)}</a>'

    def _reach(self, kind: str, target: str) -> tuple[str, Note | None, str]:
        """The address of a link's target, if that is in the store; its note; and the link's fragment."""
        store, snapshot, note = self._found
        address = address_of(kind, target)
        if not address or not (reached := self._resolver.resolve(note.key, address)):
            return "", None, ""
        fragment = address.fragment and f"#note-{anchor(address.fragment.rpartition('#')[2])}"
        if not address.path and not self._is_embedded:
            return fragment, note, address.fragment
        if linked := self._resolver.note_of(reached):
            return note_url(store.name, linked.kind, linked.id) + fragment, linked, address.fragment
        return url("files", store.name, reached.path) if snapshot.catalog.file(reached.path) else "", None, ""

    def _embedded_note(self, note: Note, fragment: str) -> str:
        if self._room <= 0 or time.monotonic() > self._deadline or note.facts.conflict:
            return ""
        body = self._found.snapshot.body(note)
        self._room, self._embedded = self._room - len(body) - 1, self._embedded + 1
        if self._room < 0 or (whole := Markdown(body)).has_vast_tables:
            return ""
        part = part_named(whole, fragment) if fragment else (0, len(body))
        place = _Place(self._found._replace(note=note), self._deadline, 0)
        return (
            Html(Markdown(body[slice(*part)]), place, f"embed{self._embedded}").render(without_title=True)
            if part
            else ""
        )
