"""What a published library brings to a compile classpath: by its `.module` file, or else by its POM."""

from pathlib import Path

import msgspec
from msgspec import Struct

from nextcall_analysis.project.files import read_text
from nextcall_analysis.project.gradle.catalog import rich_version
from nextcall_analysis.project.gradle.requests import Name, Request
from nextcall_analysis.project.maven.effective import EffectivePom, Poms
from nextcall_analysis.project.maven.pom import Dependency
from nextcall_analysis.project.maven.resolution import is_passed_on


class Component(Struct):
    requests: list[Request] = []
    constraints: dict[Name, str] = {}
    file_names: list[str] | None = None  # None where the jar has the usual name.
    is_described: bool = True  # False if neither file is here.


class _Dependency(Struct):
    group: str
    module: str
    version: dict[str, object] = {}
    excludes: list[dict[str, str]] = []
    attributes: dict[str, object] = {}


class _Variant(Struct, rename={"constraints": "dependencyConstraints", "elsewhere": "available-at"}):
    attributes: dict[str, object] = {}
    dependencies: list[_Dependency] = []
    constraints: list[_Dependency] = []
    files: list[dict[str, object]] = []
    capabilities: list[dict[str, object]] = []
    elsewhere: dict[str, str] = {}


class _ModuleFile(Struct):
    variants: list[_Variant] = []


class Metadata:
    def __init__(self, poms: Poms) -> None:
        self.repository = poms.repository
        self._poms = poms
        self._components: dict[tuple[Name, str, bool, bool], Component] = {}

    def component(self, name: Name, version: str, is_platform: bool, is_android: bool) -> Component:
        key = name, version, is_platform, is_android
        if key not in self._components:
            path = self.repository.find(*name, version, ".module")
            variants = self._variants(path) if path else []
            if variant := max(variants, key=lambda variant: _fit(variant, name[1], is_android), default=None):
                self._components[key] = _from_variant(variant)
            elif pom := self._poms.find(*name, version):
                self._components[key] = _from_bom(pom) if is_platform else _from_pom(pom, name, version)
            else:
                self._components[key] = Component(is_described=False)
        return self._components[key]

    def _variants(self, path: Path) -> list[_Variant]:
        try:
            variants = msgspec.json.decode(read_text(path, self._poms.warn), type=_ModuleFile).variants
        except (msgspec.DecodeError, RecursionError) as error:
            self._poms.warn(f"{path} is not valid module metadata: {error}")
            return []
        return [
            variant
            for variant in variants
            if str(variant.attributes.get("org.gradle.usage")).startswith("java-")
            and variant.attributes.get("org.gradle.category") != "documentation"
        ]


def _fit(variant: _Variant, name: str, is_android: bool) -> tuple[bool, ...]:
    attributes = variant.attributes
    environments = (
        attributes.get(key, "") for key in ("org.gradle.jvm.environment", "org.jetbrains.kotlin.platform.type")
    )
    return (
        # Test fixtures and optional features go by other names.
        not variant.capabilities or any(capability.get("name") == name for capability in variant.capabilities),
        str(attributes["org.gradle.usage"]).startswith("java-api"),
        any(str(environment).startswith("android") for environment in environments) == is_android,
        attributes.get("org.gradle.dependency.bundling") != "shadowed",
    )


def _from_variant(variant: _Variant) -> Component:
    if there := variant.elsewhere:
        return Component([Request(there.get("group", "?"), there.get("module", "?"), there.get("version", ""))], {}, [])
    requests = [
        Request(
            entry.group,
            entry.module,
            _version(entry),
            exclusions=frozenset((rule.get("group", "*"), rule.get("module", "*")) for rule in entry.excludes),
            kind="platform" if "platform" in str(entry.attributes.get("org.gradle.category")) else "library",
        )
        for entry in variant.dependencies
    ]
    constraints = {(entry.group, entry.module): _version(entry) for entry in variant.constraints}
    return Component(requests, constraints, [str(file.get("name")) for file in variant.files])


def _version(entry: _Dependency) -> str:
    parts = {key.removesuffix("s"): value for key, value in entry.version.items()}  # `requires` for `require`.
    return rich_version(parts).removesuffix("!!")  # The build's own strict versions overrule a library's.


def _from_bom(pom: EffectivePom) -> Component:
    entries = filter(None, map(pom.managed, pom.management))
    return Component(constraints={(entry.group, entry.name): entry.version for entry in entries}, file_names=[])


def _from_pom(pom: EffectivePom, name: Name, version: str) -> Component:
    moved = pom.relocated(Dependency(*name, version=version))
    if (moved.group, moved.name) != name:
        return Component([Request(moved.group, moved.name, moved.version)], file_names=[])
    requests = [
        Request(entry.group, entry.name, entry.version, entry.key[3], entry.exclusions)
        for entry in pom.dependencies
        if is_passed_on(entry) and entry.scope in ("", "compile")
    ]
    return Component(requests, file_names=[] if pom.packaging == "pom" else None)
