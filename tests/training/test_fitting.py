import pytest
import torch

from nextcall_training.fitting import Checkpoints, EarlyStopping, Schedule, fit, top1_by_kind
from training.team.synthetic import BATCHER, new_network, synthetic_blocks

SCHEDULE = Schedule(epochs=3, batch_size=32, rate=1e-2)


def ignore(*_):
    pass


def same_weights(first, second):
    return all(map(torch.equal, first.state_dict().values(), second.state_dict().values()))


@pytest.fixture(scope="module")
def blocks(tmp_path_factory):
    return synthetic_blocks(tmp_path_factory.mktemp("training"), seed=0)


@pytest.fixture(scope="module")
def held_out(tmp_path_factory):
    return synthetic_blocks(tmp_path_factory.mktemp("held_out"), seed=1)


def test_it_learns_and_sees_each_example_once_an_epoch(blocks, held_out):
    network, sizes = new_network(), []
    fit(network, BATCHER, blocks, SCHEDULE, lambda size, _: sizes.append(size))
    assert sum(sizes) == SCHEDULE.epochs * sum(block.size for block in blocks)
    assert top1_by_kind(network, BATCHER, held_out)["member("] > 0.95


def test_it_stops_and_keeps_the_first_weights_when_training_only_harms(blocks, tmp_path):
    contrary, network, epochs = synthetic_blocks(tmp_path, seed=1, contrary=True), new_network(), []
    stopping = EarlyStopping(contrary, lambda epoch, _: epochs.append(epoch))
    fit(network, BATCHER, blocks, SCHEDULE, ignore, stopping)
    assert epochs == [0, 1, 2]
    assert same_weights(network, new_network())


@pytest.mark.parametrize("steps", [12, 17], ids=["end of an epoch", "within one"])
def test_a_resumed_run_ends_with_the_weights_of_an_unbroken_one(blocks, held_out, tmp_path, steps):
    stopping, unbroken, sizes, resumed_at = EarlyStopping(held_out, ignore), new_network(), [], []
    fit(unbroken, BATCHER, blocks, SCHEDULE, ignore, stopping)

    def interrupt(size, _):
        sizes.append(size)
        if len(sizes) == steps:
            raise InterruptedError

    checkpoints, resumed = Checkpoints(tmp_path / "checkpoint", resumed_at.append, seconds=0), new_network()
    with pytest.raises(InterruptedError):
        fit(new_network(), BATCHER, blocks, SCHEDULE, interrupt, stopping, checkpoints)
    fit(resumed, BATCHER, blocks, SCHEDULE, ignore, stopping, checkpoints)
    assert resumed_at == [sum(sizes)]
    assert same_weights(resumed, unbroken)
