"""From a class file to what source code can see of it."""

from collections.abc import Callable
from typing import NamedTuple, TypeVar

from nextcall_analysis.declarations import (
    ABSTRACT,
    ANNOTATION,
    CONSTRUCTOR,
    DEPRECATED,
    ENUM,
    FINAL,
    INTERFACE,
    PRIVATE,
    PROTECTED,
    PUBLIC,
    STATIC,
    VARARGS,
    ClassDeclaration,
    FieldDeclaration,
    MethodDeclaration,
)
from nextcall_analysis.libraries.class_file import ClassFile, Member, checked, number, table
from nextcall_analysis.libraries.faults import LibraryError
from nextcall_analysis.libraries.names import is_identifier
from nextcall_analysis.libraries.signatures import ClassSignature, class_signature, field_signature, method_signature
from nextcall_analysis.types import DOUBLE, LONG, ArrayType, ClassType, Type

_BRIDGE = 0x40
_SYNTHETIC = 0x1000
# The same bit means different things on a class, a field and a method: VARARGS is a field's `transient`.
_COMMON_FLAGS = PUBLIC | PRIVATE | PROTECTED | STATIC | FINAL
_CLASS_FLAGS = _COMMON_FLAGS | INTERFACE | ABSTRACT | ANNOTATION | ENUM
_FIELD_FLAGS = _COMMON_FLAGS | ENUM
_METHOD_FLAGS = _COMMON_FLAGS | VARARGS | ABSTRACT

_Parsed = TypeVar("_Parsed")


class _Nesting(NamedTuple):
    outer: str | None
    simple_name: str
    flags: int


def read_class(data: bytes) -> ClassDeclaration | None:
    """None for a local, anonymous or synthetic class. Raises LibraryError for a damaged one."""
    with checked(data) as file:
        return _declaration(file)


def read_module(module_info: bytes) -> tuple[int, set[str]]:
    """The release that a module is compiled for, and the packages that it exports to everyone (JVMS 4.7.25)."""
    with checked(module_info) as file:
        module = file.attributes.get("Module", b"")
        _requires, at = table(module, 6, ">HHH")  # After its name, flags and version.
        exports = set()
        count, at = number(module, at), at + 2
        for _ in range(count):
            package = number(module, at)
            friends, at = table(module, at + 4, ">H")
            if not any(friends):
                exports.add(file.name_at(package))
        return file.release, exports


def _declaration(file: ClassFile) -> ClassDeclaration | None:
    nestings = _nestings(file)
    own = nestings.get(file.name)
    flags = own.flags if own else file.flags
    if (own and own.outer is None) or flags & _SYNTHETIC or "Synthetic" in file.attributes:
        return None
    erased = ClassSignature((), tuple(map(ClassType, file.supertypes)))
    signature = _generic(file, file.attributes, class_signature) or erased
    # A constructor is passed an enum constant's name and ordinal, or an inner class's outer instance, unseen.
    implicit = 2 if flags & ENUM else 1 if own and not flags & STATIC else 0
    return ClassDeclaration(
        name=file.name,
        flags=flags & _CLASS_FLAGS | _deprecation(file.attributes),
        supertypes=signature.supertypes[1:] if flags & INTERFACE else signature.supertypes,
        type_parameters=signature.type_parameters,
        fields=tuple(_field(file, field) for field in file.fields if _is_visible(file, field)),
        methods=tuple(
            _method(file, method, implicit)
            for method in file.methods
            if not method.flags & _BRIDGE and _is_visible(file, method)
        ),
        nested=tuple(
            nesting.simple_name
            for name, nesting in nestings.items()
            if nesting.outer == file.name
            and name == f"{file.name}${nesting.simple_name}"
            and not nesting.flags & (PRIVATE | _SYNTHETIC)
        ),
        outer=own.outer if own else None,
    )


def _nestings(file: ClassFile) -> dict[str, _Nesting]:
    if "InnerClasses" not in file.attributes:
        return {}
    return {
        file.name_at(inner): _Nesting(file.name_at(outer), file.text_at(name), flags)
        if outer and name
        else _Nesting(None, "", flags)
        for inner, outer, name, flags in table(file.attributes["InnerClasses"], 0, ">HHHH")[0]
    }


def _is_visible(file: ClassFile, member: Member) -> bool:
    if member.flags & (PRIVATE | _SYNTHETIC) or "Synthetic" in member.attributes:
        return False
    name = file.text_at(member.name)
    return name == CONSTRUCTOR or is_identifier(name)


def _field(file: ClassFile, field: Member) -> FieldDeclaration:
    type_ = _generic(file, field.attributes, field_signature) or field_signature(file.text_at(field.descriptor))
    return FieldDeclaration(
        file.text_at(field.name), field.flags & _FIELD_FLAGS | _deprecation(field.attributes), type_
    )


def _method(file: ClassFile, method: Member, implicit_in_constructor: int) -> MethodDeclaration:
    name = file.text_at(method.name)
    implicit = implicit_in_constructor if name == CONSTRUCTOR else 0
    erased = method_signature(file.text_at(method.descriptor))
    count = len(erased.parameters[implicit:])
    signature = _generic(file, method.attributes, method_signature)
    if signature is None or not count <= len(signature.parameters) <= len(erased.parameters):
        signature = erased
    # A generic signature may or may not include the implicit parameters.
    parameters = signature.parameters[len(signature.parameters) - count :]
    names = _parameter_names(file, method, erased.parameters)[implicit:] if count else []
    flags = method.flags & _METHOD_FLAGS | _deprecation(method.attributes)
    if not (parameters and isinstance(parameters[-1], ArrayType)):
        flags &= ~VARARGS
    return MethodDeclaration(
        name,
        flags,
        signature.result,
        parameters,
        tuple(names) if all(map(is_identifier, names)) else (),
        signature.type_parameters,
    )


def _parameter_names(file: ClassFile, method: Member, parameters: tuple[Type, ...]) -> list[str]:
    """A name for each parameter of the descriptor, empty where the compiler kept none."""
    if "MethodParameters" in method.attributes:
        rows, _ = table(b"\0" + method.attributes["MethodParameters"], 0, ">HH")  # Its count is a single byte.
        indices = [name for name, _flags in rows]
        if len(indices) == len(parameters) and any(indices):
            return [file.text_at(index) if index else "" for index in indices]
    variables = _variables_at_entry(file, method)
    names = []
    slot = 0 if method.flags & STATIC else 1
    for parameter in parameters:
        names.append(file.text_at(variables[slot]) if slot in variables else "")
        slot += 2 if parameter in (LONG, DOUBLE) else 1
    return names


def _variables_at_entry(file: ClassFile, method: Member) -> dict[int, int]:
    """By slot, the constant that holds each variable's name (JVMS 4.7.3, 4.7.13)."""
    if "Code" not in method.attributes:
        return {}
    code = method.attributes["Code"]
    _handlers, at = table(code, 8 + int.from_bytes(code[4:8]), ">HHHH")  # After the instructions.
    attributes, _ = file.read_attributes(code, at)
    rows, _ = table(attributes.get("LocalVariableTable", b"\0\0"), 0, ">HHHHH")
    return {slot: name for start, _length, name, _descriptor, slot in rows if start == 0}


def _generic(file: ClassFile, attributes: dict[str, bytes], parse: Callable[[str], _Parsed]) -> _Parsed | None:
    if "Signature" not in attributes:
        return None
    try:
        return parse(file.text_at(number(attributes["Signature"])))
    except (LibraryError, IndexError):  # The JVM never checks this attribute, so working jars have bad ones.
        return None


def _deprecation(attributes: dict[str, bytes]) -> int:
    return DEPRECATED if "Deprecated" in attributes else 0
