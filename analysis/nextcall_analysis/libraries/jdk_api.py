"""The API of an installed JDK, in each of the forms that JDKs 8 to 25 keep it."""

import re
import string
from collections.abc import Callable, Collection, Mapping
from pathlib import Path

from nextcall_analysis.declarations import ClassDeclaration
from nextcall_analysis.libraries.archive import Archive
from nextcall_analysis.libraries.class_reader import read_exports
from nextcall_analysis.libraries.combined import CombinedLibrary
from nextcall_analysis.libraries.compiled import CompiledLibrary
from nextcall_analysis.libraries.faults import READ_ERRORS, Faults, LibraryError
from nextcall_analysis.libraries.library import Library

_RELEASE_CODES = string.digits + string.ascii_uppercase  # ct.sym spells 17 as H.
_JAVA_VERSION = re.compile(rb'JAVA_VERSION\s*=\s*"?(?:1\.)?(\d{1,3})')
_INTERNAL_IN_JAVA_8 = re.compile(r"sun\.(?!misc$|reflect$)|.*\.internal(\.|$)")


def read_api(java_home: Path, release: int | None, faults: Faults) -> Library:
    """Raises OSError or LibraryError where there is no API to read."""
    for folder in (java_home / "jre/lib", java_home / "lib"):
        if (folder / "rt.jar").is_file():
            return _runtime_jars_api(folder, faults)
    if not (java_home / "release").is_file():
        raise LibraryError("there is no JDK there")
    own = own_release(java_home)
    if release is not None and release < own and (older := _release_api(java_home, release, faults)):
        return older
    # ct.sym lacks the JDK's own release up to 21, and some later builds have no jmods.
    api = _jmods_api(java_home, faults) or _release_api(java_home, own, faults)
    if api is None:
        raise LibraryError("it has neither the jmods nor the ct.sym of a full JDK")
    return api


def own_release(java_home: Path) -> int:
    match = _JAVA_VERSION.search((java_home / "release").read_bytes())
    if match is None:
        raise LibraryError("its release file names no JAVA_VERSION")
    return int(match[1])


class _Exported:
    """Lists only exported packages. The others can still be found, since an exported class may extend theirs."""

    def __init__(self, library: Library, is_exported: Callable[[str], bool]) -> None:
        self._library = library
        self._packages = {name: classes for name, classes in library.packages().items() if is_exported(name)}

    def packages(self) -> Mapping[str, Collection[str]]:
        return self._packages

    def find(self, name: str) -> ClassDeclaration | None:
        return self._library.find(name)

    def source_of(self, name: str) -> bytes | None:
        return None


def _runtime_jars_api(folder: Path, faults: Faults) -> Library:
    Archive(folder / "rt.jar").names()  # Without this one the rest is of no use.
    jars = [*sorted(folder.glob("*.jar")), *sorted(folder.glob("ext/*.jar"))]
    classes = CombinedLibrary(lambda: [CompiledLibrary(Archive(jar), faults) for jar in jars])
    return _Exported(classes, lambda package: not _INTERNAL_IN_JAVA_8.match(package))


def _jmods_api(java_home: Path, faults: Faults) -> Library | None:
    base = java_home / "jmods/java.base.jmod"
    if not base.is_file():
        return None
    modules = []
    for path in sorted(base.parent.glob("*.jmod"), key=lambda path: path == base):  # Last, it stays in the cache.
        jmod = Archive(path)
        try:
            exports = read_exports(jmod.read("classes/module-info.class") or b"")
        except READ_ERRORS as error:
            if path == base:
                raise
            faults.report(error, f"jmods/{path.name}")
            continue
        if exports:
            modules.append(_Exported(CompiledLibrary(jmod, faults, "classes/"), exports.__contains__))
    return CombinedLibrary(lambda: modules[::-1])


def _release_api(java_home: Path, release: int, faults: Faults) -> Library | None:
    path = java_home / "lib/ct.sym"
    if not path.is_file() or not 0 <= release < len(_RELEASE_CODES):
        return None
    files = _ReleaseFiles(Archive(path), _RELEASE_CODES[release])
    if "java/lang/Object.class" not in files.names():
        return None
    exports = files.exports()
    return _Exported(CompiledLibrary(files, faults), lambda package: not exports or package in exports)


class _ReleaseFiles:
    """One release in ct.sym, as if it were a jar.

    An entry is `<releases>/<module>/java/lang/String.sig`. JDKs 9 to 11 leave the module out, and keep
    module descriptors under `<releases>-modules/`.
    """

    def __init__(self, archive: Archive, code: str) -> None:
        self._archive = archive
        self._entries: dict[str, str] = {}
        self._modules: list[str] = []
        for entry in archive.names():
            releases, _, path = entry.partition("/")
            if code not in releases or not path.endswith(".sig"):
                continue
            if path.endswith("module-info.sig"):
                self._modules.append(entry)
                continue
            first, _, rest = path.partition("/")
            self._entries[(rest if "." in first else path).removesuffix("sig") + "class"] = entry

    def names(self) -> Collection[str]:
        return self._entries.keys()

    def read(self, name: str) -> bytes | None:
        return self._archive.read(self._entries[name]) if name in self._entries else None

    def exports(self) -> set[str]:
        """Empty for a release before modules."""
        return {package for entry in self._modules for package in read_exports(self._archive.read(entry) or b"")}
