"""One class's declaration from its syntax, with the members that the language adds."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace
from tree_sitter import Node

from nextcall_analysis.declarations import (
    ABSTRACT,
    ANNOTATION,
    CONSTRUCTOR,
    DEPRECATED,
    ENUM,
    FINAL,
    INTERFACE,
    PRIVATE,
    PUBLIC,
    STATIC,
    VARARGS,
    ClassDeclaration,
    FieldDeclaration,
    FileHeader,
    MethodDeclaration,
)
from nextcall_analysis.syntax.parsing import name_of, parts_of
from nextcall_analysis.syntax.type_syntax import (
    read_flags,
    read_parameters,
    read_type,
    read_type_parameters,
    with_dimensions,
)
from nextcall_analysis.types import STRING, VOID, ArrayType, ClassType, Type

CLASS_FLAGS = {
    "class_declaration": 0,
    "interface_declaration": INTERFACE | ABSTRACT | STATIC,
    "annotation_type_declaration": INTERFACE | ABSTRACT | STATIC | ANNOTATION,
    "enum_declaration": ENUM | STATIC,
    "record_declaration": FINAL | STATIC,
}
FIELDS = ("field_declaration", "constant_declaration", "local_variable_declaration")
METHODS = ("method_declaration", "annotation_type_element_declaration", "constructor_declaration")


def members_of(body: Node | None) -> list[Node]:
    """A class body's members, those among broken syntax included."""
    members = []
    for part in parts_of(body):
        members += members_of(part) if part.type in ("enum_body_declarations", "ERROR") else [part]
    return members


def read_class(
    node: Node | None,
    members: Sequence[Node],
    name: str,
    header: FileHeader,
    outer: ClassDeclaration | None = None,
) -> ClassDeclaration:
    """`node` is None for a class without a heading: an anonymous one, or that of a compact source file."""
    flags = CLASS_FLAGS[node.type] | read_flags(node) if node else FINAL
    if outer and outer.flags & INTERFACE:
        flags |= PUBLIC | STATIC
    own_type = ClassType(name)
    supertypes = list(_written_supertypes(node)) if node else []
    fields = [field for member in members for field in read_fields(member, flags, own_type)]
    methods = [read_method(member, flags) for member in members if member.type in METHODS]

    if flags & ANNOTATION:
        supertypes.append(ClassType("java.lang.annotation.Annotation"))
    elif node and node.type == "record_declaration":
        supertypes.insert(0, ClassType("java.lang.Record"))
        components, variadic = read_parameters(node.child_by_field_name("parameters"))
        fields[:0] = [FieldDeclaration(component, PRIVATE | FINAL, type_) for component, type_ in components]
        implicit = [MethodDeclaration(component, PUBLIC, type_) for component, type_ in components]
        implicit.append(_method(CONSTRUCTOR, PUBLIC | VARARGS * variadic, VOID, components))
        written = {(method.name, method.parameters) for method in methods}
        methods[:0] = [method for method in implicit if (method.name, method.parameters) not in written]
    if not flags & (INTERFACE | ENUM) and all(method.name != CONSTRUCTOR for method in methods):
        methods.append(MethodDeclaration(CONSTRUCTOR, PUBLIC, VOID))

    declaration = ClassDeclaration(
        name,
        flags,
        tuple(supertypes),
        read_type_parameters(node) if node else (),
        tuple([field for field in fields if field.name]),  # The parser may have made a name up.
        tuple([method for method in methods if method.name]),
        tuple(name_of(member) for member in members if member.type in CLASS_FLAGS),
        outer.name if outer else None,
        header,
    )
    return as_enum(declaration) if flags & ENUM else declaration


def as_enum(declaration: ClassDeclaration) -> ClassDeclaration:
    own_type = ClassType(declaration.name)
    values = MethodDeclaration("values", PUBLIC | STATIC, ArrayType(own_type))
    value_of = MethodDeclaration("valueOf", PUBLIC | STATIC, own_type, (STRING,), ("name",))
    supertypes = (ClassType("java.lang.Enum", (own_type,)), *declaration.supertypes)
    return replace(declaration, supertypes=supertypes, methods=(*declaration.methods, values, value_of))


def _written_supertypes(node: Node) -> Iterator[Type]:
    for part in node.named_children:
        if part.type == "superclass":
            yield from map(read_type, parts_of(part))
        elif part.type in ("super_interfaces", "extends_interfaces"):
            for listed in parts_of(part):
                yield from map(read_type, parts_of(listed))


def read_fields(member: Node, class_flags: int, own_type: Type) -> Iterator[FieldDeclaration]:
    if member.type == "enum_constant":
        yield FieldDeclaration(name_of(member), _member_flags(member) | PUBLIC | STATIC | FINAL | ENUM, own_type)
    elif member.type in FIELDS:
        flags = _member_flags(member) | (PUBLIC | STATIC | FINAL if class_flags & INTERFACE else 0)
        written = read_type(member.child_by_field_name("type"))
        for declarator in member.children_by_field_name("declarator"):
            yield FieldDeclaration(name_of(declarator), flags, with_dimensions(written, declarator))


def read_method(member: Node, class_flags: int) -> MethodDeclaration:
    parameters, variadic = read_parameters(member.child_by_field_name("parameters"))
    flags = _member_flags(member) | VARARGS * variadic
    if class_flags & INTERFACE and not flags & PRIVATE:
        flags |= PUBLIC if member.child_by_field_name("body") else PUBLIC | ABSTRACT
    if member.type == "constructor_declaration":
        return _method(CONSTRUCTOR, flags, VOID, parameters, member)
    result = with_dimensions(read_type(member.child_by_field_name("type")), member)
    return _method(name_of(member), flags, result, parameters, member)


def _method(
    name: str, flags: int, result: Type, parameters: list[tuple[str, Type]], node: Node | None = None
) -> MethodDeclaration:
    types = tuple([type_ for _, type_ in parameters])
    names = tuple([parameter for parameter, _ in parameters])
    return MethodDeclaration(name, flags, result, types, names, read_type_parameters(node) if node else ())


def _member_flags(member: Node) -> int:
    comment = member.prev_named_sibling
    tagged = comment is not None and comment.type == "block_comment" and b"@deprecated" in (comment.text or b"")
    return read_flags(member) | DEPRECATED * tagged
