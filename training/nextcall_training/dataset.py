"""Shuffled batches of examples, some of them made to look as if they came from a new project."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from nextcall_model.batch import Batch, Batcher
from nextcall_training.examples import Example
from nextcall_training.shards import Block, pieces_in, read_block

_BLOCKS_MIXED = 80
_BATCHES_SORTED = 8  # Histories of like length go together, to save on padding.
# The chance that an example loses the counts of these scopes: a new file, a new folder, a new project.
_FORGOTTEN = {
    ("file",): 0.03,
    ("file", "folder"): 0.02,
    ("folder", "workspace"): 0.04,
    ("file", "folder", "workspace"): 0.15,
}
_PIECE_DROPOUT = 0.05
NO_HISTORY = ("file", "folder", "workspace")


class Lesson(NamedTuple):
    batch: Batch
    kinds: list[str]
    answers: NDArray[np.int64]  # (sites,) each among its site's candidates
    offsets: NDArray[np.float32]  # (candidates,)


def shared_pieces(projects: Iterable[Sequence[Block]], at_least: int) -> NDArray[np.uint32]:
    """The pieces that several projects have. The rest would be learnt by heart, and mean nothing elsewhere."""
    known, counts = np.zeros(1, np.uint32), np.array([at_least])
    for blocks in projects:
        own = np.zeros(1, np.uint32)
        for start in range(0, len(blocks), _BLOCKS_MIXED):
            own = np.unique(np.concatenate([own, *map(pieces_in, blocks[start : start + _BLOCKS_MIXED])]))
        known, position = np.unique(np.concatenate([known, own]), return_inverse=True)
        counts = np.bincount(position, np.concatenate([counts, np.ones(len(own))]))
    return known[counts >= at_least]


def lesson_of(examples: Sequence[Example], batcher: Batcher) -> Lesson:
    return Lesson(
        batcher.batch([example.inputs for example in examples]),
        [example.kind for example in examples],
        np.array([example.answer for example in examples], np.int64),
        np.concatenate([example.offsets for example in examples]),
    )


def forget(batch: Batch, batcher: Batcher, scopes: Sequence[str], sites: NDArray[np.bool_]) -> None:
    """Empty the counts of some scopes, at some sites."""
    kept = np.array([name.partition(".")[0] not in scopes for name in batcher.signals], np.uint8)
    batch.strongest[sites] *= kept
    batch.signals[sites[batch.site_of]] *= kept


def training_lessons(
    blocks: Sequence[Block], batcher: Batcher, batch_size: int, random: np.random.Generator
) -> Iterator[Lesson]:
    """One epoch."""
    order = random.permutation(len(blocks))
    for mixed in np.array_split(order, -(-len(blocks) // _BLOCKS_MIXED)):
        yield from _mixed_lessons([blocks[position] for position in mixed], batcher, batch_size, random)


def _mixed_lessons(
    blocks: Sequence[Block], batcher: Batcher, batch_size: int, random: np.random.Generator
) -> Iterator[Lesson]:
    """A function of its own, so that these examples are freed before the next ones are read."""
    examples = [example for block in blocks for example in read_block(block)]
    shuffled = [examples[position] for position in random.permutation(len(examples))]
    batches = []
    for start in range(0, len(shuffled), batch_size * _BATCHES_SORTED):
        alike = sorted(shuffled[start : start + batch_size * _BATCHES_SORTED], key=lambda e: len(e.inputs.history))
        batches += [alike[first : first + batch_size] for first in range(0, len(alike), batch_size)]
    for position in random.permutation(len(batches)):
        yield _hardened(lesson_of(batches[position], batcher), batcher, random)


def _hardened(lesson: Lesson, batcher: Batcher, random: np.random.Generator) -> Lesson:
    batch, chances = lesson.batch, list(_FORGOTTEN.values())
    drawn = random.choice(len(chances) + 1, len(lesson.kinds), p=[*chances, 1 - sum(chances)])
    for position, scopes in enumerate(_FORGOTTEN):
        forget(batch, batcher, scopes, drawn == position)
    for bags in (batch.history, batch.site):
        bags[random.random(bags.shape, np.float32) < _PIECE_DROPOUT] = 0
    return lesson
