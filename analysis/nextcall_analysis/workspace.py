"""The declarations of a project's sources, and the type index of each of its modules."""

import gc
from collections.abc import Callable, Iterable
from functools import cache
from pathlib import Path

import msgspec
import xxhash

from nextcall_analysis.declarations import CONSTRUCTOR, MemberReference
from nextcall_analysis.libraries.jdk import open_jdk
from nextcall_analysis.libraries.opening import open_library
from nextcall_analysis.project.model import Module, Project
from nextcall_analysis.semantics.classpath import Classpath
from nextcall_analysis.semantics.index import TypeIndex
from nextcall_analysis.semantics.keeping import Kept
from nextcall_analysis.semantics.sources import DeclaredClasses, Sources
from nextcall_analysis.syntax.source_file import SourceFile, read_declarations
from nextcall_analysis.text import SourceRefused, read_source

MAX_INDEX_BYTES = 20 << 20


class Workspace:
    def __init__(self, project: Project, warn: Callable[[str], None]) -> None:
        self.project, self.warn = project, warn
        self.files: dict[Path, SourceFile] = {}
        self._declared = DeclaredClasses()
        self._changed: set[str] = set()  # Classes whose change the indexes have yet to hear of.
        self._indexes: dict[tuple[str, Path | None], TypeIndex] = {}
        self._groups = Kept()
        self._contested_roots: dict[str, set[Path]] = {}  # By module.
        self._module_of = cache(project.module_of)
        self._library = cache(lambda path, release: open_library(path, warn, release))
        self._jdk = cache(lambda release: open_jdk(project.java_home, release, warn))
        self._classpaths: dict[str, Classpath] = {}
        self._classpath_digests: dict[str, str] = {}
        self._latest_jdk, self._warn_once = open_jdk(None, None, warn), cache(warn)

    def load(self, paths: Iterable[Path]) -> None:
        for path in paths:
            try:
                self.set_file(path, read_declarations(read_source(path), path.stem))
            except (OSError, SourceRefused) as fault:
                self.warn(f"Skipped {path}: {fault}")

    def set_file(self, path: Path, source: SourceFile | None) -> None:
        """None removes it."""
        before = self.files.pop(path, None)
        if source:
            self.files[path] = source
        old, new = ({packed.name: packed for packed in file.packed} if file else {} for file in (before, source))
        if old == new:
            return
        for name in old:
            self._declared.remove(path, name)
        for packed in new.values():
            self._declared.add(path, packed)
        self._changed.update(old, new)
        if any(len(self._declared.by_name.get(name, ())) > (name in new) for name in old.keys() ^ new.keys()):
            self._contested_roots.clear()

    def index_for(self, path: Path) -> TypeIndex:
        if self._changed:
            for index in self._indexes.values():
                index.forget_sources(self._changed)
            self._changed = set()
        module = self._module_of(path)
        near = self._root_if_contested(path, module)
        if (module.name, near) not in self._indexes:
            sources = Sources(self._declared, module, self._module_of, near)
            self._indexes[module.name, near] = TypeIndex(
                sources, self.classpath_for(path), self._groups, self._warn_once
            )
        return self._indexes[module.name, near]

    def trim(self, slack: int = 1) -> None:
        """Start the indexes afresh if they have grown large, so that memory does not grow with use.

        That takes a tenth of a second or more, so a caller whom someone may be waiting for gives it `slack`.
        """
        if sum(index.weight for index in self._indexes.values()) > slack * MAX_INDEX_BYTES:
            self._indexes, self._groups = {}, Kept()
            gc.collect()  # They are all cycles.

    def classpath_for(self, path: Path) -> Classpath:
        module = self._module_of(path)
        if module.name not in self._classpaths:
            libraries = [self._library(library, module.release) for library in module.libraries]
            self._classpaths[module.name] = Classpath(self._jdk(module.release), libraries, self._latest_jdk)
        return self._classpaths[module.name]

    def _root_if_contested(self, path: Path, module: Module) -> Path | None:
        """Folders of samples or flavours repeat class names, with no build to tell them apart."""
        if module.name not in self._contested_roots:
            visible = map(Sources(self._declared, module, self._module_of).files_of, self._declared.repeated)
            rivals = {file for files in visible if len(files) > 1 for file in files}
            self._contested_roots[module.name] = set(map(self._source_root, rivals))
        contested = self._contested_roots[module.name]
        return root if contested and (root := self._source_root(path)) in contested else None

    def _source_root(self, path: Path) -> Path:
        classes = self.files[path].packed if path in self.files else ()
        depth = classes[0].name.count(".") if classes else 0
        return path.parents[min(depth, len(path.parents) - 1)]

    def fingerprint(self, path: Path) -> bytes:
        """Changes with the libraries, and with the declarations of the classes that the file names."""
        mentions = self.files[path].mentions.split() if path in self.files else ()
        total = sum(filter(None, map(self._declared.digests.get, mentions)))
        return xxhash.xxh128_digest(f"{total} {self._classpath_digest(self._module_of(path))}".encode())

    def _classpath_digest(self, module: Module) -> str:
        if module.name not in self._classpath_digests:
            stamps = [path.stat().st_mtime_ns if path.exists() else 0 for path in module.libraries]
            described = repr((module, stamps, self.project.java_home))
            self._classpath_digests[module.name] = xxhash.xxh128_hexdigest(described.encode(errors="replace"))
        return self._classpath_digests[module.name]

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
