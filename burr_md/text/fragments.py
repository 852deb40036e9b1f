"""What follows the `#` of a link: how a heading is named there, and which part of a text a name means."""

import re
from collections.abc import Iterable, Iterator

from burr_md.text.markdown import Markdown, Span

_BLOCKS = ("Paragraph", "Item", "Heading", "CodeBlock", "Table", "BlockQuote", "List")


def anchor(heading: str) -> str:
    """What GitHub calls a heading in a link."""
    return re.sub(r"[^\w-]", "", heading.lower().replace(" ", "-"))


def as_fragment(heading: str) -> str:
    """What Obsidian calls a heading in a wiki link."""
    return " ".join(re.split(r"[\s#|^\[\]]+", heading)).strip()


def anchors(headings: Iterable[str]) -> Iterator[str]:
    """As `anchor`, with a number for each repeat: `setup`, `setup-1`."""
    repeats: dict[str, int] = {}
    for name in map(anchor, headings):
        unique = name
        while unique in repeats:
            repeats[name] += 1
            unique = f"{name}-{repeats[name]}"
        repeats[unique] = 0
        yield unique


def part_named(markdown: Markdown, fragment: str) -> Span | None:
    """A heading's section, or the block that Obsidian's `^mark` ends or follows."""
    return _block(markdown, fragment) if fragment.startswith("^") else _section(markdown, fragment)


def _section(markdown: Markdown, fragment: str) -> Span | None:
    """Obsidian's `Outer#Inner` means the last heading that it names."""
    wanted, headings = anchor(fragment.rpartition("#")[2]), markdown.headings
    for number, name in enumerate(anchors(each.text for each in headings)):
        if wanted in (name, anchor(as_fragment((heading := headings[number]).text))):
            following = (each.start for each in headings[number + 1 :] if each.level <= heading.level)
            return Span(heading.start, next(following, len(markdown.text)))
    return None


def _block(markdown: Markdown, mark: str) -> Span | None:
    text = markdown.text
    if not (found := re.search(rf"(?m)(?<!\S){re.escape(mark)}[ \t\r]*$", text)):
        return None
    end = len(text[: found.start()].rstrip())
    holding = [each for each in markdown.spans(*_BLOCKS) if each.start < end <= each.end]
    # A mark on a line of its own is for all of the quotation, table or list above it.
    is_apart = "\n" in text[end : found.start()]
    return Span(holding[0 if is_apart else -1].start, end) if holding else None
