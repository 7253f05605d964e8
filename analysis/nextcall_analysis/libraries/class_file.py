"""The binary layout of a class file (JVMS 4): its constants, members and attributes, not yet interpreted."""

import struct
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from nextcall_analysis.libraries.faults import LibraryError

_MAGIC = b"\xca\xfe\xba\xbe"
_UTF8 = 1
_WIDE_SIZE = 9  # A long or a double, which takes two indices.
# Bytes that each other kind of constant takes, with its tag (JVMS table 4.4-B).
_CONSTANT_SIZES = {
    **dict.fromkeys((7, 8, 16, 19, 20), 3),
    15: 4,
    **dict.fromkeys((3, 4, 9, 10, 11, 12, 17, 18), 5),
    **dict.fromkeys((5, 6), _WIDE_SIZE),
}
_HEADER = struct.Struct(">HHH")  # Of the class, and of each member.
_ATTRIBUTE_HEADER = struct.Struct(">HI")


class Member(NamedTuple):
    flags: int
    name: int  # Both are constants, of which few are ever decoded.
    descriptor: int
    attributes: dict[str, bytes]


class ClassFile:
    """Any version is read: later ones have only added constants and attributes.

    Reading past the end of anything raises IndexError or struct.error, which `checked` turns into our own.
    """

    def __init__(self, data: bytes) -> None:
        if not data.startswith(_MAGIC):
            raise LibraryError("it is not a class file")
        self.release = number(data, 6) - 44  # Major version 52 is Java 8.
        self._data = data
        self._texts: dict[int, str] = {}
        self._constants, at = _locate_constants(data)
        self.flags, this_class, superclass = _HEADER.unpack_from(data, at)
        interfaces, at = table(data, at + _HEADER.size, ">H")
        self.name = self.name_at(this_class)
        self.supertypes = [self.name_at(index) for (index,) in [(superclass,), *interfaces] if index]
        self.fields, at = self._members(at)
        self.methods, at = self._members(at)
        self.attributes, _ = self.read_attributes(data, at)

    def text_at(self, index: int) -> str:
        text = self._texts.get(index)
        if text is None:
            data, at = self._data, self._constants[index]
            if data[at] != _UTF8:
                raise LibraryError(f"constant {index} is not text")
            encoded = data[at + 3 : at + 3 + number(data, at + 1)]
            text = self._texts[index] = decode_modified_utf8(encoded)
        return text

    def name_at(self, index: int) -> str:
        """The dotted name in a Class or Package constant."""
        return self.text_at(number(self._data, self._constants[index] + 1)).replace("/", ".")

    def read_attributes(self, data: bytes, at: int) -> tuple[dict[str, bytes], int]:
        """The attributes whose count is at that offset, and where they end."""
        attributes = {}
        count = number(data, at)
        at += 2
        for _ in range(count):
            name, size = _ATTRIBUTE_HEADER.unpack_from(data, at)
            at += 6 + size
            attributes[self.text_at(name)] = data[at - size : at]
        if at > len(data):
            raise IndexError
        return attributes, at

    def _members(self, at: int) -> tuple[list[Member], int]:
        members = []
        count = number(self._data, at)
        at += 2
        for _ in range(count):
            flags, name, descriptor = _HEADER.unpack_from(self._data, at)
            attributes, at = self.read_attributes(self._data, at + 6)
            members.append(Member(flags, name, descriptor, attributes))
        return members, at


@contextmanager
def checked(data: bytes) -> Iterator[ClassFile]:
    try:
        yield ClassFile(data)
    except (IndexError, struct.error):
        raise LibraryError("the class file is truncated or damaged") from None


def number(data: bytes, at: int = 0) -> int:
    """The unsigned two bytes at that offset."""
    return data[at] << 8 | data[at + 1]


def table(data: bytes, at: int, row: str) -> tuple[Iterator[tuple[int, ...]], int]:
    """The rows whose count is at that offset, and where they end. `row` is a format of the `struct` module."""
    end = at + 2 + number(data, at) * struct.calcsize(row)
    if end > len(data):
        raise IndexError
    return struct.iter_unpack(row, data[at + 2 : end]), end


def decode_modified_utf8(data: bytes) -> str:
    """JVMS 4.4.7: NUL takes two bytes, and each half of a surrogate pair is encoded by itself."""
    if data.isascii():
        return data.decode()
    try:
        text = data.replace(b"\xc0\x80", b"\0").decode("utf-8", "surrogatepass")
    except UnicodeDecodeError:
        raise LibraryError("a name is not in modified UTF-8") from None
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _locate_constants(data: bytes) -> tuple[list[int], int]:
    """Where each constant starts (0 for an unusable index), and where the pool ends."""
    starts = [0] * number(data, 8)
    indices = iter(range(1, len(starts)))
    at = 10
    for index in indices:
        starts[index] = at
        tag = data[at]
        if tag == _UTF8:
            at += 3 + (data[at + 1] << 8 | data[at + 2])
        elif (size := _CONSTANT_SIZES.get(tag)) is None:
            raise LibraryError(f"a constant has the unknown tag {tag}")
        else:
            at += size
            if size == _WIDE_SIZE:
                next(indices, None)
    return starts, at
