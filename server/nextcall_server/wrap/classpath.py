"""Ask jdtls for the jars that the build gives each module."""

import json
import os
from collections.abc import Callable
from pathlib import Path

from lsprotocol import types as lsp

from nextcall_server.lsp.server import Requests
from nextcall_server.lsp.session import Session
from nextcall_server.lsp.transport import Json, dig

_CLASSPATH_UPDATED, _PROJECTS_IMPORTED = 100, 200  # jdtls's EventType.


class JdtlsClasspath:
    def __init__(self, session: Session, send: Callable[[Json], None]) -> None:
        self.requests = Requests(send)
        self.jdtls_is_ready = False
        self._session = session
        self._asked_folders: set[Path] = set()  # By folder, as jdtls may know of modules that we do not.
        self._jars: dict[str, set[Path]] = {}  # Those that we lack, by jdtls's project.

    def notice(self, notification: Json) -> None:
        method, params = notification.get("method"), notification.get("params")
        ready = method == "language/status" and dig(params, "type") == "ServiceReady"
        changed = method == "language/eventNotification" and dig(params, "eventType") in (
            _CLASSPATH_UPDATED,
            _PROJECTS_IMPORTED,
        )
        if ready or changed:
            self.jdtls_is_ready |= ready
            self._asked_folders.clear()
            self.ask_about_open_files()

    def ask_about_open_files(self) -> None:
        for uri, document in self._session.documents.items() if self.jdtls_is_ready else ():
            if uri.startswith("file:") and document.path.parent not in self._asked_folders:
                self._asked_folders.add(document.path.parent)
                command = {"command": "java.project.getClasspaths", "arguments": [uri, json.dumps({"scope": "test"})]}
                self.requests.ask(lsp.WORKSPACE_EXECUTE_COMMAND, command, self._answered)

    def _answered(self, result: object) -> None:
        """Its class folders are left out: they are compiled from sources that we read in a newer state."""
        engine = self._session.engine
        entries = [*(dig(result, "classpaths") or ()), *(dig(result, "modulepaths") or ())]
        found = {library for module in engine.project.modules for library in module.libraries}
        found -= set().union(*self._jars.values())
        jars = {Path(entry) for entry in entries if os.path.isfile(entry)}
        self._jars[str(dig(result, "projectRoot"))] = jars - found
        engine.set_added_libraries(sorted(set().union(*self._jars.values())))
