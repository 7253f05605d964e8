import io
import socket
import subprocess
import tarfile
import zipfile

import pytest

from nextcall_training.team import TeamError
from nextcall_training.team.archives import unpack
from nextcall_training.team.sources import obtain
from training.team.team_fixture import write


def pack(path, files):
    if path.suffix in (".zip", ".jar"):
        with zipfile.ZipFile(path, "w") as archive:
            for name, data in files.items():
                archive.writestr(name, data)
    else:
        with tarfile.open(path, "w:gz") as archive:
            for name, data in files.items():
                member = tarfile.TarInfo(name)
                member.size = len(data)
                archive.addfile(member, io.BytesIO(data))
    return str(path)


def java_in(source):
    return sorted(path.relative_to(source.root).as_posix() for path in source.root.rglob("*.java"))


@pytest.fixture
def closed_port():
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield held.getsockname()[1]


def test_a_git_url_is_fetched_and_kept_up_to_date(tmp_path):
    origin = tmp_path / "orders.git"

    def git(*arguments):
        subprocess.run(
            ["git", "-c", "user.name=T", "-c", "user.email=t@example.org", *arguments], cwd=origin, check=True
        )

    write(origin / "A.java", "class A { }")
    for step in ("init -q", "add .", "commit -qm first", "tag v1"):
        git(*step.split())
    first = obtain(origin.as_uri(), tmp_path / "checkouts")
    assert (first.name, java_in(first)) == ("orders", ["A.java"])

    for step in ("mv A.java B.java", "commit -qm second"):
        git(*step.split())
    assert obtain(origin.as_uri(), tmp_path / "checkouts") == first
    assert java_in(first) == ["B.java"]
    assert java_in(obtain(origin.as_uri() + "#v1", tmp_path / "checkouts")) == ["A.java"]


@pytest.mark.parametrize("url", ["http://ci:hunter2@127.0.0.1:{}/a.git", "http://127.0.0.1:{}/a.zip?token=hunter2"])
def test_an_unreachable_url_gets_one_line_without_its_secret(tmp_path, closed_port, url, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with pytest.raises(TeamError, match=r"^cannot (fetch|download) http://127.0.0.1:.*: check .*$") as raised:
        obtain(url.format(closed_port), tmp_path)
    assert "hunter2" not in str(raised.value)


@pytest.mark.parametrize("place", ["no-such-folder", "", "--version"])
def test_what_is_no_source_is_refused(tmp_path, place):
    with pytest.raises(TeamError, match="no folder or archive"):
        obtain(place, tmp_path)


@pytest.mark.parametrize("name", ["shop.zip", "shop.jar", "shop.tar.gz"])
def test_an_archive_is_unpacked_afresh_from_a_path_or_url(tmp_path, name):
    obtain(pack(tmp_path / name, {"Old.java": b""}), tmp_path / "checkouts")
    pack(tmp_path / name, {"./src/A.java": b"", "src\\B.java": b""})
    for place in (str(tmp_path / name), (tmp_path / name).as_uri()):
        source = obtain(place, tmp_path / "checkouts")
        assert (source.name, java_in(source)) == ("shop", ["src/A.java", "src/B.java"])


@pytest.mark.parametrize("name", ["a.zip", "a.tgz"])
@pytest.mark.parametrize("inside", ["../A.java", "src/../../A.java", "..\\A.java", "{}/A.java", "C:/A.java"])
def test_an_archive_with_a_path_outside_itself_is_refused(tmp_path, name, inside):
    with pytest.raises(TeamError, match="has a path outside itself"):
        unpack(pack(tmp_path / name, {inside.format(tmp_path): b""}), tmp_path / "unpacked", 100)
    assert not list(tmp_path.rglob("*.java"))


def test_links_in_an_archive_are_left_out(tmp_path):
    with tarfile.open(tmp_path / "a.tar", "w") as archive:
        link = tarfile.TarInfo("up")
        link.type, link.linkname = tarfile.SYMTYPE, ".."
        archive.addfile(link)
        archive.addfile(tarfile.TarInfo("up/A.java"))
    unpack(str(tmp_path / "a.tar"), tmp_path / "unpacked", 100)
    assert not (tmp_path / "A.java").exists()
    assert not (tmp_path / "unpacked/up").is_symlink()


@pytest.mark.parametrize("name", ["a.zip", "a.tgz"])
def test_an_archive_that_is_too_big_or_cut_short_is_refused(tmp_path, name):
    place = pack(tmp_path / name, {"A.java": bytes(range(256)) * 99})
    with pytest.raises(TeamError, match="more than the limit"):
        unpack(place, tmp_path / "big", 1000)
    whole = (tmp_path / name).read_bytes()
    for length in (0, 20, len(whole) * 3 // 4):
        (tmp_path / name).write_bytes(whole[:length])
        with pytest.raises(TeamError, match="not a whole"):
            unpack(place, tmp_path / str(length), 10**6)


def test_an_archive_that_cannot_be_unpacked_is_named_with_the_cause(tmp_path):
    with pytest.raises(TeamError, match=r"cannot unpack .*a\.zip in .*: \w"):
        unpack(pack(tmp_path / "a.zip", {"src": b"", "src/A.java": b""}), tmp_path / "clash", 100)


@pytest.mark.parametrize(("whole", "damaged"), [("ü".encode(), b"\xff\xff"), (b"BZh", b"BZ?")])
def test_a_zip_with_a_damaged_name_or_stream_is_refused(tmp_path, whole, damaged):
    with zipfile.ZipFile(path := tmp_path / "a.zip", "w", zipfile.ZIP_BZIP2) as archive:
        archive.writestr("Bücher.java", "class A { }")
    path.write_bytes(path.read_bytes().replace(whole, damaged))
    with pytest.raises(TeamError, match="not a whole"):
        unpack(str(path), tmp_path / "unpacked", 100)
