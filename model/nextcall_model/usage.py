"""How the workspace uses each word: sorted arrays of hashed (context, word) keys, one entry for each use."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache, partial
from pathlib import Path

import numpy as np
import xxhash
from msgspec import Struct
from numpy.typing import NDArray

from nextcall_analysis.semantics.classes import Method
from nextcall_analysis.semantics.index import TypeIndex
from nextcall_analysis.sites.site import Trace
from nextcall_analysis.sites.walker import walk
from nextcall_analysis.syntax.source_file import CodeMember, read_outline
from nextcall_analysis.types import erased_name
from nextcall_analysis.workspace import Workspace
from nextcall_model.clues import clue_lines, words_by_clue
from nextcall_model.contexts import MemberContexts
from nextcall_model.team_counts import TeamCounts
from nextcall_model.words import word_id

SCOPES = ("method", "file", "folder", "workspace")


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
    return usage_of_members(workspace.index_for(path), text, read_outline(text, path.stem).members, {})


def usage_of_members(
    index: TypeIndex, text: bytes, members: Iterable[CodeMember], known: Mapping[int, MemberUsage]
) -> FileUsage:
    """Only members whose text is not `known` are walked."""
    usage, classes = {}, set()
    for member in members:
        classes.add(member.class_name.partition("$")[0])
        digest = member_digest(member, text)
        usage[digest] = known.get(digest) or _member_usage(walk(index, member, text[member.start : member.end]))
    return FileUsage(usage, xxhash.xxh3_64_intdigest(min(classes, default="").encode(errors="replace")))


def member_digest(member: CodeMember, text: bytes) -> int:
    return xxhash.xxh3_64_intdigest(text[member.start : member.end], word_id(member.class_name))


def _member_usage(trace: Trace) -> MemberUsage:
    overloads = np.array([overload_key(site.overload) for site in trace.calls if site.overload], np.uint32)
    keys = MemberContexts(trace).keys.tobytes() + overloads.tobytes()
    return MemberUsage(keys, clue_lines(trace.calls), len(trace.calls), sum(bool(site.owner) for site in trace.calls))


def overload_key(method: Method) -> int:
    return word_id(f"{method.owner.name} {method.name} {','.join(map(erased_name, method.parameters))}")


class Table:
    def __init__(self, keys: NDArray[np.uint32]) -> None:
        self._keys = np.sort(keys, axis=None)

    @classmethod
    def of(cls, members: Iterable[MemberUsage]) -> "Table":
        return cls.of_keys([member.keys for member in members])

    @classmethod
    def of_keys(cls, keys: Iterable[bytes]) -> "Table":
        table = cls.__new__(cls)
        table._keys = np.frombuffer(bytearray().join(keys), np.uint32)
        table._keys.sort()  # In place, since a team's keys take tens of megabytes.
        return table

    def count(self, keys: NDArray[np.uint32]) -> NDArray[np.intp]:
        """Quickest when the keys are in order."""
        counts = np.zeros(len(keys), np.intp)
        if len(self._keys):
            first = self._keys.searchsorted(keys)
            found = (self._keys.take(first, mode="clip") == keys).nonzero()[0]
            counts[found] = self._keys.searchsorted(keys[found], "right") - first[found]
        return counts


@dataclass(frozen=True)
class Scopes:
    """The usage around one member, without that member's own."""

    neighbours: list[MemberUsage]  # The file's other members, as they are now.
    as_indexed: Table  # The whole file, as the two tables below hold it.
    folder: Table
    workspace: Table
    elsewhere: Callable[[str], Counter[str]]  # The words that the other files call with a clue.
    team: Table  # The team's files that are not in the workspace. They count as part of it.
    as_trained: Table  # This file as `team` holds it, which it does only until the file is indexed.

    @cached_property
    def file(self) -> Table:
        return Table.of(self.neighbours)

    def count(self, keys: NDArray[np.uint32], in_method: Table) -> NDArray[np.float32]:
        """(scopes, *keys.shape). The scopes do not overlap, except that the workspace includes the folder."""
        order = keys.argsort(axis=None)
        wanted = keys.ravel()[order]
        indexed = self.as_indexed.count(wanted)
        counts = np.empty((len(SCOPES), keys.size), np.float32)
        counts[:, order] = (
            in_method.count(wanted),
            self.file.count(wanted),
            self.folder.count(wanted) - indexed,
            self.workspace.count(wanted) - indexed + self.team.count(wanted) - self.as_trained.count(wanted),
        )
        return counts.reshape(len(SCOPES), *keys.shape)

    def holds(self, keys: NDArray[np.uint32], in_method: Table) -> NDArray[np.intp]:
        """The positions of the keys that some scope may hold."""
        held = in_method.count(keys) + self.file.count(keys) + self.workspace.count(keys) + self.team.count(keys)
        return held.nonzero()[0]

    def words_for(self, clue: str, in_method: str) -> Counter[str]:
        """In how many members each word is called with this clue."""
        nearby = words_by_clue([in_method, *(member.clues for member in self.neighbours)])
        return self.elsewhere(clue) + nearby.get(clue, Counter())


class Usage:
    def __init__(self) -> None:
        self.files: dict[Path, FileUsage] = {}
        self._folders: dict[Path, dict[Path, FileUsage]] = {}
        self.use_team({})

    def use_team(self, counts: TeamCounts) -> None:
        """Add a model's counts to the workspace's, in place of any earlier model's."""
        self._team = counts
        self._team_table = lru_cache(1)(lambda identities: Table.of_keys(counts[each] for each in identities))
        self.update({})

    def update(self, files: Mapping[Path, FileUsage | None]) -> None:
        """None removes a file. The whole table is sorted again, so give many files at once."""
        for path, usage in files.items():
            for held in (self.files, self._folders.setdefault(path.parent, {})):
                held.pop(path, None)
                held.update({path: usage} if usage else {})
        self.workspace = _table_of(self.files.values())
        self._elsewhere = frozenset(self._team.keys() - {usage.identity for usage in self.files.values()})
        self.team = self._team_table(self._elsewhere)
        self._clues = cache(lambda: _clues_of(self.files.values()))
        self._folder_table = lru_cache(16)(lambda folder: _table_of(self._folders.get(folder, {}).values()))
        self._file_table = lru_cache(16)(lambda path: _table_of([self.files[path]] if path in self.files else []))

    def around(self, path: Path, current: FileUsage, member: int) -> Scopes:
        """`current` is the file as it is now, and `member` the digest of the one to leave out."""
        neighbours = [usage for digest, usage in current.members.items() if digest != member]
        others = partial(self._words_outside, path)
        indexed, folder = self._file_table(path), self._folder_table(path.parent)
        trained = Table.of_keys([self._team[current.identity]] if current.identity in self._elsewhere else [])
        return Scopes(neighbours, indexed, folder, self.workspace, others, self.team, trained)

    def _words_outside(self, path: Path, clue: str) -> Counter[str]:
        own = _clues_of([self.files[path]] if path in self.files else [])
        return self._clues().get(clue, Counter()) - own.get(clue, Counter())

    def without(self, paths: Iterable[Path]) -> Scopes:
        """The usage that these files would find around them as a new workspace, with nothing written in it yet."""
        own = _table_of(self.files[path] for path in paths)
        return Scopes([], own, own, self.workspace, lambda _: Counter(), self.team, Table.of(()))


def _clues_of(files: Iterable[FileUsage]) -> dict[str, Counter[str]]:
    return words_by_clue(member.clues for usage in files for member in usage.members.values())


def _table_of(files: Iterable[FileUsage]) -> Table:
    return Table.of(member for usage in files for member in usage.members.values())
