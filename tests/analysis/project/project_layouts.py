"""Write workspaces and repositories for the tests to discover."""

import json
import zipfile
from pathlib import Path

from nextcall_analysis.project.discovery import discover


def write(root, files):
    for name, content in files.items():
        path = root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return root


def tags(**values):
    return "".join(f"<{name}>{value}</{name}>" for name, value in values.items() if value)


def gav(coordinates):
    return tags(**dict(zip(("groupId", "artifactId", "version"), coordinates.split(":"), strict=False)))


def dependency(coordinates, excludes=(), **values):
    exclusions = "".join(tags(exclusion=gav(excluded)) for excluded in excludes)
    return tags(dependency=gav(coordinates) + tags(**values, exclusions=exclusions))


def dependencies(*entries):
    return tags(dependencies="".join(entry if entry[0] == "<" else dependency(entry) for entry in entries))


def management(*entries):
    return tags(dependencyManagement=dependencies(*entries))


def pom(coordinates, *sections, parent=""):
    body = tags(parent=gav(parent)) + gav(coordinates) + "".join(sections)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n<project xmlns="http://maven.apache.org/POM/4.0.0">\n{body}\n</project>\n'


def publish(coordinates, *sections, parent="", files=(".jar",), into=None):
    """Put an artifact in a Maven repository."""
    group, name, version = coordinates.split(":")
    folder = (into or Path.home() / ".m2/repository").joinpath(*group.split("."), name, version)
    write(folder, {f"{name}-{version}.pom": pom(coordinates, *sections, parent=parent)})
    for suffix in files:
        zipfile.ZipFile(folder / f"{name}-{version}{suffix}", "w").close()


def cache(coordinates, *sections, variants=None, files=(".jar",)):
    """Put an artifact in Gradle's cache."""
    _, name, version = parts = coordinates.split(":")
    contents = {".pom": pom(coordinates, *sections)} | dict.fromkeys(files, "")
    if variants:
        contents[".module"] = json.dumps({"formatVersion": "1.1", "variants": variants})
    folder = Path.home().joinpath(".gradle/caches/modules-2/files-2.1", *parts)
    write(folder, {f"{n}f/{name}-{version}{suffix}": text for n, (suffix, text) in enumerate(contents.items())})


class Found:
    """A discovered project, asked about by paths from its root."""

    def __init__(self, root, files=None, **settings):
        self.root = write(root, files or {})
        self.project = discover([root], **settings)
        self.problems = "\n".join(self.project.problems)

    def module(self, folder=""):
        return self.project.module_of(self.root / folder / "src/Any.java")

    def jars(self, folder=""):
        return [library.name.removesuffix(".jar") for library in self.module(folder).libraries]

    def sees(self, folder=""):
        return {Path(name).name for name in self.module(folder).depends_on}
