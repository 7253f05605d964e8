"""Where a new import goes."""

from nextcall_analysis.syntax.parsing import parse, text_of
from nextcall_analysis.syntax.skeleton import without_bodies


def import_insertion(text: bytes, name: str) -> tuple[int, str]:
    """The offset at which to insert, and the text, keeping sorted imports sorted."""
    newline = "\r\n" if b"\r\n" in text else "\n"
    line = f"import {name};"
    heading = parse(without_bodies(text)).root_node.children
    imports = [node for node in heading if node.type == "import_declaration"]
    plain = [node for node in imports if all(child.type != "static" for child in node.children)]
    if earlier := [node for node in plain if text_of(node) < line]:
        return max(earlier, key=text_of).end_byte, newline + line
    if plain:
        return plain[0].start_byte, line + newline
    if before := imports or [node for node in heading if node.type == "package_declaration"]:
        return before[-1].end_byte, newline * 2 + line
    return 0, line + newline * 2
