"""The classes that one module can see."""

from collections.abc import Callable, Sequence
from functools import cached_property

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
from nextcall_analysis.libraries.library import Library
from nextcall_analysis.semantics.classes import ClassInfo
from nextcall_analysis.semantics.type_scope import FileScope
from nextcall_analysis.types import INT, VOID, ArrayType, ClassType, TypeName, erased_name, package_of, simple_name

_MAX_NAME_PARTS = 100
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
    def __init__(
        self,
        sources: Library,
        jdk: Library,
        libraries: Sequence[Library],
        latest_jdk: Library,
        warn: Callable[[str], None],
    ) -> None:
        self.sources, self.jdk, self._libraries, self._latest_jdk = sources, jdk, libraries, latest_jdk
        self.warn = warn
        self.classes_being_linked = 0  # `extends B.Inner` needs B's supertypes, which may need another's.
        self.beyond_release: set[str] = set()  # Found only in the latest JDK: understood where written, never offered.
        self.local_classes: dict[str, ClassInfo] = {}  # Those of the member last walked.
        self._classes: dict[str, ClassInfo | None] = {ARRAY_CLASS.name: ClassInfo(self, ARRAY_CLASS)}
        self._canonical: dict[str, ClassInfo | None] = {}
        self._file_scopes: dict[FileHeader | None, FileScope] = {}

    def find(self, name: str) -> ClassInfo | None:
        """By binary name."""
        if name not in self._classes:
            found = (library.find(name) for library in self._providers(package_of(name)))
            declaration = next(filter(None, found), None)
            # A build's release may be older than some of its sources, as in a multi-release jar.
            if not declaration and name.startswith("java.") and (declaration := self._latest_jdk.find(name)):
                self.beyond_release.add(name)
            self._classes[name] = ClassInfo(self, declaration) if declaration else None
        return self._classes[name] or self.local_classes.get(name)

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
        return {*self.sources.packages(), *self.jdk.packages(), *self._libraries_by_package}

    def classes_in(self, package: str) -> list[str]:
        """The simple names of a package's top-level classes."""
        return sorted({name for library in self._providers(package) for name in library.packages().get(package, ())})

    def classes_starting_with(self, letters: str) -> list[str]:
        """Top-level classes, by the start of their simple names in any case."""
        start = letters.lower()
        names = self._names_by_initial.get(start[:1], ())
        return [f"{package}.{name}" if package else name for name, package in names if name.lower().startswith(start)]

    @cached_property
    def _names_by_initial(self) -> dict[str, list[tuple[str, str]]]:
        by_initial: dict[str, list[tuple[str, str]]] = {}
        for library in (self.sources, self.jdk, *self._libraries):
            for package, names in library.packages().items():
                for name in names:
                    by_initial.setdefault(name[:1].lower(), []).append((name, package))
        return by_initial

    @cached_property
    def written_subtypes(self) -> dict[str, list[str]]:
        """The workspace's classes, by the simple name of each supertype as they write it."""
        subtypes: dict[str, list[str]] = {}
        pending = [f"{p}.{name}" if p else name for p, names in self.sources.packages().items() for name in names]
        pending.sort()
        for name in pending:
            if declaration := self.sources.find(name):
                pending += [f"{name}${nested}" for nested in declaration.nested]
                for supertype in declaration.supertypes:
                    subtypes.setdefault(simple_name(erased_name(supertype)), []).append(name)
        return subtypes

    def source_of(self, name: str) -> bytes | None:
        provider = next((library for library in self._providers(package_of(name)) if library.find(name)), None)
        return provider.source_of(name) if provider else None

    def _providers(self, package: str) -> Sequence[Library]:
        if package.startswith("java."):  # Only the JDK may define these, so no jar need be opened.
            return (self.sources, self.jdk)
        return (self.sources, self.jdk, *self._libraries_by_package.get(package, ()))

    @cached_property
    def _libraries_by_package(self) -> dict[str, list[Library]]:
        by_package: dict[str, list[Library]] = {}
        for library in self._libraries:
            for package in library.packages():
                by_package.setdefault(package, []).append(library)
        return by_package
