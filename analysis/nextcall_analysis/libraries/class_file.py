"""The binary layout of a class file (JVMS 4): its constants, members and attributes, not yet interpreted."""

import struct
from functools import cache
from typing import NamedTuple

from nextcall_analysis.libraries.faults import LibraryError

_MAGIC = b"\xca\xfe\xba\xbe"
_UTF8, _LONG, _DOUBLE = 1, 5, 6
# Bytes that each other kind of constant takes, with its tag (JVMS table 4.4-B).
_CONSTANT_SIZES = {
    **dict.fromkeys((7, 8, 16, 19, 20), 3),
    15: 4,
    **dict.fromkeys((3, 4, 9, 10, 11, 12, 17, 18), 5),
    **dict.fromkeys((_LONG, _DOUBLE), 9),
}
_TRUNCATED = "the class file is truncated"


@cache
def _layout(fields: str) -> struct.Struct:
    return struct.Struct(">" + fields)


class Cursor:
    """Reads big-endian values in order. `fields` are the codes of the `struct` module."""

    def __init__(self, data: bytes, at: int = 0) -> None:
        self._data = data
        self._at = at

    def read(self, fields: str) -> tuple[int, ...]:
        layout = _layout(fields)
        return layout.unpack(self.take(layout.size))

    def table(self, fields: str, count: str = "H") -> list[tuple[int, ...]]:
        """A count, then that many rows."""
        layout = _layout(fields)
        return list(layout.iter_unpack(self.take(self.read(count)[0] * layout.size)))

    def take(self, size: int) -> bytes:
        taken = self._data[self._at : self._at + size]
        if len(taken) < size:
            raise LibraryError(_TRUNCATED)
        self._at += size
        return taken


class Member(NamedTuple):
    flags: int
    name: str
    descriptor: str
    attributes: dict[str, bytes]


class ClassFile:
    """Any version is read: later ones have only added constants and attributes."""

    def __init__(self, data: bytes) -> None:
        if not data.startswith(_MAGIC):
            raise LibraryError("it is not a class file")
        self.release = Cursor(data, 6).read("H")[0] - 44  # Major version 52 is Java 8.
        self._data = data
        self._texts: dict[int, str] = {}
        self._constants, end = _locate_constants(data)
        cursor = Cursor(data, end)
        self.flags, this_class, superclass = cursor.read("HHH")
        self.name = self.name_at(this_class)
        supertypes = [superclass] if superclass else []
        supertypes += [index for (index,) in cursor.table("H")]
        self.supertypes = [self.name_at(index) for index in supertypes]
        self.fields = self._members(cursor)
        self.methods = self._members(cursor)
        self.attributes = self.read_attributes(cursor)

    def text_at(self, index: int) -> str:
        text = self._texts.get(index)
        if text is None:
            cursor = self._constant(index)
            tag, size = cursor.read("BH")
            if tag != _UTF8:
                raise LibraryError(f"constant {index} is not text")
            text = self._texts[index] = decode_modified_utf8(cursor.take(size))
        return text

    def name_at(self, index: int) -> str:
        """The dotted name in a Class or Package constant."""
        return self.text_at(self._constant(index).read("xH")[0]).replace("/", ".")

    def read_attributes(self, cursor: Cursor) -> dict[str, bytes]:
        attributes = {}
        for _ in range(cursor.read("H")[0]):
            name, size = cursor.read("HI")
            attributes[self.text_at(name)] = cursor.take(size)
        return attributes

    def _members(self, cursor: Cursor) -> list[Member]:
        members = []
        for _ in range(cursor.read("H")[0]):
            flags, name, descriptor = cursor.read("HHH")
            members.append(Member(flags, self.text_at(name), self.text_at(descriptor), self.read_attributes(cursor)))
        return members

    def _constant(self, index: int) -> Cursor:
        if index >= len(self._constants) or not self._constants[index]:
            raise LibraryError(f"there is no constant {index}")
        return Cursor(self._data, self._constants[index])


def decode_modified_utf8(data: bytes) -> str:
    """JVMS 4.4.7: NUL takes two bytes, and each half of a surrogate pair is encoded by itself."""
    try:
        text = data.replace(b"\xc0\x80", b"\0").decode("utf-8", "surrogatepass")
    except UnicodeDecodeError:
        raise LibraryError("a name is not in modified UTF-8") from None
    return text if text.isascii() else text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _locate_constants(data: bytes) -> tuple[list[int], int]:
    """Where each constant starts (0 for an unusable index), and where the pool ends. Few are ever decoded."""
    (count,) = Cursor(data, 8).read("H")
    starts = [0]
    at = 10
    try:
        while len(starts) < count:
            starts.append(at)
            tag = data[at]
            if tag == _UTF8:
                at += 3 + (data[at + 1] << 8 | data[at + 2])
                continue
            at += _CONSTANT_SIZES[tag]
            if tag in (_LONG, _DOUBLE):
                starts.append(0)
    except IndexError:
        raise LibraryError(_TRUNCATED) from None
    except KeyError as error:
        raise LibraryError(f"a constant has the unknown tag {error}") from None
    return starts, at
