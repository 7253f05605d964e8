from itertools import islice

import numpy as np
import pytest
import torch
from typer.testing import CliRunner

from nextcall_training.paper.__main__ import app
from nextcall_training.paper.language_model import LanguageModel, train
from nextcall_training.paper.sentences import Call, sentences_of
from nextcall_training.paper.suggestion import Ranks, Suggester, ranks_by_frequency, ranks_by_scores
from server.lsp_session import write_files
from training.evaluation.small_repositories import repository_of


def sentence(text):
    return [Call(*word.split("#"), "A.java", 0) for word in text.split()]


def test_a_body_is_a_sentence_of_calls_on_the_packages_classes(tmp_path):
    code = """import java.util.*;
    class A extends Random {
        List<String> field = new LinkedList<>();
        A() { super.nextInt(); nextLong(); }
        void none(String s) { s.trim(); }
        void some() { ArrayList<String> all = new ArrayList<>(); all.add("a".trim()); all.iterator().next();
            all.forEach(all::remove); Collections.sort(all); }
    }"""
    repository = repository_of(tmp_path, {"A.java": code})
    found = [" ".join(call.word for call in calls) for calls in sentences_of(repository, "java.util")]
    assert [words.replace("java.util.", "") for words in found] == [
        "Random#nextInt",
        "ArrayList#<init> ArrayList#add ArrayList#iterator Iterator#next ArrayList#forEach Collections#sort",
    ]
    assert not list(sentences_of(repository, "java.ut"))
    assert [call.word for call in next(sentences_of(repository, ""))] == ["java.util.Random#nextInt", "A#nextLong"]


def test_the_list_holds_only_the_receivers_words():
    suggester = Suggester(["<eom>", "A#<init>", "A#open", "A#close", "A#clear", "B#close"])
    scores = np.array([9, 5, 4, 2, 3, 8])
    assert suggester.suggest("A", scores) == ["<init>", "open", "clear", "close"]
    assert suggester.ranks(*sentence("A#close"), scores) == Ranks(plain=4, two_letters=2, without_constructors=3)
    assert {suggester.ranks(call, scores) for call in sentence("A#flush C#close")} == {Ranks(0, 0, 0)}


def test_the_lstm_learns_what_frequency_cannot():
    habits = [sentence("A#open B#log A#close"), sentence("A#lock B#log A#unlock")]
    model = next(islice(train(habits * 200, 1, 32, 0), 14, None))
    predictions = (scores.numpy() for scores in model.predictions(habits))
    assert [ranks.plain for ranks in ranks_by_scores(model.words, habits, predictions)] == [1, 1, 1, 1]
    assert max(ranks.plain for ranks in ranks_by_frequency(habits, habits)) > 1


def test_a_prediction_sees_neither_its_answer_nor_other_sentences():
    known, changed = sentence("A#a A#b A#c"), sentence("A#a A#unseen A#a A#b")
    model = LanguageModel([known], 2, 8)
    [alone] = model.predictions([known])
    other, _, together = model.predictions([changed, sentence("A#b"), known])
    assert torch.allclose(alone, together, atol=1e-6)
    assert torch.allclose(alone[:2], other[:2], atol=1e-6) and not torch.allclose(alone[2], other[2], atol=1e-6)


@pytest.fixture
def reproduce(tmp_path):
    for name, last in (("one", "clear"), ("two", "trimToSize")):
        body = f"all.size(); all.add(1); new java.util.Random(); all.{last}();"
        write_files(
            tmp_path / "projects" / name, {"A.java": f"class A {{ void f(java.util.ArrayList all) {{ {body} }} }}"}
        )
    options = [str(tmp_path / "projects"), "--work", str(tmp_path / "work"), "--units", "8", "--last-epoch", "4"]
    return lambda *more: CliRunner().invoke(app, [*options, *more])


def test_the_command_holds_each_project_out_and_resumes(reproduce, tmp_path):
    first = reproduce("--package", "java.util")
    calls = [line.split(" | ")[1] for line in first.stdout.splitlines() if line.startswith("| one ")]
    assert calls == ["2", "3", "2", "3"]  # Its unseen word left out, then kept; its constructor left out, then kept.
    assert "| 2 x 16 |" in first.stdout and "| Epoch | 1 | 2 | 3 | 4 |" in first.stdout

    [lost] = (tmp_path / "work").glob("lstm-two-2x8-2-*")
    lost.unlink()
    again = reproduce("--package", "java.util")
    assert again.stdout == first.stdout
    assert all(line.startswith("Trained without two: 2 x 8") for line in again.stderr.splitlines()) and lost.exists()
    assert "Trained without one" in reproduce("--package", "java.util", "--seed", "1").stderr


def test_projects_without_the_packages_calls_are_refused(reproduce):
    result = reproduce()
    assert result.exit_code == 1 and "two projects must call the classes of android" in result.output
