"""Lambdas and method references as arguments."""

from collections.abc import Sequence
from dataclasses import dataclass

from nextcall_analysis.declarations import STATIC
from nextcall_analysis.semantics.index import TypeIndex
from nextcall_analysis.semantics.overloads import Call, Signature, constructor_signatures, method_signature
from nextcall_analysis.semantics.subtyping import FunctionType, View, as_supertype, is_subtype, views
from nextcall_analysis.types import UNINFERRED, VOID, ArrayType, ClassType, Type, boxed


@dataclass(frozen=True)
class Lambda:
    parameters: tuple[Type, ...]  # UNINFERRED where no type is written.
    result: Type
    can_be_void: bool

    def suits(self, function: FunctionType) -> bool:
        fits_result = self.can_be_void if function.result == VOID else self.result != VOID
        return fits_result and len(function.parameters) == len(self.parameters)

    def parameter_types(self, count: int) -> Sequence[Type]:
        return self.parameters

    def result_type(self, parameters: Sequence[Type]) -> Type:
        return self.result


@dataclass(frozen=True)
class MethodReference:
    index: TypeIndex
    qualifier: Type
    is_on_type: bool
    name: str  # `new` for a constructor.

    def suits(self, function: FunctionType) -> bool:
        forms = self._forms(self.qualifier)
        count = len(function.parameters)
        return not forms or any(
            (len(signature.parameters) + unbound == count or signature.is_variadic)
            and (function.result == VOID or signature.result != VOID)
            for signature, unbound in forms
        )

    def parameter_types(self, count: int) -> Sequence[Type]:
        forms = [form for form in self._forms(self.qualifier) if len(form[0].parameters) + form[1] == count]
        if len(forms) != 1 or forms[0][0].variables:
            return ()
        signature, unbound = forms[0]
        return (self.qualifier, *signature.parameters) if unbound else signature.parameters

    def result_type(self, parameters: Sequence[Type]) -> Type:
        if isinstance(self.qualifier, ArrayType) and self.name == "new":
            return self.qualifier
        if self.is_on_type and self.name != "new" and parameters:
            first = boxed(parameters[0])
            if is_subtype(self.index, first, self.qualifier):
                call = Call(self.index, [s for s, unbound in self._forms(self._typed_as(first)) if unbound])
                if signature := call.choose(parameters[1:]):
                    return call.result(signature, parameters[1:], False)
        call = Call(self.index, [signature for signature, unbound in self._forms(self.qualifier) if not unbound])
        return call.result(call.choose(parameters), parameters, False)

    def _typed_as(self, receiver: Type) -> Type:
        """`Map.Entry::getKey` takes its type arguments from the value that it is applied to."""
        if isinstance(self.qualifier, ClassType) and not self.qualifier.arguments and receiver is not UNINFERRED:
            return as_supertype(self.index, receiver, self.qualifier.name) or self.qualifier
        return self.qualifier

    def _forms(self, qualifier: Type) -> list[tuple[Signature, bool]]:
        """Each method that may be meant, and whether the function's first parameter would be its receiver."""
        return [form for view in views(self.index, qualifier) for form in self._forms_in(view)]

    def _forms_in(self, view: View) -> list[tuple[Signature, bool]]:
        if self.name == "new":
            return [(s, False) for s in constructor_signatures(view.info, view.type, not view.type.arguments)]
        methods = view.info.methods(self.name)
        return [(method_signature(view, m), self.is_on_type and not m.flags & STATIC) for m in methods]
