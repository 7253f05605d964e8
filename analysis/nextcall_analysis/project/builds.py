"""Find and read the Maven and Gradle builds among a workspace's folders."""

from collections.abc import Sequence
from pathlib import Path

from nextcall_analysis.project.drafts import BuildDraft, Warn, contained
from nextcall_analysis.project.files import read_properties
from nextcall_analysis.project.gradle.files import BUILD_FILES, SETTINGS_FILES, build_root
from nextcall_analysis.project.walking import holds_home

MAX_BUILDS = 200
MAX_BUILDS_AT_HOME = 10

_GRADLE_FILES = frozenset(BUILD_FILES + SETTINGS_FILES)
_BUILD_FILES = _GRADLE_FILES | {"pom.xml"}


def read_builds(
    listing: dict[Path, list[str]], roots: Sequence[Path], java_home: Path | None, warn: Warn
) -> list[BuildDraft]:
    """The listing has shallow folders first. Where a folder has both builds, Maven's is the one we read exactly."""
    found = {folder: names for folder, names in listing.items() if not _BUILD_FILES.isdisjoint(names)}
    if not found:
        return []
    # Each reader is imported only for a workspace that needs it.
    from nextcall_analysis.project.maven.effective import Poms
    from nextcall_analysis.project.maven.reader import read_maven
    from nextcall_analysis.project.maven.settings import read_settings

    # A build within another's sources is a template, or test data.
    folders = [
        folder
        for folder in found
        if not any(base.name == "src" and base.parent in found for base in (folder, *folder.parents))
    ]
    gradle_roots = {folder: build_root(folder) for folder in folders if not _GRADLE_FILES.isdisjoint(found[folder])}
    maven_jdk = jdk_version(java_home, warn) or "21"  # It turns Maven profiles on.
    shared: list[Poms] = []  # Builds with the same settings share their POMs, which are most of the work.
    builds: list[BuildDraft] = []
    claimed: set[Path] = set()
    limit = MAX_BUILDS_AT_HOME if holds_home(roots) else MAX_BUILDS
    for folder in folders:
        if folder in claimed:
            continue
        if len(builds) == limit:
            warn(f"Only the first {limit} builds are read; {folder} and those after it are taken as plain folders")
            break
        with contained(folder, warn):
            settings = read_settings(folder, warn)
            is_maven = "pom.xml" in found[folder]
            jdk = maven_jdk if is_maven else None
            if (poms := next((poms for poms in shared if (poms.settings, poms.jdk) == (settings, jdk)), None)) is None:
                shared.append(poms := Poms(settings, jdk, warn))
            if is_maven:
                build = read_maven(folder, poms, look_above=folder in roots)
            else:
                from nextcall_analysis.project.gradle.reader import read_gradle

                root = gradle_roots[folder]
                build = read_gradle(root, [member for member, its in gradle_roots.items() if its == root], poms)
            build.modules = [draft for draft in build.modules if draft.folder not in claimed]
            claimed.update(draft.folder for draft in build.modules)
            builds.append(build)
    return builds


def jdk_version(java_home: Path | None, warn: Warn) -> str | None:
    release = read_properties(java_home / "release", warn) if java_home else {}
    return release.get("JAVA_VERSION", "").strip('"') or None
