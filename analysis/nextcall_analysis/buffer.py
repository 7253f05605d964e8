"""An open file: find the member that holds the cursor, reparsing only when the edit may have changed more."""

from bisect import bisect_left, bisect_right
from typing import NamedTuple

from nextcall_analysis.syntax.repair import CURSOR, Prefix
from nextcall_analysis.syntax.source_file import CodeMember, Outline, SourceFile, mentions_in, read_outline
from nextcall_analysis.syntax.tokens import braces, shared_start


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
        classes = self.outline.source.packed
        if start is None or not classes:
            return None
        around = (name for name, span in reversed(self.outline.class_bodies.items()) if offset in span)
        return CodeMember(next(around, classes[0].name), "annotation", after_code + start, offset + 1, None)

    def edited_member(self, text: bytes, offset: int) -> CodeMember | None:
        """The member with a block that holds the offset in `text`, if nothing outside that block differs from ours."""
        kept = min(offset, shared_start(self.text, text))
        place = bisect_left(self.outline.members, kept, key=lambda member: member.start) - 1
        if place < 0 or not self.outline.is_sound or not (block := self._block(self.outline.members[place], kept)):
            return None
        end = block.stop + len(text) - len(self.text)
        if offset >= end or not text.endswith(memoryview(self.text)[block.stop :]):
            return None
        is_confined = _extent(text[block.start : end]) == _extent(self.text[block.start : block.stop])
        return self.outline.members[place] if is_confined else None

    def _block(self, member: CodeMember, offset: int) -> range | None:
        """A method's body; in a field or an enum constant, the outermost braces around the offset."""
        if member.body_start is not None:
            return range(member.body_start, member.end) if member.body_start < offset < member.end else None
        start = None
        for after, depth in braces(self.text, member.start):
            if depth < 0 or after > member.end or (start is None and after > offset):
                break
            if start is None:
                start = after - 1
            elif depth == 0 and after > offset:
                return range(start, after)
            elif depth == 0:
                start = None
        return None

    def moved_to(self, text: bytes) -> "Snapshot | None":
        """The snapshot of a text that differs from ours inside one block alone, made without parsing."""
        if text == self.text:
            return self
        edit = shared_start(self.text, text)
        if not self.edited_member(text, edit):
            return None

        def moved(offset: int) -> int:
            return offset + len(text) - len(self.text) if offset > edit else offset

        members = [
            CodeMember(name, kind, moved(start), moved(end), body and moved(body))
            for name, kind, start, end, body in self.outline.members
        ]
        bodies = {name: range(moved(body.start), moved(body.stop)) for name, body in self.outline.class_bodies.items()}
        return Snapshot(text, Outline(SourceFile(self.outline.source.packed, mentions_in(text)), members, bodies, True))


def _extent(block: bytes) -> int | list[int]:
    """What decides where a block ends: how much follows its closing brace or, while it lacks one, all its braces."""
    depths = []
    for after, depth in braces(block + b"\n{"):  # An open comment would swallow the last.
        if depth <= 0:
            return len(block) - after
        depths.append(depth)
    return depths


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
