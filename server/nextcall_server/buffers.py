"""Open buffers, and when to analyse them: soon, but never between a keystroke and its completion."""

import logging
from collections.abc import Iterator
from pathlib import Path

from nextcall_model.completer import Completer
from nextcall_server.chores import Chores

_AFTER_TYPING_SECONDS = 0.4


class Buffers:
    def __init__(self, completer: Completer, chores: Chores) -> None:
        self.texts: dict[Path, bytes] = {}
        self._completer = completer
        self._chores = chores
        self._outdated: set[Path] = set()

    def set(self, path: Path, text: bytes, cursor: int | None) -> None:
        if is_edit := path in self.texts:
            self._chores.interrupt()
        self.texts[path] = text
        self._prepare(path, cursor, _AFTER_TYPING_SECONDS * is_edit)

    def remove(self, path: Path) -> bool:
        self._chores.drop(path)
        self._outdated.discard(path)
        self._completer.release(path)
        return self.texts.pop(path, None) is not None

    def before_request(self, path: Path) -> None:
        """A request reads its own text, but needs what the other buffers declare."""
        self._chores.interrupt()
        for other in self._outdated - {path}:
            self._outdated.discard(other)
            try:
                self._completer.adopt(other, self.texts[other])
            except Exception:
                logging.exception("Analysing %s failed", other)

    def prepare_again(self) -> None:
        """What their calls resolve to may have changed."""
        for path in self.texts:
            self._completer.release(path)
            self._prepare(path, None, 0)

    def _prepare(self, path: Path, cursor: int | None, delay: float) -> None:
        def steps() -> Iterator[object]:
            self._outdated.discard(path)
            yield from self._completer.preparing(path, self.texts[path], cursor)

        self._outdated.add(path)
        self._chores.start(path, steps(), delay)
