"""The classes that a workspace's files declare. A change costs only as much as the file that changed."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from pathlib import Path

import xxhash

from nextcall_analysis.declarations import PackedClass
from nextcall_analysis.project.model import Module
from nextcall_analysis.types import qualified, simple_name


class DeclaredClasses:
    def __init__(self) -> None:
        self.by_name: dict[str, dict[Path, PackedClass]] = {}
        self.repeated: set[str] = set()  # Declared in more than one file.
        self.digests = Counter[str]()  # By simple name, the sum of the declarations' hashes.
        # These only grow, so whoever reads a name from one looks it up again.
        self.by_package = defaultdict[str, set[str]](set)
        self.by_initial = defaultdict[str, set[tuple[str, str]]](set)
        self.by_supertype = defaultdict[str, set[str]](set)

    def add(self, path: Path, packed: PackedClass) -> None:
        files = self.by_name.setdefault(packed.name, {})
        files[path] = packed
        if len(files) > 1:
            self.repeated.add(packed.name)
        self.digests[simple_name(packed.name)] += xxhash.xxh64_intdigest(packed.encoded)
        if not packed.is_member:
            package, _, simple = packed.name.rpartition(".")
            self.by_package[package].add(simple)
            self.by_initial[simple[:1].lower()].add((package, simple))
        for supertype in packed.supertypes:
            self.by_supertype[supertype].add(packed.name)

    def remove(self, path: Path, name: str) -> None:
        files = self.by_name[name]
        self.digests[simple_name(name)] -= xxhash.xxh64_intdigest(files.pop(path).encoded)
        if len(files) < 2:
            self.repeated.discard(name)
        if not files:
            del self.by_name[name]


class Sources:
    """The workspace's classes as one module sees them: its own first, and of those the nearest."""

    def __init__(
        self, declared: DeclaredClasses, module: Module, module_of: Callable[[Path], Module], near: Path | None = None
    ) -> None:
        self._declared, self._module_of = declared, module_of
        self._near = {near, *near.parents} if near else set()
        self._rank = {name: rank for rank, name in enumerate((module.name, *module.depends_on))}

    def files_of(self, name: str) -> list[Path]:
        """Those that declare the class, the one that counts first."""
        files = [path for path in self._declared.by_name.get(name, ()) if self._module_of(path).name in self._rank]
        if len(files) > 1:
            files.sort(key=lambda p: (self._rank[self._module_of(p).name], -len(self._near.intersection(p.parents)), p))
        return files

    def find(self, name: str) -> PackedClass | None:
        files = self.files_of(name)
        return self._declared.by_name[name][files[0]] if files else None

    def package_names(self) -> list[str]:
        return [package for package in self._declared.by_package if self.classes_in(package)]

    def classes_in(self, package: str) -> list[str]:
        return [name for name in self._declared.by_package.get(package, ()) if self.files_of(qualified(package, name))]

    def with_initial(self, initial: str) -> Iterable[tuple[str, str]]:
        """Packages and simple names. Some may be gone, or out of this module's sight."""
        return self._declared.by_initial.get(initial, ())

    def written_subtypes(self, supertype: str) -> list[str]:
        """Classes that may name a supertype of this simple name, the top-level ones first."""
        return sorted(self._declared.by_supertype.get(supertype, ()), key=lambda name: (name.count("$"), name))
