"""Fuzz one reader with atheris (`pip install atheris`). Put real files in CORPUS to start it off.

python benchmarks/fuzz.py TARGET CORPUS -max_total_time=60 -timeout=5 -rss_limit_mb=1000
"""

import sys
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import atheris

with atheris.instrument_imports(include=["nextcall_analysis"]):
    import nextcall_analysis.project.gradle.reader
    import nextcall_analysis.project.maven.reader  # noqa: F401
    from nextcall_analysis.libraries import class_reader, signatures
    from nextcall_analysis.libraries.faults import LibraryError
    from nextcall_analysis.libraries.opening import open_library
    from nextcall_analysis.project.discovery import discover
    from nextcall_analysis.project.sources import source_files


def class_file(_: Path, data: bytes) -> None:
    for read in (class_reader.read_class, class_reader.read_module):
        with suppress(LibraryError):
            read(data)


def signature(_: Path, data: bytes) -> None:
    for read in (signatures.class_signature, signatures.method_signature, signatures.field_signature):
        with suppress(LibraryError):
            read(data.decode(errors="replace"))


def archive(root: Path, data: bytes) -> None:
    for path in (root / "a.jar", root / "a.aar"):
        path.write_bytes(data)
        library = open_library(path, lambda _: None)
        for package, names in library.packages().items():
            for name in names:
                library.find(f"{package}.{name}")


def build(files: dict[str, bytes | None], root: Path, data: bytes) -> None:
    """A file whose content is None gets the input."""
    for name, content in (files | {"src/A.java": b""}).items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(data if content is None else content)
    project = discover([root])
    source_files(project)
    for module in project.modules:
        for path in module.libraries:
            if path.is_relative_to(root):
                open_library(path, lambda _: None).packages()


USES_CATALOG = (
    b"plugins { alias(libs.plugins.a) }\ndependencies { api libs.a; api libs.bundles.a; api libs.versions.a }"
)
LISTS_MODULE = b'<project><module filepath="$PROJECT_DIR$/a.iml"/></project>'
TARGETS: dict[str, Callable[[Path, bytes], None]] = {
    "class": class_file,
    "signature": signature,
    "archive": archive,
    "pom": partial(build, {"pom.xml": None}),
    "gradle": partial(build, {"build.gradle": None, "settings.gradle": None}),
    "catalog": partial(build, {"gradle/libs.versions.toml": None, "build.gradle": USES_CATALOG}),
    "eclipse": partial(build, {".classpath": None}),
    "intellij": partial(build, {"a.iml": None, ".idea/libraries/a.xml": None, ".idea/modules.xml": LISTS_MODULE}),
    "gitignore": partial(build, {".gitignore": None}),
}

if __name__ == "__main__":
    if len(sys.argv) < 2 or sys.argv[1] not in TARGETS:
        sys.exit(f"{__doc__}\nTARGET is one of: {', '.join(TARGETS)}")
    with TemporaryDirectory() as folder:
        target = partial(TARGETS[sys.argv.pop(1)], Path(folder))
        atheris.Setup(sys.argv, lambda data: target(data))
        atheris.Fuzz()
