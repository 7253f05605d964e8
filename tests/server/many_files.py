"""A workspace that takes workers to index."""

from server.lsp_session import write_files

FILES = 60


def many_files(root, member="size", padding=5000):
    """Too much to index without workers. Each call makes text that no cache has seen."""
    comment = f"// {root} {'.' * padding}\n"
    files = {
        f"p/C{n}.java": f"package p; {comment} public class C{n} {{ public int {member}{n}; }}" for n in range(FILES)
    }
    calls = " ".join(f"void m{n}(Door door) {{ door.knock(); door.zoom(); }}" for n in range(20))
    files["p/Door.java"] = (
        "package p; public class Door { public void bolt() {} public void knock() {} public void zoom() {} }"
    )
    files["p/Visits.java"] = f"package p; class Visits {{ {calls} }}"
    return write_files(root, files)


def assert_indexed(editor, member="size"):
    for n in range(0, FILES, 6):
        assert f"{member}{n}" in editor.members_of(f"p.C{n}")
    assert editor.names("class Scratch { void f(p.Door door) { door.knock(); door.$0 } }")[0] == "zoom"
