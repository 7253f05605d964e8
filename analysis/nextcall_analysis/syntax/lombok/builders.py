"""The classes and methods of @Builder and @SuperBuilder."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from nextcall_analysis.declarations import (
    ABSTRACT,
    CONSTRUCTOR,
    PRIVATE,
    PROTECTED,
    PUBLIC,
    STATIC,
    ClassDeclaration,
    FieldDeclaration,
    MethodDeclaration,
    TypeParameter,
)
from nextcall_analysis.syntax.lombok.annotations import Options
from nextcall_analysis.syntax.lombok.properties import Property, capitalised, prefixed
from nextcall_analysis.types import OBJECT, VOID, ClassType, Type, TypeName, Wildcard, erased_name, simple_name

# What a plural ends in, and what its singular ends in instead. The first that fits applies.
_WHOLE_WORDS = """children:child men:man women:woman mice:mouse lice:louse leaves:leaf saves:save crises:crisis
testes:testis movies:movie zombies:zombie moves:move shoes:shoe hives:hive bases:base buses:bus statuses:status
aliases:alias quizzes:quiz indices:index matrices:matrix vertices:vertex analyses:analysis theses:thesis
diagnoses:diagnosis prognoses:prognosis synopses:synopsis"""
_ENDINGS = "axes:axe ies:y oes:o sses:ss ches:ch shes:sh xes:x lves:lf rves:rf s:"
_LAST_WORD = re.compile(r"[A-Z]?[a-z]*$")
# Type parameters that no written one can collide with.
_BUILT, _SELF = TypeName("C$"), TypeName("B$")


class Builder(NamedTuple):
    declaration: ClassDeclaration
    entries: list[MethodDeclaration]  # What the class around it gains.


def own_type_of(declaration: ClassDeclaration) -> ClassType:
    return ClassType(declaration.name, _as_arguments(declaration.type_parameters))


def builder_for(
    owner: ClassDeclaration, target: MethodDeclaration, properties: Sequence[Property], options: Options
) -> Builder:
    """`target` is the constructor or method that `build` calls."""
    is_constructor = target.name == CONSTRUCTOR
    built = own_type_of(owner) if is_constructor else target.result
    variables = (*owner.type_parameters, *target.type_parameters) if is_constructor else target.type_parameters
    static = STATIC if is_constructor else target.flags & STATIC
    access = options.access("access") or 0
    inside = PUBLIC if access == PROTECTED else access  # Nobody extends a builder.
    name = options.string("builderClassName") or capitalised(simple_name(erased_name(built))) + "Builder"
    own = ClassType(f"{owner.name}${name}", _as_arguments(variables))
    methods = (
        *(method for field in properties for method in _setters(field, options, inside, own)),
        MethodDeclaration(options.string("buildMethodName", "build"), inside, built),
        MethodDeclaration(CONSTRUCTOR, 0, VOID),
    )
    declaration = ClassDeclaration(
        own.name, access | static, (), variables, _fields(properties), methods, (), owner.name, owner.header
    )
    return Builder(declaration, list(_entries(options, access, static, own, variables)))


def super_builder_for(
    owner: ClassDeclaration, superclass: Type, properties: Sequence[Property], options: Options
) -> Builder:
    name, arguments = f"{owner.name}${simple_name(owner.name)}Builder", _as_arguments(owner.type_parameters)
    variables = (
        *owner.type_parameters,
        TypeParameter(_BUILT.name, (own_type_of(owner),)),
        TypeParameter(_SELF.name, (ClassType(name, (*arguments, _BUILT, _SELF)),)),
    )
    supertypes = []
    if isinstance(superclass, TypeName):
        above = f"{superclass.name}.{simple_name(superclass.name)}Builder"
        supertypes.append(TypeName(above, (*superclass.arguments, _BUILT, _SELF)))
    methods = (
        *(method for field in properties for method in _setters(field, options, PUBLIC, _SELF)),
        MethodDeclaration(options.string("buildMethodName", "build"), PUBLIC | ABSTRACT, _BUILT),
        MethodDeclaration("self", PROTECTED | ABSTRACT, _SELF),
    )
    flags, fields = PUBLIC | STATIC | ABSTRACT, _fields(properties)
    declaration = ClassDeclaration(
        name, flags, tuple(supertypes), variables, fields, methods, (), owner.name, owner.header
    )
    any_builder = ClassType(name, (*arguments, Wildcard(), Wildcard()))
    entries = _entries(options, PUBLIC, STATIC, any_builder, owner.type_parameters)
    constructor = MethodDeclaration(CONSTRUCTOR, PROTECTED, VOID, (any_builder,), ("b",))
    return Builder(
        declaration, [*(e for e in entries if not (e.flags & STATIC and owner.flags & ABSTRACT)), constructor]
    )


def _as_arguments(variables: Sequence[TypeParameter]) -> tuple[Type, ...]:
    return tuple(TypeName(variable.name) for variable in variables)


def _fields(properties: Sequence[Property]) -> tuple[FieldDeclaration, ...]:
    return tuple(FieldDeclaration(field.name, PRIVATE, field.type) for field in properties)


def _entries(
    options: Options, access: int, static: int, builder: Type, variables: tuple[TypeParameter, ...]
) -> Iterator[MethodDeclaration]:
    if name := options.string("builderMethodName", "builder"):
        yield MethodDeclaration(name, access | static, builder, type_parameters=variables)
    if options.is_on("toBuilder"):
        yield MethodDeclaration("toBuilder", access, builder)


def _setters(field: Property, options: Options, access: int, result: Type) -> Iterator[MethodDeclaration]:
    prefix = options.string("setterPrefix")
    if "Singular" not in field.annotations or not isinstance(field.type, TypeName):
        yield MethodDeclaration(prefixed(prefix, field.name), access, result, (field.type,), (field.name,))
        return
    one = field.annotations["Singular"].string("value") or _singular(field.name)
    container, names = "java.lang.Iterable" if "Immutable" in field.type.name else "java.util.Collection", [one]
    if field.type.name.endswith("Map"):
        container, names = "java.util.Map", [f"{one}Key", f"{one}Value"]
    elif field.type.name.endswith("Table"):
        container, names = "com.google.common.collect.Table", ["rowKey", "columnKey", "value"]
    written = (*field.type.arguments, *[OBJECT] * len(names))[: len(names)]
    parts = tuple(part.upper or OBJECT if isinstance(part, Wildcard) else part for part in written)
    yield MethodDeclaration(prefixed(prefix, one), access, result, parts, tuple(names))
    many = ClassType(container, tuple(Wildcard(None if part == OBJECT else part) for part in parts))
    yield MethodDeclaration(prefixed(prefix, field.name), access, result, (many,), (field.name,))
    yield MethodDeclaration(prefixed("clear", field.name), access, result)


def _singular(plural: str) -> str:
    last_word = "".join(_LAST_WORD.findall(plural)).lower()
    for rules, fits in ((_WHOLE_WORDS, last_word.__eq__), (_ENDINGS, last_word.endswith)):
        for ending, _, replacement in (rule.partition(":") for rule in rules.split()):
            if fits(ending):
                stem, cut = plural[: -len(ending)], plural[-len(ending) :]
                return stem + (replacement.capitalize() if cut[0].isupper() else replacement)
    return plural
