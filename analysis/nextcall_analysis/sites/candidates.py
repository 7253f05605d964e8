"""The names that are legal at a site."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar

from nextcall_analysis.declarations import ABSTRACT, CONSTRUCTOR, ENUM, FINAL, INTERFACE, PUBLIC, STATIC
from nextcall_analysis.semantics.access import access_level, is_accessible, may_see
from nextcall_analysis.semantics.classes import ClassInfo, Method
from nextcall_analysis.sites.site import ANNOTATION, CLASS, OTHER, THIS, Frame, Meaning, Role, Site, SiteKind, Variable
from nextcall_analysis.types import UNKNOWN, ClassType, Primitive, Type

_MAX_DERIVED = 24  # `List` has some for each type of element.

T = TypeVar("T")


@dataclass(eq=False, slots=True)
class Candidate:
    """A name with all its overloads."""

    name: str
    role: Role
    type: Type = UNKNOWN  # In terms of the variables of the group's class. For a call, of the first overload.
    flags: int = 0
    owner: ClassInfo | None = None  # For a class, the class itself.
    overloads: tuple[Method, ...] = ()
    depth: int = 0  # Of its owner among the receiver's ancestors.
    variable: Variable | None = None
    is_class: bool = False

    @property
    def word(self) -> str:
        return (self.owner.name if self.role is Role.CREATION and self.owner else self.name) + self.role


@dataclass(eq=False)
class Group:
    """Candidates that come and go together, so that whatever is worked out about them can be kept."""

    candidates: list[Candidate]
    info: ClassInfo | None = None  # The class whose members they are.
    _derived: dict[object, Any] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.candidates)

    def derived(self, key: object, make: Callable[[], T]) -> T:
        if key not in self._derived:
            if len(self._derived) >= _MAX_DERIVED:
                self.forget()
            self._derived[key] = make()
        found: T = self._derived[key]
        return found

    def forget(self) -> None:
        self._derived.clear()


def cached_group(info: ClassInfo, key: object, candidates: Callable[[], Iterable[Candidate]]) -> Group:
    return info.index.groups.get(info, key, lambda: Group(list(candidates()), info))


def members_at(site: Site) -> list[Group]:
    """After a dot or `::`."""
    assert site.receiver
    meaning = site.receiver.meaning
    named = site.views[0].info if site.views and isinstance(site.receiver.type, ClassType) else None
    if named and not may_see(site.around.classes, named):
        return []
    keep: Callable[[Candidate], bool] = _on_value
    keywords = []
    if site.kind is SiteKind.REFERENCE:
        keep = _referable_on_type if meaning is Meaning.TYPE else _referable
    elif meaning is Meaning.TYPE:
        is_label = site.context.place == "case" and not site.trace.text[: site.offset].rstrip().endswith(b".")
        keep = _enum_constant if is_label else _static
        keywords = [_keywords(site, named)] if named and site.context.place != "case" else []
    elif meaning is Meaning.SUPER:
        keep = _concrete
    members = [_members(site, view.info, keep, None if meaning is Meaning.SUPER else view.info) for view in site.views]
    return [*members, *keywords]


def _keywords(site: Site, info: ClassInfo) -> Group:
    """`Order.class`; from a class inside it, `Order.this`; from one that implements it, `Order.super`."""
    own, *outer = site.around.frames
    keywords = {CLASS: ClassType("java.lang.Class", (ClassType(info.name),))}
    if Frame(info, False) in outer:
        keywords[THIS] = info.own_type
    if info.flags & INTERFACE and not own.is_static and any(above.name == info.name for above in own.info.supertypes):
        keywords["super"] = info.own_type
    candidates = (Candidate(word, Role.VALUE, type_, PUBLIC | STATIC | FINAL, info) for word, type_ in keywords.items())
    return cached_group(info, tuple(keywords), lambda: candidates)


def names_at(site: Site) -> list[Group]:
    """With no receiver: locals, then each enclosing class's members, then static imports. Earlier ones shadow."""
    names = [Candidate(OTHER, Role.VALUE)] if site.kind is SiteKind.STATEMENT else []
    for variable in site.variables_in_scope():
        names += _as_value_and_receiver(Candidate(variable.name, Role.VALUE, variable.type, variable=variable))
    groups = [Group(names)]
    if site.context.place == ANNOTATION and (annotation := site.around.annotation):
        groups.append(cached_group(annotation, ANNOTATION, lambda: _elements(annotation)))
    for info, is_static in site.around.frames:
        keep = _static_field if site.around.block == ANNOTATION else _bare_static if is_static else _bare
        groups.append(_members(site, info, keep, None))
    top_level = site.around.frames[-1].info
    return [*groups, cached_group(top_level, "static imports", lambda: _static_imports(site, top_level))]


def _elements(annotation: ClassInfo) -> Iterator[Candidate]:
    for name in annotation.declared_methods:
        yield Candidate(name, Role.VALUE, annotation.own_methods(name)[0].result, PUBLIC, annotation)


def _members(site: Site, info: ClassInfo, keep: Callable[[Candidate], bool], receiver: ClassInfo | None) -> Group:
    viewers = site.around.classes
    levels = tuple([access_level(viewers, owner, receiver) for owner, _ in info.ancestors.values()])

    def candidates() -> Iterator[Candidate]:
        for candidate in _accessible_members(
            info, dict(zip(info.ancestors, levels, strict=True)), keep in _STATIC_ONLY
        ):
            if keep(candidate):
                is_bare_field = keep in (_bare, _bare_static) and candidate.role is Role.VALUE
                yield from _as_value_and_receiver(candidate) if is_bare_field else [candidate]

    return cached_group(info, (keep, levels), candidates)


def _accessible_members(info: ClassInfo, levels: dict[str, int], static_only: bool) -> Iterator[Candidate]:
    """In the order declared, the class's own first."""
    seen = set[str]()
    for depth, (owner, _) in enumerate(info.ancestors.values()):
        for name in owner.declared_fields:
            found = info.field(name)
            if found and found.owner is owner and is_accessible(found.flags, levels[owner.name]):
                yield Candidate(name, Role.VALUE, info.member_type(found.type, owner), found.flags, owner, (), depth)
        for name in owner.declared_methods:
            if name in seen or (name == CONSTRUCTOR and owner is not info):
                continue
            seen.add(name)
            methods = info.constructors if name == CONSTRUCTOR else info.methods(name)
            overloads = [
                method
                for method in methods
                if is_accessible(method.flags, levels[method.owner.name]) and (method.flags & STATIC or not static_only)
            ]
            if overloads:
                yield _call_candidate(info, overloads, depth)
        for name in owner.declaration.nested:
            nested = info.member_class(name)
            if nested and nested.outer is owner and is_accessible(nested.flags, levels[owner.name]):
                flags = nested.flags & ~ENUM | STATIC
                yield Candidate(name, Role.VALUE, ClassType(nested.name), flags, nested, (), depth, is_class=True)


def _call_candidate(info: ClassInfo, overloads: Sequence[Method], depth: int) -> Candidate:
    first, shared_flags = overloads[0], -1
    for method in overloads:
        shared_flags &= method.flags
    if first.name == CONSTRUCTOR:
        return Candidate("new", Role.CALL, ClassType(info.name), shared_flags, info, tuple(overloads))
    result = info.member_type(first.result, first.owner)
    return Candidate(first.name, Role.CALL, result, shared_flags, first.owner, tuple(overloads), depth)


def _static_imports(site: Site, top_level: ClassInfo) -> Iterator[Candidate]:
    header = top_level.declaration.header
    seen = set[str]()
    for imported in sorted(header.static_imports if header else (), key=lambda name: name.endswith("*")):
        class_name, _, member = imported.rpartition(".")
        if info := top_level.index.find_canonical(class_name):
            for candidate in _members(site, info, _bare_static, info).candidates:
                if member in ("*", candidate.name) and candidate.word not in seen:
                    seen.add(candidate.word)
                    yield candidate


def _as_value_and_receiver(value: Candidate) -> list[Candidate]:
    if isinstance(value.type, Primitive):
        return [value]
    receiver = Candidate(
        value.name, Role.RECEIVER, value.type, value.flags, value.owner, (), value.depth, value.variable
    )
    return [value, receiver]


def _is_constructor(candidate: Candidate) -> bool:
    return candidate.name == "new"


def _bare(candidate: Candidate) -> bool:
    return not candidate.is_class and not _is_constructor(candidate)


def _on_value(candidate: Candidate) -> bool:
    """An interface's static methods are called only by its name."""
    is_static_call = candidate.role is Role.CALL and candidate.flags & STATIC
    return _bare(candidate) and not (is_static_call and candidate.owner and candidate.owner.flags & INTERFACE)


def _concrete(candidate: Candidate) -> bool:
    return _on_value(candidate) and not candidate.flags & ABSTRACT


def _static(candidate: Candidate) -> bool:
    return bool(candidate.flags & STATIC)


def _enum_constant(candidate: Candidate) -> bool:
    return bool(candidate.flags & ENUM)


def _referable(candidate: Candidate) -> bool:
    return candidate.role is Role.CALL and not candidate.flags & STATIC and not _is_constructor(candidate)


def _referable_on_type(candidate: Candidate) -> bool:
    is_abstract_class = _is_constructor(candidate) and candidate.owner and candidate.owner.flags & (ABSTRACT | ENUM)
    return candidate.role is Role.CALL and not is_abstract_class


def _bare_static(candidate: Candidate) -> bool:
    return _bare(candidate) and _static(candidate)


def _static_field(candidate: Candidate) -> bool:
    return _bare_static(candidate) and candidate.role is Role.VALUE


_STATIC_ONLY = (_static, _bare_static)
