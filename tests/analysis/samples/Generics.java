import java.io.*;
import java.lang.reflect.Method;
import java.math.BigDecimal;
import java.nio.file.*;
import java.time.*;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import java.util.function.*;
import java.util.stream.*;

import static java.util.Comparator.*;
import static java.util.stream.Collectors.*;

class Generics {
    interface Named { String name(); }
    static class Pet implements Named { public String name() { return ""; } int age() { return 0; } Owner owner() { return null; } }
    static class Cat extends Pet { void purr() {} }
    static class Dog extends Pet { void bark() {} }
    static class Owner { List<Pet> pets() { return null; } Optional<Path> home() { return null; } BigDecimal debt() { return null; } }

    static class Tree<T> {
        class Leaf { T value; T get() { return value; } Leaf next() { return this; } }
        class Pair<U> { T left() { return null; } U right() { return null; } }
        Leaf first() { return null; }
        <U> Pair<U> with(U other) { return null; }
    }
    static class Orchard extends Tree<File> {}
    static class Grove extends Orchard { class Twig extends Leaf {} void use(Leaf leaf, Twig twig) { leaf.get().exists(); twig.value.exists(); } }

    abstract static class Check<S extends Check<S, A>, A> { S isSet() { return null; } A actual() { return null; } }
    static class ListCheck<E> extends Check<ListCheck<E>, List<? extends E>> { ListCheck<E> all(Consumer<? super E> each) { return this; } <V> ListCheck<V> extracting(Function<? super E, V> part) { return null; } }
    abstract static class TextCheck<S extends TextCheck<S>> extends Check<S, String> { S startsWith(String s) { return null; } }
    static <E> ListCheck<E> assertThat(List<? extends E> actual) { return null; }
    static TextCheck<?> assertThat(String actual) { return null; }
    static <T> Check<?, T> assertThat(T actual) { return null; }
    static <T extends Comparable<? super T>> Check<?, T> assertThat(T actual) { return null; }

    interface Stubbing<T> { Stubbing<T> then(Function<Method, T> answer); T last(); }
    static <T> Stubbing<T> when(T call) { return null; }
    static <T> T mock(Class<T> type) { return null; }
    static <T> T that(Predicate<T> test) { return null; }
    static <T extends Pet> T adopt() { return null; }
    static <T> T first(Iterable<? extends T> all) { return null; }
    @SafeVarargs static <T> T any(T... all) { return null; }
    static <K, V, M extends Map<K, V>> M filled(M map, BiConsumer<K, V> each) { return map; }
    static <T, R> R apply(T value, Function<T, R> how) { return null; }
    static <T, R> R applyTo(Function<T, R> how, T value) { return null; }
    static String pick(long value) { return ""; }
    static File pick(Integer value) { return null; }
    static Path pick(Object... values) { return null; }
    static Path pick(CharSequence value) { return null; }
    static File run(Runnable task) { return null; }
    static <T> T run(Supplier<T> task) { return null; }
    interface Customizer<T extends Pet> { void customize(T pet); }
    void register(Customizer<?>... all) {}

    void inner(Tree<String> tree, Tree<Path>.Leaf leaf, Tree<File>.Pair<Path> pair, Tree raw) {
        tree.first().next().get().trim();
        leaf.value.getParent();
        pair.left().exists();
        pair.right().getParent();
        tree.with(1).right().intValue();
        tree.with(1).left().trim();
        tree.new Leaf().get().trim();
        new Orchard().first().get().exists();
        raw.first().get().hashCode();
    }

    <T extends Pet & Comparable<T>, U extends T> void bounds(T t, U u, List<? extends Pet> some, List<? super Cat> sink, List raw, Map<String, ?> any, Class<? extends Enum<?>> kind) {
        t.compareTo(u);
        u.owner().pets();
        some.get(0).age();
        sink.get(0).hashCode();
        raw.iterator().next().hashCode();
        any.entrySet().iterator().next().getKey().trim();
        kind.getEnumConstants()[0].name().trim();
        first(some).age();
        adopt().age();
        Generics.<Cat>adopt().purr();
        any(new Cat(), new Dog()).age();
        any(new Cat[0]).purr();
        any(1, 2.0).intValue();
        (t.age() > 0 ? new Cat() : new Dog()).age();
        (t.age() > 0 ? new ArrayList<File>() : Collections.<File>emptyList()).get(0).exists();
        (t.age() > 0 ? t : u).age();
        t.getClass().getName().trim();
        some.toArray(new Pet[0])[0].age();
        some.toArray(Pet[]::new).clone()[0].age();
        register(pet -> pet.age());
        Stream.of(List.of(new Cat()), List.of(new Dog())).flatMap(Collection::stream).forEach(pet -> pet.age());
        Stream.of(new ArrayList<Cat>(), new HashSet<Cat>()).flatMap(all -> all.stream()).forEach(pet -> pet.age());
    }

    void overloads(Owner owner, short small, char letter) {
        pick(1).trim();
        pick(small).trim();
        pick(letter).trim();
        pick(Integer.valueOf(1)).exists();
        pick(1.0).getParent();
        pick("a" + 1).getParent();
        pick().getParent();
        run(() -> owner).pets();
        run(() -> { owner.pets(); }).exists();
        run(owner::debt).signum();
        run(() -> { if (small > 0) return owner.debt(); else throw new Error(); }).signum();
        assertThat(owner.pets()).isSet().all(pet -> pet.age()).extracting(Pet::owner).all(o -> o.debt());
        assertThat("a").isSet().startsWith("a").actual().trim();
        assertThat(owner).isSet().actual().pets();
        assertThat(owner.debt()).actual().signum();
        when(mock(Owner.class).home()).then(call -> Optional.of(Path.of(call.getName()))).last().get().getParent();
        owner.pets().add(that(pet -> pet.age() > 1));
        filled(new HashMap<String, File>(), (key, file) -> file.exists()).get("").exists();
        apply(owner, o -> o.debt()).signum();
        applyTo(Owner::debt, owner).signum();
        applyTo((Owner o) -> o.debt(), owner).signum();
    }

    void streams(List<Pet> pets, Map<String, List<Owner>> towns, int[] numbers, String[] words) throws Exception {
        pets.stream().map(Pet::owner).flatMap(o -> o.pets().stream()).findFirst().orElseThrow().age();
        pets.stream().collect(groupingBy(Pet::owner)).forEach((owner, own) -> own.get(owner.pets().size()).age());
        pets.stream().collect(groupingBy(p -> p.owner(), mapping(p -> p.name(), toSet()))).forEach((o, names) -> names.iterator().next().trim());
        pets.stream().collect(groupingBy(Pet::name, TreeMap::new, counting())).firstEntry().getValue().longValue();
        pets.stream().collect(groupingBy(Pet::name, TreeMap::new, toList())).firstKey().trim();
        pets.stream().collect(groupingBy(Pet::owner, groupingBy(Pet::name, summarizingInt(p -> p.age())))).get(null).get("").getMax();
        pets.stream().collect(toMap(Pet::name, Function.identity())).get("").age();
        pets.stream().collect(toMap(p -> p.name(), p -> p.owner(), (a, b) -> a.pets().isEmpty() ? b : a, LinkedHashMap::new)).get("").debt();
        pets.stream().collect(toCollection(ArrayDeque::new)).peek().age();
        pets.stream().collect(toCollection(() -> new TreeSet<>(comparing(Pet::name)))).first().age();
        pets.stream().collect(partitioningBy(p -> p.age() > 1)).get(true).get(0).age();
        pets.stream().collect(collectingAndThen(toList(), all -> all.get(0))).age();
        pets.stream().collect(collectingAndThen(toList(), Collections::unmodifiableList)).get(0).age();
        pets.stream().collect(teeing(counting(), maxBy(comparing(Pet::age)), (count, oldest) -> oldest.get().name() + count.intValue())).trim();
        pets.stream().collect(groupingBy(Pet::name, flatMapping(p -> p.owner().pets().stream(), toList()))).get("").get(0).age();
        pets.stream().collect(groupingBy(Pet::name, reducing(BigDecimal.ZERO, p -> p.owner().debt(), BigDecimal::add))).get("").signum();
        pets.stream().collect(StringBuilder::new, (text, pet) -> text.append(pet.name()), (a, b) -> a.append(b)).reverse();
        pets.stream().collect(ArrayList<Pet>::new, List::add, List::addAll).get(0).age();
        pets.stream().reduce(BigDecimal.ZERO, (sum, pet) -> sum.add(pet.owner().debt()), BigDecimal::add).signum();
        pets.stream().filter(Cat.class::isInstance).map(Cat.class::cast).forEach(cat -> cat.purr());
        pets.stream().map(Pet::owner).map(Owner::home).flatMap(Optional::stream).forEach(path -> path.getParent());
        pets.stream().map(Pet::name).map(File::new).map(Optional::of).forEach(file -> file.get().exists());
        pets.stream().map(p -> new AbstractMap.SimpleEntry<>(p.name(), p)).forEach(e -> e.getValue().age());
        pets.stream().map(p -> new Object() { final Pet pet = p; }).forEach(held -> held.pet.age());
        pets.stream().map(p -> { if (p.age() > 1) { return null; } return p.owner(); }).forEach(o -> o.debt());
        pets.stream().<Owner>mapMulti((pet, sink) -> sink.accept(pet.owner())).forEach(o -> o.debt());
        pets.stream().filter(Predicate.not(p -> p.name().isEmpty())).mapToInt(Pet::age).boxed().forEach(n -> n.intValue());
        pets.stream().map(p -> (Supplier<Owner>) p::owner).map(Supplier::get).forEach(o -> o.debt());
        pets.stream().map(Objects::requireNonNull).map(List::of).forEach(one -> one.get(0).age());
        pets.stream().map(Pet::age).map(String::valueOf).map(String::toUpperCase).forEach(s -> s.trim());
        pets.sort(comparing(p -> p.name()));
        pets.sort(comparing(Pet::name).thenComparing(p -> p.age()).reversed().thenComparingInt(p -> p.age()));
        pets.sort(comparing((Pet p) -> p.owner(), (a, b) -> a.debt().compareTo(b.debt())));
        pets.sort(Comparator.<Pet>comparingInt(p -> p.age()).thenComparing(Pet::owner, nullsLast(comparing(o -> o.debt()))));
        Collections.max(pets, comparing(p -> p.age())).age();
        towns.entrySet().stream().sorted(Map.Entry.comparingByValue(comparing(all -> all.size()))).map(Map.Entry::getValue).flatMap(List::stream).forEach(o -> o.debt());
        towns.entrySet().stream().collect(toMap(Map.Entry::getKey, e -> e.getValue().size())).get("").intValue();
        towns.computeIfAbsent("", key -> new ArrayList<>(key.length())).get(0).debt();
        towns.getOrDefault("", List.of()).get(0).debt();
        Arrays.stream(numbers).mapToObj(i -> words[i]).forEach(w -> w.trim());
        Arrays.asList(words).get(0).trim();
        Arrays.asList(numbers).get(0).clone();
        Stream.iterate(LocalDate.now(), d -> d.plusDays(1)).limit(2).toList().get(0).getYear();
        Stream.generate(Cat::new).findAny().get().purr();
        Stream.concat(Stream.of(new Cat()), Stream.of(new Dog())).forEach(p -> p.age());
        Stream.concat(pets.stream(), Stream.empty()).forEach(p -> p.age());
        StreamSupport.stream(pets.spliterator(), false).forEach(p -> p.age());
        Map.ofEntries(Map.entry("a", new Cat()), Map.entry("b", new Cat())).get("a").purr();
        new ArrayList<>(towns.keySet()).get(0).trim();
        new HashMap<>(towns).get("").get(0).debt();
        new AtomicReference<>(new Cat()).updateAndGet(c -> c).purr();
        Collections.unmodifiableList(new ArrayList<>(pets)).get(0).age();
        Objects.requireNonNullElse(pets, List.<Pet>of()).get(0).age();
        Optional.ofNullable(pets.get(0)).map(Pet::owner).flatMap(Owner::home).or(() -> Optional.empty()).orElse(null).getParent();
        Optional.of(pets).orElseGet(Collections::emptyList).get(0).age();
        EnumSet.allOf(DayOfWeek.class).iterator().next().plus(1);
        Enum.valueOf(Month.class, "").length(true);
        ThreadLocal.withInitial(StringBuilder::new).get().reverse();
        Function.<Pet>identity().andThen(Pet::owner).compose((Cat c) -> c).apply(null).debt();
    }

    Comparator<Pet> order = comparing(p -> p.name());
    Function<Pet, Function<Owner, Supplier<String>>> curried = pet -> owner -> () -> pet.name().trim() + owner.debt();
    Map<String, Consumer<Pet>> actions = Map.of("age", pet -> pet.age());
    Queue<Pet> queue = new PriorityQueue<>((a, b) -> a.age() - b.age());
    Set<Pet> sorted = Collections.synchronizedSet(new TreeSet<>(comparing(p -> p.name())));

    Predicate<Pet> futures(ExecutorService pool, Owner owner, boolean flag) throws Exception {
        CompletableFuture.supplyAsync(() -> owner, pool).thenApply(Owner::pets).thenCompose(all -> CompletableFuture.completedFuture(all.get(0)))
            .thenCombine(CompletableFuture.supplyAsync(owner::debt), (pet, debt) -> pet.name() + debt.signum())
            .handle((text, fault) -> fault == null ? new File(text.trim()) : new File(fault.getMessage())).exceptionally(e -> null).join().exists();
        pool.submit(() -> owner.debt()).get().signum();
        pool.submit(owner::pets).get().get(0).age();
        pool.invokeAll(List.<Callable<Cat>>of(Cat::new)).get(0).get().purr();
        Object cast = (Consumer<File> & Serializable) file -> file.exists();
        return flag ? pet -> pet.age() > 1 : pet -> pet.name().isEmpty();
    }
}
