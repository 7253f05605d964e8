package shop;

import static java.util.Objects.requireNonNull;

import java.io.*;
import java.util.*;
import java.util.concurrent.locks.Lock;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Uses each construct once, for the test that no site reads the rest of its method. */
public class Orders<K extends Comparable<K>> {
    enum State {
        OPEN("open".length()), PAID(2) { @Override int weight() { return super.weight() + 1; } };
        private final int cost;
        State(int cost) { this.cost = Math.max(cost, 0); }
        int weight() { return cost; }
    }

    record Line(String item, int count) {
        Line { requireNonNull(item, "item"); }
    }

    private static final Comparator<Line> BY_ITEM = Comparator.comparing(Line::item).thenComparing(l -> l.count());
    private final Map<K, List<Line>> lines = new TreeMap<>();
    private Lock lock;

    static { System.setProperty("orders", String.valueOf(BY_ITEM.hashCode())); }

    Orders(Lock lock) { this(lock, new ArrayList<>()); }

    Orders(Lock lock, List<K> keys) {
        this.lock = requireNonNull(lock);
        for (K key : keys) lines.computeIfAbsent(key, absent -> new ArrayList<>()).clear();
    }

    int total(K key, State state) {
        lock.lock();
        try {
            int sum = 0;
            for (int i = 0; i < lines.get(key).size() && !lines.isEmpty(); i += lines.size()) {
                sum += lines.get(key).get(i).count() * state.weight();
            }
            do { sum--; } while (sum > state.ordinal());
            switch (state) {
                case OPEN: return sum > 0 ? Math.abs(sum) : lines.size();
                default: break;
            }
            return switch (state) {
                case PAID -> { lines.remove(key); yield lines.size(); }
                default -> state.name().length();
            };
        } finally {
            lock.unlock();
        }
    }

    Map<Integer, List<String>> itemsByCount(Object filter) {
        if (!(filter instanceof String text) || text.isBlank()) throw new IllegalArgumentException("filter: " + filter);
        String[] words = {text.trim(), text.toLowerCase(Locale.ROOT)};
        Function<Line, String> name = line -> { return line.item().concat(words[words.length - 1]); };
        var sorted = lines.values().stream().flatMap(List::stream).sorted(BY_ITEM.reversed());
        return sorted.collect(Collectors.groupingBy(line -> line.count(), Collectors.mapping(name, Collectors.toList())));
    }

    void print(File file, Missing unknown) {
        try (var out = new PrintWriter(new FileWriter(file.getPath()))) {
            Runnable task = new Runnable() {
                private int runs = lines.size();
                @Override public void run() { out.println((Object) lines.keySet()); later(); runs++; }
                void later() { synchronized (lines.keySet()) { out.flush(); } }
            };
            task.run();
            unknown.accept(file.getName()).done();
            assert file.exists() : file.toString();
        } catch (IOException | RuntimeException e) {
            e.printStackTrace(); // A comment with a { bracket.
        }
    }
}
