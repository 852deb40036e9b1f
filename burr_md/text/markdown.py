"""What Markdown means, as pulldown-cmark reads it: CommonMark, with tables, footnotes, tasks and wiki links.

Offsets count characters of the text that was given.
"""

import re
from bisect import bisect, bisect_left
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache, cached_property
from typing import Any, Literal, NamedTuple

LinkKind = Literal["link", "image", "wiki", "embed", "definition", "html"]

# Tags and `%%` comments are not Markdown, but conventions of Obsidian and its like that apply to the prose in it.
_TAG = r"#(?<!\S#)([^\s!-,.:-@\[-^`{-~\u2000-\u206f\u3000-\u3003\uff01-\uff0f\uff1a-\uff1f]+)"
# MkDocs indents the content of a block such as `!!! note` or `=== "Tab"`, which CommonMark would take for code.
_BLOCK_OPENER = r"""(?m)^([ \t]*+)(?:(?:!!!|\?\?\?)(?: (?=\w)|\+(?= \w))|=== (?=")|===[!+](?= "))( ?)"""
_ATTRIBUTE = r"""(?i)\s(?:src|href|poster)\s*=\s*(["'])([^"'<>\n]*)\1"""
_MOST_CELLS = 20_000
_WORDS = ("Text", "Code", "SoftBreak", "HardBreak")
_BLOCKS = ("Paragraph", "Heading", "Item", "TableHead", "TableRow", "CodeBlock")
_UNSEEN = ("Paragraph", "Html", "InlineHtml", "SoftBreak", "HardBreak", "Emphasis", "Strong", "Link")


class Span(NamedTuple):
    start: int
    end: int


class Fence(NamedTuple):
    start: int
    end: int
    mark: str  # such as three backticks


class Heading(NamedTuple):
    start: int
    end: int
    level: int
    text: str  # without markup


class Link(NamedTuple):
    """A link by reference is not one of these: its definition is, since that is where the target is written."""

    start: int
    end: int
    kind: LinkKind
    target: str  # with Markdown's escapes resolved, but not those of a URL


class Block(NamedTuple):
    """A paragraph, a heading, a list's item, a table's row or a block of code."""

    start: int
    end: int
    text: str  # without markup, comments or the targets of links
    is_heading: bool


class ParserEvent(NamedTuple):
    """`name` is the element that starts or ends, or else the kind of text, such as `Text`, `Code` or `Html`."""

    step: Literal["start", "end", "text"]
    name: str
    value: Any
    start: int
    end: int


class Markdown:
    """One text. It is parsed at most once, and not at all if it lacks the marks of what is asked for."""

    def __init__(self, text: str, *, wiki_links: bool = True) -> None:
        self.text, self._has_wiki_links = text, wiki_links

    @cached_property
    def headings(self) -> list[Heading]:
        return list(_headings(self._visible(self.events())))

    @cached_property
    def first_heading(self) -> Heading | None:
        has_marks = "#" in self.text or "=" in self.text or "\n-" in self.text
        return next(_headings(self._visible(self.events())), None) if has_marks else None

    @cached_property
    def title(self) -> Heading | None:
        """A level-1 heading that has nothing but comments and images before it."""
        first = self.first_heading
        return first if first and first.level == 1 and first.text and self._is_preamble(first.start) else None

    @cached_property
    def blocks(self) -> list[Block]:
        """Those that have any text."""
        groups: list[tuple[str, list[ParserEvent]]] = [("", [])]
        for event in self._visible(self.events(*_BLOCKS, *_WORDS, "TableCell")):
            if event.step == "start" and event.name in _BLOCKS:
                groups.append((event.name, []))
            elif event.step != "end":
                groups[-1][1].append(event)
        texts = (" ".join("".join(each.value or " " for each in events).split()) for _, events in groups)
        return [
            Block(events[0].start, events[-1].end, text, name == "Heading")
            for (name, events), text in zip(groups, texts, strict=True)
            if text
        ]

    @cached_property
    def code(self) -> list[Span]:
        """Blocks and spans."""
        return self.spans("CodeBlock", "Code")

    @cached_property
    def fences(self) -> list[Fence]:
        blocks = self.events("CodeBlock") if "```" in self.text or "~~~" in self.text else ()
        sources = (
            (e, self.text[e.start : e.end]) for e in blocks if e.step == "start" and e.value != "Indented"
        )
        return [Fence(e.start, e.end, text[: len(text) - len(text.lstrip(text[0]))]) for e, text in sources]

    @cached_property
    def comments(self) -> list[Span]:
        html = (found for span in self._html for found in _html_comments(self.text, span))
        return sorted([*self._hidden, *html])

    @cached_property
    def links(self) -> list[Link]:
        """Code and comments hold none."""
        if "[" not in self.text and "<" not in self.text:
            return []
        defined = (
            _parser(True, not self.has_vast_tables).reference_definitions(self._source).values()
            if "]:" in self.text
            else ()
        )
        definitions = [Link(*self._span(each["span"]), "definition", each["dest"]) for each in defined]
        every = {link.start: link for link in (*_links(self.events("Link", "Image")), *definitions)}
        if (
            "]](" in self.text and self._has_wiki_links
        ):  # a citation such as `[[1]](a.md)` is an ordinary link
            every |= {
                link.start: link
                for link in Markdown(self.text, wiki_links=False).links
                if link.start in every
            }
        found = [*every.values(), *self._html_links()]
        return sorted(link for link in found if not _covers(self._hidden, link.start))

    def _html_links(self) -> Iterator[Link]:
        """The span of each is that of the attribute's value."""
        for span in self._html if "<" in self.text else ():
            for match in re.compile(_ATTRIBUTE).finditer(self.text, *span):
                if not _covers(self.comments, match.start()):
                    from html import unescape

                    yield Link(*match.span(2), "html", unescape(match[2]))

    @cached_property
    def open_tasks(self) -> list[int]:
        """Where the text of each unticked `- [ ]` item starts."""
        boxes = self.events("TaskListMarker") if "[ ]" in self.text else ()
        return [box.end for box in self._visible(boxes) if not box.value]

    @cached_property
    def has_vast_tables(self) -> bool:
        """Short rows are filled up with empty cells, so a small text can ask for millions. It is then read without."""
        cells = columns = 0
        if self.text.count("|") * self.text.count("\n") > _MOST_CELLS:
            for line in self.text.split("\n"):
                is_rule = not line.strip("|-: \t\r>")
                columns = 0 if not line.strip() else max(columns, line.count("|") if is_rule else 0)
                cells += max(0, columns - line.count("|"))
        return cells > _MOST_CELLS

    def is_in_code(self, offset: int) -> bool:
        return _covers(self.code, offset)

    def is_in_table(self, offset: int) -> bool:
        return _covers(self._tables, offset)

    @cached_property
    def _tables(self) -> list[Span]:
        return self.spans("Table")

    @cached_property
    def tags(self) -> list[str]:
        """The parser cuts prose at marks such as `_`, so a tag is read from the source, where prose starts it."""
        found = [(match.start(), match[1].rstrip("/")) for match in re.finditer(_TAG, self.text)]
        events = self.events("Text", "CodeBlock", "Link", "Image") if found else ()
        prose = [Span(e.start, e.end) for e in _outside(events, "CodeBlock", "Link", "Image")]
        shown = (tag for at, tag in found if _covers(prose, at) and not _covers(self._hidden, at))
        return list(dict.fromkeys(tag for tag in shown if tag and not tag.isdigit()))

    @cached_property
    def list_items(self) -> list[Span]:
        """Those of the outermost lists."""
        items: list[Span] = []
        for item in self.spans("Item"):
            if not items or item.start >= items[-1].end:
                items.append(item)
        return items

    @cached_property
    def _html(self) -> list[Span]:
        return self.spans("HtmlBlock", "InlineHtml")

    @cached_property
    def _hidden(self) -> list[Span]:
        """The comments between `%%` marks."""
        literal = sorted([*self.code, *self._html]) if "%%" in self.text else []
        marks = [
            match.start() for match in re.finditer("%%", self.text) if not _covers(literal, match.start())
        ]
        return [Span(start, end + 2) for start, end in zip(marks[::2], marks[1::2], strict=False)]

    def _visible(self, events: Iterable[ParserEvent]) -> Iterator[ParserEvent]:
        return (event for event in events if event.step == "end" or not _covers(self._hidden, event.start))

    def _is_preamble(self, end: int) -> bool:
        """Whether a reader sees nothing but images before `end`."""
        for event in _outside(self.events(), "Image"):
            if event.start >= end:
                break
            if event.name == "Text":
                shown = (
                    self.text[at] for at in range(event.start, event.end) if not _covers(self._hidden, at)
                )
                if not all(map(str.isspace, shown)):
                    return False
            elif event.step == "end" or event.name in _UNSEEN or _covers(self._hidden, event.start):
                continue
            elif event.name != "HtmlBlock" or _shows_text(self.text[event.start : event.end]):
                return False
        return True

    def spans(self, *names: str) -> list[Span]:
        return [Span(event.start, event.end) for event in self.events(*names) if event.step != "end"]

    def events(self, *names: str) -> Iterator[ParserEvent]:
        """All of them, or those with one of the `names`."""
        for event, span in self._parsed:
            name, value = (event, None) if isinstance(event, str) else next(iter(event.items()))
            step: Any = "text"
            if name in ("Start", "End") and value:
                step = name.lower()
                name, value = (value, None) if isinstance(value, str) else next(iter(value.items()))
            if not names or name in names:
                yield ParserEvent(step, name, value, *self._span(span))

    @cached_property
    def _parsed(self) -> Any:
        return list(_parser(self._has_wiki_links, not self.has_vast_tables).events_with_range(self._source))

    @cached_property
    def _source(self) -> str:
        """Such a block's mark is replaced by a list item's of the same length, so that offsets stay true."""
        if "!!! " not in self.text and "???" not in self.text and "===" not in self.text:
            return self.text
        return re.sub(_BLOCK_OPENER, lambda mark: f"{mark[1]}-   {'.' * len(mark[2])}", self.text)

    def _span(self, span: Mapping[str, int]) -> tuple[int, int]:
        """The parser counts bytes of UTF-8."""
        start, end, extra = span["start"], span["end"], self._continuation_bytes
        return (start - bisect_left(extra, start), end - bisect_left(extra, end)) if extra else (start, end)

    @cached_property
    def _continuation_bytes(self) -> list[int]:
        matches = () if self.text.isascii() else re.finditer(rb"[\x80-\xbf]", self.text.encode())
        return [match.start() for match in matches]


@cache
def _parser(wiki_links: bool, tables: bool) -> Any:
    import pyromark

    names = (*["TABLES"] * tables, "FOOTNOTES", "STRIKETHROUGH", "TASKLISTS", *["WIKILINKS"] * wiki_links)
    return pyromark.Markdown(
        options=pyromark.Options(sum(pyromark.Options[f"ENABLE_{name}"] for name in names))
    )


def _covers(spans: Sequence[Span], offset: int) -> bool:
    position = bisect(spans, offset, key=lambda span: span.start)
    return position > 0 and offset < spans[position - 1].end


def _html_comments(text: str, html: Span) -> Iterator[Span]:
    end = html.start
    while (start := text.find("<!--", end, html.end)) >= 0:
        close = text.find("-->", start + 2, html.end)
        end = close + 3 if close >= 0 else html.end
        yield Span(start, end)


def _outside(events: Iterable[ParserEvent], *names: str) -> Iterator[ParserEvent]:
    """The events, less those of the named elements and of all inside them."""
    end = 0
    for event in events:
        if event.step == "start" and event.name in names:
            end = max(end, event.end)
        elif event.start >= end:
            yield event


def _headings(events: Iterable[ParserEvent]) -> Iterator[Heading]:
    inside: list[ParserEvent] | None = None
    for event in events:
        if event.name != "Heading":
            if inside is not None:
                inside.append(event)
        elif event.step == "start":
            inside = []
        elif inside is not None:
            pieces = (each for each in _outside(inside, "Image") if each.name in _WORDS)
            words = "".join(each.value or " " for each in pieces).split()
            yield Heading(event.start, event.end, int(event.value[1]), " ".join(words))
            inside = None


def _links(events: Iterable[ParserEvent]) -> Iterator[Link]:
    image_end = 0  # an image's description is plain text, even where it is typed as a link
    for step, name, link, start, end in events:
        if step != "start" or start < image_end:
            continue
        image_end = end if name == "Image" else 0
        if "WikiLink" in link["link_type"]:
            # In a table the bar before a label is escaped.
            yield Link(start, end, "wiki" if name == "Link" else "embed", link["dest_url"].removesuffix("\\"))
        elif link["link_type"] in ("Inline", "Autolink", "Email"):
            scheme = "mailto:" if link["link_type"] == "Email" else ""
            yield Link(start, end, "link" if name == "Link" else "image", scheme + link["dest_url"])


def _shows_text(html: str) -> bool:
    from html.parser import HTMLParser

    pieces: list[str] = []

    class Reader(HTMLParser):
        def handle_data(self, data: str) -> None:
            pieces.append(data)

    Reader().feed(html.replace("<![", "<!"))  # older parsers raise at a marked section that they do not know
    return bool("".join(pieces).strip())


def as_heading(text: str) -> str:
    """What to type after `# ` for a heading that reads as `text`: itself, unless some of it would be markup."""
    plain = " ".join(text.split())
    title = Markdown(f"# {plain}").title
    return plain if title and title.text == plain else re.sub(r"[\\`*_\[\]<>#~&%]", r"\\\g<0>", plain)
