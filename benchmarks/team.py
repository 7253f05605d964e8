"""What team training costs, and what it gains.

python benchmarks/team.py cost REPO... --out DIR [-- OPTIONS OF nextcall train]
python benchmarks/team.py gain MODEL WORKSPACE [LIBRARY...]
"""

import os
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import psutil
import typer

app = typer.Typer(add_completion=False)


@app.command(context_settings={"ignore_unknown_options": True})
def cost(arguments: list[str], out: Annotated[Path, typer.Option()], rerun: bool = True) -> None:
    """Time `nextcall train` with an empty cache, and then with a full one."""
    with tempfile.TemporaryDirectory() as cache:
        command = [sys.executable, "-m", "nextcall_server", "train", *arguments, f"--out={out}", f"--cache={cache}"]
        for title in ("Empty cache", "Full cache")[: 1 + rerun]:
            print(f"{title}: {_measured(command)}", flush=True)


@app.command()
def gain(
    model: Path,
    workspace: Path,
    libraries: Annotated[list[Path] | None, typer.Argument()] = None,
    calls: int = 2000,
    seed: int = 0,
) -> None:
    """Set a team's model beside the shipped one, on a workspace that it was not trained on."""
    from nextcall_model.manifest import SHIPPED_MODEL
    from nextcall_model.ranker import Ranker
    from nextcall_training.display import Display
    from nextcall_training.evaluation.folders import open_folder
    from nextcall_training.team.comparison import NEW, SHIPPED, Comparison, rank_calls

    repository, comparison = open_folder(workspace.resolve(), libraries or ()), Comparison()
    models = {SHIPPED: Ranker(SHIPPED_MODEL), NEW: Ranker(model)}
    for outcomes in rank_calls(repository, repository.paths, models, calls, seed):
        comparison.add(outcomes)
    comparison.show(Display())


def _measured(command: list[str]) -> str:
    before, peak = os.times(), 0
    process = psutil.Popen(command, stdin=subprocess.DEVNULL)
    while process.poll() is None:
        with suppress(psutil.Error):
            peak = max(peak, sum(each.memory_info().rss for each in (process, *process.children(recursive=True))))
        time.sleep(0.5)
    if process.returncode:
        raise typer.Exit(process.returncode)
    after = os.times()
    cpu = after.children_user + after.children_system - before.children_user - before.children_system
    return (
        f"{after.elapsed - before.elapsed:.0f} s, {cpu:.0f} s of CPU, {peak / 10**6:,.0f} MB at most in all processes"
    )


if __name__ == "__main__":
    app()
