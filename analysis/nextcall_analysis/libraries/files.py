"""A tree of files, on disk or in an archive. Names are relative, with `/` between their parts."""

import os
from collections.abc import Collection
from functools import cached_property
from pathlib import Path
from typing import Protocol

from nextcall_analysis.libraries.faults import LibraryError

MAX_FILE_BYTES = 16 << 20


class Files(Protocol):
    """Both methods raise OSError or LibraryError."""

    def names(self) -> Collection[str]: ...

    def read(self, name: str) -> bytes | None:
        """None where there is no such file."""
        ...


class Folder:
    def __init__(self, path: Path) -> None:
        self._path = path

    def names(self) -> Collection[str]:
        return self._names

    def read(self, name: str) -> bytes | None:
        path = self._path / name
        if not path.is_file():
            return None
        check_size(path.stat().st_size, MAX_FILE_BYTES)
        return path.read_bytes()

    @cached_property
    def _names(self) -> list[str]:
        os.scandir(self._path).close()  # os.walk would pass over an unreadable root in silence.
        names = []
        for folder, subfolders, files in os.walk(self._path):
            subfolders[:] = sorted(name for name in subfolders if not name.startswith("."))
            prefix = "".join(f"{part}/" for part in Path(folder).parts[len(self._path.parts) :])
            names += [prefix + name for name in sorted(files)]
        return names


def check_size(size: int, limit: int) -> None:
    if size > limit:
        raise LibraryError(f"it is larger than the limit of {limit >> 20} MB")
