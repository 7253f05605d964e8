"""What is worked out once about a group of candidates: their pieces, their own traits, and an index of them."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from enum import IntEnum, auto

import numpy as np

from nextcall_analysis import declarations as flag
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
from nextcall_model.pieces import CANDIDATE_PIECES, candidate_pieces
from nextcall_model.words import name_parts, topics, word_id

_INDEXED_OVERLOADS = 12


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
    TYPE = auto()
    SUPERTYPE = auto()
    TYPE_TOPIC = auto()
    INNER_TYPE = auto()
    ARITY = auto()
    PARAMETER_TYPE = auto()
    PARAMETER_NAME = auto()


class Postings(dict[Facet, dict[str, list[int]]]):
    """For each facet and term, the rows of the candidates that have it."""

    def add(self, facet: Facet, terms: Iterable[str], row: int) -> None:
        rows = self.get(facet) or self.setdefault(facet, defaultdict(list))
        for term in terms:
            rows[term].append(row)


class Profile:
    """The part that holds for any type arguments."""

    def __init__(self, group: Group) -> None:
        candidates = group.candidates
        self.words = words = [candidate.word for candidate in candidates]
        self.rows = {word: row for row, word in reversed(list(enumerate(words)))}
        self.repeats = [row for row, word in enumerate(words) if self.rows[word] != row]
        self.word_ids = np.array(list(map(word_id, words)), np.uint32)
        self.pieces = np.array(list(map(candidate_pieces, candidates)), np.uint32).reshape(-1, CANDIDATE_PIECES)
        traits = TRAITS.values()
        self.traits = np.array([[trait(c) for trait in traits] for c in candidates], np.float32).reshape(
            -1, len(traits)
        )
        self.topic_counts = np.array([len(topics(c.name)) or 1 for c in candidates], np.float32)

        self.postings = postings = Postings()
        names = list(dict.fromkeys(candidate.name for candidate in candidates))
        neighbours = dict(zip(names, zip(["", *names], [*names[1:], ""], strict=False), strict=False))
        for row, candidate in enumerate(candidates):
            postings.add(Facet.WORD, (words[row],), row)
            postings.add(Facet.NAME, (candidate.name,), row)
            postings.add(Facet.TOPIC, topics(candidate.name), row)
            postings.add(Facet.PREVIOUS, neighbours[candidate.name][:1], row)
            postings.add(Facet.NEXT, neighbours[candidate.name][1:], row)
            if candidate.owner:
                postings.add(Facet.OWNER, (candidate.owner.top_level.name,), row)
                postings.add(Facet.PACKAGE, (candidate.owner.package,), row)
                postings.add(Facet.ORGANISATION, (organisation_of(candidate.owner.package),), row)
            if overloads := candidate.overloads[:_INDEXED_OVERLOADS]:
                postings.add(
                    Facet.ARITY, {str(len(m.parameters) + (not m.flags & flag.STATIC)) for m in overloads}, row
                )
                postings.add(Facet.PARAMETER_NAME, {n for m in overloads for n in m.declaration.parameter_names}, row)


def profile_of(group: Group) -> Profile:
    if Profile not in group.derived:
        group.derived[Profile] = Profile(group)
    profile: Profile = group.derived[Profile]
    return profile


def typed_postings(index: TypeIndex, group: Group, view: View | None) -> Postings:
    """The part that depends on the receiver's type arguments."""
    bindings = (view and view.info.bindings(view.type)) or {}
    key = (Postings, *((erased_name(type_), *inner_types(type_)) for type_ in bindings.values()))
    if key not in group.derived:
        group.derived[key] = _index_types(index, group, bindings)
    postings: Postings = group.derived[key]
    return postings


def _index_types(index: TypeIndex, group: Group, bindings: Bindings) -> Postings:
    postings = Postings()
    for row, candidate in enumerate(group.candidates):
        type_ = substitute(candidate.type, bindings)
        name = erased_name(type_)
        postings.add(Facet.TYPE, (name,), row)
        postings.add(Facet.SUPERTYPE, assignable_to(index, name), row)
        postings.add(Facet.INNER_TYPE, set(inner_types(type_)), row)
        if not isinstance(type_, Primitive):
            postings.add(Facet.TYPE_TOPIC, topics(simple_name(name)), row)
        parameters = {
            erased_name(
                substitute(group.info.member_type(type_, method.owner), bindings) if bindings and group.info else type_
            )
            for method in candidate.overloads[:_INDEXED_OVERLOADS]
            for type_ in method.parameters
        }
        postings.add(Facet.PARAMETER_TYPE, parameters - {OBJECT.name}, row)
    return postings


def organisation_of(package: str) -> str:
    """Tells a project's and its team's code from other people's, whether it comes as source or as a jar."""
    return ".".join(package.split(".", 2)[:2])


def inner_types(type_: Type) -> list[str]:
    """The erased names of its type arguments, or of its elements."""
    if isinstance(type_, ArrayType):
        return [erased_name(type_.element)]
    return list(map(erased_name, type_.arguments)) if isinstance(type_, ClassType) else []
