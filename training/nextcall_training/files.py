"""Write, remove and name files alike on every system."""

import os
import shutil
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO
from uuid import uuid4


@contextmanager
def whole_file(path: Path) -> Iterator[BinaryIO]:
    """A file to write that appears at `path` only when it is whole."""
    unfinished = path.with_suffix(f".{uuid4().hex}.part")
    try:
        with unfinished.open("wb") as file:
            yield file
        try:
            unfinished.replace(path)
        except PermissionError:
            if not path.exists():  # Or else another worker wrote the same result, and on Windows its reader blocks us.
                raise
    finally:
        unfinished.unlink(missing_ok=True)


def remove_folder(folder: Path) -> None:
    """As far as it can be removed. Git's objects are read-only, and Windows deletes no such file."""
    for path in folder.glob(".git/objects/*/*"):
        with suppress(OSError):
            path.chmod(stat.S_IREAD | stat.S_IWRITE)
    shutil.rmtree(folder, ignore_errors=True)


def printable(name: str | Path) -> str:
    """A file's name need not be valid text."""
    return os.fsencode(name).decode(errors="replace")
