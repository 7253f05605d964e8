"""Rebuilds the shipped JDK API table: `python -m nextcall_analysis.libraries.build_jdk_table JAVA_HOME`."""

import sys
import zipfile
from collections import defaultdict
from pathlib import Path

import msgspec
import typer
from msgspec.structs import replace

from nextcall_analysis.declarations import PROTECTED, PUBLIC, ClassDeclaration
from nextcall_analysis.libraries.faults import READ_ERRORS, Faults, LibraryError, reason
from nextcall_analysis.libraries.jdk import jdk_sources
from nextcall_analysis.libraries.jdk_api import read_api
from nextcall_analysis.libraries.jdk_table import LISTING, SHIPPED_TABLE
from nextcall_analysis.libraries.library import Library
from nextcall_analysis.libraries.names import qualified
from nextcall_analysis.libraries.parameter_names import NamedLibrary
from nextcall_analysis.types import erased_name, package_of

_API = PUBLIC | PROTECTED


def main(java_home: Path, out: Path = SHIPPED_TABLE) -> None:
    """Write the public and protected API of a JDK, with parameter names from its src.zip."""
    try:
        sources = jdk_sources(java_home, _stop)
        if sources is None:
            raise LibraryError("it has no src.zip")
        count = write_table(NamedLibrary(read_api(java_home, None, Faults(java_home, _stop)), sources.declaration), out)
    except READ_ERRORS as error:
        sys.exit(f"Cannot build the table from {java_home}: {reason(error)}.")
    print(f"Wrote {count:,} classes to {out} ({out.stat().st_size:,} bytes).")


def write_table(library: Library, out: Path) -> int:
    """The same library always gives the same bytes. Returns the number of classes."""
    classes = _api_classes(library)
    packages: defaultdict[str, dict[str, ClassDeclaration]] = defaultdict(dict)
    for name, declaration in sorted(classes.items()):
        packages[package_of(name)][name] = declaration
    listing = {
        package: public
        for package, names in sorted(library.packages().items())
        if (public := [name for name in sorted(names) if _is_api(classes.get(qualified(package, name)))])
    }
    with zipfile.ZipFile(out, "w") as table:
        for entry, content in {LISTING: listing, **packages}.items():
            table.writestr(zipfile.ZipInfo(entry), msgspec.msgpack.encode(content), zipfile.ZIP_DEFLATED, 9)
    return len(classes)


def _api_classes(library: Library) -> dict[str, ClassDeclaration]:
    """Public classes, and their supertypes of any access: StringBuilder inherits `length` from a hidden one."""
    classes: dict[str, ClassDeclaration] = {}

    def add(declaration: ClassDeclaration | None) -> None:
        if declaration is None or declaration.name in classes:
            return
        members = {name: library.find(f"{declaration.name}${name}") for name in declaration.nested}
        classes[declaration.name] = replace(
            declaration,
            fields=tuple(field for field in declaration.fields if field.flags & _API),
            methods=tuple(method for method in declaration.methods if method.flags & _API),
            nested=tuple(name for name, member in members.items() if _is_api(member)),
        )
        for member in filter(_is_api, members.values()):
            add(member)
        for name in filter(None, (declaration.outer, *map(erased_name, declaration.supertypes))):
            if name not in classes:
                add(library.find(name))

    for package, names in library.packages().items():
        for declaration in filter(_is_api, (library.find(qualified(package, name)) for name in names)):
            add(declaration)
    return classes


def _is_api(declaration: ClassDeclaration | None) -> bool:
    return declaration is not None and bool(declaration.flags & _API)


def _stop(message: str) -> None:
    sys.exit(message)


if __name__ == "__main__":
    typer.run(main)
