"""Finds a declaration's documentation comment in its source file."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from nextcall_analysis.declarations import CONSTRUCTOR, MemberReference
from nextcall_analysis.syntax.parsing import parse

_CLASSES = {f"{kind}_declaration" for kind in ("class", "interface", "enum", "record", "annotation_type")}
_METHODS = {"method_declaration", "annotation_type_element_declaration"}
_CONSTRUCTORS = {"constructor_declaration", "compact_constructor_declaration"}
_FIELDS = {"field_declaration", "constant_declaration"}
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
            if member.type in _CLASSES:
                name = prefix + _name(member)
                if name == binary_name:
                    return member
                if binary_name.startswith(f"{name}$"):
                    pending.append((member, f"{name}$"))
    return None


def _members(owner: Node) -> Iterator[Node]:
    for child in (owner.child_by_field_name("body") or owner).named_children:
        yield from child.named_children if child.type == "enum_body_declarations" else (child,)


def _find_member(owner: Node, reference: MemberReference) -> Node | None:
    wanted = reference.parameters
    if wanted is None:
        return next((member for member in _members(owner) if reference.member in _field_names(member)), None)
    if reference.member == CONSTRUCTOR:
        overloads = [member for member in _members(owner) if member.type in _CONSTRUCTORS]
    else:
        overloads = [m for m in _members(owner) if m.type in _METHODS and _name(m) == reference.member]
    # A reference may name a type variable, or its erasure.
    for erase in (False, True):
        for method in overloads:
            if _parameter_types(method, owner, _erasures(method) if erase else {}) == wanted:
                return method
    return None


def _field_names(member: Node) -> list[str]:
    if member.type == "enum_constant":
        return [_name(member)]
    is_field = member.type in _FIELDS or member.type == "local_variable_declaration"  # The latter in a compact file.
    return list(map(_name, member.children_by_field_name("declarator"))) if is_field else []


def _parameter_types(method: Node, owner: Node, erasures: dict[str, str]) -> tuple[str, ...]:
    holder = owner if method.type == "compact_constructor_declaration" else method
    parameters = holder.child_by_field_name("parameters")
    types = []
    for parameter in parameters.named_children if parameters else ():
        if parameter.type not in ("formal_parameter", "spread_parameter") or _name(parameter) == "this":
            continue
        type_ = next((child for child in parameter.named_children if "type" in child.type), parameter)
        dimensions = [_text(node.child_by_field_name("dimensions")).count("[") for node in (type_, parameter)]
        name = _simple_type_name(type_)
        types.append(erasures.get(name, name) + "[]" * (sum(dimensions) + (parameter.type == "spread_parameter")))
    return tuple(types)


def _erasures(method: Node) -> dict[str, str]:
    """The simple name of the erasure of each type variable in scope."""
    bounds: dict[str, str] = {}
    scope: Node | None = method
    while scope is not None:
        declared = scope.child_by_field_name("type_parameters")
        for parameter in declared.named_children if declared else ():
            parts = {child.type: child for child in parameter.named_children}
            bound = parts["type_bound"].named_child(0) if "type_bound" in parts else None
            bounds.setdefault(_text(parts.get("type_identifier")), _simple_type_name(bound) if bound else "Object")
        scope = scope.parent
    for _ in bounds:  # One variable may be bounded by another.
        bounds = {name: bounds.get(bound, bound) for name, bound in bounds.items()}
    return bounds


def _simple_type_name(type_: Node) -> str:
    while type_.type in ("array_type", "generic_type", "scoped_type_identifier", "annotated_type"):
        type_ = type_.named_children[0 if type_.type in ("array_type", "generic_type") else -1]
    return _text(type_)


def _comment_before(declaration: Node, source: bytes) -> str:
    """The nearest documentation comment; ordinary comments may come between."""
    node = declaration.prev_sibling
    while node is not None and node.type in ("block_comment", "line_comment"):
        text = _text(node)
        if text.startswith("/**") and text != "/**/":
            return text
        if text.startswith("///"):
            lines = [text]
            while (above := node.prev_sibling) is not None and _text(above).startswith("///"):
                if _BLANK_LINE.search(source, above.end_byte, node.start_byte):
                    break
                lines.append(_text(above))
                node = above
            return "\n".join(line.rstrip("\r") for line in reversed(lines))
        node = node.prev_sibling
    return ""


def _name(node: Node) -> str:
    return _text(node.child_by_field_name("name"))


def _text(node: Node | None) -> str:
    return (node.text or b"").decode(errors="replace") if node else ""
