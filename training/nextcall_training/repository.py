"""A folder of Java, indexed as the server would index it, and walked member by member."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path

import xxhash

from nextcall_analysis.project.model import Project
from nextcall_analysis.sites.site import Trace
from nextcall_analysis.sites.walker import walk
from nextcall_analysis.syntax.source_file import read_outline
from nextcall_analysis.text import read_source
from nextcall_analysis.workspace import Workspace
from nextcall_model.counting import file_usage, member_digest
from nextcall_model.encoding import Encoder
from nextcall_model.usage import Scopes, Usage


@dataclass
class WalkedMember:
    """Valid until the next member is walked, which replaces the index's local classes."""

    path: Path
    start: int
    trace: Trace
    find_scopes: Callable[[], Scopes]  # Called on demand, since a sample passes over most members.

    @cached_property
    def scopes(self) -> Scopes:
        return self.find_scopes()

    @cached_property
    def encoder(self) -> Encoder:
        return Encoder(self.trace, self.scopes)


def content_digest(text: bytes) -> int:
    """The same for copies of a file, whatever their layout and line endings."""
    return xxhash.xxh3_128_intdigest(b" ".join(text.split()))


class Repository:
    def __init__(self, project: Project, paths: Sequence[Path], warn: Callable[[str], None]) -> None:
        self.workspace, self.usage = Workspace(project, warn), Usage()
        self.workspace.load(paths)
        # A copy would hold the answers to its original.
        first_with = {content_digest(read_source(path)): path for path in sorted(self.workspace.files)[::-1]}
        self.paths = sorted(first_with.values())
        self.usage.update({path: file_usage(self.workspace, path, read_source(path)) for path in self.paths})

    @classmethod
    def indexed(cls, workspace: Workspace, usage: Usage) -> "Repository":
        """Of the files that `usage` has counted already."""
        repository = cls.__new__(cls)
        repository.workspace, repository.usage, repository.paths = workspace, usage, sorted(usage.files)
        return repository

    @property
    def calls(self) -> int:
        return sum(usage.calls for usage in self.usage.files.values())

    def members(self, path: Path, share: float = 1.0, instead: Scopes | None = None) -> Iterator[WalkedMember]:
        """`share` takes a sample that depends only on each member's text. `instead` replaces the usage around."""
        text, index = read_source(path), self.workspace.index_for(path)
        for member in read_outline(text, path.stem).members:
            digest = member_digest(member, text)
            if digest % 10_000 < share * 10_000:
                trace = walk(index, member, text[member.start : member.end])
                around = partial(self.usage.around, path, self.usage.files[path], digest)
                yield WalkedMember(path, member.start, trace, (lambda: instead) if instead else around)
