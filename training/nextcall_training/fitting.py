"""The training loop, and accuracy on held-out examples."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from statistics import fmean

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from nextcall_model.batch import Batcher
from nextcall_training.dataset import Lesson, forget, lesson_of, training_lessons
from nextcall_training.export import tensors
from nextcall_training.network import Network
from nextcall_training.shards import Block, read_block


@dataclass(frozen=True)
class Schedule:
    epochs: int = 2
    batch_size: int = 256
    rate: float = 2e-3
    embedding_rate: float = 4e-3
    weight_decay: float = 0.05
    seed: int = 0


def fit(
    network: Network,
    batcher: Batcher,
    blocks: Sequence[Block],
    schedule: Schedule,
    advance: Callable[[int, float], None],
) -> None:
    """`advance` is told each batch's size and loss."""
    device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
    network.to(device).train()
    table, *layers = network.parameters()
    groups = [{"params": [table], "lr": schedule.embedding_rate, "eps": 1e-6}, {"params": layers, "lr": schedule.rate}]
    optimizer = torch.optim.AdamW(groups, betas=(0.9, 0.99), weight_decay=schedule.weight_decay, fused=True)
    total, done = schedule.epochs * sum(block.size for block in blocks), 0
    random = np.random.default_rng(schedule.seed)
    for _ in range(schedule.epochs):
        for lesson in training_lessons(blocks, batcher, schedule.batch_size, random):
            done += len(lesson.kinds)
            for group, peak in zip(optimizer.param_groups, (schedule.embedding_rate, schedule.rate), strict=True):
                group["lr"] = peak * min(done / total / 0.02, 1.0, (1.01 - done / total) / 0.7)
            scores = network(*tensors(lesson.batch, device)) + torch.as_tensor(lesson.offsets, device=device)
            loss = functional.cross_entropy(_by_site(scores, lesson), torch.as_tensor(lesson.answers, device=device))
            optimizer.zero_grad()
            torch.autograd.backward(loss)
            torch.nn.utils.clip_grad_norm_(layers, 1.0)
            optimizer.step()
            advance(len(lesson.kinds), loss.item())
    network.eval()


def _by_site(scores: Tensor, lesson: Lesson) -> Tensor:
    """(sites, most candidates), padded with minus infinity."""
    counts = torch.as_tensor(np.bincount(lesson.batch.site_of), device=scores.device)
    present = torch.arange(int(counts.max()), device=scores.device) < counts[:, None]
    return scores.new_full(present.shape, -torch.inf).masked_scatter(present, scores)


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
