"""Choose a project's transitive dependencies as Gradle does: of two versions, the higher one wins."""

from collections import deque
from collections.abc import Mapping

from msgspec import Struct

from nextcall_analysis.project.gradle.metadata import Component, Metadata
from nextcall_analysis.project.gradle.projects import GradleProject
from nextcall_analysis.project.gradle.requests import Name, Request
from nextcall_analysis.project.maven.resolution import is_excluded
from nextcall_analysis.project.versions import version_key

# A new choice of version changes what is asked for, so the graph is walked until the choices stand.
MAX_ROUNDS = 12


class Choice(Struct):
    version: str
    component: Component
    exclusions: frozenset[Name]
    requests: list[Request] = []


class Resolver:
    """Resolves the main and test compile classpaths of one project as one."""

    def __init__(self, project: GradleProject, projects: Mapping[str, GradleProject], metadata: Metadata) -> None:
        self._project = project
        self._projects = projects
        self._metadata = metadata
        self._pin = metadata.repository.pin
        # Spring's plugin sets versions as Maven would, but yields to one that the script gives.
        self._forced: dict[Name, str] = {}
        for request in project.managed:
            version = self._pin(*request.key, request.version)
            is_bom = request.kind == "platform"
            self._forced |= self._component(request, version).constraints if is_bom else {request.key: version}
        for request in project.requests:
            if request.version and request.key in self._forced:
                self._forced[request.key] = request.version

    def resolve(self) -> dict[Name, Choice]:
        versions: dict[Name, str] = {}
        for _ in range(MAX_ROUNDS):
            graph = self._walk(versions)
            versions = self._choose(graph)
            if all(choice.version == versions[name] for name, choice in graph.items()):
                break
        return graph

    def _walk(self, versions: dict[Name, str]) -> dict[Name, Choice]:
        graph: dict[Name, Choice] = {}
        queue = deque((request, frozenset(self._project.exclusions)) for request in self._project.requests)
        while queue:
            request, inherited = queue.popleft()
            if request.kind == "constraint" or is_excluded(*request.key, inherited):
                continue
            exclusions = inherited | request.exclusions
            if choice := graph.get(request.key):
                choice.requests.append(request)
                # A library is left out only if every path to it excludes it.
                exclusions = _common(choice.exclusions, exclusions)
                if exclusions == choice.exclusions:
                    continue
                choice.exclusions = exclusions
            else:
                wanted = versions.get(request.key) or self._forced.get(request.key) or request.version
                version = self._pin(*request.key, wanted.removesuffix("!!"))
                choice = graph[request.key] = Choice(version, self._component(request, version), exclusions, [request])
            queue += ((child, exclusions) for child in choice.component.requests)
        return graph

    def _choose(self, graph: dict[Name, Choice]) -> dict[Name, str]:
        wanted = {name: [request.version for request in choice.requests] for name, choice in graph.items()}
        forced: dict[Name, str] = {}
        for name, version in _constraints(self._project.requests).items():
            wanted.get(name, []).append(version)
        for choice in graph.values():
            constraints = choice.component.constraints
            for name in constraints.keys() & graph.keys():
                wanted[name].append(constraints[name])
            if any(request.kind == "enforcedPlatform" for request in choice.requests):
                forced |= constraints
        versions = {}
        for name, asked in wanted.items():
            fixed = self._project.forced.get(name) or self._forced.get(name) or forced.get(name)
            candidates = [fixed] if fixed else [version for version in asked if version.endswith("!!")] or asked
            pinned = [self._pin(*name, version.removesuffix("!!")) for version in candidates if version]
            versions[name] = max(pinned, key=version_key) if pinned else self._pin(*name, "")
        return versions

    def _component(self, request: Request, version: str) -> Component:
        if project := None if request.group else self._projects.get(request.name):
            return Component(project.exported, _constraints(project.exported), [])
        is_android = self._project.compile_sdk is not None
        return self._metadata.component(request.key, version, request.kind != "library", is_android)


def _constraints(requests: list[Request]) -> dict[Name, str]:
    return {request.key: request.version for request in requests if request.kind == "constraint"}


def _common(first: frozenset[Name], second: frozenset[Name]) -> frozenset[Name]:
    return frozenset(rule for rule in first | second if is_excluded(*rule, first) and is_excluded(*rule, second))
