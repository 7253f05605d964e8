"""Finds and opens the JDK whose API is offered."""

import os
import re
import shutil
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

from nextcall_analysis.libraries.attached_sources import AttachedSources
from nextcall_analysis.libraries.combined import CombinedLibrary
from nextcall_analysis.libraries.faults import READ_ERRORS, Faults, reason
from nextcall_analysis.libraries.jdk_api import read_api
from nextcall_analysis.libraries.jdk_table import SHIPPED_TABLE, JdkTable
from nextcall_analysis.libraries.library import Library
from nextcall_analysis.libraries.parameter_names import NamedLibrary

_MACOS_JDKS = "Library/Java/JavaVirtualMachines/*"


def find_java_home(setting: Path | None) -> Path | None:
    """The setting, then JAVA_HOME, then the JDK on PATH. Nothing is run.

    A wrong setting is returned all the same, so that opening it tells the user.
    """
    if setting is not None:
        return _home_at(setting) or setting
    candidates = [Path(home)] if (home := os.environ.get("JAVA_HOME")) else []
    programs = filter(None, map(shutil.which, ("javac", "java")))  # `java` may be a mere JRE's.
    candidates += [Path(os.path.realpath(program)).parent.parent for program in programs]
    if sys.platform == "darwin":  # Its /usr/bin/java is a stub that runs the newest of these.
        installed = [jdk for base in (Path("/"), Path.home()) for jdk in base.glob(_MACOS_JDKS)]
        candidates += sorted(installed, key=lambda jdk: [*map(int, re.findall("[0-9]+", jdk.name))], reverse=True)
    return next(filter(None, map(_home_at, candidates)), None)


def open_jdk(java_home: Path | None, release: int | None, warn: Callable[[str], None]) -> Library:
    """The API of `release`, where that JDK has a record of it, or else its own. None opens the shipped table."""
    table = JdkTable(SHIPPED_TABLE, Faults(SHIPPED_TABLE, warn))
    return table if java_home is None else CombinedLibrary(partial(_parts, java_home, release, table, warn))


def jdk_sources(java_home: Path, warn: Callable[[str], None]) -> AttachedSources | None:
    paths = filter(os.path.isfile, (java_home / "lib/src.zip", java_home / "src.zip"))
    return next((AttachedSources(path, Faults(path, warn)) for path in paths), None)


def _parts(java_home: Path, release: int | None, table: Library, warn: Callable[[str], None]) -> list[Library]:
    api: Library
    try:
        api = NamedLibrary(read_api(java_home, release, Faults(java_home, warn)), table.find)
    except READ_ERRORS as error:
        warn(f"Cannot read the JDK at {java_home}: {reason(error)}. Using the Java API that ships with Nextcall.")
        api = table
    sources = jdk_sources(java_home, warn)
    return [api] if sources is None else [api, sources]


def _home_at(folder: Path) -> Path | None:
    """None for the folder above a version manager's shim, or above the stub that macOS has in /usr/bin."""
    homes = (folder, folder / "Contents/Home", folder / "libexec/openjdk.jdk/Contents/Home")  # The last is Homebrew's.
    marks = ("lib/ct.sym", "lib/jrt-fs.jar", "jre/lib/rt.jar", "lib/rt.jar", "release")
    return next((home for home in homes if any(os.path.isfile(home / mark) for mark in marks)), None)
