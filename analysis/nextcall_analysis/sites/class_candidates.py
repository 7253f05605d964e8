"""The classes worth offering after `new`, and those that a few typed letters may mean."""

from collections.abc import Iterable, Iterator
from functools import partial
from itertools import islice

from nextcall_analysis.declarations import ANNOTATION, ENUM, INTERFACE, PRIVATE, PROTECTED, PUBLIC, STATIC
from nextcall_analysis.semantics.access import may_call, may_see
from nextcall_analysis.semantics.classes import ClassInfo
from nextcall_analysis.semantics.index import TypeIndex
from nextcall_analysis.sites.candidates import Candidate, Group, cached_group
from nextcall_analysis.sites.site import Meaning, Role, Site, SiteKind
from nextcall_analysis.types import OBJECT, ClassType, erased_name, qualified, simple_name

MAX_FROM_PACKAGE = 150
MAX_BY_NAME = 40
# Created everywhere, and seldom imported before their first use.
_COMMON = [
    *(f"java.lang.{name}" for name in ("Object", "String", "StringBuilder", "Thread", "Exception", "AssertionError")),
    *(f"java.lang.{name}Exception" for name in ("Runtime", "IllegalArgument", "IllegalState", "UnsupportedOperation")),
    *(f"java.util.{name}" for name in ("ArrayList", "HashMap", "HashSet", "LinkedHashMap", "LinkedHashSet", "TreeMap")),
    *("java.io.File", "java.io.IOException", "java.util.concurrent.ConcurrentHashMap"),
]


def creatable_at(site: Site, letters: str = "") -> list[Group]:
    """The file's own and imported classes, its package's, subtypes of what is expected, and matches for the letters."""
    index, top_level = site.trace.index, site.around.frames[-1].info
    if site.receiver and site.receiver.meaning is Meaning.PACKAGE:
        return [Group(list(_creations(_in_package(index, site.receiver.key))))]
    if site.receiver:
        owners = (owner for view in site.views for owner, _ in view.info.ancestors.values())
        wants_static = site.receiver.meaning is Meaning.TYPE
        members = (nested for owner in owners for nested in _nested(owner))
        return [Group(list(_creations(nested for nested in members if wants_static or not nested.flags & STATIC)))]
    groups = [cached_group(top_level, "creatable", lambda: _creations(_known_to_file(top_level)))]
    for name in dict.fromkeys(map(erased_name, site.context.expected())):
        if name != OBJECT.name and (expected := index.find(name)) and not expected.is_local:
            groups.append(cached_group(expected, ("subtypes", index.version), partial(_creatable_subtypes, expected)))
    groups.append(Group(list(_creations(_local_classes(site)))))
    if letters:
        groups.append(Group(list(_creations(classes_named(site, letters)))))
    return groups


def may_name(site: Site, info: ClassInfo) -> bool:
    """After `new`, a class also needs a constructor that may be used, if only by an anonymous subclass."""
    viewers = site.around.classes
    if site.kind is SiteKind.NEW and not info.flags & INTERFACE:
        instances = (frame.info for frame in site.around.frames if not frame.is_static)
        needs_outer = info.outer and not info.flags & STATIC and not site.receiver
        if needs_outer and all(info.declaration.outer not in instance.ancestors for instance in instances):
            return False
        if not any(method.flags & PROTECTED or may_call(viewers, method) for method in info.constructors):
            return False
    return may_see(viewers, info)


def classes_named(site: Site, letters: str) -> Iterator[ClassInfo]:
    """Classes whose names start with the letters: those in scope first, then the shortest top-level ones."""
    index, top_level = site.trace.index, site.around.frames[-1].info
    for inner in dict.fromkeys(_inner_classes_in_scope(site)):
        if simple_name(inner.name).lower().startswith(letters.lower()) and may_name(site, inner):
            yield inner
    near = {top_level.package, *index.file_scope(top_level.declaration.header).on_demand}
    header = top_level.declaration.header
    imported = {(package, name) for package, _, name in (i.rpartition(".") for i in (header.imports if header else ()))}
    matches = set(index.classes_starting_with(letters))
    ordered = sorted([(found not in imported and found[0] not in near, len(found[1]), found) for found in matches])
    existing = filter(None, (index.find(qualified(*found)) for _, _, found in ordered))
    for info in islice(existing, MAX_BY_NAME):
        if info.flags & PUBLIC or info.package == top_level.package:
            yield info


def _local_classes(site: Site) -> Iterator[ClassInfo]:
    for name, info in site.trace.index.local_classes.items():
        found = site.around.types.find(simple_name(name))
        if isinstance(found, ClassType) and found.name == name:
            yield info


def _inner_classes_in_scope(site: Site) -> Iterator[ClassInfo]:
    yield from _local_classes(site)
    for frame in site.around.frames:
        yield from (nested for above, _ in frame.info.ancestors.values() for nested in _nested(above))
    header = site.around.frames[-1].info.declaration.header
    imported = map(site.trace.index.find_canonical, header.imports if header else ())
    yield from (info for info in imported if info and info.outer)


def classes_of_package(site: Site, package: str) -> Iterator[ClassInfo]:
    """None after `new`, where they are the site's own candidates."""
    classes = () if site.kind is SiteKind.NEW else _in_package(site.trace.index, package)
    return (info for info in classes if may_name(site, info))


def spelling(site: Site, info: ClassInfo) -> tuple[str, str]:
    """How to write the class at the site, and what must be imported for that."""
    simple = simple_name(info.name)
    found = site.around.types.find(simple)
    if site.receiver or (isinstance(found, ClassType) and found.name == info.name):
        return simple, ""
    if info.outer:
        outer, needed = spelling(site, info.outer)
        return f"{outer}.{simple}", needed
    return (info.name, "") if found else (simple, info.name)


def class_candidate(info: ClassInfo, role: Role) -> Candidate:
    overloads = info.constructors if role is Role.CREATION else ()
    return Candidate(simple_name(info.name), role, ClassType(info.name), info.flags, info, overloads, is_class=True)


def _creations(classes: Iterable[ClassInfo | None]) -> Iterator[Candidate]:
    for info in dict.fromkeys(classes):
        if info and not info.flags & (ENUM | ANNOTATION):
            is_open = info.flags & INTERFACE or any(not method.flags & PRIVATE for method in info.constructors)
            if is_open or (info.constructors and info.declaration.header):
                yield class_candidate(info, Role.CREATION)


def _nested(info: ClassInfo) -> Iterator[ClassInfo]:
    for name in info.declaration.nested:
        if nested := info.member_class(name):
            yield nested


def _known_to_file(top_level: ClassInfo) -> Iterator[ClassInfo | None]:
    index, header = top_level.index, top_level.declaration.header
    own = [top_level]
    for info in own:
        own += _nested(info)
    yield from own
    for info in own:
        yield from (
            nested
            for above, _ in info.ancestors.values()
            for nested in _nested(above)
            if nested.flags & (PUBLIC | PROTECTED)
        )
    for imported in header.imports if header else ():
        if imported.endswith(".*"):
            yield from (info for info in _in_package(index, imported[:-2]) if info.flags & PUBLIC)
        elif found := index.find_canonical(imported):
            yield found
            yield from (nested for nested in _nested(found) if nested.flags & PUBLIC)
    yield from _in_package(index, top_level.package)
    yield from map(index.find, _COMMON)


def _in_package(index: TypeIndex, package: str) -> Iterator[ClassInfo]:
    for name in index.classes_in(package)[:MAX_FROM_PACKAGE]:
        if info := index.find(qualified(package, name)):
            yield info


def _creatable_subtypes(expected: ClassInfo) -> Iterator[Candidate]:
    """Those in its own package, and those in the workspace."""
    index = expected.index
    found = {expected: None}
    pending = [expected]
    for above in pending:
        for name in index.sources.written_subtypes(simple_name(above.name)):
            below = index.find(name)
            if below and below not in found and above.name in below.ancestors and len(found) < MAX_FROM_PACKAGE:
                found[below] = None
                pending.append(below)
    siblings = (info for info in _in_package(index, expected.package) if info.flags & PUBLIC)
    return _creations([*found, *(info for info in siblings if expected.name in info.ancestors)])
