"""The signals that relate a candidate to its site. Each is a set of weighted terms to look up in one facet."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from functools import cached_property, lru_cache
from itertools import islice

from nextcall_analysis.semantics.subtyping import assignable_to, function_type
from nextcall_analysis.sites.site import THIS, Meaning, Role, Site, SiteKind, Variable
from nextcall_analysis.types import OBJECT, VOID, Primitive, Type, erased_name, simple_name
from nextcall_model.contexts import MemberContexts, receiver_words
from nextcall_model.profiles import Facet, inner_types, organisation_of
from nextcall_model.words import topics

_RECENT_SITES = 60
_RECENT_EVENTS = 30
_RECENT_VARIABLES = 30
_NEARBY_TOKENS = 14
_FIELDS = 40


@lru_cache(1 << 14)
def _name_in(word: str) -> str:
    return simple_name(word[:-1]) if word.endswith((Role.CALL, Role.RECEIVER, Role.CREATION)) else word


class Clues:
    """What a site's signals draw on. It reads only what stands before the site."""

    def __init__(self, site: Site, contexts: MemberContexts) -> None:
        self.site, self.context, self.index = site, site.context, site.trace.index
        self.own_class = site.around.frames[0].info
        self.events = receiver_words(site, _RECENT_EVENTS)
        self.recent = site.trace.sites[max(0, site.time - _RECENT_SITES) : site.time]
        if site.receiver and self.recent and self.recent[-1].word == site.receiver.key + Role.RECEIVER:
            self.recent.pop()  # So that a written receiver and an imagined one look alike.
        self.calls = site.trace.calls[max(0, site.calls_before - _RECENT_SITES) : site.calls_before]
        self.enclosing = site.context.call_site
        variables = [variable for variable in site.variables_in_scope() if variable.name != site.receiver_key]
        self.variables = variables[:_RECENT_VARIABLES]
        self.unused = [v for v in self.variables if not site.trace.is_used_before(v, site.time)]
        self.tokens = contexts.tokens_before(site, _NEARBY_TOKENS)
        self.heading = contexts.heading
        self.literal, self.comment = contexts.prose_before(site)

    @cached_property
    def expected(self) -> tuple[Type, ...]:
        wanted = self.context.expected()
        if self.site.kind is SiteKind.REFERENCE:
            return tuple(f.result for type_ in wanted if (f := function_type(self.index, type_)) and f.result != VOID)
        return wanted

    @cached_property
    def expected_names(self) -> set[str]:
        return set(map(erased_name, self.expected)) - {""}

    def function_arities(self) -> set[str]:
        """Counting the receiver, as Facet.ARITY does."""
        receiver = self.site.receiver
        if self.site.kind is not SiteKind.REFERENCE or not receiver:
            return set()
        functions = (function_type(self.index, type_) for type_ in self.context.expected())
        return {str(len(f.parameters) + (receiver.meaning is not Meaning.TYPE)) for f in functions if f}

    @cached_property
    def mentions(self) -> list[str]:
        """The words of the variables and fields named lately, the latest last."""
        named = (site for site in self.recent if site.receiver_key == THIS and site.kind is not SiteKind.NEW)
        return [site.word for site in named if site.word and not site.word.endswith(Role.CALL)]

    def field_types(self) -> set[str]:
        fields = (self.own_class.field(name) for name in islice(self.own_class.declared_fields, _FIELDS))
        return {erased_name(field.type) for field in fields if field and not isinstance(field.type, Primitive)}

    def last_on_same_type(self) -> list[str]:
        name, kind = self.site.type_name, self.site.receiver is None
        alike = (s for s in reversed(self.recent) if s.word and (s.receiver is None) == kind and s.type_name == name)
        return [_name_in(site.word) for site in islice(alike, 1)]

    def takers_of(self, variables: Iterable[Variable]) -> set[str]:
        return set().union(*(assignable_to(self.index, erased_name(variable.type)) for variable in variables))

    def last_statement(self) -> list[str]:
        return [
            site.word
            for site in self.recent
            if site.context.place == "statement" and site.kind is SiteKind.STATEMENT and site.word
        ][-1:]


def _lately(terms: Iterable[str]) -> dict[str, float]:
    """The last term weighs 1, and earlier ones less and less."""
    listed = list(terms)
    return {term: 2 / (len(listed) - position + 1) for position, term in enumerate(listed)}


def _how_often(terms: Iterable[str]) -> dict[str, float]:
    return {term: count / (count + 2) for term, count in Counter(terms).items()}


def _all(terms: Iterable[str], weight: float = 1.0) -> dict[str, float]:
    return dict.fromkeys(terms, weight)


def _topics_of(names: Iterable[str]) -> dict[str, float]:
    return _all(frozenset[str]().union(*map(topics, names)))


Query = tuple[Facet, Callable[[Clues], Mapping[str, float]]]

RELATIONS: dict[str, Query] = {
    "lately_on_receiver": (Facet.WORD, lambda c: _lately(c.events)),
    "often_on_receiver": (Facet.WORD, lambda c: _how_often(c.events)),
    "lately_called": (Facet.WORD, lambda c: _lately(call.word for call in c.calls)),
    "is_enclosing_method": (Facet.NAME, lambda c: _all([c.site.around.method_name])),
    "is_enclosing_call": (Facet.WORD, lambda c: _all([c.enclosing.word] if c.enclosing else [])),
    "started_last_statement": (Facet.WORD, lambda c: _all(c.last_statement())),
    "is_target": (Facet.NAME, lambda c: _all(filter(None, c.context.target_names()))),
    "lately_named": (Facet.NAME, lambda c: _lately(word.rstrip(".") for word in c.mentions)),
    "lately_named_alike": (Facet.WORD, lambda c: _lately(c.mentions)),
    "often_named_alike": (Facet.WORD, lambda c: _how_often(c.mentions)),
    "lately_declared": (Facet.NAME, lambda c: _lately(v.name for v in reversed(c.variables))),
    "is_unused": (Facet.NAME, lambda c: _all(v.name for v in c.unused)),
    "is_first_unused": (Facet.NAME, lambda c: _all(v.name for v in c.unused[-1:])),
    "declared_after_last_on_receiver": (Facet.PREVIOUS, lambda c: _all(map(_name_in, c.events[-1:]))),
    "declared_after_last_on_type": (Facet.PREVIOUS, lambda c: _all(c.last_on_same_type())),
    "declared_before_last_on_type": (Facet.NEXT, lambda c: _all(c.last_on_same_type())),
    "declared_after_one_used": (Facet.PREVIOUS, lambda c: _lately(_name_in(s.word) for s in c.recent if s.word)),
    "declared_next_to_enclosing_method": (Facet.PREVIOUS, lambda c: _all(filter(None, [c.site.around.method_name]))),
    "in_same_file": (Facet.OWNER, lambda c: _all([c.site.around.frames[-1].info.name])),
    "in_same_package": (Facet.PACKAGE, lambda c: _all([c.own_class.package])),
    "in_same_organisation": (Facet.ORGANISATION, lambda c: _all([organisation_of(c.own_class.package)])),
    "has_expected_type": (Facet.TYPE, lambda c: _all(c.expected_names)),
    "fits_expected_type": (Facet.SUPERTYPE, lambda c: _all(c.expected_names - {OBJECT.name})),
    "holds_expected_type": (Facet.INNER_TYPE, lambda c: _all(c.expected_names - {OBJECT.name})),
    "has_expected_elements": (Facet.INNER_TYPE, lambda c: _all(n for t in c.expected for n in inner_types(t))),
    "is_expected_element": (
        Facet.SUPERTYPE,
        lambda c: _all({n for t in c.expected for n in inner_types(t)} - {OBJECT.name}),
    ),
    "has_receivers_type": (Facet.TYPE, lambda c: _all([c.site.type_name])),
    "has_a_variables_type": (Facet.TYPE, lambda c: _all(erased_name(v.type) for v in c.variables)),
    "fits_function": (Facet.ARITY, lambda c: _all(c.function_arities())),
    "takes_a_variable": (Facet.PARAMETER_TYPE, lambda c: _all(c.takers_of(c.variables), 1 / 3)),
    "takes_an_unused_variable": (Facet.PARAMETER_TYPE, lambda c: _all(c.takers_of(c.unused), 1 / 3)),
    "takes_the_last_variable": (Facet.PARAMETER_TYPE, lambda c: _all(c.takers_of(c.variables[:1]), 1 / 2)),
    "takes_a_field": (Facet.PARAMETER_TYPE, lambda c: _all(c.field_types(), 1 / 3)),
    "takes_this": (Facet.PARAMETER_TYPE, lambda c: _all(c.own_class.ancestors, 1 / 2)),
    "parameter_named_as_variable": (Facet.PARAMETER_NAME, lambda c: _all((v.name for v in c.variables), 1 / 3)),
    "parameter_named_as_unused": (Facet.PARAMETER_NAME, lambda c: _all((v.name for v in c.unused), 1 / 3)),
    "type_named_in_heading": (Facet.TYPE_TOPIC, lambda c: _all(_topics_of(c.heading[-5:]), 1 / 3)),
    "type_named_as_target": (Facet.TYPE_TOPIC, lambda c: _all(_topics_of(c.context.target_names()), 1 / 2)),
}

# Names whose topics a candidate's name may share.
OVERLAPS: dict[str, Callable[[Clues], Iterable[str]]] = {
    "target": lambda c: c.context.target_names()[:4],
    "expected_type": lambda c: map(simple_name, sorted(c.expected_names)[:4]),
    "enclosing_call": lambda c: [_name_in(c.enclosing.word)] if c.enclosing else [],
    "enclosing_receiver": lambda c: [c.enclosing.receiver.name] if c.enclosing and c.enclosing.receiver else [],
    "enclosing_method": lambda c: [c.site.around.method_name],
    "enclosing_class": lambda c: [simple_name(c.own_class.name)],
    "last_call": lambda c: [_name_in(call.word) for call in c.calls[-1:]],
    "earlier_calls": lambda c: [_name_in(call.word) for call in c.calls[-6:-1]],
    "last_on_receiver": lambda c: map(_name_in, c.events[-1:]),
    "receiver": lambda c: [c.site.receiver.name] if c.site.receiver else [],
    "variables": lambda c: [variable.name for variable in c.variables],
    "unused_variables": lambda c: [variable.name for variable in c.unused],
    "last_variable": lambda c: [variable.name for variable in c.variables[:1]],
    "nearby_tokens": lambda c: c.tokens[:-2] if c.site.receiver else c.tokens,
    "fields": lambda c: islice(c.own_class.declared_fields, _FIELDS),
    "nearby_comment": lambda c: [c.comment],
    "nearby_string": lambda c: [c.literal],
}
