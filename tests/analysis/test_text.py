import os

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nextcall_analysis.text import MAX_SOURCE_BYTES, SourceRefused, decode_source, read_source

SOURCE = 'package shop;\r\n\r\n/** {0} */\r\nclass Cart {{\r\n    String label = "{0}";\r\n}}\r\n'


@pytest.mark.parametrize(
    ("encoding", "words"),
    [
        ("utf-8-sig", "café 😀"),
        ("utf-16", "café 😀"),
        ("utf-16-le", "plain"),
        ("utf-16-be", "plain"),
        ("utf-32", "café 😀"),
        ("latin-1", "Größe für den Käufer"),
        ("gbk", "获取用户名称"),
        ("shift_jis", "ユーザー名を表示する"),
        ("cp1251", "Привет, мир"),
    ],
)
def test_other_encodings_become_utf8(encoding, words):
    text = "import java.util.concurrent.Future;\n" * 200 + SOURCE.format(words)
    assert decode_source(text.encode(encoding)) == text.encode()


@pytest.mark.parametrize(("declared", "encoding", "word"), [("GBK", "gbk", "库"), ("UTF-8", "latin-1", "Größe für")])
def test_an_xml_declaration_counts_where_it_can_be_true(declared, encoding, word):
    text = f'<?xml version="1.0" encoding="{declared}"?>\n<entry path="{word}/a.jar"/>'
    assert decode_source(text.encode(encoding)) == text.encode()


@settings(derandomize=True, database=None, deadline=None)
@given(st.text() | st.sampled_from(['<?xml version="1.0" encoding="ISO-8859-1"?> é', "<meta charset=gbk> é"]))
def test_valid_utf8_is_left_alone(words):
    data = SOURCE.format(words).encode()
    assert decode_source(data) == data


@settings(derandomize=True, database=None, deadline=None, max_examples=50)
@given(st.binary())
def test_any_bytes_give_utf8_without_a_bom(data):
    assert not decode_source(data).decode().startswith("\ufeff")


def test_a_huge_file_is_refused(tmp_path):
    with (tmp_path / "Huge.java").open("wb") as file:
        file.truncate(MAX_SOURCE_BYTES + 1)
    with pytest.raises(SourceRefused, match=r"Huge\.java is larger than the limit of 8 MB"):
        read_source(tmp_path / "Huge.java")


@pytest.mark.skipif(os.name == "nt", reason="Windows has no pipes among its files")
def test_a_pipe_is_refused_without_waiting_for_it(tmp_path):
    os.mkfifo(tmp_path / "Pipe.java")
    with pytest.raises(SourceRefused, match="not a regular file"):
        read_source(tmp_path / "Pipe.java")
