"""Open buffers, and when to analyse them: soon, but never between a keystroke and its completion."""

import asyncio
import logging
from collections.abc import Callable
from pathlib import Path

_AFTER_TYPING_SECONDS = 0.4


class Buffers:
    def __init__(self, prepare: Callable[[Path, bytes], None]) -> None:
        self.texts: dict[Path, bytes] = {}
        self._prepare = prepare
        self._outdated: set[Path] = set()
        self._timer: asyncio.TimerHandle | None = None

    def set(self, path: Path, text: bytes) -> None:
        opened = path not in self.texts
        self.texts[path] = text
        self._outdated.add(path)
        self._wait(0 if opened else _AFTER_TYPING_SECONDS)

    def remove(self, path: Path) -> bool:
        self._outdated.discard(path)
        return self.texts.pop(path, None) is not None

    def before_request(self, path: Path) -> None:
        """A request reads its own text, but needs what the other buffers declare."""
        for other in self._outdated - {path}:
            self._prepare_now(other)

    def prepare_again(self) -> None:
        self._outdated.update(self.texts)
        self._wait(0)

    def _wait(self, seconds: float) -> None:
        if self._timer:
            self._timer.cancel()
        self._timer = asyncio.get_running_loop().call_later(seconds, self._prepare_one)

    def _prepare_one(self) -> None:
        if self._outdated:
            self._prepare_now(next(iter(self._outdated)))
            self._wait(0)

    def _prepare_now(self, path: Path) -> None:
        self._outdated.discard(path)
        try:
            self._prepare(path, self.texts[path])
        except Exception:
            logging.exception("Analysing %s failed", path)
