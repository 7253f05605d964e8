"""Faults that the operating system really raises."""

import json
import os
import shutil
import subprocess
import sys

import pytest

from analysis.project.project_layouts import Found, pom, write
from nextcall_analysis.libraries.opening import open_library
from nextcall_analysis.project.sources import source_files
from unprivileged import AS_A_USER

pytestmark = pytest.mark.skipif(os.name == "nt", reason="needs pipes and POSIX permissions")

SURVEY = """
import json, sys
from pathlib import Path
from nextcall_analysis.libraries.opening import open_library
from nextcall_analysis.project.discovery import discover
from nextcall_analysis.project.sources import source_files

root = Path(sys.argv[1])
project = discover([root], [root / "vault/in.jar", root / "vault", root / "lib/locked.jar"])
problems = list(project.problems)
for library in project.module_of(root / "A.java").libraries:
    open_library(library, problems.append).packages()
sources = [file.name for file in source_files(project)]
print(json.dumps([sources, [build.folder.name for build in project.builds], problems]))
"""


def test_what_cannot_be_read_is_named_and_costs_only_itself(root):
    if AS_A_USER and not shutil.which("setpriv"):
        pytest.skip("needs setpriv")
    locked = ["lib/locked.jar", "one/pom.xml", "two/build.gradle", "three/.classpath", ".gitignore", "vault"]
    hidden = ["sound/src", "sound/build", "two/buildSrc", "three/.idea"]
    files = [*locked[:-1], *(f"{folder}/x" for folder in hidden), "vault/in.jar", "vault/B.java", "A.java"]
    files.append("sound/target/classes/C.class")
    write(root, dict.fromkeys(files, "") | {"sound/pom.xml": pom("my:app:1")})
    for name in locked + hidden:
        (root / name).chmod(0)
    try:
        output = subprocess.check_output([*AS_A_USER, sys.executable, "-c", SURVEY, root])
    finally:
        for name in locked + hidden:
            (root / name).chmod(0o700)
    sources, builds, problems = json.loads(output)
    assert (sources, builds) == (["A.java"], ["one", "sound", "two"])
    for name in ("locked.jar", "in.jar", "pom.xml", "build.gradle", ".classpath", "vault/: "):
        assert any(name in problem and "Permission denied" in problem for problem in problems), name


@pytest.mark.parametrize(
    "make", [os.mkfifo, lambda path: path.symlink_to(os.devnull), lambda path: path.symlink_to(path)]
)
def test_pipes_devices_and_looping_links_are_never_opened(root, make):
    write(root, {"src/A.java": "", "lib/a.txt": "", "build.gradle": "apply from: 'more.gradle'", "gradle/a.txt": ""})
    names = ["src/B.java", "lib/b.jar", "pom.xml", ".gitignore", "more.gradle", "gradle/libs.versions.toml"]
    for name in names:
        make(root / name)
    found = Found(root)
    assert (source_files(found.project), found.jars()) == ([root / "src/A.java"], [])
    warnings = []
    assert not open_library(root / "lib/b.jar", warnings.append).packages()
    assert not open_library(root / "src", warnings.append).find("B")
    assert "b.jar" in warnings[0]
