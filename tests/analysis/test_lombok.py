"""The members that Lombok generates."""

import pytest

from analysis.completion_cases import check
from snippets import Snippet, complete

IMPORTS = "import java.io.File; import java.util.*; import lombok.*; import lombok.experimental.*;\n"


def using(declaration, expression):
    user = f"class A {{ void f(Order order) {{ {expression} }} }}"
    return f"--- Order.java\n{IMPORTS}{declaration}\n--- A.java\n{IMPORTS}{user}"


ACCESSORS = {
    "@Getter class Order { int total; boolean paid, isSent; Boolean late; static int count; int $x; }": (
        "getTotal isPaid isSent getLate -setTotal -getCount -isIsSent -get$x"
    ),
    "@Setter class Order { int total; boolean isSent; final int id = 0; }": "setTotal setSent -setId -getTotal",
    "class Order { @Getter static int count; @Setter int total; int other; }": "getCount setTotal -getOther",
    "@Data class Order { private int total; private final int id; }": "getTotal setTotal getId -setId -total",
    "@Value class Order { int total; @PackagePrivate int id; }": "getTotal id -setTotal -total",
    "@Value @Setter class Order { int total; @NonFinal int id; }": "setId -setTotal",
    "@Data class Order { @Getter(AccessLevel.NONE) int total; @Setter(value = AccessLevel.PRIVATE) int id; }": (
        "setTotal getId -getTotal -setId"
    ),
    "@Data @Setter(AccessLevel.NONE) class Order { int total; }": "getTotal -setTotal",
    "@With @Value class Order { int total; int fixed = 1; }": "withTotal -withFixed",
    "@With record Order(int total) { }": "withTotal total",
    "@Getter enum Order { FIRST; int total; }": "getTotal -getFIRST",
    "@Data @Accessors(fluent = true) class Order { private int total; }": "total -getTotal -setTotal",
    '@Getter @Accessors(prefix = {"m", "_"}) class Order { int mTotal, _id, money; }': "getTotal getId -getOney",
    "@Getter @Accessors(fluent = true) class Order { @Accessors(fluent = false) int id; }": "getId",
    "@Getter class Order { String url; String getURL() { return url; } }": "getURL -getUrl",
    "@FieldDefaults(level = AccessLevel.PRIVATE, makeFinal = true) @Setter class Order { int total; public int id; }": (
        "id -total -setTotal"
    ),
}


@pytest.mark.parametrize(("declaration", "names"), ACCESSORS.items())
def test_accessors(declaration, names):
    check(using(declaration, "order.$0"), names)


PARENT = "@SuperBuilder(toBuilder = true) @Getter abstract class Base<T> { T id; }"
OFFERED = [
    ("@Builder class Order { int total; static int n; final int id = 0; }", "Order.builder().$0", "total build -n -id"),
    ("@Builder class Order { @Builder.Default final int id = 0; }", "Order.builder().$0", "id"),
    ("@Builder record Order(int total, @Singular List<File> files) { }", "Order.builder().$0", "total file build"),
    ("@Builder class Order { }", "Order.$0", "builder OrderBuilder"),
    ("@Builder class Order { }", "order.$0", "-toBuilder"),
    ("@Builder(toBuilder = true) class Order { int total; }", "order.toBuilder().$0", "total"),
    ('@Builder(builderMethodName = "", toBuilder = true) class Order { }', "Order.$0", "-builder"),
    ("@Builder(access = AccessLevel.PRIVATE) class Order { }", "Order.$0", "-builder -OrderBuilder"),
    (
        '@Builder(builderClassName = "Draft", builderMethodName = "draft", buildMethodName = "done",'
        ' setterPrefix = "with") class Order { int total; @Singular Set<File> entries; }',
        "Order.Draft draft = Order.draft(); draft.$0",
        "withTotal withEntry withEntries clearEntries done -build",
    ),
    (
        "@Builder class Order { @Singular List<File> children, statuses, mailBoxes, oldShelves;"
        ' @Singular("axis") List<File> axes; @Singular Map<String, File> byNames; }',
        "Order.builder().$0",
        "child status mailBox oldShelf axis byName clearAxes",
    ),
    ("class Order { int total; @Builder Order(int net) { } }", "Order.builder().$0", "net build -total"),
    ("class Order { @Builder static File open(String name) { } }", "Order.builder().name(null).build().$0", "exists"),
    ("class Order { @Builder void send(String to) { } }", "Order.VoidBuilder b = order.builder(); b.$0", "to"),
    (
        "@Builder class Order { int total; static class OrderBuilder { OrderBuilder free() { return this; } } }",
        "Order.builder().free().total(1).$0",
        "free total build",
    ),
    (
        f"{PARENT} @SuperBuilder class Order extends Base<File> {{ int total; }}",
        "Order.builder().id(null).$0",
        "total id",
    ),
    (
        f"{PARENT} @SuperBuilder(toBuilder = true) class Order extends Base<File> {{ int total; }}",
        "order.toBuilder().total(1).id(null).build().$0",
        "total getId",
    ),
    (f"{PARENT} class Order {{ }}", "Base.$0", "-builder"),
    ('@AllArgsConstructor(staticName = "of") class Order<T> { T item; }', 'Order.of("").item.$0', "trim"),
    ('@Value(staticConstructor = "of") class Order { }', "Order.$0", "of"),
    ("@Data @Accessors(chain = true) class Order { int total; }", "order.setTotal(1).$0", "getTotal"),
    (
        "@Accessors(fluent = true) class Order { @Getter static class Line { private int n; } }",
        "new Order.Line().$0",
        "n",
    ),
    ("@UtilityClass class Order { int LIMIT = 1; void check() { } }", "Order.$0", "LIMIT check"),
    ("@UtilityClass class Order { }", "new $0", "-Order"),
    (
        "@FieldNameConstants class Order { int total; transient int a; static int b;"
        " @FieldNameConstants.Exclude int c; }",
        "Order.Fields.$0",
        "total -a -b -c",
    ),
    (
        '@FieldNameConstants(asEnum = true, innerTypeName = "F") class Order { int total; }',
        "Order.F.total.$0",
        "ordinal",
    ),
    ("class Order { }", "val files = List.of(new File(null)); for (val file : files) file.$0", "exists"),
]


@pytest.mark.parametrize(("declaration", "expression", "names"), OFFERED)
def test_builders_and_the_rest(declaration, expression, names):
    check(using(declaration, expression), names)


def test_a_builder_keeps_its_type_arguments():
    code = using("@Builder @Getter class Order<T> { T item; }", "Order.<File>builder().item(null).build().getItem().$0")
    assert complete(code).receiver_type == "File"


FIELDS = "{ final int id; @NonNull String name; int total; final int fixed = 1; static int count; }"
ALL = ("int id", "String name", "int total")


@pytest.mark.parametrize(
    ("annotations", "expected"),
    [
        ("@RequiredArgsConstructor", {ALL[:2]}),
        ("@Data", {ALL[:2]}),
        ("@Value", {ALL}),
        ("@Data @Builder", {ALL}),
        ("@Data @NoArgsConstructor(force = true) @AllArgsConstructor", {(), ALL}),
        ("@NoArgsConstructor @AllArgsConstructor(access = AccessLevel.PRIVATE)", {()}),
        ("@Getter", {()}),
        ("@StandardException", {(), ("String message",), ("Throwable cause",), ("String message", "Throwable cause")}),
    ],
)
def test_constructors(annotations, expected):
    signatures = Snippet(using(f"{annotations} class Order {FIELDS}", "new Order($0")).signatures()
    assert {overload.parameters for overload in signatures.overloads} == expected


def test_a_logger():
    check("import lombok.extern.java.Log; @Log class A { static void f() { log.$0 } }", "severe")
    logger = {"org/slf4j/Logger.java": "package org.slf4j; public interface Logger { void debug(String s); }"}
    check("@lombok.extern.slf4j.Slf4j class A { void f() { log.$0 } }", "debug", logger)


@pytest.mark.parametrize(
    ("imports", "names"),
    [
        ("import lombok.Value;", "getTotal"),
        ("import lombok.*;", "getTotal"),
        ("import lombok.Getter;", "total -getTotal"),
        ("import lombok.*; import org.springframework.beans.factory.annotation.Value;", "total -getTotal"),
    ],
)
def test_only_lomboks_own_annotations_count(imports, names):
    check(
        "class A { void f(Order order) { order.$0 } }",
        names,
        {"Order.java": f"{imports} @Value class Order {{ int total; }}"},
    )


def test_a_half_typed_class_keeps_its_members():
    check(IMPORTS + "@Data class A {\n    File file\n    void f() {\n        if (getFile().$0\n}", "exists")
