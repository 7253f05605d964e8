import functools
import http.server
import shutil
import threading
from pathlib import Path

import msgspec
import onnx
import pytest
from typer.testing import CliRunner

from nextcall_model import manifest
from nextcall_model.manifest import NETWORK_FILE, SHIPPED_MODEL, read_manifest, write_manifest
from nextcall_model.team_counts import COUNTS_FILE, read_team_counts, write_team_counts
from nextcall_server.cli import app
from nextcall_server.models import installed_model


@pytest.fixture(autouse=True)
def nothing_installed(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))


@pytest.fixture
def team_model(tmp_path):
    def make(name):
        folder = shutil.copytree(SHIPPED_MODEL, tmp_path / name)
        write_manifest(folder, msgspec.structs.replace(read_manifest(folder), corpus=(name,)))
        write_team_counts(folder, {1: b"1234"})
        return folder

    return make


def model(*arguments):
    return CliRunner().invoke(app, ["model", *map(str, arguments)], catch_exceptions=False)


def installed():
    return read_manifest(installed_model()).corpus[0] if installed_model().exists() else None


def refusal(*arguments):
    result = model(*arguments)
    assert result.exit_code == 1
    [line] = result.stderr.splitlines()
    return line


def test_rollback_goes_to_the_previous_model_and_then_to_the_shipped_one(team_model):
    for name in ("monday", "tuesday", "wednesday"):
        assert model("install", team_model(name)).exit_code == 0
        assert installed() == name
    assert read_team_counts(installed_model()) == {1: b"1234"}
    for name in ("tuesday", None):
        assert model("rollback").exit_code == 0
        assert installed() == name
    assert "no model is installed" in refusal("rollback")


@pytest.mark.parametrize("kind", ["zip", "gztar"])
def test_an_archive_is_installed_from_a_url(team_model, tmp_path, kind, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    archive = Path(shutil.make_archive(tmp_path / "nightly", kind, tmp_path, team_model("monday").name))
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=tmp_path)
    with http.server.HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        results = [model("install", f"http://127.0.0.1:{server.server_port}/{n}") for n in (archive.name, "gone.zip")]
        server.shutdown()
    assert [result.exit_code for result in results] == [0, 1]
    assert "cannot download" in results[1].stderr
    assert installed() == "monday"


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        (NETWORK_FILE, b"\x08\x01 not a network", "not a usable network"),
        (NETWORK_FILE, b"version https://git-lfs.github.com/spec/v1\n", "git lfs pull"),
        (manifest.MANIFEST_FILE, b'{"format": 999}', "newer Nextcall"),
        (manifest.MANIFEST_FILE, '{"format": 999}'.encode("utf-16"), "newer Nextcall"),
        (manifest.MANIFEST_FILE, b'{"more": ' + b"[" * 100_000, "not a model's manifest"),
        (manifest.VOCABULARY_FILE, bytes(4) + b"zzzzaaaa", "out of order"),
        (COUNTS_FILE, b"\x81", "corrupt"),
    ],
    ids=["network", "pointer", "newer", "utf-16", "nested", "vocabulary", "counts"],
)
def test_a_bad_model_is_refused_and_the_installed_one_stays(team_model, name, content, cause):
    model("install", team_model("good"))
    bad = team_model("bad")
    (bad / name).write_bytes(content)
    assert cause in refusal("install", bad)
    assert installed() == "good"


def test_a_network_that_names_another_file_is_refused(team_model, monkeypatch):
    folder = team_model("split")
    monkeypatch.chdir(folder)  # Where ONNX Runtime looks for such files when it is given bytes.
    onnx.save(onnx.load(NETWORK_FILE), NETWORK_FILE, save_as_external_data=True, location="weights.bin")
    assert (folder / "weights.bin").stat().st_size > 0
    assert "not a usable network" in refusal("install", folder)


def test_a_model_over_the_size_limit_is_refused(team_model, monkeypatch):
    folder = team_model("big")
    monkeypatch.setattr(manifest, "MAX_FILE_BYTES", 100_000)
    assert "larger than the limit" in refusal("install", folder)


def test_what_is_no_model_is_refused(tmp_path):
    (tmp_path / "empty").mkdir()
    assert "is not a model" in refusal("install", tmp_path / "empty")
    assert "no folder or archive" in refusal("install", tmp_path / "missing")
    assert "holds 0 models" in refusal("install", shutil.make_archive(tmp_path / "a", "zip", tmp_path / "empty"))


def test_a_swap_that_was_killed_halfway_is_mended(team_model):
    model("install", team_model("monday"))
    installed_model().rename(installed_model().with_name(".model.nextcall-old"))
    model("install", team_model("tuesday"))
    model("rollback")
    assert installed() == "monday"
