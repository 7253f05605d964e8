"""Make half-typed code parse."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from nextcall_analysis.syntax.tokens import COMMENT, QUOTED, block_end, braces, is_name, tokenize

CURSOR = "$cursor$"  # The name that stands where the user is typing.

_STRUCTURE = re.compile(
    rb"%s|%s|([(){};]|(?<![.\w$])(?:class|interface|enum|record(?=\s+\w+\s*[(<]))\b)" % (COMMENT, QUOTED), re.DOTALL
)
_AFTER_PARENTHESES = {b"switch": b"{}", b"synchronized": b"{}", b"try": b"{}", b"catch": b"{}"}
_BEFORE_AN_EXPRESSION = frozenset(b"return new else throw assert case yield do when".split())
_IN_TYPE_ARGUMENTS = frozenset(b". , ? [ ] @".split())


def without_bodies(text: bytes) -> bytes:
    """The text with its methods' bodies blanked, and any missing closing braces added at the end."""
    skeleton = bytearray(text)
    position, parentheses, opens_class = 0, 0, False
    while match := _STRUCTURE.search(text, position):
        position, token = match.end(), match[1]
        if token in (b"(", b")"):
            parentheses = parentheses + 1 if token == b"(" else max(0, parentheses - 1)
        elif token == b"{" and not opens_class and not parentheses:
            end = block_end(text, match.start()) or position + 1
            skeleton[position : end - 1] = b" " * (end - 1 - position)
            position = max(position, end - 1)
        elif token == b";":
            parentheses, opens_class = 0, False
        elif token and not parentheses:
            opens_class = token.isalpha()
    return bytes(skeleton) + b"\n" + b"}" * missing_braces(text)


def missing_braces(text: bytes) -> int:
    return max(0, [0, *(depth for _, depth in braces(text))][-1])


@dataclass
class _Bracket:
    """An open bracket, with what the statement or list inside it still lacks."""

    opener: bytes
    before: bytes  # The token before it.
    head: bytes = b""  # For a brace after parentheses, the token before those.
    is_list: bool = False  # An array initializer.
    is_rule: bool = False  # The block of `case X -> {`.
    item_start: int = 0  # The position of the token after the opener or after its last comma.
    conditionals: int = 0  # Each `?` that awaits its `:`.
    semicolons: int = 0
    has_colon: bool = False
    in_label: bool = False


def ending(tokens: Sequence[bytes]) -> bytes:
    """What completes a member whose tokens stop at the cursor: a call in the cursor's place, and all that is open."""
    closing = [CURSOR.encode() + (b"" if tokens and tokens[-1] == b"::" else b"()")]
    after_rule = False
    for bracket in reversed(_open_brackets(tokens)):
        closing.append(b":0" * bracket.conditionals)
        if bracket.opener == b"(":
            if bracket.before == b"for" and not bracket.has_colon:
                closing.append(b";" * (2 - bracket.semicolons))
            closing.append(b")" + _AFTER_PARENTHESES.get(bracket.before, b""))
        elif bracket.opener == b"[":
            closing.append(b"]")
        elif bracket.is_list:
            closing.append(b"}")
        else:
            closing.append(b"->0;" if bracket.in_label else b"" if after_rule else b";")
            closing.append(b"}" if bracket.opener else b"")
            closing.append({b"try": b"finally{}", b"do": b"while(true)"}.get(bracket.before, b""))
        after_rule = bracket.is_rule
    return b"".join(closing)


def argument_start(text: bytes) -> int | None:
    """Where the argument begins in which `text` ends."""
    tokens, offsets = tokenize(text)
    for bracket in reversed(_open_brackets(tokens)):
        if bracket.opener == b"(" and (is_name(bracket.before) or bracket.before == b">"):
            return offsets[bracket.item_start - 1] + 1
        if bracket.opener == b"{" and not bracket.is_list:
            break
    return None


def _open_brackets(tokens: Sequence[bytes]) -> list[_Bracket]:
    stack = [_Bracket(b"", b"")]
    previous = closed_head = b""
    after_label = False
    for position, token in enumerate(tokens):
        top = stack[-1]
        if token in (b"(", b"["):
            stack.append(_Bracket(token, previous, item_start=position + 1))
        elif token == b"{":
            is_list = previous in (b"]", b"=", b"(") or (top.is_list and previous in (b"{", b","))
            stack.append(_Bracket(token, previous, closed_head, is_list, after_label and previous == b"->"))
        elif token in (b")", b"]"):
            if top.opener in (b"(", b"["):
                closed_head = stack.pop().before
        elif token == b"}":
            while len(stack) > 1 and stack.pop().opener != b"{":
                pass
        elif token == b",":
            top.item_start = position + 1
        elif token == b"?":
            top.conditionals += previous not in (b"<", b",")
        elif token == b":" and top.conditionals:
            top.conditionals -= 1
        elif token in (b":", b"->"):
            after_label, top.in_label = top.in_label, False
            top.has_colon |= token == b":"
        elif token in (b"case", b"default"):
            top.in_label = top.head == b"switch"
        elif token == b";":
            top.semicolons += 1
            top.conditionals = 0
        previous = token
    return stack


def declares_name(tokens: Sequence[bytes]) -> bool:
    """Whether what follows these tokens is a new name, a label or a bare type, where no call can stand."""
    last = tokens[-1] if tokens else b"@"
    if is_name(last):
        return last not in _BEFORE_AN_EXPRESSION
    if last in (b"]", b"...", b"@") or list(tokens[-2:]) == [b"catch", b"("]:
        return True
    return last == b">" and _closes_declared_type(tokens)


def _closes_declared_type(tokens: Sequence[bytes]) -> bool:
    depth = 0
    for position in range(len(tokens) - 1, 0, -1):
        token = tokens[position]
        if token in (b"<", b">"):
            depth += 1 if token == b">" else -1
            if not depth:  # Otherwise it is `receiver.<T>`.
                return tokens[position - 1][:1].isupper()
        elif not is_name(token) and token not in _IN_TYPE_ARGUMENTS:
            break
    return False
