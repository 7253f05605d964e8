"""Code far larger or deeper than people write."""

import pytest

from analysis.completion_cases import in_method
from nextcall_analysis.sites.names import MAX_NESTING
from snippets import Snippet, names_in

NESTED = {
    "a chain": lambda n: "text" + ".trim()" * n + ";",
    "arguments": lambda n: "Objects.requireNonNull(" * n + "text" + ")" * n + ";",
    "parentheses": lambda n: "any = " + "(" * n + "1" + ")" * n + ";",
    "blocks": lambda n: "{" * n + "}" * n,
    "else if": lambda n: "if (!(any instanceof File f)) return; else " * n + "return;",
    "conditionals": lambda n: "any = " + "true ? 1 : " * n + "2;",
    "lambdas": lambda n: "files.forEach(each -> { " * (n // 3) + "});" * (n // 3),
    "switches": lambda n: "switch (text) { default: " * n + "}" * n,
}


@pytest.mark.parametrize("shape", NESTED)
def test_nesting_within_the_limit_is_understood(shape):
    snippet = Snippet(in_method(NESTED[shape](MAX_NESTING - 10) + " file.$0"))
    assert "exists" in names_in(snippet.complete())
    assert not snippet.warnings


@pytest.mark.parametrize("shape", NESTED)
def test_nesting_past_the_limit_costs_only_itself(shape):
    snippet = Snippet(in_method(NESTED[shape](MAX_NESTING * 3) + " file.$0"))
    assert "exists" in names_in(snippet.complete())
    assert snippet.warnings == ["No completion in part of A: it has code nested more than 1,000 levels deep."]


def test_anonymous_classes_have_a_limit_of_their_own():
    snippet = Snippet(in_method("new Object() { void g() { " * 100 + "} };" * 100 + " file.$0"))
    assert "exists" in names_in(snippet.complete())
    assert snippet.warnings == ["No completion in part of A: it has classes nested more than 50 deep."]


LARGE = {
    "a concatenation": "(text" + " + text" * 5000 + ").$0",
    "a table": "Map.ofEntries("
    + "Map.entry(text, file), " * 2000
    + 'Map.entry("", file)).keySet().iterator().next().$0',
    "locals": "".join(f"var v{n} = text;" for n in range(3000)) + "v0.$0",
    "a type that doubles": "var v0 = 0;"
    + "".join(f"var v{n + 1} = Map.entry(v{n}, v{n});" for n in range(60))
    + "text.$0",
    "a deep type": "List<" * 3000 + "File" + ">" * 3000 + " deep; text.$0",
    "many dimensions": "int" + "[]" * 9000 + " deep; text.$0",
    "a long name": "a." * 9000 + "B deep; text.$0",
    "a deep pattern": "if (any instanceof " + "R(" * 2000 + "var x" + ")" * 2000 + ") text.$0",
    "an anonymous class": "new Object() { " + "".join(f"int f{n};" for n in range(2000)) + " void g() { text.$0",
}


@pytest.mark.parametrize("shape", LARGE)
def test_large_code(shape):
    assert "trim" in names_in(Snippet(in_method(LARGE[shape])).complete())


def test_supertypes_that_each_need_the_next():
    classes = "".join(f"class C{n} extends C{n + 1}.Inner {{ }}" for n in range(2000))
    assert "own" in names_in(Snippet(classes + "class A extends C0.Inner { void own() { this.$0 } }").complete())


def test_deep_member_classes_and_long_imports():
    deep = "import " + "a." * 9000 + "B;" + "".join(f"class C{n} {{ " for n in range(2000)) + "}" * 2000
    assert "trim" in names_in(Snippet(deep + "class A { void f(String text, B b) { text.$0 } }").complete())
