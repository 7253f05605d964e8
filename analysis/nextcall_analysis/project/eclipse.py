"""Read Eclipse's `.classpath` files."""

import os
from collections.abc import Sequence
from pathlib import Path

from nextcall_analysis.project.android import find_platform
from nextcall_analysis.project.drafts import Draft, Warn, contained, java_release, locate
from nextcall_analysis.project.files import read_properties, read_xml
from nextcall_analysis.project.maven.settings import local_repository


def read_eclipse(folders: Sequence[Path], warn: Warn) -> list[Draft]:
    projects = {read_xml(folder / ".project", warn).findtext("name", folder.name).strip(): folder for folder in folders}
    drafts = [Draft(folder) for folder in folders]
    for draft in drafts:
        with contained(draft.folder, warn):
            _read_classpath(draft, projects, warn)
    return drafts


def _read_classpath(draft: Draft, projects: dict[str, Path], warn: Warn) -> None:
    folder = draft.folder
    for entry in read_xml(folder / ".classpath", warn).iter("classpathentry"):
        kind, path = entry.get("kind"), entry.get("path", "")
        first, _, rest = path.lstrip("/").partition("/")
        if kind == "lib":
            # A leading slash starts either a path from Eclipse's workspace or an absolute one.
            in_workspace = path.startswith("/") and first in projects
            draft.libraries.append(locate(projects[first], rest) if in_workspace else locate(folder, path))
        elif kind == "var" and first == "M2_REPO":
            draft.libraries.append(locate(local_repository(folder, warn), rest))
        elif kind == "var" and first in os.environ:
            draft.libraries.append(locate(Path(os.environ[first]), rest))
        elif kind == "var":
            warn(f"{folder / '.classpath'}: set the environment variable {first} to find {path}")
        elif kind == "src" and path.startswith("/") and first in projects:
            draft.depends_on.append(projects[first])
        elif kind == "con" and first.endswith("JRE_CONTAINER"):
            draft.release = java_release(rest.partition("/JavaSE-")[2])
        elif (kind == "src" and path.startswith("/")) or (kind == "con" and not first.endswith("JUNIT_CONTAINER")):
            draft.sees_all_in = folder.parent  # Only Eclipse knows what this entry holds.
            if first.endswith("ANDROID_FRAMEWORK"):
                target = read_properties(folder / "project.properties", warn).get("target", "")
                draft.android_platform = find_platform(folder, target, warn)
