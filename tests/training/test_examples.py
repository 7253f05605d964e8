import numpy as np
import pytest

from nextcall_analysis.project.model import Module, Project
from nextcall_model.words import word_id
from nextcall_training.dataset import shared_pieces
from nextcall_training.examples import examples_of
from nextcall_training.repository import Repository
from nextcall_training.shards import blocks_of, read_block, write_shard


def examples_in(folder, body, all_rivals=False):
    folder.mkdir(exist_ok=True)
    path = folder / "A.java"
    path.write_text(f"class A {{ void f(String text, Gone gone) {{ {body} }} }}")
    repository = Repository(Project((folder,), (Module("only", (folder,)),)), [path], pytest.fail)
    return [example for member in repository.members(path) for example in examples_of(member, all_rivals)]


def calls_after_a_dot(examples):
    return [example for example in examples if example.kind == "member("]


def test_thinning_keeps_the_answer_and_the_weight_of_the_rivals(tmp_path):
    [whole], [thinned] = (calls_after_a_dot(examples_in(tmp_path, "text.wait();", keep)) for keep in (True, False))
    assert len(thinned.offsets) < len(whole.offsets)
    assert word_id("word wait(") in thinned.inputs.candidates[thinned.answer]
    assert np.exp(thinned.offsets).sum() == pytest.approx(np.exp(whole.offsets).sum(), rel=0.05)


def test_a_call_that_is_not_listed_is_no_example(tmp_path):
    assert not calls_after_a_dot(examples_in(tmp_path, "gone.away(); text.noSuchMethod();"))


def test_shards_give_back_what_was_written(tmp_path):
    examples = examples_in(tmp_path, "text.trim().length();" * 150)
    write_shard(tmp_path / "a.parquet", examples)
    blocks = blocks_of([tmp_path / "a.parquet"])
    assert len(blocks) > 1
    for written, read in zip(examples, [example for block in blocks for example in read_block(block)], strict=True):
        assert (written.kind, written.answer) == (read.kind, read.answer)
        for one, other in zip((*written.inputs, written.offsets), (*read.inputs, read.offsets), strict=True):
            np.testing.assert_array_equal(one, other)


def test_the_vocabulary_leaves_out_what_only_one_project_has(tmp_path):
    projects = []
    for name in ("first", "second"):
        write_shard(tmp_path / name, examples_in(tmp_path / f"{name}.src", f"String {name} = text; {name}.trim();"))
        projects.append(blocks_of([tmp_path / name]))
    vocabulary = shared_pieces(projects, at_least=2)
    assert vocabulary[0] == 0
    assert word_id("word trim(") in vocabulary
    assert word_id("name first") not in vocabulary
