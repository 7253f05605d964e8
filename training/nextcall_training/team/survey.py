"""Find each repository's files and libraries, and count its calls."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import msgspec

from nextcall_analysis.project.discovery import discover
from nextcall_analysis.project.model import Module, Project
from nextcall_analysis.project.sources import source_files
from nextcall_training.display import Display
from nextcall_training.team import TeamError, jobs
from nextcall_training.team.jobs import Counted, Declared, View
from nextcall_training.team.options import Layout
from nextcall_training.team.sources import Source
from nextcall_training.team.workers import Workers

WELL_RESOLVED = 0.85
_FETCH_COMMANDS = {"maven": "`mvn dependency:go-offline`", "gradle": "`gradle testClasses`"}


@dataclass(frozen=True)
class Surveyed:
    name: str
    view: View
    files: list[Counted]  # Neither generated nor copies.
    lines: int
    generated: int
    copies: int

    @property
    def root(self) -> Path:
        return self.view.project.roots[0]

    @property
    def calls(self) -> int:
        return sum(file.calls for file in self.files)

    @property
    def resolved_calls(self) -> int:
        return sum(file.resolved_calls for file in self.files)


def survey(sources: Sequence[Source], layout_of: Callable[[Path], Layout], workers: Workers) -> list[Surveyed]:
    with workers.display.bar("Reading builds", len(sources)) as advance:
        found = []
        for source in sources:
            found.append(_discover(source, layout_of(source.root), workers.display))
            advance(1)
    if not any(paths for _, paths in found):
        names = ", ".join(source.name for source in sources)
        raise TeamError(f"there are no Java files in {names}: give folders with .java files that git does not ignore")
    declared = workers.map("Reading declarations", jobs.declare, [(View(p, ()), paths) for p, paths in found])
    views = _linked([project for project, _ in found], declared)

    first_with: dict[int, Declared] = {}
    kept = [[f for f in own if not f.is_generated and first_with.setdefault(f.content, f) is f] for own in declared]
    work = [(view, [file.path for file in files]) for view, files in zip(views, kept, strict=True)]
    counted = workers.map("Counting calls", jobs.count, work)

    surveyed = []
    for name, view, own, chosen, files in zip(_names(sources), views, declared, kept, counted, strict=True):
        generated, lines = sum(file.is_generated for file in own), sum(file.lines for file in chosen)
        view = msgspec.structs.replace(view, usages=tuple((file.path, file.key) for file in files))
        surveyed.append(Surveyed(name, view, files, lines, generated, len(own) - len(chosen) - generated))
    return surveyed


def describe(repositories: Sequence[Surveyed], display: Display) -> None:
    rows = [
        (
            each.name,
            *(f"{number:,}" for number in (len(each.files), each.generated, each.copies, each.lines, each.calls)),
            f"{each.resolved_calls / each.calls:.0%}" if each.calls else "-",
        )
        for each in repositories
    ]
    display.table("Sources", ("Repository", "Files", "Generated", "Copies", "Lines", "Calls", "Resolved"), rows)
    for each in repositories:
        if each.resolved_calls < WELL_RESOLVED * each.calls:
            display.warn(
                f"Only {each.resolved_calls / each.calls:.0%} of the calls in {each.name} are resolved, so libraries"
                f" are probably missing. {_remedy(each.view.project)}, then train again."
            )


def _remedy(project: Project) -> str:
    if not project.builds:
        return "Name its jars with --classpath, or under `classpath` in its nextcall.toml"
    build = project.builds[0]
    return f"Run {_FETCH_COMMANDS[build.tool]} or `nextcall classpath` in {build.folder}"


def _discover(source: Source, layout: Layout, display: Display) -> tuple[Project, list[Path]]:
    project = discover([source.root], layout.classpath, layout.java_home, layout.exclude)
    for problem in project.problems:
        display.warn(problem)
    return project, sorted(source_files(project, layout.exclude))


def _names(sources: Sequence[Source]) -> list[str]:
    seen, names = Counter[str](), []
    for source in sources:
        seen[source.name] += 1
        names.append(source.name if seen[source.name] == 1 else f"{source.name} ({seen[source.name]})")
    return names


def _linked(projects: Sequence[Project], declared: Sequence[Sequence[Declared]]) -> list[View]:
    """Each repository sees the sources of those that it imports: the jar of an in-house library is often missing."""
    owners = defaultdict(set)  # Of each top-level class, and of each package as `package.*`.
    for number, files in enumerate(declared):
        for file in files:
            owners[f"{file.package}.{file.path.stem}"].add(number)
            owners[f"{file.package}.*"].add(number)
    imported = [_providers(number, files, owners) for number, files in enumerate(declared)]

    views = []
    for number, project in enumerate(projects):
        needed = [number]
        for other in needed:
            needed += sorted(imported[other].difference(needed))
        others = [_as_module(projects[other]) for other in needed[1:]]
        names, jars = [other.name for other in others], [jar for other in others for jar in other.libraries]
        modules = [
            replace(own, depends_on=(*own.depends_on, *names), libraries=tuple(dict.fromkeys((*own.libraries, *jars))))
            for own in project.modules
        ]
        declarations = tuple((file.path, file.key) for other in needed for file in declared[other])
        views.append(View(replace(project, modules=(*modules, *others)), declarations))
    return views


def _providers(own: int, files: Iterable[Declared], owners: dict[str, set[int]]) -> set[int]:
    providers = set()
    for name in {name for file in files for name in file.imports}:
        while name and name not in owners:  # A member class or a static member: look for its top-level class.
            name = name.rpartition(".")[0]
        if name and (name.endswith("*") or own not in owners[name]):
            providers |= owners[name]
    return providers


def _as_module(project: Project) -> Module:
    libraries = dict.fromkeys(jar for module in project.modules for jar in module.libraries)
    return Module(f"team:{project.roots[0]}", project.roots, tuple(libraries))
