"""Projects kept side by side in a folder, as the experiments and benchmarks take them."""

import sys
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from nextcall_analysis.project.model import Module, Project
from nextcall_analysis.project.sources import source_files
from nextcall_training.repository import Repository


def projects_in(folder: Path) -> dict[str, Path]:
    return {path.name: path.resolve() for path in sorted(folder.iterdir()) if path.is_dir() and path.name[0] != "."}


def open_folder(root: Path, libraries: Sequence[Path]) -> Repository:
    """One module on the shipped JDK table. No build file is read, so the figures are the same on every machine."""
    project = Project((root,), (Module(root.name, (root,), tuple(path.resolve() for path in libraries)),))
    return Repository(project, source_files(project), partial(print, file=sys.stderr))
