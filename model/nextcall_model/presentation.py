"""Ranked choices as suggestions: signatures, placeholders and imports."""

from collections.abc import Sequence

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
    finder = ArgumentFinder(site, scopes)
    shelves: dict[tuple[Group, int], tuple[View | None, dict[Candidate, Suggestion]]] = {}
    suggestions, tailored = [], 0
    for choice in choices:
        candidate, group, at = choice.candidate, choice.encoded.groups[choice.row], choice.encoded.site
        if (group, id(at)) not in shelves:
            view = next((view for view in at.views if view.info is group.info), None)
            key = (Suggestion, view and display(view.type))
            shelves[group, id(at)] = view, group.derived.setdefault(key, {})
        view, shelf = shelves[group, id(at)]
        if candidate not in shelf:
            shelf[candidate] = describe(candidate, group, view)
        suggestion = replace(shelf[candidate], probability=choice.probability, receiver=choice.receiver)
        if candidate.is_class and candidate.owner:
            name, needs_import = spelling(site, candidate.owner)
            suggestion = replace(suggestion, name=name, needs_import=needs_import)
        if candidate.overloads and tailored < TAILORED and site.kind is not SiteKind.REFERENCE:
            tailored += 1
            arranged = finder.arrange(_signatures(candidate, group, view), at.receiver_key)
            overloads = tuple(_filled(suggestion.overloads[position], names) for position, names in arranged)
            suggestion = replace(suggestion, overloads=overloads, type=overloads[0].result)
        suggestions.append(suggestion)
    return suggestions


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
