"""A throwaway user account for one editor: its home, its PATH and a copy of the example project."""

import contextlib
import os
import shlex
import shutil
import subprocess
import sys
import time
from pathlib import Path

import psutil

HERE = Path(__file__).parent
EDITORS = HERE.parents[1] / "editors"
TOOLS = Path(os.environ["NEXTCALL_EDITOR_TOOLS"])
JDTLS = TOOLS / "jdtls/libexec/jdtls"
PATIENCE = 120  # Seconds. Only a failing test waits this long.
MOMENT = 10  # Seconds for the editor to react to a key, before the attempt starts over.


def eventually(probe, patience=PATIENCE):
    """The probe's first true result. A probe may also assert; its last failure is raised when time is up."""
    deadline = time.monotonic() + patience
    while True:
        try:
            result = probe()
            assert result, f"still {result!r} after {patience} s"
            return result
        except AssertionError:
            if time.monotonic() > deadline:
                raise
        time.sleep(0.2)


class Sandbox:
    """Its PATH has no `nextcall` and no `jdtls` until they are installed."""

    def __init__(self, folder):
        self.folder = folder
        self.project = shutil.copytree(HERE / "project", folder / "corner shop")
        self.home = folder / "home"
        self.bin = folder / "bin"
        self.home.mkdir()
        self.bin.mkdir()
        self.environment = {
            "HOME": str(self.home),
            "PATH": f"{self.bin}:/usr/bin:/bin",
            "LANG": "C.UTF-8",
            "ORT_DISABLE_TELEMETRY": "1",
        }
        # VS Code asks a login shell for the environment.
        (self.home / ".profile").write_text(f"PATH={shlex.quote(self.environment['PATH'])}\n")
        self.runs_bare_jdtls = False
        self.run("git", "init", "--quiet")

    def run(self, *command):
        done = subprocess.run(
            command, cwd=self.project, env=self.environment, capture_output=True, text=True, timeout=3 * PATIENCE
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    def install_nextcall(self):
        (self.bin / "nextcall").symlink_to(shutil.which("nextcall"))

    def install_jdtls(self, *, wrapped):
        # A bare jdtls may outlive its editor, which is no fault of Nextcall's. A wrapped one must not.
        self.runs_bare_jdtls = not wrapped
        # Its Gradle support asks the network for Gradle's versions at start-up. With this file no name resolves.
        hosts = self.folder / "hosts"
        hosts.write_text("127.0.0.1 localhost\n")
        options = [f"-Djdk.net.hosts.file={hosts}", f"-Duser.home={self.home}", "-XX:TieredStopAtLevel=1"]
        command = [sys.executable, JDTLS / "bin/jdtls", "--java-executable", TOOLS / "jdtls/lib/jvm/bin/java"]
        command += [f"--jvm-arg={option}" for option in options]
        write_script(self.bin / "jdtls", f'exec {shlex.join(map(str, command))} "$@"')

    def processes(self):
        """The running processes that were started in this sandbox, known by their HOME."""
        everyone = (process for process in psutil.process_iter(["environ", "cmdline"]) if process.info["cmdline"])
        return [process for process in everyone if (process.info["environ"] or {}).get("HOME") == str(self.home)]

    def kill(self, chosen):
        """Kills the sandbox's processes whose command line is chosen, and returns those command lines."""
        victims = [process for process in self.processes() if chosen(process.info["cmdline"])]
        for process in victims:
            with contextlib.suppress(psutil.NoSuchProcess):
                process.kill()
        return [process.info["cmdline"] for process in victims]

    def end_stragglers(self):
        """Waits for the sandbox's processes to exit. Kills those that do not, and returns their command lines."""

        def is_empty():
            if self.runs_bare_jdtls:
                self.kill(lambda command: any(str(JDTLS) in part for part in command))
            return not self.processes()

        with contextlib.suppress(AssertionError):
            eventually(is_empty, patience=60)
        return self.kill(lambda _: True)


def write_script(path, line):
    path.write_text(f"#!/bin/sh\n{line}\n")
    path.chmod(0o755)
