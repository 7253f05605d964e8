"""The receiver's type. Whole chains of library calls are compared with javac in test_samples.py."""

import pytest

from analysis.completion_cases import HEADER, check, in_method, table
from nextcall_analysis.libraries.jdk import find_java_home
from nextcall_analysis.project.model import Module, Project
from nextcall_analysis.workspace import Workspace
from snippets import ROOT, complete

MEMBERS = """
    sealed interface Shape { record Disc(File file) implements Shape { } record Dot() implements Shape { } }
    record Box<T>(T content) { }
    static class Tree<T> { class Leaf { T value; } Leaf first() { return null; } }
    static <T> T that(Predicate<T> test) { return null; }
"""

INFERRED = {
    "new ArrayList<>(files).$0": "ArrayList<File>",
    "Map.of(text, files).entrySet().iterator().next().$0": "Entry<String, List<File>>",
    "List.of(1, 2).get(0).$0": "Integer",
    "Arrays.asList(new int[0]).get(0).$0": "int[]",
    "List<? extends File> some = files; some.get(0).$0": "File",
    "List raw = files; raw.iterator().$0": "Iterator",
    "List.of(List.of(1), List.of(2.0)).get(0).get(0).$0": "Number",
    "(text == null ? null : file).$0": "File",
    "(1 + text).$0": "String",
    "(file = null).$0": "File",
    "Tree<File>.Leaf leaf = null; leaf.value.$0": "File",
    "new Tree<File>().first().value.$0": "File",
    "files.add(that(each -> each.$0": "File",
    "java.util.stream.Collector.<File, List<File>, File>of(ArrayList::new, (all, each) -> all.$0": "List<File>",
    "File record = file, when = record; when.$0": "File",
    "files.getFirst().$0": "File",
    "try { } catch (FileNotFoundException | EOFException fault) { fault.$0 }": "IOException",
    'var found = switch (text) { case "a" -> file; default -> throw new Error(); }; found.$0': "File",
    "Function<File, Object> name = switch (text) { default -> each -> each.$0": "File",
    "Supplier<Consumer<File>> make = () -> { return each -> each.$0": "File",
    "lombok.val copy = new ArrayList<>(files); copy.$0": "ArrayList<File>",
    "var größe = file; größe.$0": "File",
}
PATTERNS = {
    "if (any instanceof File found && found.$0": "File",
    "boolean b = !(any instanceof File found) || found.$0": "File",
    "Object o = any instanceof File found ? found.$0": "File",
    "if (!(any instanceof File found)) { throw new Error(); } found.$0": "File",
    "if (!(any instanceof File found)) { try { return; } finally { } } found.$0": "File",
    "if (any instanceof File found) { } else { return; } found.$0": "File",
    "if (!(any instanceof Path file)) { file.$0": "File",
    "switch (any) { case File found when found.exists() -> found.$0": "File",
    "switch (any) { case Path p: break; case File found: found.$0": "File",
    "for (; !(any instanceof File found); ) { } found.$0": "File",
    "switch (any) { case null, default -> file.$0": "File",
    "Box<Box<File>> box = null; if (box instanceof Box(Box(var inner))) inner.$0": "File",
    "if (any instanceof Box<?>(File inner)) inner.$0": "File",
}
BEYOND_THE_GRAMMAR = {
    "switch (any) { case Shape.Disc(var inner) -> inner.$0": "File",
    "if (any instanceof A.Shape.Disc(var inner)) inner.$0": "File",
    "if (any instanceof Box(Shape.Disc(var inner))) inner.$0": "File",
    "switch (any) { case Path _, String _ -> { } case File found -> found.$0": "File",
    "switch (any) { case Shape.Dot(), Shape.Disc(_) -> { } case File found -> found.$0": "File",
    "switch (any) { case final File found -> found.$0": "File",
    "int \\u0061 = 1; File local = file; local.$0": "File",
    'int n = STR."a \\{text}".length(); File local = file; local.$0': "File",
}
PAST_AN_UNKNOWN = {
    "files.stream().filter(each -> unknown(each)).findFirst().get().$0": "File",
    "files.stream().sorted(Missing.ORDER).map(each -> each.$0": "File",
    "files.stream().map(Missing::convert).toList().$0": "List<?>",
    "unknown().toString().$0": "String",
    "unknown().getClass().getName().$0": "String",
    "(unknown() + text).$0": "String",
    "new StringBuilder().append(unknown()).$0": "StringBuilder",
    "String.valueOf(Missing.VALUE).$0": "String",
    "new File(unknown(), 1, 2).$0": "File",
    "text.substring().$0": "String",
    "Objects.requireNonNullElse(unknown(), file).$0": "File",
    "(text == null ? unknown() : file).$0": "File",
    "File local = unknown(); local.$0": "File",
    "Map<Missing, File> all = null; all.get(null).$0": "File",
    "unknown(() -> file.$0": "File",
    "unknown((File each) -> each.$0": "File",
    "new Missing() { void g() { file.$0": "File",
}


@pytest.mark.parametrize(
    ("statement", "expected"), (INFERRED | PATTERNS | BEYOND_THE_GRAMMAR | PAST_AN_UNKNOWN).items()
)
def test_receiver_type(statement, expected):
    assert complete(in_method(statement, MEMBERS)).receiver_type == expected


@table(
    {
        "a compact source file": ("void main() { var all = new ArrayList<Path>(); all.get(0).$0 }", "getParent"),
        "its fields and methods": ('String name = ""; void main() { $0 } int twice(int n) { return n; }', "name twice"),
        "its records": ("record Point(int x) { }\nvoid main() {\n    new Point(1).$0\n}\n", "x"),
        "its IO": ("void main() { IO.$0 }", "println"),
        "its last brace missing": ("void main() {\n    if (true) {\n        List.of(1).$0\n}\n", "size"),
        "a module import": ("import module java.sql; class A { void f(ResultSet rows) { rows.$0 } }", "next"),
        "a module named otherwise": ("import module java.desktop; class A { void f(JButton b) { b.$0 } }", "setText"),
        "a comment in an import": ("import java./* x */io.File; class A { void f(File f) { f.$0 } }", "exists"),
        "statements before super": (
            HEADER + "class A extends File { A(Path p) { var s = p.toString(); super(s); s.$0 } }",
            "trim",
        ),
        "an annotated ellipsis": (HEADER + "class A { void f(File @Deprecated ... all) { all[0].$0 } }", "exists"),
        "a compact constructor": (HEADER + "record A(File file) { A { file.$0 } }", "exists"),
        "a record of another package": (
            "--- p/R.java\npackage p; public record R(String s) { }\n"
            "--- A.java\nclass A { void f(Object o) { if (o instanceof p.R(var s)) s.$0 } }",
            "trim",
        ),
        "an inherited field hides a local": (
            HEADER + "class A { File name; void f(String name) { new A() { void g() { name.$0 } }; } }",
            "exists",
        ),
        "a variable hides a class": (HEADER + "class A { File String; void f() { String.$0 } }", "exists"),
        "a member class hides an import": (
            HEADER + "class A { class File { int own; } void f(File f) { f.$0 } }",
            "own",
        ),
        "the package hides imports on demand": (
            "--- List.java\nclass List { int own; }\n--- A.java\n" + HEADER + "class A { void f(List l) { l.$0 } }",
            "own -add",
        ),
        "a type variable hides a class": (HEADER + "class A { <File extends Path> void f(File f) { f.$0 } }", "toFile"),
        "both bounds": (HEADER + "class A<T extends Runnable & Closeable> { void f(T t) { t.$0 } }", "run close"),
        "an inherited member class": (
            HEADER + "class A extends HashMap<File, A> { void f(Entry<A, A> e) { e.$0 } }",
            "getKey",
        ),
        "double braces": (in_method("new ArrayList<File>() {{ get(0).$0 }};"), "exists"),
        "a class that extends itself": ("class A extends A { int own; void f() { this.$0 } }", "own"),
        "a class that extends its member": (
            "class A extends A.B { class B extends A { int own; } int n = this.$0; }",
            "n",
        ),
        "variables that bound each other": (
            "class A<T extends U, U extends T> { void f(A<?, ?> a, T t) { t.$0 } }",
            "hashCode",
        ),
        "a member that bounds itself": (
            "class A<T> { class B<S extends B<S>> { S s; } void f(B<?> b) { b.s.s.$0 } }",
            "s",
        ),
        "a supertype that grows": ("class A<T> extends A<A<A<T>>> { T t; void f(A<String> a) { a.t.$0 } }", "trim"),
    }
)
def test_declarations(code, names):
    check(code, names)


def test_nothing_after_the_cursor_in_its_member_is_read():
    """Known gaps: javac types both receivers as File."""
    later_argument = in_method("g(each -> each.$0, file);", "<T> void g(Consumer<T> action, T value) { }")
    assert complete(later_argument).receiver_type == "Object"
    assert complete(in_method("new Object() { void g() { own.$0 } File own; };")).suggestions == []


@pytest.mark.skipif(find_java_home(None) is None, reason="needs a JDK")
def test_a_class_beyond_the_release_is_understood_but_not_listed():
    project = Project((ROOT,), (Module("old", (ROOT,), release=8),), find_java_home(None))
    index = Workspace(project, pytest.fail).index_for(ROOT / "A.java")
    assert index.find("java.net.http.HttpClient").methods("send")
    assert "java.net.http" not in index.package_names()
