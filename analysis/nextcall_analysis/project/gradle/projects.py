"""What the scripts of a build say about each of its projects."""

import re
from functools import partial
from pathlib import Path

from msgspec import Struct

from nextcall_analysis.project.drafts import java_release, locate
from nextcall_analysis.project.gradle.catalog import rich_version
from nextcall_analysis.project.gradle.files import BUILD_FILES, first_file
from nextcall_analysis.project.gradle.plugins import note_plugin, note_plugin_library, spring_boot_bom
from nextcall_analysis.project.gradle.requests import Name, Request, exclusion, project_key, requests_of
from nextcall_analysis.project.gradle.scripts import Scripts, Step
from nextcall_analysis.project.gradle.settings import Layout, folder_variables
from nextcall_analysis.project.gradle.syntax import Group, Node, inside
from nextcall_analysis.project.gradle.values import UNKNOWN, Call, Scope, Value, items, text, texts

_COMPILED_AGAINST = re.compile(r"(?i).*(api|implementation|compile|compileOnly|provided|optional)|shadow|include")
_EXPORTED = ("api", "compile", "compileOnlyApi", "testFixturesApi", "commonMainApi", "debugApi", "releaseApi")
_PROJECT_BLOCKS = ("allprojects", "subprojects", "project", "configure")


class GradleProject(Struct):
    path: str
    folder: Path
    scope: Scope
    plugins: set[str] = set()
    requests: list[Request] = []
    exported: list[Request] = []  # What its dependents compile against.
    files: list[Path] = []
    exclusions: set[Name] = set()
    forced: dict[Name, str] = {}
    managed: list[Request] = []  # By Spring's dependency-management plugin.
    source_folders: list[Path] = []
    release: int | None = None
    toolchain: int | None = None
    compile_sdk: str | None = None  # None outside Android.
    in_doubt: bool = False  # It may depend on projects that we have not seen it name.


class Configurer:
    """Goes through the scripts in Gradle's order, parents first."""

    def __init__(self, layout: Layout, scripts: Scripts) -> None:
        self._layout = layout
        self._scripts = scripts
        self.projects: dict[str, GradleProject] = {}
        for path, folder in sorted(layout.folders.items()):
            parent = self.projects.get(path.rpartition(":")[0]) or self.projects.get(":")
            scope = parent.scope.new_child(folder_variables(folder, scripts)) if parent else layout.scope
            self.projects[path] = GradleProject(path, folder, scope, in_doubt=layout.hides_projects)
        self._by_key = {project_key(path.rpartition(":")[2]): project for path, project in self.projects.items()}
        self._by_key |= {project_key(path): project for path, project in self.projects.items()}

    def configure(self) -> None:
        for project in self.projects.values():
            name = project.folder.name
            script = first_file(project.folder, (*BUILD_FILES, f"{name}.gradle", f"{name}.gradle.kts"))
            if script and not self._scripts.run_file(script, project.scope, partial(self._visit, project)):
                project.in_doubt = True

    def _visit(self, project: GradleProject, step: Step) -> bool:
        if "buildscript" in step.context:
            return note_plugin_library(step)
        if "dependencyManagement" in step.context:
            self._manage(project, step)
        elif "dependencies" in step.path[:-1]:
            return self._depend(project, step)
        elif step.context[-1:] == ("plugins",):
            self._apply(project, note_plugin(step))
        elif step.name == "apply" or (step.name == "plugin" and "apply" in step.context):
            call = step.call
            for plugin in texts([call.named.get("plugin", call.first)]):
                self._apply(project, plugin)
        elif step.name in _PROJECT_BLOCKS and "<" not in step.nodes and "publishing" not in step.context:
            for target in self._targets(project, step):
                self._scripts.run(step.block, target.scope, partial(self._visit, target))
            return True
        else:
            _note_setting(project, step)
        return False

    def _targets(self, project: GradleProject, step: Step) -> list[GradleProject]:
        below = [other for other in self.projects.values() if _is_below(other.path, project.path)]
        if step.name in ("allprojects", "subprojects"):
            return [project, *below] if step.name == "allprojects" else below
        call = step.call
        named = [call] if step.name == "project" else items(call.positional)
        found = [self._find(project, text(value.first)) if isinstance(value, Call) else None for value in named]
        # A selection that we cannot follow is taken to hold them all.
        return list(filter(None, found)) or (below if step.name == "configure" else [])

    def _find(self, project: GradleProject, path: str) -> GradleProject | None:
        return (
            self.projects.get(path)
            or self.projects.get(f"{project.path}:{path}")
            or self._by_key.get(project_key(path))
        )

    def _apply(self, project: GradleProject, plugin: str | None) -> None:
        if plugin and plugin not in project.plugins:
            project.plugins.add(plugin)
            conventions = self._layout.conventions
            # A Kotlin script's package is the start of its id.
            if script := conventions.get(plugin) or conventions.get(plugin.rpartition(".")[2]):
                self._scripts.run_file(script, project.scope, partial(self._visit, project))

    def _depend(self, project: GradleProject, step: Step) -> bool:
        call = step.call
        configuration = text(call.positional.pop(0)) if step.name == "add" and call.positional else step.name
        if not _COMPILED_AGAINST.fullmatch(configuration) or not step.operands:
            # A function of the build's own may be given projects, or name them itself.
            is_helper = step.context[-1:] == ("dependencies",) and step.nodes[1:] == [Group("(")]
            project.in_doubt |= is_helper or (_names_project(step.operands) and not _is_for_running(configuration))
            return False
        for value in call.positional or [call.named]:
            for request in requests_of(_with_boot_bom(value, step), project.folder):
                if isinstance(request, Path):
                    project.files.append(request)
                elif request is None:
                    project.in_doubt = True
                elif request.group:
                    self._request(project, configuration, self._refine(request, step))
                elif target := self._find(project, request.name):
                    self._request(project, configuration, self._refine(request._replace(name=target.path), step))
                else:
                    project.in_doubt = True
        return True

    def _request(self, project: GradleProject, configuration: str, request: Request) -> None:
        project.requests.append(request)
        if configuration in _EXPORTED:
            project.exported.append(request)

    def _refine(self, request: Request, step: Step) -> Request:
        """Apply the block after a dependency."""
        exclusions: set[Name] = set()
        version: dict[str, str] = {}

        def visit(inner: Step) -> bool:
            if inner.name == "exclude":
                exclusions.add(exclusion(inner.call))
            elif inner.name in ("transitive", "isTransitive", "setTransitive") and inner.call.first == "false":
                exclusions.add(("*", "*"))
            elif inner.name in ("strictly", "require", "prefer"):
                version.update((inner.name, known) for known in texts([inner.call.first]))
            return False

        closures = [part for node in step.operands for part in inside(node, "{") or []]
        self._scripts.run(step.block + closures, step.scope, visit, step.path)
        return request._replace(
            version=rich_version(version) or request.version,
            exclusions=frozenset(exclusions),
            kind="constraint" if "constraints" in step.path else request.kind,
        )

    def _manage(self, project: GradleProject, step: Step) -> None:
        if step.name in ("mavenBom", "dependency"):
            call = step.call
            for request in requests_of(_with_boot_bom(call.first or call.named, step), project.folder):
                if isinstance(request, Request):
                    project.managed.append(
                        request._replace(kind="platform" if step.name == "mavenBom" else "constraint")
                    )


def _note_setting(project: GradleProject, step: Step) -> None:
    name = step.names[-2] if step.name == "set" and len(step.names) > 1 else step.name
    if name == "sourceCompatibility" or (name == "release" and "options" in step.path):
        project.release = java_release(text(step.call.first)) or project.release
    elif name in ("languageVersion", "jvmToolchain") and not any("Options" in outer for outer in step.path):
        project.toolchain = java_release(text(step.call.first)) or project.toolchain
    elif name in ("compileSdk", "compileSdkVersion") and "android" in step.path:
        project.compile_sdk = text(step.call.first).replace(UNKNOWN, "")
    elif name in ("srcDir", "srcDirs", "setSrcDirs") and "java" in step.path:
        project.source_folders += [locate(project.folder, written) for written in texts(step.call.positional)]
    elif name == "exclude" and "configurations" in step.path and not _is_for_running(" ".join(step.path)):
        project.exclusions.add(exclusion(step.call))
    elif name in ("force", "forcedModules") and "resolutionStrategy" in step.path:
        requests = requests_of(items(step.call.positional), project.folder)
        project.forced |= {request.key: request.version for request in requests if isinstance(request, Request)}


def _with_boot_bom(value: Value, step: Step) -> Value:
    """Spring Boot's plugin offers its BOM as a constant."""
    if not any("BOM_COORDINATES" in (inside(node, "(") or [node]) for node in step.operands):
        return value
    bom = spring_boot_bom(step.scope)
    return Call(value.name, [bom]) if isinstance(value, Call) else bom


def _is_below(path: str, parent: str) -> bool:
    return path != parent and path.startswith(parent.rstrip(":") + ":")


def _is_for_running(configuration: str) -> bool:
    return re.search(r"(?i)runtime|processor|kapt|ksp|lint|aggregation", configuration) is not None


def _names_project(nodes: list[Node]) -> bool:
    return any(
        _names_project(node.nodes) if isinstance(node, Group) else node in ("project", "projects") for node in nodes
    )
