"""A scripted editor for the real server, over stdio. It shares no code with the server."""

import json
import os
import re
import subprocess
import sys
import threading
import time
from contextlib import suppress
from itertools import count

import psutil

NEXTCALL = [sys.executable, "-m", "nextcall_server"]
TIMEOUT = 60
PLAIN = {"window": {"workDoneProgress": True}, "experimental": {"nextcallStatus": True}}
RICH = PLAIN | {
    "workspace": {"didChangeWatchedFiles": {"dynamicRegistration": True}},
    "textDocument": {
        "completion": {
            "dynamicRegistration": True,
            "completionItem": {
                "snippetSupport": True,
                "labelDetailsSupport": True,
                "tagSupport": {"valueSet": [1]},
                "documentationFormat": ["markdown"],
            },
        },
        "signatureHelp": {"signatureInformation": {"parameterInformation": {"labelOffsetSupport": True}}},
    },
}
CREATED, CHANGED, DELETED = 1, 2, 3


def frame(message):
    body = message if isinstance(message, bytes) else json.dumps({"jsonrpc": "2.0", **message}).encode()
    return b"Content-Length: %d\r\n\r\n%s" % (len(body), body)


def read_frame(stream):
    """The next body, or None at the end. Anything but LSP fails."""
    if not (header := stream.readline()):
        return None
    length = int(re.fullmatch(rb"Content-Length: (\d+)\r\n", header)[1])
    assert stream.readline() == b"\r\n"
    return stream.read(length)


def write_files(root, files):
    for name, content in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return root


def position_in(text, index, encoding="utf-16"):
    *lines, last = re.split(r"\r\n|\r|\n", text[:index])
    width = {"utf-8": len(last.encode()), "utf-16": len(last.encode("utf-16-le")) // 2, "utf-32": len(last)}
    return {"line": len(lines), "character": width[encoding]}


def index_in(text, position):
    """For text whose characters are all one UTF-16 unit wide."""
    return sum(map(len, text.splitlines(keepends=True)[: position["line"]])) + position["character"]


def accept(code, item):
    """The code after the item's edits are made."""
    text = code.replace("$0", "")
    edits = [item["textEdit"], *item.get("additionalTextEdits", ())]
    for edit in sorted(edits, key=lambda edit: -index_in(text, edit["range"]["start"])):
        start, end = (index_in(text, edit["range"][edge]) for edge in ("start", "end"))
        text = text[:start] + edit["newText"] + text[end:]
    return text


def eventually(condition):
    deadline = time.monotonic() + TIMEOUT
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)
    return result


def is_gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


class Editor:
    def __init__(self, arguments=("serve", "--stdio"), env=None, cwd=None, through=()):
        environment = os.environ | {name: str(value) for name, value in (env or {}).items()}
        command = [*through, sys.executable, "-P", *NEXTCALL[1:], *arguments]
        self.process = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=environment, cwd=cwd
        )
        self.received, self.bodies = [], []
        self.answers = {}  # What to reply to the server's requests, by method.
        self.encoding = "utf-16"
        self._replies = {}
        self._ids = count(1)
        self._arrival = threading.Condition()
        self._writing = threading.Lock()
        self._ended = False
        threading.Thread(target=self._read, daemon=True).start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        with suppress(OSError):
            self.process.stdin.close()
        try:
            self.process.wait(TIMEOUT)
        finally:
            self.process.kill()

    def start(self, *roots, options=None, capabilities=RICH, wait=True, **params):
        self.root = roots[0] if roots else None
        folders = [{"uri": root.as_uri(), "name": root.name} for root in roots] or None
        options = {"device": "cpu"} | (options or {})
        usual = {"processId": None, "rootUri": None, "workspaceFolders": folders, "initializationOptions": options}
        self.capabilities = self.request("initialize", usual | {"capabilities": capabilities} | params)["capabilities"]
        self.encoding = self.capabilities.get("positionEncoding", "utf-16")
        self.notify("initialized", {})
        if wait:
            self.wait_until_indexed()
        return self

    def wait_until_indexed(self):
        self.wait_for(lambda: [it["value"]["kind"] for it in self.sent("$/progress")][-1:] == ["end"])

    def wait_for(self, condition):
        with self._arrival:
            assert self._arrival.wait_for(lambda: condition() or self._ended, TIMEOUT), "it never came"
            assert condition(), "the server ended first"
            return condition()

    def sent(self, method):
        return [message.get("params") for message in self.received if message.get("method") == method]

    def warnings(self):
        return "\n".join(params["message"] for params in self.sent("window/showMessage"))

    def write(self, data):
        with self._writing:
            self.process.stdin.write(data)
            self.process.stdin.flush()

    def notify(self, method, params):
        self.write(frame({"method": method, "params": params}))

    def ask(self, method, params):
        request_id = next(self._ids)
        self.write(frame({"id": request_id, "method": method, "params": params}))
        return request_id

    def replies_to(self, request_id):
        return self._replies.get(request_id, [])

    def reply_to(self, request_id):
        return self.wait_for(lambda: self.replies_to(request_id))[0]

    def request(self, method, params):
        reply = self.reply_to(self.ask(method, params))
        assert "error" not in reply, reply
        return reply["result"]

    def open(self, uri, text):
        item = {"uri": uri, "languageId": "java", "version": 1, "text": text}
        self.notify("textDocument/didOpen", {"textDocument": item})

    def close(self, uri):
        self.notify("textDocument/didClose", {"textDocument": {"uri": uri}})

    def configure(self, **settings):
        self.notify("workspace/didChangeConfiguration", {"settings": {"nextcall": settings}})

    def report_files(self, kind, *paths):
        changes = [{"uri": path.as_uri(), "type": kind} for path in paths]
        self.notify("workspace/didChangeWatchedFiles", {"changes": changes})

    def at_cursor(self, method, code, uri=None, **params):
        """Open the code as a buffer, and make a request at its `$0`."""
        uri = uri or (self.root / "Scratch.java").as_uri()
        self.open(uri, code.replace("$0", ""))
        position = position_in(code, code.index("$0"), self.encoding)
        return self.request(method, {"textDocument": {"uri": uri}, "position": position} | params)

    def items(self, code, uri=None, **params):
        return self.at_cursor("textDocument/completion", code, uri, **params)["items"]

    def names(self, code, uri=None):
        return list(dict.fromkeys(item["filterText"] for item in self.items(code, uri)))

    def item(self, code, name):
        return next(item for item in self.items(code) if item["filterText"] == name)

    def members_of(self, class_name, uri=None):
        return self.names(f"class Scratch {{ void f({class_name} it) {{ it.$0 }} }}", uri)

    def descendants(self):
        return psutil.Process(self.process.pid).children(recursive=True)

    def _read(self):
        try:
            while (body := read_frame(self.process.stdout)) is not None:
                message = json.loads(body)
                if "method" in message and "id" in message:
                    with suppress(OSError, ValueError):
                        self.write(frame({"id": message["id"], "result": self.answers.get(message["method"])}))
                with self._arrival:
                    self.received.append(message)
                    self.bodies.append(body)
                    if "method" not in message:
                        self._replies.setdefault(message["id"], []).append(message)
                    self._arrival.notify_all()
        finally:
            with self._arrival:
                self._ended = True
                self._arrival.notify_all()
