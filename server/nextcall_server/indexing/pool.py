"""Worker processes, as the server sees them."""

import asyncio
import os
import sys
from asyncio.subprocess import PIPE, Process
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

from nextcall_server.indexing.jobs import LENGTH_BYTES, Count, Declare, Load, Outcome, decode_outcomes, framed

MAX_WORKERS = 2  # Each holds all the workspace's declarations, and its own view of the libraries.
_FILES_PER_WORKER = 100
_FILES_PER_JOB = 12
_JOB_SECONDS = 120
_MAX_DEATHS = 12


class Pool:
    """Workers start when there is work, and last until `close`."""

    def __init__(self, warn: Callable[[str], None]) -> None:
        self._warn = warn
        self._workers = [_Worker() for _ in range(min(MAX_WORKERS, os.cpu_count() or 1))]
        self._deaths = 0

    async def run(
        self,
        kind: type[Declare | Count],
        paths: Sequence[Path],
        take: Callable[[Outcome], None],
        loads: Sequence[Load] = (),
    ) -> None:
        jobs = deque(kind(list(paths[at : at + _FILES_PER_JOB])) for at in range(0, len(paths), _FILES_PER_JOB))
        workers = self._workers[: 1 + len(paths) // _FILES_PER_WORKER]
        async with asyncio.TaskGroup() as tasks:
            for worker in workers:
                tasks.create_task(self._feed(worker, jobs, loads, take))
        if jobs:
            self._warn("Indexing stopped, because its worker processes keep dying. The server's log may say why.")

    def close(self) -> None:
        for worker in self._workers:
            worker.stop()

    async def _feed(
        self, worker: "_Worker", jobs: deque[Declare | Count], loads: Sequence[Load], take: Callable[[Outcome], None]
    ) -> None:
        unsent = deque(loads)
        while jobs and self._deaths < _MAX_DEATHS:
            job = jobs.popleft()
            try:
                while unsent:
                    await worker.ask(unsent.popleft())
                outcomes = await worker.ask(job)
            except (OSError, EOFError):  # Time-outs too.
                worker.stop()
                self._deaths += 1
                unsent = deque(loads)
                if len(job.paths) > 1:  # Find the file at fault, if it was one.
                    jobs.extend(type(job)([path]) for path in job.paths)
                    continue
                outcomes = [Outcome(job.paths[0], problem=f"Not indexed: the worker died on {job.paths[0]}")]
            for outcome in outcomes:
                take(outcome)


class _Worker:
    def __init__(self) -> None:
        self._process: Process | None = None

    async def ask(self, message: Load | Declare | Count) -> list[Outcome]:
        if self._process is None:
            # Without -P, a Python file in the workspace could stand in for a module of ours.
            command = (sys.executable, "-P", "-m", "nextcall_server.indexing.worker")
            self._process = await asyncio.create_subprocess_exec(*command, stdin=PIPE, stdout=PIPE, limit=1 << 20)
        stdin, stdout = self._process.stdin, self._process.stdout
        assert stdin and stdout
        stdin.write(framed(message))
        async with asyncio.timeout(_JOB_SECONDS):
            length = int.from_bytes(await stdout.readexactly(LENGTH_BYTES))
            outcomes: list[Outcome] = decode_outcomes(await stdout.readexactly(length))
        return outcomes

    def stop(self) -> None:
        if self._process is not None:
            with suppress(ProcessLookupError):
                self._process.kill()
            self._process = None
