"""Workers and the cache, and what may go wrong with them."""

import sqlite3
from contextlib import closing

import pytest

from nextcall_model.counting import FileUsage, MemberUsage
from nextcall_server.indexing import cache as cache_module
from nextcall_server.indexing import spill
from nextcall_server.indexing.cache import Cache
from server.lsp_session import CHANGED, CREATED, DELETED, Editor, eventually, is_gone, write_files
from server.many_files import assert_indexed, many_files


def test_workers_index_a_troubled_workspace_and_a_branch_switch_and_then_leave(tmp_path):
    root = many_files(tmp_path)
    (root / "p/loop").symlink_to(root)
    odd_files = {
        "Latin.java": "class Latin { /* déjà vu, à côté */ int intact; }".encode("latin-1"),
        "Marked.java": "class Marked {\r\n int intact; }".encode("utf-8-sig"),
        "Huge.java": b" " * (9 << 20),
        "Broken.java": b"class { \x00 ( /*",
        "msgspec.py": "open('ran', 'w')",
    }
    write_files(root, odd_files)
    with Editor(cwd=root) as editor:
        editor.start(root)
        assert_indexed(editor)
        assert "intact" in editor.members_of("Latin") and "intact" in editor.members_of("Marked")
        assert "Huge.java" in editor.warnings()
        assert not (root / "ran").exists()
        progress = [params["value"] for params in editor.sent("$/progress")]
        percentages = [value["percentage"] for value in progress[:-1]]
        assert progress[0]["kind"] == "begin" and percentages == sorted(percentages)
        assert [status["indexing"] for status in editor.sent("nextcall/status")] == [True, False]

        many_files(root, "weight")
        (root / "Latin.java").unlink()
        editor.report_files(CHANGED, *root.glob("p/*.java"))
        editor.report_files(DELETED, root / "Latin.java")
        editor.wait_for(lambda: len(editor.sent("nextcall/status")) == 4)
        assert_indexed(editor, "weight")
        assert "size0" not in editor.members_of("p.C0") and "intact" not in editor.members_of("Latin")
        eventually(lambda: not editor.descendants())


def test_a_branch_switch_that_renames_thousands_of_files(tmp_path):
    def branch(prefix):
        files = {
            f"p{n % 30}/{prefix}{n}.java": f"class {prefix}{n} {{ int of{prefix}; /*{'.' * 99}*/ }}"
            for n in range(3000)
        }
        write_files(tmp_path, files)
        return [tmp_path / name for name in files]

    old = branch("Old")
    with Editor() as editor:
        assert "ofOld" in editor.start(tmp_path).members_of("Old2999")
        for path in old:
            path.unlink()
        editor.report_files(DELETED, *old)
        editor.report_files(CREATED, *branch("New"))
        eventually(lambda: all("ofNew" in editor.members_of(f"New{n}") for n in range(0, 3000, 111)))
        assert all("ofOld" not in editor.members_of(f"Old{n}") for n in range(0, 3000, 111))
        assert not [name for name in editor.names("class Scratch { Object o = new Old$0 }") if name.startswith("Old")]


def test_a_workspace_that_is_in_the_cache_starts_no_worker(tmp_path):
    root = many_files(tmp_path / "workspace")
    with Editor() as editor:
        editor.start(root)
    no_workers = {"PYTHONPATH": write_files(tmp_path / "site", {"sitecustomize.py": "import sys; sys.executable = ''"})}
    with Editor(env=no_workers) as editor:
        assert_indexed(editor.start(root))
        assert not editor.warnings()


def test_a_large_workspace_ranks_by_counts_that_are_kept_on_disk(tmp_path):
    root = many_files(tmp_path / "workspace", padding=200_000)
    with Editor(env={"XDG_CACHE_HOME": tmp_path / "cache"}) as editor:
        assert_indexed(editor.start(root))
        visits = root / "p/Visits.java"
        visits.write_text(visits.read_text().replace("zoom", "bolt"))
        editor.report_files(CHANGED, visits)
        eventually(lambda: editor.names("class Scratch { void f(p.Door door) { door.knock(); door.$0 } }")[0] == "bolt")
    assert [path.name for path in (tmp_path / "cache/nextcall").iterdir()] == ["index"]


def test_spilled_counts_read_back_as_they_were(cache_folder, monkeypatch):
    monkeypatch.setattr(spill, "_SEGMENT_BYTES", 100)
    usages = [FileUsage({digest: MemberUsage(bytes(4 * n), "clue", n, 0) for digest in (1, 2)}, n) for n in range(30)]
    cache_folder.mkdir(parents=True)
    kept = list(map(spill.Spill().keep, usages))
    assert kept == usages and not any(isinstance(usage.members, dict) for usage in kept)


def test_a_killed_worker_loses_nothing(tmp_path):
    with Editor() as editor:
        editor.start(many_files(tmp_path), wait=False)
        eventually(editor.descendants)[0].kill()
        editor.wait_until_indexed()
        assert_indexed(editor)


def test_workers_do_not_outlive_a_killed_server_and_two_more_share_its_cache(tmp_path):
    root = many_files(tmp_path)
    with Editor() as editor:
        editor.start(root, wait=False)
        workers = eventually(editor.descendants)
        editor.process.kill()
        eventually(lambda: all(map(is_gone, workers)))
    with Editor() as one, Editor() as other:
        for editor in [one.start(root, wait=False), other.start(root, wait=False)]:
            editor.wait_until_indexed()
            assert_indexed(editor)


@pytest.fixture
def cache_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    return tmp_path / "nextcall/index"


def remembered(value, key=b"key"):
    """From a cache opened anew, as in another run."""
    cache = Cache()
    if (known := cache.get(key, str)) is None:
        cache.set(key, value)
    return known or value


def test_the_cache_holds_a_value_until_our_code_changes(cache_folder, monkeypatch):
    assert [remembered("old"), remembered("new"), remembered("other", b"other key")] == ["old", "old", "other"]
    monkeypatch.setattr(cache_module, "code_version", lambda: "next")
    assert remembered("new") == "new"


@pytest.mark.parametrize(
    "damage", ["value = x'00'", "value = substr(value, 1, length(value) - 1)", "mode = 4, value = 1"]
)
def test_a_damaged_entry_is_computed_again(cache_folder, damage):
    remembered("old")
    with closing(sqlite3.connect(cache_folder / "cache.db")) as database, database:
        database.execute(f"UPDATE Cache SET {damage}")
    assert remembered("new") == "new"


def test_a_corrupt_cache_is_started_anew(cache_folder):
    write_files(cache_folder, {"cache.db": b"not a database" * 1000})
    assert [remembered("first"), remembered("second"), remembered("third")] == ["first", "second", "second"]


def test_a_cache_that_cannot_be_written_is_done_without(cache_folder):
    cache_folder.parent.write_text("a file in the way")
    assert [remembered("first"), remembered("second")] == ["first", "second"]


def test_the_cache_keeps_to_its_size(cache_folder, monkeypatch):
    monkeypatch.setattr(cache_module, "MAX_CACHE_BYTES", 1 << 20)
    for number in range(100):
        remembered("x" * 50_000, b"%d" % number)
    assert (cache_folder / "cache.db").stat().st_size < 2 << 20
    assert [remembered("evicted", b"0"), remembered("evicted", b"99")] == ["evicted", "x" * 50_000]
