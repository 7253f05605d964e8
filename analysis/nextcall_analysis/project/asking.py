"""Ask Maven or Gradle for the exact classpath. This runs the build, so only the user's own command calls it."""

import os
import shutil
import subprocess
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import msgspec

from nextcall_analysis.project.drafts import BuildDraft
from nextcall_analysis.project.remembered import ModuleClasspath
from nextcall_analysis.text import read_source

# Maven resolves a sibling module without installing it only after the compile phases, even if they are skipped.
_MAVEN_ARGUMENTS = ("--batch-mode", "-Dmaven.main.skip=true", "-Dmaven.test.skip=true", "test-compile")
_GRADLE_ARGUMENTS = ("--no-daemon", "-Dorg.gradle.configuration-cache=false")
_INIT_SCRIPT = Path(__file__).parent / "gradle" / "classpath.init.gradle"
_LAUNCHERS = {"maven": ("mvnw", "mvn"), "gradle": ("gradlew", "gradle")}


class BuildFailed(Exception):
    """The message is for the user."""


def launcher(tool: str, folder: Path) -> str:
    """The build's own wrapper, or else the tool's usual name."""
    wrapper, program = _LAUNCHERS[tool]
    for suffix in (".cmd", ".bat") if os.name == "nt" else ("",):
        if os.access(folder / f"{wrapper}{suffix}", os.X_OK):
            return os.path.join(os.curdir, f"{wrapper}{suffix}")
    return program


def ask(build: BuildDraft, command: Sequence[str] = ()) -> list[ModuleClasspath]:
    """`command` is the program with any options of its own. The tool's output goes to the terminal."""
    if not command:
        name = launcher(build.tool, build.folder)
        command = [str(build.folder / name) if name.startswith(os.curdir) else name]
    with TemporaryDirectory(prefix="nextcall-") as temporary:
        answers = Path(temporary)
        if build.tool == "gradle":
            arguments = [*_GRADLE_ARGUMENTS, "--init-script", str(_INIT_SCRIPT), "nextcallClasspath"]
            _run([*command, *arguments], build.folder, answers)
            modules = [msgspec.json.decode(file.read_bytes(), type=ModuleClasspath) for file in answers.iterdir()]
        else:
            output = answers / "${project.groupId}" / "${project.artifactId}"
            arguments = [*_MAVEN_ARGUMENTS, "dependency:build-classpath", f"-Dmdep.outputFile={output}"]
            _run([*command, *arguments], build.folder, answers)
            modules = _maven_answers(build, answers)
    if not modules:
        raise BuildFailed(f"{command[0]} gave no classpath for {build.folder}")
    return modules


def _run(command: list[str], folder: Path, answers: Path) -> None:
    if (program := shutil.which(command[0])) is None:
        raise BuildFailed(f"Cannot find the program {command[0]}")
    environment = os.environ | {"NEXTCALL_ANSWERS": str(answers)}
    try:
        status = subprocess.call([os.path.abspath(program), *command[1:]], cwd=folder, env=environment)
    except OSError as error:
        raise BuildFailed(f"Cannot run {program}: {error.strerror}") from error
    if status:
        raise BuildFailed(f"{command[0]} failed in {folder} with status {status}")


def _maven_answers(build: BuildDraft, answers: Path) -> list[ModuleClasspath]:
    outputs = {draft.folder.resolve() / "target": str(draft.folder) for draft in build.modules}
    modules = []
    for draft in build.modules:
        if (file := answers.joinpath(*draft.artifact.split(":"))).is_file():
            entries = [Path(entry) for entry in read_source(file).decode().strip().split(os.pathsep) if entry]
            libraries = [str(entry) for entry in entries if entry.parent not in outputs and entry.suffix != ".pom"]
            depends_on = [outputs[entry.parent] for entry in entries if entry.parent in outputs]
            modules.append(ModuleClasspath(str(draft.folder), libraries, depends_on))
    return modules
