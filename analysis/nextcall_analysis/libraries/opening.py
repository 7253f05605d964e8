"""Opens any entry of a classpath as a library."""

import os
import re
from collections.abc import Callable
from functools import partial
from pathlib import Path

from nextcall_analysis.libraries.archive import Archive
from nextcall_analysis.libraries.attached_sources import AttachedSources, sources_beside
from nextcall_analysis.libraries.combined import CombinedLibrary
from nextcall_analysis.libraries.compiled import ClassFolder, CompiledLibrary, class_folders
from nextcall_analysis.libraries.faults import READ_ERRORS, Faults
from nextcall_analysis.libraries.files import Files, Folder
from nextcall_analysis.libraries.library import Library
from nextcall_analysis.libraries.parameter_names import NamedLibrary
from nextcall_analysis.libraries.source_library import SourceLibrary

MAX_SOURCE_BYTES_FOR_NAMES = 200_000  # A longer file would hold up the completion that first needs its class.

_VERSIONED = re.compile(r"META-INF/versions/(\d{1,3})/")
_MULTI_RELEASE = re.compile(rb"(?:^|[\r\n])Multi-Release: *true", re.IGNORECASE)


def open_library(path: Path, warn: Callable[[str], None], release: int | None = None) -> Library:
    """A jar, aar or folder, of classes or of sources. Nothing is read until the library is asked something.

    A multi-release jar is seen as `release` sees it; by default, as the newest Java does.
    """
    return CombinedLibrary(partial(_parts, path, warn, release))


def _parts(path: Path, warn: Callable[[str], None], release: int | None) -> list[Library]:
    faults = Faults(path, warn)
    files: Files = Folder(path) if os.path.isdir(path) else Archive(path)
    try:
        compiled = CompiledLibrary(_class_folders(path, files, faults, release), faults)
        sources_path = sources_beside(path)
    except READ_ERRORS as error:
        faults.report(error)
        return []
    if sources_path is None:
        return [compiled, SourceLibrary(files, faults)]
    sources = AttachedSources(sources_path, Faults(sources_path, warn))
    return [NamedLibrary(compiled, partial(sources.declaration, max_bytes=MAX_SOURCE_BYTES_FOR_NAMES)), sources]


def _class_folders(path: Path, files: Files, faults: Faults, release: int | None) -> list[ClassFolder]:
    if isinstance(files, Archive) and path.suffix.lower() == ".aar":
        listing = files.listing()
        jars = [f"{stem}.jar" for stem in listing.stems("", ".jar") if stem == "classes"]
        jars += [f"libs/{stem}.jar" for stem in sorted(listing.stems("libs/", ".jar"))]
        return [folder for jar in jars for folder in class_folders(Archive(path, jar), faults)]
    roots = [f"META-INF/versions/{version}/" for version in _versions(files) if version <= (release or version)]
    return [folder for root in (*roots, "") for folder in class_folders(files, faults, root)]


def _versions(files: Files) -> list[int]:
    """The releases that a multi-release jar has classes for, newest first."""
    versions = {int(match[1]) for match in map(_VERSIONED.match, files.listing().folders(".class")) if match}
    if versions and _MULTI_RELEASE.search(files.read("META-INF/MANIFEST.MF") or b""):
        return sorted(versions, reverse=True)
    return []
