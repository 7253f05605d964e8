"""Tell that a file has changed without reading it."""

import os
import stat
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple, TypeAlias

from nextcall_analysis.project.discovery import BUILD_FILE_GLOBS, is_build_file
from nextcall_analysis.project.model import Project
from nextcall_analysis.project.sources import is_source, source_files


class Stamp(NamedTuple):
    size: int
    modified: int
    changed: int  # Tools that restore the first two, such as `cp -p`, still move this one.


Stamps: TypeAlias = dict[Path, Stamp]


def stamps(paths: Iterable[Path]) -> Stamps:
    """Of those that are files."""
    found = {}
    for path in paths:
        try:
            status = os.stat(path)
        except OSError:
            continue
        if stat.S_ISREG(status.st_mode):
            found[path] = Stamp(status.st_size, status.st_mtime_ns, status.st_ctime_ns)
    return found


def source_stamps(project: Project, exclude: Sequence[str]) -> Stamps:
    return stamps(source_files(project, exclude))


def setup_stamps(project: Project) -> tuple[Stamps, Stamps]:
    """Of the libraries, and of the build files in the places where builds keep them."""
    libraries = {library for module in project.modules for library in module.libraries}
    folders = {*project.roots, *(folder for module in project.modules for folder in module.folders)}
    folders |= {root / name for root in project.roots for name in ("gradle", "buildSrc")}
    patterns = [glob.removeprefix("**/") for glob in BUILD_FILE_GLOBS]
    return stamps(libraries), stamps(path for folder in folders for glob in patterns for path in folder.glob(glob))


class Changes(NamedTuple):
    edited: Stamps
    alter_sources: bool
    alter_build: bool


def sort_out(touched: Iterable[Path], project: Project, exclude: Sequence[str], sources: set[Path]) -> Changes:
    """What it means that these files and folders were created, changed or deleted."""
    changed = set(touched)
    edited = stamps(changed & sources)
    others = changed - edited.keys()
    alter_sources = bool(others) and _alters_sources(others, project, exclude, sources)
    return Changes(edited, alter_sources, any(is_build_file(path) for path in others if path.suffix != ".java"))


def _alters_sources(changed: set[Path], project: Project, exclude: Sequence[str], sources: set[Path]) -> bool:
    """Whether sources may have come or gone. Of a folder that is moved or deleted, editors report the folder alone."""
    folders = {path.parent for path in sources}
    if changed & folders.union(*(folder.parents for folder in folders)):
        return True
    return any(is_source(project, path / "Any.java" if os.path.isdir(path) else path, exclude) for path in changed)
