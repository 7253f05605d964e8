"""Java types, as immutable values. Class names are binary names with dots: `java.util.Map$Entry`."""

from __future__ import annotations

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import TypeAlias

from msgspec import Struct


class Primitive(Struct, frozen=True, array_like=True, tag=0, gc=False):
    """A primitive type, `void`, or the type of `null`."""

    name: str


class ClassType(Struct, frozen=True, array_like=True, omit_defaults=True, tag=1, cache_hash=True):
    name: str
    arguments: tuple[Type, ...] = ()
    outer: ClassType | None = None  # Only where it has type arguments: `Outer<T>.Inner`.


class ArrayType(Struct, frozen=True, array_like=True, tag=2):
    element: Type


class Wildcard(Struct, frozen=True, array_like=True, omit_defaults=True, tag=3):
    upper: Type | None = None
    lower: Type | None = None


class TypeName(Struct, frozen=True, array_like=True, omit_defaults=True, tag=4):
    """A name not yet looked up: any type in source (`Map.Entry`), or a type variable in a class file.

    One that is still there after linking is an unknown type, whose name may yet support a guess.
    """

    name: str
    arguments: tuple[Type, ...] = ()
    outer: TypeName | None = None  # Only where it has type arguments: `Outer<T>.Inner`.


class TypeVariable(Struct, eq=False, array_like=True, tag=5):
    """A type parameter, captured wildcard or intersection. Made by linking, and equal only to itself."""

    name: str
    bounds: tuple[Type, ...] = ()
    lower: Type | None = None

    def __repr__(self) -> str:  # Bounds may mention the variable.
        return f"TypeVariable({self.name!r})"


Type: TypeAlias = Primitive | ClassType | ArrayType | Wildcard | TypeName | TypeVariable
Bindings: TypeAlias = Mapping[TypeVariable, Type]

BOOLEAN, BYTE, CHAR, SHORT, INT, LONG, FLOAT, DOUBLE, VOID, NULL = map(
    Primitive, ("boolean", "byte", "char", "short", "int", "long", "float", "double", "void", "null")
)
OBJECT = ClassType("java.lang.Object")
STRING = ClassType("java.lang.String")
UNKNOWN = TypeName("")
UNINFERRED = TypeVariable("Object")  # A type argument that nothing has constrained: it fits anywhere.

BOXES = {
    primitive: ClassType(f"java.lang.{box}")
    for primitive, box in (
        (BOOLEAN, "Boolean"),
        (BYTE, "Byte"),
        (CHAR, "Character"),
        (SHORT, "Short"),
        (INT, "Integer"),
        (LONG, "Long"),
        (FLOAT, "Float"),
        (DOUBLE, "Double"),
    )
}
UNBOXED = {box.name: primitive for primitive, box in BOXES.items()}
MAX_TYPE_PARTS = 200
_QUALIFIER = re.compile(r".*[.$](?=[^.$])")


def boxed(type_: Type) -> Type:
    return BOXES.get(type_, type_) if isinstance(type_, Primitive) else type_


def unboxed(type_: Type) -> Type:
    return UNBOXED.get(erased_name(type_), type_)


def erasure(type_: Type) -> Type:
    if isinstance(type_, ClassType):
        return ClassType(type_.name) if type_.arguments or type_.outer else type_
    if isinstance(type_, TypeVariable):
        return erasure(type_.bounds[0]) if type_.bounds else OBJECT
    if isinstance(type_, Wildcard):
        return erasure(type_.upper) if type_.upper else OBJECT
    if isinstance(type_, ArrayType):
        return ArrayType(erasure(type_.element))
    return type_


def erased_name(type_: Type) -> str:
    """`int`, `java.util.List`, `java.lang.String[]`; for an unknown type, its name as written."""
    if isinstance(type_, (ClassType, Primitive, TypeName)):
        return type_.name
    if isinstance(type_, ArrayType):
        return erased_name(type_.element) + "[]"
    return erased_name(erasure(type_))


def substitute(type_: Type, bindings: Bindings) -> Type:
    if not bindings:
        return type_
    if isinstance(type_, TypeVariable):
        return bindings.get(type_, type_)
    if isinstance(type_, ClassType):
        return substitute_class(type_, bindings)
    if isinstance(type_, ArrayType):
        return ArrayType(substitute(type_.element, bindings))
    if isinstance(type_, Wildcard):
        if type_.upper is not None:
            return Wildcard(upper=substitute(type_.upper, bindings))
        if type_.lower is not None:
            return Wildcard(lower=substitute(type_.lower, bindings))
    return type_


def substitute_class(type_: ClassType, bindings: Bindings) -> ClassType:
    if not type_.arguments and type_.outer is None:
        return type_
    arguments = tuple([substitute(argument, bindings) for argument in type_.arguments])
    return ClassType(type_.name, arguments, type_.outer and substitute_class(type_.outer, bindings))


def within_bounds(type_: Type) -> Type:
    """The erasure of a type that is too large to be meant: a chain of calls can double one at every link."""
    if isinstance(type_, Primitive) or (isinstance(type_, ClassType) and not type_.arguments):
        return type_
    parts: list[Type] = [type_]
    for part in parts:
        if isinstance(part, ClassType):
            parts += part.arguments
        elif isinstance(part, ArrayType):
            parts.append(part.element)
        elif isinstance(part, Wildcard):
            parts += filter(None, (part.upper, part.lower))
        if len(parts) > MAX_TYPE_PARTS:
            return UNKNOWN if isinstance(type_, ArrayType) else erasure(type_)
    return type_


@lru_cache(1 << 14)
def simple_name(name: str) -> str:
    return _QUALIFIER.sub("", name, count=1)


def package_of(name: str) -> str:
    return name.rpartition(".")[0]


def qualified(package: str, name: str) -> str:
    return f"{package}.{name}" if package else name


def display(type_: Type) -> str:
    """The type as a person would write it, without packages."""
    if isinstance(type_, (ClassType, TypeName)):
        arguments = f"<{', '.join(map(display, type_.arguments))}>" if type_.arguments else ""
        return (simple_name(type_.name) or "?") + arguments
    if isinstance(type_, ArrayType):
        return display(type_.element) + "[]"
    if isinstance(type_, Wildcard):
        if type_.lower is not None:
            return f"? super {display(type_.lower)}"
        return f"? extends {display(type_.upper)}" if type_.upper else "?"
    if isinstance(type_, TypeVariable) and not type_.name:
        return display(type_.lower or erasure(type_))
    return type_.name
