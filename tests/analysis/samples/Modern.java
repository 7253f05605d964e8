import java.io.*;
import java.nio.file.*;
import java.util.*;
import java.util.function.*;

import static java.lang.System.out;
import static java.util.Map.entry;

public class Modern {
    sealed interface Shape permits Circle, Group {}
    record Circle(Double radius) implements Shape {
        Circle { radius.isNaN(); }
    }
    record Group(String label, Shape... parts) implements Shape {}
    record Box<T>(T content) {}

    enum Level implements Supplier<String> {
        LOW("low".trim()) { @Override public String get() { return label.toUpperCase(); } },
        HIGH(text -> text.strip());

        final String label;
        Level(String label) { this.label = label.intern(); }
        Level(UnaryOperator<String> how) { this(how.apply("")); }
        public String get() { return name().toLowerCase(); }
    }

    interface Greeter { default String greet() { return ""; } }
    static class Base { protected File file; Path path() { return null; } }
    class Child extends Base implements Greeter {
        @Override public String greet() { super.path().getParent(); Modern.this.names.size(); return Greeter.super.greet().trim() + file.getName(); }
    }

    private final List<String> names = new ArrayList<>(List.of("a".trim()));
    private static final String[][] TABLE = {{"a".trim()}, {}};
    static { TABLE[0][0].trim(); }

    @SuppressWarnings({"unchecked", "unused"})
    String patterns(Object value, Shape shape, Box<File> box, Level level) {
        if (value instanceof String text && !text.isEmpty()) { text.trim(); }
        if (!(value instanceof List<?> names) || names.isEmpty()) { return this.names.get(0).trim(); }
        names.get(0).hashCode();
        while (!(value instanceof File found)) { value = value.toString(); }
        found.exists();
        int size = switch (level) {
            case LOW -> level.label.length();
            case HIGH -> { var text = level.get(); yield text.length(); }
        };
        switch (level) {
            case LOW:
                var shared = new StringBuilder();
            case HIGH:
                shared = new StringBuilder();
                shared.reverse();
                break;
            default:
                out.println(size > 1 ? """
                    { "a": 1 }""".trim() : '}');
        }
        (switch (size) { case 1 -> new ArrayList<Path>(); default -> new LinkedList<Path>(); }).get(0).getParent();
        return shape instanceof Group group ? group.parts()[0].toString() : box.content().getName();
    }

    void locals(Map<String, File> files, Path path) throws Exception {
        var copy = new TreeMap<>(files);
        for (var each : copy.entrySet()) { each.getValue().exists(); }
        for (var rest = files.values().iterator(); rest.hasNext(); rest.remove()) { rest.next().exists(); }
        try (var reader = Files.newBufferedReader(path); Writer writer = new StringWriter()) {
            writer.append(reader.readLine().trim());
        } catch (FileNotFoundException | NoSuchFileException fault) {
            fault.getMessage().trim();
        } finally {
            out.flush();
        }
        record Row(String key, File file) {}
        class Counter { int count; Counter up() { return this; } }
        new Counter().up().up();
        files.entrySet().stream().map(e -> new Row(e.getKey(), e.getValue())).forEach(row -> row.file().exists());
        var helper = new Base() { Deque<Path> seen = new ArrayDeque<>(); void note() { seen.add(path()); file.exists(); } };
        helper.seen.peek().getParent();
        Comparator<File> bySize = new Comparator<>() {
            @Override public int compare(File a, File b) { return reversed().compare(b.getParentFile(), a); }
        };
        BiFunction<File, Path, String> both = (var file, var other) -> file.getName() + other.getFileName();
        entry("a", path).getValue().getParent();
        File names = path.toFile(), others[] = {names};
        others[0].exists(); // names.size() is not code
        outer:
        do { synchronized (names) { assert names.exists() : names.getName(); continue outer; } } while (names.exists());
        java.util.Collections.<String>emptyList().get(0).trim();
        int[].class.getName().trim();
        out.println(new Supplier<byte[]>() { public byte[] get() { return names.getName().getBytes(); } });
        ((Runnable) this::hashCode).run();
    }
}
