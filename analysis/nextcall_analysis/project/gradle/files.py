"""Where a Gradle build keeps its scripts."""

import os
from collections.abc import Iterable
from pathlib import Path

SETTINGS_FILES = ("settings.gradle", "settings.gradle.kts")
BUILD_FILES = ("build.gradle", "build.gradle.kts")


def first_file(folder: Path, names: Iterable[str]) -> Path | None:
    return next((folder / name for name in names if os.path.isfile(folder / name)), None)


def build_root(folder: Path) -> Path:
    """Gradle looks upward for the settings, even above the workspace. `buildSrc` is a build of its own."""
    for base in (folder, *folder.parents):
        if first_file(base, SETTINGS_FILES) or base.name == "buildSrc":
            return base
    return folder
