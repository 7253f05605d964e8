"""One editor's session: its folders, settings and documents, passed on to the engine."""

import asyncio
import logging
import re
import signal
from collections.abc import Callable, Coroutine
from pathlib import Path
from typing import Any, NoReturn

from lsprotocol import types as lsp

from nextcall_analysis.project.discovery import BUILD_FILE_GLOBS
from nextcall_server.engine import Engine
from nextcall_server.lsp.abilities import Abilities
from nextcall_server.lsp.documents import Document
from nextcall_server.lsp.features import Features
from nextcall_server.lsp.reporting import Reporter
from nextcall_server.lsp.server import OWN_ID_PREFIX, Server
from nextcall_server.lsp.transport import Connection, Json, Received, dig
from nextcall_server.lsp.uris import file_path, is_editable, stand_in_path
from nextcall_server.models import WORKSPACE_MODEL
from nextcall_server.process import end, is_running
from nextcall_server.roots import find_root
from nextcall_server.settings import SECTION, SETTING_NAMES, SETTINGS_FILE

_EDITOR_CHECK_SECONDS = 1
_WATCHERS = [
    {"globPattern": "**/*", "kind": lsp.WatchKind.Create | lsp.WatchKind.Delete},  # For folders too.
    *(
        {"globPattern": glob, "kind": lsp.WatchKind.Change}
        for glob in ("**/*.java", *BUILD_FILE_GLOBS, f"**/{SETTINGS_FILE}", f"**/{WORKSPACE_MODEL}/*")
    ),
]


class Session:
    def __init__(self, editor: Connection, send: Callable[[Json], None] | None = None) -> None:
        self.server = server = Server(send or editor.send, editor.waiting)
        self.reporter = Reporter(server)
        self.engine = Engine(self.reporter)
        self.documents: dict[str, Document] = {}
        self.features = Features(server, self.engine, self.documents)
        self.encoding = "utf-16"
        self.leave: Callable[[], None] = lambda: end(0 if server.is_shut_down else 1)
        self._editor = editor
        self._abilities = Abilities()
        self._folders: list[Path] = []
        self._found_roots: list[Path] = []  # For files opened while there is no folder.
        self._initial_settings: Json = {}
        self._later_settings: Json = {}
        self._editor_sends_events = False
        self._tasks: list[asyncio.Task[None]] = []

        server.handle(lsp.INITIALIZE, self._initialize)
        server.handle(lsp.INITIALIZED, self._initialized)
        server.handle(lsp.TEXT_DOCUMENT_DID_OPEN, self._opened)
        server.handle(lsp.TEXT_DOCUMENT_DID_CHANGE, self._changed)
        server.handle(lsp.TEXT_DOCUMENT_DID_SAVE, self._saved)
        server.handle(lsp.TEXT_DOCUMENT_DID_CLOSE, lambda params: self._close(params.text_document.uri))
        server.handle(lsp.WORKSPACE_DID_CHANGE_WATCHED_FILES, self._files_changed)
        server.handle(lsp.WORKSPACE_DID_CHANGE_WORKSPACE_FOLDERS, self._folders_changed)
        server.handle(lsp.WORKSPACE_DID_CHANGE_CONFIGURATION, self._configuration_changed)

    def run(self, started: Callable[[], None] | None = None) -> NoReturn:
        """Serve until the editor leaves. `started` takes over listening to it."""
        logging.basicConfig(format="nextcall: %(message)s")
        for number in (signal.SIGINT, signal.SIGTERM, getattr(signal, "SIGHUP", signal.SIGTERM)):
            signal.signal(number, lambda *_: end(1))
        loop = asyncio.new_event_loop()
        loop.call_soon(started or (lambda: self._editor.listen(self.receive, self.leave)))
        loop.run_forever()
        end(1)

    def receive(self, received: Received) -> None:
        method = dig(received.message, "method")
        if method == lsp.EXIT:
            self.leave()
        starting = method == lsp.INITIALIZE and not self.server.is_initialized
        self.server.receive(received.message)
        if starting and self.server.is_initialized:  # After the reply, which need not wait for the model.
            self._abilities = self.features.abilities = Abilities.of(dig(received.message, "params"))
            self._configure()

    # Start-up and settings

    def _initialize(self, params: lsp.InitializeParams) -> None:
        self.server.is_initialized = True
        self.encoding = lsp.PositionEncodingKind(self.server.workspace.position_encoding).value
        uris = [folder.uri for folder in params.workspace_folders or ()] or [self.server.workspace.root_uri or ""]
        self._folders = [path for uri in uris if (path := file_path(uri))]
        self._initial_settings = own_settings(params.initialization_options) or {}
        if params.process_id and is_running(params.process_id):  # From inside a container, it is never to be seen.
            self._keep(self._follow_editor(params.process_id))

    def _initialized(self, _: object) -> None:
        self.reporter.start(self._abilities)
        self._ask_for_settings()
        if self._abilities.registers_configuration:
            self._register(lsp.WORKSPACE_DID_CHANGE_CONFIGURATION, {"section": SECTION})
        if self._abilities.watches_files:
            self._register(lsp.WORKSPACE_DID_CHANGE_WATCHED_FILES, {"watchers": _WATCHERS}, self._watching)
        self._keep(self.engine.poll(sources=lambda: bool(self._found_roots) or not self._editor_sends_events))

    def _register(self, method: str, options: Json, done: Callable[[Any], None] = lambda _: None) -> None:
        registration = {"id": OWN_ID_PREFIX + method, "method": method, "registerOptions": options}
        self.server.requests.ask(lsp.CLIENT_REGISTER_CAPABILITY, {"registrations": [registration]}, done)

    def _watching(self, _: object) -> None:
        self._editor_sends_events = True

    def _ask_for_settings(self) -> None:
        def answered(sections: object) -> None:
            if isinstance(sections, list) and sections:
                self._set_later_settings(sections[0] if isinstance(sections[0], dict) else {})

        if self._abilities.configuration:
            self.server.requests.ask(lsp.WORKSPACE_CONFIGURATION, {"items": [{"section": SECTION}]}, answered)

    def _configuration_changed(self, params: lsp.DidChangeConfigurationParams) -> None:
        pushed = own_settings(params.settings, shared=True)
        if pushed is None:
            self._ask_for_settings()
        else:
            self._set_later_settings(pushed)

    def _set_later_settings(self, settings: Json) -> None:
        self._later_settings = {name: value for name, value in settings.items() if value is not None}
        self._configure()

    def _folders_changed(self, params: lsp.DidChangeWorkspaceFoldersParams) -> None:
        removed = {file_path(folder.uri) for folder in params.event.removed}
        added = [path for folder in params.event.added if (path := file_path(folder.uri))]
        self._folders = [folder for folder in self._folders if folder not in removed] + added
        self._configure()

    def _configure(self) -> None:
        roots = list(dict.fromkeys(self._folders or self._found_roots))
        self.engine.configure(roots, self._initial_settings | self._later_settings)

    async def _follow_editor(self, process_id: int) -> None:
        """An editor that crashes may leave our input open, in the hands of one of its children."""
        while is_running(process_id):
            await asyncio.sleep(_EDITOR_CHECK_SECONDS)
        self.leave()

    def _keep(self, work: Coroutine[None, None, None]) -> None:
        self._tasks.append(asyncio.create_task(work))

    # Documents and files

    def _opened(self, params: lsp.DidOpenTextDocumentParams) -> None:
        item = params.text_document
        self._close(item.uri)
        if not (item.uri.lower().endswith(".java") or "java" in re.split(r"\W", str(item.language_id).lower())):
            return
        path = file_path(item.uri, self._folders)
        document = self.documents[item.uri] = Document(path or stand_in_path(item.uri), item.text, self.encoding)
        is_lone = path and not self._folders and not any(map(path.is_relative_to, self._found_roots))
        if is_lone and (root := find_root(document.path, document.source)):
            self._found_roots.append(root)
            self._configure()
        self._pass_on(item.uri, document)

    def _changed(self, params: lsp.DidChangeTextDocumentParams) -> None:
        if document := self.documents.get(params.text_document.uri):
            for change in params.content_changes:
                if isinstance(change, lsp.TextDocumentContentChangePartial):
                    document.edit(change.range, change.text)
                else:
                    document.replace(change.text)
            self._pass_on(params.text_document.uri, document)

    def _pass_on(self, uri: str, document: Document) -> None:
        if is_editable(uri):
            self.engine.edit(document.path, document.source, document.last_edit)

    def _close(self, uri: str) -> None:
        if document := self.documents.pop(uri, None):
            self.engine.close(document.path)

    def _saved(self, params: lsp.DidSaveTextDocumentParams) -> None:
        self._touch([params.text_document.uri])

    def _files_changed(self, params: lsp.DidChangeWatchedFilesParams) -> None:
        self._touch([change.uri for change in params.changes])

    def _touch(self, uris: list[str]) -> None:
        self.engine.files_changed(filter(None, (file_path(uri, self.engine.roots) for uri in uris)))


def own_settings(settings: object, shared: bool = False) -> Json | None:
    """Our settings, whether flat or under our name. Where the object is `shared`, other tools' keys are no mistake."""
    if not isinstance(settings, dict):
        return None
    section = settings.get(SECTION, dig(settings, "settings", SECTION))
    flat = {name: value for name, value in settings.items() if name in SETTING_NAMES or not shared}
    if isinstance(section, dict):
        return {name: value for name, value in flat.items() if name not in (SECTION, "settings")} | section
    return flat or None
