"""A tree of files, on disk or in an archive. Names are relative, and each folder's ends in `/` unless it is empty."""

import os
from collections.abc import Iterable, Mapping
from functools import cached_property
from pathlib import Path
from typing import Protocol

from nextcall_analysis.libraries.faults import READ_ERRORS, Faults, LibraryError

MAX_FILE_BYTES = 16 << 20
MAX_FOLDER_ENTRIES = 300_000


class Listing:
    """The files in each folder. A classpath has very many, so those of a folder share one string: `/A/B/`."""

    def __init__(self, folders: Mapping[str, Iterable[str]]) -> None:
        self._names = {folder: f"/{'/'.join(names)}/" for folder, names in folders.items()}

    def folders(self, suffix: str) -> list[str]:
        """Those that hold a file whose name ends so."""
        ending = f"{suffix}/"
        return [folder for folder, names in self._names.items() if ending in names]

    def stems(self, folder: str, suffix: str) -> list[str]:
        """The names in a folder that end so, without that ending."""
        names = self._names.get(folder, "").split("/")
        return [name.removesuffix(suffix) for name in names if name and name.endswith(suffix)]

    def position(self, folder: str, name: str) -> int | None:
        """Among the files of its folder. Of two with one name, Java takes the last."""
        names = self._names.get(folder, "")
        at = names.rfind(f"/{name}/")
        return None if at < 0 else names.count("/", 0, at)


class Files(Protocol):
    """Both methods raise OSError or LibraryError."""

    def listing(self) -> Listing: ...

    def read(self, name: str) -> bytes | None:
        """None where there is no such file."""
        ...


class Folder:
    def __init__(self, path: Path) -> None:
        self._path = path

    def listing(self) -> Listing:
        return self._listing

    def read(self, name: str) -> bytes | None:
        path = os.path.join(self._path, name)
        if not os.path.isfile(path):
            return None
        check_size(os.path.getsize(path), MAX_FILE_BYTES)
        with open(path, "rb") as file:
            return file.read()

    @cached_property
    def _listing(self) -> Listing:
        root = os.path.join(self._path, "")
        os.scandir(root).close()  # os.walk would pass over an unreadable root in silence.
        folders = {}
        entries = 0
        for folder, subfolders, files in os.walk(root):
            if (entries := entries + len(subfolders) + len(files)) > MAX_FOLDER_ENTRIES:
                raise LibraryError(f"it holds more than the limit of {MAX_FOLDER_ENTRIES:,} files and folders")
            subfolders[:] = sorted(name for name in subfolders if not name.startswith("."))
            folders[os.path.join(folder, "")[len(root) :].replace(os.sep, "/")] = sorted(files)
        return Listing(folders)


def listing_of(files: Files, faults: Faults) -> Listing:
    """Empty where the tree cannot be read."""
    try:
        return files.listing()
    except READ_ERRORS as error:
        faults.report(error)
        return Listing({})


def check_size(size: int, limit: int) -> None:
    if size > limit:
        raise LibraryError(f"it is larger than the limit of {limit >> 20} MB")
