"""What the user asked for."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple


class Layout(NamedTuple):
    """The settings that say how one repository is read."""

    classpath: tuple[Path, ...] = ()
    java_home: Path | None = None
    exclude: tuple[str, ...] = ()


@dataclass(frozen=True)
class Options:
    """`nextcall train --help` explains them. Paths are absolute, with links resolved."""

    places: tuple[str, ...]
    out: Path
    cache: Path
    layout_of: Callable[[Path], Layout]
    sample: int
    epochs: int | None
    seed: int
    from_scratch: bool
    resume: bool
    force: bool
    jobs: int | None
    scheduler: str | None
    tensorboard: Path | None
    report: Path | None
