"""The model folder: one ONNX file, its vocabulary, and a JSON manifest that describes it."""

from pathlib import Path

import msgspec
import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from nextcall_analysis.text import decode_source

FORMAT_VERSION = 1
MANIFEST_FILE = "manifest.json"
NETWORK_FILE = "network.onnx"
VOCABULARY_FILE = "vocabulary.bin"  # The hashes of the pieces that have an embedding: sorted little-endian uint32.
SHIPPED_MODEL = Path(__file__).parent / "shipped"
MAX_FILE_BYTES = 100_000_000


class ModelError(Exception):
    """Says in one line why a model cannot be used."""


class Dimensions(Struct, frozen=True):
    embedding: int = 64
    recurrent: int = 128  # 0 leaves the RNN out.
    query: int = 128
    hidden: int = 128


class _Versioned(Struct, frozen=True):
    format: int


class Manifest(_Versioned, frozen=True):
    dimensions: Dimensions
    signals: tuple[str, ...]  # Those that the network reads, in the order of its inputs.
    confidence: float = 0.6  # The probability from which a call is shown as ghost text.
    corpus: tuple[str, ...] = ()
    scores: dict[str, float] = msgspec.field(default_factory=dict)


def read_model_file(folder: Path, name: str) -> bytes:
    path = folder / name
    try:
        if not path.is_file():
            raise ModelError(f"{folder} is not a model: it has no {name}")
        if path.stat().st_size > MAX_FILE_BYTES:
            raise ModelError(f"{path} is larger than the limit of {MAX_FILE_BYTES // 10**6} MB")
        data = path.read_bytes()
    except OSError as fault:
        raise ModelError(f"Cannot read {path}: {fault.strerror}") from fault
    if data.startswith(b"version https://git-lfs"):
        raise ModelError(f"{path} is a Git LFS pointer: run `git lfs pull`")
    return data


def read_manifest(folder: Path) -> Manifest:
    data = decode_source(read_model_file(folder, MANIFEST_FILE))  # People edit it, and PowerShell saves UTF-16.
    try:
        version = msgspec.json.decode(data, type=_Versioned).format
        if version > FORMAT_VERSION:
            raise ModelError(f"{folder} has model format {version}, which needs a newer Nextcall")
        return msgspec.json.decode(data, type=Manifest)
    except (msgspec.DecodeError, RecursionError) as fault:
        raise ModelError(f"{folder / MANIFEST_FILE} is not a model's manifest: {fault}") from fault


def read_vocabulary(folder: Path) -> NDArray[np.uint32]:
    data = read_model_file(folder, VOCABULARY_FILE)
    if not data or len(data) % 4:
        raise ModelError(f"{folder / VOCABULARY_FILE} is cut short")
    vocabulary = np.frombuffer(data, "<u4")
    if (vocabulary[1:] <= vocabulary[:-1]).any():
        raise ModelError(f"{folder / VOCABULARY_FILE} is corrupt: its hashes are out of order")
    return vocabulary


def write_manifest(folder: Path, manifest: Manifest) -> None:
    (folder / MANIFEST_FILE).write_bytes(msgspec.json.format(msgspec.json.encode(manifest)) + b"\n")
