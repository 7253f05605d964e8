"""What earlier runs worked out. Each result is one file, named by its inputs, so that machines can share the folder."""

import os
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

import msgspec
import xxhash

from nextcall_model.code_version import code_version
from nextcall_training.files import remove_folder, whole_file

UNUSED_DAYS = 14
_PRODUCERS = ("examples.py", "repository.py", "shards.py", "team/jobs.py")

T = TypeVar("T")


def key_of(*inputs: object) -> str:
    return xxhash.xxh3_128_hexdigest(_encode((extraction_version(), inputs)))


@dataclass(frozen=True)
class Store:
    folder: Path

    def path(self, key: str) -> Path:
        path = self.folder / "results" / key[:2] / key
        path.parent.mkdir(parents=True, exist_ok=True)
        with suppress(OSError):
            os.utime(path)  # It is in use, which keeps it from `prune`.
        return path

    def read(self, key: str, type_: type[T]) -> T:
        return msgspec.msgpack.decode(self.path(key).read_bytes(), type=type_, dec_hook=_decode_path)

    def add(self, value: object) -> str:
        """Keeps a value for the workers, under a key made from it."""
        data = _encode(value)
        key = xxhash.xxh3_128_hexdigest(data)
        self._write(key, data)
        return key

    def remembered(self, key: str, type_: type[T], compute: Callable[[], T]) -> T:
        with suppress(FileNotFoundError, msgspec.DecodeError):
            return self.read(key, type_)
        value = compute()
        self._write(key, _encode(value))
        return value

    @property
    def checkouts(self) -> Path:
        return self.folder / "checkouts"

    def run_folder(self, out: Path) -> Path:
        """For the checkpoint and the new model of the run that writes to `out`."""
        folder = self.folder / "runs" / xxhash.xxh3_64_hexdigest(os.fsencode(out))
        folder.mkdir(parents=True, exist_ok=True)
        return folder

    def prune(self) -> None:
        oldest = time.time() - UNUSED_DAYS * 86_400
        for pattern in ("results/??/" + "?" * 32 + "*", "runs/" + "?" * 16, "checkouts/" + "?" * 16):
            for path in self.folder.glob(pattern):
                with suppress(OSError):
                    if path.stat().st_mtime < oldest:
                        (remove_folder if path.is_dir() else os.unlink)(path)

    def _write(self, key: str, data: bytes) -> None:
        with whole_file(self.path(key)) as file:
            file.write(data)


def extraction_version() -> str:
    return code_version(*(f"nextcall_training/{file}" for file in _PRODUCERS))


def _encode(value: object) -> bytes:
    return msgspec.msgpack.encode(value, enc_hook=os.fsencode)


def _decode_path(_: type, name: Any) -> Path:
    return Path(os.fsdecode(name))
