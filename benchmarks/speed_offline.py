"""Time what happens outside an editor: the commands, extraction and inference."""

import os
import subprocess
import sys
import time
from functools import partial
from pathlib import Path
from random import Random
from statistics import median
from timeit import repeat

from speed_keystrokes import Keystroke

from nextcall_analysis.project.discovery import discover
from nextcall_analysis.project.sources import source_files
from nextcall_model.batch import Batcher
from nextcall_model.manifest import SHIPPED_MODEL, read_vocabulary
from nextcall_model.ranker import Ranker
from nextcall_training.examples import examples_of
from nextcall_training.repository import Repository

NEXTCALL = [sys.executable, "-m", "nextcall_server"]
_EXTRACTED_FILES = 100


def time_commands(root: Path, at: Keystroke, cache: Path) -> dict[str, float]:
    line, column = at.before.count("\n") + 1, len(at.before.rpartition("\n")[2]) + 2
    figures = {}
    for arguments in (
        ["complete", f"{at.path}:{line}:{column}"],
        ["doctor", str(root)],
        ["evaluate", str(root)],
        ["train", str(root), "--out", str(cache / "model")],
    ):
        begun, environment = time.perf_counter(), os.environ | {"XDG_CACHE_HOME": str(cache)}
        done = subprocess.run([*NEXTCALL, *arguments], capture_output=True, text=True, env=environment)
        if done.returncode:  # Such as a project that is too small to train on.
            print(f"Not timed: {arguments[0]}.", *done.stderr.splitlines()[-1:], file=sys.stderr)
        else:
            figures[f"`nextcall {arguments[0]}` (s)"] = time.perf_counter() - begun
    return figures


def time_extraction(root: Path) -> dict[str, float]:
    project = discover([root])
    repository = Repository(project, source_files(project), lambda _: None)
    paths = Random(0).sample(repository.paths, min(len(repository.paths), _EXTRACTED_FILES))
    begun = time.perf_counter()
    examples = sum(1 for path in paths for member in repository.members(path) for _ in examples_of(member))
    return {"Extracting one training example (ms)": 1000 * (time.perf_counter() - begun) / examples}


def time_inference() -> dict[str, float]:
    """On 25 calls of history and 100 candidates. CUDA has a figure only where it loads."""
    figures = {}
    for ranker in (Ranker(SHIPPED_MODEL, "cpu"), Ranker(SHIPPED_MODEL, "auto")):
        ranker.wait_for_device()
        batch = Batcher(read_vocabulary(SHIPPED_MODEL), ranker.manifest.signals).probe([(25, 100)])
        seconds = repeat(partial(ranker.score_batch, batch), number=1, repeat=500)
        figures[f"One inference, {ranker.device.upper()} (ms)"] = 1000 * median(seconds)
    return figures
