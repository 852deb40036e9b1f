"""Where the links of a note's file stand, in its frontmatter and in its body."""

from collections.abc import Iterator
from typing import NamedTuple

from burr_md.store.notes.document import Document
from burr_md.store.notes.headers.base import LINE
from burr_md.text.markdown import Link, Markdown


class Placed(NamedTuple):
    """A link, and the Markdown that holds it, which starts at `offset` of the file's text."""

    link: Link
    markdown: Markdown
    offset: int
    quote: str | None = None  # in frontmatter, the quotation mark around the value, or "" if it has none

    @property
    def target(self) -> str:
        return self.link.target.replace("''", "'") if self.quote == "'" else self.link.target


def placed_links(document: Document) -> Iterator[Placed]:
    yield from in_frontmatter(document)
    body = document.exact_body
    yield from (Placed(link, body, document.header_length) for link in body.links)


def in_frontmatter(document: Document) -> Iterator[Placed]:
    """Each line of a value is read as Markdown. Unquoted, `[[1, 2]]` is a list of lists and no link."""
    for start, value in document.value_sources() if "[" in document.header_text else ():
        for line in LINE.finditer(value) if "[" in value else ():
            text = line[0].lstrip(" \t-#>")
            for link in (markdown := Markdown(text)).links:
                quote = _open_quote(text[: link.start])
                if quote or link.kind != "wiki" or "," not in link.target:
                    yield Placed(link, markdown, start + line.end() - len(text), quote)


def _open_quote(before: str) -> str:
    quote = ""
    for at, character in enumerate(before):
        if quote and character == quote and before[at - 1] != "\\":
            quote = ""
        elif not quote and character in "'\"" and not before[at - 1 : at].isalnum():
            quote = character
    return quote
