"""Teach the network the team's examples, starting from the shipped weights or from none."""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import asdict, replace
from itertools import count
from pathlib import Path

import msgspec
import numpy as np
import torch
from numpy.typing import NDArray

from nextcall_model.batch import Batcher
from nextcall_model.encoding import SIGNALS
from nextcall_model.manifest import FORMAT_VERSION, NETWORK_FILE, SHIPPED_MODEL, Dimensions, Manifest, read_model_file
from nextcall_training.dataset import shared_pieces
from nextcall_training.display import Display
from nextcall_training.export import load_model, save_model
from nextcall_training.fitting import Checkpoints, EarlyStopping, Schedule, fit
from nextcall_training.network import Network
from nextcall_training.shards import Block
from nextcall_training.team.options import Options
from nextcall_training.team.preparation import Prepared
from nextcall_training.team.ranks import from_leader, is_leader
from nextcall_training.team.store import key_of

# Small steps and no decay, so that what the shipped model knows of the JDK stays.
FINE_TUNING = Schedule(epochs=2, rate=3e-4, embedding_rate=5e-4, weight_decay=0)
FROM_SCRATCH = Schedule(epochs=6)
MAX_NEW_PIECES = 150_000
_FILE_GROUPS = 16


def tune(prepared: Prepared, options: Options, model: Path, display: Display) -> None:
    """Every rank calls this. The leader writes the network into the folder `model`, and checkpoints beside it."""
    schedule = FROM_SCRATCH if options.from_scratch else FINE_TUNING
    schedule = replace(schedule, epochs=options.epochs or schedule.epochs, seed=options.seed)
    torch.manual_seed(options.seed)
    pieces = from_leader(lambda: _team_pieces(prepared.training))
    if options.from_scratch:
        manifest = Manifest(FORMAT_VERSION, Dimensions(), SIGNALS)
        network, batcher = Network(manifest.dimensions, len(pieces), len(SIGNALS)), Batcher(pieces, SIGNALS)
    else:
        network, batcher, manifest = load_model(SHIPPED_MODEL)
        network, batcher = with_pieces(network, batcher, pieces)

    checkpoint = from_leader(lambda: _checkpoint(prepared, options, schedule, model.parent, display))
    total, losses = schedule.epochs * sum(block.size for block in prepared.training), {}
    title = "Training on CUDA" if torch.cuda.is_available() else "Training"
    with _scalars(options.tensorboard) as log, display.bar(title, total) as advance:
        done = 0

        def learnt(examples: int, loss: float = math.nan) -> None:
            nonlocal done
            done += examples
            advance(examples)
            log("loss/training", loss, done)

        def validated(epoch: int, loss: float) -> None:
            losses[epoch] = loss
            log("loss/held_out", loss, done)

        def resumed(examples: int) -> None:
            display.warn(f"Resuming after {examples:,} of {total:,} examples.")
            learnt(examples)

        stopping = EarlyStopping(prepared.validation, validated)
        fit(network, batcher, prepared.training, schedule, learnt, stopping, Checkpoints(checkpoint, resumed))
    by_epoch = ", ".join(f"{epoch}: {loss:.3f}" for epoch, loss in losses.items())
    display.say(f"Held-out loss by epoch: {by_epoch}. The weights with the lowest are kept.")
    if is_leader():
        corpus = (*manifest.corpus, *(each.name for each in prepared.repositories))
        save_model(model, network, batcher, msgspec.structs.replace(manifest, corpus=corpus))


def with_pieces(network: Network, batcher: Batcher, pieces: NDArray[np.uint32]) -> tuple[Network, Batcher]:
    """New pieces start at zero, as unknown ones are, so the scores stay what they were."""
    wider, weights = Batcher(np.union1d(batcher.vocabulary, pieces), batcher.signals), network.state_dict()
    table = torch.zeros(len(wider.vocabulary), network.size.embedding)
    table[wider.rows(batcher.vocabulary)] = weights["bags.table"]
    widened = Network(network.size, len(table), len(wider.signals))
    widened.load_state_dict(weights | {"bags.table": table})
    return widened, wider


def _team_pieces(blocks: Sequence[Block]) -> NDArray[np.uint32]:
    """Those of several files. A piece of one file would be learnt by heart."""
    groups = [[block for block in blocks if int(block.shard.name, 16) % _FILE_GROUPS == n] for n in range(_FILE_GROUPS)]
    candidates = (shared_pieces(groups, at_least) for at_least in count(3))
    return next(pieces for pieces in candidates if len(pieces) <= MAX_NEW_PIECES)


def _checkpoint(prepared: Prepared, options: Options, schedule: Schedule, folder: Path, display: Display) -> Path:
    """Its name stands for all that the run depends on, so that another run's is never taken up."""
    start = b"" if options.from_scratch else read_model_file(SHIPPED_MODEL, NETWORK_FILE)
    shards = [[block.shard.name for block in blocks] for blocks in (prepared.training, prepared.validation)]
    checkpoint = folder / f"{key_of(start, shards, asdict(schedule))}.checkpoint"
    if options.resume and not checkpoint.exists():
        display.warn("There is no checkpoint for these sources and options, so training starts from the beginning.")
    for other in folder.glob("*.checkpoint"):
        if other != checkpoint or not options.resume:
            other.unlink()
    return checkpoint


@contextmanager
def _scalars(folder: Path | None) -> Iterator[Callable[[str, float, int], None]]:
    if folder is None or not is_leader():
        yield lambda name, value, step: None
        return
    from torch.utils.tensorboard import SummaryWriter

    with closing(SummaryWriter(str(folder))) as writer:
        yield lambda name, value, step: None if math.isnan(value) else writer.add_scalar(name, value, step)
