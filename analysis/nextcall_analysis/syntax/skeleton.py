"""A file without its methods' bodies, so that an error in one cannot hide the declarations around it."""

import re
from collections.abc import Sequence
from enum import Enum
from typing import NamedTuple

from nextcall_analysis.syntax.tokens import (
    COMMENT,
    QUOTED,
    block_end,
    brace_balance,
    indentation_at,
    is_name,
    line_start,
    tokenize,
)

_CLASS_KEYWORD = rb"(?<![.\w$])(?:class|interface|enum|record(?=\s+\w+\s*[(<]))\b"
_STRUCTURE = re.compile(rb"%s|%s|([(){};]|%s)" % (COMMENT, QUOTED, _CLASS_KEYWORD), re.DOTALL)
_IN_BODY = re.compile(
    rb"%s|%s|([{};]|\b(?:public|protected|private)\b|%s)" % (COMMENT, QUOTED, _CLASS_KEYWORD), re.DOTALL
)
_NOT_IN_A_HEADING = frozenset(b"if for while switch catch try synchronized else return yield".split())


class _Opens(Enum):
    BLOCK = 0
    METHOD = 1
    CLASS = 2


class _Open(NamedTuple):
    offset: int
    is_class: bool


def without_bodies(text: bytes) -> bytes:
    """Offsets are kept. Closing braces that are missing are put in a body's last byte, or added at the end."""
    skeleton, balance = bytearray(text + b"\n"), brace_balance(text)
    position = heading = parentheses = 0
    keyword, in_constants = b"", False
    while match := _STRUCTURE.search(text, position):
        position, token = match.end(), match[1]
        if token in (b"(", b")"):
            parentheses = parentheses + 1 if token == b"(" else max(0, parentheses - 1)
        elif token == b"{" and keyword and not parentheses:
            heading, in_constants, keyword = position, keyword == b"enum", b""
        elif token == b"{":
            if parentheses and text[max(heading, position - 80) : position - 1].rstrip().endswith((b"(", b"=", b",")):
                continue  # An annotation's values.
            if balance:
                end, lacking = _unbalanced_body_end(text, heading, match.start(), balance, in_constants)
                balance -= lacking
            else:
                end = block_end(text, match.start()) or len(skeleton)
            if end > position:
                skeleton[position:end] = b" " * (end - 1 - position) + b"}"
            heading = position = max(position, end)
        elif token == b";":
            heading, parentheses, keyword, in_constants = position, 0, b"", False
        elif token == b"}":
            heading, in_constants = (heading, in_constants) if parentheses else (position, False)
        elif token:
            keyword, parentheses = token, 0
    return bytes(skeleton) + b"}" * max(0, brace_balance(bytes(skeleton)))


def _unbalanced_body_end(text: bytes, heading: int, start: int, balance: int, is_constant: bool) -> tuple[int, int]:
    """Where a body ends in a file that lacks `balance` closing braces, and how many of them this body lacks.

    Indentation tells, and so does the heading of a member in a place where only a statement may stand.
    """
    tokens, offsets = tokenize(text[heading:start])
    margin = indentation_at(text, heading + offsets[0] if offsets else start)
    opened = [_Open(start, is_constant or _opens(tokens)[0] is _Opens.CLASS)]
    statement, declares_class, lacking = start + 1, False, 0
    for match in _IN_BODY.finditer(text, start + 1):
        token, offset, member = match[1], match.start(), None
        if token == b"}":
            indentation = indentation_at(text, offset)
            is_first = line_start(text, offset) + indentation == offset
            if balance > 0 and is_first and indentation < margin:
                return offset, lacking + len(opened)
            if balance > 0 and is_first and indentation == margin < indentation_at(text, opened[-1].offset):
                return match.end(), lacking + len(opened) - 1
            if len(opened) > 1:
                opened.pop()
            elif lacking > balance and indentation > margin and line_start(text, offset) > start:
                lacking -= 1
            else:
                return match.end(), lacking
        elif token == b"{":
            tokens, offsets = tokenize(text[statement:offset])
            opens, name = (_Opens.CLASS, 0) if declares_class else _opens(tokens)
            member = max(statement, line_start(text, statement + offsets[name])) if opens is _Opens.METHOD else None
        elif token in (b"public", b"protected", b"private"):
            member = offset
        elif token and token != b";":
            declares_class = True
        while member is not None and balance > 0 and not opened[-1].is_class:
            opened.pop()
            lacking += 1
            if not opened:
                return member, lacking
        if token == b"{":
            opened.append(_Open(offset, opens is _Opens.CLASS))
        if token in (b"{", b"}", b";"):
            statement, declares_class = match.end(), False
    return len(text) + 1, lacking + len(opened)


def _opens(tokens: Sequence[bytes]) -> tuple[_Opens, int]:
    """What a brace opens after these tokens and, for a method, the position of its name."""
    position, depth = tokens.index(b"throws") if b"throws" in tokens else len(tokens), 0
    while position > 0:
        position -= 1
        depth += (tokens[position] == b")") - (tokens[position] == b"(")
        if depth <= 0:
            break
    name = first = position - 1
    if name < 1 or tokens[position] != b"(":
        return _Opens.BLOCK, 0
    while first > 2 and tokens[first - 1] == b".":
        first -= 2
    if tokens[name] == b">" or tokens[first - 1] == b"new":
        return _Opens.CLASS, 0
    result = tokens[name - 1]
    is_heading = is_name(tokens[name]) and (is_name(result) or result in (b">", b"]"))
    return _Opens.METHOD if is_heading and _NOT_IN_A_HEADING.isdisjoint((tokens[name], result)) else _Opens.BLOCK, name
