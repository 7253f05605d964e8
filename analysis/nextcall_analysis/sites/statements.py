"""The walker's layer for statements."""

from abc import abstractmethod
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import cached_property

from msgspec.structs import replace
from tree_sitter import Node

from nextcall_analysis.declarations import ENUM
from nextcall_analysis.semantics.subtyping import element_type, views
from nextcall_analysis.sites.calls import VAR
from nextcall_analysis.sites.expressions import ExpressionWalker
from nextcall_analysis.sites.names import MAX_NESTING
from nextcall_analysis.sites.site import Checkpoint, Context, SiteKind, Value, Variable
from nextcall_analysis.syntax.class_syntax import CLASS_FLAGS
from nextcall_analysis.syntax.parsing import child_of_kind, name_of, parts_of, text_of
from nextcall_analysis.syntax.type_syntax import read_type, with_dimensions
from nextcall_analysis.types import BOOLEAN, UNINFERRED, UNKNOWN, VOID, ClassType, Type, erasure

_JUMPS = frozenset({"return_statement", "throw_statement", "break_statement", "continue_statement", "yield_statement"})
_STATEMENT = Context("statement")
_ITERABLE = ClassType("java.lang.Iterable")


class StatementWalker(ExpressionWalker):
    # Where a `return` and a `yield` deliver to, and the types delivered so far.
    returns: tuple[Context, list[Type]]
    yields: tuple[Context, list[Type]] | None = None

    @abstractmethod
    def local_class(self, node: Node) -> None: ...

    @cached_property
    def _statement_kinds(self) -> dict[str, Callable[[Node], object]]:
        return dict.fromkeys(CLASS_FLAGS, self.local_class) | {
            "assert_statement": self._assert,
            "block": self.block,
            "break_statement": parts_of,
            "continue_statement": parts_of,
            "do_statement": self._do,
            "enhanced_for_statement": self._for_each,
            "explicit_constructor_invocation": self._constructor_invocation,
            "expression_statement": lambda node: self.expression(self.inner_expression(node), _STATEMENT),
            "for_statement": self._for,
            "if_statement": self._if,
            "labeled_statement": lambda node: self.statements(parts_of(node)[1:]),
            "local_variable_declaration": self.variable_declaration,
            "return_statement": lambda node: self._deliver(node, self.returns),
            "switch_expression": lambda node: self.switch(node, _STATEMENT, False),
            "synchronized_statement": self._synchronized,
            "throw_statement": self._throw,
            "try_statement": self._try,
            "try_with_resources_statement": self._try,
            "while_statement": self._while,
            "yield_statement": lambda node: self._deliver(node, self.yields or self.returns),
        }

    def statements(self, nodes: Iterable[Node | None], in_block: bool = False) -> None:
        for node in nodes:
            if node and node.is_named:
                if node.type != "block" and not node.is_error:
                    site = self.record(SiteKind.STATEMENT, node, _STATEMENT)
                    # An open call's overload is chosen by what follows, and so is the reading of broken code.
                    if in_block and not self.open_calls and node.start_byte < self.sound_until:
                        contexts = self.returns[0], self.yields[0] if self.yields else None
                        self.trace.checkpoints.append(Checkpoint(site, *contexts, self.depth, self.index.local_classes))
                if self.depth >= MAX_NESTING:
                    return self.refuse()
                self.depth += 1
                self._statement_kinds.get(node.type, self.fragments)(node)
                self.depth -= 1

    def fragments(self, node: Node) -> None:
        for part in parts_of(node):
            if part.type in self._statement_kinds:
                self.statements([part])
            else:
                self.expression(part, _STATEMENT)

    @contextmanager
    def scope(self, block: str = "", bound: tuple[Variable, ...] = ()) -> Iterator[None]:
        variables, around = self.variables, self.around
        if block:
            self.around = replace(around, block=block)
        self.declare_all(bound)
        yield
        self.forget_after(variables)
        self.around = around

    def block(self, node: Node | None, kind: str = "") -> None:
        with self.scope(kind):
            self.statements(parts_of(node), in_block=True)

    def _body(self, node: Node | None, kind: str, bound: tuple[Variable, ...] = ()) -> None:
        with self.scope(kind, bound):
            self.statements([node])

    def lambda_block(self, block: Node, context: Context) -> tuple[Type, bool]:
        outside, returned = self.returns, list[Type]()
        self.returns = (Context("return", context.expected()), returned)
        self.block(block, "lambda")
        self.returns = outside
        if returned:
            return self.either(returned), False
        return VOID if _can_finish(block) else UNINFERRED, True

    def _deliver(self, node: Node, to: tuple[Context, list[Type]]) -> None:
        if value_node := self.inner_expression(node):
            value = self.opening(value_node, to[0])
            to[1].append(UNINFERRED if value.function else value.type)

    def variable_declaration(self, node: Node, declares: bool = True) -> None:
        """Locals, a resource, or with `declares` off, fields."""
        written = read_type(node.child_by_field_name("type"))
        for declarator in node.children_by_field_name("declarator") or [node]:
            name = name_of(declarator)
            type_ = None if written in VAR else with_dimensions(self.around.types.link(written), declarator)
            context = Context("initializer", (type_,) if type_ else (), name)
            value = self.opening(declarator.child_by_field_name("value"), context)
            if declares:
                self.declare(name, type_ or value.type)
                self.note_event(name, f"={value.origin}")

    def _condition(self, node: Node, place: str) -> Value:
        condition = node.child_by_field_name("condition")
        inner = condition if place == "for" else self.inner_expression(condition)
        return self.opening(inner, Context(place, (BOOLEAN,)))

    def _if(self, node: Node) -> None:
        condition = self._condition(node, "if")
        consequence, alternative = node.child_by_field_name("consequence"), node.child_by_field_name("alternative")
        self._body(consequence, "if", condition.if_true)
        self._body(alternative, "else", condition.if_false)
        if condition.if_false and not _can_finish(consequence):
            self.declare_all(condition.if_false)
        if condition.if_true and not _can_finish(alternative):
            self.declare_all(condition.if_true)

    def _while(self, node: Node) -> None:
        condition = self._condition(node, "while")
        self._body(node.child_by_field_name("body"), "loop", condition.if_true)
        self.declare_all(condition.if_false)

    def _do(self, node: Node) -> None:
        self._body(node.child_by_field_name("body"), "loop")
        self.declare_all(self._condition(node, "while").if_false)

    def _for(self, node: Node) -> None:
        with self.scope():
            for start in node.children_by_field_name("init"):
                if start.type == "local_variable_declaration":
                    self.variable_declaration(start)
                else:
                    self.expression(start, Context("step"))
            condition = self._condition(node, "for")
            self.declare_all(condition.if_true)
            for step in node.children_by_field_name("update"):
                self.expression(step, Context("step"))
            self._body(node.child_by_field_name("body"), "loop")
        self.declare_all(condition.if_false)

    def _for_each(self, node: Node) -> None:
        name, type_node = name_of(node), node.child_by_field_name("type")
        declared = None if read_type(type_node) in VAR else with_dimensions(self.link(type_node), node)
        wanted = ClassType(_ITERABLE.name, (declared,)) if declared else _ITERABLE
        iterable = self.opening(node.child_by_field_name("value"), Context("each", (wanted,), name))
        element = Variable(name, declared or element_type(self.index, iterable.type) or UNKNOWN)
        self.note_event(name, f"=:{iterable.origin}")
        self._body(node.child_by_field_name("body"), "loop", (element,))

    def _try(self, node: Node) -> None:
        with self.scope():
            for resource in parts_of(node.child_by_field_name("resources")):
                if resource.child_by_field_name("name"):
                    self.variable_declaration(resource)
                else:
                    self.expression(self.inner_expression(resource), Context("resource"))
            self.block(node.child_by_field_name("body"), "try")
        for clause in node.named_children:
            if clause.type == "catch_clause" and (parameter := child_of_kind(clause, "catch_formal_parameter")):
                caught = self.either([self.link(part) for part in parts_of(child_of_kind(parameter, "catch_type"))])
                self._body(clause.child_by_field_name("body"), "catch", (Variable(name_of(parameter), caught),))
            elif clause.type == "finally_clause":
                self.block(child_of_kind(clause, "block"), "finally")

    def _synchronized(self, node: Node) -> None:
        self.expression(self.inner_expression(node), Context("synchronized"))
        self.block(node.child_by_field_name("body"), "synchronized")

    def _throw(self, node: Node) -> None:
        self.expression(self.inner_expression(node), Context("throw", (ClassType("java.lang.Throwable"),)))

    def _assert(self, node: Node) -> None:
        for part, context in zip(parts_of(node), (Context("assert", (BOOLEAN,)), Context("message")), strict=False):
            self.expression(part, context)

    def _constructor_invocation(self, node: Node) -> None:
        self.expression(node.child_by_field_name("object"), _STATEMENT, False)
        self.constructor_invocation(text_of(node.child_by_field_name("constructor")), node, _STATEMENT)

    def switch(self, node: Node, context: Context, is_whole: bool) -> Value:
        subject = self.expression(self.inner_expression(node.child_by_field_name("condition")), Context("switch"))
        outside, results = self.yields, list[Type]()
        arm = context if context is _STATEMENT else Context("yield", context.expected(), context.target)
        if context is not _STATEMENT:
            self.yields = (arm, results)
        with self.scope("case"):
            for case in parts_of(node.child_by_field_name("body")):
                before_case = after_labels = self.variables
                for part in parts_of(case) if case.type.startswith("switch_") else [case]:
                    if part.type == "switch_label":
                        self._label(part, subject)
                        after_labels = self.variables
                    elif case.type == "switch_rule" and part.type == "expression_statement":
                        self._deliver(part, (arm, results))
                    else:
                        self.statements([part], in_block=case.type == "switch_block_statement_group")
                # After a colon, locals stay in scope for the later cases. We drop them where patterns lie beneath.
                if case.type == "switch_rule" or after_labels is not before_case:
                    self.forget_after(before_case)
        self.yields = outside
        return Value(self.either(results))

    def _label(self, label: Node, subject: Value) -> None:
        context = Context("case", (subject.type,), subject.name)
        is_enum = any(view.info.flags & ENUM for view in views(self.index, subject.type))
        for part in parts_of(label):
            name_node = part.child_by_field_name("name") if part.child_count == 2 else part
            if part.type == "pattern":
                self.declare_all(self.pattern_variables(part, subject.type))
            elif part.type == "guard":
                self.declare_all(self.expression(self.inner_expression(part), Context("if", (BOOLEAN,))).if_true)
            elif is_enum and name_node and name_node.type == "identifier":
                site = self.record(SiteKind.MEMBER, name_node, context, self.type_value(erasure(subject.type)))
                site.word, site.owner = self.name_at(site, name_node), site.type_name
            else:
                self.expression(part, context)


def _can_finish(statement: Node | None) -> bool:
    """Whether the next statement can be reached from it: the common cases of JLS 14.22."""
    endings = [statement]
    for ending in endings:
        if ending is None:
            return True
        if ending.type in ("block", "synchronized_statement", "catch_clause"):
            endings += parts_of(ending)[-1:] or [None]
        elif ending.type == "if_statement":
            endings += map(ending.child_by_field_name, ("consequence", "alternative"))
        elif ending.type.startswith("try_"):
            endings += [part for part in parts_of(ending) if part.type in ("block", "catch_clause")]
        elif ending.type not in _JUMPS:
            return True
    return False
