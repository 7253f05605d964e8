"""Put drafts together as modules: who sees whom, and the libraries that no build file lists."""

import os
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path

from nextcall_analysis.project.drafts import Draft, Warn, archives_in
from nextcall_analysis.project.model import Module
from nextcall_analysis.project.walking import list_folders

_LIBRARY_FOLDERS = ("lib", "libs")
# Classes that have no Java source. Their folders have moved between releases of the Android plugin.
_GRADLE_OUTPUTS = (
    *(f"classes/{language}/*" for language in ("kotlin", "groovy", "scala")),
    "classes/kotlin/jvm/main",
    "tmp/kotlin-classes/*",
    "intermediates/built_in_kotlinc/*/*/classes",
    "intermediates/compile_*r_class_jar/**/R.jar",
)


def add_library_folders(drafts: dict[Path, Draft], listing: dict[Path, list[str]], warn: Warn) -> None:
    """Give each module the archives in its `lib` and `libs` folders, ignored by git or not."""
    unlisted = [
        path
        for folder in drafts
        for name in _LIBRARY_FOLDERS
        if (path := folder / name) not in listing and os.path.isdir(path)
    ]
    ignored = list_folders(unlisted, (), warn)
    for folder, names in (listing | ignored).items():
        if archives := archives_in(folder, names):
            owner = _owner(folder, drafts)
            if owner and any(part.lower() in _LIBRARY_FOLDERS for part in folder.relative_to(owner).parts):
                drafts[owner].libraries += archives


def link_by_artifact(drafts: dict[Path, Draft]) -> None:
    """A dependency that is in no cache may be a module of another build in the workspace."""
    folders = {draft.artifact: draft.folder for draft in drafts.values() if draft.artifact}
    for draft in drafts.values():
        for coordinates in list(draft.missing):
            group, name = [*coordinates.split(":"), ""][:2]
            folder = folders.get(f"{group}:{name}") or folders.get(f":{name}")
            if folder and folder != draft.folder:
                draft.missing.remove(coordinates)
                draft.depends_on += [folder, *drafts[folder].depends_on]
                draft.libraries += drafts[folder].libraries


def export_dependencies(drafts: Sequence[Draft]) -> None:
    """Let each of an IDE's modules see what the modules that it depends on see."""
    by_folder = {draft.folder: draft for draft in drafts}
    for draft in drafts:
        for folder in draft.depends_on:  # The list grows as it is read.
            draft.depends_on += [used for used in by_folder[folder].depends_on if used not in draft.depends_on]
            draft.libraries = list(dict.fromkeys(draft.libraries + by_folder[folder].libraries))


def assemble(drafts: dict[Path, Draft], roots: Sequence[Path], classpath: Sequence[Path]) -> list[Module]:
    """The modules within the roots. One outside them is not indexed, so it serves as a library of sources."""
    inside = {
        folder
        for folder in drafts
        if any(folder.is_relative_to(root) or folder == _owner(root, drafts) for root in roots)
    }
    outputs = {folder: _compiled_outputs(folder) for folder in drafts}
    # A folder has one owner, so the other modules that compile it see that one.
    owners = {folder: draft.folder for draft in drafts.values() for folder in draft.source_folders}
    owners |= {folder: folder for folder in drafts}
    names = {folder: str(folder) for folder in drafts}
    lent = {folder: outputs[folder] + ([] if folder in inside else _source_roots(drafts[folder])) for folder in drafts}

    def view(folders: Iterable[Path]) -> tuple[dict[str, None], dict[Path, None]]:
        """The names of the modules among these, and what they add to the libraries of one that sees them."""
        known = [folder for folder in folders if folder in drafts]
        return (
            dict.fromkeys(names[folder] for folder in known if folder in inside),
            dict.fromkeys(library for folder in known for library in lent[folder]),
        )

    @cache  # In a large build, every module may ask the same.
    def view_of_all(base: Path | None) -> tuple[dict[str, None], dict[Path, None]]:
        siblings = [folder for folder in drafts if base and folder.is_relative_to(base)]
        seen, libraries = view(siblings)
        return seen, libraries | dict.fromkeys(path for folder in siblings for path in drafts[folder].libraries)

    modules = []
    for folder, draft in drafts.items():
        if folder not in inside:
            continue
        own = dict.fromkeys([*classpath, *filter(None, [draft.android_platform]), *outputs[folder], *draft.libraries])
        named, named_libraries = view([*(owners[source] for source in draft.source_folders), *draft.depends_on])
        siblings, sibling_libraries = view_of_all(draft.sees_all_in)
        seen = named | siblings
        seen.pop(names[folder], None)
        modules.append(
            Module(
                name=names[folder],
                folders=(folder, *(path for path in draft.source_folders if path != folder == owners[path])),
                libraries=tuple(own | named_libraries | sibling_libraries),
                depends_on=tuple(seen),
                release=draft.release,
            )
        )
    return modules


def _owner(folder: Path, drafts: dict[Path, Draft]) -> Path | None:
    return next((base for base in (folder, *folder.parents) if base in drafts), None)


def _source_roots(draft: Draft) -> list[Path]:
    return [path for path in (draft.folder / "src/main/java", *draft.source_folders) if os.path.isdir(path)]


def _compiled_outputs(folder: Path) -> list[Path]:
    found = []
    if os.path.isdir(folder / "build"):
        found += [path for pattern in _GRADLE_OUTPUTS for path in sorted((folder / "build").glob(pattern))]
    # Maven compiles every language into one folder.
    for sources, classes in (("src/main", "target/classes"), ("src/test", "target/test-classes")):
        names = (name for _, _, names in os.walk(folder / sources) for name in names)
        if os.path.isdir(folder / classes) and any(name.endswith((".kt", ".groovy", ".scala")) for name in names):
            found.append(folder / classes)
    return found
