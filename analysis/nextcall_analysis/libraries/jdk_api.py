"""The API of an installed JDK, in each of the forms that JDKs 8 to 25 keep it."""

import re
import string
from collections.abc import Callable, Collection, Mapping
from pathlib import Path

from nextcall_analysis.declarations import ClassDeclaration
from nextcall_analysis.libraries.archive import Archive
from nextcall_analysis.libraries.class_file import ClassFile
from nextcall_analysis.libraries.class_reader import read_exports
from nextcall_analysis.libraries.combined import CombinedLibrary
from nextcall_analysis.libraries.compiled import CompiledLibrary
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
    base = java_home / "jmods/java.base.jmod"
    symbols = java_home / "lib/ct.sym"
    if base.is_file():
        own = ClassFile(_module_info(Archive(base))).release
    elif symbols.is_file():
        codes = "".join({entry.partition("/")[0] for entry in Archive(symbols).names()})
        own = max(map(_RELEASE_CODES.find, codes), default=0)
    else:
        raise LibraryError("it is only a JRE" if (java_home / "lib/modules").is_file() else "there is no JDK there")
    if release is not None and release < own and (older := _release_api(symbols, release, faults)):
        return older
    api = _jmods_api(base, faults) if base.is_file() else _release_api(symbols, own, faults)
    if api is None:
        raise LibraryError("its jmods are not installed")
    return api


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


def _jmods_api(base: Path, faults: Faults) -> Library:
    modules = []
    for path in [base, *sorted(set(base.parent.glob("*.jmod")) - {base})]:
        jmod = Archive(path)
        try:
            exports = read_exports(_module_info(jmod))
        except READ_ERRORS as error:
            faults.report(error, f"jmods/{path.name}")
            continue
        if exports:
            modules.append(_Exported(CompiledLibrary(jmod, faults, "classes/"), exports.__contains__))
    return CombinedLibrary(lambda: modules)


def _module_info(jmod: Archive) -> bytes:
    return jmod.read("classes/module-info.class") or b""


def _release_api(symbols: Path, release: int, faults: Faults) -> Library | None:
    if not symbols.is_file() or not 0 <= release < len(_RELEASE_CODES):
        return None
    files = _ReleaseFiles(Archive(symbols), _RELEASE_CODES[release])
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
