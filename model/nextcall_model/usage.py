"""The counts of a whole workspace and of a team, and what they come to around one member."""

from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache, lru_cache, partial
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from nextcall_model.clues import words_with
from nextcall_model.counting import FileUsage, MemberUsage
from nextcall_model.tables import Table, Tally
from nextcall_model.team_counts import TeamCounts

SCOPES = ("method", "file", "folder", "workspace")
_MAX_UNSORTED_SHARE = 0.05  # Of the files. Up to this many changed ones are kept beside the sorted table.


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
        self._folders: dict[Path, set[Path]] = {}  # With files that have gone.
        self._clues: dict[Path, str] = {}
        self._sorted = Table()
        self._as_sorted: dict[Path, FileUsage | None] = {}  # The files changed since, as that table holds them.
        self.use_team({})

    def use_team(self, counts: TeamCounts) -> None:
        """Add a model's counts to the workspace's, in place of any earlier model's."""
        self._team = counts
        self._team_table = lru_cache(1)(lambda identities: Table.of(counts[each] for each in identities))
        self._derive()

    def update(self, files: Mapping[Path, FileUsage | None]) -> None:
        """None removes a file."""
        deque(self.updating(files), maxlen=0)

    def updating(self, files: Mapping[Path, FileUsage | None]) -> Iterator[None]:
        """An update in short steps. Nothing changes before the last."""
        merged = {path: usage for path, usage in {**self.files, **files}.items() if usage}
        sorts_again = len(self._as_sorted.keys() | files.keys()) > _MAX_UNSORTED_SHARE * len(merged)
        keys, clues = bytearray(), {}
        for path in merged if sorts_again else merged.keys() & files.keys():
            members = merged[path].members.values()
            clues[path] = "".join([member.clues for member in members])
            if sorts_again:
                keys += b"".join([member.keys for member in members])
            yield
        for path in files:
            self._as_sorted.setdefault(path, self.files.get(path))
            self._folders.setdefault(path.parent, set()).add(path)
            self._clues.pop(path, None)
        self.files = merged
        self._clues |= clues
        if sorts_again:
            self._sorted, self._as_sorted = Table(keys), {}
        self._derive()

    def _derive(self) -> None:
        added, removed = _table_of(map(self.files.get, self._as_sorted)), _table_of(self._as_sorted.values())
        self.workspace = Tally((self._sorted, added), (removed,))
        self._only_in_team = frozenset(self._team).difference(usage.identity for usage in self.files.values())
        self.team = Tally([self._team_table(self._only_in_team)])
        clues = cache(lambda: "".join(self._clues.values()))
        self._words_with = lru_cache(256)(lambda clue: words_with(clue, clues()))
        self._folder_table = lru_cache(16)(lambda folder: _table_of(map(self.files.get, self._folders.get(folder, ()))))
        self._file_table = lru_cache(16)(lambda path: _table_of([self.files.get(path)]))

    def around(self, path: Path, current: FileUsage, member: int) -> Scopes:
        """`current` is the file as it is now, and `member` the digest of the one to leave out."""
        neighbours = [usage for digest, usage in current.members.items() if digest != member]
        trained = [Table.of([self._team[current.identity]])] if current.identity in self._only_in_team else []
        team, elsewhere = Tally(self.team.added, trained), partial(self._words_outside, path)
        file, folder = Table.of([usage.keys for usage in neighbours]), self._folder_table(path.parent)
        return Scopes(neighbours, file, self._file_table(path), folder, self.workspace, team, elsewhere)

    def _words_outside(self, path: Path, clue: str) -> Counter[str]:
        return self._words_with(clue) - words_with(clue, self._clues.get(path, ""))

    def without(self, paths: Iterable[Path]) -> Scopes:
        """The usage that these files would find around them as a new workspace, with nothing written in it yet."""
        own = _table_of(self.files[path] for path in paths)
        return Scopes([], Table(), own, own, self.workspace, self.team, lambda _: Counter())


def _table_of(files: Iterable[FileUsage | None]) -> Table:
    return Table.of(member.keys for usage in files if usage for member in usage.members.values())
