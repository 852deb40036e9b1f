"""Completing links, headings, tags and the names of fields."""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import islice
from typing import NamedTuple
from urllib.parse import unquote

from lsprotocol import types
from lsprotocol.types import CompletionItemKind as Kind

from burr_md.lsp.candidates import attachments_matching, notes_matching
from burr_md.lsp.link_style import LinkStyle
from burr_md.lsp.workspace import OpenNote
from burr_md.store.layout import names
from burr_md.store.notes.addresses import Address
from burr_md.store.notes.schema import ALIAS_KEYS, TAG_KEYS
from burr_md.store.read.lookup import breadcrumb
from burr_md.text.fragments import anchors, as_fragment
from burr_md.text.wording import count

TRIGGERS = ["[", "(", "#"]

_AT_ONCE = 40
_LINE_LOOKED_AT = 300
_OWN_KEYS = ("title", TAG_KEYS[0], ALIAS_KEYS[0], "pinned", "archived")


class Proposal(NamedTuple):
    """`text` takes the place of `back` characters before the cursor, and `ahead` after it."""

    label: str
    kind: Kind
    text: str
    back: int
    ahead: int = 0
    detail: str | None = None


def complete(note: OpenNote, position: types.Position) -> types.CompletionList:
    """The list is chosen and ordered here, so each item's filter starts with what was typed, and passes."""
    text, offset = note.text, note.text.offset(position)
    items = [
        types.CompletionItem(
            label=each.label,
            kind=each.kind,
            detail=each.detail,
            sort_text=f"{number:03}",
            filter_text=text.text[offset - each.back : offset] + each.label,
            text_edit=types.TextEdit(text.range(offset - each.back, offset + each.ahead), each.text),
        )
        for number, each in enumerate(
            islice(_Completion(note, offset, position.line).suggestions(), _AT_ONCE)
        )
    ]
    return types.CompletionList(is_incomplete=True, items=items)


class _Completion:
    def __init__(self, note: OpenNote, offset: int, line: int) -> None:
        self._note, self._offset, self._snapshot = note, offset, note.sight.snapshot
        start, end = note.text.line_span(line)
        self._before = note.text.text[max(start, offset - _LINE_LOOKED_AT) : offset]
        self._after = note.text.text[offset : min(end, offset + _LINE_LOOKED_AT)]
        # Frontmatter that is half typed does not parse, so its marks are looked for.
        above = note.text.text[:start].lstrip("\ufeff")
        self._header = (
            above
            if re.match(r"(---|\+\+\+)\s*\n", above) and not re.search(r"\n(---|\+\+\+|\.\.\.)\s*\n", above)
            else ""
        )

    def suggestions(self) -> Iterable[Proposal]:
        text, before = self._note.text, self._before
        if not self._header and text.document.exact_body.is_in_code(self._offset - text.body_start - 1):
            return ()
        if typed := re.search(r"(!?)\[\[([^\[\]|]*)$", before):
            return self._wiki(bool(typed[1]), typed[2])
        if typed := re.search(r"(!?)\[[^\[\]]*\]\((<?)([^()<>]*)$", before):
            return self._url(bool(typed[1]), bool(typed[2]), typed[3])
        if self._header:
            return self._in_frontmatter()
        if typed := re.search(r"(?<![\]!\w\\])\[(\w[^\[\]]+)$", before):
            return () if re.match(r"[^\[\]]*\][(\[]", self._after) else self._links(typed[1], "[", False)
        if (typed := re.search(r"(?<!\S)#([\w/-]*)$", before)) and before.strip() != "#":
            return self._tags(typed[1])
        return ()

    # Links.

    @cached_property
    def _style(self) -> LinkStyle:
        return LinkStyle(self._note, self._offset)

    def _wiki(self, is_embed: bool, typed: str) -> Iterator[Proposal]:
        name, has_heading, heading = typed.partition("#")
        if has_heading:
            ahead, closing = self._closing("]]", r"[^\[\]|]*(?=\||\]\])")
            for title, _ in self._headings(Address(name.strip(), "", True), heading):
                yield Proposal(title, Kind.Reference, as_fragment(title) + closing, len(heading), ahead)
        elif rest := re.match(
            r"[^\[\]#|\\]*(?=[#|\\][^\[\]]*\]\])", self._after
        ):  # its heading and label stay
            for path, label, detail in self._files(typed, with_attachments=is_embed):
                if inner := self._style.wiki(path, ""):
                    yield Proposal(label, Kind.File, inner, len(typed), rest.end(), detail)
        else:
            yield from self._links(typed, "[[", is_embed)

    def _links(self, typed: str, opening: str, is_embed: bool) -> Iterator[Proposal]:
        """Whole links. The closing brackets may be there already, as many editors type them with the opening ones."""
        style, closed = self._style, re.match(r"[^\[\]]*\]\]" if opening == "[[" else r"\]", self._after)
        ahead, is_wiki = (
            closed.end() if closed else 0,
            is_embed or bool(self._header) or style.is_wiki(opening == "[["),
        )
        for path, label, detail in self._files(typed, with_attachments=is_embed):
            inner = style.wiki(path, "" if is_embed else label) if is_wiki else None
            if inner and self._before.lstrip().startswith("|"):  # in a table
                inner = inner.replace("|", r"\|")
            if inner and opening == "[[":
                yield Proposal(label, Kind.File, f"{inner}]]", len(typed), ahead, detail)
            else:
                link = f"[[{inner}]]" if inner else style.markdown(path, label)
                yield Proposal(label, Kind.File, link, len(opening + typed), ahead, detail)

    def _url(self, is_image: bool, is_bracketed: bool, typed: str) -> Iterator[Proposal]:
        path, has_heading, heading = typed.partition("#")
        ahead, closing = self._closing(">)" if is_bracketed else ")", r"[^()<>\s]*(?=>?\))")
        if re.match(r"[a-z]+:", typed):
            return
        if has_heading:
            for title, anchor in self._headings(Address(unquote(path), "", False), heading):
                yield Proposal(title, Kind.Reference, anchor + closing, len(heading), ahead)
            return
        words = re.sub(r"^(\.{0,2}/)+", "", unquote(typed)).removesuffix(".md")
        for file, label, detail in self._files(words, with_attachments=is_image):
            if is_image and detail:  # a note
                break
            url = self._style.url(file, is_bracketed=is_bracketed or None)
            yield Proposal(label, Kind.File, url + closing, len(typed), ahead, detail)

    def _closing(self, marks: str, rest: str) -> tuple[int, str]:
        """How much of the rest of the link is replaced, and what must be added to close it."""
        closed = re.match(rest, self._after)
        return (closed.end(), "") if closed else (0, marks)

    def _files(self, typed: str, *, with_attachments: bool) -> Iterator[tuple[str, str, str | None]]:
        for path in attachments_matching(self._snapshot, typed, _AT_ONCE) if with_attachments else ():
            yield path, names.base_name(path), None
        for note, name in notes_matching(self._snapshot, typed, _AT_ONCE + 1):
            if note.path != self._note.path:
                yield note.key, name, breadcrumb(note)

    def _headings(self, address: Address, typed: str) -> Iterator[tuple[str, str]]:
        note, sight = self._note, self._note.sight
        target = sight.resolver.resolve(note.path, address)
        linked = sight.resolver.note_of(target) if target else None
        text = note.text if not address.path else sight.text(linked.path) if linked and linked.path else None
        titles = [each.text for each in text.document.exact_body.headings] if text else []
        for title, anchor in zip(titles, anchors(titles), strict=True):
            if title and (names.searchable(typed) in names.searchable(title) or typed in anchor):
                yield title, anchor

    # Tags and fields.

    def _in_frontmatter(self) -> Iterator[Proposal]:
        keys = re.findall(r"(?m)^([\w-]+)\s*[:=]", self._header + self._before)
        if typed := re.fullmatch(r"\w[\w-]*|", self._before):
            yield from self._field_names(typed[0])
        elif (
            keys
            and keys[-1].lower() in TAG_KEYS
            and (typed := re.search(r"(?<=[\s\[,#\"'])[\w/-]*$", self._before))
        ):
            yield from self._tags(typed[0])

    def _field_names(self, typed: str) -> Iterator[Proposal]:
        rows = self._snapshot.catalog.rows(
            "SELECT min(typed) FROM fields GROUP BY key ORDER BY count(*) DESC"
        )
        present = self._note.text.document.values.keys() - {typed.lower()}
        mark = "" if re.match(r"\s*[:=]", self._after) else " = " if self._header.startswith("+") else ": "
        for key in dict.fromkeys([*(row[0] for row in rows), *_OWN_KEYS]):
            if typed.lower() in key.lower() and key.lower() not in present:
                yield Proposal(key, Kind.Field, key + mark, len(typed))

    def _tags(self, typed: str) -> Iterator[Proposal]:
        query = "SELECT min(typed), count(*) FROM tags WHERE instr(tag, ?) GROUP BY tag ORDER BY 2 DESC"
        for tag, number in self._snapshot.catalog.rows(query, names.comparable(typed)):
            if self._header or " " not in tag:
                yield Proposal(tag, Kind.Keyword, tag, len(typed), detail=count(number, "note"))
