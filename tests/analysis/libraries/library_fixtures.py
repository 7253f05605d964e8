"""Java sources for the library tests, and ways to pack them."""

import zipfile

from nextcall_analysis.types import display

SOURCES = {
    "shop/Basket.java": """
        package shop;
        import java.util.*;
        public class Basket<T extends Comparable<T> & Cloneable> extends Hidden implements Comparable<Basket<T>> {
            public static final long LIMIT = 1L << 40;
            protected transient volatile List<? super T> items;
            @Deprecated double weight = 0.5;
            private int secret;
            static { System.out.println("\\0"); }
            public Basket() {}
            public int compareTo(Basket<T> other) { return 0; }
            public <R extends T> R pick(long seed, double odds, R... choices) throws java.io.IOException {
                Runnable lambda = () -> {};
                Object anonymous = new Object() {};
                class Local {}
                return null;
            }
            public static void größe\\uD835\\uDC65(int[][] grid) {}
            @Deprecated public Basket<T>.Slot<String> slot() { return null; }
            private void hide() {}
            public class Slot<U> { public Slot(U first, int count) {} }
            public class Handle { public Handle(String label) {} }
            protected static class Label { public Label(String text) {} }
            private static class Secret {}
            public enum Size { SMALL(1), LARGE(2) {}; Size(int litres) {} }
        }
        class Hidden { public int count() { return 0; } }
    """,
    "shop/Till.java": """
        package shop;
        public interface Till extends AutoCloseable {
            /** Rings it up. */
            void ring(java.util.Map.Entry<String, Integer> line, int... discounts);
            void ring(String code);
            interface Drawer { <M> void put(M money); }
        }
    """,
    "shop/$Money$Types.java": "package shop; public class $Money$Types { public static class Coin {} }",
    "shop/package-info.java": "@Deprecated package shop;",
    "Loose.java": "public class Loose {}",
}


def write_files(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder


def write_zip(path, files, compression=zipfile.ZIP_DEFLATED):
    path.parent.mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(path, "w", compression) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return path


def under(prefix, files):
    return {prefix + name: content for name, content in files.items()}


def listing(library):
    return {package: set(classes) for package, classes in library.packages().items()}


def methods(declaration, name):
    """Each overload's parameters, such as `int count, String label`."""
    return [
        ", ".join(
            " ".join((display(type_), *method.parameter_names[at : at + 1]))
            for at, type_ in enumerate(method.parameters)
        )
        for method in declaration.methods
        if method.name == name
    ]


def mutated(data, random):
    """A few bytes changed, removed or added, or the end cut off."""
    data = bytearray(data)
    for _ in range(random.randint(1, 4)):
        at = random.randrange(len(data) + 1)
        removed = random.choice((1, 1, 1, 2, 0, 4, len(data)))
        added = random.choice((removed, removed, removed, 0, 1)) % 5
        data[at : at + removed] = bytes(random.choice((0, 1, 255, random.randrange(256))) for _ in range(added))
    return bytes(data)
