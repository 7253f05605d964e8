"""The training loop, and accuracy on held-out examples."""

import copy
import math
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, islice
from pathlib import Path
from statistics import fmean
from typing import Any

import numpy as np
import torch
from torch import Tensor, distributed, nn
from torch.nn import functional

from nextcall_model.batch import Batcher
from nextcall_training.dataset import Lesson, forget, lesson_of, training_lessons
from nextcall_training.export import tensors
from nextcall_training.files import whole_file
from nextcall_training.network import Network
from nextcall_training.shards import BLOCK_EXAMPLES, Block, read_block


@dataclass(frozen=True)
class Schedule:
    epochs: int = 2
    batch_size: int = 256  # Over all ranks, so that their number does not change what is learnt.
    rate: float = 2e-3
    embedding_rate: float = 4e-3
    weight_decay: float = 0.05
    seed: int = 0


@dataclass(frozen=True)
class EarlyStopping:
    """Ends training when the loss on `blocks` stops falling, and keeps the best weights, be they the first."""

    blocks: Sequence[Block]
    report: Callable[[int, float], None]  # Is told the number of epochs done, and the loss.
    patience: int = 2


@dataclass(frozen=True)
class Checkpoints:
    """Training goes on from the file if it exists, and ends as it would have without the break."""

    path: Path
    resumed: Callable[[int], None]  # Is told the number of examples already learnt.
    seconds: float = 30


@dataclass
class _Position:
    epoch: int = 0
    step: int = 0  # Within the epoch.
    examples: int = 0
    losses: list[float] = field(default_factory=list)  # Held-out, before training and after each epoch.
    best: dict[str, Tensor] = field(default_factory=dict)

    def state_dict(self) -> dict[str, Any]:
        return vars(self)

    def load_state_dict(self, state: dict[str, Any]) -> None:
        vars(self).update(state)


def fit(
    network: Network,
    batcher: Batcher,
    blocks: Sequence[Block],
    schedule: Schedule,
    advance: Callable[[int, float], None],
    stopping: EarlyStopping | None = None,
    checkpoints: Checkpoints | None = None,
) -> None:
    """`advance` is told each batch's size and loss. In a process group, every rank calls this alike."""
    device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
    network.to(device).train()
    model = nn.parallel.DistributedDataParallel(network) if distributed.is_initialized() else network
    table, *layers = network.parameters()
    groups = [{"params": [table], "lr": schedule.embedding_rate, "eps": 1e-6}, {"params": layers, "lr": schedule.rate}]
    optimizer = torch.optim.AdamW(groups, betas=(0.9, 0.99), weight_decay=schedule.weight_decay, fused=True)
    scaler, at = torch.GradScaler(enabled=device.type == "cuda"), _Position()
    state = {"network": network, "optimizer": optimizer, "scaler": scaler, "position": at}
    if checkpoints and checkpoints.path.exists():
        _restore(state, checkpoints.path)
        checkpoints.resumed(at.examples)

    total, saved = schedule.epochs * sum(block.size for block in blocks), time.monotonic()
    while _improves(network, batcher, stopping, at) and at.epoch < schedule.epochs:
        for lesson, size in islice(_epoch(blocks, batcher, schedule, at.epoch), at.step, None):
            at.step, at.examples = at.step + 1, at.examples + size
            for group, peak in zip(optimizer.param_groups, (schedule.embedding_rate, schedule.rate), strict=True):
                group["lr"] = peak * min(at.examples / total / 0.02, 1.0, (1.01 - at.examples / total) / 0.7)
            with torch.autocast("cuda", torch.float16, enabled=scaler.is_enabled()):
                loss = _loss(model, lesson, device)
            optimizer.zero_grad()
            torch.autograd.backward(scaler.scale(loss))
            scaler.unscale_(optimizer)
            nn.utils.clip_grad_norm_(layers, 1.0)
            scaler.step(optimizer)
            scaler.update()
            if checkpoints and _place()[0] == 0 and time.monotonic() - saved >= checkpoints.seconds:
                _save(state, checkpoints.path)
                saved = time.monotonic()
            advance(size, loss.item())
        at.epoch, at.step = at.epoch + 1, 0
    optimizer.zero_grad()  # The gradients are as large as the weights.
    if at.best:
        network.load_state_dict(at.best)
    network.eval()


def _place() -> tuple[int, int]:
    """This rank, and the number of ranks."""
    return (distributed.get_rank(), distributed.get_world_size()) if distributed.is_initialized() else (0, 1)


def _summed(*values: float) -> list[float]:
    """Over all ranks."""
    sums = torch.tensor(values, dtype=torch.float64)
    if distributed.is_initialized():
        distributed.all_reduce(sums)
    return sums.tolist()


def _epoch(blocks: Sequence[Block], batcher: Batcher, schedule: Schedule, epoch: int) -> Iterator[tuple[Lesson, int]]:
    """This rank's lessons, each with the size of all the ranks' together. It ends when one rank runs out."""
    rank, ranks = _place()
    own = sorted(blocks, key=lambda block: block.size)[rank::ranks] or blocks
    random = np.random.default_rng([schedule.seed, epoch, rank])
    for lesson in chain(training_lessons(own, batcher, math.ceil(schedule.batch_size / ranks), random), [None]):
        size, finished = _summed(len(lesson.kinds) if lesson else 0, lesson is None)
        if lesson is None or finished:
            return
        yield lesson, int(size)


def _loss(model: nn.Module, lesson: Lesson, device: torch.device) -> Tensor:
    scores = model(*tensors(lesson.batch, device)).float() + torch.as_tensor(lesson.offsets, device=device)
    return functional.cross_entropy(_by_site(scores, lesson), torch.as_tensor(lesson.answers, device=device))


def _by_site(scores: Tensor, lesson: Lesson) -> Tensor:
    """(sites, most candidates), padded with minus infinity."""
    counts = torch.as_tensor(np.bincount(lesson.batch.site_of), device=scores.device)
    present = torch.arange(int(counts.max()), device=scores.device) < counts[:, None]
    return scores.new_full(present.shape, -torch.inf).masked_scatter(present, scores)


def _improves(network: Network, batcher: Batcher, stopping: EarlyStopping | None, at: _Position) -> bool:
    if stopping is None:
        return True
    if len(at.losses) == at.epoch:  # Or else this epoch was under way at the checkpoint.
        loss = _held_out_loss(network, batcher, stopping.blocks)
        if loss < min(at.losses, default=math.inf):
            at.best = copy.deepcopy(network.state_dict())
        at.losses.append(loss)
        stopping.report(at.epoch, loss)
    return at.epoch - at.losses.index(min(at.losses)) < stopping.patience


@torch.no_grad()
def _held_out_loss(network: Network, batcher: Batcher, blocks: Sequence[Block]) -> float:
    (rank, ranks), device = _place(), next(network.parameters()).device
    examples, total = chain.from_iterable(map(read_block, blocks[rank::ranks])), 0.0
    while batch := list(islice(examples, BLOCK_EXAMPLES)):
        total += _loss(network, lesson_of(batch, batcher), device).item() * len(batch)
    return _summed(total)[0] / sum(block.size for block in blocks)


def _save(state: dict[str, Any], path: Path) -> None:
    with whole_file(path) as file:
        torch.save({name: part.state_dict() for name, part in state.items()}, file)


def _restore(state: dict[str, Any], path: Path) -> None:
    saved = torch.load(path, map_location="cpu", weights_only=True)
    for name, part in state.items():
        part.load_state_dict(saved[name])


@torch.no_grad()
def top1_by_kind(
    network: Network, batcher: Batcher, blocks: Sequence[Block], forgotten: Sequence[str] = ()
) -> dict[str, float]:
    device = next(network.parameters()).device
    hits = defaultdict(list)
    for block in blocks:
        lesson = lesson_of(list(read_block(block)), batcher)
        forget(lesson.batch, batcher, forgotten, np.ones(block.size, bool))
        first = _by_site(network(*tensors(lesson.batch, device)), lesson).argmax(1).cpu().numpy()
        for kind, is_right in zip(lesson.kinds, first == lesson.answers, strict=True):
            hits[kind].append(is_right)
    return {kind: fmean(found) for kind, found in sorted(hits.items())}
