"""What a call on an unknown type can be recognised by, so that the same call can be guessed elsewhere."""

import re
from collections import Counter
from collections.abc import Iterable

from nextcall_analysis.sites.site import Role, Site, SiteKind
from nextcall_analysis.types import Primitive, erased_name, simple_name


def clues_at(site: Site) -> list[str]:
    """The surer first. None where everything that is legal at the site is known."""
    if site.kind is SiteKind.NEW or (site.receiver and isinstance(site.receiver.type, Primitive)):
        return []
    if site.receiver is None:
        top_level = site.around.frames[-1].info
        header = top_level.declaration.header
        imported = {name.rpartition(".")[0] for name in header.static_imports} if header else set()
        missing = [f"import:{name}" for name in sorted(imported) if not top_level.index.find_canonical(name)]
        return missing + [f"heir:{_ancestry(site)}"] * any(f.info.is_partly_unknown for f in site.around.frames)
    by_type = [f"type:{simple_name(site.type_name)}"] * bool(site.type_name)
    if site.views:
        return by_type if any(view.info.is_partly_unknown for view in site.views) else []
    return by_type + _by_name(site)


def _ancestry(site: Site) -> str:
    return ",".join(erased_name(written) for written in site.around.frames[-1].info.declaration.supertypes[:1])


def _by_name(site: Site) -> list[str]:
    return [f"name:{site.receiver.name}"] if site.receiver and site.receiver.name else []


def clue_lines(calls: Iterable[Site]) -> str:
    """A line `clue word` for each distinct call. A resolved one tells only what its receiver's name is used for."""
    lines = set[str]()
    for site in calls:
        if site.word.endswith(Role.CALL):
            lines.update(f"\n{clue} {site.word}" for clue in (_by_name(site) if site.owner else clues_at(site)))
    return "".join(sorted(lines))


def words_with(clue: str, lines: str) -> Counter[str]:
    """The words that these lines give the clue, and how often."""
    return Counter(re.findall(f"\n{re.escape(clue)} (.*)", lines))
