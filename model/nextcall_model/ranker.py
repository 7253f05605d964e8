"""Score candidates with ONNX Runtime: on the CPU at once, and on CUDA once it has proved itself."""

import os
import threading
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from nextcall_model.batch import Batch, Batcher
from nextcall_model.cuda import why_no_gpu
from nextcall_model.encoding import SIGNALS, Inputs
from nextcall_model.manifest import NETWORK_FILE, ModelError, read_manifest, read_model_file, read_vocabulary
from nextcall_model.team_counts import read_team_counts

os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # Only this switch comes before the first event.
import onnxruntime

_CUDA = "CUDAExecutionProvider"
_ERRORS_ONLY = 3


def _ignore(message: str) -> None:
    pass


class Ranker:
    def __init__(
        self,
        folder: Path,
        device: Literal["auto", "cuda", "cpu"] = "cpu",
        report: Callable[[str], None] = _ignore,
        warn: Callable[[str], None] = _ignore,
    ) -> None:
        self.folder, self.manifest, self.device = folder, read_manifest(folder), "cpu"
        if unknown := set(self.manifest.signals) - set(SIGNALS):
            raise ModelError(f"{folder} reads the signal {min(unknown)!r}, which needs a newer Nextcall")
        self._batcher = Batcher(read_vocabulary(folder), self.manifest.signals)
        self.team_counts = read_team_counts(folder)
        network = read_model_file(folder, NETWORK_FILE)
        probe = self._batcher.probe([(1, 3), (7, 20)])
        try:
            self._session = _open(network, "CPUExecutionProvider")
            scores = _run(self._session, probe)
        except Exception as fault:  # ONNX Runtime's errors share no base class.
            raise ModelError(f"{folder / NETWORK_FILE} is not a usable network: {_first_line(fault)}") from fault
        if scores.shape != probe.site_of.shape or not np.isfinite(scores).all():
            raise ModelError(f"{folder / NETWORK_FILE} is not a usable network: it gives no valid scores")

        def try_cuda() -> None:
            if reason := why_no_gpu() or self._move_to_cuda(network, probe, scores):
                (warn if device == "cuda" else report)(f"Ranking on the CPU, not on CUDA: {reason}")
            else:
                report("Ranking on CUDA")

        self._starting: threading.Thread | None = None
        if device == "cpu":
            report("Ranking on the CPU")
        else:
            self._starting = threading.Thread(target=try_cuda, name="cuda", daemon=True)
            self._starting.start()

    def wait_for_device(self) -> None:
        if self._starting:
            self._starting.join()

    def score(self, sites: Sequence[Inputs]) -> NDArray[np.float32]:
        """One score for each candidate, the sites' end to end."""
        return self.score_batch(self._batcher.batch(sites))

    def score_batch(self, batch: Batch) -> NDArray[np.float32]:
        return _run(self._session, batch)

    def _move_to_cuda(self, network: bytes, probe: Batch, expected: NDArray[np.float32]) -> str | None:
        """Why not, if it fails."""
        if _CUDA not in onnxruntime.get_available_providers():
            return "this build of ONNX Runtime has no CUDA support"
        try:
            onnxruntime.preload_dlls()
            session = _open(network, (_CUDA, {"use_tf32": "0"}))
            if _CUDA not in session.get_providers():
                return "CUDA 13 and cuDNN 9 did not load; Nextcall's `cuda` extra installs them"
            if not np.allclose(_run(session, probe), expected, rtol=1e-2, atol=1e-2):
                return "its scores differ from the CPU's"
        except Exception as fault:
            return _first_line(fault)
        self._session, self.device = session, "cuda"
        return None


def _open(network: bytes, provider: str | tuple[str, dict[str, str]]) -> Any:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.log_severity_level = _ERRORS_ONLY
    # A model from a repository may name no file but itself.
    options.add_session_config_entry("session.model_external_initializers_file_folder_path", os.devnull)
    session = onnxruntime.InferenceSession(network, options, providers=[provider], enable_fallback=0)
    session._model_bytes = None  # It keeps them only to fall back on another provider.
    return session


def _run(session: Any, batch: Batch) -> NDArray[np.float32]:
    arrays = batch._asdict()
    scores: NDArray[np.float32] = session.run(None, {used.name: arrays[used.name] for used in session.get_inputs()})[0]
    return scores


def _first_line(fault: Exception) -> str:
    return str(fault).strip().partition("\n")[0]
