"""What a script or a library asks for, and how scripts write it."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Literal, NamedTuple

from nextcall_analysis.project.drafts import archives_in, locate
from nextcall_analysis.project.gradle.values import UNKNOWN, Call, Value, items, text, texts
from nextcall_analysis.project.walking import list_folders

Name = tuple[str, str]  # Group and name.


class Request(NamedTuple):
    group: str  # Empty for a project of this build, whose name is then its path.
    name: str
    version: str = ""  # `!!` at the end marks a strict one.
    classifier: str = ""
    exclusions: frozenset[Name] = frozenset()
    kind: Literal["library", "platform", "enforcedPlatform", "constraint"] = "library"

    @property
    def key(self) -> Name:
        return self.group, self.name


def requests_of(value: Value, folder: Path) -> Iterator[Request | Path | None]:
    """None stands for what cannot be understood, and might be a project."""
    for item in items([value.get("") if isinstance(value, dict) and "" in value else value]):
        match item:
            case Call("platform" | "enforcedPlatform" as kind):
                for request in _plain(item.first):
                    yield request and request._replace(kind="platform" if kind == "platform" else "enforcedPlatform")
            case Call("files"):
                yield from (locate(folder, written) for written in texts(item.positional))
            case Call("fileTree"):
                named = item.first if isinstance(item.first, dict) else item.named
                for written in texts([named.get("dir", item.first)]):
                    for base, names in list_folders([locate(folder, written)], (), warn=lambda _: None).items():
                        yield from archives_in(base, names)
            case Call("gradleApi" | "localGroovy" | "gradleTestKit"):
                pass
            case _:
                yield from _plain(item)


def exclusion(call: Call) -> Name:
    positional = dict(zip(("group", "module"), call.positional, strict=False))
    named = call.first if isinstance(call.first, dict) else positional | call.named
    return text(named.get("group", "*")), text(named.get("module", "*"))


def project_key(path: str) -> str:
    """One spelling for `:app:data-model` and its accessor `projects.app.dataModel`."""
    return re.sub(r"[-_]", "", path.lower()).strip(":")


def _plain(value: Value) -> Iterator[Request | None]:
    match value:
        case Call("project"):
            yield Request("", text(value.named.get("path", value.first)))
        case Call("projects"):
            yield Request("", ":" + ":".join(texts(value.positional)))
        case Call("kotlin"):
            yield _request(["org.jetbrains.kotlin", f"kotlin-{text(value.first)}", *texts(value.positional[1:2])])
        case dict() if "" not in value:
            yield _request([text(value.get(key, "")) for key in ("group", "name", "version", "classifier")])
        case _:
            yield _request(text(value).partition("@")[0].split(":"))


def _request(parts: list[str]) -> Request | None:
    group, name, version, classifier = [part.strip() for part in (*parts, "", "", "")][:4]
    if not group or not name or UNKNOWN in group + name:
        return None
    return Request(group, name, "" if UNKNOWN in version else version, "" if UNKNOWN in classifier else classifier)
