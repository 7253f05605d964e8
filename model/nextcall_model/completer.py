"""Completion and signature help in open files."""

from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec.structs import replace

from nextcall_analysis.buffer import Snapshot, repaired_snapshot, snapshot_of
from nextcall_analysis.declarations import CONSTRUCTOR
from nextcall_analysis.sites.candidates import Group
from nextcall_analysis.sites.class_candidates import class_candidate, classes_named, classes_of_package, spelling
from nextcall_analysis.sites.site import Meaning, Role, Site, SiteKind
from nextcall_analysis.sites.walker import site_at_end, walk
from nextcall_analysis.syntax.repair import argument_start
from nextcall_analysis.syntax.source_file import CodeMember
from nextcall_analysis.syntax.tokens import name_around
from nextcall_analysis.types import display, simple_name
from nextcall_analysis.workspace import Workspace
from nextcall_model import explanation
from nextcall_model.encoding import Encoder, groups_at
from nextcall_model.presentation import describe, overload_of, present
from nextcall_model.ranking import CountScorer, is_confident, rank
from nextcall_model.suggestion import Completion, Signatures, Suggestion
from nextcall_model.usage import FileUsage, Scopes, Usage, member_digest, usage_of_members

if TYPE_CHECKING:
    from nextcall_model.ranker import Ranker

_WARMED_SITES = 10


@dataclass
class _OpenFile:
    snapshot: Snapshot
    usage: FileUsage
    scopes: tuple[CodeMember, Scopes] | None = None  # Those of the member last completed in.


class Completer:
    def __init__(self, workspace: Workspace, usage: Usage, ranker: "Ranker | None") -> None:
        self.workspace, self.usage, self.ranker = workspace, usage, ranker
        self._open: dict[Path, _OpenFile] = {}
        self._by_counts = CountScorer()

    @property
    def ranker(self) -> "Ranker | None":
        """Without one, the workspace's counts rank."""
        return self._ranker

    @ranker.setter
    def ranker(self, ranker: "Ranker | None") -> None:
        self._ranker = ranker
        self.usage.use_team(ranker.team_counts if ranker else {})

    def prepare(self, path: Path, text: bytes) -> None:
        """Let a buffer override the disk, and do now what the next keystroke would have to."""
        if path not in self._open or self._open[path].snapshot.text != text:
            self._adopt(path, snapshot_of(text, path.stem))
            self._warm_up(path)

    def release(self, path: Path) -> None:
        self._open.pop(path, None)

    def complete(self, path: Path, text: bytes, offset: int, explain: bool = False) -> Completion | None:
        start, end = name_around(text, offset)
        letters = text[start:offset].decode(errors="replace")
        found = None if letters[:1].isdigit() else self.site_at(path, text, start, end)
        if found is None:
            return None
        site, scopes = found
        scorer = self.ranker or self._by_counts
        choices = rank(Encoder(site.trace, scopes), scorer, site, letters)
        suggestions = present(choices, site, scopes)
        is_sure = self.ranker and is_confident(site, choices, letters, self.ranker.manifest.confidence)
        return Completion(
            site.kind,
            start,
            end,
            suggestions + _class_names(site, letters),
            display(site.receiver.type) if site.receiver else "",
            suggestions[0] if is_sure else None,
            explanation.explain(site, choices, scorer) if explain else None,
        )

    def signatures(self, path: Path, text: bytes, offset: int) -> Signatures | None:
        member = self._member_at(path, text, offset, offset)
        start = member and argument_start(text[member.start : offset])
        if member is None or start is None:
            return None
        site = site_at_end(self.workspace.index_for(path), member, text[member.start : member.start + start])
        call = site and site.context.call
        if not site or not call or not call.signatures:
            return None
        signatures = sorted(call.signatures, key=lambda signature: len(signature.parameters))
        possible = call.open_after(site.context.arguments)
        active = next((position for position, signature in enumerate(signatures) if signature in possible), 0)
        method, position = signatures[active].method, len(site.context.arguments)
        if signatures[active].is_variadic:
            position = min(position, len(method.parameters) - 1)
        name = simple_name(method.owner.name) if method.name == CONSTRUCTOR else method.name
        return Signatures(name, tuple(map(overload_of, signatures)), active, position)

    def site_at(self, path: Path, text: bytes, start: int, end: int) -> tuple[Site, Scopes] | None:
        """The site of the name between `start` and `end`, and the usage around it."""
        member = self._member_at(path, text, start, end)
        site = member and site_at_end(self.workspace.index_for(path), member, text[member.start : start])
        if not member or not site:
            return None
        return site, self._scopes(path, member)

    def _scopes(self, path: Path, member: CodeMember) -> Scopes:
        file = self._open[path]
        if not file.scopes or file.scopes[0] != member or file.scopes[1].workspace is not self.usage.workspace:
            file.scopes = member, self.usage.around(path, file.usage, member_digest(member, file.snapshot.text))
        return file.scopes[1]

    def _warm_up(self, path: Path) -> None:
        """A member that differs from the disk is being written: read now the classes that its next sites will list."""
        (text, outline), saved = self._open[path].snapshot, self.usage.files.get(path)
        edited = (m for m in outline.members if saved and member_digest(m, text) not in saved.members)
        if member := next(edited, None):
            trace = walk(self.workspace.index_for(path), member, text[member.start : member.end])
            encoder = Encoder(trace, self._scopes(path, member))
            variables = {
                variable: site for site in trace.sites[-_WARMED_SITES:] for variable in site.variables_in_scope()
            }
            sites = [*trace.sites, *(site.after(variable.name, variable.type) for variable, site in variables.items())]
            unlike = {(site.kind is SiteKind.NEW, site.type_name): site for site in reversed(sites)}
            for site in islice(unlike.values(), _WARMED_SITES):
                encoder.encode(site, groups_at(site))

    def _member_at(self, path: Path, text: bytes, start: int, end: int) -> CodeMember | None:
        if path in self._open and (member := self._open[path].snapshot.edited_member(text, start)):
            self.workspace.set_file(path, self._open[path].snapshot.outline.source)
            return member
        snapshot = repaired_snapshot(text, start, end, path.stem)
        self._adopt(path, snapshot)
        return snapshot.member_at(start)

    def _adopt(self, path: Path, snapshot: Snapshot) -> None:
        self.workspace.set_file(path, snapshot.outline.source)
        earlier = (self._open[path].usage if path in self._open else None, self.usage.files.get(path))
        known = {digest: member for usage in earlier if usage for digest, member in usage.members.items()}
        usage = usage_of_members(self.workspace.index_for(path), snapshot.text, snapshot.outline.members, known)
        self._open[path] = _OpenFile(snapshot, usage)


def _class_names(site: Site, letters: str) -> list[Suggestion]:
    """Classes are not ranked by the network: they follow what is, once a capital or a package asks for them."""
    if site.receiver and site.receiver.meaning is Meaning.PACKAGE:
        classes = classes_of_package(site, site.receiver.key)
    elif site.kind in (SiteKind.NAME, SiteKind.STATEMENT) and letters[:1].isupper():
        classes = classes_named(site, letters)
    else:
        return []
    suggestions = []
    for info in classes:
        name, needs_import = spelling(site, info)
        described = describe(class_candidate(info, Role.VALUE), Group([]), None)
        suggestions.append(replace(described, name=name, needs_import=needs_import))
    return suggestions
