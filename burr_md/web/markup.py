"""A note's Markdown as HTML in which nothing takes effect: no markup of its own, and no picture from elsewhere."""

import re
from collections.abc import Iterator
from contextlib import suppress

from markdown_it import MarkdownIt
from markdown_it.token import Token
from markupsafe import Markup, escape
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import get_lexer_by_name
from pygments.util import ClassNotFound

from burr_md.finding import Found
from burr_md.store.links.resolve import Resolver
from burr_md.store.notes.addresses import address_of
from burr_md.text.markdown import Markdown, anchor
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

_RENDERED, _HIGHLIGHTED = 300_000, 30_000  # characters; past these, a page would take seconds
_TASK = re.compile(r"\[([ xX])\] ")


def _highlighted(code: str, language: str, _: str) -> str:
    with suppress(ClassNotFound):
        if len(code) <= _HIGHLIGHTED:
            return highlight(code, get_lexer_by_name(language, stripnl=False), HtmlFormatter(nowrap=True))
    return ""


_MARKDOWN = MarkdownIt("js-default", {"html": False, "highlight": _highlighted})


def rendered(found: Found) -> Markup:
    body = found.snapshot.body(found.note)
    if len(body) > _RENDERED or found.note.facts.conflict:
        return Markup('<pre class="plain">{}</pre>').format(body)
    tokens = _MARKDOWN.parse(body)
    if tokens and tokens[0].tag == "h1" and _opens_with_title(body, found.note.title):
        tokens = tokens[3:]  # the page has that heading already
    for number, token in enumerate(tokens):
        if style := token.attrs.pop("style", None):  # the policy forbids inline styles
            token.attrSet("class", str(style).removeprefix("text-align:"))
        if token.type == "heading_open":
            token.attrSet("id", f"note-{anchor(tokens[number + 1].content)}")
        if token.children:
            token.children = list(_inert(token.children, found))
            if tokens[number - 2].type == "list_item_open":
                _as_task(tokens[number - 2], token.children)
    return Markup(_MARKDOWN.renderer.render(tokens, _MARKDOWN.options, {}))


def _opens_with_title(body: str, title: str) -> bool:
    return (heading := Markdown(body).title) is not None and heading.text == title


def _as_task(item: Token, inline: list[Token]) -> None:
    if inline[0].type == "text" and (box := _TASK.match(inline[0].content)):
        item.attrSet("class", "task")
        inline[0].content = inline[0].content[box.end() :]
        inline.insert(0, _html(f'<input type="checkbox" disabled{"" if box[1] == " " else " checked"}> '))


def _inert(tokens: list[Token], found: Found) -> Iterator[Token]:
    is_live = True
    for token in tokens:
        if token.type == "link_open":
            target = str(token.attrs["href"])
            address = target if re.match(r"(?i)https?://|mailto:", target) else _local(target, found)
            is_live, token.attrs["href"] = bool(address), address
            token.attrSet("rel", "noreferrer")
            yield (
                token if is_live else _html('<span class="dead" title="The store has nothing at this link">')
            )
        elif token.type == "link_close" and not is_live:
            yield _html("</span>")
        elif token.type == "image":
            source = str(token.attrs["src"])
            token.attrs["src"] = address = _local(source, found)
            shown = address.startswith("/files/") and address.rpartition(".")[2].lower() in IMAGES
            absent = f'<span class="absent">Image not loaded: {escape(token.content or source[:80])}</span>'
            yield token if shown else _html(absent)
        else:
            yield token


def _local(target: str, found: Found) -> str:
    """The address of the note or attachment that a relative link leads to, if it is in the store."""
    store, snapshot, note = found
    if (address := address_of("link", target)) is None:
        return ""
    fragment = f"#note-{anchor(address.fragment)}" if address.fragment else ""
    resolver = Resolver(snapshot)
    if not address.path or not (reached := resolver.resolve(note.key, address)):
        return "" if address.path else fragment
    if linked := resolver.note_of(reached):
        return note_url(store.name, linked.kind, linked.id) + fragment
    return url("files", store.name, reached.path) if snapshot.catalog.file(reached.path) else ""


def _html(text: str) -> Token:
    return Token("html_inline", "", 0, content=text)
