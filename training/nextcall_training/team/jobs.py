"""The work done on each file. It is the same in a local process and on a Dask worker."""

import gc
import os
import threading
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cached_property, lru_cache, partial
from pathlib import Path
from typing import NamedTuple, TypeVar
from zlib import crc32

import pyarrow as pa
from msgspec import Struct

from nextcall_analysis.project.model import Project
from nextcall_analysis.syntax.source_file import SourceFile, read_declarations
from nextcall_analysis.text import read_source
from nextcall_analysis.workspace import Workspace
from nextcall_model.counting import FileUsage, file_usage
from nextcall_model.team_counts import read_team_counts
from nextcall_model.usage import Scopes, Usage
from nextcall_training.examples import examples_of
from nextcall_training.repository import Repository, content_digest
from nextcall_training.shards import Block, blocks_of, write_shard
from nextcall_training.team import TeamError
from nextcall_training.team.generated import is_generated
from nextcall_training.team.store import Store, extraction_version, key_of

CALLS_PER_FILE = 150  # Examples come from about this many at most, so that a few long files do not fill the sample.
# A workspace remembers each class that it has met, and most of all while it extracts. So it is opened afresh at times.
# A large one, which takes longer to open, serves more files each time: that keeps the cost linear.
_FILES_PER_OPENING, _EXTRACTION_WEIGHT = 2_000, 10

T = TypeVar("T")
_ONE_AT_A_TIME = threading.Lock()  # A Dask worker has threads, and a workspace serves one.


class Skipped(NamedTuple):
    path: Path
    reason: str


class Declared(NamedTuple):
    path: Path
    key: str  # Of its SourceFile in the store.
    content: int  # Its `content_digest`.
    lines: int
    package: str
    imports: tuple[str, ...]
    is_generated: bool


class Counted(NamedTuple):
    path: Path
    key: str  # Of its FileUsage in the store.
    calls: int
    resolved_calls: int


class Extracted(NamedTuple):
    path: Path
    blocks: list[Block]
    is_new: bool


class View(Struct, frozen=True):
    """What a worker must know of one repository. It travels through the store."""

    project: Project
    declarations: tuple[tuple[Path, str], ...]  # Those of the repositories that it imports, too.
    usages: tuple[tuple[Path, str], ...] = ()
    team: tuple[str, ...] = ()  # The other repositories' names.
    counts_folder: Path | None = None
    counts_version: str = ""  # Changes the view's key, so that a Dask worker reads the new counts.


class Opened:
    """A view, with what is built from it when first needed."""

    def __init__(self, store: Store, view: View) -> None:
        self.store, self.view = store, view
        self.warnings: list[str] = []
        self.files_done = 0
        self._scopes_without = lru_cache(1)(lambda part: self.repository.usage.without(self._parts[part]))

    @cached_property
    def workspace(self) -> Workspace:
        workspace = Workspace(self.view.project, self.warnings.append)
        for path, key in self.view.declarations:
            workspace.set_file(path, self.store.read(key, SourceFile))
        return workspace

    @cached_property
    def repository(self) -> Repository:
        files = {path: self.store.read(key, FileUsage) for path, key in self.view.usages}
        team = read_team_counts(self.view.counts_folder) if self.view.counts_folder else {}
        for file in files.values():
            team.pop(file.identity, None)  # Or else the repository's own counts would be held twice.
        usage = Usage()
        usage.use_team(team)
        usage.update(files)
        return Repository.indexed(self.workspace, usage)

    def as_new(self, path: Path) -> Scopes:
        """The usage that a file would find if its repository, or for want of others its module or folder, were new."""
        return self._scopes_without(self._part_of(path))

    def _part_of(self, path: Path) -> str | Path:
        if self.view.team:
            return ""
        return self.view.project.module_of(path).name if self._has_modules else path.parent

    @cached_property
    def _has_modules(self) -> bool:
        return len({self.view.project.module_of(path).name for path in self.repository.paths}) > 2

    @cached_property
    def _parts(self) -> dict[str | Path, list[Path]]:
        parts = defaultdict(list)
        for path in self.repository.paths:
            parts[self._part_of(path)].append(path)
        return parts


def run(
    job: Callable[[Opened, Path], T], store: Store, view: str, version: str, paths: Sequence[Path]
) -> tuple[list[T | Skipped], list[str]]:
    """Does one job on some files of one repository. Gives the results, and warnings about its libraries."""
    if version != extraction_version():
        raise TeamError("a worker runs another version of Nextcall: install the same one on every machine")
    with _ONE_AT_A_TIME:
        opened = _open(store, view)
        if opened.files_done > max(_FILES_PER_OPENING, len(opened.view.declarations) // 2):
            _open.cache_clear()
            opened = _open(store, view)
        if not opened.files_done:
            gc.collect()  # The last workspace is all cycles, and would stay for long.
        opened.files_done += len(paths) * (_EXTRACTION_WEIGHT if job is extract else 1)
        return [_contained(job, opened, path) for path in paths], opened.warnings


@lru_cache(1)
def _open(store: Store, view: str) -> Opened:
    if not store.path(view).exists():
        raise TeamError(f"a worker cannot see {store.folder}: give --cache a folder that all machines share")
    return Opened(store, store.read(view, View))


def _contained(job: Callable[[Opened, Path], T], opened: Opened, path: Path) -> T | Skipped:
    try:
        return job(opened, path)
    except OSError as fault:
        if str(fault.filename) != str(path):  # Such as a full disk, which no other file would survive either.
            raise
        return Skipped(path, str(fault.strerror))
    except Exception as fault:
        return Skipped(path, str(fault) or type(fault).__name__)


def declare(opened: Opened, path: Path) -> Declared:
    text = read_source(path)
    key = key_of("declarations", text, os.fsencode(path.stem))
    source = opened.store.remembered(key, SourceFile, partial(read_declarations, text, path.stem))
    header = source.packed[0].unpacked().header if source.packed else None
    return Declared(
        path,
        key,
        content_digest(text),
        len(text.splitlines()),
        header.package if header else "",
        (*header.imports, *header.static_imports) if header else (),
        is_generated(path.relative_to(opened.view.project.roots[0]), text),
    )


def count(opened: Opened, path: Path) -> Counted:
    text = read_source(path)
    key = key_of("usage", text, os.fsencode(path.stem), opened.workspace.fingerprint(path))
    usage = opened.store.remembered(key, FileUsage, partial(file_usage, opened.workspace, path, text))
    return Counted(path, key, usage.calls, usage.resolved_calls)


def extract(opened: Opened, path: Path) -> Extracted:
    """A shard outlives changes to other files' counts: its examples are still true of the day that they were made."""
    inputs = read_source(path), os.fsencode(path.stem), opened.workspace.fingerprint(path), opened.view.team
    shard = opened.store.path(key_of("examples", *inputs))
    try:
        return Extracted(path, blocks_of([shard]), is_new=False)
    except (OSError, pa.ArrowInvalid):
        repository = opened.repository
        share = CALLS_PER_FILE / max(1, repository.usage.files[path].calls)
        # Half of the files show the network how far to trust the team's counts when there are no others.
        instead = opened.as_new(path) if crc32(os.fsencode(path.name)) % 2 else None
        members = repository.members(path, share, instead)
        write_shard(shard, (example for member in members for example in examples_of(member)))
        return Extracted(path, blocks_of([shard]), is_new=True)
