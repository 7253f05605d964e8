"""The JDK API that ships with Nextcall: a zip file with a listing, and one MessagePack entry for each package."""

from collections.abc import Collection, Mapping
from functools import cache, cached_property, lru_cache
from pathlib import Path

import msgspec

from nextcall_analysis.declarations import ClassDeclaration
from nextcall_analysis.libraries.archive import Archive
from nextcall_analysis.libraries.faults import READ_ERRORS, Faults
from nextcall_analysis.types import package_of

SHIPPED_TABLE = Path(__file__).with_name("jdk-api.zip")
LISTING = "package-list"

_TABLE_ERRORS = (*READ_ERRORS, msgspec.DecodeError)


class JdkTable:
    def __init__(self, path: Path, faults: Faults) -> None:
        self._archive = Archive(path)
        self._faults = faults
        self._encoded_classes = lru_cache(maxsize=64)(self._read_package)

    def packages(self) -> Mapping[str, Collection[str]]:
        return self._packages

    def find(self, name: str) -> ClassDeclaration | None:
        try:
            encoded = self._encoded_classes(package_of(name)).get(name)
            return None if encoded is None else _decoder().decode(encoded)
        except _TABLE_ERRORS as error:
            self._faults.report(error)
            return None

    def source_of(self, name: str) -> bytes | None:
        return None

    @cached_property
    def _packages(self) -> dict[str, frozenset[str]]:
        try:
            return msgspec.msgpack.decode(self._archive.read(LISTING) or b"", type=dict[str, frozenset[str]])
        except _TABLE_ERRORS as error:
            self._faults.report(error)
            return {}

    def _read_package(self, package: str) -> dict[str, msgspec.Raw]:
        data = self._archive.read(package)
        return {} if data is None else msgspec.msgpack.decode(data, type=dict[str, msgspec.Raw])


@cache
def _decoder() -> "msgspec.msgpack.Decoder[ClassDeclaration]":
    return msgspec.msgpack.Decoder(ClassDeclaration)
