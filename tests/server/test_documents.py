import random
import re
from pathlib import Path

import pytest
from lsprotocol.types import Position, Range

from nextcall_server.lsp.documents import Document
from server.lsp_session import position_in

ENCODINGS = ("utf-8", "utf-16", "utf-32")
PIECES = ("a", "é", "漢", "😀", "\n", "\r", "\r\n", "\f", "\v", "\x85", "\u2028", " ")


def document(text, encoding="utf-16"):
    return Document(Path("/A.java"), text, encoding)


def places(text):
    """Every index but those between a CR and its LF."""
    return [index for index in range(len(text) + 1) if text[max(0, index - 1) : index + 1] != "\r\n"]


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_random_edits_keep_the_text_and_the_positions_right(encoding):
    rng = random.Random(encoding)
    text, ours = "", document("", encoding)
    for _ in range(10_000):
        start, end = sorted(rng.choices(places(text), k=2))
        inserted = "".join(rng.choices(PIECES, k=rng.randrange(12)))
        span = {"start": position_in(text, start, encoding), "end": position_in(text, end, encoding)}
        assert ours.range(len(text[:start].encode()), len(text[:end].encode())) == span
        ours.edit(Range(Position(**span["start"]), Position(**span["end"])), inserted)
        text = text[:start] + inserted + text[end:]
        assert ours.text == text.encode()


@pytest.mark.parametrize(
    ("text", "line", "character", "expected"),
    [
        ("abc", 0, 9, "abcX"),
        ("abc\nd", 0, 4, "abcX\nd"),
        ("abc\r\nd", 0, 4, "abcX\r\nd"),
        ("abc\nd", 7, 0, "abc\ndX"),
        ("a😀", 0, 2, "aX😀"),
        ("", 3, 3, "X"),
    ],
)
def test_a_position_that_is_not_in_the_text_is_clamped(text, line, character, expected):
    ours = document(text)
    ours.edit(Range(Position(line, character), Position(line, character)), "X")
    assert ours.text.decode() == expected


def test_a_byte_order_mark_counts_in_positions_but_is_not_analysed():
    ours = document("\ufeffclass A {}")
    assert re.fullmatch(rb" +class A {}", ours.source)
    assert ours.source[ours.offset(Position(0, 1)) :] == b"class A {}"


def test_half_a_surrogate_pair_keeps_its_width():
    ours = document("\ud83dab")
    assert ours.text[ours.offset(Position(0, 2)) :] == b"b"
