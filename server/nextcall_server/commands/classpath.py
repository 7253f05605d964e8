"""`nextcall classpath`."""

import os
import shlex
from pathlib import Path
from typing import Annotated

import typer

from nextcall_server.commands.failure import fail
from nextcall_server.commands.options import checked_folder


def classpath(
    folder: Annotated[Path, typer.Argument(metavar="[DIR]", help="The workspace.")] = Path(),
    forget: Annotated[bool, typer.Option("--forget", help="Go back to reading the build files.")] = False,
    using: Annotated[
        str, typer.Option(metavar="COMMAND", help="Run this in place of the build's wrapper, such as 'mvn --offline'.")
    ] = "",
) -> None:
    """Ask Maven or Gradle for the exact classpath, and remember it. This runs the project's build scripts."""
    from nextcall_analysis.libraries.jdk import find_java_home
    from nextcall_analysis.project import remembered
    from nextcall_analysis.project.asking import BuildFailed, ask
    from nextcall_analysis.project.builds import read_builds
    from nextcall_analysis.project.walking import list_folders
    from nextcall_server.settings import load_settings

    root = checked_folder(folder)
    try:
        command = [part.strip('"') for part in shlex.split(using, posix=os.name != "nt")]
    except ValueError as error:
        fail(f"cannot read --using: {error}")
    settings = load_settings([root], {}, _ignore)
    listing = list_folders([root], settings.exclude, _ignore)
    builds = read_builds(listing, [root], find_java_home(settings.java_home), _ignore)
    # A build within another is its build logic, a sample or test data: that one runs only when it is named.
    builds = [build for build in builds if not any(other.folder in build.folder.parents for other in builds)]
    if not builds:
        fail(f"there is no Maven or Gradle build in {root}")

    failures = []
    for build in builds:
        try:
            if forget:
                print(
                    f"{'Forgot the' if remembered.forget(build.folder) else 'There is no'} classpath of {build.folder}"
                )
                continue
            modules = ask(build, command)
            remembered.remember(build, modules)
        except (BuildFailed, OSError) as error:
            failures.append(str(error))
            continue
        libraries = {library for module in modules for library in module.libraries}
        print(f"Remembered the classpath of {build.folder}. Modules: {len(modules)}. Libraries: {len(libraries)}.")
        print("Restart the language server to use it.")
    if failures:
        fail("; ".join(failures))


def _ignore(_: str) -> None:
    """The build tool has the last word on its files, and `nextcall doctor` shows the rest."""
