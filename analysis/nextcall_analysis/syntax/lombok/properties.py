"""A class's fields as Lombok sees them, and their getters, setters and withers."""

from collections.abc import Iterator
from typing import NamedTuple

from nextcall_analysis.declarations import DEPRECATED, FINAL, PUBLIC, STATIC, MethodDeclaration
from nextcall_analysis.syntax.lombok.annotations import Annotations, Options
from nextcall_analysis.types import BOOLEAN, VOID, Type


class Property(NamedTuple):
    """A field, or a parameter of a method that has a builder."""

    field_name: str
    type: Type
    flags: int
    annotations: Annotations
    naming: Options  # Its own @Accessors, over those of the classes around it.
    is_initialized: bool = False
    is_transient: bool = False

    @property
    def base_name(self) -> str | None:
        """Without its prefix. None if prefixes are given and it has none of them."""
        for prefix in self.naming.strings("prefix") or [""]:
            rest = self.field_name.removeprefix(prefix)
            if not prefix:
                return rest
            if rest not in ("", self.field_name) and not (prefix[-1].isalpha() and rest[0].islower()):
                return rest[0].lower() + rest[1:]
        return None

    @property
    def name(self) -> str:
        return self.base_name or self.field_name

    @property
    def is_settled(self) -> bool:
        """No constructor can give it a value."""
        is_constant = self.flags & FINAL and self.is_initialized and "Default" not in self.annotations
        return bool(self.flags & STATIC or is_constant)


def capitalised(name: str) -> str:
    return name[:1].upper() + name[1:]


def prefixed(prefix: str, name: str) -> str:
    return prefix + capitalised(name) if prefix else name


def accessors(field: Property, on_class: Annotations, own_type: Type) -> Iterator[MethodDeclaration]:
    name = field.base_name
    if name is None:
        return
    is_boolean, is_fluent = field.type == BOOLEAN, field.naming.is_on("fluent")
    stem = name[2:] if is_boolean and name.startswith("is") and name[2:] and not name[2].islower() else name
    kept = field.flags & (STATIC | DEPRECATED)

    if (access := _access(field, on_class, ("Getter", "Data", "Value"))) is not None:
        getter = name if is_fluent else prefixed("is" if is_boolean else "get", stem)
        yield MethodDeclaration(getter, access | kept, field.type)
    if not field.flags & FINAL and (access := _access(field, on_class, ("Setter", "Data"))) is not None:
        result = own_type if field.naming.is_on("chain", is_fluent) and not field.flags & STATIC else VOID
        setter = name if is_fluent else prefixed("set", stem)
        yield MethodDeclaration(setter, access | kept, result, (field.type,), (field.field_name,))
    if not field.is_settled and (access := _access(field, on_class, ("With", "Wither"))) is not None:
        yield MethodDeclaration(prefixed("with", stem), access | kept, own_type, (field.type,), (field.field_name,))


def _access(field: Property, on_class: Annotations, askers: tuple[str, ...]) -> int | None:
    """By the first annotation that asks for the accessor. Those on the class leave static fields out."""
    for annotations in (field.annotations, {} if field.flags & STATIC else on_class):
        for asker in askers:
            if asker in annotations:
                return annotations[asker].access("value", PUBLIC)
    return None
