"""Descriptors (JVMS 4.3) and generic signatures (JVMS 4.7.9.1), whose grammar includes them."""

import re
from functools import lru_cache
from typing import NamedTuple

from nextcall_analysis import types
from nextcall_analysis.declarations import TypeParameter
from nextcall_analysis.libraries.faults import LibraryError
from nextcall_analysis.types import OBJECT, ArrayType, ClassType, Type, TypeName, Wildcard

MAX_DEPTH = 64  # Of type arguments, array dimensions and enclosing types together.
MAX_PARAMETERS = 255  # JVMS 4.3.3.

_PRIMITIVES = {
    "B": types.BYTE,
    "C": types.CHAR,
    "D": types.DOUBLE,
    "F": types.FLOAT,
    "I": types.INT,
    "J": types.LONG,
    "S": types.SHORT,
    "Z": types.BOOLEAN,
}
_TOO_DEEP = f"a type is nested more than {MAX_DEPTH} deep"
_NAME = re.compile(r"[^.;\[<>:]+")


class ClassSignature(NamedTuple):
    type_parameters: tuple[TypeParameter, ...]
    supertypes: tuple[Type, ...]


class MethodSignature(NamedTuple):
    type_parameters: tuple[TypeParameter, ...]
    parameters: tuple[Type, ...]
    result: Type


def class_signature(text: str) -> ClassSignature:
    type_parameters, at = _type_parameters(text)
    supertypes: list[Type] = []
    while at < len(text) or not supertypes:
        supertype, at = _type(text, at)
        supertypes.append(supertype)
    return ClassSignature(type_parameters, tuple(supertypes))


@lru_cache(maxsize=4096)  # The same few recur, and their types are then shared.
def method_signature(text: str) -> MethodSignature:
    type_parameters, at = _type_parameters(text)
    at = _after("(", text, at)
    parameters = []
    while text[at : at + 1] != ")":
        parameter, at = _type(text, at)
        parameters.append(parameter)
        if len(parameters) > MAX_PARAMETERS:
            raise _malformed(text)
    result, at = (types.VOID, at + 2) if text[at + 1 : at + 2] == "V" else _type(text, at + 1)
    while at < len(text):
        _thrown, at = _type(text, _after("^", text, at))
    return MethodSignature(type_parameters, tuple(parameters), result)


@lru_cache(maxsize=1024)
def field_signature(text: str) -> Type:
    type_, at = _type(text, 0)
    if at < len(text):
        raise _malformed(text)
    return type_


def _type_parameters(text: str) -> tuple[tuple[TypeParameter, ...], int]:
    """Like the functions below, it returns what it read and the offset after that."""
    if text[:1] != "<":
        return (), 0
    parameters, at = [], 1
    while text[at : at + 1] != ">":
        name, at = _name(text, at)
        at = _after(":", text, at)
        bounds: list[Type] = []
        if text.startswith(("L", "T", "["), at):  # The class bound may be absent.
            bound, at = _type(text, at)
            bounds.append(bound)
        while text.startswith(":", at):
            bound, at = _type(text, at + 1)
            bounds.append(bound)
        parameters.append(TypeParameter(name, () if bounds == [OBJECT] else tuple(bounds)))
    return tuple(parameters), at + 1


def _type(text: str, at: int, depth: int = 0) -> tuple[Type, int]:
    if depth > MAX_DEPTH:
        raise LibraryError(_TOO_DEEP)
    kind = text[at : at + 1]
    if kind == "L":
        return _class_type(text, at + 1, depth)
    if kind == "T":
        name, at = _name(text, at + 1)
        return TypeName(name), _after(";", text, at)
    if kind == "[":
        element, at = _type(text, at + 1, depth + 1)
        return ArrayType(element), at
    if kind not in _PRIMITIVES:
        raise _malformed(text)
    return _PRIMITIVES[kind], at + 1


def _class_type(text: str, at: int, depth: int) -> tuple[ClassType, int]:
    prefix, outer = "", None
    for level in range(depth, MAX_DEPTH + 1):
        name, at = _name(text, at)
        arguments, at = _arguments(text, at + 1, level + 1) if text[at : at + 1] == "<" else ((), at)
        type_ = ClassType(prefix + name.replace("/", "."), arguments, outer)
        if text[at : at + 1] == ";":
            return type_, at + 1
        prefix, outer = f"{type_.name}$", type_ if arguments or outer else None
        at = _after(".", text, at)
    raise LibraryError(_TOO_DEEP)


def _arguments(text: str, at: int, depth: int) -> tuple[tuple[Type, ...], int]:
    arguments: list[Type] = []
    while (kind := text[at : at + 1]) != ">":
        argument: Type
        if kind == "*":
            argument, at = Wildcard(), at + 1
        elif kind in ("+", "-"):
            bound, at = _type(text, at + 1, depth)
            argument = Wildcard(upper=bound) if kind == "+" else Wildcard(lower=bound)
        else:
            argument, at = _type(text, at, depth)
        arguments.append(argument)
    return tuple(arguments), at + 1


def _name(text: str, at: int) -> tuple[str, int]:
    if (match := _NAME.match(text, at)) is None:
        raise _malformed(text)
    return match[0], match.end()


def _after(character: str, text: str, at: int) -> int:
    if text[at : at + 1] != character:
        raise _malformed(text)
    return at + 1


def _malformed(text: str) -> LibraryError:
    return LibraryError(f"malformed signature {text[:80]!r}")
