"""A library of Java sources, each parsed when one of its classes is first wanted."""

import re
from collections.abc import Collection, Mapping
from functools import cached_property

from nextcall_analysis.declarations import ClassDeclaration
from nextcall_analysis.libraries.faults import Faults
from nextcall_analysis.libraries.files import Files, listing_of
from nextcall_analysis.libraries.names import is_identifier, possible_top_levels
from nextcall_analysis.libraries.source_files import declared_classes, read_text
from nextcall_analysis.types import package_of

_SPACE = rb"(?:\s|//[^\r\n]*+|/\*.*?\*/)"
_PACKAGE = re.compile(rb"%b*+package%b++((?:[\w$.\x80-\xff]|%b)++);" % (_SPACE, _SPACE, _SPACE), re.DOTALL)


class SourceLibrary:
    """The tree may hold any number of package roots, at any depth."""

    def __init__(self, files: Files, faults: Faults) -> None:
        self._files = files
        self._faults = faults
        self._parsed: dict[str, dict[str, ClassDeclaration]] = {}  # By file, for the member classes wanted later.
        self._seen_in: dict[str, str] = {}  # The only way to a class that is in a file of another name.

    def packages(self) -> Mapping[str, Collection[str]]:
        return self._entries

    def find(self, name: str) -> ClassDeclaration | None:
        entry = self._entry_of(name)
        if entry is None:
            return None
        if entry not in self._parsed:
            text = read_text(self._files, entry, self._faults)
            self._parsed[entry] = {} if text is None else declared_classes(text, entry, self._faults)
            self._seen_in.update(dict.fromkeys(self._parsed[entry], entry))
        return self._parsed[entry].get(name)

    def source_of(self, name: str) -> bytes | None:
        entry = self._entry_of(name)
        return None if entry is None else read_text(self._files, entry, self._faults)

    def _entry_of(self, name: str) -> str | None:
        entries = self._entries.get(package_of(name), {})
        outermost_last = reversed([*possible_top_levels(name.rpartition(".")[2])])
        return next((entries[stem] for stem in outermost_last if stem in entries), self._seen_in.get(name))

    @cached_property
    def _entries(self) -> dict[str, dict[str, str]]:
        """By package and class, the file."""
        listing = listing_of(self._files, self._faults)
        packages: dict[str, dict[str, str]] = {}
        for folder in listing.folders(".java"):
            is_named_after = False
            for stem in filter(is_identifier, listing.stems(folder, ".java")):
                entry = f"{folder}{stem}.java"
                # One file speaks for a folder that is named after its package. Elsewhere each must be asked.
                if not is_named_after:
                    package = self._package_in(entry)
                    is_named_after = bool(package) and f"/{folder}".endswith(f"/{package}/".replace(".", "/"))
                if package is not None:
                    packages.setdefault(package, {}).setdefault(stem, entry)
        return packages

    def _package_in(self, entry: str) -> str | None:
        text = read_text(self._files, entry, self._faults)
        if text is None:
            return None
        match = _PACKAGE.match(text)
        return re.sub(_SPACE, b"", match[1], flags=re.DOTALL).decode(errors="replace") if match else ""
