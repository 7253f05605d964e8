"""Workers that misbehave."""

import asyncio
import sys

import pytest

from nextcall_server.indexing import pool
from nextcall_server.indexing.jobs import LENGTH_BYTES, Declare


@pytest.mark.parametrize("written", [b"", (100).to_bytes(LENGTH_BYTES) + b"half"], ids=["silent", "in mid-reply"])
def test_a_worker_that_stalls_is_given_up(monkeypatch, tmp_path, written):
    start, outcomes = asyncio.create_subprocess_exec, []
    stalling = f"import os, sys; os.write(1, {written!r}); sys.stdin.buffer.read()"
    monkeypatch.setattr(asyncio, "create_subprocess_exec", lambda *_, **io: start(sys.executable, "-c", stalling, **io))
    monkeypatch.setattr(pool, "_JOB_SECONDS", 0.5)

    async def index():
        await asyncio.wait_for(pool.Pool(pytest.fail).run(Declare, [tmp_path / "A.java"], outcomes.append), 10)
        await asyncio.sleep(0.1)  # The killed process is reaped while the loop still runs.

    asyncio.run(index())
    assert [outcome.problem for outcome in outcomes] == [f"Not indexed: the worker died on {tmp_path / 'A.java'}"]
