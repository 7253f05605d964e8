"""Examples whose answer is the candidate with the highest value of one signal, and a tiny network for them."""

import numpy as np
import torch

from nextcall_model import pieces
from nextcall_model.batch import Batcher
from nextcall_model.encoding import SIGNALS, Inputs
from nextcall_model.manifest import Dimensions
from nextcall_training.examples import Example
from nextcall_training.network import Network
from nextcall_training.shards import blocks_of, write_shard

SIGNAL = "outwardness"
BATCHER = Batcher(np.arange(8, dtype=np.uint32), [SIGNAL])
TINY = Dimensions(embedding=4, recurrent=4, query=4, hidden=16)
CANDIDATES = 4


def new_network():
    torch.manual_seed(0)
    return Network(TINY, len(BATCHER.vocabulary), len(BATCHER.signals))


def synthetic_blocks(folder, seed, contrary=False):
    random, shards = np.random.default_rng(seed), [folder / f"{number}.parquet" for number in range(4)]
    for shard in shards:
        write_shard(shard, (_example(random, contrary) for _ in range(96)))
    return blocks_of(shards)


def _example(random, contrary):
    def bags(*shape):
        return random.integers(0, len(BATCHER.vocabulary), shape, np.uint32)

    answer, signals = int(random.integers(CANDIDATES)), np.zeros((CANDIDATES, len(SIGNALS)), np.uint8)
    signals[(answer + contrary) % CANDIDATES, SIGNALS.index(SIGNAL)] = 255
    history, site = bags(2, pieces.CALL_PIECES), bags(pieces.SITE_SLOTS, pieces.SLOT_PIECES)
    inputs = Inputs(history, site, bags(CANDIDATES, pieces.CANDIDATE_PIECES), signals, signals.max(axis=0))
    return Example("member(", inputs, answer, np.zeros(CANDIDATES, np.float32))
