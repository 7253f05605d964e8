"""How a library that cannot be read tells the user."""

from collections.abc import Callable
from pathlib import Path


class LibraryError(Exception):
    """An archive or class file is damaged, or past a limit."""


READ_ERRORS = (LibraryError, OSError, UnicodeEncodeError)  # The last is for a path that the locale cannot spell.


class Faults:
    """Warns of a library's first fault only: a damaged jar has thousands."""

    def __init__(self, path: Path, warn: Callable[[str], None]) -> None:
        self._path = path
        self._warn = warn
        self._warned = False

    def report(self, error: Exception, entry: str = "") -> None:
        if self._warned:
            return
        self._warned = True
        subject = f"{entry!r} in {self._path}" if entry else self._path
        self._warn(f"Cannot read {subject}: {reason(error)}.")


def reason(error: Exception) -> str:
    return (error.strerror if isinstance(error, OSError) else None) or str(error)
