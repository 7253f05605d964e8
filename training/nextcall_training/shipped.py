"""Rebuild the shipped model from its pinned corpus: `python -m nextcall_training.shipped WORK_FOLDER`."""

import re
import sys
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from random import Random
from statistics import fmean
from typing import Annotated

import rich
import torch
import typer
from rich.progress import Progress, track

from nextcall_analysis.project.model import Module, Project
from nextcall_analysis.sites.site import Role
from nextcall_model.batch import Batcher
from nextcall_model.encoding import SIGNALS
from nextcall_model.manifest import FORMAT_VERSION, SHIPPED_MODEL, Dimensions, Manifest
from nextcall_training.corpus import CorpusProject, fetch_corpus
from nextcall_training.dataset import NO_HISTORY, shared_pieces
from nextcall_training.examples import examples_of
from nextcall_training.export import save_model
from nextcall_training.fitting import Schedule, fit, top1_by_kind
from nextcall_training.network import Network
from nextcall_training.repository import Repository
from nextcall_training.shards import Block, blocks_of, write_shard

CALLS_PER_PROJECT = 12_000  # Times its weight, so that no one style prevails.
CALLS_PER_VALIDATION_PROJECT = 7_000
PROJECTS_PER_PIECE = 3


def open_project(entry: CorpusProject) -> Repository:
    module = Module(entry.name, (entry.root,), entry.libraries)
    return Repository(
        Project((entry.root,), (module,)), sorted(entry.root.rglob("*.java")), partial(print, file=sys.stderr)
    )


def extract(entry: CorpusProject, folder: Path) -> Path:
    shard = folder / f"{entry.name}.parquet"
    if not shard.exists():
        repository = open_project(entry)
        wanted = CALLS_PER_VALIDATION_PROJECT if entry.validation else CALLS_PER_PROJECT * entry.weight
        share = wanted / repository.calls
        members = (member for path in repository.paths for member in repository.members(path, share))
        write_shard(shard, (example for member in members for example in examples_of(member, entry.validation)))
    return shard


def rebuild(
    work: Annotated[Path, typer.Argument(help="Keeps the corpus and its examples for a rerun.")],
    out: Annotated[Path, typer.Option(help="The model folder to write.")] = SHIPPED_MODEL,
    rnn: Annotated[bool, typer.Option(help="Leave it out to measure what it adds.")] = True,
    without: Annotated[str, typer.Option(help="Leave out the signals that match this regular expression.")] = "",
    share: Annotated[float, typer.Option(help="The share of the examples to train on.")] = 1.0,
    epochs: int = Schedule().epochs,
) -> None:
    corpus = fetch_corpus(work)
    (folder := work / "examples").mkdir(exist_ok=True)
    with ProcessPoolExecutor(mp_context=get_context("spawn")) as pool:
        shards = track(pool.map(partial(extract, folder=folder), corpus), "Extracting", len(corpus))
        blocks = {entry: blocks_of([shard]) for entry, shard in zip(corpus, shards, strict=True)}
    training = [own for entry, own in blocks.items() if not entry.validation]
    signals = [name for name in SIGNALS if not (without and re.search(without, name))]
    batcher = Batcher(shared_pieces(training, PROJECTS_PER_PIECE), signals)
    random = Random(0)
    chosen = [block for own in training for block in own if random.random() < share]

    torch.manual_seed(0)
    size = Dimensions() if rnn else Dimensions(recurrent=0)
    network = Network(size, len(batcher.vocabulary), len(signals))
    with Progress() as progress:
        task = progress.add_task("Training", total=epochs * sum(block.size for block in chosen))
        fit(network, batcher, chosen, Schedule(epochs=epochs), lambda done, _: progress.advance(task, done))

    scores = _validation_scores(network, batcher, [own for entry, own in blocks.items() if entry.validation])
    used = tuple(f"{entry.name} {entry.version}" for entry in corpus if not entry.validation)
    save_model(out, network, batcher, Manifest(FORMAT_VERSION, size, batcher.signals, corpus=used, scores=scores))
    rich.print(scores)


def _validation_scores(network: Network, batcher: Batcher, projects: Sequence[Sequence[Block]]) -> dict[str, float]:
    """Top-1 among each site's whole list, as a mean over the projects."""
    scores = {}
    for label, forgotten in (("", ()), (" with no history", NO_HISTORY)):
        results = [top1_by_kind(network, batcher, blocks, forgotten) for blocks in projects]
        for kind in sorted(set().union(*results)):
            name = kind.replace(Role.CALL, " call") + label
            scores[name] = round(fmean(result[kind] for result in results if kind in result), 4)
    return scores


if __name__ == "__main__":
    typer.run(rebuild)
