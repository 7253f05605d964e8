"""Tell the editor what the engine is doing: messages, work-done progress and our status notification."""

import time
from collections import deque

from lsprotocol import types as lsp

from nextcall_server.lsp.abilities import Abilities
from nextcall_server.lsp.server import OWN_ID_PREFIX, Server
from nextcall_server.lsp.transport import Json

STATUS = "nextcall/status"
_POP_UPS_IN_A_BURST = 5
_BURST_SECONDS = 10


class Reporter:
    def __init__(self, server: Server) -> None:
        self._server = server
        self._abilities = Abilities()  # Until the client is initialized, it takes messages alone.
        self._warned: set[str] = set()
        self._warning_times: deque[float] = deque(maxlen=_POP_UPS_IN_A_BURST + 1)
        self._percent: int | None = None
        self._token = ""  # Of the progress that is open, or asked for.
        self._begun = False
        self._tokens = 0
        self._ranking: Json = {}
        self._status_sent: Json = {}

    def start(self, abilities: Abilities) -> None:
        self._abilities = abilities
        self._create_progress()  # Even if a small workspace is done already: clients wait for it.
        self._send_status()

    def warn(self, message: str) -> None:
        """Once each. Of a burst, the first few pop up, and all are in the log."""
        if message in self._warned:
            return
        self._warned.add(message)
        self._server.tell(lsp.WINDOW_LOG_MESSAGE, {"type": lsp.MessageType.Warning, "message": message})
        now = time.monotonic()
        recent = sum(now - then < _BURST_SECONDS for then in self._warning_times)
        self._warning_times.append(now)
        if recent <= _POP_UPS_IN_A_BURST:
            self.show(message if recent < _POP_UPS_IN_A_BURST else "There are more warnings in the log.")

    def show(self, message: str, level: lsp.MessageType = lsp.MessageType.Warning) -> None:
        self._server.tell(lsp.WINDOW_SHOW_MESSAGE, {"type": level, "message": f"Nextcall: {message}"})

    def log(self, message: str) -> None:
        self._server.tell(lsp.WINDOW_LOG_MESSAGE, {"type": lsp.MessageType.Info, "message": message})

    def ranking(self, model: str, device: str, mode: str) -> None:
        self._ranking = {"model": model, "device": device, "mode": mode}
        self._send_status()

    def progress(self, percent: int | None) -> None:
        if percent is not None and self._percent is not None:
            percent = max(percent, self._percent)  # The specification wants it to rise steadily.
        if percent == self._percent:
            return
        self._percent = percent
        if self._begun:
            self._report_progress()
        elif percent is not None and not self._token:
            self._create_progress()
        self._send_status()

    def _create_progress(self) -> None:
        if self._abilities.progress:
            self._tokens += 1
            self._token = f"{OWN_ID_PREFIX}indexing-{self._tokens}"
            self._server.requests.ask(
                lsp.WINDOW_WORK_DONE_PROGRESS_CREATE, {"token": self._token}, self._begin_progress
            )

    def _begin_progress(self, _: object) -> None:
        self._begun = True
        self._send_progress({"kind": "begin", "title": "Nextcall: indexing", "percentage": self._percent or 0})
        if self._percent is None:
            self._report_progress()

    def _report_progress(self) -> None:
        if self._percent is None:
            self._send_progress({"kind": "end"})
            self._token, self._begun = "", False
        else:
            self._send_progress({"kind": "report", "percentage": self._percent})

    def _send_progress(self, value: Json) -> None:
        self._server.tell(lsp.PROGRESS, {"token": self._token, "value": value})

    def _send_status(self) -> None:
        status = {"indexing": self._percent is not None, **self._ranking}
        if self._abilities.status and self._ranking and status != self._status_sent:
            self._status_sent = status
            self._server.tell(STATUS, status)
