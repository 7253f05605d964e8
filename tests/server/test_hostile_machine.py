"""The server where the system refuses it: permissions, a full disk, and a cap on memory and time."""

import os
import sys

import pytest

from server.lsp_session import Editor, write_files
from server.many_files import assert_indexed, many_files
from unprivileged import AS_A_USER

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs setpriv and prlimit")


def test_an_unreadable_file_or_folder_costs_only_itself(tmp_path):
    root = write_files(many_files(tmp_path), {"Secret.java": "class Secret {}", "locked/In.java": "class In {}"})
    for name in ("Secret.java", "locked"):
        (root / name).chmod(0)
    os.mkfifo(root / "Pipe.java")
    with Editor(through=AS_A_USER) as editor:
        assert_indexed(editor.start(root))
        assert f"Cannot read {root / 'Secret.java'}: Permission denied" in editor.warnings()
    (root / "locked").chmod(0o700)


@pytest.mark.parametrize("fault", ["corrupt", "read-only", "full"])
def test_a_cache_that_fails_costs_only_time(tmp_path, fault):
    environment = {"XDG_CACHE_HOME": tmp_path / "cache", "PYTHONDONTWRITEBYTECODE": 1}  # It would be cut short.
    with Editor(env=environment) as editor:
        editor.start(many_files(tmp_path / "earlier"))
    folder = tmp_path / "cache/nextcall/index"
    for path in folder.iterdir():
        if fault == "corrupt":
            path.write_bytes(path.read_bytes()[:5000] + b"\xaa" * 50_000)
        elif fault == "read-only":
            path.chmod(0o400)
    through = ["prlimit", "--fsize=1000"] if fault == "full" else AS_A_USER
    with Editor(env=environment, through=through) as editor:
        assert_indexed(editor.start(many_files(tmp_path / "workspace", padding=200_000)))
        assert not editor.warnings()


def test_a_home_folder_as_the_workspace(tmp_path):
    caches = {f"{folder}/Stale.java": "class Stale { int member; }" for folder in (".m2", ".cache/x", "node_modules")}
    many_files(write_files(tmp_path, caches) / "work")
    with Editor(env={"HOME": tmp_path}) as editor:
        assert_indexed(editor.start(tmp_path))
        assert "member" not in editor.members_of("Stale")


PAST_THE_LIMITS = {
    "brackets": ("int x = " + "(" * 20_000 + "s.$0", "levels deep"),
    "blocks": ("{" * 20_000 + "s.$0", "levels deep"),
    "chain": ("s" + ".trim()" * 20_000 + ".$0", "levels deep"),
    "classes": ("new Object() { void f() { " * 2000 + "s.$0", "classes nested"),
    "method": ("s.trim();\n" * 200_000 + "s.$0", "larger than the limit"),
    "file": (" " * (9 << 20) + "s.$0", "larger than the limit"),
}


@pytest.mark.parametrize("shape", PAST_THE_LIMITS)
def test_input_past_a_limit_is_refused_within_a_cap_on_memory_and_time(tmp_path, shape):
    body, cause = PAST_THE_LIMITS[shape]
    code = f"class Scratch {{ void f(String s) {{ {body} }} }}"
    write_files(tmp_path, {"Scratch.java": code.replace("$0", "")})
    with Editor(through=["prlimit", f"--data={800 << 20}", "--cpu=20"]) as editor:
        assert "length" not in editor.start(tmp_path).names(code)
        assert cause in editor.warnings()
        assert "length" in editor.members_of("String")
