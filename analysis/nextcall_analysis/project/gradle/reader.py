"""Turn a Gradle build into drafts of its modules."""

import os
import re
from collections.abc import Iterable
from pathlib import Path

from nextcall_analysis.project.android import find_platform
from nextcall_analysis.project.drafts import BuildDraft, Draft
from nextcall_analysis.project.gradle.metadata import Metadata
from nextcall_analysis.project.gradle.plugins import implied_requests, manages_spring_versions, spring_boot_bom
from nextcall_analysis.project.gradle.projects import Configurer, GradleProject
from nextcall_analysis.project.gradle.requests import Name, Request
from nextcall_analysis.project.gradle.resolution import Choice, Resolver
from nextcall_analysis.project.gradle.scripts import Scripts
from nextcall_analysis.project.gradle.settings import read_layout
from nextcall_analysis.project.maven.effective import Poms
from nextcall_analysis.project.repository import Repository

_LOCKED = re.compile(r"^[ \t]*([^#:\s]+):([^:\s]+):([^=\s]+)\s*=.*[cC]ompileClasspath", re.MULTILINE)
_ANDROID_PLUGIN = re.compile(r"android(-library)?|com\.android\.(application|library|test|dynamic-feature)")


def read_gradle(root: Path, script_folders: Iterable[Path], poms: Poms) -> BuildDraft:
    """`script_folders` count as projects even if the settings include them in some way that we cannot follow."""
    scripts = Scripts(poms.warn)
    layout = read_layout(root, scripts)
    for folder in set(script_folders) - set(layout.folders.values()):
        layout.folders.setdefault(":" + ":".join(folder.relative_to(root).parts), folder)
    configurer = Configurer(layout, scripts)
    configurer.configure()
    projects = configurer.projects
    for project in projects.values():
        _complete(project, scripts)

    metadata = Metadata(poms)
    drafts = []
    for project in projects.values():
        draft = Draft(project.folder, f":{project.folder.name}", project.source_folders, list(project.files))
        draft.release = project.release or project.toolchain
        has_sources = project.source_folders or os.path.isdir(project.folder / "src")
        if project.in_doubt or not has_sources:
            draft.sees_all_in = root
        if project.compile_sdk is not None:
            draft.android_platform = find_platform(root, project.compile_sdk, poms.warn)
        for (group, name), choice in Resolver(project, projects, metadata).resolve().items():
            if group:
                _add(draft, (group, name), choice, poms.repository)
            elif name in projects:
                draft.depends_on.append(projects[name].folder)
                draft.libraries += projects[name].files
        if not has_sources or "kotlin-dsl" in project.plugins:
            draft.missing.clear()  # There is no Java here to miss them.
        drafts.append(draft)
    return BuildDraft("gradle", root, drafts, list(scripts.files))


def _complete(project: GradleProject, scripts: Scripts) -> None:
    """Add what its plugins and its lock file imply."""
    implied = list(implied_requests(project.plugins, project.requests, project.scope))
    project.requests += implied
    project.exported += implied
    if manages_spring_versions(project.plugins):
        group, name, version = spring_boot_bom(project.scope).split(":")[:3]
        project.managed.insert(0, Request(group, name, version, kind="platform"))
    if project.compile_sdk is None and any(map(_ANDROID_PLUGIN.fullmatch, project.plugins)):
        project.compile_sdk = ""
    for group, name, version in _LOCKED.findall(scripts.read(project.folder / "gradle.lockfile")):
        project.forced[group, name] = version
        project.requests.append(Request(group, name, version, exclusions=frozenset({("*", "*")})))


def _add(draft: Draft, name: Name, choice: Choice, repository: Repository) -> None:
    file_names = choice.component.file_names
    if choice.requests[0].kind != "library":
        if not choice.component.is_described:
            draft.missing.append(":".join((*name, choice.version)))
        return
    for classifier in dict.fromkeys(request.classifier for request in choice.requests):
        if file_names is not None and not classifier:
            files = [repository.find_named(*name, choice.version, file_name) for file_name in file_names]
            if all(files):
                draft.libraries += filter(None, files)
                continue
        draft.add_artifact(repository, *name, choice.version, classifier)
