"""Background work on the loop that answers requests, in slices so short that a keystroke hardly waits."""

import asyncio
import logging
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Hashable, Iterable
from typing import TypeVar

_SLICE_SECONDS = 0.001
_QUIET_SECONDS = 0.03  # An edit's request follows it sooner than this, and a typist's next key later.

T = TypeVar("T")


class Chores:
    def __init__(self) -> None:
        self._tasks: dict[Hashable, asyncio.Task[None]] = {}
        self._busy_until = 0.0

    def interrupt(self) -> None:
        """The user is typing."""
        self._busy_until = time.monotonic() + _QUIET_SECONDS

    @property
    def quiet_seconds(self) -> float:
        return time.monotonic() - self._busy_until

    def start(self, key: Hashable, steps: Iterable[object], delay: float = 0) -> None:
        """Take these steps in the pauses from now on, in place of any with the same key."""
        self.drop(key)
        self._tasks[key] = asyncio.create_task(self._run(key, steps, delay))

    def drop(self, key: Hashable) -> None:
        if task := self._tasks.pop(key, None):
            task.cancel()

    async def _run(self, key: Hashable, steps: Iterable[object], delay: float) -> None:
        await asyncio.sleep(delay)
        try:
            await self._pause()
            async for _ in paced(steps, self._pause):
                pass
        except Exception:
            logging.exception("Background work on %s failed", key)
        del self._tasks[key]

    async def _pause(self) -> None:
        await asyncio.sleep(0)
        while (left := self._busy_until - time.monotonic()) > 0:
            await asyncio.sleep(left)


async def paced(
    items: Iterable[T], give_way: Callable[[], Awaitable[None]] = lambda: asyncio.sleep(0)
) -> AsyncIterator[T]:
    """The items, with a turn for the requests whenever they have taken a slice of time."""
    slice_end = time.perf_counter() + _SLICE_SECONDS
    for item in items:
        yield item
        if time.perf_counter() > slice_end:
            await give_way()
            slice_end = time.perf_counter() + _SLICE_SECONDS
