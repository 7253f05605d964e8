"""Walk the folders of a workspace that may hold its code."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Literal

from pathspec import GitIgnoreSpec

from nextcall_analysis.text import SourceRefused, read_source

MAX_ENTRIES = 300_000
MAX_SOURCES = 50_000

_OUTPUT_NAMES = frozenset({"target", "build"})
# Ignore rules meant for compiler output also match packages of these names.
_OFTEN_IGNORED_PACKAGES = _OUTPUT_NAMES | {"bin", "out"}
_MODULE_MARKS = ("src", "pom.xml", "build.gradle", "build.gradle.kts")

# Patterns, and the length of the path prefix that they are relative to.
_Rules = tuple[GitIgnoreSpec, int]


@dataclass(frozen=True, slots=True)
class Folder:
    """A folder with the rules in force there. Paths are strings, since a walk makes very many."""

    path: str  # Ends in a separator.
    excluded: _Rules
    ignored: tuple[_Rules, ...]  # The innermost .gitignore first.
    kind: Literal["plain", "sources", "output", "generated"] = "plain"

    @staticmethod
    def root(path: Path, exclude: Sequence[str]) -> "Folder":
        prefix = os.path.join(path, "")
        return Folder(prefix, (_compile(tuple(exclude)), len(prefix)), _gitignore(prefix))

    def enter(self, name: str) -> "Folder | None":
        """The subfolder of that name, unless it is left out."""
        path = self.path + name + os.sep
        if name.startswith(".") or name == "node_modules" or _matches([self.excluded], path):
            return None
        if self.kind == "output":
            return Folder(path, self.excluded, (), "generated") if name.startswith("generated") else None
        if self.kind == "generated":
            return None if name == "delombok" else Folder(path, self.excluded, (), "generated")
        if name in _OUTPUT_NAMES and _is_module(self.path) and not _is_module(path):
            return Folder(path, self.excluded, (), "output")
        if self.kind == "sources" and name in _OFTEN_IGNORED_PACKAGES and _matches(self.ignored, path):
            # The rules that hid the folder would hide each file in it as well.
            rules = tuple(rule for rule in self.ignored if not _matches([rule], path))
            return Folder(path, self.excluded, _gitignore(path) + rules, "sources")
        if _matches(self.ignored, path):
            return None
        kind = "sources" if name in ("src", "java") else self.kind
        return Folder(path, self.excluded, _gitignore(path) + self.ignored, kind)

    def keeps(self, name: str) -> bool:
        """Whether the rules let in the file of that name."""
        path = self.path + name
        return self.kind != "output" and not _matches([self.excluded], path) and not _matches(self.ignored, path)


def walk(
    roots: Sequence[Path], exclude: Sequence[str], warn: Callable[[str], None]
) -> Iterator[tuple[Folder, list[str]]]:
    """Yield each folder once with the names of its files, shallow folders first."""
    queue = deque((Folder.root(root, exclude), os.path.realpath(root)) for root in roots)
    real_roots = [Path(real) for _, real in queue]
    linked: deque[tuple[Folder, str]] = deque()  # These wait, so that a folder is known by its own name if it has one.
    seen: set[str] = set()
    entries = sources = 0
    while queue or linked:
        folder, real = (queue or linked).popleft()
        if real in seen:
            continue
        seen.add(real)
        try:
            files, subfolders = _list(folder.path)
        except OSError as error:
            warn(f"Cannot read the folder {folder.path}: {error.strerror}")
            continue
        entries += len(files) + len(subfolders)
        sources += sum(name.endswith(".java") for name in files)
        if entries > MAX_ENTRIES or sources > MAX_SOURCES:
            warn(
                f"Stopped looking for sources at {folder.path}: the limit is {MAX_SOURCES:,} Java files, or"
                f" {MAX_ENTRIES:,} files and folders. Open a smaller folder, or use the `exclude` setting."
            )
            return
        yield folder, files
        for entry in subfolders:
            if (child := folder.enter(entry.name)) is None:
                continue
            if not entry.is_symlink():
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
        for entry in sorted(entries, key=lambda entry: entry.name):
            with suppress(OSError):  # A link that leads back to itself.
                if entry.is_file():
                    files.append(entry.name)
                elif entry.is_dir():
                    subfolders.append(entry)
    return files, subfolders


def _is_module(path: str) -> bool:
    return any(os.path.exists(path + mark) for mark in _MODULE_MARKS)


def _matches(rules: Iterable[_Rules], path: str) -> bool:
    for patterns, prefix in rules:
        if patterns and (verdict := patterns.check_file(path[prefix:]).include) is not None:
            return verdict
    return False


def _gitignore(folder: str) -> tuple[_Rules, ...]:
    if os.path.isfile(folder + ".gitignore"):
        with suppress(OSError, SourceRefused):
            lines = read_source(Path(folder, ".gitignore")).decode().splitlines()
            return ((_compile(tuple(lines)), len(folder)),)
    return ()


@lru_cache(maxsize=1024)
def _compile(lines: tuple[str, ...]) -> GitIgnoreSpec:
    spec = GitIgnoreSpec([])
    for line in lines:
        with suppress(ValueError):  # Git, too, passes over a malformed pattern.
            spec += GitIgnoreSpec.from_lines([line])
    return spec
