"""What several commands take. Paths are checked before the work, not after it."""

import os
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

import typer

from nextcall_server.commands.failure import fail

Classpath = Annotated[
    list[Path] | None, typer.Option(metavar="PATH", help="One more jar, aar, class or source folder. Repeatable.")
]


def checked_folder(folder: Path) -> Path:
    if not os.path.isdir(root := real_path(folder)):
        fail(f"{folder} is not a folder")
    return root


def checked_libraries(classpath: Iterable[Path] | None) -> tuple[Path, ...]:
    libraries = list(classpath or ())
    for library in libraries:
        if not os.path.exists(library):
            fail(f"there is no library at {library}")
    return tuple(map(real_path, libraries))


def check_report(report: Path | None) -> None:
    if report and os.path.isdir(report):
        fail(f"cannot write {report}: it is a folder")
    if report and not os.path.isdir(report.parent):
        fail(f"cannot write {report}: its folder does not exist")


def real_path(path: Path) -> Path:
    return Path(os.path.realpath(path))  # `Path.resolve` raises on a loop of links.


def warn(message: str) -> None:
    print(f"nextcall: warning: {message}", file=sys.stderr)
