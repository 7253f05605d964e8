"""A worker process: jobs come in on standard input, and outcomes go back on standard output."""

import gc
import os
import threading
from contextlib import suppress
from queue import SimpleQueue

import psutil

from nextcall_server.process import claim_streams

_LOWEST_PRIORITY = getattr(psutil, "IDLE_PRIORITY_CLASS", 19)  # The first is Windows's.


def main() -> None:
    incoming, output = claim_streams()
    with suppress(psutil.Error):
        psutil.Process().nice(_LOWEST_PRIORITY)
    gc.set_threshold(20_000, 5, 100)  # Each trace is one large cycle.

    from nextcall_analysis.workspace import Workspace
    from nextcall_server.indexing.jobs import LENGTH_BYTES, Load, Runner, decode_job, framed

    jobs: SimpleQueue[bytes] = SimpleQueue()

    def read_jobs() -> None:
        while length := incoming.read(LENGTH_BYTES):
            jobs.put(incoming.read(int.from_bytes(length)))
        os._exit(0)  # The server is done with us, or gone: leave even in the middle of a job.

    threading.Thread(target=read_jobs, daemon=True).start()
    runner, workspace = Runner(), None
    while True:
        job = decode_job(jobs.get())
        if isinstance(job, Load):
            if job.project:
                workspace = Workspace(job.project, warn=lambda _: None)  # The server reports a library when it uses it.
            assert workspace
            for path, declarations in job.files:
                workspace.set_file(path, declarations)
        output.write(framed([] if isinstance(job, Load) else list(filter(None, runner.run(job, workspace)))))
        output.flush()
        if workspace:
            workspace.trim()


if __name__ == "__main__":
    main()
