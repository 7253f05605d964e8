"""What the text before the cursor says of the place, and a parse of a member however broken or cut off."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from tree_sitter import Node

from nextcall_analysis.syntax.mending import Mended, mend
from nextcall_analysis.syntax.nesting import IN_TYPE_ARGUMENTS, Nesting
from nextcall_analysis.syntax.parsing import parse_code
from nextcall_analysis.syntax.tokens import is_code_at_end, is_name, line_start, tokenize

CURSOR = "$cursor$"  # The name that stands where the user is typing.

_OPENINGS = {"enum_constant": b"enum _{", "annotation_type_element_declaration": b"@interface _{"}
_BEFORE_AN_EXPRESSION = frozenset(b"return new else throw assert case yield do when default".split())
_ENDS_IN_A_NEW_LINE = re.compile(rb"[\r\n][ \t]*\Z")
# `order.` above `items.add(x);` parses, but as one chain.
_DANGLING = re.compile(rb"(?:\.|= new)[ \t]*+[\r\n]\s*+\w++(?:\s*+[^\w\s(]|\s++\w++\s*+[=;])")


class ParsedMember(NamedTuple):
    root: Node  # The member lies in the body of a class that starts at byte 0.
    start: int
    mended: Mended
    shift: int = 0  # From the text that was parsed to the member's, where that was only its end.

    def offset_of(self, node: Node) -> int:
        """In the member's own text."""
        offset = node.start_byte - self.start
        return self.shift + (self.mended.original(offset) if self.mended.insertions else offset)

    def sound_until(self) -> int:
        """The byte of the tree at which the first mending or syntax error starts."""
        node = self.root
        while not node.is_error and (faulty := next((child for child in node.children if child.has_error), None)):
            node = faulty
        mended = [self.start + place for _, place in self.mended.insertions[:1]]
        return min([node.start_byte if node.has_error else node.end_byte, *mended])


def parse_member(text: bytes, kind: str, cursor: bytes = b"", ending: bytes = b"") -> ParsedMember:
    """A member is parsed alone, so that no error outside it can reach it."""
    opening = _OPENINGS.get(kind, b"class _{")
    mended = Mended(text + cursor + ending)
    root = parse_code(opening + mended.text + b"\n}").root_node
    if root.has_error or _has_dangling_line(text):
        mended = mend(text + cursor, is_member=True)
        root = parse_code(opening + mended.text + b"\n}").root_node
    return ParsedMember(root, len(opening), mended)


def _has_dangling_line(text: bytes) -> bool:
    ends = (match.start() + 1 for match in _DANGLING.finditer(text))
    return any(is_code_at_end(text[line_start(text, end) : end]) for end in ends)  # Not a comment's full stop.


class Prefix:
    """A member, or a whole file, cut off where a name is being typed."""

    def __init__(self, text: bytes) -> None:
        self.text, self._nesting = text, Nesting()
        self._tokens, offsets = tokenize(text)
        self._last_token_start = offsets[-1] if offsets else 0
        for token, offset in zip(self._tokens, offsets, strict=True):
            self._nesting.read(token, offset)

    @property
    def annotation_start(self) -> int | None:
        """The `@` of the annotation whose arguments hold the cursor."""
        return self._nesting.stack[-1].annotation

    def annotation(self) -> "Prefix":
        """That annotation alone, without its earlier arguments."""
        arguments = next(b for b in self._nesting.stack if b.annotation == self.annotation_start)
        heading = self.text[self.annotation_start : self.text.index(b"(", self.annotation_start) + 1]
        return Prefix(heading + self.text[arguments.item_start :])

    def parse(self, kind: str) -> ParsedMember:
        """With a call in the cursor's place, which fits wherever an expression or a statement does."""
        is_bare = self._nesting.previous in (b"::", b"case")  # `case X()` would be a record pattern.
        cursor = CURSOR.encode() + (b"" if is_bare else b"()")
        ending = self._nesting.ending()
        return parse_member(self.text, kind, cursor, ending[:-1] + b"int _;" if kind == "annotation" else ending)

    def argument_start(self) -> int | None:
        for bracket in self._nesting.open_lists():
            if bracket.opener == b"(" and (is_name(bracket.before) or bracket.is_creation):
                return bracket.item_start
        return None

    def takes_expression(self) -> bool:
        """False in a comment or literal, and where a new name, a label or a bare type comes next."""
        last, top = self._nesting.previous or b"@", self._nesting.stack[-1]
        if not is_code_at_end(self.text, self._last_token_start) or self._nesting.annotation is not None:
            return False
        if is_name(last) or last == b"]":
            # After a finished line, only its semicolon is missing.
            is_new_line = top.has_value and _ENDS_IN_A_NEW_LINE.search(self.text[-200:]) is not None
            return last in _BEFORE_AN_EXPRESSION or is_new_line
        if last == b"," and top.is_code:
            return top.in_label
        if last == b"..." or (top.opener, top.before) == (b"(", b"catch"):
            return False
        return last != b">" or not _closes_declared_type(self._tokens)


def argument_start(text: bytes) -> int | None:
    """Where the argument begins in which `text` ends."""
    return Prefix(text).argument_start()


def _closes_declared_type(tokens: Sequence[bytes]) -> bool:
    depth = 0
    for position in range(len(tokens) - 1, 0, -1):
        token = tokens[position]
        if token in (b"<", b">"):
            depth += 1 if token == b">" else -1
            if not depth:  # Otherwise it is `receiver.<T>`.
                return tokens[position - 1][:1].isupper()
        elif not is_name(token) and token not in IN_TYPE_ARGUMENTS:
            break
    return False
