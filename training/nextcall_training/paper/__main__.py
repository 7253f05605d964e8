"""Reproduce the paper's experiments: `python -m nextcall_training.paper FOLDER --library ANDROID_API`."""

import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from nextcall_model.manifest import SHIPPED_MODEL, ModelError
from nextcall_model.ranker import Ranker
from nextcall_training.evaluation.folders import projects_in
from nextcall_training.evaluation.tables import Table
from nextcall_training.paper.experiments import Experiments, NothingToLearn, Shape
from nextcall_training.paper.published import STUDIED
from nextcall_training.paper.tables import Tables

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)


@app.command()
def reproduce(
    folder: Annotated[Path, typer.Argument(exists=True, file_okay=False, help="Holds one folder for each project.")],
    library: Annotated[
        list[Path] | None, typer.Option(exists=True, help="A jar or source folder with the API. Repeatable.")
    ] = None,
    work: Annotated[Path, typer.Option(file_okay=False, help="Where results are kept.")] = Path("paper-results"),
    package: Annotated[str, typer.Option(help="Keep the calls on this package's classes; '' keeps all.")] = "android",
    layers: Annotated[int, typer.Option(min=1)] = 2,
    units: Annotated[int, typer.Option(min=1)] = 512,
    epochs: Annotated[int, typer.Option(min=1)] = 2,
    study: Annotated[
        str | None, typer.Option(help=f"The project on which epochs and sizes vary: {STUDIED}, or else the largest.")
    ] = None,
    last_epoch: Annotated[int, typer.Option(min=1, help="How far accuracy by epoch is followed.")] = 30,
    model: Annotated[Path, typer.Option(help="The Nextcall model to set beside the LSTM.")] = SHIPPED_MODEL,
    sample: Annotated[int, typer.Option(min=0, help="Calls from each project for that; 0 takes all.")] = 2000,
    seed: int = 0,
) -> None:
    """Run whatever the work folder does not hold yet, and print the tables as Markdown."""
    report = partial(print, file=sys.stderr, flush=True)
    libraries = [path.resolve() for path in library or ()]
    experiments = Experiments(projects_in(folder), libraries, package, seed, work, report)

    def tables() -> Iterator[Table]:
        ranker, sentences = Ranker(model), experiments.sentences
        if study and study not in sentences:
            raise typer.BadParameter(f"it must be one of {', '.join(sentences)}", param_hint="--study")
        studied = study or max(sentences, key=lambda name: (name == STUDIED, len(sentences[name])))
        made = Tables(experiments, Shape(layers, units), epochs)
        by_epoch = made.by_epoch(studied, last_epoch)  # First, since its run is also one of those held out.
        yield from (*made.leave_one_out(), by_epoch, made.by_shape(studied))
        yield from made.side_by_side(ranker, sample)

    try:
        for table in tables():
            print(f"### {table.title}\n\n{table.markdown()}", flush=True)
    except (ModelError, NothingToLearn, OSError) as fault:
        raise SystemExit(str(fault)) from None


if __name__ == "__main__":
    app(prog_name="python -m nextcall_training.paper")
