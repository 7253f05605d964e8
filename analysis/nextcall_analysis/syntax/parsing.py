"""tree-sitter's Java parser, and the few ways in which we read its nodes."""

import re
import threading

import tree_sitter_java
from tree_sitter import Language, Node, Parser, Tree

_JAVA = Language(tree_sitter_java.language())
_PER_THREAD = threading.local()
_LONE_CR = re.compile(rb"\r(?!\n)")


def _blanked(found: bytes) -> bytes:
    return b" " * len(found)


def _with_dollars(found: bytes) -> bytes:
    return found.replace(b".", b"$")


# Java that the grammar lacks, and a stand-in of the same length that it parses.
LATE_CONSTRUCTOR_CALLS = {"$uper": "super", "$his": "this"}
_STAND_INS = (
    (re.compile(rb"(?<![\w$])(?:super|this)(?=\s*\()"), lambda found: b"$" + found[1:]),
    (re.compile(rb"(?<=\bcase\s)\s*final\b"), _blanked),
    (re.compile(rb"(?<=\s_)(?:\s*,\s*[\w.]+\s+_\b)+(?=\s*(?:->|:|when\b))"), _blanked),
    (re.compile(rb"(?<=[\s(,])(?:[a-z]\w*+\.){0,9}(?:[A-Z]\w*+\.){1,9}(?=[A-Z]\w*\()"), _with_dollars),
    (re.compile(rb"(?:(?<=\bcase )|(?<=\binstanceof ))(?:\w++\.)+(?=[A-Z]\w*\()"), _with_dollars),
    (re.compile(rb"@[\w.]++\s*+(?=\.\.\.)"), _blanked),
)


def parse(text: bytes) -> Tree:
    if not hasattr(_PER_THREAD, "parser"):
        _PER_THREAD.parser = Parser(_JAVA)
    parser: Parser = _PER_THREAD.parser
    # To tree-sitter a lone CR does not end a `//` comment.
    return parser.parse(_LONE_CR.sub(b"\n", text) if b"\r" in text else text)


def parse_code(text: bytes) -> Tree:
    """Parse statements, retrying with stand-ins where the grammar is behind the language."""
    tree = parse(text)
    if not tree.root_node.has_error:
        return tree
    rewritten = bytearray(text)
    for pattern, stand_in in _STAND_INS:
        for found in pattern.finditer(text):
            if not text.endswith((b"new ", b"@"), 0, found.start()):
                rewritten[found.start() : found.end()] = stand_in(found[0])
    return tree if rewritten == text else parse(bytes(rewritten))


def text_of(node: Node | None) -> str:
    return (node.text or b"").decode(errors="replace") if node else ""


def name_of(node: Node) -> str:
    return text_of(node.child_by_field_name("name"))


def parts_of(node: Node | None) -> list[Node]:
    """The named children, less comments."""
    return [child for child in node.named_children if not child.is_extra or child.is_error] if node else []


def child_of_kind(node: Node, kind: str) -> Node | None:
    return next((child for child in node.children if child.type == kind), None)
