"""Complete Java snippets in memory, against the shipped JDK table. `$0` is the cursor.

A snippet is one file, `A.java`, or several, each after a line such as `--- shop/Order.java`.
"""

import re
from pathlib import Path
from textwrap import dedent

from nextcall_analysis.project.model import Module, Project
from nextcall_analysis.syntax.source_file import read_declarations
from nextcall_analysis.workspace import Workspace
from nextcall_model.completer import Completer
from nextcall_model.counting import file_usage
from nextcall_model.usage import Usage

ROOT = Path("/snippets").absolute()
CURSOR = "$0"
_FILE_HEADING = re.compile(r"^--- (\S+)\n", re.MULTILINE)


class Snippet:
    """`files` adds further files by their paths. With no cursor in any file, the first is open at its start."""

    def __init__(self, code, files=None, *, ranker=None, libraries=(), release=None):
        first, *rest = _FILE_HEADING.split(dedent(code))
        marked = {"A.java": first} if first.strip() or not rest else {}
        marked |= dict(zip(rest[::2], rest[1::2], strict=True)) | dict(files or {})
        self.texts = {ROOT / name: text.replace(CURSOR, "").encode() for name, text in marked.items()}
        opened = max(marked, key=lambda name: CURSOR in marked[name])
        self.path, self.text = ROOT / opened, self.texts[ROOT / opened]
        self.offset = max(0, marked[opened].encode().find(CURSOR.encode()))

        self.warnings = []
        module = Module("snippets", (ROOT,), tuple(libraries), release=release)
        self.workspace = Workspace(Project((ROOT,), (module,)), self.warnings.append)
        for path, text in self.texts.items():
            self.workspace.set_file(path, read_declarations(text, path.stem))
        self.usage = Usage()
        self.usage.update({path: file_usage(self.workspace, path, text) for path, text in self.texts.items()})
        self.completer = Completer(self.workspace, self.usage, ranker)

    def complete(self, explain=False):
        return self.completer.complete(self.path, self.text, self.offset, explain)

    def signatures(self):
        return self.completer.signatures(self.path, self.text, self.offset)


def complete(code, files=None, **options):
    """The Completion at the cursor, or None."""
    return Snippet(code, files, **options).complete()


def offered(code, files=None, **options):
    """The names at the cursor, in rank order."""
    return names_in(complete(code, files, **options))


def names_in(completion):
    """A whole call is `receiver.name`."""
    suggestions = completion.suggestions if completion else []
    return [f"{found.receiver}.{found.name}" if found.receiver else found.name for found in suggestions]
