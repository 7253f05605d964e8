from html.parser import HTMLParser

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from nextcall_analysis.declarations import CONSTRUCTOR, MemberReference
from nextcall_analysis.javadoc import documentation

SHELF = b"""
package shop;
/** The class. */
@Deprecated
public class Shelf<T extends Comparable<T>> {
    /** Two fields. */ int width, depth[];
    /** The constructor. */ Shelf(int width) {}
    /** No parameters. */ // An ordinary comment may come between.
    @Override void put() {}
    /** An entry. */ void put(final java.util.Map.@A Entry<String, int[]> entry) {}
    /** Arrays. */ void put(int[] a[], @A String... rest) {}
    /** Variables. */ <U, V extends T> void put(T t, U u, V[] v) {}
    /** A receiver. */ void take(Shelf<T> this, long count) {}
    /* Not documentation. */ void plain() {}
    /** {@inheritDoc} */ void inherited() {}
    enum Side { /** A constant. */ LEFT, RIGHT; /** In an enum. */ void flip() {} }
    /** @param x The component. */ record Spot(int x, int y) { /** Compact. */ Spot {} }
    @interface Tag { /** An element. */ String value(); /** In an interface. */ int MAX = 1; }
}
/** Dollars. */ class $Odd$Name { /** Nested. */ class In {} }
"""


@pytest.mark.parametrize(
    ("owner", "member", "parameters", "expected"),
    [
        ("Shelf", "", None, "The class."),
        ("Shelf", "depth", None, "Two fields."),
        ("Shelf", CONSTRUCTOR, ("int",), "The constructor."),
        ("Shelf", "put", (), "No parameters."),
        ("Shelf", "put", ("Entry",), "An entry."),
        ("Shelf", "put", ("int[][]", "String[]"), "Arrays."),
        ("Shelf", "put", ("T", "U", "V[]"), "Variables."),
        ("Shelf", "put", ("Comparable", "Object", "Comparable[]"), "Variables."),
        ("Shelf", "take", ("long",), "A receiver."),
        ("Shelf$Side", "LEFT", None, "A constant."),
        ("Shelf$Side", "flip", (), "In an enum."),
        ("Shelf$Spot", "x", (), "The component."),
        ("Shelf$Spot", CONSTRUCTOR, ("int", "int"), "Compact."),
        ("Shelf$Tag", "value", (), "An element."),
        ("Shelf$Tag", "MAX", None, "In an interface."),
        ("$Odd$Name$In", "", None, "Nested."),
        ("Shelf", "put", ("long",), None),
        ("Shelf", "put", None, None),
        ("Shelf", "plain", (), None),
        ("Shelf", "inherited", (), None),
        ("Shelf$Side", "RIGHT", None, None),
        ("Shelf$Spot", "y", (), None),
        ("Absent", "", None, None),
    ],
)
def test_the_right_comment_is_found(owner, member, parameters, expected):
    assert documentation(SHELF, MemberReference(f"shop.{owner}", member, parameters)) == expected


def test_a_compact_source_file_is_a_class():
    source = b"/** Greets. */ void greet() {} /** A pair. */ record Pair() {}"
    assert documentation(source, MemberReference("Main", "greet", ())) == "Greets."
    assert documentation(source, MemberReference("Main$Pair")) == "A pair."


def rendered(comment):
    return documentation(f"{comment}\nclass A {{}}".encode(), MemberReference("A"))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("One\n * line.\n * <p>Two.<P>Three.", "One line.\n\nTwo.\n\nThree."),
        ("{@code Map<K, V> m = {a}} and {@literal a<b}", "`Map<K, V> m = {a}` and a\\<b"),
        ("{@link List#add(int, Object)}, {@link #size() its size}", "`List.add(int, Object)`, `its size`"),
        ("{@linkplain java.util.List a list}", "a list"),
        ("{@return the size}", "Returns the size."),
        ("<ul><li>a<li><b>b</b></ul>", "- a\n- **b**"),
        ("<h2>Use</h2>A List<String> &amp; *stars*", "**Use**\n\nA List\\<String\\> \\& \\*stars\\*"),
        ("<pre> {@code\n *   @Test\n *     f(a < b);\n * }</pre>", "```java\n@Test\n  f(a < b);\n```"),
        ("<pre>\n * @interface A {}\n * ```\n * </pre>", "````java\n@interface A {}\n```\n````"),
        ("{@snippet lang=java :\n * f(); // @highlight substring=f\n * }", "```java\nf();\n```"),
        ('<a href="https://example.org/a(b)">web</a>', "[web](https://example.org/a%28b%29)"),
        ('<a href="command:quit">here</a> <img src="https://example.org/a.png" alt="pic">', "here pic"),
        ("{@code never closed", "`never closed`"),
    ],
)
def test_javadoc_becomes_markdown(text, expected):
    assert rendered(f"/** {text} */") == expected


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(("start", "margin", "end"), [("/**", " * ", " */"), ("///", "/// ", "///")])
def test_block_tags_are_grouped(newline, start, margin, end):
    lines = [
        "Finds it.",
        "@author nobody",
        "@param <T> the type",
        "@param key what to",
        "  look for",
        "@return {@code null} if absent",
        "@exception IOException on failure",
        "@deprecated Too slow.",
        "@see Map#get",
    ]
    assert rendered(newline.join([start, *(margin + line for line in lines), end])).split("\n\n") == [
        "Finds it.",
        "**Deprecated:** Too slow.",
        "**Parameters:**",
        "- `<T>`: the type\n- `key`: what to look for",
        "**Returns:** `null` if absent",
        "**Throws:**",
        "- `IOException`: on failure",
        "**See also:**",
        "- `Map.get`",
    ]


def test_markdown_comments_keep_their_markup():
    comment = """
        /// An earlier comment.

        /// **Bold**, [String#length()], [a list][java.util.List], items[i] and `{@code x}`.
        ///
        /// ```
        /// @interface A {}
        /// ```"""
    assert rendered(comment) == (
        "**Bold**, `String.length()`, a list, items\\[i\\] and `{@code x}`.\n\n```java\n@interface A {}\n```"
    )


@pytest.mark.parametrize("opening", ["<b>", "<ul><li>", "{@link a ", "{@return ", "[", "> "])
@pytest.mark.parametrize("form", ["/** {} */", "/// {}"])
def test_deep_nesting_still_gives_the_text(opening, form):
    assert rendered(form.format("Words " + opening * 3000)).count("Words") == 1


class Elements(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.found = []
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        self.found.append((tag, dict(attrs)))


FRAGMENTS = [
    *("`", "```", "\n", "\n\n", "    ", "\\", "|", "!", "[x]", "(command:x)", ": command:x", "}", "{@code ", "{@link "),
    *("<pre>", "</pre>", "<code>", "</code>", "<li>", "<table><tr><td>", "<br>", "<!--", "&lt;", "kbd>", "<kbd>"),
    *("<img src=x>", "<a href='command:x'>", "<a href='https://example.org/)'>", "</a>", "<command:x>", "@see "),
]


@settings(derandomize=True, deadline=None, max_examples=200)
@given(st.lists(st.sampled_from(FRAGMENTS), max_size=12).map("".join), st.booleans())
@example("{@code a}{@code `}{@code <img src=x>}", False)
@example("{@code `a}{@code <img src=x>}", False)
@example("![x](https://example.org/x.png) [x](command:x)", True)
def test_nothing_live_gets_through(text, is_markdown):
    comment = "/// " + text.replace("\n", "\n/// ") if is_markdown else f"/** {text} */"
    for tag, attributes in Elements(MarkdownIt("commonmark").enable("table").render(rendered(comment) or "")).found:
        assert tag not in ("img", "kbd")
        assert tag != "a" or attributes["href"].startswith("https://")
