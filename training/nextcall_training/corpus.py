"""Downloads the pinned packages in `corpus.toml`, which the shipped model is trained on."""

import os
import re
import shutil
import subprocess
import tarfile
import tempfile
import zipfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from xml.sax.saxutils import escape

import msgspec
from pathspec import GitIgnoreSpec

CORPUS_LIST = Path(__file__).with_name("corpus.toml")
_BUILD_CLASSPATH = "org.apache.maven.plugins:maven-dependency-plugin:3.6.1:build-classpath"
# A dependency's POM may name repositories of its own. The corpus comes from Maven Central alone.
_CENTRAL_ONLY = """<settings><mirrors><mirror>
<id>central-only</id><mirrorOf>*,!central</mirrorOf><url>file:///</url><blocked>true</blocked>
</mirror></mirrors></settings>"""
_FIRST_ERROR = re.compile(r"(?:^E:|\[ERROR\]) (.+)", re.MULTILINE)  # As apt and Maven print it.


class CorpusError(Exception):
    """A package could not be fetched. The message is one line for the user."""


@dataclass(frozen=True)
class CorpusProject:
    name: str
    version: str
    licence: str
    validation: bool
    weight: float
    root: Path
    libraries: tuple[Path, ...]


class Entry(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """One project in the list. The head of `corpus.toml` explains the fields."""

    name: str
    version: str
    licence: str
    debian: str | None = None
    maven: tuple[str, ...] = ()
    transitive: bool = True
    files: tuple[str, ...] = ("*",)
    libraries: tuple[str, ...] = ()
    validation: bool = False
    weight: float = 1.0


class _CorpusList(msgspec.Struct, forbid_unknown_fields=True):
    library_sets: dict[str, tuple[str, ...]]
    project: list[Entry]


class _Marker(msgspec.Struct):
    """Written last, so that an entry which was interrupted or has changed is fetched again."""

    entry: Entry
    libraries: list[str]  # Relative to the corpus folder, which may then be moved.


def read_entries(path: Path = CORPUS_LIST) -> list[Entry]:
    """The list's entries, with each named set of libraries replaced by its coordinates."""
    listed = msgspec.toml.decode(path.read_bytes(), type=_CorpusList)
    return [
        msgspec.structs.replace(
            entry,
            libraries=tuple(library for name in entry.libraries for library in listed.library_sets.get(name, (name,))),
        )
        for entry in listed.project
    ]


def fetch_corpus(folder: Path) -> list[CorpusProject]:
    """Downloads what `folder` still lacks. Needs `mvn`, and `apt-get` on Debian 12; raises CorpusError."""
    return [fetch_project(entry, folder) for entry in read_entries()]


def fetch_project(entry: Entry, folder: Path) -> CorpusProject:
    folder = folder.resolve()
    root = folder / "projects" / entry.name
    marker_file = folder / "projects" / f"{entry.name}.json"
    marker = _read_marker(marker_file)
    if marker is None or msgspec.structs.replace(marker.entry, weight=entry.weight) != entry or not root.is_dir():
        marker_file.unlink(missing_ok=True)
        try:
            libraries = _download(entry, folder, root)
        except (CorpusError, OSError, EOFError, tarfile.TarError, zipfile.BadZipFile) as error:
            raise CorpusError(f"Cannot fetch {entry.name} {entry.version}: {error}") from error
        marker = _Marker(entry, [library.relative_to(folder).as_posix() for library in libraries])
        marker_file.write_bytes(msgspec.json.encode(marker))
    jars = tuple(folder / library for library in marker.libraries)
    return CorpusProject(entry.name, entry.version, entry.licence, entry.validation, entry.weight, root, jars)


def unpack(archives: Sequence[Path], files: Sequence[str], root: Path) -> None:
    """Makes `root` hold just the archives' Java files that match the gitignore-style patterns in `files`."""
    chosen = GitIgnoreSpec.from_lines(files)
    if root.exists():
        shutil.rmtree(root)
    for archive in archives:
        for path, content in _java_files(archive):
            if not chosen.match_file(path):
                continue
            target = root / path
            if not target.resolve().is_relative_to(root.resolve()):
                raise CorpusError(f"{archive.name} has a file outside its own folder: {path}")
            target.parent.mkdir(parents=True, exist_ok=True)
            target.write_bytes(content)
    if not root.exists():
        raise CorpusError("no Java file matches its patterns")


def _java_files(archive: Path) -> Iterator[tuple[PurePosixPath, bytes]]:
    if archive.suffix == ".jar":
        with zipfile.ZipFile(archive) as jar:
            for name in jar.namelist():
                if name.endswith(".java"):
                    yield PurePosixPath(name), jar.read(name)
        return
    with tarfile.open(archive) as tar:
        for member in tar:
            if member.isfile() and member.name.endswith(".java") and (file := tar.extractfile(member)):
                yield PurePosixPath(member.name), file.read()


def _read_marker(path: Path) -> _Marker | None:
    try:
        return msgspec.json.decode(path.read_bytes(), type=_Marker)
    except (FileNotFoundError, msgspec.DecodeError):
        return None


def _download(entry: Entry, folder: Path, root: Path) -> list[Path]:
    """Fills `root` with the entry's sources and returns its libraries."""
    jars = _maven_jars(entry, folder / "maven")
    archives = [jar for jar in jars if jar.name.endswith("-sources.jar")]
    if entry.debian:
        archives += _debian_tarballs(entry.debian, entry.version, folder / "debian")
    unpack(archives, entry.files, root)
    return [jar for jar in jars if jar not in archives and jar.suffix in (".jar", ".aar")]


def _maven_jars(entry: Entry, repository: Path) -> list[Path]:
    """The entry's sources jars and libraries, with their dependencies, resolved as one Maven project."""
    dependencies = [_dependency(*library.split(":")) for library in entry.libraries]
    for coordinates in entry.maven:
        group, artifact, classifier = coordinates.split(":")
        dependencies.append(_dependency(group, artifact, entry.version, classifier, transitive=entry.transitive))
    if not dependencies:
        return []
    with tempfile.TemporaryDirectory() as temporary:
        project = Path(temporary)
        (project / "settings.xml").write_text(_CENTRAL_ONLY)
        (project / "pom.xml").write_text(
            "<project><modelVersion>4.0.0</modelVersion>"
            "<groupId>nextcall</groupId><artifactId>corpus</artifactId><version>1</version>"
            f"<dependencies>{''.join(dependencies)}</dependencies></project>"
        )
        # Without --update-snapshots, Maven remembers a failed download for a day.
        options = ["--batch-mode", "--strict-checksums", "--update-snapshots", "--global-settings=settings.xml"]
        properties = [f"-Dmaven.repo.local={repository}", "-Dmdep.outputFile=classpath", "-DoutputEncoding=UTF-8"]
        _run(["mvn", *options, *properties, _BUILD_CLASSPATH], project)
        return [Path(jar) for jar in (project / "classpath").read_text("utf-8").split(os.pathsep)]


def _dependency(group: str, artifact: str, version: str, classifier: str = "", *, transitive: bool = True) -> str:
    fields = {"groupId": group, "artifactId": artifact, "version": version, "classifier": classifier}
    body = "".join(f"<{tag}>{escape(value)}</{tag}>" for tag, value in fields.items())
    if not transitive:
        body += "<exclusions><exclusion><groupId>*</groupId><artifactId>*</artifactId></exclusion></exclusions>"
    return f"<dependency>{body}</dependency>"


def _debian_tarballs(package: str, version: str, state: Path) -> list[Path]:
    """The package's upstream tarballs. apt works in `state`, so it needs no root and leaves the system alone."""
    downloads = state / "downloads" / f"{package}_{version}"
    for needed in (downloads, state / "lists" / "partial", state / "sources.list.d"):
        needed.mkdir(parents=True, exist_ok=True)
    line = "deb-src $(REPO_URI) $(RELEASE) $(COMPONENT)"
    sources = _run(["apt-get", "indextargets", "--format", line, "Origin: Debian", "Identifier: Packages"], state)
    if not sources.strip():
        raise CorpusError("apt knows no Debian archive; run `apt-get update` on Debian 12 first")
    (state / "sources.list").write_text("\n".join(sorted(set(sources.splitlines()))))
    apt = [
        "apt-get",
        f"-oDir::Etc::SourceList={state / 'sources.list'}",
        f"-oDir::Etc::SourceParts={state / 'sources.list.d'}",
        f"-oDir::State::Lists={state / 'lists'}",
        f"-oDir::Cache={state}",
        # The system's hooks would otherwise act on the system's own caches after an update.
        f"--config-file={state / 'apt.conf'}",
    ]
    (state / "apt.conf").write_text("#clear APT::Update;\n")
    _run([*apt, "update"], state)
    _run([*apt, "source", "--download-only", "--only-source", f"{package}={version}"], downloads)
    return sorted(file for file in downloads.glob("*.orig*.tar.*") if file.suffix != ".asc")


def _run(command: Sequence[str], folder: Path) -> str:
    if shutil.which(command[0]) is None:
        raise CorpusError(f"`{command[0]}` is not installed")
    result = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace", check=False)
    if result.returncode != 0:
        error = _FIRST_ERROR.search(result.stdout + result.stderr)
        raise CorpusError(error[1] if error else f"`{command[0]}` exited with status {result.returncode}")
    return result.stdout
