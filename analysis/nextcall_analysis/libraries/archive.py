"""Zip archives (APPNOTE 4.3): jars, aars, jmods and ct.sym.

`zipfile` builds an object for every entry and keeps the file open, which on Windows stops a build from
replacing it. A classpath has hundreds of jars and we want a few classes of each, so we index only names.
"""

import io
import os
import stat
import struct
import zlib
from array import array
from collections import defaultdict
from pathlib import Path
from typing import BinaryIO, NamedTuple

from nextcall_analysis.libraries.faults import LibraryError
from nextcall_analysis.libraries.files import MAX_FILE_BYTES, Listing, check_size

MAX_INNER_ARCHIVE_BYTES = 256 << 20
_MAX_DIRECTORY_BYTES = 64 << 20
_KEPT_INNER_BYTES = 32 << 20

_END = struct.Struct("<12xII2x")  # The directory's size and offset.
_END64 = struct.Struct("<40xQQ20x")  # The same for ZIP64, and the locator that follows it.
_MAX_COMMENT = 0xFFFF
_ENTRY_SIZES = struct.Struct("<I24xHHH")  # Signature; sizes of name, extra field and comment.
_ENTRY = struct.Struct("<8xHH4xIIIHH10xI")
_ENTRY_SIGNATURE = 0x02014B50
_LOCAL_HEADER = struct.Struct("<26xHH")
_IN_ZIP64_FIELD = 0xFFFFFFFF
_ENCRYPTED = 1
_STORED, _DEFLATED = 0, 8
_DAMAGED = "the archive is damaged"


class _Directory(NamedTuple):
    listing: Listing
    records: "dict[str, array[int]]"  # By folder, where each file's record is in the directory.
    start: int  # In the file.
    shift: int  # Bytes before the archive proper: a jmod's header, or a launch script.


class Archive:
    """The zip file at a path or, with `inner`, one that is inside it. It is open only during a read."""

    def __init__(self, path: Path, inner: str | None = None) -> None:
        self._path = path
        self._inner = inner
        self._stamp = (0, 0)
        self._loaded: _Directory | None = None

    def listing(self) -> Listing:
        return self._directory().listing

    def read(self, name: str, limit: int = MAX_FILE_BYTES) -> bytes | None:
        folder, slash, file_name = name.rpartition("/")
        folder += slash
        if self._loaded and self._loaded.listing.position(folder, file_name) is None:
            return None  # Most lookups miss, and must not go to the disk.
        directory = self._directory()
        if (position := directory.listing.position(folder, file_name)) is None:
            return None
        with self._open() as file:
            try:
                return _extract(file, directory, directory.records[folder][position], limit)
            except (struct.error, zlib.error):
                raise LibraryError(_DAMAGED) from None

    def _directory(self) -> _Directory:
        status = os.stat(self._path)
        if not stat.S_ISREG(status.st_mode):  # Opening a pipe would block.
            raise LibraryError("it is not a regular file")
        stamp = status.st_mtime_ns, status.st_size
        if self._loaded is None or stamp != self._stamp:  # A rebuilt jar must not be read at its old offsets.
            self._loaded, self._stamp = None, stamp
            with self._open() as file:
                self._loaded = _read_directory(file)
        return self._loaded

    def _open(self) -> BinaryIO:
        if self._inner is None:
            return open(self._path, "rb")
        return io.BytesIO(_inner_archive(self._path, self._inner, self._stamp))


_inner_archives: dict[tuple[Path, str, tuple[int, int]], bytes] = {}  # The most recently used last.


def _inner_archive(path: Path, name: str, stamp: tuple[int, int]) -> bytes:
    content = _inner_archives.pop((path, name, stamp), None)
    if content is None:
        content = Archive(path).read(name, MAX_INNER_ARCHIVE_BYTES) or b""
        while sum(map(len, _inner_archives.values())) > _KEPT_INNER_BYTES:
            del _inner_archives[next(iter(_inner_archives))]
    _inner_archives[path, name, stamp] = content
    return content


def _read_directory(file: BinaryIO) -> _Directory:
    start, size, offset = _locate_directory(file)
    file.seek(start)
    data = file.read(size).ljust(size)  # A build may be rewriting the file.
    names: defaultdict[str, list[str]] = defaultdict(list)
    records: defaultdict[str, array[int]] = defaultdict(lambda: array("I"))
    at, last_folder = 0, None
    sizes_at, fixed_size = _ENTRY_SIZES.unpack_from, _ENTRY.size
    while at + fixed_size <= size:
        signature, name_size, extra_size, comment_size = sizes_at(data, at)
        if signature != _ENTRY_SIGNATURE:
            break
        name_end = at + fixed_size + name_size
        # Java reads names as UTF-8 whatever the entry's flags say.
        folder, _, name = data[at + fixed_size : name_end].decode("utf-8", "replace").rpartition("/")
        if folder != last_folder:
            key, last_folder = folder and f"{folder}/", folder
            its_names, its_records = names[key], records[key]
        its_names.append(name)
        its_records.append(at)
        at = name_end + extra_size + comment_size
    if at != size:
        raise LibraryError(_DAMAGED)
    return _Directory(Listing(names), records, start, start - offset)


def _locate_directory(file: BinaryIO) -> tuple[int, int, int]:
    """Where it really starts, its size, and where the archive says that it starts."""
    tail_start = file.seek(max(0, file.seek(0, io.SEEK_END) - _END64.size - _END.size - _MAX_COMMENT))
    tail = file.read()
    end = tail.rfind(b"PK\x05\x06", 0, max(0, len(tail) - _END.size + 4))
    if end < 0:
        raise LibraryError("it is truncated, or not a zip archive")
    size, offset = _END.unpack_from(tail, end)
    if end >= _END64.size and tail.startswith(b"PK\x06\x06", end - _END64.size):
        end -= _END64.size
        size, offset = _END64.unpack_from(tail, end)
    start = tail_start + end - size
    if offset > start:
        raise LibraryError(_DAMAGED)
    check_size(size, _MAX_DIRECTORY_BYTES)
    return start, size, offset


def _extract(file: BinaryIO, directory: _Directory, at: int, limit: int) -> bytes:
    file.seek(directory.start + at)
    flags, method, checksum, packed_size, size, name_size, extra_size, offset = _ENTRY.unpack(file.read(_ENTRY.size))
    if flags & _ENCRYPTED or method not in (_STORED, _DEFLATED):
        raise LibraryError("it is encrypted, or compressed in a way that Java does not read")
    extra = file.read(name_size + extra_size)[name_size:]
    size, packed_size, offset = _widen([size, packed_size, offset], extra)
    check_size(max(size, packed_size), limit)
    if directory.shift + offset >= directory.start:
        raise LibraryError(_DAMAGED)
    file.seek(directory.shift + offset)
    file.seek(sum(_LOCAL_HEADER.unpack(file.read(_LOCAL_HEADER.size))), io.SEEK_CUR)
    data = file.read(packed_size)
    if method == _DEFLATED:
        data = zlib.decompressobj(-zlib.MAX_WBITS).decompress(data, size + 1)  # The stated size may be a lie.
    if len(data) != size or zlib.crc32(data) != checksum:
        raise LibraryError(_DAMAGED)
    return data


def _widen(values: list[int], extra: bytes) -> list[int]:
    """Take the values that did not fit in 32 bits from the ZIP64 extra field (APPNOTE 4.5.3)."""
    count = values.count(_IN_ZIP64_FIELD)
    at = 0
    while count and at < len(extra):
        kind, size = struct.unpack_from("<HH", extra, at)
        if kind == 1:
            wide = iter(struct.unpack_from(f"<{count}Q", extra, at + 4))
            return [next(wide) if value == _IN_ZIP64_FIELD else value for value in values]
        at += 4 + size
    return values
