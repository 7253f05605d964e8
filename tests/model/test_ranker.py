import json
import shutil

import numpy as np
import pytest

from nextcall_model import ranker as ranker_module
from nextcall_model.manifest import MANIFEST_FILE, NETWORK_FILE, SHIPPED_MODEL, VOCABULARY_FILE, ModelError
from nextcall_model.ranker import Ranker


@pytest.fixture
def model(tmp_path):
    return shutil.copytree(SHIPPED_MODEL, tmp_path / "model")


def edit_manifest(model, **changes):
    path = model / MANIFEST_FILE
    path.write_text(json.dumps(json.loads(path.read_text()) | changes))


def test_the_shipped_model_is_small():
    assert sum(file.stat().st_size for file in SHIPPED_MODEL.iterdir()) <= 10_000_000


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda model: (model / NETWORK_FILE).unlink(), "has no network.onnx"),
        (lambda model: (model / NETWORK_FILE).write_bytes(b"\x08\x01junk"), "not a usable network"),
        (lambda model: (model / NETWORK_FILE).write_text("version https://git-lfs.github.com/spec/v1\n"), "Git LFS"),
        (lambda model: (model / VOCABULARY_FILE).write_bytes(b"\0" * 7), "cut short"),
        (lambda model: (model / MANIFEST_FILE).write_text("{"), "not a model's manifest"),
        (lambda model: edit_manifest(model, format=99), "format 99"),
        (lambda model: edit_manifest(model, signals=["from_the_future"]), "from_the_future"),
        (lambda model: edit_manifest(model, signals=["is_call"]), "not a usable network"),
    ],
)
def test_a_bad_model_is_refused_in_one_line_that_names_the_cause(model, damage, cause):
    damage(model)
    with pytest.raises(ModelError, match=cause) as refusal:
        Ranker(model)
    assert "\n" not in str(refusal.value)


def test_a_manifest_saved_on_windows_still_opens(model):
    path = model / MANIFEST_FILE
    path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n"))
    assert Ranker(model).manifest == Ranker(SHIPPED_MODEL).manifest


def start(device):
    logged, warned = [], []
    ranker = Ranker(SHIPPED_MODEL, device, logged.append, warned.append)
    ranker.wait_for_device()
    return ranker.device, logged, warned


def test_without_a_gpu_only_asking_for_one_warns(monkeypatch):
    monkeypatch.setattr(ranker_module, "why_no_gpu", lambda: "no NVIDIA driver is installed")
    message = "Ranking on the CPU, not on CUDA: no NVIDIA driver is installed"
    assert start("auto") == ("cpu", [message], [])
    assert start("cuda") == ("cpu", [], [message])
    assert start("cpu") == ("cpu", ["Ranking on the CPU"], [])


@pytest.mark.parametrize(("error", "device"), [(0.0, "cuda"), (5.0, "cpu")])
def test_cuda_takes_over_only_if_it_gives_the_cpus_scores(monkeypatch, error, device):
    real_open = ranker_module._open

    class PretendCuda:
        def __init__(self, session):
            self.get_inputs, self._session = session.get_inputs, session

        def get_providers(self):
            return ["CUDAExecutionProvider"]

        def run(self, outputs, inputs):
            return [self._session.run(outputs, inputs)[0] + np.float32(error)]

    def open_session(network, provider):
        session = real_open(network, "CPUExecutionProvider")
        return session if provider == "CPUExecutionProvider" else PretendCuda(session)

    monkeypatch.setattr(ranker_module, "why_no_gpu", lambda: None)
    monkeypatch.setattr(ranker_module, "_open", open_session)
    monkeypatch.setattr(ranker_module.onnxruntime, "preload_dlls", lambda: None)
    monkeypatch.setattr(ranker_module.onnxruntime, "get_available_providers", lambda: ["CUDAExecutionProvider"])
    assert start("auto")[0] == device
