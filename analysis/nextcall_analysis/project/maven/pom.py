"""What one POM file says, before inheritance and interpolation."""

import os
import sys
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from msgspec import Struct

from nextcall_analysis.project.drafts import Warn, locate
from nextcall_analysis.project.files import read_xml
from nextcall_analysis.project.versions import in_range, is_range

if TYPE_CHECKING:
    from lxml.etree import _Element

_OS_FAMILIES = {"win32": ("windows", "dos"), "darwin": ("mac", "unix", "mac os x")}.get(sys.platform, ("unix", "linux"))

Key = tuple[str, str, str, str]  # Group, name, type and classifier: what may be on a classpath only once.


class Dependency(NamedTuple):
    group: str
    name: str
    type: str = "jar"
    classifier: str = ""
    version: str = ""
    scope: str = ""
    optional: str = ""
    system_path: str = ""
    exclusions: frozenset[tuple[str, str]] = frozenset()

    @property
    def key(self) -> Key:
        if self.type == "test-jar":
            return self.group, self.name, "jar", self.classifier or "tests"
        return self.group, self.name, self.type, self.classifier


class Activation(Struct, frozen=True):
    """What decides which profiles are on."""

    properties: Mapping[str, str]
    jdk: str | None  # None reads POMs as Gradle does, which takes no notice of the machine.
    profiles: Collection[str] = ()


class Pom(Struct):
    path: Path
    fields: dict[str, str]  # The simple elements: groupId, version, packaging...
    parent: dict[str, str]
    relocation: dict[str, str]
    properties: dict[str, str] = {}
    dependencies: list[Dependency] = []
    managed: list[Dependency] = []
    modules: list[str] = []
    source_folders: list[str] = []
    releases: list[str] = []  # Each that the compiler plugin is given.

    @property
    def parent_coordinates(self) -> tuple[str, str, str]:
        return self.parent.get("groupId", ""), self.parent.get("artifactId", ""), self.parent.get("version", "")

    def inherited(self, name: str) -> str:
        return self.fields.get(name) or self.parent.get(name, "")


def read_pom(path: Path, activation: Activation, warn: Warn) -> Pom:
    root = read_xml(path, warn)
    parent, relocation = root.find("{*}parent"), root.find("{*}distributionManagement/{*}relocation")
    pom = Pom(path, _fields(root), _fields(parent), _fields(relocation))
    for section in (root, *_active_profiles(root, activation, path.parent)):
        pom.properties |= _fields(section.find("{*}properties"))
        pom.dependencies += map(_dependency, section.iterfind("{*}dependencies/*"))
        # Of two entries the first counts, and a profile's overrides the project's.
        pom.managed[:0] = map(_dependency, section.iterfind("{*}dependencyManagement/{*}dependencies/*"))
        pom.modules += _texts(section, "{*}modules/*", "{*}subprojects/*")
        if (build := section.find("{*}build")) is not None:
            pom.source_folders += _texts(build, "{*}sourceDirectory", "{*}testSourceDirectory")
            for plugin in build.iter("{*}plugin"):
                name = plugin.findtext("{*}artifactId", "").strip()
                if name == "maven-compiler-plugin":
                    pom.releases += _texts(plugin, ".//{*}release", ".//{*}testRelease", ".//{*}source")
                elif name == "build-helper-maven-plugin":
                    pom.source_folders += _texts(plugin, ".//{*}sources/*")
    return pom


def _fields(element: "_Element | None") -> dict[str, str]:
    children = () if element is None else element.iterchildren("*")
    return {str(child.tag).rpartition("}")[2]: (child.text or "").strip() for child in children}


def _texts(element: "_Element", *paths: str) -> list[str]:
    return [text for path in paths for found in element.iterfind(path) if (text := (found.text or "").strip())]


def _dependency(element: "_Element") -> Dependency:
    fields = _fields(element)
    exclusions = map(_fields, element.iterfind("{*}exclusions/*")) if "exclusions" in fields else ()
    return Dependency(
        fields.get("groupId", ""),
        fields.get("artifactId", ""),
        fields.get("type") or "jar",
        fields.get("classifier", ""),
        fields.get("version", ""),
        fields.get("scope", ""),
        fields.get("optional", ""),
        fields.get("systemPath", ""),
        frozenset((entry.get("groupId", ""), entry.get("artifactId", "")) for entry in exclusions),
    )


def _active_profiles(root: "_Element", activation: Activation, folder: Path) -> "list[_Element]":
    active, by_default = [], []
    for profile in root.iterfind("{*}profiles/*"):
        name = profile.findtext("{*}id", "").strip()
        if f"!{name}" in activation.profiles:
            continue
        conditions = profile.xpath("*[local-name()='activation']/*[local-name()!='activeByDefault']")
        if name in activation.profiles or (conditions and all(_holds(c, activation, folder) for c in conditions)):
            active.append(profile)
        elif profile.findtext("{*}activation/{*}activeByDefault", "").strip() == "true":
            by_default.append(profile)
    return active or by_default


def _holds(condition: "_Element", activation: Activation, folder: Path) -> bool:
    fields = _fields(condition)
    match str(condition.tag).rpartition("}")[2]:
        case "jdk" if activation.jdk:
            wanted = (condition.text or "").strip()
            if is_range(wanted):
                return in_range(activation.jdk, wanted)
            return activation.jdk.startswith(wanted.removeprefix("!")) != wanted.startswith("!")
        case "property":
            name, wanted = fields.get("name", ""), fields.get("value", "")
            value = activation.properties.get(name.removeprefix("!"), "")
            if wanted:
                return (value == wanted.removeprefix("!")) != wanted.startswith("!")
            return bool(value) != name.startswith("!")
        case "file" if activation.jdk:
            written = fields.get("exists") or fields.get("missing", "")
            written = written.replace("${basedir}", ".").replace("${project.basedir}", ".")
            return "${" not in written and os.path.exists(locate(folder, written)) == bool(fields.get("exists"))
        case "os" if activation.jdk:
            # Profiles for a processor or a release of the system bring native code, which has no API to offer.
            names = [fields[name].lower() for name in ("family", "name") if name in fields]
            return 0 < len(names) == len(fields) and all(
                (name.removeprefix("!") in _OS_FAMILIES) != name.startswith("!") for name in names
            )
    return False
