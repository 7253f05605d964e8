"""The classes that one module can see."""

from collections.abc import Callable, Sequence, Set
from contextlib import suppress
from itertools import chain

from nextcall_analysis.declarations import (
    CONSTRUCTOR,
    FINAL,
    PUBLIC,
    ClassDeclaration,
    FieldDeclaration,
    FileHeader,
    MethodDeclaration,
    TypeParameter,
)
from nextcall_analysis.semantics.classes import ClassInfo
from nextcall_analysis.semantics.classpath import Classpath
from nextcall_analysis.semantics.keeping import Kept
from nextcall_analysis.semantics.sources import Sources
from nextcall_analysis.semantics.type_scope import FileScope
from nextcall_analysis.text import SourceRefused, read_source
from nextcall_analysis.types import INT, VOID, ArrayType, ClassType, TypeName, package_of

_MAX_NAME_PARTS = 100
_CLASS_BYTES, _MEMBER_BYTES, _NAME_BYTES = 8000, 700, 200
# Gives arrays their members (JLS 10.7).
ARRAY_CLASS = ClassDeclaration(
    "[]",
    PUBLIC | FINAL,
    (ClassType("java.lang.Cloneable"), ClassType("java.io.Serializable")),
    (TypeParameter("T"),),
    (FieldDeclaration("length", PUBLIC | FINAL, INT),),
    (
        MethodDeclaration("clone", PUBLIC, ArrayType(TypeName("T"))),
        MethodDeclaration(CONSTRUCTOR, PUBLIC, VOID, (INT,), ("length",)),
    ),
)


class TypeIndex:
    def __init__(self, sources: Sources, classpath: Classpath, groups: Kept, warn: Callable[[str], None]) -> None:
        self.sources, self.classpath, self.warn = sources, classpath, warn
        self.classes_being_linked = 0  # `extends B.Inner` needs B's supertypes, which may need another's.
        self.beyond_release: set[str] = set()  # Found only in the latest JDK: understood where written, never offered.
        self.local_classes: dict[str, ClassInfo] = {}  # Those of the member last walked.
        self.groups = groups
        self.version = 0  # Rises whenever a source's declarations change.
        self.weight = 0  # Roughly, the bytes that have gone into it.
        self._classes = {ARRAY_CLASS.name: ClassInfo(self, ARRAY_CLASS)}
        self._from_sources: set[str] = set()
        self._missing: set[str] = set()
        self._canonical: dict[str, ClassInfo | None] = {}
        self._file_scopes: dict[FileHeader | None, FileScope] = {}

    def find(self, name: str) -> ClassInfo | None:
        """By binary name."""
        if name not in self._classes and name not in self._missing:
            if declaration := self._declaration_of(name):
                self._classes[name] = ClassInfo(self, declaration)
                self.weight += _CLASS_BYTES + _MEMBER_BYTES * (len(declaration.methods) + len(declaration.fields))
            else:
                self._missing.add(name)
                self.weight += _NAME_BYTES
        return self._classes.get(name) or self.local_classes.get(name)

    def _declaration_of(self, name: str) -> ClassDeclaration | None:
        if packed := self.sources.find(name):
            self._from_sources.add(name)
            return packed.unpacked()
        for library in self.classpath.providers(package_of(name)):
            if declaration := library.find(name):
                return declaration
        # A build's release may be older than some of its sources, as in a multi-release jar.
        if name.startswith("java.") and (declaration := self.classpath.latest_jdk.find(name)):
            self.beyond_release.add(name)
            return declaration
        return None

    def forget_sources(self, changed: Set[str]) -> None:
        """These classes came, changed or went. A library's classes stay linked, unless they rest on the sources."""
        gone = self._from_sources | changed
        for name, info in self._classes.items():
            if name not in gone and info.may_rest_on(gone):
                self._classes = {ARRAY_CLASS.name: ClassInfo(self, ARRAY_CLASS)}
                break
        self._classes = {name: info for name, info in self._classes.items() if name not in gone}
        self.groups.drop(lambda info: info.index is self and self._classes.get(info.name) is not info)
        self.version += 1
        self._canonical, self._file_scopes = {}, {}
        self._from_sources, self._missing = set(), set()

    def find_canonical(self, name: str) -> ClassInfo | None:
        """By the name that an import would use."""
        if name not in self._canonical:
            container, _, simple = name.rpartition(".")
            outer = (
                None if self.find(name) or not 0 < name.count(".") < _MAX_NAME_PARTS else self.find_canonical(container)
            )
            self._canonical[name] = outer.member_class(simple) if outer else self.find(name)
        return self._canonical[name]

    @staticmethod
    def find_nested(info: ClassInfo | None, names: Sequence[str]) -> ClassInfo | None:
        for name in names:
            info = info and info.member_class(name)
        return info

    def file_scope(self, header: FileHeader | None) -> FileScope:
        if header not in self._file_scopes:
            self._file_scopes[header] = FileScope(self, header or FileHeader())
        return self._file_scopes[header]

    def package_names(self) -> set[str]:
        return {*self.sources.package_names(), *self.classpath.package_names()}

    def classes_in(self, package: str) -> list[str]:
        """The simple names of a package's top-level classes."""
        listed = (library.packages().get(package, ()) for library in self.classpath.providers(package))
        return sorted(set(self.sources.classes_in(package)).union(*listed))

    def classes_starting_with(self, letters: str) -> list[tuple[str, str]]:
        """Packages and simple names, in any case. `find` has the last word on whether each is there."""
        start = letters.lower()
        classes = chain(self.sources.with_initial(start[:1]), self.classpath.with_initial(start[:1]))
        return [found for found in classes if found[1].lower().startswith(start)]

    def source_of(self, name: str) -> bytes | None:
        for path in self.sources.files_of(name)[:1]:
            with suppress(OSError, SourceRefused):
                return read_source(path)
        provider = next((library for library in self.classpath.providers(package_of(name)) if library.find(name)), None)
        return provider.source_of(name) if provider else None
