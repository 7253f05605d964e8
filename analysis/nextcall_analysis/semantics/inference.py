"""Infer a generic method's type arguments.

Constraints are gathered left to right and never from what follows, so that a call's earlier arguments
mean the same whether or not the later ones are written yet.
"""

from collections.abc import Sequence
from enum import Enum

from nextcall_analysis.semantics.index import TypeIndex
from nextcall_analysis.semantics.subtyping import as_supertype, common_supertype, is_subtype
from nextcall_analysis.types import (
    NULL,
    UNINFERRED,
    UNKNOWN,
    VOID,
    ArrayType,
    Bindings,
    ClassType,
    Type,
    TypeName,
    TypeVariable,
    Wildcard,
    boxed,
    substitute,
)

_MAX_DEPTH = 8  # F-bounded types unfold for ever.


class Relation(Enum):
    """How a formal type stands to the actual one."""

    EQUAL = 0
    ABOVE = 1
    BELOW = 2


class Inference:
    def __init__(self, index: TypeIndex, variables: Sequence[TypeVariable]) -> None:
        self._index, self._variables = index, variables
        self._bounds: dict[Relation, dict[TypeVariable, Type]] = {relation: {} for relation in Relation}
        self._unknown: dict[TypeVariable, Type] = {}

    def constrain(self, formal: Type, relation: Relation, actual: Type, depth: int = 0) -> None:
        if actual is UNINFERRED or actual in (NULL, VOID) or depth > _MAX_DEPTH:
            return
        if isinstance(formal, TypeVariable):
            if formal in self._variables:
                self._bound(formal, relation, boxed(actual))
        elif isinstance(actual, TypeName):
            self._lose(formal)
        elif isinstance(formal, ArrayType):
            if isinstance(actual, ArrayType):
                self.constrain(formal.element, relation, actual.element, depth + 1)
        elif isinstance(formal, ClassType):
            if relation is Relation.BELOW:
                if isinstance(actual, ClassType) and actual.arguments:
                    self._arguments(as_supertype(self._index, formal, actual.name), actual, depth)
            elif formal.arguments:
                self._arguments(formal, as_supertype(self._index, boxed(actual), formal.name), depth)

    def _arguments(self, formal: ClassType | None, actual: ClassType | None, depth: int) -> None:
        if formal is None or actual is None:
            return
        for wanted, given in zip(formal.arguments, actual.arguments, strict=False):
            relation = Relation.EQUAL
            if isinstance(wanted, TypeVariable) and not wanted.name and wanted not in self._variables:
                wanted = Wildcard(lower=wanted.lower) if wanted.lower else Wildcard(*wanted.bounds[-1:])
            if isinstance(wanted, Wildcard):
                relation = Relation.ABOVE if wanted.upper else Relation.BELOW
                if wanted.lower and isinstance(given, TypeVariable) and given.lower:
                    given = given.lower
                wanted = wanted.upper or wanted.lower or UNINFERRED
            if isinstance(given, Wildcard):
                relation = Relation.BELOW if given.upper else Relation.ABOVE
                given = given.upper or given.lower or UNINFERRED
            self.constrain(wanted, relation, given, depth + 1)

    def _bound(self, variable: TypeVariable, relation: Relation, type_: Type) -> None:
        bounds = self._unknown if isinstance(type_, TypeName) else self._bounds[relation]
        known = bounds.setdefault(variable, type_)
        if known is not type_:
            if relation is Relation.ABOVE:
                bounds[variable] = common_supertype(self._index, known, type_)
            elif relation is Relation.BELOW and is_subtype(self._index, type_, known):
                bounds[variable] = type_

    def _lose(self, formal: Type | None) -> None:
        """What an unknown argument would have decided is unknown too, not Object."""
        if isinstance(formal, TypeVariable):
            self._unknown.setdefault(formal, UNKNOWN)
        elif isinstance(formal, ClassType):
            for argument in formal.arguments:
                self._lose(argument)
        elif isinstance(formal, ArrayType):
            self._lose(formal.element)
        elif isinstance(formal, Wildcard):
            self._lose(formal.upper or formal.lower)

    def _found(self) -> dict[TypeVariable, Type]:
        bounds = self._bounds
        return self._unknown | bounds[Relation.BELOW] | bounds[Relation.ABOVE] | bounds[Relation.EQUAL]

    def solve(self, hints: Bindings | None = None) -> dict[TypeVariable, Type]:
        """The variables that are decided, by the constraints or else by the hints."""
        for variable, value in self._found().items():  # `C extends Collection<T>` tells T.
            for bound in variable.bounds:
                self.constrain(bound, Relation.ABOVE, value)
        found = self._found()
        solution = {variable: found[variable] for variable in self._variables if variable in found}
        for variable, hint in (hints or {}).items():
            known = solution.get(variable, UNKNOWN)
            solution[variable] = hint if known == UNKNOWN else fill_in(self._index, known, hint)
        for variable, value in solution.items():
            for bound in variable.bounds:
                solution[variable] = fill_in(self._index, value, substitute(bound, self.open_ended(solution)))
        return solution

    def open_ended(self, solution: Bindings) -> dict[TypeVariable, Type]:
        return {variable: solution.get(variable, UNINFERRED) for variable in self._variables}

    def closed(self, solution: Bindings) -> dict[TypeVariable, Type]:
        """With each undecided variable at its bound."""
        known = self.open_ended(solution)
        return {
            variable: substitute(variable.bounds[0], known) if value is UNINFERRED and variable.bounds else value
            for variable, value in known.items()
        }


def fill_in(index: TypeIndex, type_: Type, supertype: Type) -> Type:
    """`ArrayList<>` that must be a `List<String>` is `ArrayList<String>`."""
    if not isinstance(type_, ClassType) or UNINFERRED not in type_.arguments:
        return type_
    holes = tuple(TypeVariable("hole") if argument is UNINFERRED else argument for argument in type_.arguments)
    inference = Inference(
        index, [h for h, a in zip(holes, type_.arguments, strict=True) if h is not a and isinstance(h, TypeVariable)]
    )
    holed = ClassType(type_.name, holes, type_.outer)
    inference.constrain(holed, Relation.BELOW, supertype)
    return substitute(holed, inference.open_ended(inference.solve()))
