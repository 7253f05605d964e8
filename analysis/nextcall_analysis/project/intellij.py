"""Read IntelliJ's modules and libraries."""

import os
from pathlib import Path
from typing import TYPE_CHECKING

from nextcall_analysis.project.drafts import Draft, Warn, java_release, locate
from nextcall_analysis.project.files import read_xml
from nextcall_analysis.project.maven.settings import local_repository

if TYPE_CHECKING:
    from lxml.etree import _Element


def read_intellij(folder: Path, warn: Warn) -> list[Draft]:
    """Read the project whose `.idea` is in this folder."""
    idea = folder / ".idea"
    macros = {"PROJECT_DIR": folder, "USER_HOME": Path.home(), "MAVEN_REPOSITORY": local_repository(folder, warn)}
    shared = {
        library.get("name"): _library_paths(library, macros)
        for file in sorted((idea / "libraries").glob("*.xml"))
        for library in read_xml(file, warn).iter("library")
    }
    modules = read_xml(idea / "modules.xml", warn).iter("module")
    files = [file for module in modules if os.path.isfile(file := _path(module.get("filepath", ""), macros))]
    if not files:
        libraries = [path for paths in shared.values() for path in paths]
        return [Draft(folder, libraries=libraries, sees_all_in=folder)] if libraries else []

    drafts, uses = {}, {}
    for file in files:
        module = read_xml(file, warn)
        macros["MODULE_DIR"] = folder if file.parent == idea else file.parent
        contents = [_path(content.get("url", ""), macros) for content in module.iter("content")] or [file.parent]
        draft = drafts[file.stem] = Draft(contents[0], source_folders=contents[1:])
        uses[file.stem] = [entry.get("module-name", "") for entry in module.iterfind(".//orderEntry[@type='module']")]
        for entry in module.iter("orderEntry"):
            draft.libraries += shared.get(entry.get("name"), []) + _library_paths(entry, macros)
        for component in module.iterfind("component[@LANGUAGE_LEVEL]"):
            draft.release = java_release(component.get("LANGUAGE_LEVEL", ""))
    for name, draft in drafts.items():
        draft.depends_on = [drafts[used].folder for used in uses[name] if used in drafts]
    return list(drafts.values())


def _library_paths(library: "_Element", macros: dict[str, Path]) -> list[Path]:
    jar_folders = {
        entry.get("url"): "**/*.jar" if entry.get("recursive") == "true" else "*.jar"
        for entry in library.iter("jarDirectory")
    }
    paths = []
    for root in library.iterfind(".//CLASSES/root"):
        url = root.get("url", "")
        paths += sorted(_path(url, macros).glob(jar_folders[url])) if url in jar_folders else [_path(url, macros)]
    return paths


def _path(url: str, macros: dict[str, Path]) -> Path:
    written = url.rpartition("://")[2].removesuffix("!/")
    for name, value in macros.items():
        written = written.replace(f"${name}$", str(value))
    return locate(macros["PROJECT_DIR"], written)
