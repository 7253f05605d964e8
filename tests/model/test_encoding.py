from pathlib import Path

import numpy as np
import pytest

from nextcall_analysis.sites.site import SiteKind
from nextcall_analysis.sites.walker import walk
from nextcall_analysis.syntax.source_file import read_outline
from nextcall_model.counting import member_digest
from nextcall_model.encoding import SIGNALS, Encoder, groups_at
from snippets import Snippet

ORDERS = (Path(__file__).parent / "Orders.java").read_text()
NEIGHBOUR = "package shop; class Till { void f(java.util.concurrent.locks.Lock l) { l.lock(); l.unlock(); } }"


def encoded_at_cursor(snippet, text=None, offset=None):
    offset = offset or snippet.offset
    site, scopes = snippet.completer.site_at(snippet.path, text or snippet.text, offset, offset)
    return Encoder(site.trace, scopes).encode(site, groups_at(site))


def signal(code, word, name):
    encoded = encoded_at_cursor(Snippet(code))
    return int(encoded.inputs.signals[encoded.words.index(word), SIGNALS.index(name)])


def test_training_sees_what_serving_sees_with_the_rest_of_the_method_removed():
    snippet = Snippet("", {"shop/Orders.java": ORDERS, "shop/Till.java": NEIGHBOUR})
    path = snippet.path.parent / "shop/Orders.java"
    snippet.path, text = path, snippet.texts[path]
    kinds = set()
    for member in read_outline(text, path.stem).members:
        trace = walk(snippet.workspace.index_for(path), member, text[member.start : member.end])
        encoder = Encoder(trace, snippet.usage.around(path, snippet.usage.files[path], member_digest(member, text)))
        for site, trained in [(site, encoder.encode(site, groups_at(site))) for site in trace.sites]:
            cursor = member.start + site.offset
            depth = text.count(b"{", member.start, cursor) - text.count(b"}", member.start, cursor)
            if member.body_start is None:
                continue  # Cutting a field short also removes the declarators after it.
            served = encoded_at_cursor(snippet, text[:cursor] + b"\n}" * depth + text[member.end :], cursor)
            where = text[cursor - 40 : cursor].decode()
            assert (served is None) == (trained is None), where
            if trained:
                kinds.add(site.kind)
                assert served.words == trained.words, where
                for ours, theirs in zip(served.inputs, trained.inputs, strict=True):
                    np.testing.assert_array_equal(ours, theirs, where)
    assert kinds == set(SiteKind)


@pytest.mark.parametrize(
    ("body", "name", "having", "lacking"),
    [
        ("int n = list.$0", "has_expected_type", "size(", "isEmpty("),
        ("String s = list.$0", "has_expected_type", "getFirst(", "size("),
        ("long n = list.$0", "fits_expected_type", "size(", "isEmpty("),
        ("if (list.$0", "has_expected_type", "isEmpty(", "size("),
        ('"".substring(1, list.$0', "has_expected_type", "size(", "getFirst("),
        ("list.clear(); list.$0", "lately_on_receiver", "clear(", "size("),
        ("int listSize = list.$0", "target.covers_name", "size(", "hashCode("),
        ('System.out.println("size: " + list.$0', "nearby_string.covers_name", "size(", "hashCode("),
        ("java.util.Comparator<String> c = null; list.$0", "takes_an_unused_variable", "sort(", "forEach("),
        ("int used = 1, idle = used; foo($0", "is_unused", "idle", "used"),
    ],
)
def test_a_signal_tells_candidates_apart(body, name, having, lacking):
    code = f"class A {{ void f(java.util.List<String> list) {{ {body} }} }}"
    assert signal(code, having, name) > signal(code, lacking, name) == 0


SCOPED = """
    class A { void f(StringBuilder b) { b.reverse(); b.$0; b.capacity(); } void g(StringBuilder b) { b.length(); } }
    --- B.java
    class B { void f(StringBuilder b) { b.trimToSize(); } }
    --- far/C.java
    package far; class C { void f(StringBuilder b) { b.isEmpty(); } }
"""


@pytest.mark.parametrize(
    ("word", "scopes"),
    [
        ("reverse(", {"method"}),
        ("length(", {"file"}),
        ("trimToSize(", {"folder", "workspace"}),
        ("isEmpty(", {"workspace"}),
        ("capacity(", set()),
    ],
)
def test_a_use_is_counted_in_its_own_scope_and_later_ones_in_none(word, scopes):
    counted = {s for s in ("method", "file", "folder", "workspace") if signal(SCOPED, word, f"{s}.type.count")}
    assert counted == scopes


def test_literals_and_comments_leave_no_mark_on_the_counts():
    def keys(code):
        [usage] = Snippet(f"class A {{ void f(StringBuilder b) {{ {code} }} }}").usage.files.values()
        return [member.keys for member in usage.members.values()]

    assert keys("b.append(\"secret\").insert(42, 'x');") == keys("b.append(/* note */ \"\").insert(7, 'y');")
    assert keys("b.append(1);") != keys('b.append("1");')
