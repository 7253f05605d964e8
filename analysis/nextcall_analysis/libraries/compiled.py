"""A library of class files."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from typing import NamedTuple

from nextcall_analysis.declarations import ClassDeclaration
from nextcall_analysis.libraries.class_reader import read_class
from nextcall_analysis.libraries.faults import READ_ERRORS, Faults
from nextcall_analysis.libraries.files import Files, Listing, listing_of
from nextcall_analysis.libraries.names import is_identifier, top_level_classes


class ClassFolder(NamedTuple):
    """Where a package's class files are. It may have several such places."""

    package: str
    files: Files
    listing: Listing
    path: str
    suffix: str = ".class"


def class_folders(files: Files, faults: Faults, root: str = "") -> list[ClassFolder]:
    """Those under one root of a tree: the top, or a folder such as `classes/`."""
    listing = listing_of(files, faults)
    return [
        ClassFolder(folder[len(root) : -1].replace("/", "."), files, listing, folder)
        for folder in listing.folders(".class")
        if folder.startswith(root) and all(map(is_identifier, folder[len(root) :].split("/")[:-1]))
    ]


class CompiledLibrary:
    """The first folder that has a class wins.

    A package that is not exported is not listed. Its classes can be found, since an exported class may extend them.
    """

    def __init__(
        self, folders: Iterable[ClassFolder], faults: Faults, is_exported: Callable[[str], bool] = lambda _: True
    ) -> None:
        self._faults = faults
        self._folders: dict[str, list[ClassFolder]] = {}
        for folder in folders:
            self._folders.setdefault(folder.package, []).append(folder)
        self._packages = _Packages({name: found for name, found in self._folders.items() if is_exported(name)})

    def packages(self) -> Mapping[str, Collection[str]]:
        return self._packages

    def find(self, name: str) -> ClassDeclaration | None:
        package, _, stem = name.rpartition(".")
        for folder in self._folders.get(package, ()):
            entry = folder.path + stem + folder.suffix
            try:
                data = folder.files.read(entry)
                declaration = None if data is None else read_class(data)
            except READ_ERRORS as error:
                self._faults.report(error, entry)
                continue
            # A misplaced file holds another class, as may any file where the file system ignores case.
            if declaration and declaration.name == name:
                return declaration
        return None

    def source_of(self, name: str) -> bytes | None:
        return None


class _Packages(Mapping[str, Collection[str]]):
    """A package's classes are listed when they are first wanted, which for most is never."""

    def __init__(self, folders: dict[str, list[ClassFolder]]) -> None:
        self._folders = folders
        self._classes: dict[str, frozenset[str]] = {}

    def __getitem__(self, package: str) -> Collection[str]:
        if package not in self._classes:
            stems = (folder.listing.stems(folder.path, folder.suffix) for folder in self._folders[package])
            self._classes[package] = top_level_classes(set().union(*stems))
        return self._classes[package]

    def __iter__(self) -> Iterator[str]:
        return iter(self._folders)

    def __len__(self) -> int:
        return len(self._folders)
