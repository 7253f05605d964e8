import os
import socket
import subprocess
import sys

import pytest
from distributed import LocalCluster

from nextcall_model.manifest import read_manifest
from nextcall_training.team import workers
from training.team.team_fixture import contents, run_train


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def test_dask_workers_give_the_model_that_local_ones_do(trained, tmp_path):
    quiet = {"dashboard_address": "127.0.0.1:0", "worker_dashboard_address": "127.0.0.1:0"}
    with LocalCluster(n_workers=2, threads_per_worker=2, host="127.0.0.1", **quiet) as cluster:
        places = ("--out", tmp_path / "model", "--cache", tmp_path / "cache")
        run = run_train(*trained.repositories, *places, "--scheduler", cluster.scheduler_address)
        assert cluster.scheduler.n_tasks > 0
    assert "from the cache: 0." in run.out
    assert contents(tmp_path / "model") == contents(trained.model)


def test_a_scheduler_that_does_not_answer_gets_one_line(tmp_path, monkeypatch):
    monkeypatch.setattr(workers, "_CONNECT_SECONDS", 0.2)
    run = run_train(tmp_path, "--out", tmp_path / "model", "--scheduler", f"tcp://127.0.0.1:{free_port()}")
    assert "no Dask scheduler answers" in run.complaint


@pytest.mark.skipif(sys.platform != "linux", reason="names the loopback interface as Linux does")
def test_two_ranks_train_one_model(trained, tmp_path):
    torchrun = ["-m", "torch.distributed.run", "--nproc-per-node=2", "--master-addr=127.0.0.1"]
    nextcall = ["-m", "nextcall_server", "train", *trained.repositories, "--out", tmp_path / "model", "--jobs=1"]
    done = subprocess.run(
        [sys.executable, *torchrun, f"--master-port={free_port()}", *nextcall],
        env=os.environ | {"GLOO_SOCKET_IFNAME": "lo", "CUDA_VISIBLE_DEVICES": ""},
        capture_output=True,
        text=True,
        timeout=300,
    )
    assert done.returncode == 0, done.stderr
    assert done.stdout.count("Wrote the model") == 1
    assert read_manifest(tmp_path / "model").scores == pytest.approx(read_manifest(trained.model).scores, abs=0.05)
