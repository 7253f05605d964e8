"""Turn a file, however it was saved, into UTF-8."""

import codecs
from pathlib import Path

MAX_SOURCE_BYTES = 8 * 2**20


class SourceRefused(ValueError):
    """The file is not one that we read; the message says why."""


def read_source(path: Path) -> bytes:
    """Read a source or build file as UTF-8 without a BOM. Raises OSError or SourceRefused."""
    if path.exists() and not path.is_file():  # Opening a pipe would block.
        raise SourceRefused(f"{path} is not a regular file")
    if path.stat().st_size > MAX_SOURCE_BYTES:
        raise SourceRefused(f"{path} is larger than the limit of {MAX_SOURCE_BYTES >> 20} MB")
    return decode_source(path.read_bytes())


def decode_source(data: bytes) -> bytes:
    if not _is_utf8(data):  # A detector only guesses, and valid UTF-8 must never be left to a guess.
        import chardet

        telling = b"".join(line for line in data.splitlines(keepends=True) if _tells_encoding(line))
        data = data.decode(chardet.detect(telling)["encoding"] or "utf-8", "replace").encode()
    return data.removeprefix(codecs.BOM_UTF8)


def _is_utf8(data: bytes) -> bool:
    try:
        data.decode()
    except UnicodeDecodeError:
        return False
    return 3 * data.count(0) <= len(data)  # Else it is ASCII in UTF-16.


def _tells_encoding(line: bytes) -> bool:
    """Code is mostly ASCII, which would drown the few comments that do. NULs tell UTF-16."""
    return not line.isascii() or b"\0" in line or line.startswith(b"<?xml")
