"""The plugins that a script applies, and the dependencies that the well-known ones bring."""

from collections.abc import Collection, Iterator
from pathlib import Path

from nextcall_analysis.project.gradle.requests import Request, requests_of
from nextcall_analysis.project.gradle.scripts import Step
from nextcall_analysis.project.gradle.syntax import split
from nextcall_analysis.project.gradle.values import Scope, arguments, evaluate, text, texts

_SPRING_BOOT, _KOTLIN = "org.springframework.boot", "org.jetbrains.kotlin"
_PLUGIN_LIBRARIES = {"spring-boot-gradle-plugin": _SPRING_BOOT, "kotlin-gradle-plugin": _KOTLIN}


def note_plugin(step: Step) -> str | None:
    """Read a line of a `plugins` block. Keeps the version for subprojects, and returns the id if it is applied."""
    head, *applied = split([node for node in step.nodes if node != "." or step.names[0] == "alias"], "apply")
    name, *versions = split(head, "version")
    argument = text(arguments("", name[1:], step.scope).first)
    plugin = {"id": argument, "alias": argument, "kotlin": f"{_KOTLIN}.{argument}"}.get(step.names[0], step.names[0])
    plugin, _, version = plugin.partition(":")
    for known in texts([version or None, *(evaluate(nodes, step.scope) for nodes in versions)]):
        step.scope[f"version of {_KOTLIN if plugin.startswith(_KOTLIN) else plugin}"] = known
    return None if applied and evaluate(applied[0], step.scope) == "false" else plugin


def note_plugin_library(step: Step) -> bool:
    """A plugin's version may also come from the classpath of the build itself."""
    if "dependencies" in step.context:
        for request in requests_of(step.call.first, Path(text(step.scope.get("projectDir")))):
            if isinstance(request, Request) and request.name in _PLUGIN_LIBRARIES:
                step.scope[f"version of {_PLUGIN_LIBRARIES[request.name]}"] = request.version
    return False


def spring_boot_bom(scope: Scope) -> str:
    return f"{_SPRING_BOOT}:spring-boot-dependencies:{scope.get(f'version of {_SPRING_BOOT}', '')}"


def manages_spring_versions(plugins: Collection[str]) -> bool:
    return _SPRING_BOOT in plugins and "io.spring.dependency-management" in plugins


def implied_requests(plugins: Collection[str], declared: list[Request], scope: Scope) -> Iterator[Request]:
    is_kotlin = any(name in plugins for name in ("kotlin", "kotlin-android", f"{_KOTLIN}.jvm", f"{_KOTLIN}.android"))
    if is_kotlin and not any(request.name.startswith("kotlin-stdlib") and request.version for request in declared):
        yield Request(_KOTLIN, "kotlin-stdlib", text(scope.get(f"version of {_KOTLIN}", "")))
    if "io.freefair.lombok" in plugins:
        yield Request("org.projectlombok", "lombok")
