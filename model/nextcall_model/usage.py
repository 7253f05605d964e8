"""How the workspace uses each word: a hashed (context, word) key for each use in each context."""

from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache, lru_cache, partial
from itertools import chain
from pathlib import Path

import numpy as np
import xxhash
from msgspec import Struct
from numpy.typing import NDArray

from nextcall_analysis.semantics.classes import Method
from nextcall_analysis.semantics.index import TypeIndex
from nextcall_analysis.sites.walker import walk
from nextcall_analysis.syntax.source_file import CodeMember, read_outline
from nextcall_analysis.workspace import Workspace
from nextcall_model.clues import clue_lines, words_with
from nextcall_model.contexts import MemberContexts
from nextcall_model.tables import Table, Tally
from nextcall_model.team_counts import TeamCounts
from nextcall_model.words import word_id

SCOPES = ("method", "file", "folder", "workspace")
_MAX_UNSORTED_SHARE = 0.05  # Of the files. Up to this many changed ones are kept beside the sorted table.


class MemberUsage(Struct, frozen=True, array_like=True, gc=False):
    keys: bytes
    clues: str  # For guesses: a line `clue word` for each distinct call.
    calls: int
    resolved_calls: int


class FileUsage(Struct, frozen=True, array_like=True):
    members: dict[int, MemberUsage]  # By `member_digest`.
    identity: int = 0  # The hash of its class's qualified name, which an edit or another checkout leaves as it is.

    @property
    def calls(self) -> int:
        return sum(member.calls for member in self.members.values())

    @property
    def resolved_calls(self) -> int:
        return sum(member.resolved_calls for member in self.members.values())


def file_usage(workspace: Workspace, path: Path, text: bytes) -> FileUsage:
    workspace.trim()
    usage, steps = counting(workspace, path, text)
    deque(steps, maxlen=0)
    return usage


def counting(workspace: Workspace, path: Path, text: bytes) -> tuple[FileUsage, Iterator[None]]:
    """A file's usage, and the steps that fill it in, one for each member."""
    members = read_outline(text, path.stem).members
    usage = FileUsage({}, identity_of(members))

    def steps() -> Iterator[None]:
        for member in members:
            usage.members[member_digest(member, text)] = member_usage(workspace.index_for(path), member, text)
            yield

    return usage, steps()


def identity_of(members: Iterable[CodeMember]) -> int:
    top_level = min({member.class_name.partition("$")[0] for member in members}, default="")
    return xxhash.xxh3_64_intdigest(top_level.encode(errors="replace"))


def member_digest(member: CodeMember, text: bytes) -> int:
    return xxhash.xxh3_64_intdigest(text[member.start : member.end], word_id(member.class_name))


def member_usage(index: TypeIndex, member: CodeMember, text: bytes) -> MemberUsage:
    trace = walk(index, member, text[member.start : member.end])
    overloads = np.array([overload_key(site.overload) for site in trace.calls if site.overload], np.uint32)
    keys = MemberContexts(trace).keys_before() + overloads.tobytes()
    return MemberUsage(keys, clue_lines(trace.calls), len(trace.calls), sum(bool(site.owner) for site in trace.calls))


def overload_key(method: Method) -> int:
    return word_id(method.key)


@dataclass(frozen=True)
class Scopes:
    """The usage around one member, without that member's own."""

    neighbours: list[MemberUsage]  # The file's other members, as they are now.
    file: Table  # Their keys.
    as_indexed: Table  # The whole file, as the folder and the workspace hold it.
    folder: Table
    workspace: Tally
    team: Tally  # The team's files that are not in the workspace, less this one. They count as part of it.
    elsewhere: Callable[[str], Counter[str]]  # The words that the other files call with a clue.

    def count(self, keys: NDArray[np.uint32], in_method: Table) -> NDArray[np.float32]:
        """(scopes, keys). The scopes do not overlap, except that the workspace includes the folder."""
        in_workspace, in_folder = self.workspace.count(keys), np.zeros(len(keys), np.intp)
        held = in_workspace.nonzero()[0]
        held_keys = keys.take(held)
        own = self.as_indexed.count(held_keys)
        in_folder[held] = self.folder.count(held_keys) - own
        in_workspace[held] -= own
        counts = in_method.count(keys), self.file.count(keys), in_folder, in_workspace + self.team.count(keys)
        return np.array(counts, np.float32)

    def may_hold(self, keys: NDArray[np.uint32], in_method: Table) -> NDArray[np.intp]:
        """The positions of the keys that some scope may hold."""
        held = in_method.may_hold(keys)
        for table in filter(None, (self.file, *self.workspace.added, *self.team.added)):
            held |= table.may_hold(keys)
        return held.nonzero()[0]

    def words_for(self, clue: str, in_method: str) -> Counter[str]:
        """In how many members each word is called with this clue."""
        nearby = "".join([in_method, *(member.clues for member in self.neighbours)])
        return self.elsewhere(clue) + words_with(clue, nearby)


class Usage:
    def __init__(self) -> None:
        self.files: dict[Path, FileUsage] = {}
        self._folders: dict[Path, dict[Path, FileUsage]] = {}
        self._sorted = Table()
        self._as_sorted: dict[Path, FileUsage | None] = {}  # The files changed since, as that table holds them.
        self.use_team({})

    def use_team(self, counts: TeamCounts) -> None:
        """Add a model's counts to the workspace's, in place of any earlier model's."""
        self._team = counts
        self._team_table = lru_cache(1)(lambda identities: Table(counts[each] for each in identities))
        self.update({})

    def update(self, files: Mapping[Path, FileUsage | None]) -> None:
        """None removes a file."""
        for path, usage in files.items():
            self._as_sorted.setdefault(path, self.files.get(path))
            for held in (self.files, self._folders.setdefault(path.parent, {})):
                held.pop(path, None)
                held.update({path: usage} if usage else {})
        if len(self._as_sorted) > _MAX_UNSORTED_SHARE * len(self.files):
            self._as_sorted = {}
            self._sorted = _table_of(self.files.values())
        added, removed = _table_of(map(self.files.get, self._as_sorted)), _table_of(self._as_sorted.values())
        self.workspace = Tally((self._sorted, added), (removed,))
        self._only_in_team = frozenset(self._team).difference(usage.identity for usage in self.files.values())
        self.team = Tally([self._team_table(self._only_in_team)])
        clues = cache(lambda: _clues_of(self.files.values()))
        self._words_with = lru_cache(256)(lambda clue: words_with(clue, clues()))
        self._folder_table = lru_cache(16)(lambda folder: _table_of(self._folders.get(folder, {}).values()))
        self._file_table = lru_cache(16)(lambda path: _table_of([self.files.get(path)]))

    def around(self, path: Path, current: FileUsage, member: int) -> Scopes:
        """`current` is the file as it is now, and `member` the digest of the one to leave out."""
        neighbours = [usage for digest, usage in current.members.items() if digest != member]
        trained = [Table([self._team[current.identity]])] if current.identity in self._only_in_team else []
        team, elsewhere = Tally(self.team.added, trained), partial(self._words_outside, path)
        file, folder = Table([usage.keys for usage in neighbours]), self._folder_table(path.parent)
        return Scopes(neighbours, file, self._file_table(path), folder, self.workspace, team, elsewhere)

    def _words_outside(self, path: Path, clue: str) -> Counter[str]:
        return self._words_with(clue) - words_with(clue, _clues_of([self.files.get(path)]))

    def without(self, paths: Iterable[Path]) -> Scopes:
        """The usage that these files would find around them as a new workspace, with nothing written in it yet."""
        own = _table_of(self.files[path] for path in paths)
        return Scopes([], Table(), own, own, self.workspace, self.team, lambda _: Counter())


def _members_of(files: Iterable[FileUsage | None]) -> Iterator[MemberUsage]:
    return chain.from_iterable(usage.members.values() for usage in files if usage)


def _clues_of(files: Iterable[FileUsage | None]) -> str:
    return "".join([member.clues for member in _members_of(files)])


def _table_of(files: Iterable[FileUsage | None]) -> Table:
    return Table([member.keys for member in _members_of(files)])
