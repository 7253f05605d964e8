"""An open file: find the member that holds the cursor, reparsing only when the edit may have changed more."""

from bisect import bisect_right
from typing import NamedTuple

from nextcall_analysis.syntax.repair import CURSOR, missing_braces
from nextcall_analysis.syntax.source_file import CodeMember, Outline, read_outline
from nextcall_analysis.syntax.tokens import block_end, tokenize


class Snapshot(NamedTuple):
    text: bytes
    outline: Outline

    def member_at(self, offset: int) -> CodeMember | None:
        members = self.outline.members
        after = bisect_right(members, offset, key=lambda member: member.start)
        member = members[after - 1] if after else None
        return member if member and (member.body_start or member.start) < offset < member.end else None

    def edited_member(self, text: bytes, offset: int) -> CodeMember | None:
        """The member whose body holds the offset in `text`, if nothing outside that body differs from ours."""
        for member in reversed(self.outline.members):
            if member.body_start is not None and member.body_start < offset:
                end = member.end + len(text) - len(self.text)
                old = memoryview(self.text)
                if not text.startswith(old[: member.body_start + 1]):
                    continue  # Typing has pushed this member past the cursor.
                is_confined = offset < end and text.endswith(old[member.end :])
                return (
                    member
                    if self.outline.is_sound and is_confined and block_end(text, member.body_start) == end
                    else None
                )
        return None


def snapshot_of(text: bytes, file_stem: str) -> Snapshot:
    return Snapshot(text, read_outline(text, file_stem))


def repaired_snapshot(text: bytes, start: int, end: int, file_stem: str) -> Snapshot:
    """A snapshot in which the name being typed at `start` lies in a whole member, if any repair can do that."""
    snapshot = snapshot_of(text, file_stem)
    lacking = missing_braces(text)
    member = snapshot.member_at(start)
    if member and member.body_start is not None and not lacking:
        return snapshot
    tokens, _ = tokenize(text)
    is_whole = text.endswith(b"::", 0, start) or text.startswith(b"(", end)
    closed = CURSOR.encode() + b"()" * (not is_whole) + b")" * (tokens.count(b"(") - tokens.count(b")"))
    for filler in [closed + b";" + b"}" * lacking] if lacking else [closed, closed + b";"]:
        repaired = snapshot_of(text[:start] + filler + text[end:], file_stem)
        if repaired.outline.is_sound:
            break
    return repaired
