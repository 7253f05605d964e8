"""The little that Groovy and Kotlin scripts have in common: tokens, brackets and statements."""

import re

from msgspec import Struct

MAX_DEPTH = 40
MAX_TOKENS = 300_000

_TOKEN = re.compile(
    r"""
      //[^\n]* | /\*.*?(?:\*/|\Z)
    | ( \"\"\".*?(?:\"\"\"|\Z) | '''.*?(?:'''|\Z)
      | "(?:\\.|\$\{[^{}\n]{0,200}}|[^"\\\n])*+"? | '(?:\\.|[^'\\\n])*+'?
      | `[\w-]+` | \d[\w.]* | \w+ | \+= | \?: | -> | [=!<>]= | \n | \S )
    """,
    re.VERBOSE | re.DOTALL,
)
_OPENERS = {")": "(", "]": "[", "}": "{"}
_AWAIT_MORE = (",", "=", "+", "+=", ":", "?:", ".")


class Group(Struct):
    bracket: str
    nodes: "list[Node]" = []


Node = str | Group


class TooComplex(ValueError):
    """The scripts are past a limit, which the message names."""


def parse(text: str) -> list[Node]:
    """Nest the tokens by their brackets. A bracket left open ends with the block that it is in."""
    stack = [Group("")]
    for count, match in enumerate(_TOKEN.finditer(text)):
        if count == MAX_TOKENS:
            raise TooComplex(f"it has more than {MAX_TOKENS:,} tokens")
        if (token := match[1]) is None:  # A comment.
            continue
        if token in ("(", "[", "{"):
            if len(stack) > MAX_DEPTH:
                raise TooComplex(f"its brackets nest more than {MAX_DEPTH} deep")
            stack[-1].nodes.append(group := Group(token))
            stack.append(group)
        elif token in _OPENERS:
            while token == "}" and stack[-1].bracket in ("(", "["):
                stack.pop()
            if stack[-1].bracket == _OPENERS[token]:
                stack.pop()
        elif token != "\n" or stack[-1].bracket in ("", "{"):
            stack[-1].nodes.append(token)
    return stack[0].nodes


def statements(nodes: list[Node]) -> list[list[Node]]:
    found: list[list[Node]] = []
    for line in filter(None, split(nodes, "\n", ";")):
        if found and (found[-1][-1] in _AWAIT_MORE or line[0] in (".", "?:") or inside(line[0], "{") is not None):
            found[-1] += line
        else:
            found.append(line)
    return found


def split(nodes: list[Node], *separators: str) -> list[list[Node]]:
    parts: list[list[Node]] = [[]]
    for node in nodes:
        if node in separators:
            parts.append([])
        else:
            parts[-1].append(node)
    return parts


def inside(node: Node, bracket: str) -> list[Node] | None:
    return node.nodes if isinstance(node, Group) and node.bracket == bracket else None


def word(node: Node) -> str:
    """The name that a token spells, with or without quotes."""
    return node.strip("\"'`") if isinstance(node, str) else ""
