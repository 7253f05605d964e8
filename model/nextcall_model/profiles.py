"""What is worked out once about a group of candidates: their pieces, their own traits, and an index of them."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from enum import IntEnum, auto
from functools import cached_property
from typing import TypeAlias

import numpy as np

from nextcall_analysis import declarations as flag
from nextcall_analysis.semantics.classes import ClassInfo, Method
from nextcall_analysis.semantics.index import TypeIndex
from nextcall_analysis.semantics.subtyping import View, assignable_to
from nextcall_analysis.sites.candidates import Candidate, Group
from nextcall_analysis.sites.site import OTHER, Role
from nextcall_analysis.types import (
    BOOLEAN,
    OBJECT,
    STRING,
    VOID,
    ArrayType,
    Bindings,
    ClassType,
    Primitive,
    Type,
    TypeVariable,
    erased_name,
    simple_name,
    substitute,
)
from nextcall_model.pieces import candidate_pieces
from nextcall_model.words import name_parts, topics, word_id

_INDEXED_OVERLOADS = 12

Postings: TypeAlias = dict[str, list[int]]  # For each term, the rows of the candidates that have it.


def _has(bit: int) -> Callable[[Candidate], float]:
    return lambda candidate: bool(candidate.flags & bit)


def _fewest_parameters(candidate: Candidate) -> int:
    return min([len(method.parameters) for method in candidate.overloads], default=0)


TRAITS: dict[str, Callable[[Candidate], float]] = {
    "is_call": lambda c: c.role is Role.CALL,
    "is_receiver": lambda c: c.role is Role.RECEIVER,
    "is_other_statement": lambda c: c.name == OTHER,
    "is_class": lambda c: c.is_class,
    "is_local": lambda c: c.variable is not None,
    "is_parameter": lambda c: c.variable is not None and c.variable.is_parameter,
    "is_static": _has(flag.STATIC),
    "is_final": _has(flag.FINAL),
    "is_abstract": _has(flag.ABSTRACT),
    "is_private": _has(flag.PRIVATE),
    "is_public": _has(flag.PUBLIC),
    "is_deprecated": _has(flag.DEPRECATED),
    "is_enum_constant": _has(flag.ENUM),
    "is_inherited": lambda c: c.depth > 0,
    "depth": lambda c: c.depth / 8,
    "is_declared_on_object": lambda c: c.owner is not None and c.owner.name == OBJECT.name,
    "is_void": lambda c: c.type == VOID,
    "is_boolean": lambda c: c.type == BOOLEAN,
    "is_primitive": lambda c: isinstance(c.type, Primitive),
    "is_string": lambda c: c.type == STRING,
    "is_type_variable": lambda c: isinstance(c.type, TypeVariable),
    "has_elements": lambda c: bool(inner_types(c.type)),
    "needs_arguments": lambda c: _fewest_parameters(c) > 0,
    "arity": lambda c: _fewest_parameters(c) / 5,
    "overloads": lambda c: len(c.overloads) / 8,
    "name_length": lambda c: len(name_parts(c.name)) / 6,
}


class Profile:
    """A group of candidates with given type arguments. Each facet is indexed when it is first asked for."""

    def __init__(self, index: TypeIndex, group: Group, bindings: Bindings) -> None:
        self.index, self.group, self._bindings = index, group, bindings
        self.untyped = group.derived(_Untyped, lambda: _Untyped(group.candidates))
        self._postings: dict[Facet, Postings] = {}

    @cached_property
    def types(self) -> list[Type]:
        return [substitute(candidate.type, self._bindings) for candidate in self.group.candidates]

    def parameter_types(self, candidate: Candidate) -> set[str]:
        written = [(type_, m.owner) for m in candidate.overloads[:_INDEXED_OVERLOADS] for type_ in m.parameters]
        if self._bindings and (info := self.group.info):
            written = [(substitute(info.member_type(type_, owner), self._bindings), owner) for type_, owner in written]
        return {erased_name(type_) for type_, _ in written} - {OBJECT.name}

    def postings(self, facet: "Facet") -> Postings:
        known = self._postings if facet in _TYPED_FACETS else self.untyped.postings
        if facet not in known:
            rows = known[facet] = defaultdict[str, list[int]](list)
            for row, terms in enumerate(_TERMS[facet](self)):
                for term in terms:
                    rows[term].append(row)
        return known[facet]


class _Untyped:
    """The part of a profile that holds for any type arguments."""

    def __init__(self, candidates: Sequence[Candidate]) -> None:
        self.names = [candidate.name for candidate in candidates]
        self.words = words = [candidate.word for candidate in candidates]
        self.rows = {word: row for row, word in reversed(list(enumerate(words)))}
        self.repeats = [row for row, word in enumerate(words) if self.rows[word] != row]
        self.word_ids = np.array(list(map(word_id, words)), np.uint32)
        self.pieces = np.array(list(map(candidate_pieces, candidates)), np.uint32)
        self.traits = np.array([list(map(trait, candidates)) for trait in TRAITS.values()], np.float32).T
        self.topic_counts = np.array([len(topics(name)) or 1 for name in self.names], np.float32)
        self.postings: dict[Facet, Postings] = {}

    def neighbours(self, step: int) -> list[tuple[str]]:
        """For each candidate, the name declared just before it (-1) or after it (1)."""
        distinct = ["", *dict.fromkeys(self.names), ""]
        neighbour = dict(zip(distinct[1:-1], distinct[1 + step :], strict=False))
        return [(neighbour[name],) for name in self.names]


def profile_of(index: TypeIndex, group: Group, view: View | None) -> Profile:
    bindings = (view and view.info.bindings(view.type)) or {}
    names = [name for type_ in bindings.values() for name in ("", erased_name(type_), *inner_types(type_))]
    # A library's class outlasts the sources' classes that it takes as arguments, so the key holds their ancestry.
    key = (Profile, *names, *(assignable_to(index, erased_name(type_)) for type_ in bindings.values()))
    return group.derived(key, lambda: Profile(index, group, bindings))


class Facet(IntEnum):
    """What candidates can be looked up by."""

    WORD = auto()
    NAME = auto()
    TOPIC = auto()
    PREVIOUS = auto()  # The name declared before it.
    NEXT = auto()
    OWNER = auto()
    PACKAGE = auto()
    ORGANISATION = auto()
    ARITY = auto()  # Counting the receiver.
    PARAMETER_NAME = auto()
    TYPE = auto()
    SUPERTYPE = auto()
    TYPE_TOPIC = auto()
    INNER_TYPE = auto()
    PARAMETER_TYPE = auto()


def _of_owner(term: Callable[[ClassInfo], str]) -> Callable[[Profile], Iterable[Iterable[str]]]:
    return lambda profile: [(term(c.owner),) if c.owner else () for c in profile.group.candidates]


def _of_overloads(terms: Callable[[Method], Iterable[str]]) -> Callable[[Profile], Iterable[Iterable[str]]]:
    return lambda profile: [
        {term for method in candidate.overloads[:_INDEXED_OVERLOADS] for term in terms(method)}
        for candidate in profile.group.candidates
    ]


# Each candidate's terms.
_TERMS: dict[Facet, Callable[[Profile], Iterable[Iterable[str]]]] = {
    Facet.WORD: lambda p: zip(p.untyped.words),
    Facet.NAME: lambda p: zip(p.untyped.names),
    Facet.TOPIC: lambda p: map(topics, p.untyped.names),
    Facet.PREVIOUS: lambda p: p.untyped.neighbours(-1),
    Facet.NEXT: lambda p: p.untyped.neighbours(1),
    Facet.OWNER: _of_owner(lambda owner: owner.top_level.name),
    Facet.PACKAGE: _of_owner(lambda owner: owner.package),
    Facet.ORGANISATION: _of_owner(lambda owner: organisation_of(owner.package)),
    Facet.ARITY: _of_overloads(lambda method: [str(len(method.parameters) + (not method.flags & flag.STATIC))]),
    Facet.PARAMETER_NAME: _of_overloads(lambda method: method.declaration.parameter_names),
    Facet.TYPE: lambda p: zip(map(erased_name, p.types)),
    Facet.SUPERTYPE: lambda p: [assignable_to(p.index, erased_name(type_)) for type_ in p.types],
    Facet.TYPE_TOPIC: lambda p: [
        () if isinstance(t, Primitive) else topics(simple_name(erased_name(t))) for t in p.types
    ],
    Facet.INNER_TYPE: lambda p: [set(inner_types(type_)) for type_ in p.types],
    Facet.PARAMETER_TYPE: lambda p: map(p.parameter_types, p.group.candidates),
}
_TYPED_FACETS = {Facet.TYPE, Facet.SUPERTYPE, Facet.TYPE_TOPIC, Facet.INNER_TYPE, Facet.PARAMETER_TYPE}


def organisation_of(package: str) -> str:
    """Tells a project's and its team's code from other people's, whether it comes as source or as a jar."""
    return ".".join(package.split(".", 2)[:2])


def inner_types(type_: Type) -> list[str]:
    """The erased names of its type arguments, or of its elements."""
    if isinstance(type_, ArrayType):
        return [erased_name(type_.element)]
    return list(map(erased_name, type_.arguments)) if isinstance(type_, ClassType) else []
