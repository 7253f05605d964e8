"""JSON-RPC messages over a pair of pipes, framed as LSP frames them."""

import asyncio
import json
import logging
import os
import re
import threading
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from itertools import islice
from typing import IO, Any, NamedTuple, TypeAlias

import msgspec

Json: TypeAlias = dict[str, Any]

_HEADERS = re.compile(rb"content-length:[ \t]*(\d{1,10})[^\r\n]*\r?\n(?:[^\r\n]+\r?\n)*\r?\n", re.IGNORECASE)
_LOOKAHEAD = 64


class Received(NamedTuple):
    body: bytes
    message: Json | None  # None if the body is not a JSON object.


class Connection:
    def __init__(self, reader: IO[bytes], writer: IO[bytes]) -> None:
        self._reader = reader
        self._writer = writer
        self._inbox: deque[Received] = deque()

    def listen(self, receive: Callable[[Received], None], closed: Callable[[], None]) -> None:
        """Read in a thread, and call back on the running loop."""
        loop = asyncio.get_running_loop()

        def deliver() -> None:
            while self._inbox:
                try:
                    receive(self._inbox.popleft())
                except Exception:
                    logging.exception("Handling a message failed")

        def read() -> None:
            unread = bytearray()
            with suppress(OSError):
                while chunk := os.read(self._reader.fileno(), 1 << 18):
                    unread += chunk
                    if messages := _take_messages(unread):
                        self._inbox.extend(messages)
                        loop.call_soon_threadsafe(deliver)
            loop.call_soon_threadsafe(closed)

        threading.Thread(target=read, daemon=True).start()

    def waiting(self) -> list[Json]:
        """The next messages that have arrived but are not yet handled."""
        return [message for _, message in list(islice(self._inbox, _LOOKAHEAD)) if message]

    def send(self, message: Json) -> None:
        try:
            body = msgspec.json.encode(message)
        except UnicodeEncodeError:  # Half a surrogate pair, from the client or in a file name, must be escaped.
            body = json.dumps(message).encode()
        self.send_body(body)

    def send_body(self, body: bytes) -> None:
        with suppress(OSError):  # The reading side notices that the peer has gone.
            self._writer.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
            self._writer.flush()


def _take_messages(unread: bytearray) -> list[Received]:
    messages = []
    while (headers := _HEADERS.search(unread)) and len(unread) >= (end := headers.end() + int(headers[1])):
        body = bytes(unread[headers.end() : end])
        del unread[:end]
        try:
            message = json.loads(body.decode(errors="replace"))
        except (ValueError, RecursionError):
            message = None
        messages.append(Received(body, message if isinstance(message, dict) else None))
    return messages


def reply(request_id: object, result: object) -> Json:
    return {"jsonrpc": "2.0", "id": request_id, "result": result}


def error_reply(request_id: object, code: int, message: str) -> Json:
    return {"jsonrpc": "2.0", "id": request_id, "error": {"code": int(code), "message": message}}


def dig(value: Any, *keys: str) -> Any:
    """The value at a path of keys, or None where the JSON has another shape."""
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value
