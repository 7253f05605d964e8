"""The artifacts that Maven and Gradle have already downloaded to this machine."""

import os
import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from nextcall_analysis.project.versions import in_range, is_range, version_key

# Coordinates become parts of a path, so that nothing else is looked up.
_NAME = re.compile(r"\w[\w.+~-]*")


def gradle_home() -> Path:
    return Path(os.environ.get("GRADLE_USER_HOME") or Path.home() / ".gradle")


class Repository:
    """Both tools' caches serve either build, since the same coordinates name the same file."""

    def __init__(self, maven_repository: Path) -> None:
        split = [maven_repository / "installed", maven_repository / "cached"]
        self._maven = [str(root) for root in (maven_repository, *split) if os.path.isdir(root)]
        caches = filter(None, [gradle_home() / "caches", os.environ.get("GRADLE_RO_DEP_CACHE")])
        self._gradle = [root for base in caches if os.path.isdir(root := os.path.join(base, "modules-2", "files-2.1"))]
        # Each module of a build asks much the same.
        self.find_named = cache(self._find_named)
        self._versions = cache(self._list_versions)

    def find(self, group: str, name: str, version: str, suffix: str) -> Path | None:
        """The file whose name ends in, say, `.pom` or `-tests.jar`."""
        return self.find_named(group, name, version, f"{name}-{version}{suffix}")

    def _find_named(self, group: str, name: str, version: str, file_name: str) -> Path | None:
        if all(map(_NAME.fullmatch, (group, name, version, file_name))):
            for folder in self._folders(group, name, version):
                if os.path.isfile(file := os.path.join(folder, file_name)):
                    return Path(file)
        return None

    def archive(self, group: str, name: str, version: str, classifier: str = "") -> Path | None:
        suffix = f"-{classifier}" if classifier else ""
        return self.find(group, name, version, f"{suffix}.jar") or self.find(group, name, version, f"{suffix}.aar")

    def stand_in(self, group: str, name: str, version: str, classifier: str = "") -> Path | None:
        """The nearest version that is here: its API is a better guess than none."""
        present = [other for other in self._versions(group, name) if self.archive(group, name, other, classifier)]
        later = [other for other in present if version and version_key(other) >= version_key(version)]
        return self.archive(group, name, later[0] if later else present[-1], classifier) if present else None

    def pin(self, group: str, name: str, version: str) -> str:
        """Turn a range, or no version at all, into the newest version here that fits, if there is one."""
        if version and not is_range(version):
            return version
        fitting = [other for other in self._versions(group, name) if not version or in_range(other, version)]
        # Resolution fetches the POMs of many versions, and the jar of only the one that it chose.
        chosen = [other for other in fitting if self.archive(group, name, other)] or fitting
        return chosen[-1] if chosen else version

    def _list_versions(self, group: str, name: str) -> list[str]:
        if not (_NAME.fullmatch(group) and _NAME.fullmatch(name)):
            return []
        folders = [os.path.join(root, *group.split("."), name) for root in self._maven]
        folders += [os.path.join(root, group, name) for root in self._gradle]
        return sorted({os.path.basename(path) for folder in folders for path in _subfolders(folder)}, key=version_key)

    def _folders(self, group: str, name: str, version: str) -> Iterator[str]:
        for root in self._maven:
            yield os.path.join(root, group.replace(".", os.sep), name, version)
        for root in self._gradle:
            yield from _subfolders(os.path.join(root, group, name, version))  # One for each file's checksum.


def _subfolders(folder: str) -> list[str]:
    try:
        with os.scandir(folder) as entries:
            return [entry.path for entry in entries if entry.is_dir()]
    except OSError:
        return []
