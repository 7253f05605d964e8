"""Finds a declaration's documentation comment in its source file."""

import re

from tree_sitter import Node

from nextcall_analysis.declarations import CONSTRUCTOR, MemberReference
from nextcall_analysis.syntax.class_syntax import CLASS_FLAGS, FIELDS, METHODS, members_of
from nextcall_analysis.syntax.parsing import name_of, parse, text_of
from nextcall_analysis.syntax.type_syntax import read_parameters, read_type_parameters
from nextcall_analysis.types import OBJECT, ArrayType, Type, erased_name, simple_name

_CONSTRUCTORS = ("constructor_declaration", "compact_constructor_declaration")
_BLANK_LINE = re.compile(rb"\n\s*\n")


def documentation(source: bytes, reference: MemberReference) -> str | None:
    """Markdown that is safe to show. None where there is no comment, or one that only inherits another."""
    # The converters take longer to import than the server may take to start.
    from nextcall_analysis.libraries.doc_comment import comment_html, parameter_html, parse_comment
    from nextcall_analysis.libraries.safe_markdown import safe_markdown

    root = parse(source).root_node
    owner = _find_class(root, reference.class_name.rpartition(".")[2])
    if owner is None:
        return None
    declaration = _find_member(owner, reference) if reference.member else owner
    if declaration is not None:
        html = comment_html(parse_comment(_comment_before(declaration, source)))
    elif owner.type == "record_declaration" and not reference.parameters:
        html = parameter_html(parse_comment(_comment_before(owner, source)), reference.member)
    else:
        return None
    return safe_markdown(html) or None


def _find_class(root: Node, binary_name: str) -> Node | None:
    is_compact = any(child.type == "method_declaration" for child in root.named_children)
    if is_compact and "$" not in binary_name:  # The file itself is the class.
        return root
    pending = [(root, binary_name.partition("$")[0] + "$" if is_compact else "")]
    while pending:
        scope, prefix = pending.pop()
        for member in _members(scope):
            if member.type in CLASS_FLAGS:
                name = prefix + name_of(member)
                if name == binary_name:
                    return member
                if binary_name.startswith(f"{name}$"):
                    pending.append((member, f"{name}$"))
    return None


def _members(owner: Node) -> list[Node]:
    return members_of(owner.child_by_field_name("body") or owner)


def _find_member(owner: Node, reference: MemberReference) -> Node | None:
    wanted = reference.parameters
    if wanted is None:
        return next((member for member in _members(owner) if reference.member in _field_names(member)), None)
    if reference.member == CONSTRUCTOR:
        overloads = [member for member in _members(owner) if member.type in _CONSTRUCTORS]
    else:
        overloads = [node for node in _members(owner) if node.type in METHODS and name_of(node) == reference.member]
    for erase in (False, True):  # A reference may name a type variable, or its erasure.
        for method in overloads:
            holder = owner if method.type == "compact_constructor_declaration" else method
            parameters, _ = read_parameters(holder.child_by_field_name("parameters"))
            bounds = _first_bounds(method) if erase else {}
            if tuple(_simple_erasure(type_, bounds) for name, type_ in parameters if name != "this") == wanted:
                return method
    return None


def _field_names(member: Node) -> list[str]:
    if member.type == "enum_constant":
        return [name_of(member)]
    return list(map(name_of, member.children_by_field_name("declarator"))) if member.type in FIELDS else []


def _first_bounds(method: Node) -> dict[str, Type]:
    """For each type variable in scope."""
    bounds: dict[str, Type] = {}
    scope: Node | None = method
    while scope is not None:
        for variable in read_type_parameters(scope):
            bounds.setdefault(variable.name, variable.bounds[0] if variable.bounds else OBJECT)
        scope = scope.parent
    return bounds


def _simple_erasure(type_: Type, bounds: dict[str, Type]) -> str:
    if isinstance(type_, ArrayType):
        return _simple_erasure(type_.element, bounds) + "[]"
    name = erased_name(type_)
    others = {variable: bound for variable, bound in bounds.items() if variable != name}  # Bounds may be cyclic.
    return _simple_erasure(bounds[name], others) if name in bounds else simple_name(name)


def _comment_before(declaration: Node, source: bytes) -> str:
    """The nearest documentation comment; ordinary comments may come between."""
    node = declaration.prev_sibling
    while node is not None and node.type in ("block_comment", "line_comment"):
        text = text_of(node)
        if text.startswith("/**") and text != "/**/":
            return text
        if text.startswith("///"):
            lines = [text]
            while (above := node.prev_sibling) is not None and source.startswith(b"///", above.start_byte):
                if _BLANK_LINE.search(source, above.end_byte, node.start_byte):
                    break
                lines.append(text_of(above))
                node = above
            return "\n".join(line.rstrip("\r") for line in reversed(lines))
        node = node.prev_sibling
    return ""
