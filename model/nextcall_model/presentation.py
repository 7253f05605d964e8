"""Ranked choices as suggestions: signatures, placeholders and imports."""

from collections.abc import Sequence
from functools import cache

from msgspec.structs import replace

from nextcall_analysis.declarations import DEPRECATED, ENUM, MemberReference
from nextcall_analysis.semantics.overloads import Signature, constructor_signatures, method_signature
from nextcall_analysis.semantics.subtyping import View
from nextcall_analysis.sites.candidates import Candidate, Group
from nextcall_analysis.sites.class_candidates import spelling
from nextcall_analysis.sites.site import Role, Site, SiteKind
from nextcall_analysis.types import display, erased_name, erasure, simple_name, substitute
from nextcall_model.arguments import ArgumentFinder
from nextcall_model.ranking import Choice
from nextcall_model.suggestion import Overload, Suggestion, SuggestionKind
from nextcall_model.usage import Scopes

TAILORED = 10  # How many calls get their overloads ordered and their arguments filled.


def present(choices: Sequence[Choice], site: Site, scopes: Scopes) -> list[Suggestion]:
    shelf_of = cache(Shelf)
    suggestions: list[Suggestion] = []
    calls: list[tuple[int, list[Signature]]] = []
    to_tailor = 0 if site.kind is SiteKind.REFERENCE else TAILORED
    for choice in choices:
        candidate, shelf = choice.candidate, shelf_of(choice.encoded.groups[choice.row], choice.encoded.site)
        suggestion = replace(shelf.suggestion(candidate), probability=choice.probability, receiver=choice.receiver)
        if candidate.is_class and candidate.owner:
            name, needs_import = spelling(site, candidate.owner)
            suggestion = replace(suggestion, name=name, needs_import=needs_import)
        if candidate.overloads and len(calls) < to_tailor:
            calls.append((len(suggestions), _signatures(candidate, shelf.group, shelf.view)))
        suggestions.append(suggestion)

    finder = ArgumentFinder(site, scopes, [signature.method for _, signatures in calls for signature in signatures])
    for place, signatures in calls:
        arranged = finder.arrange(signatures, choices[place].encoded.site.receiver_key)
        overloads = tuple([_filled(suggestions[place].overloads[position], names) for position, names in arranged])
        suggestions[place] = replace(suggestions[place], overloads=overloads, type=overloads[0].result)
    return suggestions


class Shelf:
    """A group's candidates as they read at a site. Each is described once for each type of receiver."""

    def __init__(self, group: Group, site: Site) -> None:
        self.group, self.view = group, next((view for view in site.views if view.info is group.info), None)
        key = (Shelf, self.view and display(self.view.type))
        self.described = group.derived(key, dict[Candidate, Suggestion])

    def suggestion(self, candidate: Candidate) -> Suggestion:
        if candidate not in self.described:
            self.described[candidate] = describe(candidate, self.group, self.view)
        return self.described[candidate]


def _filled(overload: Overload, variables: Sequence[str]) -> Overload:
    arguments = tuple([variable or name for variable, name in zip(variables, overload.arguments, strict=True)])
    return replace(overload, arguments=arguments)


def _signatures(candidate: Candidate, group: Group, view: View | None) -> list[Signature]:
    """The shortest first."""
    if candidate.role is Role.CREATION or candidate.name == "new":
        assert candidate.owner
        signatures = constructor_signatures(candidate.owner, candidate.owner.own_type, False)
    else:
        if not view and group.info and candidate.owner and candidate.owner.name in group.info.ancestors:
            view = View(group.info, group.info.own_type)
        signatures = [method_signature(view or View(m.owner, m.owner.own_type), m) for m in candidate.overloads]
    return sorted(signatures, key=lambda signature: (signature.method.flags & DEPRECATED, len(signature.parameters)))


def describe(candidate: Candidate, group: Group, view: View | None) -> Suggestion:
    owner = candidate.owner
    deprecated = bool(candidate.flags & DEPRECATED)
    if candidate.variable:
        return Suggestion(candidate.name, SuggestionKind.VARIABLE, 0, display(candidate.type))
    if owner is None:
        return Suggestion(candidate.name, SuggestionKind.METHOD, 0, guess=True)
    plain = Suggestion(candidate.name, SuggestionKind.FIELD, 0, owner=simple_name(owner.name), deprecated=deprecated)
    if candidate.is_class:
        plain = replace(plain, kind=SuggestionKind.CLASS, owner=owner.package, reference=MemberReference(owner.name))
    if candidate.role in (Role.CALL, Role.CREATION):
        overloads = tuple(map(overload_of, _signatures(candidate, group, view)))
        plain = replace(plain, overloads=overloads, type=overloads[0].result if overloads else "")
        if candidate.role is Role.CALL:
            return replace(plain, kind=SuggestionKind.METHOD)
        return replace(plain, kind=SuggestionKind.CONSTRUCTOR, generic=bool(owner.variables))
    if candidate.is_class:
        return plain
    return replace(
        plain,
        kind=SuggestionKind.ENUM_CONSTANT if candidate.flags & ENUM else SuggestionKind.FIELD,
        type=display(substitute(candidate.type, (view and view.info.bindings(view.type)) or {})),
        reference=MemberReference(owner.name, candidate.name),
    )


def overload_of(signature: Signature) -> Overload:
    method = signature.method
    parameters, arguments = [], []
    for position, type_ in enumerate(signature.parameters):
        written, name = display(type_), signature.parameter_name(position)
        if signature.is_variadic and position == len(signature.parameters) - 1:
            written = written.removesuffix("[]") + "..."
        parameters.append(f"{written} {name}".rstrip())
        stand_in = simple_name(erased_name(type_)).rstrip("[]")
        arguments.append(name or stand_in[:1].lower() + stand_in[1:] or "value")
    erased = tuple([display(erasure(type_)) for type_ in method.parameters])
    reference = MemberReference(method.owner.name, method.name, erased)
    return Overload(
        tuple(parameters), tuple(arguments), display(signature.result), bool(method.flags & DEPRECATED), reference
    )
