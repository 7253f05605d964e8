"""The work of indexing one file. It is the same in the server and in a worker process."""

import logging
import os
from functools import cached_property
from pathlib import Path

import msgspec
from msgspec import Struct

from nextcall_analysis.project.model import Project
from nextcall_analysis.syntax.source_file import SourceFile, read_declarations
from nextcall_analysis.text import SourceRefused, read_source
from nextcall_analysis.workspace import Workspace
from nextcall_model.usage import FileUsage, file_usage
from nextcall_server.indexing.cache import Cache


class Declare(Struct, tag=True):
    """Read what these files declare."""

    paths: list[Path]


class Count(Struct, tag=True):
    """Count the calls in these files."""

    paths: list[Path]


class Load(Struct, tag=True):
    """What a worker must know before it can count."""

    project: Project
    files: list[tuple[Path, SourceFile]]


class Outcome(Struct):
    """For a file that is gone or at fault, neither declarations nor usage."""

    path: Path
    declarations: SourceFile | None = None
    usage: FileUsage | None = None
    fingerprint: bytes = b""  # Of what the calls were resolved against.
    problem: str = ""


class Runner:
    def run(self, job: Declare | Count, workspace: Workspace | None) -> list[Outcome]:
        return [self._outcome(path, workspace if isinstance(job, Count) else None) for path in job.paths]

    @cached_property
    def _cache(self) -> Cache:
        return Cache()

    def _outcome(self, path: Path, workspace: Workspace | None) -> Outcome:
        try:
            text = read_source(path)
            return self._count(path, text, workspace) if workspace is not None else self._declare(path, text)
        except FileNotFoundError:
            return Outcome(path)
        except OSError as error:
            problem = f"Cannot read {path}: {error.strerror}"
        except SourceRefused as error:
            problem = f"Not indexed: {error}" if str(path) in str(error) else f"Not indexed: {path}: {error}"
        except Exception as error:
            logging.exception("Indexing %s failed", path)
            problem = f"Not indexed: {path}: {error!r}"
        return Outcome(path, problem=problem.encode(errors="replace").decode())

    def _declare(self, path: Path, text: bytes) -> Outcome:
        inputs = (text, os.fsencode(path.stem))
        return Outcome(path, self._cache.remembered(inputs, SourceFile, lambda: read_declarations(text, path.stem)))

    def _count(self, path: Path, text: bytes, workspace: Workspace) -> Outcome:
        fingerprint = workspace.fingerprint(path)
        inputs = (text, os.fsencode(path.stem), fingerprint)
        usage = self._cache.remembered(inputs, FileUsage, lambda: file_usage(workspace, path, text))
        return Outcome(path, usage=usage, fingerprint=fingerprint)


# Between the server and a worker, each message is its length and then MessagePack. Paths travel as bytes.
LENGTH_BYTES = 4


def _path(_: type, name: bytes) -> Path:
    return Path(os.fsdecode(name))


def framed(message: Load | Declare | Count | list[Outcome]) -> bytes:
    body = msgspec.msgpack.encode(message, enc_hook=os.fsencode)
    return len(body).to_bytes(LENGTH_BYTES) + body


decode_job = msgspec.msgpack.Decoder(Load | Declare | Count, dec_hook=_path).decode
decode_outcomes = msgspec.msgpack.Decoder(list[Outcome], dec_hook=_path).decode
