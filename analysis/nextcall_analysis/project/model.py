"""A workspace's modules and what each of them can see."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Literal


@dataclass(frozen=True)
class Module:
    name: str  # Unique in the project.
    folders: tuple[Path, ...]  # A file belongs to the module with the deepest folder above it.
    libraries: tuple[Path, ...] = ()  # Jars, aars, class folders and source folders, in classpath order.
    depends_on: tuple[str, ...] = ()  # Every module whose sources are visible, transitive ones included.
    release: int | None = None  # The Java release compiled for, where the build names one.


@dataclass(frozen=True)
class Build:
    tool: Literal["maven", "gradle"]
    folder: Path
    missing: tuple[str, ...] = ()  # Coordinates of what is not on this machine.
    exact: bool = False  # The classpath is the one that the tool itself gave.


@dataclass(frozen=True)
class Project:
    """The first module also takes every file that is in no module's folders."""

    roots: tuple[Path, ...]
    modules: tuple[Module, ...]
    java_home: Path | None = None  # None selects the shipped API table.
    problems: tuple[str, ...] = ()  # One line each, naming the file or dependency at fault.
    builds: tuple[Build, ...] = ()

    def module_of(self, file: Path) -> Module:
        return next((self._owners[folder] for folder in file.parents if folder in self._owners), self.modules[0])

    @cached_property
    def _owners(self) -> dict[Path, Module]:
        return {folder: module for module in self.modules for folder in module.folders}
