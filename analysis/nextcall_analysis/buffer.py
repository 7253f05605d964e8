"""An open file: find the member that holds the cursor, reparsing only when the edit may have changed more."""

from bisect import bisect_right
from typing import NamedTuple

from nextcall_analysis.syntax.repair import CURSOR, Prefix
from nextcall_analysis.syntax.source_file import CodeMember, Outline, read_outline
from nextcall_analysis.syntax.tokens import block_end


class Snapshot(NamedTuple):
    text: bytes
    outline: Outline

    def member_at(self, offset: int) -> CodeMember | None:
        """In an annotation's arguments outside any code, the annotation stands as a member of its own."""
        members = self.outline.members
        after = bisect_right(members, offset, key=lambda member: member.start)
        member = members[after - 1] if after else None
        if member and (member.body_start or member.start) < offset:
            is_unfinished = not self.text.endswith((b";", b"}"), 0, member.end) or member.end > len(self.text)
            if offset < member.end + is_unfinished:
                return member
        return self._annotation_at(
            offset, max([0, *(m.end for m in members[max(0, after - 2) : after] if m.end <= offset)])
        )

    def _annotation_at(self, offset: int, after_code: int) -> CodeMember | None:
        start = Prefix(self.text[after_code:offset]).annotation_start
        classes = self.outline.source.classes
        if start is None or not classes:
            return None
        around = (name for name, span in reversed(self.outline.class_bodies.items()) if offset in span)
        return CodeMember(next(around, classes[0].name), "annotation", after_code + start, offset + 1, None)

    def edited_member(self, text: bytes, offset: int) -> CodeMember | None:
        """The member whose body holds the offset in `text`, if nothing outside that body differs from ours."""
        old = memoryview(self.text)
        for member in reversed(self.outline.members):
            # Typing may have pushed a later member past the cursor, and then its start differs.
            if (
                member.body_start is not None
                and member.body_start < offset
                and text.startswith(old[: member.body_start + 1])
            ):
                end = member.end + len(text) - len(self.text)
                is_confined = offset < end and text.endswith(old[member.end :])
                return (
                    member
                    if is_confined and self.outline.is_sound and block_end(text, member.body_start) == end
                    else None
                )
        return None


def snapshot_of(text: bytes, file_stem: str) -> Snapshot:
    return Snapshot(text, read_outline(text, file_stem))


def repaired_snapshot(text: bytes, start: int, end: int, file_stem: str) -> Snapshot:
    """A snapshot in which the name being typed at `start` lies in a member, if ending its statement can do that."""
    snapshot = snapshot_of(text, file_stem)
    member = snapshot.member_at(start)
    if snapshot.outline.is_sound or (member and member.body_start is not None):
        return snapshot
    ended = snapshot_of(text[:start] + CURSOR.encode() + b"();" + text[end:], file_stem)
    return ended if ended.member_at(start) and (ended.outline.is_sound or not member) else snapshot
