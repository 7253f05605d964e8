"""The two commands that show and settle what a workspace is made of."""

import json
import os
import shlex
import shutil
import sys
import zipfile

import pytest
import typer
from typer.testing import CliRunner

from analysis.project.project_layouts import dependencies, pom, publish, tags, write
from nextcall_server.commands import doctor as doctor_module
from nextcall_server.commands.classpath import classpath
from nextcall_server.commands.doctor import doctor

APP = typer.Typer()
APP.command()(doctor)
APP.command()(classpath)

SOURCE = "class {} {{ void run(String name, gone.Thing thing) {{ name.trim().length(); name.strip(); thing.go(); }} }}"

# Answers as the real tools do: Maven into a file for each module, Gradle as our init script has it write.
FAKE_TOOL = """
import json, os, pathlib, sys
jar, core = sys.argv[1], os.path.abspath("core")
if "nextcallClasspath" in sys.argv:
    answer = {"folder": os.path.abspath("app"), "libraries": [jar], "depends_on": [core], "missing": []}
    pathlib.Path(os.environ["NEXTCALL_ANSWERS"], "app.json").write_text(json.dumps(answer))
else:
    written = sys.argv[-1].partition("=")[2]
    file = pathlib.Path(written.replace("${project.groupId}", "my").replace("${project.artifactId}", "app"))
    file.parent.mkdir()
    file.write_text(os.pathsep.join([os.path.join(core, "target", "classes"), jar]))
"""
BUILDS = {
    "maven": {
        "app/pom.xml": pom("my:app:1", dependencies("g:gone:1")),
        "core/pom.xml": pom("my:core:1"),
        "pom.xml": pom("my:all:1", tags(packaging="pom", modules="<module>app</module><module>core</module>")),
    },
    "gradle": {"app/build.gradle": "dependencies { api 'g:gone:1' }", "settings.gradle": "include 'app', 'core'"},
}


@pytest.fixture
def root(tmp_path, monkeypatch):
    for variable in ("HOME", "USERPROFILE", "GRADLE_USER_HOME"):
        monkeypatch.setenv(variable, str(tmp_path / "home"))
    monkeypatch.delenv("MAVEN_OPTS", raising=False)
    return write(tmp_path.resolve() / "work space", {"app/src/A.java": SOURCE.format("A")})


def run(*arguments):
    return CliRunner().invoke(APP, list(map(str, arguments)), catch_exceptions=False)


def examine(root):
    return json.loads(run("doctor", root, "--json").stdout)


def app_module(report):
    return next(module for module in report["modules"] if module["folder"].endswith("app"))


def test_doctor_shows_what_is_found_and_what_is_missing(root):
    publish("g:a:1")
    settings = 'device = "cpu"\nclasspth = ["a.jar"]\nclasspath = ["absent.jar"]'
    write(root, {"app/pom.xml": pom("my:app:1", dependencies("g:a:1", "g:gone:2")), "nextcall.toml": settings})
    report = examine(root)
    assert [os.path.basename(jar) for jar in app_module(report)["libraries"]] == ["a-1.jar"]
    assert report["builds"][0]["missing"] == ["g:gone:2"]
    assert report["calls"] == {"files": 1, "sampled_files": 1, "total": 4, "resolved": 3, "share": 0.75}
    text = run("doctor", root).stdout
    for expected in ("missing  g:gone:2", "`mvn test-compile`", "75.0% resolve (3 of 4)", "'classpth'", "absent.jar"):
        assert expected in text


def test_doctor_samples_a_large_workspace(root, monkeypatch):
    monkeypatch.setattr(doctor_module, "SAMPLED_FILES", 2)
    write(root, {f"{name}.java": SOURCE.format(name) for name in "BCDE"})
    assert examine(root)["calls"] == {"files": 5, "sampled_files": 2, "total": 8, "resolved": 6, "share": 0.75}


def test_doctor_in_an_empty_folder(tmp_path):
    assert "Calls      none found" in run("doctor", tmp_path).stdout


@pytest.mark.parametrize("command", ["doctor", "classpath"])
def test_a_folder_that_is_not_there(root, command):
    result = run(command, root / "absent")
    assert (result.exit_code, "is not a folder" in result.stderr) == (1, True)


@pytest.fixture(params=BUILDS)
def asked(request, root):
    """A build whose tool has been asked; gives one of its build files."""
    write(root, BUILDS[request.param] | {"../tool.py": FAKE_TOOL})
    zipfile.ZipFile(root.parent / "exact.jar", "w").close()
    using = shlex.join([sys.executable, str(root.parent / "tool.py"), str(root.parent / "exact.jar")])
    assert "Remembered" in run("classpath", root, "--using", using).stdout
    return root / next(iter(BUILDS[request.param]))


def test_the_tools_answer_replaces_ours_until_it_is_forgotten(root, asked):
    report = examine(root)
    assert (report["builds"][0]["exact"], report["builds"][0]["missing"]) == (True, [])
    assert app_module(report)["libraries"] == [str(root.parent / "exact.jar")]
    assert app_module(report)["depends_on"] == [str(root / "core")]
    assert "Forgot" in run("classpath", root, "--forget").stdout
    assert examine(root)["builds"][0]["missing"] == ["g:gone:1"]


@pytest.mark.parametrize("change", ["build file", "jar"])
def test_a_stale_answer_is_dropped_with_a_word(root, asked, change):
    if change == "jar":
        (root.parent / "exact.jar").unlink()
    else:
        asked.write_text(asked.read_text().replace("gone", "other"))
    report = examine(root)
    assert not report["builds"][0]["exact"]
    assert any("out of date" in problem for problem in report["problems"])


@pytest.mark.parametrize(
    ("using", "message"),
    [("no-such-tool", "Cannot find"), (f"{shlex.quote(sys.executable)} -c 'exit(3)'", "with status 3")],
)
def test_a_failed_build_is_not_remembered(root, using, message):
    write(root, BUILDS["maven"])
    result = run("classpath", root, "--using", using)
    assert (result.exit_code, message in result.stderr) == (1, True)
    assert not examine(root)["builds"][0]["exact"]


@pytest.mark.skipif(not shutil.which("sh"), reason="the wrapper is a shell script")
def test_only_the_classpath_command_runs_the_wrapper(root):
    write(root, BUILDS["gradle"] | {"gradlew": "#!/bin/sh\ntouch ran"})
    (root / "gradlew").chmod(0o755)
    assert examine(root)["builds"][0]["download_command"] == "./gradlew testClasses"
    assert not (root / "ran").exists()
    assert "gave no classpath" in run("classpath", root).stderr
    assert (root / "ran").exists()
