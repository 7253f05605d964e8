"""Completion in code that does not parse."""

import pytest

from analysis.completion_cases import HEADER, NOTHING, check, in_method, table
from snippets import Snippet, names_in

AT_THE_CURSOR = [
    "file.$0",
    "file.$0\n        text.trim();",
    "file.$0\n        String next = text;",
    "file.$0\n        return;",
    "file.ex$0ists();",
    "file\n            .$0",
    "file.\n        $0",
    "file./* why */$0",
    "if (file.$0",
    "if (text.isEmpty() && !file.$0) {",
    "if (file.$0) { text.trim(); } else {",
    "while (file.$0",
    "do { } while (file.$0",
    "do { file.$0",
    "for (File each : file.$0",
    "for (int i = 0; i < file.$0",
    "for (File each : files) each.$0",
    "for (var rest = files.iterator(); rest.hasNext(); rest.next().$0",
    "switch (file.$0",
    'switch (text) { case "a": file.$0',
    'switch (text) { case "a" -> file.$0',
    'switch (text) { case "a" -> { file.$0',
    "int n = switch (any) { case File found when found.$0",
    "int n = switch (any) { case File found -> { yield found.$0",
    "synchronized (file.$0",
    "try { file.$0",
    "try (var in = new FileReader(file.$0",
    "try { } catch (Exception fault) { file.$0",
    'throw new IOException("no " + file.$0',
    "assert text != null : file.$0",
    "String name = text == null ? file.$0",
    "String name = text == null ? text : file.$0",
    "String[] names = { text, file.$0",
    "Object[][] names = new Object[][] { { file.$0",
    "int[] sizes = new int[(int) file.$0",
    "files.forEach(each -> each.$0",
    "files.forEach(each -> { if (each.$0",
    "files.sort((a, b) -> a.compareTo(b.$0",
    "files.stream().map(each -> each.getParentFile()).filter(parent -> parent.$0\n            .count();",
    "new Thread(new Runnable() { public void run() { file.$0",
    "((File) any).$0",
    "Map<String, List<File>> all = new HashMap<>(Map.of(text, List.of(file.$0",
]

ABOVE_THE_CURSOR = [
    "int n = 1",
    "int n = MAX",
    "int n",
    "text.trim()",
    "text = text",
    "files.add(file",
    "files.add(new File(text);",
    "files.add(file));",
    "files.add(",
    "files.add(0,",
    "files.add(0, );",
    "text.",
    "text.tr",
    "text.trim().",
    "text.;",
    "int n =",
    "int n = ;",
    "int n = 1 +",
    "Object made = new",
    "Object made = new ArrayList<>()",
    "int[] sizes = {1, 2}",
    'String name = "unclosed;',
    'System.out.println("unclosed);',
    'System.out.println("a { b);',
    "char letter = 'a;",
    "Runnable task = () -> { text.trim(); }",
    "files.forEach(each -> { each.delete(); }",
    "files.forEach(each -> each.);",
    "files.forEach(File::);",
    "Object made = new Object() { }",
    "if (text.) { }",
    "if () { }",
    "if (text.isEmpty() { }",
    "if (text.isEmpty()) { text.trim() }",
    "if (text.isEmpty()) { return }",
    "if (text.isEmpty()) {",
    "if (text.isEmpty())\n            text.trim();\n        }",
    "for (File each : ) { }",
    "for (int i = 0; i < ) { }",
    "try { text.trim(); }",
    "try { text.trim(); } catch () { }",
    "try {\n            text.trim();\n        catch (Exception fault) { }",
    "files.forEach(each -> { each.delete(); );",
    "else { }",
    "switch (text) { case }",
    "List<String",
    "String",
    "what is this # doing here;",
    "<<<<<<< HEAD",
]

ABOVE_THE_METHOD = [
    "void g() {\n        if (true) {\n    }",
    "void g() {\n        foo();",
    "void g() { foo(",
    "void g() {\n        foo(() -> {\n    }",
    'void g() {\n        foo("unclosed);\n    }',
    "void g() {\n        if (true)\n            foo();\n        }\n        bar();\n    }",
    "void g() { }\n    }",
    "void g(int n { }",
    "void g(int n,  { }",
    "void g()",
    "void g(",
    "int count",
    "int count =",
    "String name = text.",
    "String name = String.valueOf(1",
    'String name = "unclosed;',
    "private",
    "private String",
    "@",
    "@SuppressWarnings(",
    "Runnable task = () -> { foo( };",
    "Runnable task = new Runnable() {\n        public void run() {\n    };",
    "static class Inner {\n        void g() {\n    }",
    "enum Kind { A, B(, C }",
]


@pytest.mark.parametrize("statement", AT_THE_CURSOR)
def test_the_statement_at_the_cursor_is_unfinished(statement):
    check(in_method(statement, "void later() { }"), "exists -trim")


@pytest.mark.parametrize("statement", AT_THE_CURSOR)
def test_the_file_ends_at_the_cursor(statement):
    check(in_method(statement).partition("$0")[0] + "$0", "exists -trim")


@pytest.mark.parametrize("statement", ABOVE_THE_CURSOR)
def test_a_broken_statement_costs_only_itself(statement):
    check(in_method(f"{statement}\n        File local = later();\n        local.$0", "File later() { }"), "exists")
    check(in_method(f"File local = file;\n        {statement}\n        local.$0"), "exists")


@pytest.mark.parametrize("member", ABOVE_THE_METHOD)
def test_a_broken_member_costs_only_itself(member):
    method = "void f() {\n        later().$0\n    }"
    check(f"{HEADER}class A {{\n    {member}\n    {method}\n    File later() {{ return null; }}\n}}\n", "exists")


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_line_endings_make_no_difference(newline):
    check(in_method("// a note\n        text.\n        int n = 1\n        file.$0").replace("\n", newline), "exists")


@table(
    {
        "a variable whose semicolon is missing": (in_method("File local = file\n            local.$0"), "exists"),
        "a variable whose string is unclosed": (in_method('String s = "abc;\n        s.$0'), "trim"),
        "a name after a missing semicolon": (in_method("File local = file\n        loc$0"), "local"),
        "a call named when": (in_method("File local = file\n        when(local.$0"), "exists"),
        "two statements on a line": (in_method("text.trim() file.$0"), "exists"),
        "a chain with its dots last": (
            in_method("int n = ;\n        files.\n            get(0).\n            $0"),
            "exists",
        ),
        "braces missing on one line": (
            HEADER + "class A { void f() { if (true) { for (;;) { g().$0 } File g() { return null; } }",
            "exists",
        ),
        "a field": (HEADER + 'class A {\n    boolean there = new File("").$0\n    int next;\n}', "exists"),
        "a field, last": (HEADER + "class A { File file; boolean there = file.$0}", "exists"),
        "a field before a method": (HEADER + "class A { boolean b = g().$0 File g() { return null; } }", "exists"),
        "a field before a field": (HEADER + "class A { File file; boolean b = file.$0 String next; }", "exists"),
        "a field's argument": (HEADER + "class A {\n    Object o = List.of(g().$0\n    File g() { }\n}", "exists"),
        "a field with no value yet": (HEADER + "class A {\n    File file;\n    File other = $0\n}", "file"),
        "a field's creation": (HEADER + "class A {\n    List<File> all = new $0\n    int next;\n}", "ArrayList"),
        "a field's lambda": (HEADER + "class A {\n    Consumer<File> c = f -> { f.$0 }\n    int n;\n}", "exists"),
        "a field's array": (HEADER + "class A {\n    String[] all = { File.$0\n}", "separator"),
        "an interface's constant": (HEADER + "interface A { String S = File.$0 }", "separator"),
        "an enum constant": (HEADER + "enum A { ONE(File.$0), TWO(null); A(String s) { } }", "separator"),
        "an enum constant, unclosed": (HEADER + "enum A {\n    ONE(File.$0\n}", "separator"),
        "an enum constant's body": (HEADER + "enum A { ONE { void f() { file.$0 } }; File file; }", "exists"),
        "an initializer": (HEADER + "class A { static File file; static { file.$0 } }", "exists"),
        "a call of super": (HEADER + "class A extends File { A(File f) { super(f.$0 } }", "exists"),
        "a broken import": ("import java.util.\nimport java.io.File;\nclass A { void f(File f) { f.$0 } }", "exists"),
        "an import without its semicolon": ("import java.io.File\nclass A { void f(File f) { f.$0 } }", "exists"),
        "a broken class heading": (HEADER + "class A extends {\n    void f(File f) { f.$0 }\n}", "exists"),
        "another file that is broken": (
            "--- B.java\nclass B {\n  void a() {\n    if (x) {\n  }\n  void b() { c( }\n  void c() { }\n}\n"
            "--- A.java\nclass A { void f(B other) { other.$0 } }",
            "a b c",
        ),
    }
)
def test_mended(code, names):
    check(code, names)


@pytest.mark.parametrize(
    "statement",
    [
        "// file.$0",
        "/* file.$0 */",
        "/** {@link File#$0} */",
        "/* unclosed\n file.$0",
        'text = "file.$0";',
        'text = "a \\" file.$0',
        'text = """\n  file.$0\n  """;',
        "char dot = '.$0';",
        "double half = 0.$0",
        "int n = 1$0",
        "int n = 1; n.$0",
        "files.clear().$0",
        "File $0",
        "File fi$0 = null;",
        "var $0",
        "List<File> $0",
        "Map<String, List<File>> fi$0",
        "File[] $0",
        "int a = 1, $0",
        "for (File $0",
        "try { } catch (IOException $0",
        "if (any instanceof File $0",
        "files.forEach((File $0",
        "class $0",
        "while (true) break $0",
    ],
)
def test_nothing_is_offered_in(statement):
    check(in_method(statement), NOTHING)


@pytest.mark.parametrize(
    "members",
    [
        "$0",
        "void $0",
        "void g(String $0) { }",
        "int co$0;",
        "int n = 1;$0",
        "void g() { }$0",
        "/** A.$0 */",
        "enum E { A, $0 }",
    ],
)
def test_nothing_is_offered_between_members(members):
    check(in_method("", members), NOTHING)


def test_typing_a_method_gives_what_opening_it_afresh_does():
    before, after = in_method("$0", "File later() { return null; }").split("$0")
    typed = 'if (text.equals("a")) { files.forEach(each -> { later().exists(); each.exists(); }); }'
    editor = Snippet(before + "$0" + after)
    for length in range(len(typed) + 1):
        afresh = Snippet(before + typed[:length] + "$0" + after)
        editor.text, editor.offset = afresh.text, afresh.offset
        assert set(names_in(editor.complete())) == set(names_in(afresh.complete())), typed[:length]
