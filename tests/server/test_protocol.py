"""The server under a careless or hasty client."""

import json
import random
import subprocess
import sys

import psutil
import pytest

from server.lsp_session import RICH, TIMEOUT, Editor, frame, position_in

COMPLETION = "textDocument/completion"
CODE = "class A { void f(String s) { s.$0 } }"


@pytest.fixture(scope="module")
def editor(tmp_path_factory):
    with Editor() as editor:
        yield editor.start(tmp_path_factory.mktemp("empty"))


def completion(request_id, uri, text, index, encoding="utf-16"):
    params = {"textDocument": {"uri": uri}, "position": position_in(text, index, encoding)}
    return frame({"id": request_id, "method": COMPLETION, "params": params})


def change(uri, text, start, end, inserted, encoding="utf-16"):
    span = {"start": position_in(text, start, encoding), "end": position_in(text, end, encoding)}
    params = {"textDocument": {"uri": uri, "version": 2}, "contentChanges": [{"range": span, "text": inserted}]}
    return frame({"method": "textDocument/didChange", "params": params})


@pytest.mark.parametrize(
    ("message", "code"),
    [
        ({"method": COMPLETION}, -32602),
        ({"method": COMPLETION, "params": [1]}, -32602),
        ({"method": COMPLETION, "params": {"textDocument": {"uri": "x"}}}, -32602),
        (
            {"method": COMPLETION, "params": {"textDocument": {"uri": "x"}, "position": {"line": -1, "character": 0}}},
            -32602,
        ),
        ({"method": "completionItem/resolve", "params": None}, -32602),
        ({"method": "no/such"}, -32601),
        ({"method": "textDocument/hover", "params": {}}, -32601),
        ({"method": "textDocument/didClose", "params": {"textDocument": {"uri": "x"}}}, -32600),
        ({"method": "initialize", "params": {"capabilities": {}}}, -32600),
        ({"method": 7}, -32600),
        ({}, -32600),
    ],
)
def test_a_bad_request_gets_one_error(editor, message, code):
    request_id = json.dumps(message)
    editor.write(frame({"id": request_id} | message))
    assert "length" in editor.names(CODE)
    assert [reply["error"]["code"] for reply in editor.replies_to(request_id)] == [code]


@pytest.mark.parametrize(
    ("method", "params"),
    [
        ("textDocument/didOpen", {"textDocument": {"uri": 3}}),
        ("textDocument/didOpen", {"textDocument": {"uri": "x.java", "languageId": "java", "version": 1, "text": None}}),
        ("textDocument/didChange", {"textDocument": {"uri": "x.java", "version": 2}, "contentChanges": [7]}),
        ("textDocument/didSave", None),
        ("workspace/didChangeWatchedFiles", {"changes": [{"uri": "file://[", "type": 1}, {"uri": "", "type": 2}]}),
        ("workspace/didChangeWorkspaceFolders", {"event": {"added": [{"uri": "x:y", "name": ""}], "removed": []}}),
        ("workspace/didChangeConfiguration", {"settings": {"nextcall": {"classpath": {"a": 1}, "mode": 3}}}),
        ("$/cancelRequest", {"id": [1]}),
        ("$/no/such", {}),
    ],
)
def test_a_bad_notification_costs_only_itself(editor, method, params):
    errors = len(editor.replies_to(None))
    editor.notify(method, params)
    assert "length" in editor.names(CODE)
    assert len(editor.replies_to(None)) == errors


@pytest.mark.parametrize("body", [b"{", b"[]", b"\xff", b"", b"[" * 100_000], ids=range(5))
def test_a_body_that_is_no_message_costs_only_itself(editor, body):
    errors = len(editor.replies_to(None))
    editor.write(frame(body))
    assert "length" in editor.names(CODE)
    assert len(editor.replies_to(None)) == errors + 1


def test_headers_in_any_case_and_order_and_in_pieces(editor):
    body = json.dumps({"jsonrpc": "2.0", "id": "\ud83d", "method": "no/such"}).encode()
    for byte in b"content-type: application/vscode-jsonrpc\r\ncontent-length:%d\r\n\r\n%s" % (len(body), body):
        editor.write(bytes([byte]))
    assert editor.reply_to("\ud83d")["error"]["code"] == -32601


def test_a_document_that_is_not_open_has_no_completions(editor):
    editor.write(change("file:///None.java", "", 0, 0, "x") + completion("unopened", "file:///None.java", "", 0))
    editor.close("file:///None.java")
    assert editor.reply_to("unopened")["result"]["items"] == []


@pytest.mark.parametrize(
    "uri",
    [
        "untitled:Untitled-1",
        "file:///no%20such/caf%C3%A9/A.java",
        "file:///no such/café/A.java",
        "file:///c%3A/Work/A.java",
        "file:///C:/Work/A.java",
        "file://server/share/A.java",
        "file:///nul%00/A.java",
        "jdt://contents/rt.jar/A.class?=x",
    ],
)
def test_any_uri_completes(editor, uri):
    assert "length" in editor.names(CODE, uri)
    editor.close(uri)


def test_a_buffer_past_the_size_limit_is_refused_with_a_message(editor):
    assert editor.items(CODE + " " * (9 << 20), "untitled:huge") == []
    assert "larger than the limit of 8 MB" in editor.warnings()
    editor.close("untitled:huge")


def test_cancelled_and_superseded_requests_are_not_worked_on(editor):
    uri, text, cursor = "untitled:hasty", CODE.replace("$0", ""), CODE.index("$0")
    editor.open(uri, text)
    editor.write(
        completion("cancelled", uri, text, cursor)
        + frame({"method": "$/cancelRequest", "params": {"id": "cancelled"}})
        + completion("superseded", uri, text, cursor)
        + change(uri, text, cursor, cursor, "l")
        + completion("latest", uri, text, cursor + 1)
    )
    assert editor.reply_to("latest")["result"]["items"]
    assert [reply["error"]["code"] for reply in editor.replies_to("cancelled")] == [-32800]
    assert [reply["result"] for reply in editor.replies_to("superseded")] == [{"isIncomplete": True, "items": []}]


PIECES = ["😀", "é", "\r\n", "\r", "\n", "\f", "\u2028", "s.", "f(", ")", "{", "}", ";", '"', "new ", "::", "a", " "]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "utf-32"])
def test_ten_thousand_random_edits_and_requests(tmp_path, encoding):
    """The edits stay above a class, whose place the server can only know if its text is ours."""
    head, tail = "class B { void g(String s) { ", "*/ class A { void f(String é) { é.len } }"
    rng, uri, text, memory = random.Random(encoding), "untitled:random", head + tail, []

    def edit(start, end, inserted):
        nonlocal text
        editor.write(change(uri, text, start, end, inserted, encoding))
        text = text[:start] + inserted + text[end:]

    with Editor() as editor:
        editor.start(tmp_path, capabilities=RICH | {"general": {"positionEncodings": [encoding]}})
        assert editor.encoding == encoding
        editor.open(uri, text)
        for number in range(10_000):
            places = [at for at in range(len(head), len(text) - len(tail) + 1) if text[at - 1 : at + 1] != "\r\n"]
            start = rng.choice(places)
            end = rng.choice([at for at in places if start <= at < start + 2 + len(places) // 20])
            inserted = "".join(rng.choices(PIECES, k=rng.randrange(5)))
            edit(start, end, inserted)
            editor.write(completion(f"r{number}", uri, text, start + len(inserted), encoding))
            if number % 10 == 0:
                editor.reply_to(f"r{number}")
            if number % 100 == 99:
                edit(0, len(head), "/*")
                editor.write(completion(f"check{number}", uri, text, text.rindex("len") + 3, encoding))
                [item] = [it for it in editor.reply_to(f"check{number}")["result"]["items"] if it["label"] == "length"]
                start, end = (position_in(text, text.rindex("len") + length, encoding) for length in (0, 3))
                assert item["textEdit"]["range"] == {"start": start, "end": end}
                edit(0, 2, head)
                memory.append(psutil.Process(editor.process.pid).memory_info().rss >> 20)
        assert all([*map(set, editor.replies_to(f"r{n}"))] == [{"jsonrpc", "id", "result"}] for n in range(10_000))
        assert memory[-1] - memory[len(memory) // 2] < 10  # Megabytes. The first half fills the caches.


def test_the_life_cycle(tmp_path):
    with Editor() as editor:
        assert editor.reply_to(editor.ask(COMPLETION, {}))["error"]["code"] == -32002
        editor.start(tmp_path, wait=False)
        assert "length" in editor.names(CODE)
        assert editor.request("shutdown", {}) is None
        assert editor.reply_to(editor.ask(COMPLETION, {}))["error"]["code"] == -32600
        editor.notify("exit", None)
        assert editor.process.wait(TIMEOUT) == 0


def test_the_server_leaves_when_the_editors_process_is_gone(tmp_path):
    with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as stand_in, Editor() as editor:
        editor.start(tmp_path, processId=stand_in.pid)
        stand_in.kill()
        assert editor.process.wait(TIMEOUT) == 1
