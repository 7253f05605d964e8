"""What one file uses: a hashed (context, word) key for each use of a word in each context, by member."""

from collections import deque
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

import numpy as np
import xxhash
from msgspec import Struct

from nextcall_analysis.semantics.classes import Method
from nextcall_analysis.semantics.index import TypeIndex
from nextcall_analysis.sites.walker import walk
from nextcall_analysis.syntax.source_file import CodeMember, read_outline
from nextcall_analysis.workspace import Workspace
from nextcall_model.clues import clue_lines
from nextcall_model.contexts import MemberContexts
from nextcall_model.words import word_id


class MemberUsage(Struct, frozen=True, array_like=True, gc=False):
    keys: bytes
    clues: str  # For guesses: a line `clue word` for each distinct call.
    calls: int
    resolved_calls: int


class FileUsage(Struct, frozen=True, array_like=True):
    members: Mapping[int, MemberUsage]  # By `member_digest`.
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
    counted: dict[int, MemberUsage] = {}

    def steps() -> Iterator[None]:
        for member in members:
            counted[member_digest(member, text)] = member_usage(workspace.index_for(path), member, text)
            yield

    return FileUsage(counted, identity_of(members)), steps()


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
