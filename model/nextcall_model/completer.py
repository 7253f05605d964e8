"""Completion and signature help in open files."""

from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec.structs import replace

from nextcall_analysis.buffer import Snapshot, repaired_snapshot, snapshot_of
from nextcall_analysis.declarations import CONSTRUCTOR
from nextcall_analysis.sites.candidates import Group
from nextcall_analysis.sites.class_candidates import class_candidate, classes_named, classes_of_package, spelling
from nextcall_analysis.sites.site import Meaning, Role, Site, SiteKind, Trace, Value
from nextcall_analysis.sites.walker import MAX_MEMBER_BYTES, site_at_end, walk
from nextcall_analysis.syntax.repair import argument_start
from nextcall_analysis.syntax.source_file import CodeMember
from nextcall_analysis.syntax.tokens import name_around
from nextcall_analysis.types import display, simple_name
from nextcall_analysis.workspace import Workspace
from nextcall_model import explanation
from nextcall_model.contexts import MemberContexts
from nextcall_model.encoding import Encoder
from nextcall_model.open_file import OpenFile
from nextcall_model.presentation import describe, overload_of, present
from nextcall_model.ranking import CountScorer, is_confident, rank
from nextcall_model.suggestion import Completion, Signatures, Suggestion
from nextcall_model.usage import Scopes, Usage
from nextcall_model.warming import warming

if TYPE_CHECKING:
    from nextcall_model.ranker import Ranker

_FOLLOWED_CHOICES = 3


class Completer:
    def __init__(self, workspace: Workspace, usage: Usage, ranker: "Ranker | None") -> None:
        self.workspace, self.usage, self.ranker = workspace, usage, ranker
        self.reading_ahead: Iterator[object] = iter(())  # Steps for a pause, after the last completion.
        self._open: dict[Path, OpenFile] = {}
        self._traces: dict[object, Trace] = {}  # The last one, under all that it holds for.
        self._by_counts = CountScorer()

    @property
    def ranker(self) -> "Ranker | None":
        """Without one, the workspace's counts rank."""
        return self._ranker

    @ranker.setter
    def ranker(self, ranker: "Ranker | None") -> None:
        self._ranker = ranker
        self.usage.use_team(ranker.team_counts if ranker else {})

    def adopt(self, path: Path, text: bytes) -> OpenFile:
        """Let a buffer override the disk."""
        moved = self._open[path].snapshot.moved_to(text) if path in self._open else None
        return self._adopt(path, moved or snapshot_of(text, path.stem))

    def preparing(self, path: Path, text: bytes, cursor: int | None) -> Iterator[object]:
        """In short steps, what the next keystroke would have to do. `cursor` is where the text was last edited."""
        self._traces, self.reading_ahead = {}, iter(())  # They would hold on to what is trimmed.
        self.workspace.trim(slack=2)
        file, saved = self.adopt(path, text), self.usage.files.get(path)
        if cursor is not None:
            member = file.snapshot.member_at(cursor)
        else:  # One that differs from the disk is being written.
            on_disk = set(saved.members if saved else file.members)
            member = next((member for digest, member in file.members.items() if digest not in on_disk), None)
        yield from (library.packages() for library in self.workspace.classpath_for(path).libraries)
        file.focus = member
        yield from file.counting(self.workspace)
        if member:
            yield file.scopes(self.workspace, self.usage, member)
            index = self.workspace.index_for(path)
            trace = walk(index, member, text[member.start : cursor or member.end])
            self._traces = {(index, index.version, member.class_name): trace}
            yield MemberContexts(trace).keys_before()
            if trace.sites:
                yield from warming(trace.sites[-1], [*reversed(trace.latest_values)])

    def release(self, path: Path) -> None:
        self._open.pop(path, None)

    def complete(
        self, path: Path, text: bytes, offset: int, explain: bool = False, most_names: int | None = None
    ) -> Completion | None:
        """`most_names` cuts short a list that is not of a receiver's members."""
        start, end = name_around(text, offset)
        letters = text[start:offset].decode(errors="replace")
        found = None if letters[:1].isdigit() else self.site_at(path, text, start, end)
        if found is None:
            return None
        site, scopes = found
        scorer = self.ranker or self._by_counts
        limit = None if site.kind in (SiteKind.MEMBER, SiteKind.REFERENCE) else most_names
        choices = rank(Encoder(site.trace, scopes), scorer, site, letters)[:limit]
        suggestions = present(choices, site, scopes)
        is_sure = self.ranker and is_confident(site, choices, letters, self.ranker.manifest.confidence)
        then = SiteKind.NEW if site.receiver is None and "new".startswith(letters) else SiteKind.NAME
        results = [Value(choice.candidate.type) for choice in choices[:_FOLLOWED_CHOICES]]
        self.reading_ahead = chain(warming(site, results, then), self._open[path].counting(self.workspace))
        return Completion(
            site.kind,
            start,
            end,
            (suggestions + _class_names(site, letters))[:limit],
            display(site.receiver.type) if site.receiver else "",
            suggestions[0] if is_sure else None,
            explanation.explain(site, choices, scorer) if explain else None,
        )

    def signatures(self, path: Path, text: bytes, offset: int) -> Signatures | None:
        member = self._member_at(path, text, offset, offset)
        if member is None or offset - member.start > MAX_MEMBER_BYTES:
            return None
        if (start := argument_start(text[member.start : offset])) is None:
            return None
        site = self._site_after(path, member, text[member.start : member.start + start])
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
        if member is None:
            return None
        scopes = self._open[path].scopes(self.workspace, self.usage, member)  # First: a walk replaces local classes.
        site = self._site_after(path, member, text[member.start : start])
        return (site, scopes) if site else None

    def _site_after(self, path: Path, member: CodeMember, text: bytes) -> Site | None:
        index = self.workspace.index_for(path)
        key = index, index.version, member.class_name
        site = site_at_end(index, member, text, self._traces.get(key))
        if site:
            self._traces = {key: site.trace}
        return site

    def _member_at(self, path: Path, text: bytes, start: int, end: int) -> CodeMember | None:
        if path in self._open and (member := self._open[path].snapshot.edited_member(text, start)):
            self.workspace.set_file(path, self._open[path].snapshot.outline.source)
            return member
        return self._adopt(path, repaired_snapshot(text, start, end, path.stem)).snapshot.member_at(start)

    def _adopt(self, path: Path, snapshot: Snapshot) -> OpenFile:
        self.workspace.set_file(path, snapshot.outline.source)
        file = self._open.get(path)
        if file and file.snapshot.text == snapshot.text:
            return file
        earlier = (self.usage.files.get(path), file and file.usage)
        known = {digest: member for usage in earlier if usage for digest, member in usage.members.items()}
        self._open[path] = OpenFile(path, snapshot, known)
        return self._open[path]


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
