"""A small LSP client that times a server from outside."""

import json
import os
import subprocess
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from itertools import count
from pathlib import Path
from queue import Queue
from typing import Any, Self

import psutil

_CAPABILITIES = {
    "window": {"workDoneProgress": True},
    "textDocument": {"completion": {"completionItem": {"snippetSupport": True, "labelDetailsSupport": True}}},
}
_TIMEOUT = 300


class TimedServer:
    def __init__(self, command: Sequence[str], root: Path, cache: Path) -> None:
        self.started = self._last_progress = time.perf_counter()
        self.busy: set[object] = set()
        self.peak_mb = 0.0
        self._peaks: dict[int, int] = {}  # By process.
        self._has_reported = False
        self._replies: Queue[dict[str, Any]] = Queue()
        self._ids, self._writing = count(1), threading.Lock()
        self._process = subprocess.Popen(
            command,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=os.environ | {"XDG_CACHE_HOME": str(cache)},
        )
        for work in (self._read, self._watch_indexing):
            threading.Thread(target=work, daemon=True).start()
        folder = {"uri": root.as_uri(), "name": root.name}
        start = {"processId": os.getpid(), "rootUri": root.as_uri(), "workspaceFolders": [folder]}
        self.capabilities = self.request("initialize", start | {"capabilities": _CAPABILITIES})["capabilities"]
        self.notify("initialized", {})

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for process in self._family():
            with suppress(psutil.Error):
                process.kill()
        self._process.wait()

    @property
    def is_indexing(self) -> bool:
        return bool(self.busy) or not self._has_reported

    def wait_until_indexed(self, quiet: float) -> float:
        """Seconds from the start until the last progress ended, once none has been open for `quiet` seconds."""
        while self.is_indexing or time.perf_counter() - self._last_progress < quiet:
            if self._process.poll() is not None:
                raise SystemExit("The server exited")
            time.sleep(0.02)
        return self._last_progress - self.started

    def notify(self, method: str, params: object) -> None:
        self._send({"method": method, "params": params})

    def request(self, method: str, params: object) -> Any:
        self._send({"id": next(self._ids), "method": method, "params": params})
        return self._replies.get(timeout=_TIMEOUT).get("result")

    def _send(self, message: dict[str, Any]) -> None:
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        assert self._process.stdin
        with self._writing:
            self._process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
            self._process.stdin.flush()

    def _read(self) -> None:
        output, length = self._process.stdout, 0
        assert output
        with suppress(ValueError, OSError):
            while line := output.readline():
                if line.lower().startswith(b"content-length:"):
                    length = int(line.partition(b":")[2])
                elif not line.strip():
                    self._take(json.loads(output.read(length)))

    def _take(self, message: dict[str, Any]) -> None:
        if "method" not in message:
            self._replies.put(message)
        elif "id" in message:
            self._send({"id": message["id"], "result": None})
        elif message["method"] == "$/progress":
            token, kind = message["params"]["token"], message["params"]["value"]["kind"]
            self._last_progress = time.perf_counter()
            self.busy = self.busy - {token} if kind == "end" else self.busy | {token}
            self._has_reported = True

    def _family(self) -> list[psutil.Process]:
        with suppress(psutil.Error):
            own = psutil.Process(self._process.pid)
            return [own, *own.children(recursive=True)]
        return []

    def measure_memory(self) -> None:
        """Each process that is alive counts with the most that it has held."""
        with suppress(psutil.Error):
            held = {process.pid: process.memory_info().rss for process in self._family()}
            self._peaks = {pid: max(size, self._peaks.get(pid, 0)) for pid, size in held.items()}
            self.peak_mb = max(self.peak_mb, sum(self._peaks.values()) / 2**20)

    def _watch_indexing(self) -> None:
        while self._process.poll() is None:
            if self.is_indexing:
                self.measure_memory()
            time.sleep(0.25)
