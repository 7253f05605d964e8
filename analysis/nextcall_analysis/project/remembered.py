"""Keep the classpath that a build tool gave, for as long as the build files stay the same."""

import os
from contextlib import suppress
from pathlib import Path

import msgspec
import platformdirs
import xxhash

from nextcall_analysis.project.drafts import BuildDraft, Warn


class ModuleClasspath(msgspec.Struct):
    folder: str
    libraries: list[str]
    depends_on: list[str]
    missing: list[str] = []


class _Record(msgspec.Struct):
    fingerprint: str
    modules: list[ModuleClasspath]


def remember(build: BuildDraft, modules: list[ModuleClasspath]) -> None:
    file = _file(build.folder)
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(msgspec.json.encode(_Record(_fingerprint(build), modules)))


def forget(folder: Path) -> bool:
    """Returns whether there was anything to forget."""
    with suppress(FileNotFoundError):
        _file(folder).unlink()
        return True
    return False


def recall(build: BuildDraft, warn: Warn) -> None:
    """Put the tool's answer in the place of ours, if we have one and it still holds."""
    try:
        record = msgspec.json.decode(_file(build.folder).read_bytes(), type=_Record)
    except (OSError, msgspec.DecodeError):
        return
    archives = {path for module in record.modules for path in module.libraries if path.endswith((".jar", ".aar"))}
    if record.fingerprint != _fingerprint(build) or not all(map(os.path.exists, archives)):
        warn(f"The classpath remembered for {build.folder} is out of date: run `nextcall classpath` there again")
        return
    build.exact = True
    # The tool may spell a folder without the symbolic links that the editor opened it by.
    drafts = {os.path.realpath(draft.folder): draft for draft in build.modules}
    for module in record.modules:
        if draft := drafts.get(os.path.realpath(module.folder)):
            draft.libraries = [Path(path) for path in module.libraries if os.path.exists(path)]
            used = (drafts.get(os.path.realpath(folder)) for folder in module.depends_on)
            draft.depends_on = [other.folder for other in used if other]
            draft.missing = module.missing
            if module.libraries or module.depends_on:
                draft.sees_all_in = None


def _file(folder: Path) -> Path:
    name = xxhash.xxh3_128_hexdigest(os.fsencode(os.path.realpath(folder)))
    return platformdirs.user_cache_path("nextcall", appauthor=False) / "classpaths" / f"{name}.json"


def _fingerprint(build: BuildDraft) -> str:
    digest = xxhash.xxh3_128()
    for file in sorted(set(filter(os.path.isfile, map(os.path.realpath, build.files)))):
        with suppress(OSError):
            digest.update(os.fsencode(file) + Path(file).read_bytes())
    return digest.hexdigest()
