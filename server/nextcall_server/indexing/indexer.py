"""Bring a workspace up to date with the disk: declarations first, so that completion works, and then calls."""

from collections.abc import Container
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from nextcall_analysis.syntax.source_file import SourceFile
from nextcall_analysis.workspace import Workspace
from nextcall_model.counting import FileUsage
from nextcall_model.usage import Usage
from nextcall_server.chores import paced
from nextcall_server.indexing.jobs import Count, Declare, Load, Outcome, Runner
from nextcall_server.indexing.pool import Pool
from nextcall_server.indexing.spill import Spill
from nextcall_server.listener import Listener
from nextcall_server.stamps import Stamp, Stamps

# Up to this much source takes less time in the server, between requests, than a worker takes to start.
_SMALL_JOB_BYTES = 256_000
_FILES_PER_LOAD = 200
_LARGE_WORKSPACE_BYTES = 10_000_000
_DECLARING_SHARE = 15  # Percent of the whole.


@dataclass(slots=True)
class _File:
    """What we know of a file as it is on disk."""

    stamp: Stamp
    digest: bytes
    declarations: SourceFile | None  # None if it could not be read.
    counted_against: bytes | None = None  # The workspace's fingerprint for it; None until it is counted.


class Indexer:
    """An update may be cancelled at any point: the next one takes up what it left."""

    def __init__(self, workspace: Workspace, usage: Usage, open_paths: Container[Path], listener: Listener) -> None:
        self.has_declarations = False
        self._workspace = workspace
        self._usage = usage
        self._open_paths = open_paths
        self._listener = listener
        self._runner, self._spill = Runner(), Spill()
        self._is_large = False
        self._files: dict[Path, _File] = {}
        self._counts: dict[Path, FileUsage | None] = {}  # Not yet in `usage`, which is best updated in one go.
        self._counts_in_doubt = False

    def move_to(self, workspace: Workspace) -> None:
        """Declarations hold whatever the libraries are; counts may not."""
        self._workspace = workspace
        self._counts_in_doubt = True
        for path in self._files:
            self.restore(path)

    def restore(self, path: Path) -> None:
        """Give the workspace the file as it is on disk, unless a buffer overrides it."""
        if path in self._open_paths:
            return
        file = self._files.get(path)
        self._workspace.set_file(path, file.declarations if file else None)

    async def update(self, sources: Stamps) -> bool:
        """Returns whether any counts have changed."""
        self._is_large = sum(stamp.size for stamp in sources.values()) > _LARGE_WORKSPACE_BYTES
        for path in self._files.keys() - sources.keys():
            del self._files[path]
            self._take_usage(path, None)
            self._counts_in_doubt = True
            self.restore(path)
        changed = [
            path for path, stamp in sources.items() if path not in self._files or self._files[path].stamp != stamp
        ]
        with closing(Pool(self._listener.warn)) as pool:
            await self._run(pool, Declare, changed, sources)
            self.has_declarations = True
            if self._counts_in_doubt:
                await self._doubt_counts()
            uncounted = [
                path for path, file in self._files.items() if file.declarations and file.counted_against is None
            ]
            await self._run(pool, Count, uncounted, sources)
        if has_changed := bool(self._counts):
            async for _ in paced(self._usage.updating(self._counts)):
                pass
            self._counts = {}
        return has_changed

    async def _doubt_counts(self) -> None:
        async for path, file in paced(self._files.items()):
            if file.counted_against is not None and file.counted_against != self._workspace.fingerprint(path):
                file.counted_against = None
        self._counts_in_doubt = False

    async def _run(self, pool: Pool, kind: type[Declare | Count], paths: list[Path], sources: Stamps) -> None:
        """From the cache, and the rest here or in workers, by how much it is."""

        def take(outcome: Outcome) -> None:
            if outcome.problem:
                self._listener.warn(outcome.problem)
            if kind is Declare:
                self._take_declarations(outcome, sources[outcome.path])
            else:
                self._files[outcome.path].counted_against = outcome.fingerprint
                self._take_usage(outcome.path, outcome.usage)

        missed = []
        async for path in paced(paths):
            if outcome := self._recall(kind, path):
                take(outcome)
            else:
                missed.append(path)
        if sum(sources[path].size for path in missed) <= _SMALL_JOB_BYTES:
            async for outcome in paced(self._runner.run(kind(missed), self._workspace)):
                if outcome:
                    take(outcome)
            return

        first, last = (0, _DECLARING_SHARE) if kind is Declare else (_DECLARING_SHARE, 100)
        done = 0

        def take_and_report(outcome: Outcome) -> None:
            nonlocal done
            take(outcome)
            done += 1
            self._listener.progress(first + (last - first) * done // len(missed))

        self._listener.progress(first)
        await pool.run(kind, sorted(missed, key=str), take_and_report, self._loads() if kind is Count else ())

    def _recall(self, kind: type[Declare | Count], path: Path) -> Outcome | None:
        if kind is Declare:
            return self._runner.recall_declarations(path)
        return self._runner.recall_usage(path, self._files[path].digest, self._workspace)

    def _take_declarations(self, outcome: Outcome, stamp: Stamp) -> None:
        before = self._files.get(outcome.path)
        self._files[outcome.path] = _File(stamp, outcome.digest, outcome.declarations)
        if outcome.declarations is None:
            self._take_usage(outcome.path, None)
        if before is None or before.declarations != outcome.declarations:
            self._counts_in_doubt = True
            self.restore(outcome.path)

    def _take_usage(self, path: Path, usage: FileUsage | None) -> None:
        if usage == self._usage.files.get(path):
            self._counts.pop(path, None)
        else:
            self._counts[path] = self._spill.keep(usage) if usage and self._is_large else usage

    def _loads(self) -> list[Load]:
        files = [(path, file.declarations) for path, file in self._files.items() if file.declarations is not None]
        parts = (files[start : start + _FILES_PER_LOAD] for start in range(0, len(files), _FILES_PER_LOAD))
        return [Load(self._workspace.project, []), *(Load(None, part) for part in parts)]
