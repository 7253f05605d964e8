"""A library of class files."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from functools import cached_property

from nextcall_analysis.declarations import ClassDeclaration
from nextcall_analysis.libraries.class_reader import read_class
from nextcall_analysis.libraries.faults import READ_ERRORS, Faults
from nextcall_analysis.libraries.files import Files
from nextcall_analysis.libraries.names import is_identifier, top_level_classes
from nextcall_analysis.types import package_of


class CompiledLibrary:
    """The classes under one root of a tree: `prefix` is empty, or a folder such as `classes/`."""

    def __init__(self, files: Files, faults: Faults, prefix: str = "") -> None:
        self._files = files
        self._faults = faults
        self._prefix = prefix

    def packages(self) -> Mapping[str, Collection[str]]:
        return self._packages

    def find(self, name: str) -> ClassDeclaration | None:
        if package_of(name) not in self._packages:
            return None
        entry = f"{self._prefix}{name.replace('.', '/')}.class"
        try:
            data = self._files.read(entry)
            declaration = None if data is None else read_class(data)
        except READ_ERRORS as error:
            self._faults.report(error, entry)
            return None
        # A misplaced file holds another class, as may any file where the file system ignores case.
        return declaration if declaration and declaration.name == name else None

    def source_of(self, name: str) -> bytes | None:
        return None

    @cached_property
    def _packages(self) -> dict[str, frozenset[str]]:
        try:
            return _list_classes(self._files.names(), self._prefix)
        except READ_ERRORS as error:
            self._faults.report(error)
            return {}


def _list_classes(entries: Iterable[str], prefix: str) -> dict[str, frozenset[str]]:
    folders: defaultdict[str, set[str]] = defaultdict(set)
    stem = slice(len(prefix), -len(".class"))
    for entry in entries:
        if entry.endswith(".class") and entry.startswith(prefix):
            folder, _, name = entry[stem].rpartition("/")
            folders[folder].add(name)
    return {
        folder.replace("/", "."): classes
        for folder, names in folders.items()
        if (not folder or all(map(is_identifier, folder.split("/")))) and (classes := top_level_classes(names))
    }
