"""A POM with its parents, properties and imported BOMs applied."""

import os
import re
from collections import ChainMap
from functools import cached_property
from pathlib import Path

from msgspec.structs import replace

from nextcall_analysis.project.drafts import Warn, locate
from nextcall_analysis.project.maven.pom import Activation, Dependency, Key, Pom, read_pom
from nextcall_analysis.project.maven.settings import MavenSettings, system_properties
from nextcall_analysis.project.repository import Repository
from nextcall_analysis.project.versions import in_range

MAX_VALUE_LENGTH = 4096
MAX_NESTING = 32  # Of parents, of imported BOMs, and of properties within properties.

_REFERENCE = re.compile(r"\$\{([^${}]*)}")


class Poms:
    """Finds POMs in the workspace and in the repository, and reads each one once."""

    def __init__(self, settings: MavenSettings, jdk: str | None, warn: Warn) -> None:
        self.repository = Repository(settings.repository)
        self.settings = settings
        self.jdk = jdk
        self.system = system_properties() | {"settings.localRepository": str(settings.repository)}
        self.warn = warn
        self.importing: list[EffectivePom] = []
        self.local: dict[Path, Pom] = {}
        self._activation = Activation(self.system | settings.properties, jdk)
        self._by_name: dict[str, list[Pom]] = {}  # The latest first: those are of the build being read.
        self._published: dict[tuple[str, str, str], Pom | None] = {}
        self._effective: dict[Path, EffectivePom] = {}

    def read_local(self, path: Path) -> Pom:
        if path not in self.local:
            activation = replace(self._activation, profiles=self.settings.profiles)
            pom = self.local[path] = read_pom(path, activation, self.warn)
            self._by_name.setdefault(pom.fields.get("artifactId", ""), []).insert(0, pom)
        return self.local[path]

    def effective(self, pom: Pom) -> "EffectivePom":
        if pom.path not in self._effective:
            self._effective[pom.path] = EffectivePom(self, self._lineage(pom))
        return self._effective[pom.path]

    def find(self, group: str, name: str, version: str) -> "EffectivePom | None":
        pom = self._find(group, name, version)
        return self.effective(pom) if pom else None

    def _find(self, group: str, name: str, version: str) -> Pom | None:
        """A module of the workspace comes first, unless another version of it is wanted and has been downloaded."""
        local = [pom for pom in self._by_name.get(name, ()) if _fits(pom.inherited("groupId"), group)]
        for pom in local:
            if _fits(pom.inherited("version"), version):
                return pom
        coordinates = group, name, version
        if coordinates not in self._published:
            path = self.repository.find(group, name, self.repository.pin(*coordinates), ".pom")
            self._published[coordinates] = read_pom(path, self._activation, self.warn) if path else None
        return self._published[coordinates] or next(iter(local), None)

    def _lineage(self, pom: Pom) -> list[Pom]:
        lineage = [pom]
        while (parent := self._parent(lineage[-1])) is not None:
            if any(parent is known for known in lineage) or len(lineage) > MAX_NESTING:
                self.warn(f"{parent.path} is its own ancestor, or more than {MAX_NESTING} parent POMs deep")
                break
            lineage.append(parent)
        return lineage

    def _parent(self, pom: Pom) -> Pom | None:
        if not pom.parent:
            return None
        group, name, version = pom.parent_coordinates
        if pom.path in self.local and (relative := pom.parent.get("relativePath", "..")):
            path = pom_file(locate(pom.path.parent, relative))
            if os.path.isfile(path):
                near = self.read_local(path)
                if _fits(near.fields.get("artifactId", ""), name) and _fits(near.inherited("version"), version):
                    return near
        return self._find(group, name, version)


def pom_file(path: Path) -> Path:
    return path / "pom.xml" if os.path.isdir(path) else path


def _fits(declared: str, wanted: str) -> bool:
    """What depends on a property, like `${revision}`, is taken to fit."""
    return declared == wanted or not wanted or "${" in declared + wanted or in_range(declared, wanted)


class EffectivePom:
    def __init__(self, poms: Poms, lineage: list[Pom]) -> None:
        self._poms = poms
        self.lineage = lineage  # The POM itself, then its parents.
        self.pom = pom = lineage[0]
        self.is_local = pom.path in poms.local
        self.packaging = pom.fields.get("packaging", "jar")
        model = {name: pom.inherited(name) for name in ("groupId", "version")}
        model |= {f"parent.{name}": value for name, value in pom.parent.items()}
        model |= {"artifactId": pom.fields.get("artifactId", ""), "basedir": str(pom.path.parent)}
        model["build.directory"] = str(pom.path.parent / "target")
        self._properties = ChainMap(
            {f"{prefix}.{name}": value for name, value in model.items() for prefix in ("project", "pom")},
            poms.settings.properties if self.is_local else {},
            *(ancestor.properties for ancestor in lineage),
            poms.system,
            model,
        )

    def expand(self, text: str) -> str:
        """Put properties in. One that is unknown, cyclic or past the limits stays as it is written."""
        for _ in range(MAX_NESTING):
            if "${" not in text or len(text) > MAX_VALUE_LENGTH:
                break
            expanded = _REFERENCE.sub(lambda name: self._properties.get(name[1], name[0])[:MAX_VALUE_LENGTH], text)
            if expanded == text or len(expanded) > MAX_VALUE_LENGTH:
                break
            text = expanded
        return text

    def managed(self, key: Key) -> Dependency | None:
        if entry := self.management.get(key):
            dependency, owner = entry
            return owner._expanded(dependency)
        return None

    @cached_property
    def dependencies(self) -> list[Dependency]:
        declared: dict[Key, Dependency] = {}
        for pom in self.lineage:
            own = {dependency.key: dependency for dependency in map(self._expanded, pom.dependencies)}
            declared |= {key: dependency for key, dependency in own.items() if key not in declared}
        return [self._with_defaults(dependency) for dependency in declared.values()]

    def relocated(self, dependency: Dependency) -> Dependency:
        moved = self.pom.relocation
        return dependency._replace(
            group=self.expand(moved.get("groupId", dependency.group)),
            name=self.expand(moved.get("artifactId", dependency.name)),
            version=self.expand(moved.get("version", dependency.version)),
        )

    @cached_property
    def imports(self) -> "dict[Dependency, EffectivePom | None]":
        """Each imported BOM, with its POM if that is here."""
        declared: dict[Key, Dependency] = {}
        for pom in self.lineage:
            for bom in (self._expanded(entry) for entry in pom.managed if entry.scope == "import"):
                declared.setdefault(bom.key, bom)
        return {bom: self._poms.find(bom.group, bom.name, bom.version) for bom in declared.values()}

    @cached_property
    def management(self) -> "dict[Key, tuple[Dependency, EffectivePom]]":
        """Each entry with the POM to expand it by. There are thousands and few are used, so that waits until then."""
        entries: dict[Key, tuple[Dependency, EffectivePom]] = {}
        importing = self._poms.importing
        importing.append(self)
        for bom in filter(None, reversed(self.imports.values())):
            if bom in importing or len(importing) > MAX_NESTING:
                self._poms.warn(f"{bom.pom.path} imports itself, or is more than {MAX_NESTING} imports deep")
            else:
                entries |= bom.management
        importing.pop()
        for pom in reversed(self.lineage):
            for entry in reversed(pom.managed):
                key = entry.key
                entries[self._expanded(entry).key if "${" in "".join(key) else key] = entry, self
        return entries

    def _expanded(self, dependency: Dependency) -> Dependency:
        exclusions = frozenset((self.expand(group), self.expand(name)) for group, name in dependency.exclusions)
        return Dependency._make([*map(self.expand, dependency[:-1]), exclusions])

    def _with_defaults(self, dependency: Dependency) -> Dependency:
        if (managed := self.managed(dependency.key)) is None:
            return dependency
        return dependency._replace(
            version=dependency.version or managed.version,
            scope=dependency.scope or managed.scope,
            system_path=dependency.system_path or managed.system_path,
            exclusions=dependency.exclusions or managed.exclusions,
        )
