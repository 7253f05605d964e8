"""The API of an installed JDK, in each of the forms that JDKs 8 to 25 keep it."""

import re
import string
from pathlib import Path

from nextcall_analysis.libraries.archive import Archive
from nextcall_analysis.libraries.class_reader import read_module
from nextcall_analysis.libraries.compiled import ClassFolder, CompiledLibrary, class_folders
from nextcall_analysis.libraries.faults import READ_ERRORS, Faults, LibraryError
from nextcall_analysis.libraries.library import Library

_RELEASE_CODES = string.digits + string.ascii_uppercase  # ct.sym spells 17 as H.
_INTERNAL_IN_JAVA_8 = re.compile(r"sun\.(?!misc$|reflect$)|.*\.internal(\.|$)")


def read_api(java_home: Path, release: int | None, faults: Faults) -> Library:
    """Raises OSError or LibraryError where there is no API to read."""
    for folder in (java_home / "jre/lib", java_home / "lib"):
        if (folder / "rt.jar").is_file():
            return _runtime_jars_api(folder, faults)
    # ct.sym lacks the JDK's own release up to 21, and some later builds have no jmods.
    base_path, symbols_path = java_home / "jmods/java.base.jmod", java_home / "lib/ct.sym"
    base = Archive(base_path) if base_path.is_file() else None
    symbols = Archive(symbols_path) if symbols_path.is_file() else None
    if base:
        own, _ = _module_of(base)
    elif symbols:
        codes = "".join({folder.partition("/")[0] for folder in symbols.listing().folders("")})
        own = max(map(_RELEASE_CODES.find, codes), default=0)
    else:
        raise LibraryError("it is only a JRE" if (java_home / "lib/modules").is_file() else "there is no JDK there")
    if release is not None and release < own and (older := _release_api(symbols, release, faults)):
        return older
    api = _jmods_api(base_path, base, faults) if base else _release_api(symbols, own, faults)
    if api is None:
        raise LibraryError("its jmods are not installed")
    return api


def _runtime_jars_api(folder: Path, faults: Faults) -> Library:
    Archive(folder / "rt.jar").listing()  # Without this one the rest is of no use.
    jars = [*sorted(folder.glob("*.jar")), *sorted(folder.glob("ext/*.jar"))]
    folders = [found for jar in jars for found in class_folders(Archive(jar), faults)]
    return CompiledLibrary(folders, faults, lambda package: not _INTERNAL_IN_JAVA_8.match(package))


def _jmods_api(base_path: Path, base: Archive, faults: Faults) -> Library:
    folders: list[ClassFolder] = []
    exported: set[str] = set()
    for path in sorted(base_path.parent.glob("*.jmod")):
        jmod = base if path == base_path else Archive(path)
        try:
            _, exports = _module_of(jmod)
        except READ_ERRORS as error:
            faults.report(error, f"jmods/{path.name}")
            continue
        if exports:
            exported |= exports
            folders += class_folders(jmod, faults, "classes/")
    return CompiledLibrary(folders, faults, exported.__contains__)


def _module_of(jmod: Archive) -> tuple[int, set[str]]:
    return read_module(jmod.read("classes/module-info.class") or b"")


def _release_api(symbols: Archive | None, release: int, faults: Faults) -> Library | None:
    """One release in ct.sym.

    An entry is `<releases>/<module>/java/lang/String.sig`. JDKs 9 to 11 leave the module out, and keep
    module descriptors under `<releases>-modules/`.
    """
    if symbols is None or not 0 <= release < len(_RELEASE_CODES):
        return None
    listing = symbols.listing()
    folders = []
    exported: set[str] = set()  # It stays empty for a release before modules.
    for folder in listing.folders(".sig"):
        releases, *parts, _ = folder.split("/") if folder else ("", "")
        if _RELEASE_CODES[release] not in releases:
            continue
        if listing.position(folder, "module-info.sig") is not None:
            exported |= read_module(symbols.read(f"{folder}module-info.sig") or b"")[1]
        elif parts:
            package = ".".join(parts[1:] if "." in parts[0] else parts)
            folders.append(ClassFolder(package, symbols, listing, folder, ".sig"))
    if not any(folder.package == "java.lang" for folder in folders):
        return None
    return CompiledLibrary(folders, faults, lambda package: not exported or package in exported)
