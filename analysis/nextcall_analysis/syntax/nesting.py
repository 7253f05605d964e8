"""Follow brackets and statements through tokens, to know what is still open at any point."""

from dataclasses import dataclass, field

from nextcall_analysis.syntax.tokens import is_name

_AFTER_PARENTHESES = dict.fromkeys((b"switch", b"synchronized", b"try", b"catch"), b"{}")
_AFTER_BLOCK = {b"try": b"finally{}", b"do": b"while(true)"}
IN_TYPE_ARGUMENTS = frozenset(b". , ? [ ] @ < >".split())


@dataclass(slots=True)
class Bracket:
    """An open bracket, with what the statement or list inside it still lacks."""

    opener: bytes = b""
    before: bytes = b""  # The token before it; for a brace after parentheses, the token before those.
    is_code: bool = True  # It holds statements or members, not a list of values.
    annotation: int | None = None  # The offset of the `@` whose arguments it holds or lies in.
    is_creation: bool = False  # The arguments of `new`.
    is_rule: bool = False  # The block of `case X -> {`.
    item_start: int = 0  # The offset after the opener or after its last comma.
    statement_start: int | None = None
    has_value: bool = False  # The statement has had its `=` or `return`.
    conditionals: int = 0  # Each `?` that awaits its `:`.
    semicolons: int = 0
    has_colon: bool = False
    in_label: bool = False
    angles: list[int] = field(default_factory=list)  # `item_start` at each `<` that may have opened type arguments.

    @property
    def takes_semicolons(self) -> bool:
        return self.is_code or (self.opener == b"(" and self.before in (b"for", b"try"))

    def statement_ending(self) -> bytes:
        label = (b":" if self.has_colon else b"->0") if self.in_label else b""
        return b":0" * self.conditionals + label + b";"

    def closing(self) -> bytes:
        """For a block, what follows its last statement."""
        if self.is_code:
            return b"}" + _AFTER_BLOCK.get(self.before, b"") if self.opener else b""
        lacking = b":0" * self.conditionals
        if self.opener != b"(":
            return lacking + (b"]" if self.opener == b"[" else b"}")
        return lacking + b";" * (2 - self.semicolons) * (self.before == b"for" and not self.has_colon) + b")"


class Nesting:
    def __init__(self) -> None:
        self.stack = [Bracket()]
        self.previous = b""
        self.closed = Bracket()  # The one last closed.
        self.annotation: int | None = None  # The offset of the `@`, while its name is being read.
        self.after_new = self._after_label = False

    def read(self, token: bytes, offset: int) -> None:
        top, previous = self.stack[-1], self.previous
        if top.statement_start is None:
            top.statement_start = offset
        if top.angles and token not in IN_TYPE_ARGUMENTS and not is_name(token):
            top.angles.clear()
        if token in (b"(", b"[", b"{"):
            self._open(token, offset)
        elif token in (b")", b"]", b"}"):
            self._close(token)
        elif token in _PUNCTUATION:
            self._punctuate(token, offset)
        if self.annotation is not None and token != b"." and previous not in (b"@", b"."):
            self.annotation = None
        if token == b"@":
            self.annotation = offset
        self.previous = token

    def open_lists(self) -> list[Bracket]:
        """The brackets opened in the current statement, the innermost first."""
        start = len(self.stack)
        while not self.stack[start - 1].is_code:
            start -= 1
        return self.stack[: start - 1 : -1]

    def ending(self) -> bytes:
        """What closes everything that is open, after an operand."""
        closing, after_rule = [], False
        for bracket in reversed(self.stack):
            if bracket.is_code and not after_rule:
                closing.append(bracket.statement_ending())
            closing.append(bracket.closing())
            if bracket.opener == b"(":
                closing.append(_AFTER_PARENTHESES.get(bracket.before, b""))
            after_rule = bracket.is_rule
        return b"".join(closing)

    def _open(self, opener: bytes, offset: int) -> None:
        top, previous = self.stack[-1], self.previous
        bracket = Bracket(opener, previous, False, top.annotation, item_start=offset + 1)
        if opener == b"(":
            bracket.is_creation = self.after_new
            if self.annotation is not None:
                bracket.annotation = self.annotation
        elif opener == b"{":
            in_list = top.annotation is not None or (top.opener == b"{" and not top.is_code)
            bracket.is_code = not (previous in (b"]", b"=", b"default") or (in_list and previous in (b"(", b"{", b",")))
            bracket.annotation = None if bracket.is_code else top.annotation
            bracket.is_rule = self._after_label and previous == b"->"
            if previous == b")":
                bracket.before = b"" if self.closed.before == b"try" else self.closed.before
        self.after_new &= bool(top.angles)  # The `[` of `new Task<byte[]>()`.
        self.stack.append(bracket)

    def _close(self, closer: bytes) -> None:
        if closer != b"}":
            if self.stack[-1].opener in (b"(", b"["):
                self.closed = self.stack.pop()
            return
        while len(self.stack) > 1:
            self.closed = self.stack.pop()
            if self.closed.opener == b"{":
                break
        if self.closed.is_code and (self.closed.is_rule or not self.stack[-1].has_value):
            self.stack[-1].statement_start = None

    def _punctuate(self, token: bytes, offset: int) -> None:
        top = self.stack[-1]
        if token == b",":
            top.item_start = offset + 1
        elif token == b"<":
            top.angles.append(top.item_start)
        elif token == b">":
            top.item_start = top.angles.pop() if top.angles else top.item_start
        elif token == b"?":
            top.conditionals += self.previous not in (b"<", b",")
        elif token == b":" and top.conditionals:
            top.conditionals -= 1
        elif token in (b":", b"->"):
            self._after_label, top.in_label = top.in_label, False
            top.has_colon |= token == b":"
            top.has_value |= token == b"->" and not self._after_label
        elif token in (b"case", b"default"):
            top.in_label = top.before == b"switch" and top.is_code
        elif token == b"new":
            self.after_new = self.previous != b"::"
        elif token == b";":
            while not self.stack[-1].takes_semicolons:
                self.stack.pop()
            top = self.stack[-1]
            top.semicolons += 1
            top.conditionals, top.statement_start = 0, None
            top.has_value = top.in_label = self.after_new = False
        else:
            top.has_value = True


_PUNCTUATION = frozenset(b", < > ? : -> case default new ; = += -= return throw yield".split())
