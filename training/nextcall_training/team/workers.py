"""Run jobs in local processes, or on a Dask cluster."""

import gc
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, Executor, ProcessPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from nextcall_training.display import Display
from nextcall_training.team import TeamError, jobs
from nextcall_training.team.store import Store, extraction_version

_FILES_PER_JOB = 16
_CONNECT_SECONDS = 10

T = TypeVar("T")


@dataclass(frozen=True)
class Workers:
    executor: Executor
    store: Store
    display: Display

    def map(
        self, title: str, job: Callable[[jobs.Opened, Path], T], work: Sequence[tuple[jobs.View, Sequence[Path]]]
    ) -> list[list[T]]:
        """The results for each view's files, in their order. A file that fails is reported and left out."""
        submitted = []
        for number, (view, paths) in enumerate(work):
            key = self.store.add(view)
            for start in range(0, len(paths), _FILES_PER_JOB):
                some = paths[start : start + _FILES_PER_JOB]
                future = self.executor.submit(jobs.run, job, self.store, key, extraction_version(), some)
                submitted.append((number, future))
        results: list[list[T]] = [[] for _ in work]
        with self.display.bar(title, sum(len(paths) for _, paths in work)) as advance:
            for number, future in submitted:
                outcomes, warnings = future.result()
                for outcome in outcomes:
                    if isinstance(outcome, jobs.Skipped):
                        self.display.warn(f"Skipped {outcome.path}: {outcome.reason}")
                    else:
                        results[number].append(outcome)
                for warning in warnings:
                    self.display.warn(warning)
                advance(len(outcomes))
        return results


@contextmanager
def local_processes(count: int | None) -> Iterator[Executor]:
    if count is None and sys.platform == "linux":  # A container or a batch job may use only some of the cores.
        count = len(os.sched_getaffinity(0))
    pool = ProcessPoolExecutor(count, multiprocessing.get_context("spawn"), _start_worker)
    try:
        yield pool
    except BrokenExecutor as fault:
        raise TeamError("a worker process died, perhaps for lack of memory: try again with fewer --jobs") from fault
    finally:
        pool.shutdown(cancel_futures=True)


@contextmanager
def dask_cluster(address: str) -> Iterator[Executor]:
    from distributed import Client, KilledWorker

    try:
        client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)  # type: ignore[no-untyped-call]
    except (OSError, ValueError) as fault:
        raise TeamError(f"no Dask scheduler answers at {address}: start one, or leave out --scheduler") from fault
    with client:
        try:
            yield client.get_executor(pure=False)  # type: ignore[no-untyped-call]
        except KilledWorker as fault:
            raise TeamError("Dask's workers keep dying: see their logs, and give them more memory") from fault


def _start_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle.
    gc.set_threshold(50_000, 10, 5)  # Declarations are many and long-lived.
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent
    parent.join()
    os._exit(1)
