import pytest

from nextcall_server.roots import find_root
from nextcall_server.settings import Settings, load_settings
from server.lsp_session import write_files


@pytest.fixture
def user_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))
    return tmp_path / "config/nextcall"


def load(*roots, **editor):
    warnings = []
    return load_settings(roots, editor, warnings.append), warnings


def test_the_editor_wins_then_the_workspace_then_the_user(tmp_path, user_folder):
    write_files(user_folder, {"nextcall.toml": 'device = "cuda"\nmodel = "mine"\ninlineCompletion = false'})
    write_files(tmp_path, {"nextcall.toml": 'device = "cpu"\nmode = "companion"\nclasspath = ["a.jar"]'})
    settings, warnings = load(tmp_path, mode="standalone", classpath=[], javaHome="", model=None)
    assert settings == Settings(
        (tmp_path / "a.jar",), model=user_folder / "mine", device="cpu", inline_completion=False
    )
    assert not warnings


def test_of_several_roots_the_first_wins_and_lists_add_up(tmp_path):
    files = {"a/nextcall.toml": 'device = "cpu"\nexclude = "x"', "b/nextcall.toml": 'device = "cuda"\nexclude = ["y"]'}
    write_files(tmp_path, files)
    assert load(tmp_path / "a", tmp_path / "b")[0] == Settings(device="cpu", exclude=("x", "y"))


def test_a_wrong_key_or_value_is_named_and_the_rest_applies(tmp_path):
    write_files(tmp_path, {"nextcall.toml": 'java_home = "/jdk"\ndevice = "gpu"\nexclude = [1]\nmode = "companion"'})
    settings, (key, device, exclude) = load(tmp_path)
    assert settings == Settings(mode="companion")
    assert "'java_home'" in key and "did you mean 'javaHome'" in key and str(tmp_path) in key
    assert "'gpu'" in device and "auto, cuda, cpu" in device
    assert "exclude" in exclude and "list of strings" in exclude


def test_a_syntax_error_names_the_file_and_line(tmp_path):
    write_files(tmp_path, {"nextcall.toml": 'mode = "companion"\njavaHome = "C:\\jdk"'})
    settings, [warning] = load(tmp_path, device="cpu")
    assert settings == Settings(device="cpu")
    assert "nextcall.toml" in warning and "line 2" in warning


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "latin-1", "gbk"])
@pytest.mark.parametrize("heading", ["", "[nextcall]\r\n"])
def test_a_file_as_windows_saves_it(tmp_path, encoding, heading):
    words = "获取用户名称" if encoding == "gbk" else "Größe für den Käufer"
    write_files(tmp_path, {"nextcall.toml": f'{heading}exclude = ["{words}"]\r\n'.encode(encoding)})
    assert load(tmp_path) == (Settings(exclude=(words,)), [])


@pytest.mark.parametrize(
    ("marks", "root"),
    [
        (["r/.git/HEAD", "r/b/pom.xml", "r/b/m/pom.xml", "pom.xml"], "r/b"),
        (["r/.git/HEAD"], "r"),
        (["r/b/m/nextcall.toml", "r/b/pom.xml"], "r/b/m"),
        ([], "r/b/m"),
    ],
)
def test_the_root_above_a_lone_file(tmp_path, marks, root):
    write_files(tmp_path, dict.fromkeys(marks, ""))
    assert find_root(tmp_path / "r/b/m/src/main/java/p/q/A.java", b"package p.q;") == tmp_path / root


def test_a_home_folder_is_never_taken_for_a_root(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(write_files(tmp_path, {".git/HEAD": ""})))
    assert find_root(tmp_path / "A.java", b"") is None
    assert find_root(tmp_path / "notes/A.java", b"") == tmp_path / "notes"


def test_the_editors_classpath_adds_to_the_workspaces(tmp_path):
    write_files(tmp_path, {"nextcall.toml": 'classpath = ["own.jar", "both.jar"]'})
    settings, _ = load(tmp_path, classpath=["both.jar", "jdtls.jar"])
    assert [path.name for path in settings.classpath] == ["both.jar", "jdtls.jar", "own.jar"]


@pytest.mark.parametrize("text", ["a = " + "1" * 5000, "a = " + "[" * 5000, "[nextcall" + ".nextcall" * 20_000 + "]"])
def test_a_file_past_the_limits_is_passed_over(tmp_path, text):
    settings, [warning] = load(write_files(tmp_path, {"nextcall.toml": text}))
    assert settings == Settings()
    assert "nextcall.toml" in warning
