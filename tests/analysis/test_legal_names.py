"""What is offered at each kind of site."""

from analysis.completion_cases import HEADER, NOTHING, check, in_method, table
from snippets import complete

LIBRARY = {
    "lib/Base.java": """package lib;
        public class Base {
            public void open() { }
            protected void guarded() { }
            protected static void shared() { }
            void local() { }
            private void secret() { }
            protected int count;
            protected static class Part { public Part() { } }
            public static class Tool { }
            static class Inside { }
            private static class Secret { }
        }""",
    "lib/Hidden.java": "package lib; class Hidden { public void inherited() { } }",
    "lib/Shown.java": "package lib; public class Shown extends Hidden { public Hidden hidden() { } }",
    "lib/Single.java": "package lib; public class Single { private Single() { } }",
}


@table(
    {
        "from another package": (
            "class A { void f(lib.Base b) { b.$0 } }",
            "open -guarded -shared -local -secret -count",
        ),
        "from the same package": ("package lib; class A { void f(Base b) { b.$0 } }", "guarded local count -secret"),
        "a subclass, on itself": (
            "class A extends lib.Base { void f() { this.$0 } }",
            "guarded count clone -local -secret",
        ),
        "a subclass, on its base": (
            "class A extends lib.Base { void f(lib.Base b) { b.$0 } }",
            "shared -guarded -count",
        ),
        "a subclass, on super": ("class A extends lib.Base { void own() { super.$0 } }", "guarded -own -local"),
        "inside a subclass": ("class A extends lib.Base { class B { void f(A a) { a.$0 } } }", "guarded"),
        "an anonymous subclass": ("class A { Object o = new lib.Base() { void f() { $0 } }; }", "guarded count -local"),
        "member classes": ("class A { void f() { lib.Base.$0 } }", "Tool -Part -Inside -Secret -open"),
        "inherited member classes": ("class A extends lib.Base { void f() { new $0 } }", "Part Tool -Inside -Secret"),
        "inherited from a hidden class": ("class A { void f(lib.Shown s) { s.$0 } }", "inherited"),
        "a value of a hidden class": ("class A { void f(lib.Shown s) { s.hidden().$0 } }", NOTHING),
        "a package's classes": ("class A { void f() { lib.$0 } }", "Base Shown -Hidden"),
        "creation": ("import lib.*; class A { void f() { new $0 } }", "Base Shown -Hidden -Single"),
        "a class by its letters": ("class A { void f() { Hid$0 } }", "-Hidden"),
        "a nested class's private": ("class A { class B { private int n; } void f(B b) { b.$0 } }", "n"),
        "private is not inherited": ("class A { private int n; class B extends A { } void f(B b) { b.$0 } }", "f -n"),
        "an array": ("class A { void f(int[] all) { all.$0 } }", "length clone hashCode -finalize"),
    }
)
def test_access(code, names):
    check(code, names, LIBRARY)


MEMBERS = "int own; static int shared; void act() { } static void help() { }"


@table(
    {
        "a static method": (f"class A {{ {MEMBERS} static void f() {{ $0 }} }}", "shared help -own -act"),
        "a static field": (f"class A {{ {MEMBERS} static int n = $0; }}", "shared -own"),
        "a static nested class": (f"class A {{ {MEMBERS} static class B {{ void f() {{ $0 }} }} }}", "f help -act"),
        "an inner class": (f"class A {{ {MEMBERS} class B {{ void f() {{ $0 }} }} }}", "f help act own"),
        "a local record": (f"class A {{ {MEMBERS} void g() {{ record B() {{ void f() {{ $0 }} }} }} }}", "f help -act"),
        "a constructor's call": (f"class A {{ {MEMBERS} A(int n) {{ this($0); }} }}", "n shared -own"),
        "a type": (f"class A {{ {MEMBERS} void f() {{ A.$0 }} }}", "shared help class -own -act -this"),
        "an outer type": (f"class A {{ {MEMBERS} class B {{ void f() {{ A.$0 }} }} }}", "class this"),
        "this": (f"class A {{ {MEMBERS} static void f() {{ this.$0 }} }}", NOTHING),
        "an implemented interface": ("class A implements Runnable { void f() { Runnable.$0 } }", "super -run"),
        "an interface": (in_method("List.$0"), "of copyOf -add"),
        "a value of an interface": (in_method("files.$0"), "add -of -copyOf -class"),
        "abstract methods of super": (
            HEADER + "abstract class A extends Reader { void f() { super.$0 } }",
            "mark -close",
        ),
    }
)
def test_static_contexts(code, names):
    check(code, names)


@table(
    {
        "locals end with their block": (in_method("{ int gone; } int kept; $0 int later;"), "kept text -gone -later"),
        "lambda parameters end": (in_method("files.forEach(gone -> { }); $0"), "files -gone"),
        "a pattern in the wrong branch": (in_method("if (any instanceof File gone) { } else { $0 }"), "any -gone"),
        "a pattern of another case": (in_method("switch (any) { case File gone: break; default: $0 }"), "any -gone"),
        "an unnamed variable": (in_method("for (var _ : files) { $0 }"), "files -_"),
        "a static import": ("import static java.lang.Math.max; class A { int n = ma$0; }", "max -multiplyExact"),
        "static imports on demand": ("import static java.lang.Math.*; class A { double n = $0; }", "max PI"),
        "a member class by its letters": ("class A { enum Colour { } void f() { Col$0 } }", "Colour Collection"),
        "an imported member class": ("import java.util.Map.Entry; class A { void f() { Ent$0 } }", "Entry"),
        "a local class by its letters": (in_method("record Row() { } Ro$0"), "Row"),
        "after a comparison": (in_method("int n = 0; if (n < 1 || n > $0"), "n"),
        "after a cast": (in_method("file = (File) $0"), "any"),
        "an enum's case": ("class A { void f(Thread.State s) { switch (s) { case $0 } } }", "NEW BLOCKED -values -f"),
        "an enum's later case": (
            "class A { void f(Thread.State s) { switch (s) { case NEW: case BLOCKED, $0 } } }",
            "WAITING",
        ),
        "a reference on a type": (in_method("files.stream().map(File::$0"), "exists createTempFile new -separator"),
        "a reference on a value": (in_method("files.forEach(System.out::$0);"), "println -new"),
        "a reference on an array type": (in_method("IntFunction<int[]> make = int[]::$0"), "new"),
        "a reference on this": (in_method("files.forEach(this::$0);"), "f"),
        "a reference on a generic type": (in_method("Supplier<Object> s = ArrayList<File>::$0"), "new"),
        "no reference to an interface's constructor": (in_method("Supplier<Object> s = List::$0"), "of size -new"),
        "creation of an expected type": (in_method("Map<String, File> all = new $0"), "HashMap TreeMap"),
        "creation of an argument": (in_method("files.add(new $0"), "File"),
        "creation of an exception": (in_method("throw new Ill$0"), "IllegalStateException"),
        "creation of a local class": (in_method("class Row { } new $0"), "Row"),
        "creation of a member class": (in_method("new AbstractMap.$0"), "SimpleEntry"),
        "creation by package": (in_method("new java.util.concurrent.$0"), "CountDownLatch -TimeUnit"),
        "creation on an outer instance": ("class A { class B { } static void f(A a) { a.new $0 } }", "B"),
        "no inner class without an outer one": ("class A { class B { } static void f() { new $0 } }", "A -B"),
    }
)
def test_sites(code, names):
    check(code, names)


ROUTE = {
    "Route.java": """@interface Route { String value() default ""; Thread.State[] when() default {}; Tag[] tags(); }
        @interface Tag { Thread.State state(); }"""
}


@table(
    {
        "on a class": ("@Route(when = Thread.State.$0) class A { }", "NEW"),
        "on a method": ("class A { @Route(when = {Thread.State.NEW, Thread.State.$0}) void f() { } }", "BLOCKED"),
        "on a field": ('class A { static final String P = ""; @Route(A.$0) int n = 1; }', "P"),
        "on a parameter": ("class A { void g() { } void f(@Route(when = Thread.State.$0) int n) { } }", "NEW"),
        "on a local": ("class A { void f() { @Route(when = Thread.State.$0) int n; } }", "NEW"),
        "unclosed": ("class A {\n    @Route(when = Thread.State.$0\n    void f() { }\n}", "NEW"),
        "nested": ("class A { @Route(tags = @Tag(state = Thread.State.$0)) void f() { } }", "NEW"),
        "an element": ('class A { static final String P = ""; int n; @Route($0) void f() { } }', "when tags P -f -n"),
        "a later element": ('class A { @Route(value = "", wh$0) void f() { } }', "when"),
        "no element as a value": ('class A { static final String P = ""; @Route(value = $0) int n; }', "P -when"),
        "in a member class": ('class A { static class B { static final String P = ""; @Route($0) int n; } }', "P"),
        "a default": ("@interface A { Thread.State state() default Thread.State.$0; }", "NEW"),
        "its string": ('class A { @Route("Thread.$0") void f() { } }', NOTHING),
        "its name": ("class A { void f() { @Rou$0 int n; } }", NOTHING),
        "a value of its type": ("class A { void f(Route route) { route.$0 } }", "when annotationType"),
    }
)
def test_annotations(code, names):
    check(code, names, ROUTE)


USES_A_MISSING_LIBRARY = {
    "B.java": """import com.missing.*;
        class B extends Screen { void f(Client client) { client.connect(); find().session.renew(); this.redraw(); } }"""
}


@table(
    {
        "by type": ("import com.missing.Client; class A { void f(Client other) { other.$0 } }", "connect -renew"),
        "by a type argument": ("class A { void f(java.util.List<Client> all) { all.get(0).$0 } }", "connect"),
        "by name": ("class A { void f() { var session = unknown(); session.$0 } }", "renew -connect"),
        "by a lambda parameter's name": ("class A { void f() { unknown(client -> client.$0); } }", "connect"),
        "beside what is known": ("class A { void f(B screen) { screen.$0 } }", "redraw f"),
        "with no clue": ("class A { void f(Other other) { other.$0 } }", NOTHING),
    }
)
def test_guesses(code, names):
    check(code, names, USES_A_MISSING_LIBRARY)


def test_only_guesses_are_marked_as_guesses():
    suggestions = complete("class A { void f(B screen) { screen.$0 } }", USES_A_MISSING_LIBRARY).suggestions
    assert [found.name for found in suggestions if found.guess] == ["redraw"]
