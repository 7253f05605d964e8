"""Plays jdtls for the wrapper's tests. The request `fake/script` sets what it does next."""

import json
import subprocess
import sys

from lsp_session import frame, read_frame


def send(message):
    sys.stdout.buffer.write(frame(message))
    sys.stdout.buffer.flush()


script, heard, held = {}, [], []
while (body := read_frame(sys.stdin.buffer)) is not None:
    heard.append(body.decode())
    message = json.loads(body)
    method, params = message.get("method"), message.get("params")
    if method == "exit" or method in sys.argv[1:] or script.get(method) == "die":
        break
    if method is None or "id" not in message:
        continue
    if method == "fake/script":
        script = params
        for text in params.get("say", ()):
            send(text.encode())
        if params.get("spawn"):
            subprocess.Popen([sys.executable, "-c", "import time; time.sleep(120)"], stdout=subprocess.DEVNULL)
        while held:
            send({"id": held.pop(), "result": []})
    if script.get(method) == "hold":
        held.append(message["id"])
    elif method == "initialize":
        capabilities = {
            "textDocumentSync": 2,
            "hoverProvider": True,
            "completionProvider": {"triggerCharacters": [".", " "]},
        }
        send({"id": message["id"], "result": {"capabilities": capabilities}})
    elif method == "fake/heard":
        send({"id": message["id"], "result": heard})
    else:
        send({"id": message["id"]} | script.get(method, {"result": None}))
