"""`nextcall doctor`."""

import json
import os
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from nextcall_server.commands.options import checked_folder

if TYPE_CHECKING:
    from nextcall_analysis.project.model import Build, Module, Project

SAMPLED_FILES = 200


@dataclass
class _Module:
    folder: str
    release: int | None
    sources: int
    libraries: list[str]
    depends_on: list[str]


@dataclass
class _Build:
    tool: str
    folder: str
    exact: bool
    missing: list[str]
    download_command: str


@dataclass
class _Calls:
    files: int
    sampled_files: int
    total: int
    resolved: int
    share: float | None


@dataclass
class _Report:
    root: str
    jdk: str | None
    jdk_version: str | None
    model: str | None
    device: str | None
    device_notes: list[str]
    builds: list[_Build]
    modules: list[_Module]
    calls: _Calls
    problems: list[str]


def doctor(
    folder: Annotated[Path, typer.Argument(metavar="[DIR]", help="The workspace.")] = Path(),
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False,
) -> None:
    """Show what Nextcall finds in a workspace, and what it misses."""
    report = _examine(checked_folder(folder))
    print(json.dumps(asdict(report), indent=2) if as_json else "\n".join(_lines(report)))


def _examine(root: Path) -> _Report:
    from nextcall_analysis.project.builds import jdk_version
    from nextcall_analysis.project.discovery import discover
    from nextcall_analysis.project.sources import source_files
    from nextcall_server.models import load_ranker
    from nextcall_server.settings import load_settings

    problems: list[str] = []
    device_notes: list[str] = []
    warn = problems.append
    settings = load_settings([root], {}, warn)
    ranker = load_ranker(settings, [root], device_notes.append, warn)  # First, so that CUDA starts meanwhile.
    project = discover([root], settings.classpath, settings.java_home, settings.exclude)
    problems += project.problems
    files = source_files(project, settings.exclude)
    calls = _count_calls(project, files, warn)
    sources = Counter(project.module_of(file).name for file in files)
    if ranker:
        ranker.wait_for_device()
    return _Report(
        root=str(root),
        jdk=str(project.java_home) if project.java_home else None,
        jdk_version=jdk_version(project.java_home, warn),
        model=str(ranker.folder) if ranker else None,
        device=ranker.device if ranker else None,
        device_notes=device_notes,
        builds=[_describe_build(build) for build in project.builds],
        modules=[_describe_module(module, sources[module.name]) for module in project.modules],
        calls=calls,
        problems=list(dict.fromkeys(problems)),
    )


def _describe_build(build: "Build") -> _Build:
    from nextcall_analysis.project.asking import launcher

    # Gradle downloads a jar only when something needs the file.
    command = f"{launcher(build.tool, build.folder)} {'test-compile' if build.tool == 'maven' else 'testClasses'}"
    return _Build(build.tool, str(build.folder), build.exact, list(build.missing), command)


def _describe_module(module: "Module", sources: int) -> _Module:
    found = [str(library) for library in module.libraries if os.path.exists(library)]
    return _Module(module.name, module.release, sources, found, list(module.depends_on))


def _count_calls(project: "Project", files: list[Path], warn: Callable[[str], None]) -> _Calls:
    from nextcall_analysis.text import SourceRefused, read_source
    from nextcall_analysis.workspace import Workspace
    from nextcall_model.counting import file_usage

    workspace = Workspace(project, warn)
    workspace.load(files)
    readable = sorted(workspace.files)
    count = min(len(readable), SAMPLED_FILES)
    total = resolved = 0
    for path in (readable[position * len(readable) // count] for position in range(count)):
        try:
            usage = file_usage(workspace, path, read_source(path))
        except (OSError, SourceRefused, RecursionError) as error:
            warn(f"Skipped {path}: {error}")
            continue
        total += usage.calls
        resolved += usage.resolved_calls
    return _Calls(len(files), count, total, resolved, resolved / total if total else None)


def _lines(report: _Report) -> Iterator[str]:
    calls = report.calls
    jdk = f"{report.jdk} ({report.jdk_version or 'unknown version'})" if report.jdk else "none: using the shipped API"
    share = (
        "none found" if calls.share is None else f"{calls.share:.1%} resolve ({calls.resolved:,} of {calls.total:,})"
    )
    sample = f", in a sample of {calls.sampled_files} files" if calls.sampled_files < calls.files else ""
    yield f"Workspace  {report.root}"
    yield f"JDK        {jdk}"
    yield f"Model      {report.model or 'none: ranking by counts'}"
    yield f"Device     {report.device or 'none'}" + "".join(f" ({note})" for note in report.device_notes)
    yield f"Sources    {calls.files:,}"
    yield f"Libraries  {len({library for module in report.modules for library in module.libraries}):,} found"
    yield f"Calls      {share}{sample}"

    names = [os.path.relpath(module.folder, report.root) for module in report.modules]
    width = max(map(len, ["Module", *names]))
    yield f"\n{'Module':{width}}  Java  Sources  Libraries  Sees modules"
    for name, module in zip(names, report.modules, strict=True):
        counts = f"{module.sources:7}  {len(module.libraries):9}  {len(module.depends_on):12}"
        yield f"{name:{width}}  {module.release or '-':>4}  {counts}"

    for build in report.builds:
        origin = "as the tool gave it" if build.exact else "read from the build files"
        yield f"\n{build.tool.title()} build in {build.folder}: classpath {origin}"
        yield from (f"  missing  {coordinates}" for coordinates in build.missing)
        if build.missing:
            yield f"  To download them, run `{build.download_command}` there, or `nextcall classpath`."

    yield "\nProblems" if report.problems else "\nNo problems."
    yield from (f"  {problem}" for problem in report.problems)
