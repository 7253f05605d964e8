"""The index follows the disk, the buffers and the settings."""

import shutil

import pytest

from nextcall_model.manifest import SHIPPED_MODEL
from server.lsp_session import CHANGED, CREATED, DELETED, PLAIN, RICH, Editor, eventually, write_files


@pytest.fixture(scope="module")
def editor(tmp_path_factory):
    with Editor() as editor:
        yield editor.start(
            write_files(tmp_path_factory.mktemp("with space é"), {"Box.java": "class Box { int saved; }"})
        )


def test_an_unsaved_buffer_overrides_the_disk_until_it_is_closed(editor):
    uri = (editor.root / "Box.java").as_uri()
    editor.open(uri, "class Box { int opened; }")
    assert "opened" in editor.members_of("Box")
    changes = [{"text": "class Box { int typed; }"}]
    editor.notify("textDocument/didChange", {"textDocument": {"uri": uri, "version": 2}, "contentChanges": changes})
    assert {"saved", "opened", "typed"} & {*editor.members_of("Box")} == {"typed"}
    editor.close(uri)
    assert {"saved", "opened", "typed"} & {*editor.members_of("Box")} == {"saved"}


def test_an_old_version_in_a_diff_view_overrides_nothing(editor):
    editor.open("git:/Box.java?ref=HEAD", "class Box { int old; }")
    assert "old" not in editor.members_of("Box")


def test_a_file_opened_through_a_link_is_the_same_file(editor, tmp_path):
    (tmp_path / "link").symlink_to(editor.root)
    uri = (tmp_path / "link/Box.java").as_uri()
    editor.open(uri, "class Renamed {}")
    assert "saved" not in editor.members_of("Box")
    editor.close(uri)


def test_created_changed_and_deleted_files(editor):
    path = editor.root / "Cup.java"
    for kind, member in ((CREATED, "first"), (CHANGED, "second")):
        path.write_text(f"class Cup {{ int {member}; }}")
        editor.report_files(kind, path)
        eventually(lambda member=member: member in editor.members_of("Cup"))
    assert "first" not in editor.members_of("Cup")
    path.unlink()
    editor.report_files(DELETED, path)
    eventually(lambda: "second" not in editor.members_of("Cup"))


def test_a_folder_that_comes_and_goes_whole(editor):
    folder = write_files(editor.root / "p", {"q/Jug.java": "package p.q; public class Jug { public int full; }"})
    editor.report_files(CREATED, folder)
    eventually(lambda: "full" in editor.members_of("p.q.Jug"))
    shutil.rmtree(folder)
    editor.report_files(DELETED, folder)
    eventually(lambda: "full" not in editor.members_of("p.q.Jug"))


def test_a_workspace_folder_is_added_and_removed(editor, tmp_path):
    write_files(tmp_path, {"Pan.java": "class Pan { int hot; }"})
    folder, uri = {"uri": tmp_path.as_uri(), "name": "more"}, (tmp_path / "Cook.java").as_uri()
    editor.notify("workspace/didChangeWorkspaceFolders", {"event": {"added": [folder], "removed": []}})
    eventually(lambda: "hot" in editor.members_of("Pan", uri))
    editor.notify("workspace/didChangeWorkspaceFolders", {"event": {"added": [], "removed": [folder]}})
    eventually(lambda: "hot" not in editor.members_of("Pan", uri))
    editor.close(uri)


def test_the_classpath_changes_without_a_restart(editor, tmp_path):
    write_files(tmp_path, {"lib/Pot.java": "package lib; public class Pot { public int lid; }"})
    editor.configure(classpath=[str(tmp_path)])
    eventually(lambda: "lid" in editor.members_of("lib.Pot"))
    editor.configure()
    eventually(lambda: "lid" not in editor.members_of("lib.Pot"))
    assert "saved" in editor.members_of("Box")


def test_a_changed_build_file_is_read_again(editor, tmp_path):
    write_files(tmp_path, {"lib/Wok.java": "package lib; public class Wok { public int rim; }"})
    entries = f'<classpathentry kind="src" path=""/><classpathentry kind="lib" path="{tmp_path}"/>'
    write_files(editor.root, {".classpath": f"<classpath>{entries}</classpath>"})
    editor.report_files(CREATED, editor.root / ".classpath")
    eventually(lambda: "rim" in editor.members_of("lib.Wok"))


def test_a_changed_settings_file_applies(editor):
    path = write_files(editor.root, {"nextcall.toml": 'exclude = ["Box.java"]\ncolour = 1'}) / "nextcall.toml"
    editor.report_files(CREATED, path)
    eventually(lambda: "saved" not in editor.members_of("Box"))
    assert editor.warnings().count("'colour'") == 1
    path.unlink()
    editor.report_files(DELETED, path)
    eventually(lambda: "saved" in editor.members_of("Box"))


def test_a_bad_model_gets_a_message_and_the_next_serves(editor):
    own = editor.root / ".nextcall/model"
    shutil.copytree(SHIPPED_MODEL, own)
    editor.report_files(CREATED, own)
    editor.wait_for(lambda: editor.sent("nextcall/status")[-1]["model"] == str(own))
    editor.configure(model="no-such-model")
    editor.wait_for(lambda: "no-such-model" in editor.warnings())
    assert "saved" in editor.members_of("Box")
    assert editor.sent("nextcall/status")[-1]["model"] == str(own)
    editor.configure()


def test_a_client_that_cannot_watch_and_is_asked_for_its_settings(tmp_path):
    with Editor() as editor:
        editor.answers["workspace/configuration"] = [{"exclude": ["Hidden.java"]}]
        editor.start(tmp_path, capabilities=PLAIN | {"workspace": {"configuration": True}})
        write_files(tmp_path, {"Hidden.java": "class Hidden { int shy; }", "Mug.java": "class Mug { int handle; }"})
        eventually(lambda: "handle" in editor.members_of("Mug"))
        assert "shy" not in editor.members_of("Hidden")
        assert not editor.sent("client/registerCapability")


def test_a_lone_file_finds_its_neighbours(tmp_path):
    write_files(tmp_path, {"p/q/Tap.java": "package p.q; public class Tap { public int flow; }"})
    code = "package p; class A { void f(p.q.Tap tap) { tap.$0 } }"
    with Editor() as editor:
        editor.start(capabilities={"window": RICH["window"]}, options={"nextcall": {"inlineCompletion": "no"}})
        eventually(lambda: "flow" in editor.names(code, (tmp_path / "p/A.java").as_uri()))
        assert "inlineCompletion = 'no'" in editor.warnings()
        assert not editor.sent("nextcall/status")
