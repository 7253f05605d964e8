"""Relations between types. Fitting is judged on erasures: the code is assumed to compile."""

from typing import NamedTuple

from nextcall_analysis.declarations import INTERFACE, STATIC
from nextcall_analysis.semantics.classes import ClassInfo, Field, Method
from nextcall_analysis.semantics.index import ARRAY_CLASS, TypeIndex
from nextcall_analysis.types import (
    BOXES,
    NULL,
    OBJECT,
    UNBOXED,
    UNINFERRED,
    ArrayType,
    ClassType,
    Primitive,
    Type,
    TypeName,
    TypeVariable,
    Wildcard,
    boxed,
    erased_name,
    erasure,
    substitute,
    substitute_class,
)

_MAX_MERGING = 2  # The bound of Integer and String is infinite: Comparable<? extends Comparable<...>>.
NUMERIC = ("byte", "short", "int", "long", "float", "double")
_WIDER = {name: frozenset(NUMERIC[rank:]) for rank, name in enumerate(NUMERIC)}
_WIDER |= {"char": frozenset({"char", *NUMERIC[2:]}), "boolean": frozenset({"boolean"})}


class View(NamedTuple):
    """A class through which a value's members are seen."""

    info: ClassInfo
    type: ClassType

    def type_of(self, member: Method | Field, type_: Type) -> Type:
        """A type in a member's declaration, with the value's type arguments in it."""
        if member.flags & STATIC:
            return type_
        bindings = self.info.bindings(self.type)
        inherited = self.info.member_type(type_, member.owner)
        if bindings is None:
            return erasure(type_) if member.owner.is_generic else type_
        return substitute(inherited, bindings)


def views(index: TypeIndex, type_: Type) -> list[View]:
    """One for most types; one for each bound of a type variable; none for an unknown or primitive type."""
    if isinstance(type_, ClassType):
        info = index.find(type_.name)
        return [View(info, _captured(info, type_))] if info else []
    if isinstance(type_, TypeVariable):
        return [view for bound in type_.bounds or (OBJECT,) for view in views(index, bound)]
    if isinstance(type_, Wildcard):
        return views(index, type_.upper or OBJECT)
    if isinstance(type_, ArrayType):
        return views(index, ClassType(ARRAY_CLASS.name, (type_.element,)))
    return []


def _captured(info: ClassInfo, type_: ClassType) -> ClassType:
    if Wildcard not in map(type, type_.arguments) or len(type_.arguments) != len(info.variables):
        return type_
    arguments = tuple([TypeVariable("", (), a.lower) if isinstance(a, Wildcard) else a for a in type_.arguments])
    bindings = dict(zip(info.variables, arguments, strict=True))
    for variable, written, capture in zip(info.variables, type_.arguments, arguments, strict=True):
        if isinstance(written, Wildcard) and isinstance(capture, TypeVariable):
            declared = [substitute(bound, bindings) for bound in variable.bounds]
            upper = written.upper
            if upper is None or upper == OBJECT:
                capture.bounds = tuple(declared)
            else:
                capture.bounds = (*(b for b in declared if not is_subtype(info.index, upper, b)), upper)
    return ClassType(type_.name, arguments, type_.outer)


def as_supertype(index: TypeIndex, type_: Type, name: str) -> ClassType | None:
    """`ArrayList<String>` as `Iterable` is `Iterable<String>`."""
    for info, viewed in views(index, type_):
        if info.name == name:
            return viewed
        if name in info.ancestors:
            bindings = info.bindings(viewed)
            return ClassType(name) if bindings is None else substitute_class(info.ancestors[name][1], bindings)
    return None


def is_subtype(index: TypeIndex, actual: Type, formal: Type) -> bool:
    """Primitive widening counts. What is unknown gets the benefit of the doubt."""
    if isinstance(actual, TypeName):
        return not (actual.name and isinstance(formal, Primitive))
    if isinstance(formal, Primitive):
        return isinstance(actual, Primitive) and formal.name in _WIDER.get(actual.name, ())
    if isinstance(actual, Primitive):
        return actual == NULL
    if isinstance(formal, TypeName) or actual is UNINFERRED:
        return True
    if isinstance(formal, TypeVariable):
        return actual is formal or all(is_subtype(index, actual, bound) for bound in formal.bounds)
    if isinstance(actual, TypeVariable):
        return any(is_subtype(index, bound, formal) for bound in actual.bounds or (OBJECT,))
    if isinstance(formal, ArrayType):
        if not isinstance(actual, ArrayType):
            return False
        if isinstance(actual.element, Primitive) or isinstance(formal.element, Primitive):
            return actual.element == formal.element
        return is_subtype(index, actual.element, formal.element)
    name = erased_name(formal)
    info = index.find(ARRAY_CLASS.name if isinstance(actual, ArrayType) else erased_name(actual))
    if info is None or name in info.ancestors:
        return True
    return info.is_partly_unknown and not name.startswith("java.lang.")


def is_assignable(index: TypeIndex, actual: Type, formal: Type) -> bool:
    """Subtyping, after boxing or unboxing."""
    if isinstance(formal, Primitive):
        return actual is UNINFERRED or is_subtype(index, UNBOXED.get(erased_name(actual), actual), formal)
    return is_subtype(index, boxed(actual), formal)


def assignable_to(index: TypeIndex, name: str) -> frozenset[str]:
    """The erased names of all the types that take a value of this erased name."""
    if name in _WIDER:
        name = BOXES[Primitive(name)].name
    info = index.find(name)
    if info is None:
        return frozenset({name, OBJECT.name} if name and name != "void" else ())
    return info.ancestor_names | _WIDER[UNBOXED[name].name] if name in UNBOXED else info.ancestor_names


def common_supertype(index: TypeIndex, first: Type, second: Type, depth: int = 0) -> Type:
    """The least upper bound (JLS 4.10.4)."""
    if first == second or second == NULL or second is UNINFERRED or isinstance(second, TypeName):
        return first
    if first == NULL or first is UNINFERRED or isinstance(first, TypeName):
        return second
    if isinstance(first, ArrayType) and isinstance(second, ArrayType):
        if isinstance(first.element, Primitive) or isinstance(second.element, Primitive):
            return OBJECT
        return ArrayType(common_supertype(index, first.element, second.element, depth))
    for one, other in ((first, second), (second, first)):
        if isinstance(one, TypeVariable) and isinstance(other, TypeVariable) and other in one.bounds:
            return other
    above_second = {name for info, _ in views(index, second) for name in info.ancestors}
    common = {
        info for view in views(index, first) for info, _ in view.info.ancestors.values() if info.name in above_second
    }
    above_others = {name for info in common for name in info.ancestors if name != info.name}
    # As javac orders them: the class, then the interfaces that lie deepest.
    least = sorted(
        (i for i in common if i.name not in above_others),
        key=lambda i: (i.flags & INTERFACE, -len(i.ancestors), i.name),
    )
    bounds = tuple(_merged(index, first, second, info.name, depth) for info in least)
    return bounds[0] if len(bounds) == 1 else TypeVariable("", bounds)


def _merged(index: TypeIndex, first: Type, second: Type, name: str, depth: int) -> ClassType:
    one, other = as_supertype(index, first, name), as_supertype(index, second, name)
    if one is None or other is None or len(one.arguments) != len(other.arguments):
        return ClassType(name)
    arguments: list[Type] = []
    for mine, theirs in zip(one.arguments, other.arguments, strict=True):
        if mine == theirs or mine is UNINFERRED or theirs is UNINFERRED:
            arguments.append(theirs if mine is UNINFERRED else mine)
        else:
            arguments.append(
                Wildcard(common_supertype(index, mine, theirs, depth + 1) if depth < _MAX_MERGING else None)
            )
    return ClassType(name, tuple(arguments), one.outer)


class FunctionType(NamedTuple):
    parameters: tuple[Type, ...]
    result: Type
    method: Method


def function_type(index: TypeIndex, interface: Type) -> FunctionType | None:
    """What a lambda of this type takes and gives (JLS 9.9)."""
    if not isinstance(interface, ClassType):
        return None
    info = index.find(interface.name)
    method = info and info.functional_method
    if not info or not method:
        return None
    arguments = list(interface.arguments)
    for position, (argument, variable) in enumerate(zip(arguments, info.variables, strict=False)):
        if isinstance(argument, Wildcard):
            unbounded = erasure(variable) if variable.bounds else UNINFERRED
            arguments[position] = argument.upper or argument.lower or unbounded
    view = View(info, ClassType(interface.name, tuple(arguments), interface.outer))
    parameters = tuple([view.type_of(method, parameter) for parameter in method.parameters])
    return FunctionType(parameters, view.type_of(method, method.result), method)


def element_type(index: TypeIndex, iterable: Type) -> Type | None:
    """What a for-each loop takes from it."""
    for name in (ARRAY_CLASS.name, "java.lang.Iterable"):
        if found := as_supertype(index, iterable, name):
            return found.arguments[0] if found.arguments else OBJECT
    return None
