"""Where a new import goes."""

from functools import lru_cache

from tree_sitter import Node

from nextcall_analysis.syntax.parsing import parse, text_of
from nextcall_analysis.syntax.tokens import braces


def import_insertion(text: bytes, name: str) -> tuple[int, str]:
    """The offset at which to insert, and the text, keeping sorted imports sorted."""
    newline = "\r\n" if b"\r\n" in text else "\n"
    line = f"import {name};"
    heading = _heading(text)
    imports = [node for node in heading if node.type == "import_declaration"]
    plain = [node for node in imports if all(child.type != "static" for child in node.children)]
    if earlier := [node for node in plain if text_of(node) < line]:
        return max(earlier, key=text_of).end_byte, newline + line
    if plain:
        return plain[0].start_byte, line + newline
    if before := imports or [node for node in heading if node.type == "package_declaration"]:
        return before[-1].end_byte, newline * 2 + line
    return 0, line + newline * 2


@lru_cache(1)  # A list asks once for each class in it.
def _heading(text: bytes) -> list[Node]:
    """What stands before the first brace."""
    end, _ = next(braces(text), (len(text), 0))
    top_level = parse(text[:end] + b"}").root_node.children
    return [part for node in top_level for part in (node.children if node.is_error else [node])]
