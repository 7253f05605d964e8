"""Results of indexing, kept between runs and shared by all of a user's workspaces."""

import logging
import shutil
import sqlite3
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

import diskcache
import msgspec
import xxhash

from nextcall_model.code_version import code_version
from nextcall_server.folders import USER_FOLDERS

MAX_CACHE_BYTES = 512 << 20
_DIGEST_BYTES = 16

T = TypeVar("T")


class Cache:
    """A fault here costs time, never a result."""

    def __init__(self) -> None:
        self._folder = USER_FOLDERS.user_cache_path / "index"
        self._store: diskcache.Cache | None = None
        with self._faults_survived():
            self._store = diskcache.Cache(
                self._folder,
                timeout=0.2,
                disk=_BytesOnly,
                size_limit=MAX_CACHE_BYTES,
                disk_min_file_size=MAX_CACHE_BYTES,  # Everything goes in the one database.
                sqlite_synchronous=0,
                sqlite_mmap_size=0,
                sqlite_cache_size=256,
            )

    def get(self, key: bytes, type_: type[T]) -> T | None:
        key, entry = _versioned(key), b""
        with self._faults_survived():
            entry = self._store.get(key, b"") if self._store is not None else b""
        encoded = entry[_DIGEST_BYTES:]
        is_whole = entry[:_DIGEST_BYTES] == xxhash.xxh3_128_digest(key + encoded)
        return msgspec.msgpack.decode(encoded, type=type_) if is_whole else None

    def set(self, key: bytes, value: object) -> None:
        key, encoded = _versioned(key), msgspec.msgpack.encode(value)
        with self._faults_survived():
            if self._store is not None:
                self._store.set(key, xxhash.xxh3_128_digest(key + encoded) + encoded)

    @contextmanager
    def _faults_survived(self) -> Iterator[None]:
        try:
            yield
        except diskcache.Timeout:
            pass  # Another editor is writing.
        except Exception as error:  # A damaged table of settings can make the library raise anything.
            logging.warning("Going on without the cache in %s: %s", self._folder, error)
            self._store = None
            if type(error) is sqlite3.DatabaseError:  # It is corrupt. The next run starts a new one.
                traceback.clear_frames(error.__traceback__)  # They hold it open, and Windows deletes no open file.
                shutil.rmtree(self._folder, ignore_errors=True)


def _versioned(key: bytes) -> bytes:
    return xxhash.xxh3_128_digest(code_version().encode() + key)


class _BytesOnly(diskcache.Disk):  # type: ignore[misc]
    """Never unpickles, whatever the database says of an entry."""

    def fetch(self, mode: int, filename: str | None, value: Any, read: bool) -> bytes:
        return value if isinstance(value, bytes) else b""
