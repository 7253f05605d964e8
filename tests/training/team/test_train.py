import errno
import os
import shutil
import sys
from contextlib import nullcontext
from functools import partial

import numpy as np
import pytest
import torch
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

from nextcall_model.manifest import SHIPPED_MODEL, read_manifest
from nextcall_model.ranker import Ranker
from nextcall_model.team_counts import read_team_counts
from nextcall_training.display import Display
from nextcall_training.export import load_model, tensors
from nextcall_training.fitting import Checkpoints
from nextcall_training.team import tuning
from nextcall_training.team.comparison import NEW, SHIPPED, Comparison, Outcome
from snippets import Snippet, names_in
from training.team.team_fixture import FILES, SERVICES, STEPS, contents, run_train, write, write_team


def test_a_new_service_gets_the_teams_habit(trained):
    code = f"class Fresh {{ void go(acme.ledger.Ledger book) {{ book.{STEPS[0]}(); book.{STEPS[1]}(); book.$0 }} }}"
    first = {}
    for folder in (SHIPPED_MODEL, trained.model):
        snippet = Snippet(code, ranker=Ranker(folder), libraries=[trained.repositories[0]])
        snippet.usage.use_team(read_team_counts(folder))
        first[folder] = names_in(snippet.complete())[0]
    assert first[trained.model] == STEPS[2] != first[SHIPPED_MODEL]


def test_a_repository_resolves_its_calls_through_the_others_sources(trained):
    assert [trained.run.row(service)[-1] for service in SERVICES] == ["100%"] * len(SERVICES)


def test_a_whole_repository_is_held_out_and_the_table_shows_the_gain(trained):
    assert any(f"Holding out {service}," in trained.run.out for service in SERVICES)
    assert float(trained.run.row(*["As", "a", "new", "workspace", "team's", "code"])[-1]) > 10
    assert read_manifest(trained.model).corpus[-len(SERVICES) :] == SERVICES


def test_the_model_holds_no_name_or_literal(trained):
    everything = b"".join(contents(trained.model).values())
    assert not [word for word in (*STEPS, "secret-", "Ledger", str(trained.folder)) if word.encode() in everything]


def test_the_report_and_the_logs_are_written(trained):
    assert "<html" in (trained.folder / "report.html").read_text()
    logs = EventAccumulator(str(trained.folder / "logs")).Reload()
    assert set(logs.Tags()["scalars"]) == {"loss/training", "loss/held_out"}


def test_an_interrupted_run_resumes_to_the_same_model(trained, tmp_path, monkeypatch):
    out = shutil.copytree(trained.model, tmp_path / "model")
    with monkeypatch.context() as patch:
        patch.setattr(tuning, "Checkpoints", partial(Checkpoints, seconds=0))
        patch.setattr(Display, "bar", interrupted_in_training(Display.bar))
        assert run_train(*trained.repositories, "--out", out).status == 130
    assert contents(out) == contents(trained.model)

    resumed = run_train(*reversed(trained.repositories), "--out", out, "--resume")
    assert "Resuming after" in resumed.errors
    assert "Files extracted: 0;" in resumed.out
    assert contents(out) == contents(trained.model)


def interrupted_in_training(bar):
    def interrupt(_):
        raise KeyboardInterrupt

    return lambda self, title, total: nullcontext(interrupt) if "Training" in title else bar(self, title, total)


def test_a_worse_model_does_not_replace_a_better_one(trained, tmp_path):
    out = shutil.copytree(trained.model, tmp_path / "model")
    run = run_train(*trained.repositories, "--out", out, "--from-scratch", "--epochs", 1)
    assert "the new model is worse" in run.complaint
    assert contents(out) == contents(trained.model)

    forced = run_train(*trained.repositories, "--out", out, "--from-scratch", "--epochs", 1, "--force")
    assert "warning: The new model is worse" in forced.errors
    assert read_manifest(out).corpus == SERVICES


def test_a_full_disk_leaves_the_previous_model_and_files_are_held_out_of_one_repository(trained, tmp_path, monkeypatch):
    def no_space(_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    write_team(tmp_path / "all")
    out = shutil.copytree(trained.model, tmp_path / "models/model")
    monkeypatch.setattr(os, "fsync", no_space)
    run = run_train(tmp_path / "all", "--out", out, "--force", "--epochs", 1)
    assert f"of {FILES * len(SERVICES)} files, since no whole repository" in run.out
    assert "No space left" in run.complaint
    assert contents(out) == contents(trained.model)
    assert list(out.parent.iterdir()) == [out]


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"notes.txt": ""}, "no Java files in service"),
        ({".gitignore": "*.java", "A.java": "class A { }"}, "no Java files"),
        ({"A.java": "class A { int f(String s) { return s.length(); } }"}, "too few calls"),
    ],
)
def test_a_repository_without_enough_java_gets_one_line(tmp_path, files, cause):
    for name, text in files.items():
        write(tmp_path / "service" / name, text)
    assert cause in run_train(tmp_path / "service", "--out", tmp_path / "model").complaint
    assert not (tmp_path / "model").exists()


def test_out_must_not_hold_anything_but_a_model(trained, tmp_path):
    write(tmp_path / "site/manifest.json", "{}")
    write(shutil.copytree(trained.model, tmp_path / "model") / "thesis.txt", "")
    for out, cause in [("site", "'manifest.json'"), ("model", "'thesis.txt'"), ("site/manifest.json", "is a file")]:
        assert cause in run_train(*trained.repositories, "--out", tmp_path / out).complaint


def test_a_missing_extra_is_named(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    assert "nextcall[train]" in run_train(tmp_path, "--out", tmp_path / "model").complaint


def test_new_pieces_leave_the_scores_as_they_were():
    network, batcher, _ = load_model(SHIPPED_MODEL)
    widened, wider = tuning.with_pieces(network, batcher, np.arange(0, 2**32, 2**24, np.uint32))
    batch = batcher.probe([(3, 5)])
    moved = {name: wider.rows(batcher.vocabulary[getattr(batch, name)]) for name in ("history", "site", "candidates")}
    assert len(wider.vocabulary) > len(batcher.vocabulary)
    assert torch.equal(widened(*tensors(batch._replace(**moved))), network(*tensors(batch)))


def test_a_gain_on_the_teams_code_does_not_excuse_forgetting_the_jdk():
    comparison = Comparison()
    for call in range(100):
        comparison.add([Outcome("", "JDK", SHIPPED, True), Outcome("", "JDK", NEW, call < 80)])
        comparison.add([Outcome("", "team's code", SHIPPED, False), Outcome("", "team's code", NEW, True)])
    assert "JDK calls is 20.0 points below" in comparison.shortfall(SHIPPED)
