import tracemalloc
import zipfile
from contextlib import suppress
from random import Random

import pytest

from analysis.libraries.library_fixtures import mutated, write_zip
from nextcall_analysis.libraries.archive import Archive
from nextcall_analysis.libraries.faults import LibraryError
from nextcall_analysis.libraries.files import MAX_FILE_BYTES

FILES = {"a/B.class": b"abc" * 500, "empty": b"", "größe.txt": Random(0).randbytes(300)}


def contents(archive):
    listing = archive.listing()
    names = [folder + name for folder in listing.folders("") for name in listing.stems(folder, "")]
    return {name: archive.read(name) for name in names}


@pytest.mark.parametrize("compression", [zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED])
@pytest.mark.parametrize("zip64", [False, True])
@pytest.mark.parametrize("preamble", [b"", b"#!/bin/sh\nexec java -jar $0\n"])
def test_reads_what_zipfile_writes(tmp_path, monkeypatch, compression, zip64, preamble):
    if zip64:
        monkeypatch.setattr(zipfile, "ZIP64_LIMIT", 10)
    path = write_zip(tmp_path / "a.jar", FILES, compression)
    with zipfile.ZipFile(path, "a") as archive:
        archive.comment = b"built on a Tuesday"
    path.write_bytes(preamble + path.read_bytes())
    assert contents(Archive(path)) == FILES
    assert Archive(path).read("absent") is None


def test_an_empty_archive_has_no_names(tmp_path):
    assert contents(Archive(write_zip(tmp_path / "a.jar", {}))) == {}


def test_a_rebuilt_archive_is_read_afresh(tmp_path):
    archive = Archive(write_zip(tmp_path / "a.jar", FILES))
    assert archive.read("empty") == b""
    write_zip(tmp_path / "a.jar", {"empty": b"no longer"})
    assert archive.read("empty") == b"no longer"


def test_an_entry_past_the_limit_is_refused(tmp_path):
    archive = Archive(write_zip(tmp_path / "a.jar", {"big": bytes(MAX_FILE_BYTES + 1)}))
    with pytest.raises(LibraryError, match="limit of 16 MB"):
        archive.read("big")


def test_an_entry_that_understates_its_size_is_not_expanded(tmp_path):
    size = 8 << 20
    path = write_zip(tmp_path / "a.jar", {"big": bytes(size)})
    path.write_bytes(path.read_bytes().replace(size.to_bytes(4, "little"), bytes(4)))
    tracemalloc.start()
    try:
        with pytest.raises(LibraryError, match="damaged"):
            Archive(path).read("big")
        assert tracemalloc.get_traced_memory()[1] < size / 8
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("zip64_limit", [10, zipfile.ZIP64_LIMIT])
def test_a_mutated_archive_gives_true_contents_or_our_error(tmp_path, monkeypatch, zip64_limit):
    monkeypatch.setattr(zipfile, "ZIP64_LIMIT", zip64_limit)
    original = write_zip(tmp_path / "a.jar", FILES).read_bytes()
    random = Random(2)
    for attempt in range(700):
        path = tmp_path / f"{attempt}.jar"
        path.write_bytes(mutated(original, random))
        with suppress(LibraryError):
            assert set(contents(Archive(path)).values()) <= set(FILES.values())


def test_the_jars_inside_an_archive_are_not_all_kept(tmp_path):
    inner = write_zip(tmp_path / "a.jar", {"big": bytes(8 << 20)}, zipfile.ZIP_STORED).read_bytes()
    path = write_zip(tmp_path / "a.aar", {f"{number}.jar": inner for number in range(12)})
    tracemalloc.start()
    try:
        assert all(Archive(path, f"{number}.jar").listing().folders("big") for number in range(12))
        assert tracemalloc.get_traced_memory()[0] < 6 * len(inner)
    finally:
        tracemalloc.stop()
