"""The requests that the server answers, and the diagnostics that it sends unasked."""

import asyncio
import logging
import os
from collections.abc import Callable
from typing import Any, TypeVar
from urllib.parse import unquote

from lsprotocol import types as lsp
from pygls.exceptions import JsonRpcException

from burr_md import __version__
from burr_md.errors import BurrError, StaleError
from burr_md.lsp import completion, diagnostics, navigation, renaming
from burr_md.lsp.protocol import Answering, Quiet
from burr_md.lsp.workspace import Buffer, OpenNote, Workspace
from burr_md.store.following import Follower
from burr_md.store.notes.addresses import Address
from burr_md.store.store import retrying

T = TypeVar("T")

_PAUSE = 0.2  # seconds between looks at the files, and after a key before its note is checked
_ANY_FILE = lsp.FileOperationRegistrationOptions(
    [lsp.FileOperationFilter(lsp.FileOperationPattern("**"), "file")]
)


def serve() -> None:
    NoteServer().run()


class NoteServer:
    def __init__(self) -> None:
        self._server = Quiet("burr", __version__, lsp.TextDocumentSyncKind.Full, protocol_cls=Answering)
        self._workspace = Workspace()
        self._published: dict[str, list[lsp.Diagnostic]] = {}
        self._is_typing = False
        self._own_renames: set[tuple[str, str]] = set()

    def run(self) -> None:
        features: list[tuple[str, Any, Callable[[Any], object]]] = [
            (lsp.INITIALIZE, None, self._initialize),
            (lsp.TEXT_DOCUMENT_DID_OPEN, None, self._opened),
            (lsp.TEXT_DOCUMENT_DID_CHANGE, None, self._changed),
            (lsp.TEXT_DOCUMENT_DID_CLOSE, None, self._closed),
            (lsp.TEXT_DOCUMENT_DID_SAVE, None, self._saved),
            (lsp.WORKSPACE_DID_CHANGE_WATCHED_FILES, None, self._saved),
            (
                lsp.TEXT_DOCUMENT_COMPLETION,
                lsp.CompletionOptions(completion.TRIGGERS),
                self._at(completion.complete),
            ),
            (lsp.TEXT_DOCUMENT_DEFINITION, None, self._at(navigation.definition)),
            (lsp.TEXT_DOCUMENT_HOVER, None, self._at(self._hover)),
            (lsp.TEXT_DOCUMENT_REFERENCES, None, self._at(navigation.references, is_whole=True)),
            (lsp.WORKSPACE_SYMBOL, None, self._symbols),
            (lsp.TEXT_DOCUMENT_CODE_ACTION, None, self._actions),
            (lsp.TEXT_DOCUMENT_PREPARE_RENAME, None, self._at(self._prepare_rename, is_whole=True)),
            (lsp.TEXT_DOCUMENT_RENAME, lsp.RenameOptions(prepare_provider=True), self._rename),
            (lsp.WORKSPACE_WILL_RENAME_FILES, _ANY_FILE, self._will_rename),
        ]
        for method, options, handler in features:
            self._server.feature(method, options)(self._guarded(handler))

        @self._server.command(diagnostics.CREATE)
        def create(uri: str, path: str, is_wiki: bool) -> None:
            self._guarded(self._create)((uri, Address(path, "", is_wiki)))

        self._server.start_io(stdout=os.fdopen(os.dup(1), "wb"))  # pygls closes what it writes to

    def _guarded(self, handler: Callable[[Any], T]) -> Callable[[Any], T]:
        """A file that changes meanwhile starts the answer afresh, and a refusal reaches the user in burr's words."""

        @retrying
        def attempt(params: Any) -> T:
            try:
                return handler(params)
            except StaleError:
                self._workspace.doubt()
                raise

        def answer(params: Any) -> T:
            try:
                return attempt(params)
            except BurrError as error:
                raise JsonRpcException(
                    str(error).replace("\n", " "), lsp.LSPErrorCodes.RequestFailed
                ) from None

        return answer

    def _at(
        self, answer: Callable[[OpenNote, lsp.Position], T], *, is_whole: bool = False
    ) -> Callable[[Any], T | None]:
        def handler(params: lsp.TextDocumentPositionParams) -> T | None:
            note = self._workspace.note(params.text_document.uri, is_whole=is_whole)
            return answer(note, params.position) if note else None

        return handler

    # Buffers and diagnostics.

    def _initialize(self, _: lsp.InitializeParams) -> None:
        encoding = self._server.workspace.position_encoding or "utf-16"
        self._workspace.encoding = str(getattr(encoding, "value", encoding))
        self._checking = asyncio.ensure_future(self._keep_checking())

    def _opened(self, params: lsp.DidOpenTextDocumentParams) -> None:
        opened = params.text_document
        self._workspace.put(opened.uri, opened.version, opened.text)
        self._check(opened.uri, even_if_same=True)

    def _changed(self, params: lsp.DidChangeTextDocumentParams) -> None:
        uri, version = params.text_document.uri, params.text_document.version
        for change in params.content_changes:
            text = change.text
            if isinstance(
                change, lsp.TextDocumentContentChangePartial
            ):  # some clients send these whatever is asked
                old = self._workspace.buffers[uri].text
                text = (
                    old.text[: old.offset(change.range.start)]
                    + text
                    + old.text[old.offset(change.range.end) :]
                )
            self._workspace.put(uri, version, text)
        self._is_typing = True

    def _closed(self, params: lsp.DidCloseTextDocumentParams) -> None:
        self._workspace.buffers.pop(uri := params.text_document.uri, None)
        if self._published.pop(uri, None) is not None:
            self._server.text_document_publish_diagnostics(lsp.PublishDiagnosticsParams(uri, []))

    def _saved(self, _: object) -> None:
        self._workspace.doubt()

    async def _keep_checking(self) -> None:
        files: list[int] = []
        checked: dict[str, Buffer] = {}
        while True:
            await asyncio.sleep(_PAUSE)
            if self._is_typing:
                self._is_typing = False
                continue
            try:
                was, earlier, checked = files, checked, dict(self._workspace.buffers)
                if (files := self._workspace.state()) != was or checked != earlier:
                    for uri in checked:
                        self._check(
                            uri, even_if_same=uri in earlier and checked[uri] != earlier[uri], is_whole=True
                        )
            except StaleError:
                files = []
            except Exception:
                logging.getLogger("burr_md").exception("The notes could not be checked.")

    def _check(self, uri: str, *, even_if_same: bool, is_whole: bool = False) -> None:
        """Nothing is ever sent about a file that is no store's note."""
        note = self._workspace.note(uri, is_whole=is_whole)
        found = list(diagnostics.diagnose(note)) if note else []
        if found != self._published.get(uri, []) or (note and even_if_same):
            self._published[uri] = found
            version = self._workspace.buffers[uri].version
            self._server.text_document_publish_diagnostics(lsp.PublishDiagnosticsParams(uri, found, version))

    # Requests.

    def _hover(self, note: OpenNote, position: lsp.Position) -> lsp.Hover | None:
        able = self._server.client_capabilities.text_document
        formats = able.hover.content_format if able and able.hover else None
        return navigation.hover(note, position, is_markdown=lsp.MarkupKind.Markdown in (formats or ()))

    def _symbols(self, params: lsp.WorkspaceSymbolParams) -> list[lsp.SymbolInformation]:
        folders = [*self._server.workspace.folders, self._server.workspace.root_uri or ""]
        return [
            each
            for sight in self._workspace.sights(folders)
            for each in navigation.symbols(sight, params.query)
        ]

    def _actions(self, params: lsp.CodeActionParams) -> list[lsp.CodeAction] | None:
        note = self._workspace.note(params.text_document.uri)
        return list(diagnostics.actions(note, params.range)) if note else None

    def _create(self, wanted: tuple[str, Address]) -> None:
        if note := self._workspace.note(wanted[0]):
            diagnostics.create(note, wanted[1])
            self._workspace.doubt()

    def _prepare_rename(self, note: OpenNote, position: lsp.Position) -> lsp.PrepareRenamePlaceholder | None:
        subject, mention = navigation.note_meant(note, position), note.text.mention_at(position)
        span = mention[:2] if mention else note.text.line_span(position.line)
        return lsp.PrepareRenamePlaceholder(note.text.range(*span), subject.title) if subject else None

    def _rename(self, params: lsp.RenameParams) -> lsp.WorkspaceEdit | None:
        note = self._workspace.note(params.text_document.uri, is_whole=True)
        if not note or not (subject := navigation.note_meant(note, params.position)):
            return None
        steps = renaming.retitling(note.sight, subject, params.new_name)
        self._own_renames = {_pair(step) for step in steps if isinstance(step, lsp.RenameFile)}
        return renaming.as_workspace_edit(steps, self._server.client_capabilities)

    def _will_rename(self, params: lsp.RenameFilesParams) -> lsp.WorkspaceEdit | None:
        """Some editors ask this about the renames of our own edit too, whose links are mended already."""
        renames: dict[Follower, dict[str, str]] = {}
        for each in params.files:
            old, new = self._workspace.place(each.old_uri), self._workspace.place(each.new_uri)
            if old and new and old[0] is new[0] and _pair(each) not in self._own_renames:
                renames.setdefault(old[0], {})[old[1]] = new[1]
            self._own_renames.discard(_pair(each))
        steps = [
            s
            for follower, paths in renames.items()
            for s in renaming.following(self._workspace.sight(follower), paths)
        ]
        return renaming.as_workspace_edit(steps, self._server.client_capabilities) if steps else None


def _pair(rename: lsp.RenameFile | lsp.FileRename) -> tuple[str, str]:
    return unquote(rename.old_uri), unquote(rename.new_uri)
