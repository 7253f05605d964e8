"""pygls, behind a gate that gives every request exactly one reply."""

import logging
from collections.abc import Callable
from contextvars import copy_context
from itertools import count
from typing import Any

import attrs
from lsprotocol import types as lsp
from pygls.exceptions import JsonRpcException
from pygls.lsp.server import LanguageServer
from pygls.protocol import LanguageServerProtocol

from nextcall_server.lsp.transport import Json, dig, error_reply, reply
from nextcall_server.version import VERSION

# pygls splits lines at form feeds and other characters where LSP does not, so documents and folders are ours to keep.
_NOT_FOR_PYGLS = (
    lsp.TEXT_DOCUMENT_DID_OPEN,
    lsp.TEXT_DOCUMENT_DID_CHANGE,
    lsp.TEXT_DOCUMENT_DID_CLOSE,
    lsp.WORKSPACE_DID_CHANGE_WORKSPACE_FOLDERS,
    lsp.WORKSPACE_EXECUTE_COMMAND,
)
OWN_ID_PREFIX = "nextcall-"


class Requests:
    """Our requests to a peer. Their ids cannot be mistaken for those of a wrapped server."""

    def __init__(self, send: Callable[[Json], None]) -> None:
        self._send = send
        self._awaited: dict[str, Callable[[Any], None]] = {}
        self._numbers = count(1)

    def ask(self, method: str, params: Json, answered: Callable[[Any], None]) -> None:
        """`answered` gets the result, unless the peer replies with an error."""
        request_id = f"{OWN_ID_PREFIX}{next(self._numbers)}"
        self._awaited[request_id] = answered
        self._send({"jsonrpc": "2.0", "id": request_id, "method": method, "params": params})

    def answer(self, response: Json) -> None:
        answered = self._awaited.pop(str(response.get("id")), None)
        if answered and not response.get("error"):
            answered(response.get("result"))


class _Protocol(LanguageServerProtocol):
    send: Callable[[Json], None]

    def handle_message(self, message: Any) -> None:
        """The gate has sorted it already, and pygls's own tests of its kind take a fifth of a millisecond."""
        if hasattr(message, "id"):
            copy_context().run(self._handle_request, message.id, message.method, message.params)
        else:
            copy_context().run(self._handle_notification, message.method, message.params)

    def _send_data(self, data: Any) -> None:
        """A result that is plain JSON already goes out as it is: converting a long list costs more than ranking it."""
        fields = attrs.asdict(data, recurse=False).items()
        self.send({name: self._converter.unstructure(it) if attrs.has(type(it)) else it for name, it in fields})


class Server(LanguageServer):
    """Takes decoded messages from whoever reads them, and hands its own to `send`."""

    def __init__(self, send: Callable[[Json], None], waiting: Callable[[], list[Json]]) -> None:
        super().__init__("nextcall", VERSION, protocol_cls=_Protocol)
        assert isinstance(self.protocol, _Protocol)
        self.protocol.send = self.send = send
        for method in _NOT_FOR_PYGLS:
            del self.protocol.fm.builtin_features[method]
        self.is_initialized = self.is_shut_down = False
        self._waiting = waiting
        self.requests = Requests(send)

    def handle(self, method: str, handler: Callable[[Any], object], options: object = None) -> None:
        self.feature(method, options)(lambda params: handler(params))  # pygls cannot mark a bound method.

    def tell(self, method: str, params: Json) -> None:
        self.send({"jsonrpc": "2.0", "method": method, "params": params})

    def receive(self, message: Json | None) -> None:
        if message is None:
            self.send(error_reply(None, lsp.ErrorCodes.ParseError, "A message must be one JSON object"))
        elif "method" not in message and ("result" in message or "error" in message):
            self.requests.answer(message)
        elif refusal := self._refusal(message):
            if "id" in message:
                self.send(error_reply(message["id"], *refusal))
        elif "id" in message and self.is_superseded(message):
            self.send(reply(message["id"], nothing_yet(message["method"])))
        else:
            self._dispatch(message)

    def is_cancelled(self, request: Json) -> bool:
        return any(
            later.get("method") == lsp.CANCEL_REQUEST and dig(later, "params", "id") == request["id"]
            for later in self._waiting()
        )

    def is_superseded(self, request: Json) -> bool:
        """Whether the document has been edited since, and the same thing asked again."""
        uri = dig(request, "params", "textDocument", "uri")
        later = (it.get("method") for it in self._waiting() if uri and dig(it, "params", "textDocument", "uri") == uri)
        return lsp.TEXT_DOCUMENT_DID_CHANGE in later and request["method"] in later  # In this order.

    def structure(self, message: Json) -> Any:
        """The typed form of a request or notification. Raises JsonRpcException."""
        return self.protocol.structure_message(message | {"jsonrpc": "2.0"})

    def report_server_error(self, error: Exception, source: object) -> None:
        """A fault costs its one message, and is not worth a pop-up."""
        logging.error("%s\n%s", error, dig(getattr(error, "data", None), "traceback") or "")

    def _refusal(self, message: Json) -> tuple[int, str] | None:
        method, features = message.get("method"), self.protocol.fm
        if not isinstance(method, str) or not isinstance(message.get("id", 0), int | str):
            return lsp.ErrorCodes.InvalidRequest, "A request needs a method and a number or string for its id"
        if self.is_shut_down:
            return lsp.ErrorCodes.InvalidRequest, "The server is shut down"
        if self.is_initialized and method == lsp.INITIALIZE:
            return lsp.ErrorCodes.InvalidRequest, "The server is initialized already"
        if not self.is_initialized and method != lsp.INITIALIZE:
            return lsp.ErrorCodes.ServerNotInitialized, "The first request must be `initialize`"
        if method not in features.features and method not in features.builtin_features:
            return lsp.ErrorCodes.MethodNotFound, f"Unknown method {method}"
        if ("id" in message) != (self.protocol.get_result_type(method) is not None):
            return lsp.ErrorCodes.InvalidRequest, f"{method} is a notification, or a request without an id"
        if "id" in message and self.is_cancelled(message):
            return lsp.LSPErrorCodes.RequestCancelled, "Cancelled"
        return None

    def _dispatch(self, message: Json) -> None:
        if message["method"] == lsp.SHUTDOWN:
            self.is_shut_down = True
            message = message | {"params": None}  # Some clients send an empty object.
        try:
            typed = self.structure(message)
        except JsonRpcException as error:
            if "id" in message:
                self.send(
                    error_reply(message["id"], lsp.ErrorCodes.InvalidParams, f"Invalid params: {error.__cause__}")
                )
            return
        self.protocol.handle_message(typed)


def nothing_yet(method: str) -> Json | None:
    """An empty result that the client will not hold on to."""
    return {"isIncomplete": True, "items": []} if method == lsp.TEXT_DOCUMENT_COMPLETION else None
