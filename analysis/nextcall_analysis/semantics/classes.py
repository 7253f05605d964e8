"""Classes and their members, with every type name looked up. Each part is linked when first asked for."""

from __future__ import annotations

from collections.abc import Iterator, Set
from functools import cached_property
from typing import TYPE_CHECKING

from nextcall_analysis.declarations import (
    ABSTRACT,
    CONSTRUCTOR,
    INTERFACE,
    PRIVATE,
    STATIC,
    ClassDeclaration,
    FieldDeclaration,
    MethodDeclaration,
)
from nextcall_analysis.semantics.type_scope import TypeScope
from nextcall_analysis.types import (
    OBJECT,
    ClassType,
    Type,
    TypeVariable,
    erased_name,
    erasure,
    package_of,
    substitute,
    substitute_class,
)

if TYPE_CHECKING:
    from nextcall_analysis.semantics.index import TypeIndex

MAX_ANCESTORS = 200
_OBJECT_METHODS = {("equals", 1), ("hashCode", 0), ("toString", 0)}


class Method:
    __slots__ = ("declaration", "flags", "key", "name", "owner", "parameters", "result", "variables")

    def __init__(self, owner: ClassInfo, declaration: MethodDeclaration) -> None:
        scope = owner.scope.with_parameters(declaration.type_parameters)
        self.owner, self.declaration = owner, declaration
        self.name, self.flags = declaration.name, declaration.flags
        self.variables = scope.variables if declaration.type_parameters else ()
        self.parameters = tuple([scope.link(parameter) for parameter in declaration.parameters])
        self.result = scope.link(declaration.result)
        self.key = f"{owner.name} {self.name} {','.join(map(erased_name, self.parameters))}"  # Tells overloads apart.


class Field:
    __slots__ = ("flags", "name", "owner", "type")

    def __init__(self, owner: ClassInfo, declaration: FieldDeclaration) -> None:
        self.owner, self.name, self.flags = owner, declaration.name, declaration.flags
        self.type = owner.scope.link(declaration.type)


class ClassInfo:
    def __init__(self, index: TypeIndex, declaration: ClassDeclaration, around: TypeScope | None = None) -> None:
        """`around` is given for a local class, whose names are those of the code around it."""
        self.index, self.declaration = index, declaration
        self.name, self.flags = declaration.name, declaration.flags
        self.package = package_of(self.name)
        self.is_local = around is not None
        self._around = around
        self._heading: TypeScope | None = None
        self._supertypes: tuple[ClassType, ...] | None = None
        self._has_unknown_supertype = False
        self._own_methods: dict[str, tuple[Method, ...]] = {}
        self._methods: dict[str, tuple[Method, ...]] = {}
        self._fields: dict[str, Field | None] = {}

    @cached_property
    def outer(self) -> ClassInfo | None:
        name = self.declaration.outer
        return self.index.find(name) if name and len(name) < len(self.name) else None

    @cached_property
    def top_level(self) -> ClassInfo:
        outer = self._around.enclosing_class if self._around else self.outer
        return outer.top_level if outer else self

    @property
    def _heading_scope(self) -> TypeScope:
        if self._heading is None:
            around = self._around or (
                self.outer.scope if self.outer else self.index.file_scope(self.declaration.header)
            )
            # Kept before the bounds are linked, which can lead back here.
            self._heading = around.with_variables(self.declaration.type_parameters)
            self._heading.link_bounds(self.declaration.type_parameters)
        return self._heading

    @cached_property
    def scope(self) -> TypeScope:
        return TypeScope(self.index, self._heading_scope, owner=self)

    @cached_property
    def variables(self) -> tuple[TypeVariable, ...]:
        return self._heading_scope.variables if self.declaration.type_parameters else ()

    @cached_property
    def own_type(self) -> ClassType:
        """The type of `this`."""
        outer = self.outer.own_type if self.outer and not self.flags & STATIC else None
        return ClassType(self.name, self.variables, outer if outer and (outer.arguments or outer.outer) else None)

    @property
    def supertypes(self) -> tuple[ClassType, ...]:
        if self._supertypes is None:
            self._supertypes = ()  # Looking a supertype up can lead back here.
            if self.index.classes_being_linked > MAX_ANCESTORS:
                return ()
            self.index.classes_being_linked += 1
            linked = [self._heading_scope.link(written) for written in self.declaration.supertypes]
            self.index.classes_being_linked -= 1
            known = tuple(type_ for type_ in linked if isinstance(type_, ClassType) and self.index.find(type_.name))
            self._supertypes, self._has_unknown_supertype = known, len(known) < len(linked)
        return self._supertypes

    @property
    def superclass(self) -> ClassType:
        first = self.index.find(self.supertypes[0].name) if self.supertypes else None
        return self.supertypes[0] if first and not first.flags & INTERFACE else OBJECT

    @cached_property
    def ancestors(self) -> dict[str, tuple[ClassInfo, ClassType]]:
        """This class and all above it, each before its own supertypes and in terms of this class's variables."""
        finished: list[tuple[ClassInfo, ClassType]] = []
        seen = {self.name}

        def visit(info: ClassInfo, type_: ClassType) -> None:
            bindings = info.bindings(type_)
            for supertype in reversed(info.supertypes):
                above = self.index.find(supertype.name)
                if above and above.name not in seen and len(seen) < MAX_ANCESTORS:
                    seen.add(above.name)
                    visit(above, ClassType(above.name) if bindings is None else substitute_class(supertype, bindings))
            finished.append((info, type_))

        if self.name != OBJECT.name and (root := self.index.find(OBJECT.name)):
            seen.add(root.name)
            finished.append((root, OBJECT))
        visit(self, self.own_type)
        return {info.name: (info, type_) for info, type_ in reversed(finished)}

    @cached_property
    def ancestor_names(self) -> frozenset[str]:
        return frozenset(self.ancestors)

    @cached_property
    def is_partly_unknown(self) -> bool:
        return any(info._has_unknown_supertype for info, _ in self.ancestors.values())

    def may_rest_on(self, names: Set[str]) -> bool:
        """Whether one of these classes may be its outer class or a direct supertype. It links nothing."""
        written = [*self.declaration.supertypes, *(self._supertypes or ())]
        if any(erased_name(supertype) in names for supertype in written) or self.declaration.outer in names:
            return True
        return bool(self.declaration.header) and self._has_unknown_supertype  # A source's names may now mean more.

    def bindings(self, type_: ClassType) -> dict[TypeVariable, Type] | None:
        """What `type_` gives this class's variables; None if it is raw."""
        if len(type_.arguments) != len(self.variables):
            return None
        bindings: dict[TypeVariable, Type] = dict(zip(self.variables, type_.arguments, strict=True))
        if self.outer and self.own_type.outer:
            around = self.outer.bindings(type_.outer or ClassType(self.outer.name))
            if around is None and not self.variables:
                return None
            bindings.update(around or {})
        return bindings

    @cached_property
    def declared_methods(self) -> dict[str, list[MethodDeclaration]]:
        by_name: dict[str, list[MethodDeclaration]] = {}
        for method in self.declaration.methods:
            by_name.setdefault(method.name, []).append(method)
        return by_name

    @cached_property
    def declared_fields(self) -> dict[str, FieldDeclaration]:
        return {field.name: field for field in self.declaration.fields}

    def own_methods(self, name: str) -> tuple[Method, ...]:
        if name not in self._own_methods:
            self._own_methods[name] = tuple([Method(self, method) for method in self.declared_methods.get(name, ())])
        return self._own_methods[name]

    @property
    def constructors(self) -> tuple[Method, ...]:
        return self.own_methods(CONSTRUCTOR)

    def methods(self, name: str) -> tuple[Method, ...]:
        """The overloads declared or inherited here, less those that are overridden."""
        if name not in self._methods:
            by_signature: dict[tuple[str, ...], Method] = {}
            erased: set[tuple[str, ...]] = set()
            for info, type_ in self.ancestors.values():
                if name not in info.declared_methods:
                    continue
                bindings = info.bindings(type_) or {}
                for method in info.own_methods(name):
                    as_declared = tuple(map(erased_name, method.parameters))
                    if info is self or (_is_inherited(method) and as_declared not in erased):
                        erased.add(as_declared)
                        signature = tuple([erased_name(substitute(p, bindings)) for p in method.parameters])
                        by_signature.setdefault(signature, method)
            self._methods[name] = tuple(by_signature.values())
        return self._methods[name]

    def field(self, name: str) -> Field | None:
        if name not in self._fields:
            self._fields[name] = next(self._find_fields(name), None)
        return self._fields[name]

    def _find_fields(self, name: str) -> Iterator[Field]:
        for info, _ in self.ancestors.values():
            field = info.declared_fields.get(name)
            if field and (info is self or not field.flags & PRIVATE):
                yield Field(info, field)

    def member_class(self, name: str) -> ClassInfo | None:
        # Not by `ancestors`: this is asked while supertypes are still being linked.
        pending, seen = [self], {self.name}
        for info in pending:
            found = self.index.find(f"{info.name}${name}") if name in info.declaration.nested else None
            if found and (info is self or not found.flags & PRIVATE):
                return found
            for supertype in info.supertypes:
                if (
                    supertype.name not in seen
                    and len(seen) < MAX_ANCESTORS
                    and (above := self.index.find(supertype.name))
                ):
                    seen.add(above.name)
                    pending.append(above)
        return None

    def as_outer_of(self, member: ClassInfo) -> ClassType | None:
        """Inside `Outer<T>`, `Inner` is `Outer<T>.Inner`; in a subclass of `Outer<String>`, `Outer<String>.Inner`."""
        outer = member.outer
        if outer is None or member.flags & STATIC or not outer.is_generic:
            return None
        if outer is self:
            return self.own_type
        return self.ancestors[outer.name][1] if outer.name in self.ancestors else None

    @cached_property
    def is_generic(self) -> bool:
        """Its members' types may hold its own variables, or those of the classes around it."""
        return bool(self.variables or self.own_type.outer)

    @cached_property
    def functional_method(self) -> Method | None:
        """The one abstract method, if this is an interface that a lambda can implement."""
        if not self.flags & INTERFACE:
            return None
        names = {
            method.name
            for info, _ in self.ancestors.values()
            for method in info.declaration.methods
            if method.flags & ABSTRACT and (method.name, len(method.parameters)) not in _OBJECT_METHODS
        }
        abstract = [method for name in names for method in self.methods(name) if method.flags & ABSTRACT]
        return abstract[0] if len(abstract) == 1 else None

    def member_type(self, type_: Type, owner: ClassInfo) -> Type:
        """A type written in an ancestor, in terms of this class's variables."""
        if owner is self or not owner.is_generic:
            return type_
        bindings = owner.bindings(self.ancestors[owner.name][1])
        return erasure(type_) if bindings is None else substitute(type_, bindings)


def _is_inherited(method: Method) -> bool:
    return not (method.flags & PRIVATE or (method.flags & STATIC and method.owner.flags & INTERFACE))
