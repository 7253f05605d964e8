"""Types, modifiers and parameters as they are written."""

import sys

from tree_sitter import Node

from nextcall_analysis import declarations as flag
from nextcall_analysis.declarations import TypeParameter
from nextcall_analysis.syntax.parsing import child_of_kind, name_of, parts_of, text_of
from nextcall_analysis.types import UNKNOWN, ArrayType, Primitive, Type, TypeName, Wildcard

MAX_TYPE_NESTING = 50
ANNOTATIONS = ("annotation", "marker_annotation")
PARAMETERS = ("formal_parameter", "spread_parameter")
_PRIMITIVES = frozenset({"integral_type", "floating_point_type", "boolean_type", "void_type"})
_MODIFIERS = {
    "public": flag.PUBLIC,
    "private": flag.PRIVATE,
    "protected": flag.PROTECTED,
    "static": flag.STATIC,
    "final": flag.FINAL,
    "abstract": flag.ABSTRACT,
}


def read_type(node: Node | None, depth: int = 0) -> Type:
    if node is None or depth > MAX_TYPE_NESTING:
        return UNKNOWN
    kind = node.type
    if kind in ("type_identifier", "identifier"):
        return TypeName(sys.intern(text_of(node)))
    if kind in _PRIMITIVES:
        return Primitive(sys.intern(text_of(node)))
    if kind == "array_type":
        return with_dimensions(read_type(node.child_by_field_name("element"), depth + 1), node)
    parts = [part for part in parts_of(node) if part.type not in ANNOTATIONS]
    if kind == "wildcard":
        bound = read_type(parts[-1], depth + 1) if parts else None
        return Wildcard(lower=bound) if len(parts) > 1 else Wildcard(upper=bound)
    first = read_type(parts[0], depth + 1) if parts else UNKNOWN
    if kind == "annotated_type":
        return first
    if kind == "generic_type" and isinstance(first, TypeName):
        return TypeName(first.name, tuple([read_type(part, depth + 1) for part in parts_of(parts[-1])]), first.outer)
    if kind == "scoped_type_identifier" and isinstance(first, TypeName):
        return TypeName(f"{first.name}.{text_of(parts[-1])}", (), first if first.arguments or first.outer else None)
    return UNKNOWN


def with_dimensions(element: Type, node: Node) -> Type:
    """Add the `[]` that a declarator, an array type or an array creation holds."""
    written = node.children_by_field_name("dimensions")
    count = sum(child.type == "[" for dimensions in written for child in dimensions.children) if written else 0
    for _ in range(min(count, MAX_TYPE_NESTING)):
        element = ArrayType(element)
    return element


def read_type_parameters(declaration: Node) -> tuple[TypeParameter, ...]:
    return tuple(
        TypeParameter(
            text_of(child_of_kind(parameter, "type_identifier")),
            tuple(map(read_type, parts_of(child_of_kind(parameter, "type_bound")))),
        )
        for parameter in parts_of(declaration.child_by_field_name("type_parameters"))
    )


def read_parameters(parameters: Node | None) -> tuple[list[tuple[str, Type]], bool]:
    """Each parameter's name and type, and whether the last is variadic."""
    found, variadic = [], False
    for parameter in parts_of(parameters):
        if parameter.type == "formal_parameter":
            written = with_dimensions(read_type(parameter.child_by_field_name("type")), parameter)
            found.append((sys.intern(name_of(parameter)), written))
        elif parameter.type == "spread_parameter":
            parts = [part for part in parts_of(parameter) if part.type != "modifiers"]
            found.append((name_of(parts[-1]), ArrayType(read_type(parts[0]))))
            variadic = True
    return found, variadic


def modifiers_of(declaration: Node) -> list[Node]:
    first = declaration.child(0) if declaration.child_count else None
    return first.children if first and first.type == "modifiers" else []


def read_flags(declaration: Node) -> int:
    flags = 0
    for modifier in modifiers_of(declaration):
        if modifier.type in ANNOTATIONS and name_of(modifier) in ("Deprecated", "java.lang.Deprecated"):
            flags |= flag.DEPRECATED
        flags |= _MODIFIERS.get(modifier.type, 0)
    return flags
