"""The walker's first layer: scopes, names and the recording of sites.

The layers above it walk calls, expressions, statements and members. Everything is walked once, in text order.
"""

from abc import ABC, abstractmethod

from tree_sitter import Node

from nextcall_analysis.declarations import STATIC
from nextcall_analysis.semantics.classes import Field
from nextcall_analysis.semantics.subtyping import View, views
from nextcall_analysis.sites.site import (
    THIS,
    Context,
    Event,
    Meaning,
    Role,
    Site,
    SiteKind,
    Surroundings,
    Trace,
    Value,
    Variable,
)
from nextcall_analysis.syntax.parsing import child_of_kind, text_of
from nextcall_analysis.syntax.repair import CURSOR, ParsedMember
from nextcall_analysis.syntax.type_syntax import read_type
from nextcall_analysis.types import OBJECT, ClassType, Type, TypeName, erased_name, simple_name, within_bounds

MAX_NESTING = 1000  # Of expressions and statements. Each link of a chain of calls is one level.


class CursorReached(Exception):
    """Ends the walk: nothing after the cursor matters."""


class NameWalker(ABC):
    def __init__(self, trace: Trace, around: Surroundings, parsed: ParsedMember) -> None:
        self.trace, self.index, self.around = trace, trace.index, around
        self.variables: Variable | None = None
        self.depth = self.open_calls = 0
        self._offset_of, self.sound_until = parsed.offset_of, parsed.sound_until()
        # Looked up once: a header is slow to hash.
        self.imports = self.index.file_scope(around.frames[-1].info.declaration.header)
        self._by_name: dict[str, list[Variable]] = {}

    @abstractmethod
    def expression(self, node: Node | None, context: Context, is_whole: bool = True) -> Value:
        """`is_whole` is false for a leftmost operand, which has its context but not its target type."""

    def link(self, node: Node | None) -> Type:
        return self.around.types.link(read_type(node))

    def declare(self, name: str, type_: Type, is_parameter: bool = False) -> None:
        if name and name != "_":
            depth, time = len(self.around.frames), len(self.trace.sites)
            self.bring_into_scope(Variable(name, type_, self.variables, depth, time, is_parameter))

    def bring_into_scope(self, variable: Variable) -> None:
        self.variables = variable
        self._by_name.setdefault(variable.name, []).append(variable)

    def forget_after(self, last_kept: Variable | None) -> None:
        """End the scope of the variables declared since this one."""
        while self.variables and self.variables is not last_kept:
            self._by_name[self.variables.name].pop()
            self.variables = self.variables.previous

    def refuse(self, what: str = f"code nested more than {MAX_NESTING:,} levels deep") -> None:
        self.index.warn(f"No completion in part of {self.around.frames[-1].info.name}: it has {what}.")

    def declare_all(self, variables: tuple[Variable, ...]) -> None:
        for variable in variables:
            self.declare(variable.name, variable.type)

    def record(self, kind: SiteKind, node: Node, context: Context, receiver: Value | None = None) -> Site:
        trace, offset = self.trace, self._offset_of(node)
        if kind is SiteKind.NAME and trace.sites and trace.sites[-1].offset == offset:
            return trace.sites[-1]  # The statement's site, recorded before it was known to start with a name.
        site = Site(kind, offset, len(trace.sites), len(trace.calls), context, self.around, self.variables, trace)
        if receiver:
            site.receiver, site.views = receiver, tuple(views(self.index, receiver.type))
        trace.sites.append(site)
        return site

    def name_at(self, site: Site, node: Node) -> str:
        self.stop_if_cursor(site, name := text_of(node))
        return name

    def stop_if_cursor(self, site: Site, name: str) -> None:
        if name == CURSOR:
            self.trace.cursor = site
            raise CursorReached

    def note_event(self, key: str, word: str) -> None:
        if key:
            self.trace.events.setdefault(key, []).append(Event(len(self.trace.sites), word))

    def qualifier(self, node: Node | None, context: Context) -> Value:
        """What stands before a dot or `::`."""
        if node and node.type == "identifier":
            return self.identifier(node, context, Role.RECEIVER)
        return self.expression(node, context, False)

    def identifier(self, node: Node, context: Context, role: Role = Role.VALUE) -> Value:
        name = text_of(node)
        if name == CURSOR:
            self.stop_if_cursor(self.record(SiteKind.NAME, node, context), name)
        if found := self._find_variable(name):
            site = self.record(SiteKind.NAME, node, context)
            site.word, (type_, site.owner) = name + role, found
            self.trace.mentions.setdefault(name, []).append(site.time)
            return Value(type_, name, name)
        if type_found := self.around.types.find(name):
            return self.type_value(type_found)
        if name[:1].isupper() and not name.isupper():
            return self.type_value(TypeName(name))
        return Value(key=name, name=name, meaning=Meaning.PACKAGE)

    @staticmethod
    def type_value(type_: Type) -> Value:
        name = simple_name(erased_name(type_))
        return Value(type_, name, name, meaning=Meaning.TYPE)

    def _find_variable(self, name: str) -> tuple[Type, str] | None:
        """Its type, and for a field its class."""
        named = self._by_name.get(name)
        local = named[-1] if named else None
        frames = self.around.frames
        for info, _ in frames[: len(frames) - local.class_depth] if local else frames:
            if field := info.field(name):
                return info.member_type(field.type, field.owner), field.owner.name
        if local:
            return local.type, ""
        for info in (*self.imports.static_sources(name), *self.imports.static_sources()):
            if (field := info.field(name)) and field.flags & STATIC:
                return field.type, field.owner.name
        return None

    def this_value(self) -> Value:
        own = self.around.frames[0]
        return Value() if own.is_static else Value(own.info.own_type, THIS, THIS)

    def super_value(self, qualifier: Value | None = None) -> Value:
        """`super`, `Interface.super` or `Outer.super`."""
        own = self.around.frames[0].info
        type_ = own.superclass
        if qualifier:
            name = erased_name(qualifier.type)
            outers = (info.superclass for info, _ in self.around.frames if info.name == name)
            type_ = next((interface for interface in own.supertypes if interface.name == name), next(outers, OBJECT))
        elif type_ == OBJECT and own.declaration.supertypes and not own.supertypes:
            return Value(own.scope.link(own.declaration.supertypes[0]), "super", "super", meaning=Meaning.SUPER)
        return Value(type_, "super", "super", meaning=Meaning.SUPER)

    def receiver_of(self, node: Node, context: Context) -> Value | None:
        """The receiver of a field access or a call, if one is written."""
        written = node.child_by_field_name("object")
        if written is None:
            return None
        receiver = self.qualifier(written, context)
        if node.child_count > 4 and written.type != "super" and child_of_kind(node, "super"):
            return self.super_value(receiver)
        return receiver

    def field_access(self, node: Node, context: Context, is_whole: bool) -> Value:
        receiver = self.receiver_of(node, context)
        name_node = node.child_by_field_name("field")
        if receiver is None or name_node is None:
            return Value()
        if name_node.type == "this":
            outer = self.index.find(erased_name(receiver.type))
            site = self.record(SiteKind.MEMBER, name_node, context, receiver)
            site.word, site.owner = THIS, outer.name if outer else ""
            return Value(outer.own_type if outer else receiver.type, f"{receiver.key}.this", THIS)
        if receiver.meaning is Meaning.PACKAGE and text_of(name_node) != CURSOR:
            return self._in_package(receiver.key, text_of(name_node))

        site = self.record(SiteKind.MEMBER, name_node, context, receiver)
        name = site.word = self.name_at(site, name_node)
        key = name if receiver.key == THIS else f"{receiver.key}.{name}"
        self.note_event(receiver.key, name)
        if found := _field_in(site.views, name):
            view, field = found
            site.owner = field.owner.name
            return Value(within_bounds(view.type_of(field, field.type)), key, name)
        if receiver.meaning is Meaning.TYPE:
            if site.views and (nested := site.views[0].info.member_class(name)):
                site.owner = nested.declaration.outer or ""
                return self.type_value(ClassType(nested.name))
            if name[:1].isupper() and not name.isupper():
                return self.type_value(TypeName(f"{erased_name(receiver.type)}.{name}"))
        return Value(key=key, name=name)

    def _in_package(self, package: str, name: str) -> Value:
        qualified = f"{package}.{name}"
        if found := self.index.find(qualified):
            return self.type_value(ClassType(found.name))
        return Value(key=qualified, name=name, meaning=Meaning.PACKAGE)


def _field_in(receiver: tuple[View, ...], name: str) -> tuple[View, Field] | None:
    return next(((view, field) for view in receiver if (field := view.info.field(name))), None)
