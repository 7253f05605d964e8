import numpy as np
import pytest
import torch

from nextcall_model.batch import Batcher
from nextcall_model.encoding import SIGNALS
from nextcall_model.manifest import FORMAT_VERSION, Dimensions, Manifest
from nextcall_model.ranker import Ranker
from nextcall_training.export import load_model, save_model, tensors
from nextcall_training.network import Network


@pytest.fixture(scope="module", params=[16, 0], ids=["rnn", "no rnn"])
def saved(request, tmp_path_factory):
    """A model that reads only some of the signals, as one from an earlier release would."""
    torch.manual_seed(0)
    size = Dimensions(embedding=8, recurrent=request.param, query=8, hidden=8)
    batcher = Batcher(np.arange(0, 5000, 10, dtype=np.uint32), SIGNALS[::-3])
    network = Network(size, len(batcher.vocabulary), len(batcher.signals)).eval()
    network.bags.table.data *= 20
    folder = tmp_path_factory.mktemp("model")
    save_model(folder, network, batcher, Manifest(FORMAT_VERSION, size, batcher.signals))
    return network, batcher, folder


@pytest.mark.parametrize("shapes", [[(1, 1)], [(4, 300)], [(25, 7), (2, 30), (11, 1)], [(100, 5)]])
def test_onnx_runtime_scores_as_pytorch_does_at_any_length(saved, shapes):
    network, batcher, folder = saved
    batch = batcher.probe(shapes)
    expected = network(*tensors(batch)).detach().numpy()
    np.testing.assert_allclose(Ranker(folder).score_batch(batch), expected, atol=0.03)  # The table is int8.


def test_a_sites_scores_do_not_depend_on_its_batch(saved):
    _, batcher, folder = saved
    ranker = Ranker(folder)
    alone, padded = (ranker.score_batch(batcher.probe(shapes))[:4] for shapes in ([(2, 4)], [(2, 4), (20, 9)]))
    np.testing.assert_allclose(alone, padded, atol=1e-5)


def test_the_weights_come_back_from_the_onnx_file(saved):
    network, batcher, folder = saved
    restored, restored_batcher, _ = load_model(folder)
    assert restored_batcher.signals == batcher.signals
    for name, weight in network.state_dict().items():
        torch.testing.assert_close(restored.state_dict()[name], weight, atol=0.01, rtol=0)


def test_an_unknown_piece_has_no_vector(saved):
    _, batcher, _ = saved
    assert batcher.rows(np.array([0, 10, 15, 4990, 2**32 - 1], np.uint32)).tolist() == [0, 1, 0, 499, 0]
