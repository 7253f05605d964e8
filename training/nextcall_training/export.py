"""A network as a model folder, and back."""

import copy
import warnings
from pathlib import Path

import numpy as np
import onnx
import torch
from torch import Tensor, nn

from nextcall_model.batch import Batch, Batcher
from nextcall_model.manifest import (
    NETWORK_FILE,
    VOCABULARY_FILE,
    Manifest,
    ModelError,
    read_manifest,
    read_model_file,
    read_vocabulary,
    write_manifest,
)
from nextcall_model.ranker import Ranker
from nextcall_training.network import Network, PieceBags

_AXES = {
    name: {0: "candidate_count" if name in ("candidates", "signals", "site_of", "scores") else "site_count"}
    for name in (*Batch._fields, "scores")
}
_AXES["history"][1] = "steps"
# (steps, candidates) of each site. An exporter can silently fix a length at its example's.
_CHECKS = ([(1, 1)], [(2, 700)], [(25, 40), (1, 2), (9, 5)], [(64, 3)])


class _Int8Bags(nn.Module):
    """A quarter of the size. Only the rows that are gathered become floats."""

    steps: Tensor
    table: Tensor

    def __init__(self, table: Tensor) -> None:
        super().__init__()
        self.register_buffer("steps", table.abs().amax(1, keepdim=True).clamp_min(1e-8) / 127)
        self.register_buffer("table", (table / self.steps).round().to(torch.int8))

    def forward(self, pieces: Tensor) -> Tensor:
        return (self.table[pieces].float() * self.steps[pieces]).sum(-2)


def save_model(folder: Path, network: Network, batcher: Batcher, manifest: Manifest) -> None:
    """Raises ModelError if ONNX Runtime's scores differ from PyTorch's."""
    exported = copy.deepcopy(network).cpu().eval()
    assert isinstance(exported.bags, PieceBags)
    exported.bags = _Int8Bags(exported.bags.table.detach())
    folder.mkdir(parents=True, exist_ok=True)
    with warnings.catch_warnings(action="ignore"):
        # The newer exporter fixes the sequence length of the second GRU that a process exports.
        torch.onnx.export(
            exported,
            tensors(batcher.probe([(3, 4), (5, 6)])),
            folder / NETWORK_FILE,
            dynamo=False,
            opset_version=17,
            input_names=list(Batch._fields),
            output_names=["scores"],
            dynamic_axes=_AXES,
            do_constant_folding=False,  # Keeps the weights under their names, for `load_model`.
        )
    (folder / VOCABULARY_FILE).write_bytes(batcher.vocabulary.astype("<u4").tobytes())
    write_manifest(folder, manifest)

    ranker, (restored, _, _) = Ranker(folder), load_model(folder)
    for shapes in _CHECKS:
        batch = batcher.probe(shapes)
        with torch.no_grad():
            expected = restored(*tensors(batch)).numpy()
        if not np.allclose(ranker.score_batch(batch), expected, rtol=1e-3, atol=1e-3):
            raise ModelError(f"The exported network scores differently from the trained one, on sites of {shapes}")


def load_model(folder: Path) -> tuple[Network, Batcher, Manifest]:
    """The ONNX file is the only copy of the weights, so fine-tuning starts from it."""
    manifest = read_manifest(folder)
    batcher = Batcher(read_vocabulary(folder), manifest.signals)
    graph = onnx.load_model_from_string(read_model_file(folder, NETWORK_FILE)).graph
    weights = {tensor.name: torch.tensor(onnx.numpy_helper.to_array(tensor)) for tensor in graph.initializer}
    weights["bags.table"] = weights["bags.table"] * weights.pop("bags.steps")
    network = Network(manifest.dimensions, len(batcher.vocabulary), len(manifest.signals))
    network.load_state_dict(weights)
    return network.eval(), batcher, manifest


def tensors(batch: Batch, device: torch.device | None = None) -> tuple[Tensor, ...]:
    return tuple(torch.as_tensor(array, device=device) for array in batch)
