"""Choose a module's transitive dependencies as Maven 3 does: of two versions, the nearer one wins."""

from collections import deque
from collections.abc import Collection, Iterator

from msgspec import Struct

from nextcall_analysis.project.maven.effective import MAX_NESTING, EffectivePom, Poms
from nextcall_analysis.project.maven.pom import Dependency

# These carry their dependencies inside them.
_SELF_CONTAINED = ("war", "ear", "rar", "par")


class Chosen(Struct):
    dependency: Dependency
    pom: EffectivePom | None
    children: list["Chosen"] = []


def resolve(module: EffectivePom, poms: Poms) -> Iterator[Chosen]:
    """The test classpath, which holds every scope, in Maven's order."""
    direct: list[Chosen] = []
    queue = deque((dependency, dependency.exclusions, direct) for dependency in module.dependencies)
    seen = {Dependency(module.expand("${project.groupId}"), module.expand("${project.artifactId}")).key}
    while queue:
        dependency, exclusions, siblings = queue.popleft()
        if dependency.key in seen:
            continue
        seen.add(dependency.key)
        chosen = _follow_relocations(dependency, poms)
        if chosen.dependency.key != dependency.key and chosen.dependency.key in seen:
            continue
        seen.add(chosen.dependency.key)
        siblings.append(chosen)
        if chosen.pom is None or dependency.scope == "system" or dependency.type in _SELF_CONTAINED:
            continue
        for child in chosen.pom.dependencies:
            if is_passed_on(child) and not is_excluded(child.group, child.name, exclusions):
                if managed := module.managed(child.key):
                    child = child._replace(
                        version=managed.version or child.version, exclusions=child.exclusions | managed.exclusions
                    )
                queue.append((child, exclusions | child.exclusions, chosen.children))

    stack = direct[::-1]
    while stack:
        yield (chosen := stack.pop())
        stack += reversed(chosen.children)


def is_passed_on(dependency: Dependency) -> bool:
    return dependency.scope not in ("test", "provided") and dependency.optional != "true"


def is_excluded(group: str, name: str, exclusions: Collection[tuple[str, str]]) -> bool:
    return any(pattern in exclusions for pattern in ((group, name), (group, "*"), ("*", name), ("*", "*")))


def _follow_relocations(dependency: Dependency, poms: Poms) -> Chosen:
    for _ in range(MAX_NESTING):
        pom = poms.find(dependency.group, dependency.name, dependency.version)
        if pom is None or (moved := pom.relocated(dependency)) == dependency:
            break
        dependency = moved
    return Chosen(dependency, pom)
