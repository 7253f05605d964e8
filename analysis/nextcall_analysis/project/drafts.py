"""What the readers of build files find, before it is put together as a project."""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from os.path import normpath
from pathlib import Path, PurePath
from typing import Literal

from msgspec import Struct

from nextcall_analysis.project.repository import Repository

Warn = Callable[[str], None]


class Draft(Struct):
    """One module. Drafts refer to each other by folder."""

    folder: Path
    artifact: str = ""  # The `group:name` that other builds know it by. The group may be empty.
    source_folders: list[Path] = []  # These may lie outside the folder.
    libraries: list[Path] = []
    depends_on: list[Path] = []
    missing: list[str] = []
    release: int | None = None
    android_platform: Path | None = None
    sees_all_in: Path | None = None  # Its own dependencies are in doubt, so it sees every module under this folder.

    def add_artifact(self, repository: Repository, group: str, name: str, version: str, classifier: str) -> None:
        version = repository.pin(group, name, version)
        if (archive := repository.archive(group, name, version, classifier)) is None:
            self.missing.append(":".join(filter(None, (group, name, version, classifier))))
            archive = repository.stand_in(group, name, version, classifier)
        if archive:
            self.libraries.append(archive)


class BuildDraft(Struct):
    tool: Literal["maven", "gradle"]
    folder: Path
    modules: list[Draft]
    files: list[Path]  # The build files that were read.
    exact: bool = False


def locate(folder: Path, written: str) -> Path:
    """The path that a build file in `folder` means. It may have been written on Windows."""
    path = Path(normpath(folder / written.strip().replace("\\", "/")))
    return folder / "(network path)" if is_on_another_share(path, folder) else path


def is_on_another_share(path: PurePath, folder: PurePath) -> bool:
    """Windows signs in to any machine whose path is so much as looked at, so a workspace's files may name none."""
    drive = path.drive.lower()
    return (drive.startswith("\\\\") and drive != folder.drive.lower()) or str(path).startswith(f"{drive}\\??\\")


def java_release(written: str) -> int | None:
    """Read `17`, `1.8`, `VERSION_1_8`, `JavaSE-17` or `JDK_21_PREVIEW`."""
    match = re.search(r"(?:1[._])?(\d{1,3})", written)
    return int(match[1]) if match else None


def archives_in(folder: Path, names: Iterable[str]) -> list[Path]:
    return [
        folder / name
        for name in names
        if name.lower().endswith((".jar", ".aar")) and not name.endswith(("-sources.jar", "-javadoc.jar"))
    ]


@contextmanager
def contained(folder: Path, warn: Warn) -> Iterator[None]:
    """A build may name a path that the system refuses. That must not cost the other builds."""
    try:
        yield
    except (OSError, ValueError, RecursionError) as error:
        warn(f"Cannot read the build in {folder}: {error}")
