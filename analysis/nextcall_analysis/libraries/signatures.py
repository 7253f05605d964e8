"""Descriptors (JVMS 4.3) and generic signatures (JVMS 4.7.9.1), whose grammar includes them."""

import re
from functools import lru_cache
from typing import NamedTuple

from nextcall_analysis import types
from nextcall_analysis.declarations import TypeParameter
from nextcall_analysis.libraries.faults import LibraryError
from nextcall_analysis.types import OBJECT, ArrayType, ClassType, Type, TypeName, Wildcard

MAX_DEPTH = 64  # Of type arguments, array dimensions and enclosing types together.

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
_NAME = re.compile(r"[^.;\[<>:]+")


class ClassSignature(NamedTuple):
    type_parameters: tuple[TypeParameter, ...]
    supertypes: tuple[Type, ...]


class MethodSignature(NamedTuple):
    type_parameters: tuple[TypeParameter, ...]
    parameters: tuple[Type, ...]
    result: Type


def class_signature(text: str) -> ClassSignature:
    parser = _Parser(text)
    type_parameters = parser.type_parameters()
    supertypes = [parser.type()]
    while parser.peek():
        supertypes.append(parser.type())
    return ClassSignature(type_parameters, tuple(supertypes))


@lru_cache(maxsize=4096)  # The same few recur, and their types are then shared.
def method_signature(text: str) -> MethodSignature:
    parser = _Parser(text)
    type_parameters = parser.type_parameters()
    parser.expect("(")
    parameters = []
    while not parser.accept(")"):
        parameters.append(parser.type())
    result = types.VOID if parser.accept("V") else parser.type()
    while parser.accept("^"):
        parser.type()
    parser.expect("")
    return MethodSignature(type_parameters, tuple(parameters), result)


@lru_cache(maxsize=1024)
def field_signature(text: str) -> Type:
    parser = _Parser(text)
    type_ = parser.type()
    parser.expect("")
    return type_


class _Parser:
    def __init__(self, text: str) -> None:
        self._text = text
        self._at = 0

    def type_parameters(self) -> tuple[TypeParameter, ...]:
        if not self.accept("<"):
            return ()
        parameters = []
        while not self.accept(">"):
            name = self._name()
            self.expect(":")
            bounds = [self.type()] if self.peek() in ("L", "T", "[") else []  # The class bound may be absent.
            while self.accept(":"):
                bounds.append(self.type())
            parameters.append(TypeParameter(name, () if bounds == [OBJECT] else tuple(bounds)))
        return tuple(parameters)

    def type(self, depth: int = 0) -> Type:
        if self.accept("L"):
            return self._class_type(depth)
        if self.accept("["):
            return ArrayType(self.type(_deeper(depth)))
        if self.accept("T"):
            variable = TypeName(self._name())
            self.expect(";")
            return variable
        primitive = _PRIMITIVES.get(self.peek())
        if primitive is None:
            raise self._malformed()
        self._at += 1
        return primitive

    def peek(self) -> str:
        """The next character, which is empty at the end."""
        return self._text[self._at : self._at + 1]

    def accept(self, character: str) -> bool:
        if self._text[self._at : self._at + 1] != character:
            return False
        self._at += 1
        return True

    def expect(self, character: str) -> None:
        if not self.accept(character):
            raise self._malformed()

    def _class_type(self, depth: int) -> ClassType:
        type_ = ClassType(self._name().replace("/", "."), self._arguments(depth))
        while self.accept("."):
            depth = _deeper(depth)
            outer = type_ if type_.arguments or type_.outer else None
            type_ = ClassType(f"{type_.name}${self._name()}", self._arguments(depth), outer)
        self.expect(";")
        return type_

    def _arguments(self, depth: int) -> tuple[Type, ...]:
        if not self.accept("<"):
            return ()
        depth = _deeper(depth)
        arguments: list[Type] = []
        while not self.accept(">"):
            if self.accept("*"):
                arguments.append(Wildcard())
            elif self.accept("+"):
                arguments.append(Wildcard(upper=self.type(depth)))
            elif self.accept("-"):
                arguments.append(Wildcard(lower=self.type(depth)))
            else:
                arguments.append(self.type(depth))
        return tuple(arguments)

    def _name(self) -> str:
        match = _NAME.match(self._text, self._at)
        if match is None:
            raise self._malformed()
        self._at = match.end()
        return match.group()

    def _malformed(self) -> LibraryError:
        return LibraryError(f"malformed signature {self._text[:80]!r}")


def _deeper(depth: int) -> int:
    if depth >= MAX_DEPTH:
        raise LibraryError(f"a type is nested more than {MAX_DEPTH} deep")
    return depth + 1
