"""The sources of a compiled library, which give its documentation and parameter names."""

import os
from collections.abc import Collection, Mapping
from functools import cached_property, lru_cache
from pathlib import Path

from nextcall_analysis.declarations import ClassDeclaration
from nextcall_analysis.libraries.archive import Archive
from nextcall_analysis.libraries.faults import Faults
from nextcall_analysis.libraries.files import MAX_FILE_BYTES, Files, Folder, Listing, listing_of
from nextcall_analysis.libraries.names import is_identifier, possible_top_levels
from nextcall_analysis.libraries.source_files import declared_classes, read_text

_GRADLE_CACHE = "files-2.1"


def sources_beside(library: Path) -> Path | None:
    """Where Maven, Gradle and the Android SDK put a library's sources, if they are there."""
    name = f"{library.stem}-sources.jar"
    candidates = [library.with_name(name)]
    if _GRADLE_CACHE in library.parts:  # <version>/<hash of the file>/<file>
        candidates += sorted(folder / name for folder in library.parent.parent.glob("*"))
    if library.name == "android.jar":  # <sdk>/platforms/<platform>/android.jar
        candidates.append(library.parent.parent.parent / "sources" / library.parent.name)
    return next(filter(os.path.exists, candidates), None)


class AttachedSources:
    """Adds text to the classes of another library, and no classes of its own.

    A file is found by the end of its path, since src.zip and some sources jars put a module's name first.
    """

    def __init__(self, path: Path, faults: Faults) -> None:
        self._files: Files = Folder(path) if os.path.isdir(path) else Archive(path)
        self._faults = faults
        self._recently_parsed = lru_cache(maxsize=2)(self._parse)  # Member classes are asked for soon after theirs.

    def packages(self) -> Mapping[str, Collection[str]]:
        return {}

    def find(self, name: str) -> ClassDeclaration | None:
        return None

    def source_of(self, name: str) -> bytes | None:
        entry = self._entry_of(name)
        return None if entry is None else read_text(self._files, entry, self._faults)

    def declaration(self, name: str, max_bytes: int = MAX_FILE_BYTES) -> ClassDeclaration | None:
        entry = self._entry_of(name)
        return None if entry is None else self._recently_parsed(entry, max_bytes).get(name)

    def _parse(self, entry: str, max_bytes: int) -> dict[str, ClassDeclaration]:
        text = read_text(self._files, entry, self._faults)
        return {} if text is None or len(text) > max_bytes else declared_classes(text, entry, self._faults)

    def _entry_of(self, name: str) -> str | None:
        *package, class_name = name.split(".")
        ending = "/".join(("", *package, ""))
        folders = [folder for folder in self._folders if f"/{folder}".endswith(ending)]
        for top_level in filter(is_identifier, possible_top_levels(class_name)):
            for folder in folders:
                if self._listing.position(folder, f"{top_level}.java") is not None:
                    return f"{folder}{top_level}.java"
        return None

    @cached_property
    def _listing(self) -> Listing:
        return listing_of(self._files, self._faults)

    @cached_property
    def _folders(self) -> list[str]:
        return sorted(self._listing.folders(".java"), key=len)
