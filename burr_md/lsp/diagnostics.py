"""What `doctor` would say of one note, and the note that a broken link asks for."""

from collections.abc import Iterator

from lsprotocol import types
from lsprotocol.types import DiagnosticSeverity as Severity

from burr_md.cards.adding import add_at
from burr_md.cards.editing import add
from burr_md.lsp.text import Mention
from burr_md.lsp.workspace import OpenNote
from burr_md.store.history.edits import owner_of
from burr_md.store.layout import names
from burr_md.store.layout.names import CARDS, folder_of
from burr_md.store.links.broken import hint, is_ours_to_judge
from burr_md.store.notes.addresses import Address
from burr_md.store.notes.parsing import conflict_line, faults_of, why_unreadable
from burr_md.text.wording import quoted

CREATE = "burr.createNote"


def diagnose(note: OpenNote) -> Iterator[types.Diagnostic]:
    text, document = note.text, note.text.document

    def on_line(line: int, code: str, message: str) -> types.Diagnostic:
        return types.Diagnostic(
            text.range(*text.line_span(line - 1)), message, Severity.Error, code, source="burr"
        )

    if reason := why_unreadable(document):
        yield on_line(1, "skipped", f"burr skips this file: {reason}.")
        return
    if line := conflict_line(document.text):
        yield on_line(line, "conflict", "These are conflict markers. Keep the side that is right.")
    for fault in () if line else faults_of(document):
        yield on_line(fault.line, "frontmatter", fault.sentence)
    yield from (_broken(note, mention) for mention in _leading_nowhere(note))


def actions(note: OpenNote, asked: types.Range) -> Iterator[types.CodeAction]:
    for mention in _leading_nowhere(note):
        problem = _broken(note, mention)
        is_asked = problem.range.start.line <= asked.end.line and asked.start.line <= problem.range.end.line
        if is_asked and _path_for(note, address := mention.address):
            title = f"Create the note {quoted(address.path)}"
            command = types.Command(title, CREATE, arguments=[note.uri, address.path, address.is_wiki])
            yield types.CodeAction(title, types.CodeActionKind.QuickFix, [problem], command=command)


def create(note: OpenNote, address: Address) -> None:
    """A card with that title beside this one, if that would do for the link, and else the very file that it names."""
    store, tree = note.sight.store, note.sight.snapshot.tree
    if note.sight.resolver.resolve(note.path, address) or not (path := _path_for(note, address)):
        return
    if (
        address.is_wiki
        and (not tree.in_place or names.stem_in_place(address.path) != address.path)
        and "/" not in address.path
        and not names.is_note_name(address.path)
    ):
        add(store, address.path, parent=parent.id if (parent := owner_of(tree, note.path)[0]) else None)
    else:
        add_at(store, path)


def _leading_nowhere(note: OpenNote) -> Iterator[Mention]:
    store, resolver = note.sight.store, note.sight.resolver
    addresses = {each.address for each in note.text.mentions}
    broken = {
        a
        for a in addresses
        if not resolver.resolve(note.path, a) and is_ours_to_judge(store, resolver, note.path, a)
    }
    return (each for each in note.text.mentions if each.address in broken)


def _broken(note: OpenNote, mention: Mention) -> types.Diagnostic:
    message = (
        f"The link to {mention.typed} leads nowhere. {hint(note.sight.resolver, note.path, mention.address)}"
    )
    return types.Diagnostic(
        note.text.range(mention.start, mention.end), message, Severity.Warning, "link", source="burr"
    )


def _path_for(note: OpenNote, address: Address) -> str | None:
    """None if the link is not to a note, or not into the store."""
    resolver, typed = note.sight.resolver, address.path
    has_ending = "." in names.base_name(typed) and (names.is_attachment_name(typed) or not address.is_wiki)
    if typed.endswith("/") or (has_ending and not names.is_note_name(typed)):
        return None
    is_from_the_top = address.is_wiki and "/" in typed and not typed.startswith(".")
    start = resolver.vault_of(note.path) or CARDS if is_from_the_top else folder_of(note.path)
    path = resolver.joined(start, typed if names.is_note_name(typed) else f"{typed}.md")
    return path if names.kind_of(path) == "card" and names.is_tracked_path(path) else None
