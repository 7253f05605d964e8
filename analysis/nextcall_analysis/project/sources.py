"""Which Java files of a workspace are indexed."""

from collections.abc import Sequence
from pathlib import Path

from nextcall_analysis.project.model import Project
from nextcall_analysis.project.walking import Folder, walk


def source_files(project: Project, exclude: Sequence[str] = ()) -> list[Path]:
    # Discovery took the same walk, and has put its warnings among the project's problems.
    files: list[Path] = []
    for folder, names in walk(project.roots, exclude, warn=lambda _: None):
        if kept := [name for name in names if _declares_classes(name) and folder.keeps(name)]:
            files += map(Path(folder.path).joinpath, kept)
    return files


def is_source(project: Project, path: Path, exclude: Sequence[str] = ()) -> bool:
    """Whether a file at this path would be among the source files. It need not exist."""
    return _declares_classes(path.name) and any(
        _is_kept(root, path, exclude) for root in project.roots if root in path.parents
    )


def _declares_classes(name: str) -> bool:
    # A leading dot marks an editor's lock file, or the metadata that macOS leaves beside a file.
    return name.endswith(".java") and name not in ("module-info.java", "package-info.java") and name[0] != "."


def _is_kept(root: Path, path: Path, exclude: Sequence[str]) -> bool:
    folder = Folder.root(root, exclude)
    for name in path.parent.relative_to(root).parts:
        if (child := folder.enter(name)) is None:
            return False
        folder = child
    return folder.keeps(path.name)
