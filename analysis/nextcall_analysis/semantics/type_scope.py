"""Look type names up as Java does: variables and classes from the inside out, then the file's imports."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from nextcall_analysis.declarations import PUBLIC, FileHeader, TypeParameter
from nextcall_analysis.types import ArrayType, ClassType, Type, TypeName, TypeVariable, Wildcard, qualified

if TYPE_CHECKING:
    from nextcall_analysis.semantics.classes import ClassInfo
    from nextcall_analysis.semantics.index import TypeIndex

MAX_TYPE_PARAMETERS = 100
# Class files do not say which module a package is in. A module not listed is taken to be named after its packages.
_MODULE_PACKAGES = {
    "java.base": r"java\.(io|lang|math|net(?!\.http)|nio|security|text|time|util(?!\.logging|\.prefs))"
    r"|javax\.(crypto|net)",
    "java.desktop": r"java\.(awt|beans)|javax\.(accessibility|imageio|print|sound|swing)",
    "java.logging": r"java\.util\.logging",
    "java.prefs": r"java\.util\.prefs",
    "java.se": r"javax?\.|org\.(w3c\.dom|xml\.sax)",
    "java.sql": r"javax?\.sql",
    "java.xml": r"javax\.xml|org\.(w3c\.dom|xml\.sax)",
    "jdk.httpserver": r"com\.sun\.net\.httpserver",
}


class TypeScope:
    def __init__(
        self,
        index: TypeIndex,
        parent: TypeScope | None,
        names: Mapping[str, Type] | None = None,
        owner: ClassInfo | None = None,
    ) -> None:
        self.index, self._parent, self._owner = index, parent, owner
        self._names: dict[str, Type | None] = dict(names or {})
        self.variables: tuple[TypeVariable, ...] = ()

    @property
    def enclosing_class(self) -> ClassInfo | None:
        return self._owner or (self._parent.enclosing_class if self._parent else None)

    def with_parameters(self, parameters: Sequence[TypeParameter]) -> TypeScope:
        scope = self.with_variables(parameters)
        scope.link_bounds(parameters)
        return scope

    def with_variables(self, parameters: Sequence[TypeParameter]) -> TypeScope:
        if not parameters:
            return self
        variables = tuple(TypeVariable(parameter.name) for parameter in parameters[:MAX_TYPE_PARAMETERS])
        scope = TypeScope(self.index, self, {variable.name: variable for variable in variables})
        scope.variables = variables
        return scope

    def link_bounds(self, parameters: Sequence[TypeParameter]) -> None:
        for variable, parameter in zip(self.variables, parameters, strict=False):
            bounds = map(self.link, parameter.bounds)
            variable.bounds = tuple(bound for bound in bounds if not _leads_to(bound, variable))

    def find(self, name: str) -> Type | None:
        """The class or type variable that a simple name means here."""
        if name not in self._names:
            self._names[name] = self._look_up(name)
        return self._names[name]

    def _look_up(self, name: str) -> Type | None:
        if self._owner and (member := self._owner.member_class(name)):
            return ClassType(member.name, (), self._owner.as_outer_of(member))
        return self._parent.find(name) if self._parent else None

    def link(self, type_: Type) -> Type:
        if isinstance(type_, TypeName):
            found = self._find_dotted(type_.name) if "." in type_.name else self.find(type_.name)
            if not type_.arguments and not type_.outer:
                return found or type_
            arguments = tuple([self.link(argument) for argument in type_.arguments])
            if not isinstance(found, ClassType):
                return TypeName(type_.name, arguments)
            written_outer = type_.outer and self.link(type_.outer)
            return ClassType(
                found.name, arguments, written_outer if isinstance(written_outer, ClassType) else found.outer
            )
        if isinstance(type_, ClassType) and (type_.arguments or type_.outer):
            outer = type_.outer and self.link(type_.outer)
            arguments = tuple([self.link(argument) for argument in type_.arguments])
            return ClassType(type_.name, arguments, outer if isinstance(outer, ClassType) else None)
        if isinstance(type_, ArrayType):
            return ArrayType(self.link(type_.element))
        if isinstance(type_, Wildcard):
            return Wildcard(type_.upper and self.link(type_.upper), type_.lower and self.link(type_.lower))
        return type_

    def _find_dotted(self, name: str) -> ClassType | None:
        first, *rest = name.split(".")
        start = self.find(first)
        if isinstance(start, ClassType):
            found = self.index.find_nested(self.index.find(start.name), rest)
        else:
            found = self.index.find_canonical(name)
        return ClassType(found.name) if found else None


class FileScope(TypeScope):
    def __init__(self, index: TypeIndex, header: FileHeader) -> None:
        super().__init__(index, None)
        self.header = header

    @cached_property
    def on_demand(self) -> list[str]:
        """The packages and classes whose member classes are all imported."""
        written = [name[:-2] for name in (*self.header.imports, *self.header.static_imports) if name.endswith(".*")]
        modules = self.header.module_imports
        of_modules = (
            [package for package in self.index.package_names() if _is_in_modules(package, modules)] if modules else []
        )
        return [*written, "java.lang", *sorted(of_modules, key=lambda package: (package != "java.util", package))]

    @cached_property
    def _by_last_name(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for name in (*self.header.imports, *self.header.static_imports):
            found.setdefault(name.rpartition(".")[2], []).append(name)
        return found

    def _look_up(self, name: str) -> Type | None:
        for imported in self._by_last_name.get(name, ()):
            if found := self.index.find_canonical(imported):
                return ClassType(found.name)
            if imported in self.header.imports:  # It hides the others even if its library is missing.
                return TypeName(imported)
        package = self.header.package
        if found := self.index.find(qualified(package, name)):
            return ClassType(found.name)
        last_resort = None
        for container in self.on_demand:
            found = self.index.find_canonical(f"{container}.{name}")
            if found and (found.flags & PUBLIC or found.package == package):
                if found.name not in self.index.beyond_release:
                    return ClassType(found.name)
                last_resort = ClassType(found.name)
        return last_resort

    def static_sources(self, member: str | None = None) -> list[ClassInfo]:
        """The classes from which a member is statically imported by name, or with None, by `*`."""
        return self._static_sources.get(member or "*", [])

    @cached_property
    def _static_sources(self) -> dict[str, list[ClassInfo]]:
        sources: dict[str, list[ClassInfo]] = {}
        for imported in self.header.static_imports:
            class_name, _, member = imported.rpartition(".")
            if info := self.index.find_canonical(class_name):
                sources.setdefault(member, []).append(info)
        return sources


def _is_in_modules(package: str, modules: Sequence[str]) -> bool:
    return any(re.match(_MODULE_PACKAGES.get(module) or re.escape(module), package) for module in modules)


def _leads_to(bound: Type, variable: TypeVariable) -> bool:
    """`T extends T` does not compile, but can be typed."""
    if isinstance(bound, ArrayType):
        return _leads_to(bound.element, variable)
    return bound is variable or (isinstance(bound, TypeVariable) and any(_leads_to(b, variable) for b in bound.bounds))
