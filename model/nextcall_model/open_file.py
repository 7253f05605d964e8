"""An open file as it was last analysed: its members, and what each of them uses."""

from collections.abc import Iterator, Mapping
from itertools import accumulate
from pathlib import Path

from nextcall_analysis.buffer import Snapshot
from nextcall_analysis.syntax.source_file import CodeMember
from nextcall_analysis.workspace import Workspace
from nextcall_model.counting import FileUsage, MemberUsage, identity_of, member_digest, member_usage
from nextcall_model.usage import Scopes, Usage

_WALKED_FOR_A_REQUEST = 8000  # Bytes of other members. The rest of a file that is not indexed waits for a pause.


class OpenFile:
    def __init__(self, path: Path, snapshot: Snapshot, known: Mapping[int, MemberUsage]) -> None:
        """Only members whose text is not `known` will be walked."""
        self.path, self.snapshot = path, snapshot
        self.members = {member_digest(member, snapshot.text): member for member in snapshot.outline.members}
        self._counted = {digest: known[digest] for digest in self.members if digest in known}
        self.usage = FileUsage(self._counted, identity_of(snapshot.outline.members))
        self.focus: CodeMember | None = None  # The member being written, which no one needs counted.
        self._scopes: tuple[CodeMember, int, Scopes] | None = None  # With the number of members counted in them.

    def counting(self, workspace: Workspace) -> Iterator[CodeMember]:
        """Count the members around the focus, the nearest first. Each is given before it is walked."""
        start, uncounted = self.focus.start if self.focus else 0, self.members.keys() - self._counted.keys()
        for digest in sorted(uncounted, key=lambda digest: abs(self.members[digest].start - start)):
            if (member := self.members[digest]) != self.focus:
                yield member
                if digest not in self._counted:
                    self._counted[digest] = member_usage(workspace.index_for(self.path), member, self.snapshot.text)

    def scopes(self, workspace: Workspace, usage: Usage, member: CodeMember) -> Scopes:
        self.focus = member
        if not self._scopes or self._scopes[0] != member:
            for spent in accumulate(other.end - other.start for other in self.counting(workspace)):
                if spent > _WALKED_FOR_A_REQUEST:
                    break
        elif self._scopes[1] == len(self._counted) and self._scopes[2].workspace is usage.workspace:
            return self._scopes[2]
        scopes = usage.around(self.path, self.usage, member_digest(member, self.snapshot.text))
        self._scopes = member, len(self._counted), scopes
        return scopes
