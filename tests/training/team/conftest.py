from pathlib import Path
from typing import NamedTuple

import pytest
import torch

from training.team.team_fixture import Run, run_train, write_team


class Trained(NamedTuple):
    folder: Path
    repositories: list[Path]
    model: Path
    run: Run


@pytest.fixture(scope="session")
def trained(tmp_path_factory):
    """One whole run. Its results stay in the user's cache, so later runs on the same folders extract nothing."""
    torch.set_num_threads(1)
    folder = tmp_path_factory.mktemp("team")
    repositories = write_team(folder)
    logs = ("--report", folder / "report.html", "--tensorboard", folder / "logs")
    run = run_train(*repositories, "--out", folder / "model", *logs)
    assert run.status == 0, run.errors
    return Trained(folder, repositories, folder / "model", run)
