"""Java's tokens, found by regular expression: unlike a parse, this means the same in half-typed code."""

import re
from collections import deque
from collections.abc import Iterator

COMMENT = rb"//[^\r\n]*+|/\*.*?(?:\*/|\Z)"
QUOTED = rb'"""(?:\\.|[^\\])*?(?:"""|\Z)|"(?:\\[^\r\n]|[^"\\\r\n])*+"?|\'(?:\\[^\r\n]|[^\'\\\r\n])*+\'?'
NAME_BYTE = rb"[\w$\x80-\xff]"
_NUMBER = rb"\.?\d(?:[eEpP][-+]|[\w.])*+"
_OPERATOR = rb"[-+*/|&=!<>]=|&&|\|\||->|::|\+\+|--|\.\.\."
_TOKEN = re.compile(rb"%s|(%s|%s|%s++|%s|\S)" % (COMMENT, QUOTED, _NUMBER, NAME_BYTE, _OPERATOR), re.DOTALL)
_BRACE = re.compile(rb"%s|%s|([{}])" % (COMMENT, QUOTED), re.DOTALL)
_NAME = re.compile(rb"(?!\d)%s+" % NAME_BYTE)
_NAME_RUN = re.compile(rb"%s*" % NAME_BYTE)
_LONGEST_NAME = 256
_LONGEST_LINE = 1000
_BLANKS = re.compile(rb"[ \t]{0,%d}" % _LONGEST_LINE)


def tokenize(text: bytes, start: int = 0) -> tuple[list[bytes], list[int]]:
    """The tokens without the comments, and the offset of each."""
    found = [match for match in _TOKEN.finditer(text, start) if match.lastindex]
    return [match[0] for match in found], [match.start() for match in found]


def is_name(token: bytes) -> bool:
    return _NAME.fullmatch(token) is not None


def is_code_at_end(text: bytes, start: int = 0) -> bool:
    """Whether a name written right after the text would be a token, not part of a comment, literal or number."""
    last = deque(_TOKEN.finditer(text + b"X", start), maxlen=1)
    return last[0][0] == b"X"


def shared_start(one: bytes, other: bytes) -> int:
    """How many bytes the two start with alike."""
    view, low, high = memoryview(one), 0, len(one)
    while low < high:
        middle = (low + high + 1) // 2
        low, high = (middle, high) if other.startswith(view[low:middle], low) else (low, middle - 1)
    return low


def line_start(text: bytes, offset: int) -> int:
    earliest = max(0, offset - _LONGEST_LINE)
    return max(earliest, text.rfind(b"\n", earliest, offset) + 1, text.rfind(b"\r", earliest, offset) + 1)


def indentation_at(text: bytes, offset: int) -> int:
    """Of the line that holds the offset."""
    blanks = _BLANKS.match(text, line_start(text, offset))
    return len(blanks[0]) if blanks else 0


def name_around(text: bytes, offset: int) -> tuple[int, int]:
    before = _NAME_RUN.match(text[max(0, offset - _LONGEST_NAME) : offset][::-1])
    after = _NAME_RUN.match(text, offset)
    assert before and after
    return offset - before.end(), after.end()


def braces(text: bytes, start: int = 0) -> Iterator[tuple[int, int]]:
    """For each brace, the offset after it and the depth there."""
    depth = 0
    for match in _BRACE.finditer(text, start):
        if match.lastindex:
            depth += 1 if match[0] == b"{" else -1
            yield match.end(), depth


def brace_balance(text: bytes) -> int:
    """How many more braces open than close."""
    found = _BRACE.findall(text)
    return found.count(b"{") - found.count(b"}")


def block_end(text: bytes, start: int) -> int | None:
    """The offset after the brace that closes the one at `start`."""
    return next((end for end, depth in braces(text, start) if depth <= 0), None)
