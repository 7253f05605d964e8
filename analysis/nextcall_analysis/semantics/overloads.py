"""Choose among a call's overloads, one argument at a time (JLS 15.12.2)."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple, Protocol, TypeAlias

from nextcall_analysis.declarations import STATIC, VARARGS
from nextcall_analysis.semantics.classes import ClassInfo, Method
from nextcall_analysis.semantics.index import TypeIndex
from nextcall_analysis.semantics.inference import Inference, Relation
from nextcall_analysis.semantics.subtyping import FunctionType, View, function_type, is_assignable, is_subtype
from nextcall_analysis.types import (
    UNINFERRED,
    UNKNOWN,
    VOID,
    ArrayType,
    ClassType,
    Primitive,
    Type,
    TypeName,
    TypeVariable,
    Wildcard,
    erasure,
    substitute,
)


class Function(Protocol):
    """A lambda or method reference, whose type is that of the place where it stands."""

    def suits(self, function: FunctionType) -> bool: ...

    def parameter_types(self, count: int) -> Sequence[Type]:
        """As far as it says them itself."""
        ...

    def result_type(self, parameters: Sequence[Type]) -> Type: ...


Argument: TypeAlias = "Type | Function"
_TYPES = (ClassType, Primitive, TypeName, TypeVariable, ArrayType, Wildcard)
_SPREAD_ARGUMENTS = 8  # How many are weighed, so that a table of thousands takes linear time.
_BY_SUBTYPING, _BY_BOXING, _BY_SPREADING, _NOT_AT_ALL = range(4)


class Signature(NamedTuple):
    """A method as a member of one receiver."""

    method: Method
    variables: tuple[TypeVariable, ...]
    parameters: tuple[Type, ...]
    result: Type

    @property
    def is_variadic(self) -> bool:
        return bool(self.method.flags & VARARGS and self.parameters)

    def parameter(self, position: int, spread: bool = True) -> Type:
        last = self.parameters[-1]
        if spread and self.is_variadic and position >= len(self.parameters) - 1 and isinstance(last, ArrayType):
            return last.element
        return self.parameters[min(position, len(self.parameters) - 1)]

    def parameter_name(self, position: int) -> str:
        names = self.method.declaration.parameter_names
        return names[min(position, len(names) - 1)] if names else ""


def method_signature(view: View, method: Method) -> Signature:
    if method.flags & STATIC or not method.owner.is_generic:
        if method.name == "getClass" and not method.parameters:
            return Signature(method, (), (), ClassType("java.lang.Class", (Wildcard(erasure(view.type)),)))
        return Signature(method, method.variables, method.parameters, method.result)
    types = [view.type_of(method, type_) for type_ in (*method.parameters, method.result)]
    variables = method.variables
    if any(variable.bounds for variable in variables):  # A bound may mention the class's variables.
        fresh = {variable: TypeVariable(variable.name) for variable in variables}
        for old, new in fresh.items():
            new.bounds = tuple(substitute(view.type_of(method, bound), fresh) for bound in old.bounds)
        variables, types = tuple(fresh.values()), [substitute(type_, fresh) for type_ in types]
    return Signature(method, variables, tuple(types[:-1]), types[-1])


def constructor_signatures(info: ClassInfo, created: ClassType, diamond: bool) -> list[Signature]:
    if not diamond:
        view = View(info, created)
        return [method_signature(view, method)._replace(result=created) for method in info.constructors]
    # Inside the class itself its variables are also real types, so infer copies of them.
    fresh = {variable: TypeVariable(variable.name) for variable in info.variables}
    for old, new in fresh.items():
        new.bounds = tuple(substitute(bound, fresh) for bound in old.bounds)
    signatures = constructor_signatures(info, ClassType(info.name, tuple(fresh.values()), created.outer), False)
    return [signature._replace(variables=(*fresh.values(), *signature.variables)) for signature in signatures]


class Call:
    """The overloads that a call may mean. `hint` gives the types wanted where the call's expression begins."""

    def __init__(
        self, index: TypeIndex, signatures: Sequence[Signature], hint: Callable[[], Sequence[Type]] = tuple
    ) -> None:
        self._index, self.signatures, self._hint = index, signatures, hint

    def open_after(self, arguments: Sequence[Argument]) -> list[Signature]:
        """The overloads that take these arguments and one more."""
        longer = [s for s in self.signatures if len(s.parameters) > len(arguments) or s.is_variadic]
        if len(longer) == 1 or not arguments:
            return longer
        allowed = [s for s in longer if self._phase(s, arguments, spread=True) < _NOT_AT_ALL]
        return allowed or longer

    def expected_after(self, arguments: Sequence[Argument]) -> tuple[Type, ...]:
        expected: list[Type] = []
        for signature in self.open_after(arguments):
            position = len(arguments)
            wanted = [signature.parameter(position)]
            if signature.is_variadic and position == len(signature.parameters) - 1:
                wanted.append(signature.parameters[-1])
            if signature.variables:
                inference = self._infer(signature, arguments, spread=True, use_hint=True)
                bindings = inference.closed(inference.solve(self._hints(signature)))
                wanted = [substitute(type_, bindings) for type_ in wanted]
            expected += wanted
        return tuple(dict.fromkeys(expected))

    def choose(self, arguments: Sequence[Argument]) -> Signature | None:
        count = len(arguments)
        possible = [s for s in self.signatures if len(s.parameters) == count or _can_spread(s, count)]
        if len(possible) <= 1:
            return possible[0] if possible else None
        phases = [self._best_phase(signature, arguments) for signature in possible]
        best_phase = min(phases)
        best, *others = (signature for signature, phase in zip(possible, phases, strict=True) if phase == best_phase)
        for other in others:
            if self._is_more_specific(other, best, arguments, spread=best_phase == _BY_SPREADING):
                best = other
        return best

    def result(self, signature: Signature | None, arguments: Sequence[Argument], has_target: bool) -> Type:
        """`has_target` says that the call is the whole expression, so that the hint is really its target type."""
        if not self.signatures:
            return UNKNOWN
        if signature is None:  # The arguments are wrong, but the overloads may agree.
            results = {self.result(s._replace(parameters=()), (), has_target) for s in self.signatures}
            return results.pop() if len(results) == 1 else UNKNOWN
        if not signature.variables:
            return signature.result
        spread = signature.is_variadic and self._best_phase(signature, arguments) >= _BY_SPREADING
        inference = self._infer(signature, arguments, spread, has_target)
        solution = inference.solve(self._hints(signature, is_for_result=True) if has_target else None)
        return substitute(signature.result, inference.closed(solution))

    def _hints(self, signature: Signature, is_for_result: bool = False) -> dict[TypeVariable, Type]:
        wanted = self._hint()
        if isinstance(signature.result, TypeVariable) and len(wanted) > 1:
            # Our result will choose among the outer overloads, so it must not be decided by one of them.
            wanted = [] if is_for_result else [type_ for type_ in wanted if isinstance(type_, ClassType)]
            if len(wanted) != 1:
                return {}
        inference = Inference(self._index, signature.variables)
        for type_ in wanted:
            if not isinstance(type_, TypeName):
                inference.constrain(signature.result, Relation.BELOW, type_)
        return inference.solve()

    def _infer(self, signature: Signature, arguments: Sequence[Argument], spread: bool, use_hint: bool) -> Inference:
        inference = Inference(self._index, signature.variables)
        functions = []
        for position, argument in enumerate(arguments[: len(signature.parameters) + _SPREAD_ARGUMENTS]):
            formal = signature.parameter(position, spread)
            if isinstance(argument, _TYPES):
                inference.constrain(formal, Relation.ABOVE, argument)
            elif function := function_type(self._index, formal):
                functions.append((argument, function))
        hints = self._hints(signature) if functions and use_hint else None
        for argument, function in functions:
            for formal, said in zip(
                function.parameters, argument.parameter_types(len(function.parameters)), strict=False
            ):
                if substitute(formal, inference.open_ended(inference.solve(hints))) is UNINFERRED:
                    inference.constrain(formal, Relation.BELOW, said)
            known = inference.open_ended(inference.solve(hints))
            result = argument.result_type([substitute(parameter, known) for parameter in function.parameters])
            inference.constrain(function.result, Relation.ABOVE, result)
        return inference

    def _best_phase(self, signature: Signature, arguments: Sequence[Argument]) -> int:
        phase = _NOT_AT_ALL
        if len(arguments) == len(signature.parameters):
            phase = self._phase(signature, arguments, spread=False)
        if phase == _NOT_AT_ALL and signature.is_variadic and self._phase(signature, arguments, True) < _NOT_AT_ALL:
            return _BY_SPREADING
        return phase

    def _phase(self, signature: Signature, arguments: Sequence[Argument], spread: bool) -> int:
        phase = _BY_SUBTYPING
        for position, argument in enumerate(arguments[: len(signature.parameters) + _SPREAD_ARGUMENTS]):
            formal = signature.parameter(position, spread)
            if not isinstance(argument, _TYPES):
                function = function_type(self._index, formal)
                if not (argument.suits(function) if function else isinstance(formal, TypeName)):
                    return _NOT_AT_ALL
            elif not is_subtype(self._index, argument, formal):
                if not is_assignable(self._index, argument, formal):
                    return _NOT_AT_ALL
                phase = _BY_BOXING
        return phase

    def _is_more_specific(self, one: Signature, other: Signature, arguments: Sequence[Argument], spread: bool) -> bool:
        verdicts = []
        for position in range(len(arguments) + spread):
            argument = arguments[position] if position < len(arguments) else UNINFERRED
            mine, theirs = one.parameter(position, spread), other.parameter(position, spread)
            verdicts.append(self._preference(mine, theirs, argument))
        return -1 not in verdicts and 1 in verdicts

    def _preference(self, mine: Type, theirs: Type, argument: Argument) -> int:
        """1 if my parameter is the better for this argument, -1 if theirs is."""
        below = is_subtype(self._index, erasure(mine), erasure(theirs))
        above = is_subtype(self._index, erasure(theirs), erasure(mine))
        if isinstance(argument, TypeName) or isinstance(mine, TypeName) or isinstance(theirs, TypeName):
            if isinstance(argument, TypeName) and argument.name in (_written(mine), _written(theirs)):
                return (argument.name == _written(mine)) - (argument.name == _written(theirs))
            # Nothing is known, so the most general overload is the safest.
            return isinstance(theirs, (TypeName, Primitive)) - isinstance(mine, (TypeName, Primitive)) or above - below
        if below or above or isinstance(argument, _TYPES):
            return below - above
        my_merit, their_merit = self._function_merit(mine, argument), self._function_merit(theirs, argument)
        return (my_merit > their_merit) - (my_merit < their_merit)

    def _function_merit(self, interface: Type, argument: Function) -> int:
        function = function_type(self._index, interface)
        if function is None or function.result == VOID:
            return 0
        result = argument.result_type(function.parameters)
        return (
            1 + (isinstance(function.result, Primitive) == isinstance(result, Primitive)) + (function.result == result)
        )


def _written(type_: Type) -> str | None:
    return type_.name if isinstance(type_, TypeName) else None


def _can_spread(signature: Signature, count: int) -> bool:
    return bool(signature.method.flags & VARARGS) and count >= len(signature.parameters) - 1 >= 0
