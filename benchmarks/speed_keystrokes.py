"""Keystrokes to time: real sites of a project, and two made-up extremes."""

import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

from speed_client import TimedServer

from nextcall_analysis.project.discovery import discover
from nextcall_analysis.sites.site import Role, Site, SiteKind
from nextcall_analysis.sites.walker import walk
from nextcall_analysis.syntax.source_file import read_outline
from nextcall_analysis.text import read_source
from nextcall_analysis.workspace import Workspace

_FILES_SAMPLED = 250
_COMPLETION = "textDocument/completion"


class Keystroke(NamedTuple):
    path: Path
    before: str
    typed: str
    after: str
    answer: str


def keystrokes_in(root: Path, count: int) -> dict[str, list[Keystroke]]:
    """By kind of site. The rest of the call's line is taken out, but for its closing brackets."""
    workspace, random = Workspace(discover([root]), lambda _: None), Random(0)
    paths = sorted(root.rglob("*.java"))
    workspace.load(paths)
    found: dict[str, list[tuple[Path, int, str]]] = defaultdict(list)
    for path in random.sample(paths, min(len(paths), _FILES_SAMPLED)):
        text = read_source(path)
        for member in read_outline(text, path.stem).members if text.isascii() else ():
            for site in walk(workspace.index_for(path), member, text[member.start : member.end]).sites:
                if member.body_start and (kind := _kind_of(site)):
                    found[kind].append((path, member.start + site.offset, site.word.rstrip("(.#")))
                    if kind == "dot" and site.overload and site.overload.parameters:
                        found["signature help"].append((path, member.start + site.offset + len(site.word), ""))
    found["ghost text"] = found["next statement"]
    return {
        kind: [_keystroke(*site, kind) for site in random.sample(sites, min(count, len(sites)))]
        for kind, sites in found.items()
        if sites
    }


def _kind_of(site: Site) -> str | None:
    is_call = site.word.endswith(Role.CALL) and bool(site.owner)
    if site.kind is SiteKind.MEMBER and is_call:
        return "dot on the JDK" if site.type_name.startswith("java.") else "dot"
    if site.kind is SiteKind.STATEMENT and site.context.place == "statement":
        return "next statement" if site.word.endswith(Role.RECEIVER) else "bare name" if is_call else None
    return {SiteKind.NEW: "new", SiteKind.REFERENCE: "method reference"}.get(site.kind)


def _keystroke(path: Path, offset: int, answer: str, kind: str) -> Keystroke:
    text = read_source(path).decode()
    cursor = offset + (kind == "bare name")
    line, _, later = text[offset:].partition("\n")
    unopened = "".join(closer * max(0, line.count(closer) - line.count(opener)) for opener, closer in ("[]", "()"))
    rest = unopened + " {" * line.rstrip().endswith("{")
    return Keystroke(path, text[: cursor - 1], text[cursor - 1], f"{rest}\n{later}", answer)


def in_long_file(root: Path, count: int) -> list[Keystroke]:
    methods = [
        f"  int m{n}(java.util.List<String> names) {{\n    String first = names.get({n});\n"
        "    int size = names.size();\n"
        f"    return size + first.length();\n  }}\n"
        for n in range(2000)
    ]
    keystrokes = []
    for at in Random(0).sample(range(len(methods)), count):
        before = "class Long {\n" + "".join(methods[:at]) + "  void typing(java.util.List<String> names) {\n    names"
        keystrokes.append(Keystroke(root / "Long.java", before, ".", "\n  }\n" + "".join(methods[at:]) + "}\n", "size"))
    return keystrokes


def on_wide_receiver(root: Path, count: int) -> list[Keystroke]:
    wide = "class Wide {\n" + "".join(f"  int getPart{n}(int index) {{ return index; }}\n" for n in range(700)) + "}\n"
    before = wide + "class User {\n  void typing(Wide wide) {\n    int part = wide"
    return [Keystroke(root / "User.java", before, ".", "\n  }\n}\n", "getPart0")] * count


def press(server: TimedServer, keystroke: Keystroke, pause: float, method: str = _COMPLETION) -> tuple[float, bool]:
    """Milliseconds from the edit to the decoded answer, and whether it is a list that holds the right name."""
    with _opened(server, keystroke, pause) as document:
        milliseconds, result = _type(server, document, keystroke.before, keystroke.typed, 2, method)
    items = result.get("items", ()) if isinstance(result, dict) else result or ()
    return milliseconds, any(item.get("label", "").startswith(keystroke.answer) for item in items)


def type_on(server: TimedServer, keystroke: Keystroke, pause: float) -> list[float]:
    """The keystroke and then the answer's letters, asking after each with no pause."""
    letters = keystroke.typed + keystroke.answer[:5]
    with _opened(server, keystroke, pause) as document:
        return [
            _type(server, document, keystroke.before + letters[:done], letter, done + 2, _COMPLETION)[0]
            for done, letter in enumerate(letters)
        ]


@contextmanager
def _opened(server: TimedServer, keystroke: Keystroke, pause: float) -> Iterator[dict[str, str]]:
    document = {"uri": keystroke.path.as_uri()}
    opened = document | {"languageId": "java", "version": 1, "text": keystroke.before + keystroke.after}
    server.notify("textDocument/didOpen", {"textDocument": opened})
    time.sleep(pause)
    yield document
    server.notify("textDocument/didClose", {"textDocument": document})
    server.measure_memory()


def _type(
    server: TimedServer, document: dict[str, str], before: str, typed: str, version: int, method: str
) -> tuple[float, Any]:
    line, column = before.count("\n"), len(before.rpartition("\n")[2])
    at = {"line": line, "character": column}
    change = {"range": {"start": at, "end": at}, "text": typed}
    params = {
        "textDocument": document,
        "position": at | {"character": column + 1},
        "context": {"triggerKind": 1, "isRetrigger": False},
    }
    begun = time.perf_counter()
    server.notify(
        "textDocument/didChange", {"textDocument": document | {"version": version}, "contentChanges": [change]}
    )
    result = server.request(method, params)
    return 1000 * (time.perf_counter() - begun), result
