"""Install as a user would, outside the checkout. This downloads the dependencies: `make test-install`."""

import json
import subprocess
import sys
import venv
from pathlib import Path

import pytest

CHECKOUT = Path(__file__).resolve().parents[2]


def run(*command, cwd=None):
    return subprocess.run(list(map(str, command)), cwd=cwd, capture_output=True, text=True, check=False)


@pytest.fixture(scope="module")
def scripts(tmp_path_factory):
    folder = tmp_path_factory.mktemp("environment")
    venv.create(folder, with_pip=True)
    return folder / "bin"


def built_wheel(folder):
    build = run(sys.executable, "-m", "build", "--wheel", "--outdir", folder, CHECKOUT)
    assert build.returncode == 0, build.stderr
    return next(folder.glob("*.whl"))


def git_url(folder):
    return f"git+{CHECKOUT.as_uri()}"


@pytest.mark.parametrize("source", [built_wheel, git_url])
def test_it_completes_without_torch(source, scripts, tmp_path):
    run(scripts / "python", "-m", "pip", "uninstall", "--yes", "nextcall")
    install = run(scripts / "python", "-m", "pip", "install", "--no-compile", source(tmp_path), cwd=tmp_path)
    assert install.returncode == 0, install.stderr
    assert "No module named" in run(scripts / "python", "-c", "import torch").stderr

    (tmp_path / "A.java").write_text("class A { void f(java.util.Iterator<Long> ids) {\nwhile (ids.) {} } }")
    completed = run(scripts / "nextcall", "complete", "A.java:2:12", "--json", cwd=tmp_path)
    assert json.loads(completed.stdout)["suggestions"][0]["name"] == "hasNext", completed.stderr

    refused = run(scripts / "nextcall", "train", ".", "--out", "model", cwd=tmp_path)
    assert refused.returncode == 1
    assert "train" in refused.stderr and len(refused.stderr.splitlines()) == 1
