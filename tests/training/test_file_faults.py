"""Faults that the operating system really raises, with the commands in processes of their own."""

import shutil
import subprocess
import sys

import pytest

from training.team.team_fixture import job, write, write_team
from unprivileged import AS_A_USER

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs setpriv and prlimit")


def nextcall(wrapper, *arguments):
    if wrapper and not shutil.which(wrapper[0]):
        pytest.skip(f"needs {wrapper[0]}")
    done = subprocess.run(  # With -B, since a size limit would leave bytecode files cut short.
        [*wrapper, sys.executable, "-Bm", "nextcall_server", *map(str, arguments)], capture_output=True, text=True
    )
    assert "Traceback" not in done.stderr
    return done


@pytest.fixture
def hazards(tmp_path):
    root = tmp_path / "shop"
    for number, name in enumerate(("Job0.java", "Locked.java", "vault/Job2.java")):
        write(root / name, job("shop", number))
    (root / "up").symlink_to(root)
    (root / "Loop.java").symlink_to("Loop.java")
    for name in ("Locked.java", "vault"):
        (root / name).chmod(0)
    yield root
    (root / "vault").chmod(0o700)


def test_evaluate_goes_past_loops_and_unreadable_files(hazards):
    done = nextcall(AS_A_USER, "evaluate", hazards, "--sample=1")
    assert done.stdout.startswith("1 files")
    assert "Locked.java" in done.stderr and "vault" in done.stderr


def test_train_goes_past_loops_and_unreadable_files(hazards, tmp_path):
    done = nextcall(AS_A_USER, "train", hazards, "--out", tmp_path / "model", "--jobs=1")
    assert ["shop", "1", "0", "0"] in [line.split()[:4] for line in done.stdout.splitlines()]
    assert "Locked.java: Permission denied" in done.stderr and "vault" in done.stderr


def test_a_write_that_fails_ends_the_run_and_leaves_no_half_file(tmp_path):
    places = ("--out", tmp_path / "model", "--cache", tmp_path / "cache", "--jobs=1")
    done = nextcall(["prlimit", "--fsize=1000"], "train", *write_team(tmp_path / "team"), *places)
    assert done.returncode == 1
    assert "File too large" in done.stderr.splitlines()[-1]
    assert not list(tmp_path.rglob("*.part")) and not (tmp_path / "model").exists()
