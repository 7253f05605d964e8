"""Which projects a build has, and the variables that all their scripts start with."""

import os
from collections import ChainMap
from pathlib import Path

from msgspec import Struct

from nextcall_analysis.project.drafts import locate
from nextcall_analysis.project.files import read_properties
from nextcall_analysis.project.gradle.catalog import read_catalog
from nextcall_analysis.project.gradle.files import BUILD_FILES, SETTINGS_FILES, first_file
from nextcall_analysis.project.gradle.plugins import note_plugin, note_plugin_library
from nextcall_analysis.project.gradle.scripts import Scripts, Step
from nextcall_analysis.project.gradle.syntax import word
from nextcall_analysis.project.gradle.values import Call, Scope, Value, evaluate, text, texts
from nextcall_analysis.project.repository import gradle_home


class Layout(Struct):
    scope: Scope
    folders: dict[str, Path]  # By project path. The root's is `:`.
    conventions: dict[str, Path] = {}  # Scripts by the plugin id that applies them.
    hides_projects: bool = False  # A plugin written as a class may add dependencies between projects.


def folder_variables(folder: Path, scripts: Scripts) -> dict[str, Value]:
    scripts.read(folder / "gradle.properties")
    variables: dict[str, Value] = {"projectDir": str(folder), "buildDir": str(folder / "build"), "name": folder.name}
    return variables | read_properties(folder / "gradle.properties", scripts.warn)


def read_layout(root: Path, scripts: Scripts) -> Layout:
    variables = folder_variables(root, scripts) | read_properties(gradle_home() / "gradle.properties", scripts.warn)
    layout = Layout(ChainMap(variables | dict.fromkeys(("rootDir", "settingsDir"), str(root))), {":": root})
    catalogs = {"libs": root / "gradle" / "libs.versions.toml"}
    logic_folders = [root / "buildSrc"]
    catalog_name = "libs"

    def visit(step: Step) -> bool:
        nonlocal catalog_name
        if step.name in ("include", "includeFlat") and not step.context:
            for name in texts(step.call.positional):
                base = root.parent if step.name == "includeFlat" else root
                layout.folders[":" + name.lstrip(":")] = locate(base, name.strip(":").replace(":", "/"))
        elif step.name == "includeBuild":
            logic_folders.extend(locate(root, name) for name in texts(step.call.positional))
        elif step.names[0] in ("project", "findProject") and step.name in ("projectDir", "name"):
            project, values = evaluate(step.nodes[:2], step.scope), texts(step.call.positional)
            if isinstance(project, Call) and values and (path := text(project.first)) in layout.folders:
                if step.name == "projectDir":
                    layout.folders[path] = locate(root, values[0])
                else:
                    layout.folders[f"{path.rpartition(':')[0]}:{values[0]}"] = layout.folders.pop(path)
        elif step.context[-1:] == ("versionCatalogs",):
            catalog_name = text(step.call.first) if step.operands else word(step.nodes[0])
        elif "versionCatalogs" in step.context and step.name == "from" and isinstance(files := step.call.first, Call):
            catalogs[catalog_name] = locate(root, "".join(texts(files.positional)))
        elif "plugins" in step.context:
            note_plugin(step)
        return False

    if settings := first_file(root, SETTINGS_FILES):
        scripts.run_file(settings, layout.scope, visit)
    layout.folders[":"] = root
    for name, path in catalogs.items():
        layout.scope[name] = read_catalog(path, scripts.read(path), scripts.warn)
    for folder in logic_folders:
        if os.path.isdir(folder) and not root.is_relative_to(folder):
            _read_build_logic(folder, layout, scripts)
    return layout


def _read_build_logic(folder: Path, layout: Layout, scripts: Scripts) -> None:
    for module in (folder, *sorted(folder.glob("*/"))):
        script = first_file(module, BUILD_FILES)
        logic = scripts.read(script) if script else ""
        if folder.name != "buildSrc" and not any(mark in logic for mark in ("kotlin-dsl", "gradle-plugin")):
            continue  # An included build of ordinary code.
        if script:
            scripts.run_file(script, layout.scope, note_plugin_library)
        sources = module / "src" / "main"
        for file in sorted(sources.rglob("*.*")) if os.path.isdir(sources) else ():
            if file.name.endswith((".gradle", ".gradle.kts")):
                layout.conventions[file.name.partition(".gradle")[0]] = file
            elif file.suffix in (".kt", ".java", ".groovy"):
                layout.hides_projects |= "project(" in scripts.read(file)
                if file.suffix == ".kt" and "val " in scripts.read(file):
                    _read_constants(file, layout.scope, scripts)


def _read_constants(file: Path, scope: Scope, scripts: Scripts) -> None:
    # Twice, since a constant may use one that is declared after it.
    for _ in range(2):
        scripts.run_file(file, scope, visit=lambda _: True)
