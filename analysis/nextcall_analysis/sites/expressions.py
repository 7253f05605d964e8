"""The walker's layer for operators, literals and patterns."""

from abc import abstractmethod
from collections.abc import Callable, Sequence
from functools import cached_property, reduce
from itertools import chain

from tree_sitter import Node

from nextcall_analysis.semantics.inference import fill_in
from nextcall_analysis.semantics.subtyping import NUMERIC, common_supertype, views
from nextcall_analysis.sites.calls import VAR, CallWalker
from nextcall_analysis.sites.names import MAX_NESTING
from nextcall_analysis.sites.site import CLASS, Context, SiteKind, Value, Variable
from nextcall_analysis.syntax.parsing import parts_of, text_of
from nextcall_analysis.syntax.type_syntax import MAX_TYPE_NESTING, read_type, with_dimensions
from nextcall_analysis.types import (
    BOOLEAN,
    CHAR,
    DOUBLE,
    FLOAT,
    INT,
    LONG,
    NULL,
    STRING,
    UNINFERRED,
    UNKNOWN,
    VOID,
    ArrayType,
    ClassType,
    Primitive,
    Type,
    TypeName,
    TypeVariable,
    boxed,
    erasure,
    unboxed,
)

_LITERALS = {
    "string_literal": Value(STRING),
    "character_literal": Value(CHAR),
    "null_literal": Value(NULL),
    "true": Value(BOOLEAN),
    "false": Value(BOOLEAN),
}
_COMPARISONS = frozenset({"==", "!=", "<", ">", "<=", ">="})
_MAX_BINDINGS = 50  # Of one condition. Each operand declares them all again.
_SHIFTS = frozenset({"<<", ">>", ">>>"})


class ExpressionWalker(CallWalker):
    @abstractmethod
    def switch(self, node: Node, context: Context, is_whole: bool) -> Value: ...

    @abstractmethod
    def fragments(self, node: Node) -> None:
        """Walk whatever can be recognised in broken or unknown syntax."""

    @cached_property
    def expression_kinds(self) -> dict[str, Callable[[Node, Context, bool], Value]]:
        return {
            "array_access": self._array_access,
            "array_creation_expression": self._array_creation,
            "array_initializer": self._array_initializer,
            "assignment_expression": self._assignment,
            "binary_expression": self._binary,
            "cast_expression": self._cast,
            "class_literal": self._class_literal,
            "field_access": self.field_access,
            "instanceof_expression": self._instanceof,
            "lambda_expression": self.lambda_expression,
            "method_invocation": self.method_invocation,
            "method_reference": self.method_reference,
            "object_creation_expression": self.object_creation,
            "parenthesized_expression": self._parenthesized,
            "switch_expression": self.switch,
            "ternary_expression": self._ternary,
            "unary_expression": self._unary,
            "update_expression": self._update,
        }

    def expression(self, node: Node | None, context: Context, is_whole: bool = True) -> Value:
        if node is None:
            return Value()
        kind = node.type
        if kind in _LITERALS:
            return _LITERALS[kind]
        if kind == "identifier":
            value = self.identifier(node, context)
        elif self.depth >= MAX_NESTING:
            self.refuse()
            return Value()
        else:
            self.depth += 1
            value = self.expression_kinds.get(kind, self._other)(node, context, is_whole)
            self.depth -= 1
        self.trace.latest_values.append(value)
        return value

    def _other(self, node: Node, context: Context, is_whole: bool) -> Value:
        kind = node.type
        if kind.endswith("integer_literal"):
            return Value(LONG if text_of(node).endswith(("l", "L")) else INT)
        if kind.endswith("floating_point_literal"):
            return Value(FLOAT if text_of(node).endswith(("f", "F")) else DOUBLE)
        if kind in ("this", "super"):
            return self.this_value() if kind == "this" else self.super_value()
        self.fragments(node)
        return Value()

    def opening(self, node: Node | None, context: Context) -> Value:
        """An expression at whose start a whole call may be offered."""
        if node:
            self.record(SiteKind.STATEMENT, node, context)
        return self.expression(node, context)

    def inner_expression(self, node: Node | None) -> Node | None:
        """The expression inside parentheses or after a keyword, past any broken syntax before it."""
        parts = parts_of(node)
        while len(parts) > 1 and parts[0].is_error:
            self.fragments(parts.pop(0))
        return parts[0] if parts else None

    def either(self, types: Sequence[Type]) -> Type:
        """The type of a choice between values."""
        plain = [unboxed(type_) for type_ in types]
        if len(set(types)) > 1 and all(isinstance(type_, Primitive) and type_ != NULL for type_ in plain):
            return plain[0] if len(set(plain)) == 1 else reduce(_promoted, plain)
        if len(set(types)) > 1:
            return reduce(lambda one, other: common_supertype(self.index, one, other), map(boxed, types))
        return types[0] if types else UNKNOWN

    def _parenthesized(self, node: Node, context: Context, is_whole: bool) -> Value:
        return self.expression(self.inner_expression(node), context, is_whole)

    def _assignment(self, node: Node, context: Context, is_whole: bool) -> Value:
        left = self.expression(node.child_by_field_name("left"), context, False)
        operator = text_of(node.child_by_field_name("operator"))
        assigned = context.within(operator, (left.type,), left.name)
        right = self.opening(node.child_by_field_name("right"), assigned)
        self.note_event(left.key, f"={right.origin}")
        return Value(left.type, left.key, left.name)

    def _binary(self, node: Node, context: Context, is_whole: bool) -> Value:
        """A loop, since generated code joins thousands of strings in one expression."""
        operations = [node]
        while (first := operations[-1].child_by_field_name("left")) and first.type == node.type:
            operations.append(first)
        value = self.expression(first, context, False)
        for operation in reversed(operations):
            value = self._operation(operation, value, context)
        return value

    def _operation(self, node: Node, left: Value, context: Context) -> Value:
        operator, right_node = text_of(node.child_by_field_name("operator")), node.child_by_field_name("right")
        if operator in ("&&", "||"):
            outside = self.variables
            self.declare_all(left.if_true if operator == "&&" else left.if_false)
            right = self.expression(right_node, context.within(operator, (BOOLEAN,)))
            self.forget_after(outside)
            if operator == "&&":
                return Value(BOOLEAN, if_true=(left.if_true + right.if_true)[-_MAX_BINDINGS:])
            return Value(BOOLEAN, if_false=(left.if_false + right.if_false)[-_MAX_BINDINGS:])
        if operator == "+" and left.type == STRING:
            self.expression(right_node, context.within("concatenation"), False)
            return Value(STRING)
        right = self.expression(right_node, context.within(operator, (left.type,), left.name), False)
        if operator in _COMPARISONS:
            return Value(BOOLEAN)
        if operator == "+" and right.type == STRING:
            return Value(STRING)
        return Value(_promoted(left.type, INT if operator in _SHIFTS else right.type))

    def _unary(self, node: Node, context: Context, is_whole: bool) -> Value:
        operand = node.child_by_field_name("operand")
        if text_of(node.child_by_field_name("operator")) == "!":
            value = self.expression(operand, context.within("!", (BOOLEAN,)))
            return Value(BOOLEAN, if_true=value.if_false, if_false=value.if_true)
        return Value(_promoted(self.expression(operand, context.within("sign", (DOUBLE,)), False).type, INT))

    def _update(self, node: Node, context: Context, is_whole: bool) -> Value:
        inside = context if node.children[0].is_named else context.within("sign", (INT,))
        return Value(self.expression(self.inner_expression(node), inside, False).type)

    def _ternary(self, node: Node, context: Context, is_whole: bool) -> Value:
        condition = self.expression(node.child_by_field_name("condition"), context, False)
        outside, branches = self.variables, []
        for part, bound in (("consequence", condition.if_true), ("alternative", condition.if_false)):
            self.declare_all(bound)
            inside = context.within(part, context.expected(), context.target)
            branches.append(self.expression(node.child_by_field_name(part), inside, is_whole))
            self.forget_after(outside)
        function = branches[0].function or branches[1].function
        return Value(self.either([branch.type for branch in branches]), function=function)

    def _cast(self, node: Node, context: Context, is_whole: bool) -> Value:
        types = tuple(map(self.link, node.children_by_field_name("type")))
        value = self.expression(node.child_by_field_name("value"), context.within("cast", types, context.target))
        return Value(types[0] if len(types) == 1 else TypeVariable("", types), value.key, value.name, value.origin)

    def _class_literal(self, node: Node, context: Context, is_whole: bool) -> Value:
        type_ = erasure(self.link(node.children[0]))
        if isinstance(type_, ClassType):
            site = self.record(SiteKind.MEMBER, node.children[-1], context, self.type_value(type_))
            site.word, site.owner = CLASS, type_.name
        return Value(ClassType("java.lang.Class", (ClassType("java.lang.Void") if type_ == VOID else boxed(type_),)))

    def _array_access(self, node: Node, context: Context, is_whole: bool) -> Value:
        array = self.expression(node.child_by_field_name("array"), context, False)
        self.expression(node.child_by_field_name("index"), context.within("index", (INT,)))
        type_ = erasure(array.type) if isinstance(array.type, TypeVariable) else array.type
        return Value(type_.element if isinstance(type_, ArrayType) else UNKNOWN, f"{array.key}[]", array.name)

    def _array_creation(self, node: Node, context: Context, is_whole: bool) -> Value:
        type_node = node.child_by_field_name("type")
        type_ = with_dimensions(self.link(type_node), node)
        for dimension in node.children_by_field_name("dimensions"):
            if dimension.type == "dimensions_expr":
                self.expression(self.inner_expression(dimension), context.within("length", (INT,)))
        self.expression(node.child_by_field_name("value"), context.within("element", (type_,)))
        return Value(type_)

    def _array_initializer(self, node: Node, context: Context, is_whole: bool) -> Value:
        elements = tuple(type_.element for type_ in context.expected() if isinstance(type_, ArrayType))
        for element in parts_of(node):
            self.expression(element, context.within("element", elements, context.target))
        return Value()

    def _instanceof(self, node: Node, context: Context, is_whole: bool) -> Value:
        tested = self.expression(node.child_by_field_name("left"), context, False)
        if name := node.child_by_field_name("name"):
            return Value(BOOLEAN, if_true=(Variable(text_of(name), self.link(node.child_by_field_name("right"))),))
        return Value(BOOLEAN, if_true=self.pattern_variables(node.child_by_field_name("pattern"), tested.type))

    def pattern_variables(self, pattern: Node | None, matched: Type, depth: int = 0) -> tuple[Variable, ...]:
        parts = parts_of(pattern)
        if pattern is None or not parts or depth > MAX_TYPE_NESTING:
            return ()
        if pattern.type == "pattern":
            return self.pattern_variables(parts[0], matched)
        if pattern.type != "record_pattern":
            declared = matched if read_type(parts[0]) in VAR else self.link(parts[0])
            return (Variable(text_of(parts[-1]), declared),) if len(parts) > 1 else ()
        inner = parts_of(parts[-1])
        components = self._component_types(parts[0], len(inner), matched) or [UNKNOWN] * len(inner)
        nested = (self.pattern_variables(part, type_, depth + 1) for part, type_ in zip(inner, components, strict=True))
        return tuple(chain.from_iterable(nested))

    def _component_types(self, record: Node, count: int, matched: Type) -> Sequence[Type]:
        type_ = self.link(record)
        if isinstance(type_, TypeName):  # `Outer.Record(...)` reaches us as `Outer$Record(...)`: see parse_code.
            type_ = self.around.types.link(TypeName(type_.name.replace("$", ".")))
        if isinstance(type_, ClassType) and not type_.arguments and (info := self.index.find(type_.name)):
            type_ = fill_in(self.index, ClassType(type_.name, (UNINFERRED,) * len(info.variables)), matched)
        for view in views(self.index, type_):
            # By the canonical constructor, since a class file's private fields are not read.
            fitting = [method for method in view.info.constructors if len(method.parameters) == count]
            fitting.sort(key=lambda method: not all(map(view.info.own_methods, method.declaration.parameter_names)))
            if fitting:
                return [view.type_of(fitting[0], parameter) for parameter in fitting[0].parameters]
        return ()


def _promoted(left: Type, right: Type) -> Type:
    """Binary numeric promotion (JLS 5.6); `&`, `|` and `^` also take booleans."""
    one, other = unboxed(left), unboxed(right)
    if not isinstance(one, Primitive) or not isinstance(other, Primitive):
        return UNKNOWN
    if one == BOOLEAN:
        return BOOLEAN
    return Primitive(max((name for name in (one.name, other.name, "int") if name in NUMERIC), key=NUMERIC.index))
