"""Read ahead the classes that the next keystrokes may list. A list costs most the first time that they are read."""

from collections.abc import Iterator, Sequence
from itertools import islice

from msgspec.structs import replace

from nextcall_analysis.semantics.subtyping import views
from nextcall_analysis.sites.site import Site, SiteKind, Value
from nextcall_model.encoding import groups_at
from nextcall_model.presentation import Shelf
from nextcall_model.profiles import Facet, profile_of

_VARIABLES = 10


def warming(site: Site, receivers: Sequence[Value], then: SiteKind = SiteKind.NAME) -> Iterator[None]:
    """In short steps: a dot on each receiver or on a variable in scope, and then a site with no receiver."""
    variables = [Value(variable.type) for variable in islice(site.variables_in_scope(), _VARIABLES)]
    blank = replace(site, receiver=None, views=())
    for receiver in {(value.type, value.meaning): value for value in (*receivers, *variables)}.values():
        receiver_views = tuple(views(site.trace.index, receiver.type))
        yield from _reading(replace(blank, kind=SiteKind.MEMBER, receiver=receiver, views=receiver_views))
    yield from _reading(replace(blank, kind=then))


def _reading(site: Site) -> Iterator[None]:
    for group in groups_at(site):
        yield
        shelf = Shelf(group, site)
        profile = profile_of(site.trace.index, group, shelf.view)
        for facet in Facet:
            yield
            profile.postings(facet)
        for candidate in group.candidates:
            if candidate not in shelf.described:
                yield
                shelf.suggestion(candidate)
