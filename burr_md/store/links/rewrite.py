"""Putting mended links into a note's text. Nothing but their targets changes."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from burr_md.store.links.retarget import Mended
from burr_md.store.links.spelling import spelled_path, split_url, target_span
from burr_md.store.notes.addresses import Address, address_of
from burr_md.store.notes.document import Document
from burr_md.store.notes.links import Placed, placed_links

Edits = dict[tuple[int, int], str]


class Repair(NamedTuple):
    """What is to change in one link."""

    mended: Mended | None
    fragment: str | None = None


def rewrite_links(document: Document, repair_of: Callable[[Address], Repair]) -> int:
    """Returns how many links were changed."""
    edits: Edits = {}
    relabelled, number = {}, 0
    for placed in (every := list(placed_links(document))):
        text, link = placed.markdown.text, placed.link
        address = address_of(link.kind, placed.target)
        repair = repair_of(address) if address else Repair(None)
        if not address or repair == (None, None) or not (span := target_span(text, link)):
            continue
        (start, end), new = (_wiki_edit if address.is_wiki else _url_edit)(placed, span, repair)
        edits[placed.offset + start, placed.offset + end] = _quoted(new, placed.quote)
        if link.kind == "wiki" and (start, end) != (link.start, link.end):
            relabelled[text[link.start + 2 : link.end - 2]] = new + text[end : link.end - 2]
        number += 1
    document.splice(edits | dict(_definition_labels(every, relabelled)))
    return number


def _url_edit(placed: Placed, span: tuple[int, int], repair: Repair) -> tuple[tuple[int, int], str]:
    text, (start, end) = placed.markdown.text, span
    path, rest = split_url(text[start:end])
    if repair.mended:
        path = spelled_path(repair.mended.path, path, is_bracketed=text[start - 1] in "<\"'")
    if repair.fragment is not None:
        rest = f"{rest.partition('#')[0]}#{spelled_path(repair.fragment, '', is_bracketed=False)}"
    return span, path + rest


def _wiki_edit(placed: Placed, span: tuple[int, int], repair: Repair) -> tuple[tuple[int, int], str]:
    text, link, mended = placed.markdown.text, placed.link, repair.mended
    name, mark, fragment = placed.target.partition("#")
    fragment = fragment if repair.fragment is None else repair.fragment
    label = text[span[1] : link.end - 2].removeprefix("\\").removeprefix("|")
    if mended and not mended.is_wiki:
        path = (
            spelled_path(mended.path, "", is_bracketed=False)
            + mark
            + spelled_path(fragment, "", is_bracketed=False)
        )
        shown = (label or name).replace("[", r"\[").replace("]", r"\]")
        return (link.start, link.end), f"{'!' * (link.kind == 'embed')}[{shown}]({path})"
    new = (mended.path if mended else name) + mark + fragment
    if mended and mended.needs_label and link.kind == "wiki" and not label:
        bar = r"\|" if placed.markdown.is_in_table(link.start) else "|"
        new += bar + placed.target.strip().replace("#", " > ")
    return span, new


def _quoted(text: str, quote: str | None) -> str:
    return text.replace("'", "''") if quote == "'" else text.replace('"', r"\"") if quote == '"' else text


def _definition_labels(
    every: list[Placed], relabelled: dict[str, str]
) -> Iterator[tuple[tuple[int, int], str]]:
    """Foam defines `[name]: name.md` for each `[[name]]`, so that the link works on GitHub. The two must agree."""
    for link, markdown, offset, _ in every:
        label = (
            markdown.text[link.start + 1 : link.end].partition("]:")[0] if link.kind == "definition" else ""
        )
        if (
            label in relabelled
            and markdown.text.count(f"[{label}]") == markdown.text.count(f"[[{label}]]") + 1
        ):
            yield (offset + link.start + 1, offset + link.start + 1 + len(label)), relabelled[label]
