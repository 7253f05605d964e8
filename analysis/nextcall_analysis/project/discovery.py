"""Find the modules of a workspace, whatever builds it."""

import os
from collections.abc import Sequence
from pathlib import Path

from nextcall_analysis.libraries.jdk import find_java_home
from nextcall_analysis.project.assembly import add_library_folders, assemble, export_dependencies, link_by_artifact
from nextcall_analysis.project.builds import read_builds
from nextcall_analysis.project.drafts import BuildDraft, Draft, Warn, contained
from nextcall_analysis.project.eclipse import read_eclipse
from nextcall_analysis.project.intellij import read_intellij
from nextcall_analysis.project.model import Build, Module, Project
from nextcall_analysis.project.remembered import recall
from nextcall_analysis.project.walking import list_folders

BUILD_FILE_GLOBS = tuple(
    f"**/{pattern}"
    for pattern in (
        *("pom.xml", ".mvn/*.config"),
        *("*.gradle", "*.gradle.kts", "gradle.properties", "local.properties", "gradle.lockfile", "*.versions.toml"),
        *(".classpath", "*.iml", ".idea/modules.xml", ".idea/libraries/*.xml"),
        *("lib/*.jar", "libs/*.jar", "libs/*.aar", ".gitignore"),
    )
)
_MISSING_NAMED = 5


def is_build_file(path: Path) -> bool:
    """Whether a change to this file calls for discovering the project again."""
    return any(path.match(glob.removeprefix("**/")) for glob in BUILD_FILE_GLOBS)


def discover(
    roots: Sequence[Path], classpath: Sequence[Path] = (), java_home: Path | None = None, exclude: Sequence[str] = ()
) -> Project:
    """Nothing is run or downloaded, and a faulty build file is one of the project's problems."""
    problems: list[str] = []
    warn = problems.append
    java_home = find_java_home(java_home)
    listing = list_folders(roots, exclude, warn)
    builds = read_builds(listing, roots, java_home, warn)
    for build in builds:
        recall(build, warn)

    built = {draft.folder: draft for build in builds for draft in build.modules}
    # The files that no build claims make a module for each root. Nothing says what they use, so they see it all.
    unclaimed = [root for root in roots if built.keys().isdisjoint(root.parents)]
    drafts = {root: Draft(root, sees_all_in=Path(root.anchor)) for root in unclaimed}
    drafts |= {draft.folder: draft for draft in _read_ide_files(listing, built, warn)} | built
    add_library_folders(drafts, listing, warn)
    link_by_artifact(drafts)

    modules = assemble(drafts, roots, classpath) or [Module("files", (), tuple(classpath))]
    opened = {module.name for module in modules}
    summaries = tuple(_summarize(build, opened, warn) for build in builds)
    return Project(tuple(roots), tuple(modules), java_home, tuple(dict.fromkeys(problems)), summaries)


def _read_ide_files(listing: dict[Path, list[str]], built: dict[Path, Draft], warn: Warn) -> list[Draft]:
    """Beside a build file, an IDE's are only a copy of it, and often a stale one."""
    folders = [folder for folder in listing if folder not in built]
    projects = []
    for folder in folders:
        if os.path.isdir(f"{folder}{os.sep}.idea"):
            with contained(folder, warn):
                projects.append(read_intellij(folder, warn))
    projects.append(read_eclipse([folder for folder in folders if ".classpath" in listing[folder]], warn))
    for drafts in projects:
        export_dependencies(drafts)
    return [draft for drafts in projects for draft in drafts]


def _summarize(build: BuildDraft, opened: set[str], warn: Warn) -> Build:
    missing = tuple(sorted({name for draft in build.modules if str(draft.folder) in opened for name in draft.missing}))
    if missing:
        more = f" and {len(missing) - _MISSING_NAMED} more" if len(missing) > _MISSING_NAMED else ""
        warn(
            f"Not downloaded for the build in {build.folder}: {', '.join(missing[:_MISSING_NAMED])}{more}."
            " Build it once, or run `nextcall classpath` there."
        )
    return Build(build.tool, build.folder, missing, build.exact)
