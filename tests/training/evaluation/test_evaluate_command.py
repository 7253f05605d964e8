import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from bs4 import BeautifulSoup
from typer.testing import CliRunner

from nextcall_model.manifest import SHIPPED_MODEL
from nextcall_server.cli import app
from server.lsp_session import write_files
from training.evaluation.small_repositories import BELFRY

BENCHMARK = Path(__file__).parents[3] / "benchmarks" / "accuracy.py"


@pytest.fixture
def evaluate(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("nextcall_server.process.tune_interpreter", lambda: None)
    write_files(tmp_path / "belfry", BELFRY)
    write_files(tmp_path / "library", {"Ladder.java": "public class Ladder { public void climb() {} }"})
    return lambda *arguments: CliRunner().invoke(app, ["evaluate", *arguments], catch_exceptions=False)


def test_json_sets_models_beside_the_baselines(evaluate):
    shutil.copytree(SHIPPED_MODEL, "counts")  # Its name must not displace the baseline's.
    results = json.loads(evaluate("belfry", "--json", "--compare", "counts").stdout)
    assert results["rankers"] == ["shipped", os.path.abspath("counts"), "counts", "frequency", "alphabetical"]
    shipped, copy, *_ = results["mean"]["kinds"]["call_after_dot"].values()
    assert shipped == copy and shipped["sites"] == 7
    assert list(results["mean"]["letters"]) == ["0", "1", "2", "3"]


def test_classpath_resolves_calls_into_a_library(evaluate):
    def origins(*options):
        return set(json.loads(evaluate("belfry", "--json", *options).stdout)["mean"]["origins"])

    assert origins() == {"jdk", "project", "unresolved"}
    assert origins("--classpath", "library") == {"jdk", "project", "library"}


def test_repositories_with_one_name_stay_apart(evaluate):
    shutil.copytree("belfry", "other/belfry")
    results = json.loads(evaluate("belfry", "other/belfry", "belfry", "--json", "--sample", "2").stdout)
    assert len(results["repositories"]) == 2
    assert results["mean"]["kinds"]["call_after_dot"]["counts"]["sites"] == 4


@pytest.mark.skipif(os.name == "nt", reason="Windows allows no such names")
def test_names_stay_text_in_the_terminal_and_the_report(evaluate):
    name = "[bold]<img src=x onerror=alert(1)>&amp;"
    shutil.copytree("belfry", name)
    assert name in evaluate(name, "belfry", "--report", "report.html").stdout
    page = BeautifulSoup(Path("report.html").read_bytes(), "lxml")
    assert f"{name}/Tower.java:9" in page.get_text() and "Ladder.climb()" in page.get_text()
    assert page.select(".bar") and page.select("svg circle")
    assert not page.select("img, script, link, [src], [href]")


@pytest.mark.skipif(sys.platform != "linux", reason="other systems' file names are text")
def test_a_file_name_that_is_not_text_is_reported(evaluate):
    Path("belfry/Tower.java").rename(os.fsdecode(b"belfry/T\xf6wer.java"))
    misses = json.loads(evaluate("belfry", "--json", "--report", "report.html").stdout)["misses"]
    assert any(miss["example"].startswith("belfry/T\ufffdwer.java:") for miss in misses)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["absent"], "absent is not a folder"),
        (["empty"], "there are no Java files in"),
        (["library"], "there is no call to rank in library"),
        (["belfry", "--model", "empty"], "is not a model"),
        (["belfry", "--compare", "absent"], "is not a model"),
        (["belfry", "--classpath", "absent.jar"], "there is no library at absent.jar"),
        (["belfry", "--report", "absent/report.html"], "its folder does not exist"),
        (["belfry", "--report", "empty"], "it is a folder"),
    ],
)
def test_bad_input_gets_one_line(evaluate, arguments, message):
    os.mkdir("empty")
    result = evaluate(*arguments)
    assert (result.exit_code, result.stdout) == (1, "")
    assert message in result.stderr and result.stderr.count("\n") == 1


def test_evaluating_needs_no_training_extra(evaluate):
    code = (
        "import sys; sys.modules.update(torch=None, onnx=None, pyarrow=None); import nextcall_server.cli as c; c.main()"
    )
    result = subprocess.run([sys.executable, "-c", code, "evaluate", "belfry"], capture_output=True, text=True)
    assert "Call after a dot" in result.stdout, result.stderr


def test_the_benchmark_reads_each_projects_libraries(evaluate):
    shutil.copytree("belfry", "projects/belfry")
    Path("projects/belfry.classpath").write_bytes(b"\xef\xbb\xbf../library \r\n\r\n")
    result = subprocess.run([sys.executable, BENCHMARK, "projects"], capture_output=True, text=True)
    assert "| Call after a dot | 7 |" in result.stdout, result.stderr
    assert "| Library | 1 |" in result.stdout
