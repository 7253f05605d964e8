"""Keeps a large workspace's counts, file by file, on disk. In memory they would double what the sorted table takes."""

import tempfile
from collections.abc import ItemsView, Iterator, Mapping, ValuesView
from typing import IO

import msgspec

from nextcall_model.counting import FileUsage, MemberUsage
from nextcall_server.folders import USER_FOLDERS

_SEGMENT_BYTES = 16 << 20


class Spill:
    """The system deletes a segment once no file's counts are in it, and also if we are killed."""

    def __init__(self) -> None:
        self._segment: IO[bytes] | None = None
        self._end = 0

    def keep(self, usage: FileUsage) -> FileUsage:
        """Where the disk will not take it, it stays in memory."""
        encoded = msgspec.msgpack.encode(usage.members)
        try:
            if self._segment is None or self._end > _SEGMENT_BYTES:
                self._segment = tempfile.TemporaryFile(buffering=0, dir=USER_FOLDERS.user_cache_path)  # noqa: SIM115
                self._end = 0
            start = self._segment.seek(self._end)
            if self._segment.write(encoded) != len(encoded):
                return usage
        except OSError:
            return usage
        self._end += len(encoded)
        return FileUsage(_SpilledMembers(self._segment, start, len(encoded)), usage.identity)


class _SpilledMembers(Mapping[int, MemberUsage]):
    """Each use reads them all."""

    __slots__ = ("_segment", "_size", "_start")

    def __init__(self, segment: IO[bytes], start: int, size: int) -> None:
        self._segment, self._start, self._size = segment, start, size

    def _read(self) -> dict[int, MemberUsage]:
        self._segment.seek(self._start)
        return msgspec.msgpack.decode(self._segment.read(self._size), type=dict[int, MemberUsage])

    def __getitem__(self, digest: int) -> MemberUsage:
        return self._read()[digest]

    def __iter__(self) -> Iterator[int]:
        return iter(self._read())

    def __len__(self) -> int:
        return len(self._read())

    def items(self) -> ItemsView[int, MemberUsage]:
        return self._read().items()

    def values(self) -> ValuesView[MemberUsage]:
        return self._read().values()
