import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

from server.lsp_session import NEXTCALL, write_files

EXAMPLES = Path(__file__).parents[2] / "examples"
MAIN = "package p;\r\nclass Main {\r\n  void f(Bell é) { é.ring(); é. }\r\n}\r\n"


@pytest.fixture
def nextcall(tmp_path):
    bell = "package p; class Bell { void ring() {} void mute(int seconds) {} }"
    write_files(tmp_path, {"p/Main.java": MAIN.encode("utf-8-sig"), "p/Bell.java": bell})
    return lambda *arguments: subprocess.run([*NEXTCALL, *arguments], cwd=tmp_path, capture_output=True, text=True)


def test_version(nextcall):
    assert re.fullmatch(r"nextcall \d+\.\d+\S*\n", nextcall("--version").stdout)


def test_json_lists_the_members_by_probability(nextcall):
    result = json.loads(nextcall("complete", "p/Main.java:3:32", "--json").stdout)
    assert (result["site"], result["receiver_type"]) == ("member", "Bell")
    assert {"ring", "mute"} <= {suggestion["name"] for suggestion in result["suggestions"]}
    probabilities = [suggestion["probability"] for suggestion in result["suggestions"]]
    assert probabilities == sorted(probabilities, reverse=True)


def test_explain_shows_the_history_the_probabilities_and_the_signals(nextcall):
    output = nextcall("complete", "p/Main.java:3:32", "--explain").stdout
    assert re.search(r"Earlier calls.*\n.*ring", output)
    assert re.search(r"\d%  mute\(int seconds\) : void", output)
    assert re.search(r"\n +[+-]\d+\.\d\d  \w", output)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["complete", "p/Main.java"], "expected FILE:LINE:COLUMN"),
        (["complete", "None.java:1:1"], "cannot read None.java"),
        (["complete", "p:1:1"], "not a regular file"),
        (["complete", "p/Main.java:0:1"], "no line 0"),
        (["complete", "p/Main.java:6:1"], "no line 6"),
        (["complete", "p/Main.java:1:12"], "no column 12"),
        (["wrap", "--", "./no-such-server", "-data", "x"], "cannot start ./no-such-server"),
    ],
)
def test_bad_input_gets_one_line(nextcall, arguments, message):
    result = nextcall(*arguments)
    assert (result.returncode, result.stdout) == (1, "")
    assert message in result.stderr and result.stderr.count("\n") == 1


def test_the_demo_prints_a_ranked_list_for_each_line():
    output = subprocess.run([sys.executable, EXAMPLES / "demo.py"], capture_output=True, text=True, check=True).stdout
    assert output.count("\n  1. ") == 4
    assert "getReader()" in output
