"""The declarations of a project's sources, and the type index of each of its modules."""

from collections.abc import Callable, Collection, Iterable, Mapping
from functools import cache, cached_property
from pathlib import Path

import msgspec
import xxhash

from nextcall_analysis.declarations import CONSTRUCTOR, ClassDeclaration, MemberReference
from nextcall_analysis.libraries.jdk import open_jdk
from nextcall_analysis.libraries.library import Library
from nextcall_analysis.libraries.opening import open_library
from nextcall_analysis.project.model import Module, Project
from nextcall_analysis.semantics.index import TypeIndex
from nextcall_analysis.syntax.source_file import SourceFile, read_declarations
from nextcall_analysis.text import SourceRefused, read_source
from nextcall_analysis.types import simple_name


class Workspace:
    def __init__(self, project: Project, warn: Callable[[str], None]) -> None:
        self.project, self.warn = project, warn
        self.files: dict[Path, SourceFile] = {}
        self._declared: dict[str, dict[Path, ClassDeclaration]] = {}
        self._indexes: dict[tuple[str, Path | None], TypeIndex] = {}
        self._digests: dict[str, int] | None = None
        self._module_of = cache(project.module_of)
        self._library = cache(lambda path, release: open_library(path, warn, release))
        self._jdk = cache(lambda release: open_jdk(project.java_home, release, warn))
        self._latest_jdk, self._warn_once = open_jdk(None, None, warn), cache(warn)
        self._classpath_digest = cache(self._digest_classpath)

    def load(self, paths: Iterable[Path]) -> None:
        for path in paths:
            try:
                self.set_file(path, read_declarations(read_source(path), path.stem))
            except (OSError, SourceRefused) as fault:
                self.warn(f"Skipped {path}: {fault}")

    def set_file(self, path: Path, source: SourceFile) -> None:
        if path not in self.files or self.files[path].classes != source.classes:
            self.remove_file(path)
            for declaration in source.classes:
                self._declared.setdefault(declaration.name, {})[path] = declaration
        self.files[path] = source

    def remove_file(self, path: Path) -> None:
        self._indexes.clear()
        self._digests = None
        if source := self.files.pop(path, None):
            for name in {declaration.name for declaration in source.classes}:
                del self._declared[name][path]
                if not self._declared[name]:
                    del self._declared[name]

    def index_for(self, path: Path) -> TypeIndex:
        module = self._module_of(path)
        sources = self._index(module, None).sources
        assert isinstance(sources, _Sources)
        # Folders of samples or flavours repeat class names with no build to tell them apart.
        root = self._source_root(path)
        return self._index(module, root if root in sources.contested_roots else None)

    def _index(self, module: Module, near: Path | None) -> TypeIndex:
        if (module.name, near) not in self._indexes:
            libraries = [self._library(path, module.release) for path in module.libraries]
            sources = _Sources(self, module, near)
            jdk = self._jdk(module.release)
            self._indexes[module.name, near] = TypeIndex(sources, jdk, libraries, self._latest_jdk, self._warn_once)
        return self._indexes[module.name, near]

    def _source_root(self, path: Path) -> Path:
        classes = self.files[path].classes if path in self.files else ()
        depth = classes[0].name.count(".") if classes else 0
        return path.parents[min(depth, len(path.parents) - 1)]

    def fingerprint(self, path: Path) -> bytes:
        """Changes with the libraries, and with the declarations of the classes that the file names."""
        if self._digests is None:
            self._digests = {}
            for name, declarations in self._declared.items():
                simple = simple_name(name)
                for declaration in declarations.values():
                    digest = xxhash.xxh64_intdigest(msgspec.msgpack.encode(declaration))
                    self._digests[simple] = self._digests.get(simple, 0) + digest
        mentions = self.files[path].mentions if path in self.files else ()
        total = sum(self._digests.get(word, 0) for word in mentions)
        return xxhash.xxh128_digest(f"{total} {self._classpath_digest(self._module_of(path))}".encode())

    def _digest_classpath(self, module: Module) -> str:
        stamps = [path.stat().st_mtime_ns if path.exists() else 0 for path in module.libraries]
        return xxhash.xxh128_hexdigest(repr((module, stamps, self.project.java_home)).encode(errors="replace"))

    def documentation(self, path: Path, reference: MemberReference) -> str | None:
        from nextcall_analysis.javadoc import documentation  # Its libraries are slow to import.

        index = self.index_for(path)
        info = index.find(reference.class_name)
        is_method = reference.parameters is not None and reference.member != CONSTRUCTOR
        ancestors = info.ancestors.values() if info and is_method else ()
        # A method without a comment inherits that of the one it overrides.
        overridden = [above.name for above, _ in ancestors if reference.member in above.declared_methods]
        for name in overridden or [reference.class_name]:
            source = index.source_of(name)
            if found := source and documentation(source, msgspec.structs.replace(reference, class_name=name)):
                return found
        return None


class _Sources(Library):
    """The workspace's classes as one module sees them: its own first, and of those the nearest."""

    def __init__(self, workspace: Workspace, module: Module, near: Path | None) -> None:
        self._workspace, self._near = workspace, near
        self._rank = {name: rank for rank, name in enumerate((module.name, *module.depends_on))}

    def _files_of(self, name: str) -> list[Path]:
        module_of = self._workspace._module_of
        files = [path for path in self._workspace._declared.get(name, ()) if module_of(path).name in self._rank]
        if len(files) > 1:
            near = {self._near, *self._near.parents} if self._near else set()
            files.sort(key=lambda p: (self._rank[module_of(p).name], -len(near.intersection(p.parents)), p))
        return files

    def find(self, name: str) -> ClassDeclaration | None:
        files = self._files_of(name)
        return self._workspace._declared[name][files[0]] if files else None

    def source_of(self, name: str) -> bytes | None:
        try:
            return next(map(read_source, self._files_of(name)), None)
        except (OSError, SourceRefused):
            return None

    def packages(self) -> Mapping[str, Collection[str]]:
        return self._packages

    @cached_property
    def _packages(self) -> dict[str, list[str]]:
        packages: dict[str, list[str]] = {}
        for name in self._workspace._declared:
            if (declaration := self.find(name)) and not declaration.outer:
                package, _, simple = name.rpartition(".")
                packages.setdefault(package, []).append(simple)
        return packages

    @cached_property
    def contested_roots(self) -> set[Path]:
        repeated = [name for name, files in self._workspace._declared.items() if len(files) > 1]
        contested = [files for files in map(self._files_of, repeated) if len(files) > 1]
        return {self._workspace._source_root(path) for files in contested for path in files}
