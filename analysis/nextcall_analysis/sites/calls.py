"""The walker's layer for calls, creations, lambdas and method references."""

from abc import abstractmethod
from collections.abc import Sequence

from msgspec.structs import replace
from tree_sitter import Node

from nextcall_analysis.declarations import INTERFACE, PUBLIC, STATIC
from nextcall_analysis.libraries.signatures import MAX_PARAMETERS
from nextcall_analysis.semantics.access import may_call
from nextcall_analysis.semantics.functions import Lambda, MethodReference
from nextcall_analysis.semantics.overloads import (
    Argument,
    Call,
    Signature,
    constructor_signatures,
    method_signature,
)
from nextcall_analysis.semantics.subtyping import FunctionType, View, as_supertype, function_type, views
from nextcall_analysis.sites.names import NameWalker
from nextcall_analysis.sites.site import THIS, Context, Frame, Meaning, Role, Site, SiteKind, Value
from nextcall_analysis.syntax.parsing import LATE_CONSTRUCTOR_CALLS, child_of_kind, parts_of, text_of
from nextcall_analysis.syntax.repair import CURSOR
from nextcall_analysis.syntax.type_syntax import read_parameters, read_type
from nextcall_analysis.types import (
    INT,
    STRING,
    UNINFERRED,
    UNKNOWN,
    VOID,
    ClassType,
    Type,
    TypeName,
    Wildcard,
    erased_name,
    substitute,
    within_bounds,
)

VAR = (TypeName("var"), TypeName("val"), TypeName("lombok.val"), TypeName("lombok.var"))
_STATEMENT_EXPRESSIONS = frozenset(
    {"method_invocation", "object_creation_expression", "assignment_expression", "update_expression"}
)
_OF_ANY_OBJECT: dict[str, Type] = {
    "toString": STRING,
    "hashCode": INT,
    "getClass": ClassType("java.lang.Class", (Wildcard(),)),
}
_MAX_KEY = 80


class CallWalker(NameWalker):
    @abstractmethod
    def lambda_block(self, block: Node, context: Context) -> tuple[Type, bool]:
        """The type of what it returns, and whether it may be void."""

    @abstractmethod
    def anonymous_class(self, body: Node, supertype: Type) -> Type: ...

    def method_invocation(self, node: Node, context: Context, is_whole: bool) -> Value:
        receiver = self.receiver_of(node, context)
        name_node = node.child_by_field_name("name")
        if name_node is None:
            return Value()
        name = text_of(name_node)
        if name in LATE_CONSTRUCTOR_CALLS:
            return self.constructor_invocation(LATE_CONSTRUCTOR_CALLS[name], node, context)
        site = self.record(SiteKind.MEMBER if receiver else SiteKind.NAME, name_node, context, receiver)
        self.stop_if_cursor(site, name)
        signatures = [
            method_signature(view, method)
            for view in (site.views if receiver else self._views_of_bare_call(name))
            for method in view.info.methods(name)
        ]
        if receiver and (written := node.child_by_field_name("type_arguments")):
            signatures = _instantiated(signatures, list(map(self.link, parts_of(written))))
        self._note_call(site, name + Role.CALL, signatures[0].method.owner.name if signatures else "")
        self.note_event(site.receiver_key, site.word)
        result = self._call(node, signatures, context, site, is_whole)
        if result == UNKNOWN and not parts_of(node.child_by_field_name("arguments")):
            result = _OF_ANY_OBJECT.get(name, UNKNOWN)

        if receiver and receiver.meaning is Meaning.VALUE and receiver.key and _is_fluent(site, result):
            return Value(result, receiver.key, receiver.name, site.word)
        owner = "" if site.receiver_key == THIS else site.receiver_key[-_MAX_KEY:]
        return Value(result, f"{owner}.{site.word}", name, site.word)

    def _views_of_bare_call(self, name: str) -> Sequence[View]:
        for info, _ in self.around.frames:
            if info.methods(name):
                return [View(info, info.own_type)]
        by_name = [info for info in self.imports.static_sources(name) if info.methods(name)]
        sources = by_name or self.imports.static_sources()
        return [View(info, ClassType(info.name)) for info in sources]

    def _note_call(self, site: Site, word: str, owner: str) -> None:
        site.word, site.owner = word, owner
        self.trace.calls.append(site)

    def _call(
        self, node: Node, signatures: Sequence[Signature], context: Context, site: Site | None, is_whole: bool
    ) -> Type:
        if len(signatures) > 1 and not all(signature.method.flags & PUBLIC for signature in signatures):
            viewers = self.around.classes
            signatures = [signature for signature in signatures if may_call(viewers, signature.method)] or signatures
        call = Call(self.index, signatures, context.expected)
        arguments: tuple[Argument, ...] = ()
        self.open_calls += 1
        for argument in parts_of(node.child_by_field_name("arguments")):
            value = self.expression(argument, Context("argument", None, "", call, site, arguments))
            if len(arguments) <= MAX_PARAMETERS:
                arguments = (*arguments, value.function or value.type)
        self.open_calls -= 1
        chosen = call.choose(arguments)
        if site and chosen:
            site.overload = chosen.method
        return within_bounds(call.result(chosen, arguments, is_whole))

    def constructor_invocation(self, keyword: str, node: Node, context: Context) -> Value:
        """`this(...)`, `super(...)`, or an enum constant's arguments."""
        own = self.around.frames[0].info
        built = views(self.index, own.own_type if keyword == THIS else own.superclass)
        signatures = [signature for view in built for signature in constructor_signatures(*view, False)]
        around = self.around
        self.around = replace(around, frames=(Frame(own, True), *around.frames[1:]))  # There is no `this` yet.
        self._call(node, signatures, context, None, False)
        self.around = around
        return Value(VOID)

    def object_creation(self, node: Node, context: Context, is_whole: bool) -> Value:
        type_node = node.child_by_field_name("type")
        if type_node is None:
            return Value()
        outer = None if node.children[0].type == "new" else self.qualifier(node.children[0], context)  # `a.new B()`
        created = self._created_type(type_node, outer, context)
        site = self.record(SiteKind.NEW, type_node, context, outer)
        self.stop_if_cursor(site, text_of(type_node))
        info = self.index.find(created.name) if isinstance(created, ClassType) else None
        self._note_call(site, erased_name(created) + Role.CREATION, info.name if info else "")

        signatures: list[Signature] = []
        is_diamond = type_node.type == "generic_type" and not parts_of(parts_of(type_node)[-1])
        if info and isinstance(created, ClassType):
            signatures = constructor_signatures(info, created, is_diamond)
            if is_diamond:
                created = ClassType(created.name, (UNINFERRED,) * len(info.variables), created.outer)
        result = self._call(node, signatures, context, site, is_whole)
        if is_diamond and info and info.flags & INTERFACE:
            result = next((type_ for type_ in context.expected() if erased_name(type_) == info.name), created)
        if result == UNKNOWN:
            result = created
        if body := child_of_kind(node, "class_body"):
            result = self.anonymous_class(body, result)
        return Value(result, site.word, origin=site.word)

    def _created_type(self, type_node: Node, outer: Value | None, context: Context) -> Type:
        written = read_type(type_node)
        if not isinstance(written, TypeName):
            return UNKNOWN
        if written.name.endswith(f".{CURSOR}"):
            container = written.name.rpartition(".")[0]
            linked, name_node = self.around.types.link(TypeName(container)), parts_of(type_node)[-1]
            package = Value(key=container, meaning=Meaning.PACKAGE)
            receiver = self.type_value(linked) if isinstance(linked, ClassType) else package
            self.stop_if_cursor(self.record(SiteKind.NEW, name_node, context, receiver), CURSOR)
        created = self.around.types.link(written)
        for view in views(self.index, outer.type) if outer else ():
            if (inner := view.info.member_class(written.name)) and isinstance(created, (ClassType, TypeName)):
                around = as_supertype(self.index, view.type, inner.declaration.outer or "")
                return ClassType(inner.name, created.arguments, around)
        return created

    def lambda_expression(self, node: Node, context: Context, is_whole: bool) -> Value:
        parameters = self._lambda_parameters(node.child_by_field_name("parameters"))
        functions = self._functions_taking(len(parameters), context)
        outside = self.variables
        for position, (name, written) in enumerate(parameters):
            inferred = functions[0].parameters[position] if functions else UNKNOWN
            self.declare(name, inferred if written is UNINFERRED else written, is_parameter=True)
        results = tuple(dict.fromkeys(function.result for function in functions))
        inside = context.within("lambda", results)
        body = node.child_by_field_name("body")
        if body and body.type == "block":
            result, can_be_void = self.lambda_block(body, inside)
        else:
            value = self.expression(body, inside)
            result = UNINFERRED if value.function else value.type
            can_be_void = body is not None and body.type in _STATEMENT_EXPRESSIONS
        self.forget_after(outside)
        return Value(function=Lambda(tuple(written for _, written in parameters), result, can_be_void))

    def _lambda_parameters(self, node: Node | None) -> list[tuple[str, Type]]:
        if node and node.type == "formal_parameters":
            parameters, _ = read_parameters(node)
            return [(name, UNINFERRED if type_ in VAR else self.around.types.link(type_)) for name, type_ in parameters]
        names = parts_of(node) if node and node.type == "inferred_parameters" else [node]
        return [(text_of(name), UNINFERRED) for name in names]

    def _functions_taking(self, count: int, context: Context) -> list[FunctionType]:
        functions = (function_type(self.index, type_) for type_ in context.expected())
        return [function for function in functions if function and len(function.parameters) == count]

    def method_reference(self, node: Node, context: Context, is_whole: bool) -> Value:
        written, name_node = node.children[0], node.children[-1]
        if written.type.endswith(("_type", "type_identifier")):
            receiver = self.type_value(self.link(written))
        else:
            receiver = self.qualifier(written, context)
        site = self.record(SiteKind.REFERENCE, name_node, context, receiver)
        name = self.name_at(site, name_node)
        found = [
            m for view in site.views for m in (view.info.constructors if name == "new" else view.info.methods(name))
        ]
        self._note_call(site, name + Role.CALL, found[0].owner.name if found else "")
        return Value(function=MethodReference(self.index, receiver.type, receiver.meaning is Meaning.TYPE, name))


def _instantiated(signatures: list[Signature], arguments: Sequence[Type]) -> list[Signature]:
    """The overloads that take these type arguments. One that is not generic ignores them."""
    fitting = []
    for signature in signatures:
        if len(signature.variables) in (0, len(arguments)):
            bindings = dict(zip(signature.variables, arguments, strict=False))
            parameters = tuple(substitute(parameter, bindings) for parameter in signature.parameters)
            fitting.append(Signature(signature.method, (), parameters, substitute(signature.result, bindings)))
    return fitting or signatures


def _is_fluent(site: Site, result: Type) -> bool:
    """A call that gives back its receiver's type is taken to go on with the same receiver, as builders do."""
    return bool(site.overload and not site.overload.flags & STATIC) and erased_name(result) == site.type_name
