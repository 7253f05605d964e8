"""Zip archives (APPNOTE 4.3): jars, aars, jmods and ct.sym.

`zipfile` builds an object for every entry and keeps the file open, which on Windows stops a build from
replacing it. A classpath has hundreds of jars and we want a few classes of each, so we index only names.
"""

import io
import struct
import zlib
from collections.abc import Collection
from functools import lru_cache
from pathlib import Path
from typing import BinaryIO, NamedTuple

from nextcall_analysis.libraries.faults import LibraryError
from nextcall_analysis.libraries.files import MAX_FILE_BYTES, check_size

MAX_INNER_ARCHIVE_BYTES = 256 << 20
_MAX_DIRECTORY_BYTES = 64 << 20

_END = struct.Struct("<12xII2x")  # The directory's size and offset.
_END64 = struct.Struct("<40xQQ20x")  # The same for ZIP64, and the locator that follows it.
_MAX_COMMENT = 0xFFFF
_ENTRY_SIZES = struct.Struct("<4s24xHHH12x")  # Signature; sizes of name, extra field and comment.
_ENTRY = struct.Struct("<8xHH4xIIIHH10xI")
_LOCAL_HEADER = struct.Struct("<26xHH")
_IN_ZIP64_FIELD = 0xFFFFFFFF
_ENCRYPTED = 1
_STORED, _DEFLATED = 0, 8
_DAMAGED = "the archive is damaged"


class Archive:
    """The zip file at a path or, with `inner`, one that is inside it."""

    def __init__(self, path: Path, inner: str | None = None) -> None:
        self._path = path
        self._inner = inner

    def names(self) -> Collection[str]:
        return self._directory().entries.keys()

    def read(self, name: str, limit: int = MAX_FILE_BYTES) -> bytes | None:
        directory = self._directory()
        if name not in directory.entries:
            return None
        with self._path.open("rb") if directory.content is None else io.BytesIO(directory.content) as file:
            try:
                return _extract(file, directory, directory.entries[name], limit)
            except (struct.error, zlib.error):
                raise LibraryError(_DAMAGED) from None

    def _directory(self) -> "_Directory":
        status = self._path.stat()
        return _load_directory(self._path, self._inner, (status.st_mtime_ns, status.st_size))


class _Directory(NamedTuple):
    records: bytes
    entries: dict[str, int]  # Where each name's record starts.
    start: int  # In the file.
    shift: int  # Bytes before the archive proper: a jmod's header, or a launch script.
    content: bytes | None  # The whole of an inner archive.


@lru_cache(maxsize=32)
def _load_directory(path: Path, inner: str | None, _stamp: tuple[int, int]) -> _Directory:
    """The stamp is in the cache key so that a rebuilt jar is never read at its old offsets."""
    if not path.is_file():
        raise LibraryError("it is not a regular file")
    content = None if inner is None else Archive(path).read(inner, MAX_INNER_ARCHIVE_BYTES) or b""
    with path.open("rb") if content is None else io.BytesIO(content) as file:
        try:
            start, size, offset = _locate_directory(file)
            file.seek(start)
            records = file.read(size)
            return _Directory(records, _index(records), start, start - offset, content)
        except struct.error:
            raise LibraryError(_DAMAGED) from None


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


def _index(records: bytes) -> dict[str, int]:
    entries = {}
    at = 0
    while at < len(records):
        signature, name_size, extra_size, comment_size = _ENTRY_SIZES.unpack_from(records, at)
        if signature != b"PK\x01\x02":
            raise LibraryError(_DAMAGED)
        name_start = at + _ENTRY.size
        # Java reads names as UTF-8 whatever the entry's flags say.
        entries[records[name_start : name_start + name_size].decode("utf-8", "replace")] = at
        at = name_start + name_size + extra_size + comment_size
    return entries


def _extract(file: BinaryIO, directory: _Directory, at: int, limit: int) -> bytes:
    flags, method, checksum, packed_size, size, name_size, extra_size, offset = _ENTRY.unpack_from(
        directory.records, at
    )
    if flags & _ENCRYPTED or method not in (_STORED, _DEFLATED):
        raise LibraryError("it is encrypted, or compressed in a way that Java does not read")
    extra_start = at + _ENTRY.size + name_size
    extra = directory.records[extra_start : extra_start + extra_size]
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
