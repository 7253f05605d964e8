"""Several libraries as one."""

from collections.abc import Callable, Collection, Mapping, Sequence
from functools import cached_property
from itertools import chain

from nextcall_analysis.declarations import ClassDeclaration
from nextcall_analysis.libraries.library import Library


class CombinedLibrary:
    """The first part that has a class wins. The parts are not opened until something is asked."""

    def __init__(self, open_parts: Callable[[], Sequence[Library]]) -> None:
        self._open_parts = open_parts

    def packages(self) -> Mapping[str, Collection[str]]:
        return self._packages

    def find(self, name: str) -> ClassDeclaration | None:
        for part in self._parts:
            if declaration := part.find(name):
                return declaration
        return None

    def source_of(self, name: str) -> bytes | None:
        return next(filter(None, (part.source_of(name) for part in self._parts)), None)

    @cached_property
    def _parts(self) -> Sequence[Library]:
        return self._open_parts()

    @cached_property
    def _packages(self) -> Mapping[str, Collection[str]]:
        listings = [listing for part in self._parts if (listing := part.packages())]
        if len(listings) == 1:
            return listings[0]
        return {
            package: {name for listing in listings for name in listing.get(package, ())} for package in chain(*listings)
        }
