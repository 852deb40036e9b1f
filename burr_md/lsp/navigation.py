"""Going to a link's target, looking at it, finding what links to a note, and finding a note by name."""

from lsprotocol import types

from burr_md.lsp.candidates import notes_matching
from burr_md.lsp.text import Mention, NoteText
from burr_md.lsp.workspace import OpenNote, Sight
from burr_md.store.links.graph import links_to
from burr_md.store.read.lookup import breadcrumb
from burr_md.store.read.tree import Note
from burr_md.text.fragments import part_named
from burr_md.text.sections import fenced
from burr_md.text.wording import one_line

_TOP = types.Range(types.Position(0, 0), types.Position(0, 0))
_HOVER_LINES, _HOVER_CHARACTERS, _SYMBOLS = 15, 1500, 200


def definition(note: OpenNote, position: types.Position) -> types.Location | None:
    if not (mention := note.text.mention_at(position)) or not (path := _target(note, mention)):
        return None
    if mention.address.fragment and (text := _text(note, path)) and (span := _part(text, mention)):
        return types.Location(_uri(note, path), text.range(span[0], span[0]))
    return types.Location(_uri(note, path), _TOP)


def hover(note: OpenNote, position: types.Position, *, is_markdown: bool) -> types.Hover | None:
    """The lines are fenced, so that a picture or some HTML in them is not loaded."""
    mention = note.text.mention_at(position)
    if not mention or not (path := _target(note, mention)) or not (text := _text(note, path)):
        return None
    start, end = _part(text, mention) or (text.body_start, len(text.text))
    lines = "\n".join(text.text[start:end].strip()[:_HOVER_CHARACTERS].splitlines()[:_HOVER_LINES])
    target = note.sight.snapshot.tree.at(path)
    shown = f"{breadcrumb(target) if target else ''}\n\n{lines}".strip()
    kind = types.MarkupKind.Markdown if is_markdown else types.MarkupKind.PlainText
    content = types.MarkupContent(kind, fenced(shown, "markdown") if is_markdown else shown)
    return types.Hover(content, note.text.range(mention.start, mention.end))


def references(note: OpenNote, position: types.Position) -> list[types.Location]:
    sight, resolver = note.sight, note.sight.resolver
    if not (subject := note_meant(note, position)):
        return []
    addresses: dict[str, set[object]] = {}
    for row, _ in links_to(resolver, [subject]):
        addresses.setdefault(row.source, set()).add(row.address)
    return [
        types.Location(sight.uri(source), text.range(each.start, each.end))
        for source, text in ((source, sight.text(source)) for source in addresses)
        for each in text.mentions
        if each.address in addresses[source]
    ]


def symbols(sight: Sight, query: str) -> list[types.SymbolInformation]:
    found = dict.fromkeys(each.note for each in notes_matching(sight.snapshot, query, _SYMBOLS))
    return [
        types.SymbolInformation(
            name=one_line(note.title),
            kind=types.SymbolKind.File,
            location=types.Location(sight.uri(note.key), _TOP),
            container_name=breadcrumb(note.parent) if note.parent and note.parent.id else None,
        )
        for note in found
    ]


def note_meant(note: OpenNote, position: types.Position) -> Note | None:
    """The one that the link under the cursor leads to or, away from any link, this one."""
    if not (mention := note.text.mention_at(position)):
        return note.sight.snapshot.tree.at(note.path)
    target = note.sight.resolver.resolve(note.path, mention.address)
    return note.sight.resolver.note_of(target) if target else None


def _target(note: OpenNote, mention: Mention) -> str | None:
    """A file's path. A link to a folder leads to its card's file, if that has one."""
    if not (target := note.sight.resolver.resolve(note.path, mention.address)):
        return None
    card = note.sight.resolver.note_of(target)
    return card.path if card else target.path


def _text(note: OpenNote, path: str) -> NoteText | None:
    if path == note.path:
        return note.text
    return note.sight.text(path) if note.sight.snapshot.tree.at(path) else None


def _uri(note: OpenNote, path: str) -> str:
    return note.uri if path == note.path else note.sight.uri(path)


def _part(text: NoteText, mention: Mention) -> tuple[int, int] | None:
    span = part_named(text.document.exact_body, fragment) if (fragment := mention.address.fragment) else None
    return (text.body_start + span.start, text.body_start + span.end) if span else None
