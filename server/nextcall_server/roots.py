"""Find the workspace of a file that comes without one."""

import os
import re
from itertools import takewhile
from pathlib import Path

from nextcall_server.settings import SETTINGS_FILE

_REPOSITORY_MARKS = (".git", ".hg", SETTINGS_FILE)
_BUILD_MARKS = (
    "pom.xml",
    "settings.gradle",
    "settings.gradle.kts",
    "build.gradle",
    "build.gradle.kts",
    "build.xml",
    ".classpath",
    SETTINGS_FILE,
)
_PACKAGE = re.compile(rb"(?:^|(?<=\r))[ \t]*package\s+([^\s;]+)\s*;", re.MULTILINE)


def find_root(path: Path, text: bytes) -> Path | None:
    """The outermost build in the file's repository, else that repository, else the top of its source tree."""
    build = None
    for folder in takewhile(_could_be_root, path.parents):
        if _holds(folder, _BUILD_MARKS):
            build = folder
        if _holds(folder, _REPOSITORY_MARKS):
            return build or folder
    root = build or _source_root(path, text)
    return root if _could_be_root(root) else None


def _could_be_root(folder: Path) -> bool:
    """A home folder, and all above it, are too much to index for the sake of one file."""
    return folder != folder.parent and not Path(os.path.realpath(os.path.expanduser("~"))).is_relative_to(folder)


def _holds(folder: Path, names: tuple[str, ...]) -> bool:
    return any(os.path.exists(folder / name) for name in names)


def _source_root(path: Path, text: bytes) -> Path:
    folder = path.parent
    if declared := _PACKAGE.search(text):
        package = tuple(declared[1].decode().split("."))
        if folder.parts[-len(package) :] == package:
            folder = path.parents[len(package)]
    return folder.parents[2] if folder.match("src/*/java") else folder
