"""The call whose arguments hold the cursor."""

import pytest

from analysis.completion_cases import in_method
from snippets import Snippet

MEMBERS = "void g(int n) { } void g(String s, File f) { } void g(File f, Path p) { } void all(int n, File... rest) { }"

ACTIVE = {
    "g($0": ("g", "int n"),
    "g(text, $0);": ("g", "File f"),
    "g(file, $0);": ("g", "Path p"),
    'g("a, (b", fi$0);': ("g", "File f"),
    'g(text.replace("a", "b"), $0': ("g", "File f"),
    "g(file, (any == null ? $0": ("g", "Path p"),
    "g(text, files.get($0));": ("get", "int index"),
    "files.add($0": ("add", "File e"),
    "files.forEach(each -> each.$0": ("forEach", "Consumer<? super File> action"),
    "all(1, file, file, $0": ("all", "File... rest"),
    "all(new HashMap<String, File>().size()$0": ("all", "int n"),
    "all(new int[] { 1, 2, $0": ("all", "int n"),
    "new File(text, $0": ("File", "String child"),
    "text.trim(;\n        g(file, $0": ("g", "Path p"),
}


@pytest.mark.parametrize(("statement", "expected"), ACTIVE.items())
def test_the_active_parameter(statement, expected):
    found = Snippet(in_method(statement, MEMBERS)).signatures()
    assert (found.name, found.overloads[found.active_overload].parameters[found.active_parameter]) == expected


@pytest.mark.parametrize(
    "statement", ["g(1)$0", "if ($0", "files.forEach(each -> { $0", "unknown($0", "// g($0", "g(1;\n        text = $0"]
)
def test_no_help_outside_a_known_call(statement):
    assert Snippet(in_method(statement, MEMBERS)).signatures() is None


@pytest.mark.parametrize(
    "code",
    [
        "class A extends B { A() { super($0); } }",
        "class A { A(int n) { } A() { this(1, $0); } A(long n, int m) { } }",
        "enum A { ONE($0); A(int n) { } }",
        "class A { B b = new B($0\n}",
    ],
)
def test_constructors(code):
    found = Snippet(code, {"B.java": "class B { B(int n) { } private B(String hidden) { } }"}).signatures()
    parameters = [overload.parameters for overload in found.overloads]
    assert ("int n",) in parameters
    assert ("String hidden",) not in parameters
