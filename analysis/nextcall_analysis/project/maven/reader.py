"""Turn a Maven build into drafts of its modules."""

import os
from pathlib import Path

from nextcall_analysis.project.drafts import BuildDraft, Draft, java_release, locate
from nextcall_analysis.project.maven.effective import EffectivePom, Poms, pom_file
from nextcall_analysis.project.maven.pom import Pom
from nextcall_analysis.project.maven.resolution import Chosen, resolve
from nextcall_analysis.project.maven.settings import config_folder

_NOT_ON_CLASSPATH = ("pom", "war", "ear", "rar", "zip", "tar.gz", "xml", "json", "so", "dll", "dylib", "exe")


def read_maven(folder: Path, poms: Poms, look_above: bool) -> BuildDraft:
    reactor = _reactor(folder, poms)
    # A module may be opened by itself, while its siblings lie beside the workspace.
    for above in list(folder.parents) if look_above else []:
        if os.path.isfile(above / "pom.xml") and (folder / "pom.xml") in (wider := _reactor(above, poms)):
            folder, reactor = above, wider
    modules = [poms.effective(pom) for pom in reactor.values()]
    files = [pom.path for module in modules for pom in module.lineage if pom.path in poms.local]
    files.append(config_folder(folder) / "maven.config")
    return BuildDraft("maven", folder, [_draft(module, poms) for module in modules], files)


def _reactor(folder: Path, poms: Poms) -> dict[Path, Pom]:
    found: dict[Path, Pom] = {}
    real_paths = set()
    paths = [folder / "pom.xml"]
    for path in paths:  # The list grows as it is read.
        if (real := os.path.realpath(path)) not in real_paths:
            real_paths.add(real)
            pom = found[path] = poms.read_local(path)
            for name in pom.modules:
                if os.path.isfile(module := pom_file(locate(path.parent, name))):
                    paths.append(module)
                else:
                    poms.warn(f"{path} lists the module {name}, which has no POM")
    return found


def _draft(module: EffectivePom, poms: Poms) -> Draft:
    folder = module.pom.path.parent
    draft = Draft(folder, module.expand("${project.groupId}:${project.artifactId}"), release=_release(module))
    if "artifactId" not in module.pom.fields:
        poms.warn(f"{module.pom.path} has no artifactId")
    if module.packaging == "pom":
        draft.sees_all_in = folder  # Any sources here belong to no module.
    else:
        written = [module.expand(source) for pom in module.lineage for source in pom.source_folders]
        draft.source_folders = [locate(folder, source) for source in written if "${" not in source]
    if (eldest := module.lineage[-1]).parent and not poms.find(*eldest.parent_coordinates):
        draft.missing.append(":".join(eldest.parent_coordinates))
    draft.missing += [f"{bom.group}:{bom.name}:{bom.version}" for bom, pom in module.imports.items() if pom is None]
    for chosen in resolve(module, poms):
        _add(draft, chosen, poms)
    return draft


def _add(draft: Draft, chosen: Chosen, poms: Poms) -> None:
    dependency = chosen.dependency
    group, name, _, classifier = dependency.key
    if dependency.system_path:
        if "${" not in dependency.system_path:  # What is left is in the JDK: ${java.home}/../lib/tools.jar.
            draft.libraries.append(locate(draft.folder, dependency.system_path))
    elif chosen.pom and chosen.pom.is_local:
        draft.depends_on.append(chosen.pom.pom.path.parent)
    elif dependency.type not in _NOT_ON_CLASSPATH:
        draft.add_artifact(poms.repository, group, name, dependency.version, classifier)
    elif dependency.type == "pom" and chosen.pom is None:
        draft.missing.append(f"{group}:{name}:{dependency.version}")


def _release(module: EffectivePom) -> int | None:
    """The highest that any of its sources are compiled for, since tests and multi-release jars may use more."""
    properties = [f"${{maven.compiler.{name}}}" for name in ("release", "testRelease")]
    for written in (
        [*properties, *(value for pom in module.lineage for value in pom.releases)],
        ["${maven.compiler.source}"],
    ):
        if releases := [java_release(value) or 0 for value in map(module.expand, written) if value[:1].isdigit()]:
            return max(releases)
    return None
