"""The parser's events as HTML that looks as GitHub's does, and in which nothing of a note's own takes effect."""

import re
from collections.abc import Iterator
from html import escape
from itertools import groupby
from typing import Any, Protocol

from burr_md.text.fragments import anchor, anchors
from burr_md.text.markdown import Markdown, ParserEvent
from burr_md.web.autolinks import linked_text

_ELEMENTS = {
    "Paragraph": "p",
    "Emphasis": "em",
    "Strong": "strong",
    "Strikethrough": "del",
    "Item": "li",
}
_LONE = {"SoftBreak": "\n", "HardBreak": "<br>", "Rule": "<hr>"}
# GitHub's five alerts. Obsidian's other callouts look like the first.
_ALERTS = {"tip": "good", "important": "accent", "warning": "warn", "caution": "bad"}
_CALLOUT = re.compile(r">[ \t]*\[!([\w-]{1,30})\][+-]?[ \t]*")


class Surroundings(Protocol):
    """What only the store can say. Each returns HTML."""

    def link(self, kind: str, target: str, title: str) -> tuple[str, str]: ...
    def embed(self, kind: str, target: str, label: str) -> str: ...
    def code(self, code: str, language: str) -> str: ...
    def tag(self, tag: str) -> str: ...


class Html:
    """Each id starts with `prefix`, so that none is one of the page's own."""

    def __init__(self, markdown: Markdown, around: Surroundings, prefix: str) -> None:
        self._markdown, self._around, self._prefix = markdown, around, prefix
        self._pieces: list[str] = []
        self._closings: list[str] = []
        titles = [each.text for each in markdown.headings]
        self._anchors = dict(zip((each.start for each in markdown.headings), anchors(titles), strict=True))
        self._tags, self._links_open, self._shown_from = set(markdown.tags), 0, 0
        self._alignments: list[str] = []
        self._column, self._is_head = 0, False
        self._footnotes: dict[str, int] = {}  # numbered as they are first referred to
        self._definitions: dict[str, str] = {}
        self._defining: list[tuple[str, int]] = []

    def render(self, *, without_title: bool) -> str:
        title, events = self._markdown.title if without_title else None, self._joined()
        for event in events:
            if event.step == "end":
                self._close(event)
            elif event.step == "text":
                self._pieces.append(self._text(event))
            elif event.name == "Heading" and title and event.start == title.start:
                _inside(events)  # the page has that heading already
                self._pieces.append(f'<span id="{self._id(self._anchors[event.start])}"></span>')
            elif event.name in ("Image", "CodeBlock", "HtmlBlock"):
                self._pieces.append(self._whole(event, _inside(events)))
            else:
                opening, closing = self._element(event)
                self._pieces.append(opening)
                self._closings.append(closing)
        return "".join(self._pieces) + self._footnote_list()

    def _joined(self) -> Iterator[ParserEvent]:
        """The parser cuts text at marks such as `_`, which an address or a tag may hold."""
        shown = (
            each for each in self._markdown.events() if each.step != "text" or each.end > self._shown_from
        )
        for is_text, group in groupby(shown, lambda each: each.name == "Text"):
            if is_text:
                run = list(group)
                yield run[0]._replace(value="".join(each.value for each in run), end=run[-1].end)
            else:
                yield from group

    def _element(self, event: ParserEvent) -> tuple[str, str]:
        name, value = event.name, event.value
        if name == "Link":
            self._links_open += 1
            return self._around.link(*_target(value, "wiki", "link"), value["title"])
        if name == "Heading":
            level, place = value["level"].lower(), self._id(self._anchors.get(event.start, ""))
            return f'<{level} id="{place}">', f"</{level}>"
        if name == "List":
            return ("<ul>", "</ul>") if value is None else (f'<ol start="{value}">', "</ol>")
        if name == "BlockQuote":
            return self._quotation(event), "</blockquote>"
        if name == "FootnoteDefinition":
            self._defining.append((value.casefold(), len(self._pieces)))
            return "", ""
        if name.startswith("Table"):
            return self._table_part(event)
        return f"<{_ELEMENTS[name]}>", f"</{_ELEMENTS[name]}>"

    def _close(self, event: ParserEvent) -> None:
        self._pieces.append(self._closings.pop())
        self._links_open -= event.name == "Link"
        if event.name == "FootnoteDefinition":
            label, start = self._defining.pop()
            self._definitions.setdefault(label, "".join(self._pieces[start:]))
            del self._pieces[start:]

    def _table_part(self, event: ParserEvent) -> tuple[str, str]:
        if event.name == "Table":
            self._alignments = [each.lower() for each in event.value]
            return "<table>", "</table>"
        if event.name != "TableCell":
            self._column, self._is_head = 0, event.name == "TableHead"
            return "<tr>", "</tr>"
        cell, self._column = "th" if self._is_head else "td", self._column + 1
        return f'<{cell} class="{self._alignments[self._column - 1]}">', f"</{cell}>"

    def _quotation(self, event: ParserEvent) -> str:
        """Obsidian lets a title follow the mark."""
        text = self._markdown.text
        if not (mark := _CALLOUT.match(text, event.start)):
            return "<blockquote>"
        line = text[mark.end() : mark.end() + 200].partition("\n")[0]
        title = " ".join(block.text for block in Markdown(line).blocks) if "[" not in line else ""
        self._shown_from = mark.end() + (len(line) + 1 if title or not line else 0)
        tone, heading = _ALERTS.get(mark[1].lower(), "blue"), title or mark[1].capitalize()
        return f'<blockquote class="alert {tone}"><p class="alert-title">{escape(heading)}</p>'

    def _whole(self, event: ParserEvent, inside: list[ParserEvent]) -> str:
        text = "".join(each.value or " " for each in inside if each.step == "text" and each.value is not True)
        if event.name == "Image":
            return self._around.embed(*_target(event.value, "embed", "image"), text)
        if event.name == "HtmlBlock":
            return "" if _is_comment(text) else f'<pre class="html">{escape(text)}</pre>'
        language = "" if event.value == "Indented" else event.value["Fenced"]
        return self._around.code(text, next(iter(language.split()), "").lower())

    def _text(self, event: ParserEvent) -> str:
        name, value = event.name, event.value
        if name == "Text":
            shown = re.sub(r"(?<!\S)\^[\w-]+$", "", value)  # Obsidian's mark for a block that is linked to
            place = (
                f'<span id="{self._id(anchor(value[len(shown) + 1 :]))}"></span>' if shown != value else ""
            )
            return (
                escape(shown) if self._links_open else linked_text(shown, self._tags, self._around.tag)
            ) + place
        if name == "Code":
            return f"<code>{escape(value)}</code>"
        if name == "TaskListMarker":
            return f'<input type="checkbox" disabled{" checked" * value}> '
        if name == "FootnoteReference":
            is_first = (label := value.casefold()) not in self._footnotes
            number = self._footnotes.setdefault(label, len(self._footnotes) + 1)
            place = f' id="{self._id("ref", number)}"' * is_first
            return f'<sup><a href="#{self._id("footnote", number)}"{place}>{number}</a></sup>'
        return _LONE.get(name) or ("" if _is_comment(value) else escape(value))

    def _footnote_list(self) -> str:
        items = (
            f'<li id="{self._id("footnote", number)}">{self._definitions.get(label, "")} '
            f'<a href="#{self._id("ref", number)}" aria-label="Back to the text">↩</a></li>'
            for label, number in self._footnotes.items()
        )
        return f'<ol class="footnotes">{"".join(items)}</ol>' if self._footnotes else ""

    def _id(self, name: str, number: int = 0) -> str:
        """No heading's anchor has a colon."""
        return escape(f"{self._prefix}-{name}{f':{number}' if number else ''}")


def _inside(events: Iterator[ParserEvent]) -> list[ParserEvent]:
    """Takes the events up to the end of the element that has just started."""
    found, depth = [], 1
    for event in events:
        if (depth := depth + {"start": 1, "end": -1, "text": 0}[event.step]) == 0:
            break
        found.append(event)
    return found


def _target(link: Any, if_wiki: str, otherwise: str) -> tuple[str, str]:
    if "WikiLink" in link["link_type"]:
        return if_wiki, link["dest_url"].removesuffix("\\")
    return otherwise, ("mailto:" if link["link_type"] == "Email" else "") + link["dest_url"]


def _is_comment(html: str) -> bool:
    return html.lstrip().startswith("<!--") and html.rstrip().find("-->") == len(html.rstrip()) - 3
