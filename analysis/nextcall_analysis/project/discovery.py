"""Find the modules of a workspace, whatever builds it."""

from collections.abc import Sequence
from pathlib import Path

from nextcall_analysis.libraries.jdk import find_java_home
from nextcall_analysis.project.assembly import add_library_folders, assemble, export_dependencies
from nextcall_analysis.project.drafts import Draft
from nextcall_analysis.project.eclipse import read_eclipse
from nextcall_analysis.project.model import Module, Project
from nextcall_analysis.project.walking import walk

BUILD_FILE_GLOBS = ("**/pom.xml", "**/*.gradle", "**/*.gradle.kts", "**/.classpath", "**/.gitignore")


def is_build_file(path: Path) -> bool:
    return any(path.match(glob.removeprefix("**/")) for glob in BUILD_FILE_GLOBS)


def discover(
    roots: Sequence[Path], classpath: Sequence[Path] = (), java_home: Path | None = None, exclude: Sequence[str] = ()
) -> Project:
    problems: list[str] = []
    warn = problems.append
    listing = {Path(folder.path): names for folder, names in walk(roots, exclude, warn)}
    found = read_eclipse([folder for folder, names in listing.items() if ".classpath" in names], warn)
    export_dependencies(found)
    drafts = {root: Draft(root, sees_all_in=root) for root in roots} | {draft.folder: draft for draft in found}
    add_library_folders(drafts, listing, warn)
    modules = assemble(drafts, roots, classpath) or [Module("files", (), tuple(classpath))]
    return Project(tuple(roots), tuple(modules), find_java_home(java_home), tuple(problems))
