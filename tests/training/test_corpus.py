import io
import re
import tarfile
import zipfile

import msgspec
import pytest

from nextcall_training import corpus
from nextcall_training.corpus import CorpusError, Entry, fetch_project, read_entries, unpack

EVALUATION_PROJECTS = re.compile(
    "butterknife|fresco|glide|iosched|jadx|jsoup|mpandroidchart|petclinic|picasso|platform.development"
    "|slidingmenu|universal.?image.?loader|viewpagerindicator",
    re.IGNORECASE,
)
PINNED = re.compile(r"r?\d[\w.:+~-]*(?<!SNAPSHOT)")


def write_jar(path, names):
    with zipfile.ZipFile(path, "w") as jar:
        for name in names:
            jar.writestr(name, f"// {name}")
    return path


def write_tarball(path, names):
    with tarfile.open(path, "w:xz") as tar:
        for name in names:
            content = f"// {name}".encode()
            member = tarfile.TarInfo(name)
            member.size = len(content)
            tar.addfile(member, io.BytesIO(content))
    return path


def files_under(root):
    return sorted(path.relative_to(root).as_posix() for path in root.rglob("*") if not path.is_dir())


def test_each_entry_has_its_own_name_and_one_origin():
    entries = read_entries()
    assert len({entry.name for entry in entries}) == len(entries)
    assert all(bool(entry.debian) != bool(entry.maven) for entry in entries)


def test_sources_and_libraries_are_pinned():
    for entry in read_entries():
        assert PINNED.fullmatch(entry.version), entry.name
        assert all(artifact.split(":")[2] in ("sources", "test-sources") for artifact in entry.maven), entry.name
        assert all(PINNED.fullmatch(library.split(":")[2]) for library in entry.libraries), entry.name


def test_licences_are_permissive():
    licences = {licence for entry in read_entries() for licence in entry.licence.split(" AND ")}
    assert licences <= {"Apache-2.0", "BSD-3-Clause", "MIT"}


def test_no_evaluation_project_is_listed():
    for entry in read_entries():
        assert not EVALUATION_PROJECTS.search(
            " ".join([entry.name, entry.debian or "", *entry.maven, *entry.libraries])
        )


def test_validation_projects_share_no_package_or_group_with_training():
    origins = {True: set(), False: set()}
    for entry in read_entries():
        origins[entry.validation].add(entry.debian or entry.maven[0].split(":")[0])
    assert origins[True]
    assert origins[True].isdisjoint(origins[False])


@pytest.mark.parametrize(("write", "name"), [(write_jar, "a-sources.jar"), (write_tarball, "a.orig.tar.xz")])
def test_unpacking_keeps_only_the_chosen_java_files(tmp_path, write, name):
    names = ["a/src/Kept.java", "a/src/Copy.java", "a/src/gen/Parser.java", "a/src/notes.txt", "a/demo/Demo.java"]
    root = tmp_path / "root"
    root.mkdir()
    (root / "Stale.java").touch()
    unpack([write(tmp_path / name, names)], ["**/src", "!Copy.java", "!**/gen/**"], root)
    assert files_under(root) == ["a/src/Kept.java"]
    assert (root / "a/src/Kept.java").read_text() == "// a/src/Kept.java"


@pytest.mark.parametrize("name", ["../Outside.java", "{folder}/Outside.java"])
def test_an_archive_cannot_write_outside_its_folder(tmp_path, name):
    archive = write_tarball(tmp_path / "a.tar.xz", [name.format(folder=tmp_path)])
    with pytest.raises(CorpusError, match="outside its own folder"):
        unpack([archive], ["*"], tmp_path / "root")
    assert files_under(tmp_path) == ["a.tar.xz"]


def test_links_are_not_unpacked(tmp_path):
    link = tarfile.TarInfo("Link.java")
    link.type, link.linkname = tarfile.SYMTYPE, "Elsewhere.java"
    with tarfile.open(tmp_path / "a.tar", "w") as tar:
        tar.addfile(link)
    with pytest.raises(CorpusError, match="no Java file"):
        unpack([tmp_path / "a.tar"], ["*"], tmp_path / "root")


ENTRY = Entry("demo", "1.0", "MIT", maven=("org.example:demo:sources",))


def test_an_entry_is_fetched_again_only_when_it_changes(tmp_path, monkeypatch):
    jars = [write_jar(tmp_path / "demo-1.0-sources.jar", ["A.java", "B.java"]), write_jar(tmp_path / "util.jar", [])]
    downloads = []
    monkeypatch.setattr(corpus, "_maven_jars", lambda entry, repository: downloads.append(entry) or jars)

    project = fetch_project(ENTRY, tmp_path)
    assert (files_under(project.root), project.libraries) == (["A.java", "B.java"], (jars[1],))
    assert fetch_project(ENTRY, tmp_path) == project
    assert len(downloads) == 1

    narrower = fetch_project(msgspec.structs.replace(ENTRY, files=("A.java",)), tmp_path)
    assert files_under(narrower.root) == ["A.java"]


def test_a_failed_download_gives_one_line(tmp_path, monkeypatch):
    maven = tmp_path / "mvn"
    maven.write_text("#!/bin/sh\necho '[INFO] Scanning'\necho '[ERROR] No such artifact'\necho '[ERROR] Help'\nexit 1")
    maven.chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(CorpusError, match=r"^Cannot fetch demo 1\.0: No such artifact$"):
        fetch_project(ENTRY, tmp_path / "corpus")


def test_a_missing_tool_is_named(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(CorpusError, match="`mvn` is not installed"):
        fetch_project(ENTRY, tmp_path / "corpus")
