"""A module's JDK and libraries, as one source of classes."""

from collections.abc import Sequence
from functools import cached_property

from nextcall_analysis.libraries.library import Library


class Classpath:
    def __init__(self, jdk: Library, libraries: Sequence[Library], latest_jdk: Library) -> None:
        self.jdk, self.libraries, self.latest_jdk = jdk, libraries, latest_jdk
        self._by_initial: dict[str, list[tuple[str, str]]] = {}

    def providers(self, package: str) -> Sequence[Library]:
        if package.startswith("java."):  # Only the JDK may define these, so no jar need be opened.
            return (self.jdk,)
        return (self.jdk, *self._by_package.get(package, ()))

    def package_names(self) -> set[str]:
        return {*self.jdk.packages(), *self._by_package}

    def with_initial(self, initial: str) -> list[tuple[str, str]]:
        """The package and simple name of each top-level class that starts with this letter, in either case."""
        if initial not in self._by_initial:
            starts = (initial.lower(), initial.upper())
            self._by_initial[initial] = [
                (package, name)
                for library in (self.jdk, *self.libraries)
                for package, names in library.packages().items()
                for name in names
                if name.startswith(starts)
            ]
        return self._by_initial[initial]

    @cached_property
    def _by_package(self) -> dict[str, list[Library]]:
        by_package: dict[str, list[Library]] = {}
        for library in self.libraries:
            for package in library.packages():
                by_package.setdefault(package, []).append(library)
        return by_package
