import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from server.lsp_session import RICH, TIMEOUT, Editor, eventually, frame, is_gone, write_files

WRAP = ["wrap", "--", sys.executable, str(Path(__file__).with_name("fake_jdtls.py"))]
COMPLETION = "textDocument/completion"
READY = json.dumps({"jsonrpc": "2.0", "method": "language/status", "params": {"type": "ServiceReady"}})
FILES = {
    "Gate.java": """class Gate { void bar() {} /** Cut off. */ void capped() {} void open() {}
        void shut() {} void shut(java.util.Map<String, String> why) {} }""",
    "Habit.java": "class Habit { "
    + " ".join(f"void m{n}(Gate gate) {{ gate.open(); gate.shut(); }}" for n in range(30))
    + " }",
}
CODE = "class Scratch { void m30(Gate gate) { gate.open(); gate.$0 } }"


def their_item(label, rank, kind=2, **more):
    return {"label": label, "kind": kind, "sortText": f"99999{rank}", "data": {"pid": rank}} | more


THEIRS = [
    their_item("bar() : void", 1, preselect=True),
    their_item("open() : void", 2),
    their_item("shut(Map<String,String> why) : void", 3),
    their_item("shut", 4, labelDetails={"detail": "()"}, unheardOf=1),
    their_item("cast", 5, kind=15),
]


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    return write_files(tmp_path_factory.mktemp("gate"), FILES)


@pytest.fixture(scope="module")
def editor(root):
    with Editor(WRAP) as editor:
        capabilities = RICH | {"general": {"positionEncodings": ["utf-8", "utf-16"]}}
        editor.start(root, options={"bundles": [], "settings": {"java": {}}}, capabilities=capabilities)
        editor.request("fake/script", {"say": [READY]})
        yield editor


def script(editor, **by_method):
    editor.request("fake/script", {name.replace("_", "/"): action for name, action in by_method.items()})


def heard(editor, method):
    messages = map(json.loads, editor.request("fake/heard", None))
    return [message for message in messages if message.get("method") == method]


def test_the_capabilities_are_jdtlss_with_ours_added(editor):
    assert editor.capabilities["hoverProvider"] and "inlineCompletionProvider" in editor.capabilities
    assert editor.capabilities["completionProvider"]["triggerCharacters"] == [".", " ", ":"]
    [initialize] = heard(editor, "initialize")
    assert initialize["params"]["initializationOptions"]["bundles"] == []
    assert initialize["params"]["capabilities"]["textDocument"]["completion"]["dynamicRegistration"] is False
    assert "bundles" not in editor.warnings()


def test_other_messages_pass_byte_for_byte_both_ways(editor):
    request = '{"id" : 1, "jsonrpc":"2.0", "method":"java/odd", "params":{"n":1.50, "é":"\\u00e9"}}'
    editor.answers["java/odd"] = "answered"
    editor.request("fake/script", {"say": [request]})
    assert request.encode() in editor.bodies
    editor.write(frame(request.replace(": 1,", ': "mine",').encode()))
    bodies = editor.request("fake/heard", None)
    assert request.replace(": 1,", ': "mine",') in bodies
    assert [body for body in bodies if '"result"' in body] == ['{"jsonrpc": "2.0", "id": 1, "result": "answered"}']


def test_jdtlss_own_items_are_put_in_our_order(editor):
    defaults = {"insertTextFormat": 2}
    script(
        editor, textDocument_completion={"result": {"isIncomplete": False, "itemDefaults": defaults, "items": THEIRS}}
    )
    result = editor.at_cursor(COMPLETION, CODE)
    items = result["items"]
    assert result["itemDefaults"] == defaults
    assert items[0] == THEIRS[3] | {"sortText": "000000", "preselect": True}
    assert [item for item in items if item.get("preselect")] == items[:1]
    assert [item["sortText"] for item in items] == sorted({item["sortText"] for item in items})
    assert sorted(item["data"]["pid"] for item in items if "pid" in item["data"]) == [1, 2, 3, 4, 5]
    assert not {"bar", "open", "shut"} & {item["label"] for item in items if "pid" not in item["data"]}


def test_a_member_that_jdtls_lacks_is_added_and_each_server_resolves_its_own(editor):
    script(editor, textDocument_completion={"result": THEIRS}, completionItem_resolve={"result": {"label": "by jdtls"}})
    items = editor.items("/* 😀 */ " + CODE)
    [ours] = [item for item in items if item["label"] == "capped"]
    assert ours["textEdit"]["range"]["start"]["character"] == 9 + CODE.index("$0")  # In jdtls's encoding.
    assert editor.request("completionItem/resolve", ours)["documentation"]["value"] == "Cut off."
    assert editor.request("completionItem/resolve", items[0]) == {"label": "by jdtls"}


def test_whole_calls_and_ghost_text_work_through_it(editor):
    script(editor, textDocument_completion={"result": [their_item("return", 1, kind=14)]})
    labels = [item["label"] for item in editor.items(CODE.replace("gate.$0", "$0"))]
    assert "gate.shut" in labels and "return" in labels
    ghost = editor.at_cursor("textDocument/inlineCompletion", CODE.replace("$0", "sh$0"), context={"triggerKind": 2})
    assert [item["insertText"] for item in ghost["items"]] == ["shut()"]


def test_where_we_have_nothing_the_list_is_untouched(editor):
    script(editor, textDocument_completion={"result": THEIRS})
    assert editor.at_cursor(COMPLETION, "/** {@link $0 */ class Scratch {}") == THEIRS
    space = {"triggerKind": 2, "triggerCharacter": " "}
    assert editor.at_cursor(COMPLETION, CODE.replace("gate.$0", "$0"), context=space) == THEIRS


def test_a_list_that_cannot_be_merged_is_untouched(editor):
    script(editor, textDocument_completion={"result": [{"no label": 1}]})
    assert editor.at_cursor(COMPLETION, CODE) == [{"no label": 1}]


def test_one_colon_does_not_trouble_jdtls(editor):
    asked = len(heard(editor, COMPLETION))
    colon = {"triggerKind": 2, "triggerCharacter": ":"}
    assert editor.items("class Scratch { int f(boolean b) { return b ? 1 :$0 } }", context=colon) == []
    assert len(heard(editor, COMPLETION)) == asked


@pytest.mark.parametrize("action", ["hold", {"error": {"code": -32603, "message": "Internal error."}}])
def test_our_list_stands_in_when_jdtls_is_late_or_fails(editor, action):
    script(editor, textDocument_completion=action)
    assert editor.names(CODE)[0] == "shut"
    script(editor)  # Lets the late reply out.
    assert len(editor.replies_to(heard(editor, COMPLETION)[-1]["id"])) == 1


def test_a_jdtls_that_is_behind_is_left_to_catch_up(editor):
    script(editor, textDocument_completion="hold")
    asked = len(heard(editor, COMPLETION))
    assert editor.names(CODE)[0] == editor.names(CODE)[0] == "shut"
    assert len(heard(editor, COMPLETION)) == asked + 1
    script(editor, textDocument_completion={"result": THEIRS})
    assert editor.items(CODE)[0]["data"] == {"pid": 4}


@pytest.mark.skipif(not shutil.which("javac"), reason="needs a JDK to make the jar")
def test_jdtlss_classpath_adds_to_ours(editor, tmp_path):
    write_files(tmp_path, {"Key.java": "package keys; public class Key { public int teeth; }"})
    subprocess.run(["javac", "-J-XX:TieredStopAtLevel=1", "-d", "classes", "Key.java"], cwd=tmp_path, check=True)
    jar = shutil.move(shutil.make_archive(tmp_path / "keys", "zip", tmp_path / "classes"), tmp_path / "keys.jar")
    answer = {"result": {"projectRoot": "file:/gate", "classpaths": [str(jar)]}}
    script(editor, workspace_executeCommand=answer, textDocument_completion={"result": {"items": []}})
    editor.open((editor.root / "sub/User.java").as_uri(), "class User {}")
    eventually(lambda: "teeth" in editor.members_of("keys.Key"))
    assert heard(editor, "workspace/executeCommand")[-1]["params"]["command"] == "java.project.getClasspaths"


def test_when_jdtls_dies_the_user_is_told_and_completion_goes_on(root):
    with Editor(WRAP) as editor:
        editor.start(root)
        script(editor, textDocument_hover="die")
        assert "error" in editor.reply_to(editor.ask("textDocument/hover", {}))
        assert "jdtls has stopped" in editor.warnings()
        assert editor.names(CODE)[0] == "shut"
        assert editor.request("shutdown", None) is None


def test_when_jdtls_never_starts_we_serve_alone(root):
    with Editor([*WRAP, "initialize"]) as editor:
        editor.start(root)
        assert "jdtls has stopped" in editor.warnings() and "hoverProvider" not in editor.capabilities
        assert editor.names(CODE)[0] == "shut"


@pytest.mark.parametrize("politely", [True, False])
def test_no_process_outlives_the_editor(root, politely):
    with Editor(WRAP) as editor:
        editor.start(root)
        script(editor, spawn=not politely)
        family = editor.descendants()
        if politely:
            editor.request("shutdown", None)
            editor.notify("exit", None)
        else:
            editor.process.terminate()
        assert editor.process.wait(TIMEOUT) == (0 if politely else 1)
        assert len(family) == (1 if politely else 2)
        eventually(lambda: all(map(is_gone, family)))
        assert "jdtls has stopped" not in editor.warnings()


def test_a_cancelled_completion_never_gets_an_unranked_list(editor):
    script(editor, textDocument_completion={"result": {"isIncomplete": False, "items": THEIRS}})
    uri = (editor.root / "Scratch.java").as_uri()
    editor.open(uri, CODE.replace("$0", ""))
    params = {"textDocument": {"uri": uri}, "position": {"line": 0, "character": CODE.index("$0")}}
    request = frame({"id": "dropped", "method": COMPLETION, "params": params})
    editor.write(request + frame({"method": "$/cancelRequest", "params": {"id": "dropped"}}))
    assert editor.reply_to("dropped")["error"]["code"] == -32800
