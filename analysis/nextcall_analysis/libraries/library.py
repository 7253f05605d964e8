"""What the type system asks of any source of classes."""

from collections.abc import Collection, Mapping
from typing import Protocol

from nextcall_analysis.declarations import ClassDeclaration


class Library(Protocol):
    """Nothing here raises: a fault is reported once as a warning, and costs only the class or file at fault."""

    def packages(self) -> Mapping[str, Collection[str]]:
        """Each package's top-level classes by simple name. The listing is read once, and no class is parsed."""
        ...

    def find(self, name: str) -> ClassDeclaration | None:
        """Read one top-level or member class by its binary name. Callers cache the result."""
        ...

    def source_of(self, name: str) -> bytes | None:
        """The UTF-8 text of the source file that declares a class, where it can be had."""
        ...
