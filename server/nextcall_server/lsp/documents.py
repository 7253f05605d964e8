"""An open document's text, and the arithmetic between LSP positions and byte offsets."""

import codecs
import re
from bisect import bisect_right
from itertools import accumulate
from pathlib import Path

from lsprotocol.types import Position, Range

from nextcall_server.lsp.transport import Json

# For each position encoding, its codec and the bytes in one of its code units.
_UNITS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}
_LONE_SURROGATE = re.compile("[\ud800-\udfff]")


class Document:
    """Lines end at LF, CRLF or CR, and nowhere else: just where `bytes.splitlines` ends them."""

    def __init__(self, path: Path, text: str, encoding: str) -> None:
        self.path = path
        self._codec, self._unit = _UNITS[encoding]
        self.replace(text)

    @property
    def source(self) -> bytes:
        """The text to analyse. Spaces stand for a byte order mark, so that offsets hold."""
        return b"   " + self.text[3:] if self.text.startswith(codecs.BOM_UTF8) else self.text

    def replace(self, text: str) -> None:
        self.text = _utf8(text)
        self._starts = _line_starts(self.text, 0)
        self.last_edit: int | None = None  # The offset after what was last typed.

    def edit(self, span: Range, text: str) -> None:
        start, end = sorted((self.offset(span.start), self.offset(span.end)))
        inserted = _utf8(text)
        growth = len(inserted) - (end - start)
        # The line before is split again too, since its CR may have gained an LF.
        first, after = max(0, self._line_of(start) - 1), self._line_of(end) + 1
        self.text = self.text[:start] + inserted + self.text[end:]
        later = [offset + growth for offset in self._starts[after:]]
        redone = _line_starts(self.text[self._starts[first] : later[0] if later else None], self._starts[first])
        self._starts[first:] = redone + later[1:]
        self.last_edit = start + len(inserted)

    def offset(self, position: Position) -> int:
        """A column past the line's end is that end, and a line past the last is the end of the text."""
        if position.line >= len(self._starts):
            return len(self.text)
        start, *following = self._starts[position.line : position.line + 2]
        line = self.text[start : following[0] if following else None].rstrip(b"\r\n")
        units = line.decode().encode(self._codec)[: position.character * self._unit]
        return start + len(units.decode(self._codec, "ignore").encode())  # Inside a character is before it.

    def range(self, start: int, end: int) -> Json:
        return {"start": self._position(start), "end": self._position(end)}

    def _position(self, offset: int) -> Json:
        line = self._line_of(offset)
        before = self.text[self._starts[line] : offset].decode(errors="ignore")
        return {"line": line, "character": len(before.encode(self._codec)) // self._unit}

    def _line_of(self, offset: int) -> int:
        return bisect_right(self._starts, offset) - 1


def _utf8(text: str) -> bytes:
    return _LONE_SURROGATE.sub("\ufffd", text).encode()  # As wide as a surrogate, in every encoding.


def _line_starts(text: bytes, start: int) -> list[int]:
    starts = list(accumulate(map(len, text.splitlines(keepends=True)), initial=start))
    return starts if text[-1:] in (b"", b"\n", b"\r") else starts[:-1]
