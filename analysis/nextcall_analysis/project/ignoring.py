"""Ignore rules in git's syntax, for a walk that has already let in each folder above the path that it asks about."""

import os
import re
from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from nextcall_analysis.text import SourceRefused, read_source

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

_NOT_LITERAL = re.compile(r"[][*?\\]")


class Rules:
    """The patterns in force under one folder, whose path ends in a separator."""

    def __init__(self, folder: str, lines: Iterable[str]) -> None:
        self._prefix = len(folder)
        self._lines = [line for line in lines if line.strip() and not line.startswith("#")]
        self._by_last_letter: dict[str, list[tuple[str, str, str]]] = {}  # Under "" where a wildcard ends it.
        for line in self._lines:
            head, tail = _literal_ends(line)
            self._by_last_letter.setdefault(tail[-1:], []).append((head, tail, line))

    def verdict(self, folder: str, name: str) -> bool | None:
        """True to leave it out, False to let it in, None where no pattern speaks. A folder's name ends in a separator.

        Matching costs more than listing a folder does, so pathspec gets only the patterns that the name could fit.
        """
        bare = name.removesuffix(os.sep)
        shapes = self._by_last_letter.get(bare[-1:], []) + self._by_last_letter.get("", [])
        fitting = {line for head, tail, line in shapes if bare.endswith(tail) and bare.startswith(head)}
        if not fitting:
            return None
        lines = tuple(line for line in self._lines if line in fitting or line.startswith("!"))
        return _compile(lines).check_file(folder[self._prefix :] + name).include


def is_ignored(rules: Iterable[Rules], folder: str, name: str) -> bool:
    """The first rules that speak decide."""
    for each in rules:
        if (verdict := each.verdict(folder, name)) is not None:
            return verdict
    return False


def read_gitignore(folder: str) -> tuple[Rules, ...]:
    """Empty where the folder has none."""
    if os.path.isfile(folder + ".gitignore"):
        with suppress(OSError, SourceRefused):
            return (Rules(folder, read_source(Path(folder, ".gitignore")).decode().splitlines()),)
    return ()


def _literal_ends(pattern: str) -> tuple[str, str]:
    """How any name that fits the pattern's last part must start and end."""
    pieces = _NOT_LITERAL.split(pattern.strip().removeprefix("!").rstrip("/").rpartition("/")[2])
    return pieces[0], pieces[-1]


@lru_cache(maxsize=1024)
def _compile(lines: tuple[str, ...]) -> "GitIgnoreSpec":
    from pathspec import GitIgnoreSpec

    patterns: list[Any] = []
    for line in lines:
        with suppress(ValueError, re.error):  # Git, too, passes over a malformed pattern.
            patterns += GitIgnoreSpec.from_lines([line]).patterns
    return GitIgnoreSpec(patterns)
