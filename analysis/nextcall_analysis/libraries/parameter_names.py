"""Class files often lack parameter names; another declaration of the same class can lend them."""

from collections.abc import Callable, Collection, Mapping
from operator import itemgetter

from msgspec.structs import replace

from nextcall_analysis.declarations import ClassDeclaration, MethodDeclaration
from nextcall_analysis.libraries.library import Library
from nextcall_analysis.types import erased_name, simple_name


class NamedLibrary:
    """A library whose missing parameter names come from a lender, which is asked only when some are missing.

    The methods also take the lender's order: ct.sym has them by the release that added them, not as declared.
    """

    def __init__(self, library: Library, lender: Callable[[str], ClassDeclaration | None]) -> None:
        self._library = library
        self._lender = lender

    def packages(self) -> Mapping[str, Collection[str]]:
        return self._library.packages()

    def find(self, name: str) -> ClassDeclaration | None:
        declaration = self._library.find(name)
        if declaration is None or not any(map(_lacks_names, declaration.methods)):
            return declaration
        lent = self._lender(name)
        if lent is None:
            return declaration
        known = {_overload(method): (place, method.parameter_names) for place, method in enumerate(lent.methods)}
        placed = [(*known.get(_overload(method), (len(lent.methods), ())), method) for method in declaration.methods]
        methods = tuple(
            replace(method, parameter_names=names) if _lacks_names(method) else method
            for _, names, method in sorted(placed, key=itemgetter(0))
        )
        return replace(declaration, methods=methods)

    def source_of(self, name: str) -> bytes | None:
        return self._library.source_of(name)


def _lacks_names(method: MethodDeclaration) -> bool:
    return bool(method.parameters) and not method.parameter_names


def _overload(method: MethodDeclaration) -> tuple[str, ...]:
    """Simple names are all that a source file's types and a class file's have in common before linking."""
    return (method.name, *map(simple_name, map(erased_name, method.parameters)))
