"""Walk one outermost member, and the classes declared inside it, into a trace of its sites."""

import re
import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress

from msgspec.structs import replace
from tree_sitter import Node

from nextcall_analysis.declarations import CONSTRUCTOR, INTERFACE, STATIC, FileHeader
from nextcall_analysis.semantics.classes import ClassInfo
from nextcall_analysis.semantics.index import TypeIndex
from nextcall_analysis.semantics.type_scope import TypeScope
from nextcall_analysis.sites.names import MAX_NESTING, CursorReached
from nextcall_analysis.sites.site import ANNOTATION, THIS, Checkpoint, Context, Frame, Site, Surroundings, Trace, static
from nextcall_analysis.sites.statements import StatementWalker
from nextcall_analysis.syntax.class_syntax import CLASS_FLAGS, FIELDS, METHODS, members_of, read_class
from nextcall_analysis.syntax.parsing import child_of_kind, name_of, parts_of, text_of
from nextcall_analysis.syntax.repair import ParsedMember, Prefix, parse_member
from nextcall_analysis.syntax.source_file import MAX_CLASS_NESTING, CodeMember
from nextcall_analysis.syntax.tokens import braces, indentation_at, shared_start
from nextcall_analysis.syntax.type_syntax import (
    modifiers_of,
    read_flags,
    read_parameters,
    read_type_parameters,
    with_dimensions,
)
from nextcall_analysis.types import ArrayType, ClassType, Type, TypeName, erased_name, simple_name

MAX_MEMBER_BYTES = 512 << 10  # The JVM takes no method of more than 64 kB of bytecode.
MAX_LOCAL_MEMBERS = 100  # Of a local or anonymous class. The later ones are walked, but not declared.
_NOT_A_STATEMENT = re.compile(rb"\A(?:else|catch|finally)\b|\b(?:case|default)\b")
# A level of nesting takes up to six frames.
sys.setrecursionlimit(max(sys.getrecursionlimit(), 7 * MAX_NESTING))


def walk(index: TypeIndex, member: CodeMember, text: bytes) -> Trace:
    """`text` is the member's own."""
    if _is_too_large(index, member, text):
        return Trace(index, b"")
    return _walk(Trace(index, text), member.class_name, parse_member(text, member.kind))


def site_at_end(index: TypeIndex, member: CodeMember, text: bytes, earlier: Trace | None = None) -> Site | None:
    """The site that follows `text`, which is a member cut off at the cursor.

    Given an `earlier` trace of the member, only the statements since their last common checkpoint are walked.
    """
    if _is_too_large(index, member, text):
        return None
    checkpoint = _checkpoint_for(text, earlier) if earlier else None
    start = checkpoint.site.offset if checkpoint else 0
    opening = b"_(){\n" + b" " * indentation_at(text, start) if checkpoint else b""
    prefix = Prefix(opening + text[start:])
    if not prefix.takes_expression():
        return None
    if prefix.annotation_start is not None:
        prefix = prefix.annotation()
        trace = _walk(Trace(index, prefix.text), member.class_name, prefix.parse("annotation"), is_annotation=True)
    elif earlier and checkpoint:
        parsed = prefix.parse("constructor_declaration")._replace(shift=start - len(opening))
        trace = _walk_on(earlier.cut_at(checkpoint, text), checkpoint, parsed)
    else:
        trace = _walk(Trace(index, text), member.class_name, prefix.parse(member.kind))
    return trace.cursor


def _is_too_large(index: TypeIndex, member: CodeMember, text: bytes) -> bool:
    if is_too_large := len(text) > MAX_MEMBER_BYTES:
        limit = f"the limit of {MAX_MEMBER_BYTES >> 10} kB"
        index.warn(f"No completion in part of {member.class_name}: it has a method or field larger than {limit}.")
    return is_too_large


def _checkpoint_for(text: bytes, earlier: Trace) -> Checkpoint | None:
    """The last that the texts share, if all that follows it in `text` are statements of its own block."""
    shared = shared_start(earlier.text, text)
    checkpoint = next((it for it in reversed(earlier.checkpoints) if it.site.offset <= shared), None)
    rest = text[checkpoint.site.offset :] if checkpoint else b""
    return None if _NOT_A_STATEMENT.search(rest) or any(depth < 0 for _, depth in braces(rest)) else checkpoint


def _walk_on(trace: Trace, checkpoint: Checkpoint, parsed: ParsedMember) -> Trace:
    trace.index.local_classes = checkpoint.local_classes
    walker = _MemberWalker(trace, checkpoint.site.around, parsed)
    walker.returns, walker.yields = (checkpoint.returns, []), (checkpoint.yields, []) if checkpoint.yields else None
    walker.depth = checkpoint.depth
    for variable in reversed(list(checkpoint.site.variables_in_scope())):
        walker.bring_into_scope(variable)
    with suppress(CursorReached):
        for node in _parts_in(parsed):
            walker.block(node.child_by_field_name("body"))
    return trace


def _parts_in(parsed: ParsedMember) -> Iterator[Node]:
    for node in members_of(parsed.root):
        yield from members_of(node.child_by_field_name("body")) if node.start_byte == 0 else [node]


def _walk(trace: Trace, class_name: str, parsed: ParsedMember, is_annotation: bool = False) -> Trace:
    trace.index.local_classes = {}
    if info := trace.index.find(class_name):
        walker = _MemberWalker(trace, Surroundings(_frames_of(info), info.scope), parsed)
        with suppress(CursorReached):
            for node in _parts_in(parsed):
                walker.annotations(modifiers_of(node)) if is_annotation else walker.member(node)
    return trace


def _frames_of(info: ClassInfo, is_static: bool = False) -> tuple[Frame, ...]:
    outer = _frames_of(info.outer, is_static or bool(info.flags & STATIC)) if info.outer else ()
    return (Frame(info, is_static), *outer)


class _MemberWalker(StatementWalker):
    def member(self, node: Node) -> None:
        kind = node.type
        with self.scope():
            frames = self.around.frames
            in_interface = kind in FIELDS and frames[0].info.flags & INTERFACE
            if kind in ("static_initializer", "enum_constant") or in_interface or read_flags(node) & STATIC:
                frames = static(frames)
            name = CONSTRUCTOR if kind.endswith("constructor_declaration") else name_of(node)
            types = self.around.types.with_parameters(read_type_parameters(node))
            self.around = Surroundings(frames, types, name)
            result = with_dimensions(self.link(node.child_by_field_name("type")), node)
            self.returns = (Context("return", (result,), name), [])
            self._member_code(node)

    def _member_code(self, node: Node) -> None:
        body = node.child_by_field_name("body")
        if node.type in FIELDS:
            self.variable_declaration(node, declares=False)
        elif node.type == "enum_constant":
            self.constructor_invocation(THIS, node, Context("statement"))
            if body:
                self.anonymous_class(body, ClassType(self.around.frames[0].info.name))
        elif node.type in ("block", "static_initializer"):
            self.block(node if node.type == "block" else child_of_kind(node, "block"))
        elif default := node.child_by_field_name("value") if node.type in METHODS else None:
            self._element_value(default, self.returns[0])
        elif node.type in CLASS_FLAGS:
            self._class(node, body, f"{self.around.frames[0].info.name}${name_of(node)}")
        elif node.type.endswith("_declaration"):
            for name, written in read_parameters(node.child_by_field_name("parameters"))[0]:
                self.declare(name, self.around.types.link(written), is_parameter=True)
            self.block(body)
        else:
            self.expression(node, Context("statement"))

    def annotations(self, nodes: Sequence[Node]) -> None:
        """Walked only for the cursor: they hold no calls to count."""
        for node in nodes:
            linked = self.around.types.link(TypeName(name_of(node)))
            info = self.index.find(linked.name) if isinstance(linked, ClassType) else None
            self.around = replace(self.around, frames=static(self.around.frames), block=ANNOTATION, annotation=info)
            for argument in parts_of(node.child_by_field_name("arguments")):
                key = text_of(argument.child_by_field_name("key"))
                wanted = [method.result for method in info.methods(key or "value")] if info else []
                wanted += [type_.element for type_ in wanted if isinstance(type_, ArrayType)]
                context = Context("=" if key else ANNOTATION, tuple(reversed(wanted)), key)
                self._element_value(argument.child_by_field_name("value") if key else argument, context)

    def _element_value(self, node: Node | None, context: Context) -> None:
        if node and node.type == "element_value_array_initializer":
            for element in parts_of(node):
                self.expression(element, context.within("element", context.expected()))
        else:
            self.expression(node, context)

    def local_class(self, node: Node) -> None:
        name = self._local_name(name_of(node))
        self.around = replace(
            self.around, types=TypeScope(self.index, self.around.types, {name_of(node): ClassType(name)})
        )
        self._class(node, node.child_by_field_name("body"), name)

    def anonymous_class(self, body: Node, supertype: Type) -> Type:
        name = self._local_name(simple_name(erased_name(supertype)))
        self._class(None, body, name, supertype)
        return ClassType(name)

    def _local_name(self, name: str) -> str:
        return f"{self.around.frames[0].info.name}${len(self.index.local_classes)}${name}"

    def _class(self, node: Node | None, body: Node | None, name: str, supertype: Type | None = None) -> None:
        """A member sees only those before it, since the later ones are the rest of the outermost method."""
        around, returns, members = self.around, self.returns, members_of(body)
        if len(around.frames) > MAX_CLASS_NESTING:
            return self.refuse(f"classes nested more than {MAX_CLASS_NESTING} deep")
        header = around.frames[-1].info.declaration.header or FileHeader()
        for count in range(min(1, len(members)), len(members) + 1):
            if count <= MAX_LOCAL_MEMBERS:
                declaration = read_class(node, members[:count], name, header)
                if supertype:
                    declaration = replace(declaration, supertypes=(supertype,))
                info = ClassInfo(self.index, declaration, around.types)
                self.index.local_classes = {**self.index.local_classes, name: info}  # Checkpoints hold the old one.
            if members:
                outside = static(around.frames) if info.flags & STATIC else around.frames
                self.around = Surroundings((Frame(info, False), *outside), info.scope)
                self.member(members[count - 1])
        self.around, self.returns = around, returns
