"""What users expect of the shipped model. Its overall quality is for `nextcall evaluate` to judge."""

import pytest

from nextcall_model.manifest import SHIPPED_MODEL
from nextcall_model.ranker import Ranker
from nextcall_model.suggestion import SuggestionKind
from snippets import Snippet, complete, names_in, offered

LEDGER = """
--- Ledger.java
class Ledger { void audit() {} void unlatch() {} void begin() {} void wind() {} void drop() {} }
--- B.java
class B { void a(Ledger l) { l.wind(); l.unlatch(); } void b(Ledger l) { l.wind(); l.unlatch(); } }
"""


@pytest.fixture(scope="module")
def ranker():
    return Ranker(SHIPPED_MODEL)


def in_method(parameters, body):
    return f"import java.util.*; class A {{ void f({parameters}) {{ {body} }} }}"


@pytest.mark.parametrize(
    ("parameters", "body", "likely"),
    [
        ("Iterator<Long> ids", "while (ids.hasNext()) { long id = ids.$0 }", "next"),
        ("List<String> names", "for (int i = 0; i < names.$0", "size"),
        ("java.io.File file", "String parent = file.$0", "getParent"),
        ("", "System.$0", "out"),
        ("", "Map<String, Long> ages = new $0", "HashMap"),
        ("List<String> words", "words.stream().mapToInt(String::$0)", "length"),
        ("java.util.concurrent.locks.Lock guard", "guard.lock(); try { f(guard); } finally { $0 }", "guard.unlock"),
        ("java.sql.PreparedStatement query", "var rows = query.executeQuery(); while ($0", "rows.next"),
    ],
)
def test_the_usual_call_is_among_the_first_three(ranker, parameters, body, likely):
    assert likely in offered(in_method(parameters, body), ranker=ranker)[:3]


@pytest.mark.parametrize("with_network", [True, False])
def test_the_workspaces_habit_comes_first(ranker, with_network):
    code = in_method("Ledger l", "l.wind(); l.$0") + LEDGER
    assert offered(code, ranker=ranker if with_network else None)[0] == "unlatch"


def test_expected_type_lifts_the_method_that_fits(ranker):
    def place(declared):
        return offered(in_method("List<String> names", f"{declared} x = names.$0"), ranker=ranker).index("size")

    assert place("int") < place("String")


def test_typed_letters_filter_and_abbreviations_match(ranker):
    names = offered(in_method("java.io.File file", "file.gAP$0"), ranker=ranker)
    assert names[0] == "getAbsolutePath"
    assert "exists" not in names


@pytest.mark.parametrize("letters", ["gua", "unl"])
def test_a_whole_call_is_found_by_either_half(ranker, letters):
    code = in_method("java.util.concurrent.locks.Lock guard", f"guard.lock(); try {{ }} finally {{ {letters}$0 }}")
    assert "guard.unlock" in offered(code, ranker=ranker)[:3]


def test_ghost_text_needs_confidence(ranker):
    assert complete(in_method("Ledger l", "l.wind(); l.$0") + LEDGER, ranker=ranker).confident.name == "unlatch"
    assert complete(in_method("String a, String b", "$0"), ranker=ranker).confident is None


def test_a_constructor_brings_its_import(ranker):
    found = complete("class A { java.util.List<String> f() { return new ArrayL$0 } }", ranker=ranker).suggestions[0]
    assert (found.name, found.kind, found.generic) == ("ArrayList", SuggestionKind.CONSTRUCTOR, True)
    assert found.needs_import == "java.util.ArrayList"


def test_arguments_are_filled_by_type_and_name(ranker):
    code = """
        class Mail { void send(String sender, String subject, java.io.File attachment, int retries) {} }
        class A { void f(Mail mail, String subject, java.io.File report, String sender) { mail.sen$0 } }"""
    assert complete(code, ranker=ranker).suggestions[0].overloads[0].arguments == (
        "sender",
        "subject",
        "report",
        "retries",
    )


def test_the_overload_that_the_file_uses_comes_first(ranker):
    code = 'class A { void g(String s) { s.indexOf("a", 1); } void f(String s) { s.indexO$0 } }'
    assert complete(code, ranker=ranker).suggestions[0].overloads[0].parameters == ("String str", "int fromIndex")


def test_an_unknown_type_gets_guesses_from_the_workspace(ranker):
    completion = complete("class A { void g(Gone a) { a.vanish(); } void f(Gone b) { b.$0 } }", ranker=ranker)
    assert names_in(completion) == ["vanish"]
    assert completion.suggestions[0].guess


def test_calls_from_a_missing_static_import_are_guessed(ranker):
    code = """
        import static gone.Checks.*; import static gone.Mocks.pretend;
        class A { void f() { $0 } }
        --- B.java
        import static gone.Checks.*;
        class B { void g() { checkEquals(1, 2); } }
        --- C.java
        class C { void g() { misspelt(); } }"""
    guesses = {found.name for found in complete(code, ranker=ranker).suggestions if found.guess}
    assert guesses == {"checkEquals", "pretend"}


def test_explanation_names_the_history_and_the_signals(ranker):
    explanation = Snippet(in_method("Ledger l", "l.wind(); l.$0") + LEDGER, ranker=ranker).complete(True).explanation
    assert explanation.history == ("Ledger.wind",)
    assert any(name.startswith(("workspace.", "folder.")) for name, _ in explanation.signals["unlatch"])
