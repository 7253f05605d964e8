"""Walk the folders of a workspace that may hold its code."""

import os
import sys
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from operator import attrgetter
from pathlib import Path
from typing import Literal, NamedTuple

from nextcall_analysis.project.ignoring import Rules, is_ignored, read_gitignore

MAX_ENTRIES = 300_000
MAX_ENTRIES_AT_HOME = 20_000  # A home folder is seldom meant as a workspace.
MAX_SOURCES = 50_000

_UNREADABLE_NAMED = 5
_APPLICATION_DATA = ("Library", "AppData")  # In a home folder. To look inside makes macOS ask for permission.
_OUTPUT_NAMES = frozenset({"target", "build"})
# Ignore rules meant for compiler output also match packages of these names.
_OFTEN_IGNORED_PACKAGES = _OUTPUT_NAMES | {"bin", "out"}
_MODULE_MARKS = ("src", "pom.xml", "build.gradle", "build.gradle.kts")


class Folder(NamedTuple):
    """A folder with the rules in force there. Paths are strings, since a walk makes very many."""

    path: str  # Ends in a separator.
    excluded: tuple[Rules, ...]
    ignored: tuple[Rules, ...]  # The innermost .gitignore first.
    kind: Literal["plain", "sources", "output", "generated"] = "plain"

    @staticmethod
    def root(path: Path, exclude: Sequence[str]) -> "Folder":
        prefix = os.path.join(path, "")
        if home := _home_within(path):
            exclude = [*exclude, *(f"/{(home / name).as_posix()}/" for name in _APPLICATION_DATA)]
        return Folder(prefix, (Rules(prefix, exclude),) if exclude else (), read_gitignore(prefix))

    def enter(self, name: str) -> "Folder | None":
        """The subfolder of that name, unless it is left out."""
        entry = name + os.sep
        path = self.path + entry
        if name.startswith(".") or name == "node_modules" or is_ignored(self.excluded, self.path, entry):
            return None
        if self.kind == "output":
            return Folder(path, self.excluded, (), "generated") if name.startswith("generated") else None
        if self.kind == "generated":
            return None if name == "delombok" else Folder(path, self.excluded, (), "generated")
        if name in _OUTPUT_NAMES and _is_module(self.path) and not _is_module(path):
            return Folder(path, self.excluded, (), "output")
        ignored = self.ignored
        if is_ignored(ignored, self.path, entry):
            if self.kind != "sources" or name not in _OFTEN_IGNORED_PACKAGES:
                return None
            # The rules that hid the folder could hide each file in it as well.
            ignored = tuple(rules for rules in ignored if not rules.verdict(self.path, entry))
        kind = "sources" if name in ("src", "java") else self.kind
        return Folder(path, self.excluded, read_gitignore(path) + ignored, kind)

    def keeps(self, name: str) -> bool:
        """Whether the rules let in the file of that name."""
        return not (
            self.kind == "output"
            or is_ignored(self.excluded, self.path, name)
            or is_ignored(self.ignored, self.path, name)
        )


def holds_home(roots: Sequence[Path]) -> bool:
    return any(map(_home_within, roots))


def walk(
    roots: Sequence[Path], exclude: Sequence[str], warn: Callable[[str], None]
) -> Iterator[tuple[Folder, list[str]]]:
    """Yield each folder once with the names of its files, shallow folders first."""
    queue = deque((Folder.root(root, exclude), os.path.realpath(root)) for root in roots)
    real_roots = [Path(real) for _, real in queue]
    linked: deque[tuple[Folder, str]] = deque()  # These wait, so that a folder is known by its own name if it has one.
    seen: set[str] = set()
    at_home = holds_home(roots)
    max_entries = MAX_ENTRIES_AT_HOME if at_home else MAX_ENTRIES
    entries = sources = unreadable = 0
    while queue or linked:
        folder, real = (queue or linked).popleft()
        if real in seen:
            continue
        seen.add(real)
        try:
            files, subfolders = _list(folder.path)
        except OSError as error:
            if (unreadable := unreadable + 1) <= _UNREADABLE_NAMED:
                warn(f"Cannot read the folder {folder.path}: {error.strerror}")
            continue
        entries += len(files) + len(subfolders)
        sources += sum(name.endswith(".java") for name in files)
        if entries > max_entries or sources > MAX_SOURCES:
            limit = f"{MAX_SOURCES:,} Java files" if sources > MAX_SOURCES else f"{max_entries:,} files and folders"
            where = " in a workspace that holds your home folder" if at_home else ""
            warn(
                f"Stopped looking for sources at {folder.path}: the limit is {limit}{where}."
                " Open a smaller folder, or use the `exclude` setting."
            )
            return
        yield folder, files
        for entry in subfolders:
            if (child := folder.enter(entry.name)) is None:
                continue
            if not _is_link(entry):
                queue.append((child, os.path.join(real, entry.name)))
                continue
            target = os.path.realpath(entry.path)
            if not any(root.is_relative_to(target) for root in real_roots):
                linked.append((child, target))


def list_folders(roots: Sequence[Path], exclude: Sequence[str], warn: Callable[[str], None]) -> dict[Path, list[str]]:
    return {Path(folder.path): names for folder, names in walk(roots, exclude, warn)}


def _list(path: str) -> tuple[list[str], list[os.DirEntry[str]]]:
    files, subfolders = [], []
    with os.scandir(path) as entries:
        for entry in sorted(entries, key=attrgetter("name")):
            try:
                if entry.is_file():
                    files.append(entry.name)
                elif entry.is_dir():
                    subfolders.append(entry)
            except OSError:  # A link that leads back to itself.
                continue
    return files, subfolders


def _is_module(path: str) -> bool:
    return any(os.path.exists(path + mark) for mark in _MODULE_MARKS)


def _is_link(entry: os.DirEntry[str]) -> bool:
    if sys.platform == "win32":  # A junction does not count as a symbolic link.
        return bool(entry.stat(follow_symlinks=False).st_reparse_tag)
    return entry.is_symlink()


def _home_within(root: Path) -> Path | None:
    """The home folder, relative to a root that it is in."""
    home = Path(os.path.expanduser("~"))
    return home.relative_to(root) if home.is_relative_to(root) else None
