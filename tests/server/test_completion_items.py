"""What the editor is sent. No test here depends on which model ranks."""

import pytest

from server.lsp_session import PLAIN, Editor, accept, write_files

TILL = """
public class Till {
    public int total;
    /** Opens the <b>drawer</b>. */
    public void open() {}
    public void pay(int cents) {}
    public void pay(int cents, String note) {}
    public void log(String format, Object... values) {}
    public void price$usd(int a$b) {}
    @Deprecated public void ring() {}
}
"""
HABIT = "class Habit { " + " ".join(f"void m{n}(Till till) {{ till.pay(1); till.open(); }}" for n in range(30)) + " }"


def in_method(code):
    return f"class Scratch {{\n  void f(Till till, int cents) {{\n    {code}\n  }}\n}}\n"


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    return write_files(tmp_path_factory.mktemp("till"), {"Till.java": TILL, "Habit.java": HABIT})


@pytest.fixture(scope="module")
def editor(root):
    with Editor() as editor:
        yield editor.start(root)


@pytest.fixture(scope="module")
def plain_editor(root):
    with Editor() as editor:
        yield editor.start(root, capabilities=PLAIN, clientInfo={"name": "Neovim"})


def test_after_a_dot_the_list_is_whole_and_in_order(editor):
    result = editor.at_cursor("textDocument/completion", in_method("till.$0"))
    items = result["items"]
    assert result["isIncomplete"] is False
    assert {"total", "open", "pay", "ring", "hashCode"} <= {item["filterText"] for item in items}
    assert [item["sortText"] for item in items] == sorted({item["sortText"] for item in items})
    assert [item for item in items if item.get("preselect")] == items[:1]


def test_other_overloads_follow_all_the_names(editor):
    items = editor.items(in_method("till.$0"))
    names = [item["filterText"] for item in items]
    assert names[: len(set(names))] == list(dict.fromkeys(names))
    first, second = (item["labelDetails"]["detail"] for item in items if item["label"] == "pay")
    assert (first, second) == ("(int cents) +1 overload", "(int cents, String note)")


@pytest.mark.parametrize(
    ("typed", "name", "accepted"),
    [
        ("till.$0", "open", "till.open()"),
        ("till.$0", "total", "till.total"),
        ("till.p$0", "pay", "till.pay(${1:cents})"),
        ("till.o$0pe;", "open", "till.open();"),
        ("till.$0(1);", "pay", "till.pay(1);"),
        ("till.p$0a (1);", "pay", "till.pay (1);"),
        ("Runnable r = till::$0;", "open", "Runnable r = till::open;"),
        ("till.pay(1); $0", "till.open", "till.pay(1); till.open()"),
        ("till.pay(1); ope$0", "till.open", "till.pay(1); till.open()"),
    ],
)
def test_accepting_doubles_nothing(editor, typed, name, accepted):
    assert accept(in_method(typed), editor.item(in_method(typed), name)) == in_method(accepted)


def test_a_dollar_stays_text_in_a_snippet(editor):
    code = "class Scratch { void f(Till till, int a$b) { till.$0 } }"
    item = editor.item(code, "price$usd")
    assert (item["insertTextFormat"], item["textEdit"]["newText"]) == (2, r"price\$usd(${1:a\$b})")


@pytest.mark.parametrize(
    ("rest", "written"), [("", "ArrayList<>("), ("();", "ArrayList<>();"), ("<>();", "ArrayList<>();")]
)
def test_a_constructor_brings_its_diamond_and_import(editor, rest, written):
    code = "package p;\n\nimport java.util.List;\n\n" + in_method(f"List<String> names = new ArrayLi$0{rest}")
    text = accept(code, editor.item(code, "ArrayList"))
    assert "import java.util.ArrayList;\nimport java.util.List;" in text
    assert f"= new {written}" in text and text.count("<>") == 1


def test_away_from_a_dot_the_list_depends_on_the_letters(editor):
    result = editor.at_cursor("textDocument/completion", in_method("int n = 1 + ce$0"))
    assert result["isIncomplete"] is True
    assert "cents" in [item["label"] for item in result["items"]]


def test_deprecation_is_sent_as_the_client_takes_it(editor, plain_editor):
    assert editor.item(in_method("till.$0"), "ring")["tags"] == [1]
    assert plain_editor.item(in_method("till.$0"), "ring")["deprecated"] is True


def test_a_plain_client_gets_no_snippet_and_the_signature_in_the_label(plain_editor):
    item = plain_editor.item(in_method("till.$0"), "pay")
    assert (item["label"], item["textEdit"]["newText"], item["insertTextFormat"]) == ("pay(int cents)", "pay", 1)
    assert "labelDetails" not in item


def test_a_client_that_filters_by_prefix_finds_a_whole_call_by_its_method(plain_editor):
    for typed in ("ti", "ope"):
        items = plain_editor.items(in_method(f"till.pay(1); {typed}$0"))
        [item] = [item for item in items if item["textEdit"]["newText"] == "till.open()"]
        assert item["filterText"].startswith(typed)


def test_a_guess_is_marked(editor):
    code = "class Scratch { void g(Missing it) { it.vanish(); } void f(Missing it) { it.$0 } }"
    assert editor.item(code, "vanish")["labelDetails"]["description"] == "guess"


def test_one_colon_does_not_open_the_list(editor):
    context = {"triggerKind": 2, "triggerCharacter": ":"}
    assert editor.capabilities["completionProvider"]["triggerCharacters"] == [".", ":"]
    assert not editor.items(in_method("int n = cents > 0 ? 1 :$0"), context=context)
    assert editor.items(in_method("Runnable r = till::$0"), context=context)


@pytest.mark.parametrize("code", ["// till.$0", 'String s = "till.$0";', "int ti$0"])
def test_nothing_in_comments_strings_or_new_names(editor, code):
    assert editor.items(in_method(code)) == []


def test_resolving_adds_the_javadoc(editor):
    item = editor.item(in_method("till.$0"), "open")
    resolved = editor.request("completionItem/resolve", item)
    assert resolved.pop("documentation") == {"kind": "markdown", "value": "Opens the **drawer**."}
    assert resolved == item | {"detail": "void Till.open()"}


def test_another_servers_item_resolves_to_itself(editor):
    item = {"label": "open", "data": {"pid": "1", "rid": "2"}}
    assert editor.request("completionItem/resolve", item) == item


def test_signature_help_marks_the_argument(editor):
    for code, parameter in (("till.pay(1, $0);", "String note"), ('till.log("", 1, 2, $0);', "Object... values")):
        result = editor.at_cursor("textDocument/signatureHelp", in_method(code))
        signature = result["signatures"][result["activeSignature"]]
        start, end = signature["parameters"][result["activeParameter"]]["label"]
        assert signature["label"][start:end] == parameter


def test_companion_mode_stars_a_few_and_needs_no_restart(editor):
    code = "class Scratch { void m30(Till till) { till.pay(1); till.$0 } }"
    whole, indexings = editor.items(code), len(editor.sent("$/progress"))
    editor.configure(mode="companion")
    try:
        items = editor.items(code)
        assert editor.at_cursor("textDocument/signatureHelp", in_method("till.pay($0);")) is None
        assert editor.sent("nextcall/status")[-1]["mode"] == "companion"
    finally:
        editor.configure()
    assert 1 <= len(items) <= 5 and items[0]["preselect"] and items[0]["sortText"] < "1"
    for item, unstarred in zip(items, whole, strict=False):
        assert item["labelDetails"]["description"].startswith("★")
        assert all(item[key] == unstarred[key] for key in ("label", "filterText", "textEdit"))
    assert len(editor.items(code)) == len(whole)
    assert len(editor.sent("$/progress")) == indexings


def test_ghost_text_is_the_confident_call_and_can_be_switched_off(editor):
    def ghost_text():
        code = "class Scratch { void m30(Till till) { till.pay(1); till.op$0 } }"
        result = editor.at_cursor("textDocument/inlineCompletion", code, context={"triggerKind": 2})
        return [item["insertText"] for item in result["items"]]

    assert ghost_text() == ["open()"]
    editor.configure(inlineCompletion=False)
    try:
        assert ghost_text() == []
    finally:
        editor.configure()
