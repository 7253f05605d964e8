"""`nextcall evaluate`."""

import os
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from nextcall_server.commands.failure import fail
from nextcall_server.commands.options import Classpath, check_report, checked_folder, checked_libraries, warn

if TYPE_CHECKING:
    from nextcall_model.ranker import Ranker
    from nextcall_training.repository import Repository


def evaluate(
    repositories: Annotated[list[Path], typer.Argument(metavar="REPO...", help="Folders of Java.")],
    model: Annotated[
        Path | None, typer.Option(metavar="DIR", help="The model. By default, the one that the first REPO would use.")
    ] = None,
    compare: Annotated[
        list[Path] | None, typer.Option(metavar="DIR", help="Another model, to set beside it. Repeatable.")
    ] = None,
    classpath: Classpath = None,
    sample: Annotated[
        int, typer.Option(metavar="N", min=0, help="Sites of each kind from each repository; 0 takes all.")
    ] = 400,
    seed: Annotated[int, typer.Option(metavar="N", help="Chooses the sample.")] = 0,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False,
    report: Annotated[
        Path | None, typer.Option(metavar="FILE.html", help="Also write a page with charts and common misses.")
    ] = None,
) -> None:
    """Measure how often the name that was written in a repository would have been offered first."""
    roots, libraries = list(dict.fromkeys(map(checked_folder, repositories))), checked_libraries(classpath)
    check_report(report)

    import msgspec
    from rich.console import Console
    from rich.text import Text

    from nextcall_server.process import tune_interpreter
    from nextcall_training.display import Display
    from nextcall_training.evaluation import examine, summarize
    from nextcall_training.evaluation.report import write_report
    from nextcall_training.evaluation.tables import introduction, tables

    tune_interpreter()
    models, findings = _load_models(model, compare or (), roots[0]), {}
    for name, root in zip(_names(roots), roots, strict=True):
        with Console(stderr=True).status(Text(f"Indexing {name}")) as status:
            repository = _open(root, libraries)
            status.update(Text(f"Ranking in {name}"))
            findings[name] = examine(repository, models, sample, seed)
    results = summarize(findings, sample, seed)
    if not results.mean.kinds:
        fail(f"there is no call to rank in {', '.join(map(str, repositories))}")

    if as_json:
        sys.stdout.buffer.write(msgspec.json.encode(results) + b"\n")
    else:
        display = Display()
        display.say(introduction(results))
        for table in tables(results):
            display.table(*table)
    if report:
        try:
            write_report(results, report)
        except OSError as error:
            fail(f"cannot write {report}: {error.strerror}")


def _names(folders: Sequence[Path]) -> list[str]:
    """Each folder's own name, or its path where two share one."""
    names = [folder.name for folder in folders]
    return [folder.name if names.count(folder.name) == 1 else str(folder) for folder in folders]


def _load_models(chosen: Path | None, others: Sequence[Path], root: Path) -> "dict[str, Ranker]":
    from nextcall_model.manifest import ModelError
    from nextcall_model.ranker import Ranker
    from nextcall_server.models import load_ranker
    from nextcall_server.settings import load_settings
    from nextcall_training.evaluation.baselines import ALPHABETICAL, COUNTS, FREQUENCY
    from nextcall_training.files import printable

    try:
        rankers = [Ranker(Path(os.path.abspath(folder))) for folder in filter(None, (chosen, *others))]
    except ModelError as error:
        fail(str(error))
    if not chosen:
        # One small site at a time is no work for a GPU, and the CPU's figures are repeatable.
        settings = load_settings([root], {"device": "cpu"}, _ignore)
        rankers[:0] = filter(None, [load_ranker(settings, [root], _ignore, warn)])
    by_folder = {ranker.folder: ranker for ranker in rankers}
    names = _names([*by_folder, *map(Path, (COUNTS, FREQUENCY, ALPHABETICAL))])
    return dict(zip(map(printable, names), by_folder.values(), strict=False))


def _open(root: Path, libraries: Sequence[Path]) -> "Repository":
    from nextcall_analysis.project.discovery import discover
    from nextcall_analysis.project.sources import source_files
    from nextcall_server.settings import load_settings
    from nextcall_training.repository import Repository

    settings = load_settings([root], {}, warn)
    project = discover([root], [*settings.classpath, *libraries], settings.java_home, settings.exclude)
    for problem in project.problems:
        warn(problem)
    if not (paths := source_files(project, settings.exclude)):
        fail(f"there are no Java files in {root}")
    return Repository(project, paths, warn)


def _ignore(_: str) -> None:
    pass
