"""What is kept from one keystroke to the next gives the same answers as starting afresh."""

import random
from pathlib import Path

import pytest

from nextcall_analysis import workspace as workspace_module
from nextcall_analysis.buffer import snapshot_of
from nextcall_analysis.syntax.source_file import read_declarations
from snippets import ROOT, Snippet, names_in

SAMPLES = sorted(Path(__file__).with_name("samples").glob("*.java"))


@pytest.mark.parametrize("opened", [b"", b"if (true) { "])
@pytest.mark.parametrize("sample", SAMPLES, ids=lambda path: path.name)
def test_a_snapshot_that_is_moved_is_the_one_that_parsing_gives(sample, opened):
    chance, text, moves = random.Random(0), sample.read_bytes().replace(b"return ", opened + b"return ", 1), 0
    before = snapshot_of(text, sample.stem)
    for _ in range(200):
        at = chance.randrange(len(text))
        inserted = chance.choice([b"", b"x", b"Foo.", b"(", b")", b"{", b"}", b"{}", b";", b'"', b"//", b"/*", b"\n"])
        edited = text[:at] + inserted + text[at + chance.randrange(3) :]
        if moved := before.moved_to(edited):
            moves += 1
            assert moved == snapshot_of(edited, sample.stem), edited[at - 40 : at + 40]
    assert moves > 40


@pytest.mark.parametrize(
    "code",
    [
        "class A { void f(String s) { $0 } }",
        "enum A { ONE(new int[] {1}) { void f(String s) { $0 } }, TWO }",
        "class A { int[] a = {1}; Object o = new Object() { void f(String s) { $0 } }; }",
        "class A { java.util.function.Consumer<String> c = s -> { $0 }; }",
    ],
)
def test_typing_in_a_block_leaves_the_rest_of_the_file_unread(code):
    before = snapshot_of(code.replace("$0", "").encode(), "A")
    assert before.edited_member(code.replace("$0", "s.").encode(), code.index("$0") + 2)
    assert not before.edited_member(code.replace("$0", "}} int added; {{ s.").encode(), code.index("$0") + 19)


def test_a_brace_left_open_does_not_make_each_keystroke_read_the_file():
    code = "class A {\n  void f(String s) {\n    if (true) {\n      $0\n  }\n  void g() {}\n}"
    before = snapshot_of(code.replace("$0", "").encode(), "A")
    assert before.edited_member(code.replace("$0", "s.").encode(), code.index("$0") + 2)
    assert not before.edited_member(code.replace("$0", "} s.").encode(), code.index("$0") + 4)


TYPED = """\
int n = s.length(); // Counts them.
try { var list = List.of(s); list.size(); } catch (Exception e) { e.getCause(); } finally { s.trim(); }
if (n > 0) { Integer one = 1; one.byteValue(); } else if (o instanceof Thread t) { t.start(); }
class Local { int depth; } new Local().depth++;
switch (n) { case 1: var b = new StringBuilder(); b.append(n); case 2: b.reverse(); break; default: s.chars(); }
String trimmed = ((String) o).trim(); int half = n / 2; // Or so.
String chosen = switch (n) { default -> { s.isEmpty(); yield s.strip(); } };
do { List.of(1).forEach(each -> { each.intValue(); each.hashCode(); }); } while (s.isBlank());
return chosen.lines();"""


def test_typing_a_method_gives_at_each_step_what_opening_it_there_does():
    heading = "import java.util.*; class A { Object f(String s, Object o) {\n"
    typing = Snippet(heading + "} }")
    for cut in (at + 1 for at, letter in enumerate(TYPED) if letter in ".;{)/"):
        typed = heading + TYPED[:cut]
        text = (typed + "\n}" * (typed.count("{") - typed.count("}"))).encode()
        fresh = Snippet(heading + "} }").completer.complete(typing.path, text, len(typed))
        assert typing.completer.complete(typing.path, text, len(typed)) == fresh, typed


def declare(snippet, name, code):
    snippet.workspace.set_file(ROOT / name, code and read_declarations(code.encode(), Path(name).stem))


def test_a_changed_declaration_shows_at_once_and_the_jdk_stays_linked():
    snippet = Snippet("class A { void f(java.util.List<Heir> all) { var one = all.get(0); one.$0 } }")
    assert "first" not in names_in(snippet.complete())
    linked = snippet.workspace.index_for(snippet.path).find("java.util.List")
    declare(snippet, "Heir.java", "class Heir extends Base {}")
    declare(snippet, "Base.java", "class Base { int first; }")
    assert "first" in names_in(snippet.complete())
    declare(snippet, "Base.java", "class Base { int second; }")
    assert {"first", "second"} & set(names_in(snippet.complete())) == {"second"}
    declare(snippet, "Base.java", None)
    assert "second" not in names_in(snippet.complete())
    assert snippet.workspace.index_for(snippet.path).find("java.util.List") is linked


def test_a_new_subtype_of_a_librarys_class_is_offered_and_a_deleted_one_is_not():
    snippet = Snippet("class A { Runnable f() { return new $0 } }")
    assert "Errand" not in names_in(snippet.complete())
    declare(snippet, "far/Errand.java", "package far; public class Errand implements Runnable {}")
    assert "Errand" in names_in(snippet.complete())
    declare(snippet, "far/Errand.java", None)
    assert "Errand" not in names_in(snippet.complete())


def test_a_librarys_class_follows_the_source_that_it_extends(tmp_path):
    (tmp_path / "Heir.java").write_text("public class Heir extends Base {}")
    snippet = Snippet("class A { void f(Heir heir) { heir.$0 } }", libraries=[tmp_path])
    assert "first" not in names_in(snippet.complete())
    for member in ("first", "second"):
        declare(snippet, "Base.java", f"public class Base {{ public int {member}; }}")
        assert {"first", "second"} & set(names_in(snippet.complete())) == {member}


def test_answers_hold_when_the_indexes_start_afresh(monkeypatch):
    code = "class A { void f(String s) { s.trim(); s.$0 } void g(StringBuilder b) { b.toString().strip(); } }"
    snippet = Snippet(code)
    usual, index = snippet.complete(), snippet.workspace.index_for(snippet.path)
    monkeypatch.setattr(workspace_module, "MAX_INDEX_BYTES", 1)
    snippet.workspace.trim()
    assert snippet.workspace.index_for(snippet.path) is not index
    assert snippet.complete() == usual
