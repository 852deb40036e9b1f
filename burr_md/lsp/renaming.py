"""Retitling a note, and following a file that the editor renames.

Each is planned as the command would plan it, on the buffers. The plan is then handed to the editor to carry out.
"""

from collections.abc import Mapping

from lsprotocol import types

from burr_md.cards.checks import check_title
from burr_md.cards.titles import retitle
from burr_md.errors import BurrError
from burr_md.lsp.text import NoteText
from burr_md.lsp.workspace import Sight
from burr_md.store.in_place.reader import require_visible
from burr_md.store.layout import names
from burr_md.store.read.tree import Note
from burr_md.store.write.change import Change
from burr_md.store.write.plan import Plan
from burr_md.store.write.relink import keep_links
from burr_md.text.encoding import detect

Step = types.TextDocumentEdit | types.CreateFile | types.RenameFile | types.DeleteFile


def retitling(sight: Sight, note: Note, title: str) -> list[Step]:
    """The texts are edited first, under the names that the editor knows."""
    check_title(title)
    change = Change.draft(sight.snapshot)
    if title != note.title:
        retitle(change, note, title.strip())
    plan = change.plan()
    if sight.snapshot.roots.in_place:
        require_visible(sight.snapshot.roots, plan.moves.values())
    steps = _text_edits(sight, plan)
    steps += [types.RenameFile(sight.uri(old), sight.uri(new)) for old, new in plan.moves.items()]
    for path in plan.writes.keys() - plan.overwritten:
        steps += [
            types.CreateFile(sight.uri(path)),
            _edit(sight, path, NoteText("", "utf-16"), plan.writes[path]),
        ]
    return steps


def following(sight: Sight, renames: Mapping[str, str]) -> list[Step]:
    """The edits that keep the links working when these files or folders have been renamed."""

    def future(path: str) -> str:
        above = path
        while above and above not in renames:
            above = names.folder_of(above)
        return renames[above] + path[len(above) :] if above else path

    files = [*sight.snapshot.files, *(path for path in renames if sight.store.file(path).is_file())]
    moves = {path: new for path in files if (new := future(path)) != path}
    # A note that leaves the store is as good as removed, and its links are not burr's any more.
    staying = {
        old: new for old, new in moves.items() if names.is_tracked_path(new) or not sight.snapshot.blob(old)
    }
    return _text_edits(sight, keep_links(Plan(sight.snapshot, moves=staying), future, {})[0])


def as_workspace_edit(steps: list[Step], client: types.ClientCapabilities) -> types.WorkspaceEdit:
    able = client.workspace and client.workspace.workspace_edit
    edits = [step for step in steps if isinstance(step, types.TextDocumentEdit)]
    if len(edits) < len(steps) and not (able and able.resource_operations):
        raise BurrError(
            "This editor cannot rename files for a language server.", "Use `burr edit CARD --title`."
        )
    if len(edits) < len(steps) or (able and able.document_changes):
        return types.WorkspaceEdit(document_changes=steps)
    plain = {
        each.text_document.uri: [e for e in each.edits if isinstance(e, types.TextEdit)] for each in edits
    }
    return types.WorkspaceEdit(changes=plain)


def _text_edits(sight: Sight, plan: Plan) -> list[Step]:
    return [_edit(sight, old, sight.text(old), plan.writes[new]) for new, old in plan.overwritten.items()]


def _edit(sight: Sight, path: str, old: NoteText, new: bytes) -> types.TextDocumentEdit:
    version = sight.buffers[path].version if path in sight.buffers else None
    text = "\ufeff" * old.text.startswith("\ufeff") + detect(new)[0]
    return types.TextDocumentEdit(
        types.OptionalVersionedTextDocumentIdentifier(sight.uri(path), version), list(old.edits_to(text))
    )
