"""`nextcall train`."""

import sys
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

import typer

from nextcall_server.commands.failure import fail
from nextcall_server.commands.options import Classpath, check_report, checked_libraries, real_path, warn

_TRAIN_EXTRA = ("onnx", "pyarrow", "torch")
_INTERRUPTED = 130


def train(
    repositories: Annotated[
        list[str], typer.Argument(metavar="REPO...", help="Folders, git URLs (URL or URL#BRANCH) and source archives.")
    ],
    out: Annotated[Path, typer.Option(metavar="DIR", help="The model's folder: a new one, or an earlier model's.")],
    classpath: Classpath = None,
    exclude: Annotated[
        list[str] | None, typer.Option(metavar="GLOB", help="Files to leave out, as in .gitignore. Repeatable.")
    ] = None,
    from_scratch: Annotated[bool, typer.Option("--from-scratch", help="Start from random weights.")] = False,
    sample: Annotated[
        int, typer.Option(metavar="CALLS", min=0, help="Calls that the network learns from; 0 takes all.")
    ] = 12_000,
    epochs: Annotated[int | None, typer.Option(metavar="N", min=1, help="At most; 2, or 6 from scratch.")] = None,
    seed: Annotated[
        int, typer.Option(metavar="N", min=0, max=2**32, help="Chooses the held-out code, the sample and its order.")
    ] = 0,
    resume: Annotated[bool, typer.Option("--resume", help="Go on from an interrupted run's checkpoint.")] = False,
    force: Annotated[bool, typer.Option("--force", help="Write the new model even if it is worse.")] = False,
    report: Annotated[Path | None, typer.Option(metavar="FILE.html", help="Also write the evaluation report.")] = None,
    tensorboard: Annotated[Path | None, typer.Option(metavar="DIR", help="Log the losses for TensorBoard.")] = None,
    cache: Annotated[
        Path | None, typer.Option(metavar="DIR", help="For checkouts, shards and checkpoints. By default, the user's.")
    ] = None,
    jobs: Annotated[int | None, typer.Option(metavar="N", min=1, help="Local workers; one for each core.")] = None,
    scheduler: Annotated[str | None, typer.Option(metavar="ADDRESS", help="Extract on this Dask cluster.")] = None,
) -> None:
    """Fine-tune the model on a team's repositories, and store their usage counts with it."""
    _require("training", "train", *_TRAIN_EXTRA, *(["tensorboard"] if tensorboard else []))
    if scheduler:
        _require("--scheduler", "cluster", "distributed")
    libraries = checked_libraries(classpath)
    check_report(report)
    for inside in (report, tensorboard, cache):
        if inside and real_path(inside).is_relative_to(real_path(out)):
            fail(f"{inside} is inside --out, which holds the model alone: choose another place")

    from nextcall_model.manifest import ModelError
    from nextcall_server.folders import USER_FOLDERS
    from nextcall_server.process import tune_interpreter
    from nextcall_server.settings import load_settings
    from nextcall_training.team import TeamError
    from nextcall_training.team.options import Layout, Options

    def layout_of(root: Path) -> Layout:
        settings = load_settings([root], {}, warn)
        return Layout((*settings.classpath, *libraries), settings.java_home, (*settings.exclude, *(exclude or ())))

    options = Options(
        places=tuple(repositories),
        out=real_path(out),
        cache=real_path(cache or USER_FOLDERS.user_cache_path / "training"),
        layout_of=layout_of,
        sample=sample,
        epochs=epochs,
        seed=seed,
        from_scratch=from_scratch,
        resume=resume,
        force=force,
        jobs=jobs,
        scheduler=scheduler,
        tensorboard=tensorboard,
        report=report,
    )
    tune_interpreter()
    try:
        from nextcall_training.team import run

        run.train(options)
    except (TeamError, ModelError) as error:
        fail(str(error))
    except OSError as error:
        place = error.filename or f"{options.cache} or {options.out}"  # A write that fails names no file.
        fail(f"{error.strerror or error}: {place}. Once that is mended, add --resume to go on")
    except KeyboardInterrupt:
        print("nextcall: interrupted; add --resume to go on", file=sys.stderr)
        raise SystemExit(_INTERRUPTED) from None


def _require(purpose: str, extra: str, *modules: str) -> None:
    if missing := [module for module in modules if find_spec(module) is None]:
        fail(f"{purpose} needs {missing[0]}: install Nextcall with its `{extra}` extra, as `nextcall[{extra}]`")
