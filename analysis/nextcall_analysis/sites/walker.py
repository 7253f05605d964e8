"""Walk one outermost member, and the classes declared inside it, into a trace of its sites."""

import sys
from contextlib import suppress

from msgspec.structs import replace
from tree_sitter import Node

from nextcall_analysis.declarations import CONSTRUCTOR, INTERFACE, STATIC, FileHeader
from nextcall_analysis.semantics.classes import ClassInfo
from nextcall_analysis.semantics.index import TypeIndex
from nextcall_analysis.semantics.type_scope import TypeScope
from nextcall_analysis.sites.names import CursorReached
from nextcall_analysis.sites.site import THIS, Context, Frame, Site, Surroundings, Trace
from nextcall_analysis.sites.statements import StatementWalker
from nextcall_analysis.syntax.class_syntax import CLASS_FLAGS, FIELDS, members_of, read_class
from nextcall_analysis.syntax.parsing import child_of_kind, name_of, parse_code
from nextcall_analysis.syntax.repair import declares_name, ending
from nextcall_analysis.syntax.source_file import CodeMember
from nextcall_analysis.syntax.tokens import is_code_at_end, tokenize
from nextcall_analysis.syntax.type_syntax import read_flags, read_parameters, read_type_parameters, with_dimensions
from nextcall_analysis.types import ClassType, Type, erased_name, simple_name

# A chain or concatenation takes about three frames a link. Past this the rest of the member is skipped.
sys.setrecursionlimit(max(sys.getrecursionlimit(), 6000))


def walk(index: TypeIndex, member: CodeMember, text: bytes, closing: bytes = b"") -> Trace:
    """`text` is the member's own. It is parsed alone, so that no error outside it can reach it."""
    trace = Trace(index, text)
    index.local_classes = {}
    if info := index.find(member.class_name):
        opening = b"enum _{" if member.kind == "enum_constant" else b"class _{"
        root = parse_code(opening + text + closing + b"\n}").root_node
        walker = _MemberWalker(trace, Surroundings(_frames_of(info), info.scope), len(opening))
        with suppress(CursorReached, RecursionError):
            for node in members_of(root):
                for part in members_of(node.child_by_field_name("body")) if node.start_byte == 0 else [node]:
                    walker.member(part)
    return trace


def site_at_end(index: TypeIndex, member: CodeMember, text: bytes) -> Site | None:
    """The site that follows `text`, which is a member cut off at the cursor."""
    tokens, _ = tokenize(text)
    if declares_name(tokens) or not is_code_at_end(text):
        return None
    return walk(index, member, text, ending(tokens)).cursor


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
                frames = tuple(Frame(info, True) for info, _ in frames)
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
        elif node.type in CLASS_FLAGS:
            self._class(node, body, f"{self.around.frames[0].info.name}${name_of(node)}")
        elif node.type.endswith("_declaration"):
            for name, written in read_parameters(node.child_by_field_name("parameters"))[0]:
                self.declare(name, self.around.types.link(written), is_parameter=True)
            self.block(body)
        else:
            self.expression(node, Context("statement"))

    def local_class(self, node: Node) -> None:
        name = self._local_name(name_of(node))
        self.around = self.around._replace(
            types=TypeScope(self.index, self.around.types, {name_of(node): ClassType(name)})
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
        header = around.frames[-1].info.declaration.header or FileHeader()
        for count in range(min(1, len(members)), len(members) + 1):
            declaration = read_class(node, members[:count], name, header)
            if supertype:
                declaration = replace(declaration, supertypes=(supertype,))
            info = self.index.local_classes[name] = ClassInfo(self.index, declaration, around.types)
            if members:
                self.around = Surroundings((Frame(info, False), *around.frames), info.scope)
                self.member(members[count - 1])
        self.around, self.returns = around, returns
