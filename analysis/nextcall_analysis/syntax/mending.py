"""Supply the semicolons, brackets, quotes and operands that half-typed code lacks.

tree-sitter's own recovery often throws away the statements around an error. Mending reads left to right and
looks at most two tokens ahead, so that it treats the start of a member alike whatever follows.
"""

import re
from bisect import bisect_right
from collections.abc import Sequence
from typing import NamedTuple

from nextcall_analysis.syntax.nesting import Bracket, Nesting
from nextcall_analysis.syntax.tokens import indentation_at, is_name, tokenize

GAP = b"$"  # Stands for a missing name or operand.
_CONTROL = frozenset(b"if for while switch catch try synchronized".split())
_MODIFIERS = frozenset(b"public protected private static final abstract".split())
_PRIMITIVES = frozenset(b"boolean byte char short int long float double void".split())
_OPENS_STATEMENT = (
    (_CONTROL - {b"switch"}) | _MODIFIERS | frozenset(b"return throw break continue do else case".split())
)
_JOINS = frozenset(b"instanceof extends implements throws permits default".split())
_NEEDS_MORE = (
    _OPENS_STATEMENT | _JOINS | _PRIMITIVES | frozenset(b"var new assert yield class interface enum super".split())
)
_NEEDS_OPERAND = frozenset(b". :: : < = += -= == != <= >= && || + - * / % ! -> new throw".split())
_CLOSED_QUOTE = re.compile(rb"""(["'])(?:\\.|[^\\])*\1""", re.DOTALL)


class Mended(NamedTuple):
    text: bytes
    insertions: Sequence[tuple[int, int]] = ()  # Where each ends in `text`, and where it stands in the original.

    def original(self, offset: int) -> int:
        after = bisect_right(self.insertions, offset, key=lambda insertion: insertion[0])
        end, place = self.insertions[after - 1] if after else (0, 0)
        return min([place + offset - end, *(later for _, later in self.insertions[after : after + 1])])


def mend(text: bytes, is_member: bool) -> Mended:
    """Everything open at the end is closed. In a member, only the last brace may close the outermost block."""
    return _Mender(text, is_member).mended()


class _Mender:
    def __init__(self, text: bytes, is_member: bool) -> None:
        self._text, self._is_member = text, is_member
        self._nesting = Nesting()
        self._result, self._copied = bytearray(), 0
        self._insertions: list[tuple[int, int]] = []
        self._previous_end = 0

    def mended(self) -> Mended:
        tokens, offsets = tokenize(self._text)
        for token, offset, following in zip(tokens, offsets, [*tokens[1:], b""], strict=False):
            if self._is_stray(token, following):
                self._insert(offset, b"")
                self._result += b" "
                self._copied += 1
                continue
            if lacking := self._lacking_before(token, offset, following):
                self._insert(offset, lacking)
                for part in tokenize(lacking)[0]:
                    self._nesting.read(part, offset)
            self._nesting.read(token, offset)
            self._previous_end = offset + len(token)
            if token[0] in b"\"'" and not _CLOSED_QUOTE.fullmatch(token):
                self._insert(self._previous_end, token[:1])
        is_whole = len(self._nesting.stack) == 1 and self._nesting.previous in (b";", b"}")
        self._insert(len(self._text), b"" if is_whole else b"\n" + self._operand() + self._nesting.ending())
        return Mended(bytes(self._result), self._insertions)

    def _insert(self, offset: int, addition: bytes) -> None:
        self._result += self._text[self._copied : offset] + addition
        self._copied = offset
        if addition:
            self._insertions.append((len(self._result), offset))

    def _is_stray(self, token: bytes, following: bytes) -> bool:
        stack = self._nesting.stack
        if token in (b")", b"]"):
            return stack[-1].opener not in (b"(", b"[") and not self._is_body_in_parentheses()
        is_body = token == b"}" and len(stack) == 2 and stack[1].is_code and not stack[0].has_value
        return self._is_member and is_body and bool(following)

    def _is_body_in_parentheses(self) -> bool:
        """Between the statements of a lambda or the members of a class that is an argument."""
        stack = self._nesting.stack
        return len(stack) > 2 and stack[-1].is_code and stack[-1].statement_start is None and stack[-2].opener == b"("

    def _lacking_before(self, token: bytes, offset: int, following: bytes) -> bytes:
        nesting = self._nesting
        top, previous = nesting.stack[-1], nesting.previous
        if previous == b"}" and nesting.closed.before == b"try" and token not in (b"catch", b"finally"):
            return b"finally{}"
        if token == b"}":
            if top.is_code and (top.statement_start is None or previous == b":"):
                return b""
            return self._operand() if top.opener == b"{" and not top.is_code else self._statement_end()
        if token == b";" and not top.takes_semicolons:
            return self._operand() + self._closed_lists()
        if token in (b"catch", b"finally") and top.before in (b"try", b"catch") and previous == b";":
            return b"}"
        if token in (b")", b"]") and top.is_code:
            return b"}"
        if token == b")":
            return self._operand() + top.closing()[:-1]
        if token in (b";", b"]", b","):
            return b"" if previous == b"*" else self._operand()  # Not `import java.util.*;`.
        if token == b"{":
            opens_value = previous in (b"->", b"]") or top.annotation is not None
            has_body = previous == b")" and (nesting.closed.is_creation or nesting.closed.before == b"switch")
            return b"" if top.opener != b"(" or opens_value or has_body else self._operand() + self._closed_lists()
        if (is_name(token) or token == b"@") and self._starts_statement(token, offset, following):
            return self._statement_end()
        return b""

    def _operand(self) -> bytes:
        previous, top = self._nesting.previous, self._nesting.stack[-1]
        if previous == b"new":
            return b" " + GAP + b"()" if self._nesting.after_new else b""
        lacks_condition = previous == b"(" and top.before in _CONTROL and top.before != b"for"
        lacks_argument = previous == b"," and top.opener == b"("
        return b" " + GAP if previous in _NEEDS_OPERAND or lacks_condition or lacks_argument else b""

    def _closed_lists(self) -> bytes:
        return b"".join(map(Bracket.closing, self._nesting.open_lists()))

    def _statement_end(self) -> bytes:
        lists = self._nesting.open_lists()
        block = self._nesting.stack[-1 - len(lists)]
        is_annotation = bool(lists) and lists[-1].annotation is not None
        return self._operand() + self._closed_lists() + (b"" if is_annotation else block.statement_ending())

    def _starts_statement(self, token: bytes, offset: int, following: bytes) -> bool:
        """Whether this word cannot go on with the unfinished statement before it."""
        top, previous = self._nesting.stack[-1], self._nesting.previous
        if top.is_code and (top.statement_start is None or previous == b":"):
            return False
        if (token in _JOINS and following not in (b":", b"->")) or (token == b"when" and top.in_label):
            return False
        on_new_line = b"\n" in (gap := self._text[self._previous_end : offset]) or b"\r" in gap
        if previous in _NEEDS_OPERAND or previous in (b"(", b","):
            if token in _OPENS_STATEMENT:
                return token != b"final" and (previous, token) != (b"->", b"throw")
            if previous == b"." and token in _PRIMITIVES:
                return True
            goes_on = (previous == b"." and following == b"(") or (previous == b"," and top.is_code)
            return on_new_line and not goes_on and self._is_outdented(offset)
        return (on_new_line or top.is_code) and self._was_complete(token, offset, on_new_line)

    def _was_complete(self, token: bytes, offset: int, on_new_line: bool) -> bool:
        """Whether the statement before this word lacks nothing but its closing brackets and semicolon."""
        nesting = self._nesting
        top, previous, closed = nesting.stack[-1], nesting.previous, nesting.closed
        if previous == b"}":
            return token not in (b"else", b"catch", b"finally", b"while") or not top.is_code
        if previous == b")":
            if closed.before in _CONTROL or closed.annotation is not None:
                return False
            is_call = closed.is_creation or (is_name(closed.before) and closed.before not in _NEEDS_MORE)
            return is_call or (on_new_line and self._is_outdented(offset))  # It may be a cast.
        if previous in (b"break", b"continue", b"return"):
            return token in _OPENS_STATEMENT
        if previous[0] in b"\"'" or previous[:1].isdigit():
            return True
        if not on_new_line or previous in _NEEDS_MORE or top.in_label or nesting.annotation is not None:
            return False
        if previous == b"]" or previous[:1].isupper():  # It may be the type of a declaration.
            return top.has_value or self._is_outdented(offset)
        return is_name(previous) or previous in (b"++", b"--")

    def _is_outdented(self, offset: int) -> bool:
        """A statement's later lines are indented more than its first."""
        start = self._nesting.stack[-1 - len(self._nesting.open_lists())].statement_start
        return indentation_at(self._text, offset) <= indentation_at(self._text, start or 0)
