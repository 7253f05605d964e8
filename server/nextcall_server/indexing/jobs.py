"""The work of indexing one file. It is the same in the server and in a worker process."""

import logging
import os
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path

import msgspec
import xxhash
from msgspec import Struct

from nextcall_analysis.project.model import Project
from nextcall_analysis.syntax.source_file import SourceFile, read_declarations
from nextcall_analysis.text import SourceRefused, read_source
from nextcall_analysis.workspace import Workspace
from nextcall_model.counting import FileUsage, counting
from nextcall_server.indexing.cache import Cache


class Declare(Struct, tag=True):
    """Read what these files declare."""

    paths: list[Path]


class Count(Struct, tag=True):
    """Count the calls in these files."""

    paths: list[Path]


class Load(Struct, tag=True):
    """Part of what a worker must know before it can count. The first part names the project."""

    project: Project | None
    files: list[tuple[Path, SourceFile]]


class Outcome(Struct):
    """For a file that is gone or at fault, neither declarations nor usage."""

    path: Path
    digest: bytes = b""  # Of its name and text.
    declarations: SourceFile | None = None
    usage: FileUsage | None = None
    fingerprint: bytes = b""  # Of what the calls were resolved against.
    problem: str = ""


class Runner:
    def recall_declarations(self, path: Path) -> Outcome | None:
        """From the cache alone, as is `recall_usage`."""
        try:
            digest = _digest(path, read_source(path))
        except (OSError, SourceRefused):
            return None
        declarations = self._cache.get(digest, SourceFile)
        return Outcome(path, digest, declarations) if declarations else None

    def recall_usage(self, path: Path, digest: bytes, workspace: Workspace) -> Outcome | None:
        fingerprint = workspace.fingerprint(path)
        usage = self._cache.get(digest + fingerprint, FileUsage)
        return Outcome(path, digest, usage=usage, fingerprint=fingerprint) if usage else None

    def run(self, job: Declare | Count, workspace: Workspace | None) -> Iterator[Outcome | None]:
        """An outcome for each file, and None wherever the work may be interrupted."""
        for path in job.paths:
            try:
                text = read_source(path)
                if workspace and isinstance(job, Count):
                    yield from self._count(path, text, workspace)
                else:
                    yield self._declare(path, text)
            except Exception as error:
                yield Outcome(path, problem=_problem(path, error).encode(errors="replace").decode())

    @cached_property
    def _cache(self) -> Cache:
        return Cache()

    def _declare(self, path: Path, text: bytes) -> Outcome:
        digest, declarations = _digest(path, text), read_declarations(text, path.stem)
        self._cache.set(digest, declarations)
        return Outcome(path, digest, declarations)

    def _count(self, path: Path, text: bytes, workspace: Workspace) -> Iterator[Outcome | None]:
        digest, fingerprint = _digest(path, text), workspace.fingerprint(path)
        usage, steps = counting(workspace, path, text)
        yield from steps
        self._cache.set(digest + fingerprint, usage)
        yield Outcome(path, digest, usage=usage, fingerprint=fingerprint)


def _digest(path: Path, text: bytes) -> bytes:
    return xxhash.xxh3_128_digest(text, xxhash.xxh3_64_intdigest(os.fsencode(path.name)))


def _problem(path: Path, error: Exception) -> str:
    if isinstance(error, FileNotFoundError):
        return ""
    if isinstance(error, OSError):
        return f"Cannot read {path}: {error.strerror}"
    if isinstance(error, SourceRefused):
        return f"Not indexed: {error}" if str(path) in str(error) else f"Not indexed: {path}: {error}"
    logging.error("Indexing %s failed", path, exc_info=error)
    return f"Not indexed: {path}: {error!r}"


# Between the server and a worker, each message is its length and then MessagePack. Paths travel as bytes.
LENGTH_BYTES = 4


def _path(_: type, name: bytes) -> Path:
    return Path(os.fsdecode(name))


def framed(message: Load | Declare | Count | list[Outcome]) -> bytes:
    body = msgspec.msgpack.encode(message, enc_hook=os.fsencode)
    return len(body).to_bytes(LENGTH_BYTES) + body


decode_job = msgspec.msgpack.Decoder(Load | Declare | Count, dec_hook=_path).decode
decode_outcomes = msgspec.msgpack.Decoder(list[Outcome], dec_hook=_path).decode
