"""Pass messages between the editor and jdtls byte for byte, apart from `initialize` and completion."""

import asyncio
import copy
import logging
import time
from dataclasses import dataclass
from typing import NoReturn

from lsprotocol import types as lsp

from nextcall_analysis.sites.site import SiteKind
from nextcall_server.lsp.features import TRIGGERS
from nextcall_server.lsp.items import OWN_DATA, ItemWriter
from nextcall_server.lsp.server import OWN_ID_PREFIX, nothing_yet
from nextcall_server.lsp.session import Session, own_settings
from nextcall_server.lsp.transport import Connection, Json, Received, dig, error_reply, reply
from nextcall_server.process import end
from nextcall_server.wrap.child import Child
from nextcall_server.wrap.classpath import JdtlsClasspath
from nextcall_server.wrap.merging import merged

# How long a list of ours waits for jdtls's. Away from a dot it has much that we lack: types, keywords, templates.
_WAIT_WHILE_STARTING, _WAIT_AFTER_DOT, _WAIT_ELSEWHERE = 0.1, 0.5, 2.0
_SECONDS_TO_CATCH_UP = 10
_SECONDS_TO_EXIT = 3


@dataclass
class _Ranking:
    """Ours, for a request that jdtls has yet to answer."""

    writer: ItemWriter
    deadline: asyncio.TimerHandle


class Relay:
    def __init__(self, editor: Connection, jdtls: Child) -> None:
        self._editor = editor
        self._jdtls = jdtls
        self._session = Session(editor, self._from_session)
        self._session.leave = self._leave
        self._classpath = JdtlsClasspath(self._session, jdtls.send)
        self._jdtls_runs = True
        self._behind_until = 0.0  # Set while it owes a list that was late.
        self._jdtls_triggers: list[str] = []
        self._unanswered: dict[int | str, str] = {}  # The method of each request that is with jdtls, by id.
        self._rankings: dict[int | str, _Ranking] = {}
        self._own_initialize_reply: Json = {}

    def run(self) -> NoReturn:
        def listen() -> None:
            self._editor.listen(self._from_editor, self._leave)
            self._jdtls.listen(self._from_jdtls, self._jdtls_ended)

        self._session.run(listen)

    def _leave(self) -> None:
        self._jdtls.hang_up()
        end(0 if self._session.server.is_shut_down else 1, _SECONDS_TO_EXIT)

    # From the editor

    def _from_editor(self, received: Received) -> None:
        message = received.message or {}
        method, request_id = message.get("method"), message.get("id")
        if not self._jdtls_runs or _is_ours_alone(message):
            self._session.receive(received)
        elif method == lsp.INITIALIZE and not self._session.server.is_initialized:
            self._initialize(message)
        elif method == lsp.TEXT_DOCUMENT_COMPLETION and request_id is not None:
            server = self._session.server
            if server.is_cancelled(message) or server.is_superseded(message):
                self._session.receive(received)  # It refuses, where jdtls might give an unranked list.
            else:
                self._complete(received.body, message)
        else:
            self._jdtls.send_body(received.body)
            if method and request_id is not None:
                self._unanswered[request_id] = method
                self._session.server.is_shut_down |= method == lsp.SHUTDOWN
            elif method and method != lsp.CANCEL_REQUEST:  # A list that comes despite its cancelling is still ranked.
                self._session.receive(received)
                if method == lsp.TEXT_DOCUMENT_DID_OPEN:
                    self._classpath.ask_about_open_files()

    def _initialize(self, request: Json) -> None:
        self._unanswered[request["id"]] = lsp.INITIALIZE
        theirs = copy.deepcopy(request)
        # jdtls would register completion only once it has started, and until then the editor would not ask us.
        if completion := dig(theirs, "params", "capabilities", "textDocument", "completion"):
            completion["dynamicRegistration"] = False
        self._jdtls.send(theirs)
        if options := dig(request, "params", "initializationOptions"):
            request["params"]["initializationOptions"] = own_settings(options, shared=True)
        self._session.receive(Received(b"", request))

    def _complete(self, body: bytes, request: Json) -> None:
        trigger = dig(request, "params", "context", "triggerCharacter")
        ours_alone = trigger in TRIGGERS and trigger not in self._jdtls_triggers
        is_behind = time.monotonic() < self._behind_until
        writer = self._rank(request) if ours_alone or is_behind else None
        if ours_alone and writer is None:
            self._editor.send(reply(request["id"], nothing_yet(request["method"])))
            return
        if is_behind and writer and _is_enough(writer) and self._send_own(request["id"], writer):
            return  # Another request would only put jdtls further behind.
        self._unanswered[request["id"]] = request["method"]
        self._jdtls.send_body(body)
        writer = writer or self._rank(request)  # While jdtls works.
        if writer and writer.completion.suggestions:
            wait = _WAIT_AFTER_DOT if _is_enough(writer) else _WAIT_ELSEWHERE
            wait = wait if self._classpath.jdtls_is_ready else _WAIT_WHILE_STARTING
            deadline = asyncio.get_running_loop().call_later(wait, self._jdtls_is_late, request["id"])
            self._rankings[request["id"]] = _Ranking(writer, deadline)

    def _rank(self, request: Json) -> ItemWriter | None:
        try:
            return self._session.features.rank(self._session.server.structure(request).params)
        except Exception:
            logging.exception("Ranking failed, so jdtls's list goes through as it is")
            return None

    def _take_ranking(self, request_id: int | str) -> ItemWriter | None:
        if ranking := self._rankings.pop(request_id, None):
            ranking.deadline.cancel()
        return ranking.writer if ranking else None

    def _from_session(self, message: Json) -> None:
        if "method" not in message and self._unanswered.get(message["id"]) == lsp.INITIALIZE:
            self._own_initialize_reply = message
        else:
            self._editor.send(message)

    # From jdtls

    def _from_jdtls(self, received: Received) -> None:
        message = received.message or {}
        if "method" in message:
            self._editor.send_body(received.body)
            self._classpath.notice(message)
        elif method := self._unanswered.pop(message.get("id", ""), None):
            if method == lsp.INITIALIZE and isinstance(dig(message, "result", "capabilities"), dict):
                self._initialized(message)
            elif not ((writer := self._take_ranking(message["id"])) and self._send_merged(message, writer)):
                self._editor.send_body(received.body)
        elif str(message.get("id")).startswith(OWN_ID_PREFIX):
            self._classpath.requests.answer(message)
        else:  # We have answered in its place.
            self._behind_until = 0.0

    def _initialized(self, message: Json) -> None:
        capabilities = message["result"]["capabilities"]
        self._session.encoding = capabilities.get("positionEncoding") or "utf-16"
        completion = capabilities["completionProvider"] = capabilities.get("completionProvider") or {}
        self._jdtls_triggers = completion.get("triggerCharacters") or []
        completion["triggerCharacters"] = list(dict.fromkeys([*self._jdtls_triggers, *TRIGGERS]))
        completion["resolveProvider"] = True
        capabilities["inlineCompletionProvider"] = {}
        self._editor.send(message)

    def _send_merged(self, message: Json, writer: ItemWriter) -> bool:
        """An error from jdtls counts as an empty list."""
        try:
            result = message.get("result") or {}
            theirs = {"items": result} if isinstance(result, list) else result
            incomplete = bool(theirs.get("isIncomplete")) or self._session.features.is_incomplete(writer)
            items = merged(theirs.get("items") or [], writer)
        except Exception:
            logging.exception("Merging failed, so jdtls's list goes through as it is")
            return False
        self._editor.send(reply(message["id"], theirs | {"isIncomplete": incomplete, "items": items}))
        return True

    def _jdtls_is_late(self, request_id: int | str) -> None:
        self._behind_until = time.monotonic() + _SECONDS_TO_CATCH_UP
        self._answer_for_jdtls(request_id)

    def _jdtls_ended(self) -> None:
        self._jdtls_runs = False
        if not self._session.server.is_shut_down:
            message = "jdtls has stopped. Completion goes on; restart the language server for the rest."
            self._session.reporter.show(message, lsp.MessageType.Error)
        for request_id in list(self._unanswered):
            self._answer_for_jdtls(request_id)

    def _answer_for_jdtls(self, request_id: int | str) -> None:
        method = self._unanswered.pop(request_id)
        if method == lsp.INITIALIZE:
            self._editor.send(self._own_initialize_reply)
        elif method == lsp.SHUTDOWN:
            self._editor.send(reply(request_id, None))
        elif not ((writer := self._take_ranking(request_id)) and self._send_own(request_id, writer)):
            self._editor.send(error_reply(request_id, lsp.LSPErrorCodes.RequestFailed, "jdtls gave no answer"))

    def _send_own(self, request_id: int | str, writer: ItemWriter) -> bool:
        return self._send_merged(reply(request_id, {"isIncomplete": True}), writer)  # The next letter asks jdtls again.


def _is_enough(writer: ItemWriter) -> bool:
    """Whether the user loses little if our list stands in for jdtls's."""
    return writer.completion.site is SiteKind.MEMBER and bool(writer.completion.suggestions)


def _is_ours_alone(message: Json) -> bool:
    """Messages too malformed to route are ours as well, to refuse."""
    method, request_id = message.get("method"), message.get("id", 0)
    if not isinstance(request_id, int | str) or not (method or "id" in message):
        return True
    if method is None:
        return str(request_id).startswith(OWN_ID_PREFIX)
    if method == lsp.COMPLETION_ITEM_RESOLVE:
        return dig(message, "params", "data", OWN_DATA) is not None
    return bool(method == lsp.TEXT_DOCUMENT_INLINE_COMPLETION)
