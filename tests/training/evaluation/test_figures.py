import numpy as np
import pytest

from nextcall_model.manifest import SHIPPED_MODEL
from nextcall_model.ranker import Ranker
from nextcall_model.ranking import CountScorer
from nextcall_training.evaluation import examine, summarize
from nextcall_training.evaluation.estimates import accuracy, estimate
from nextcall_training.evaluation.questions import Kind
from snippets import complete
from training.evaluation.small_repositories import BELFRY, BELL, repository_of


def ranks(tmp_path, members, ranker, kind=Kind.CALL, more_letters=0):
    repository = repository_of(tmp_path, {"Bell.java": BELL, "A.java": f"class A {{ {members} }}"})
    outcomes = examine(repository, {}, 0, 0).outcomes
    return [o.rank for o in outcomes if (o.kind, o.ranker, o.more_letters) == (kind, ranker, more_letters)]


@pytest.mark.parametrize("ranker", ["counts", "frequency"])
def test_only_the_rest_of_the_own_method_is_hidden(tmp_path, ranker):
    first, *later = ranks(tmp_path, "void f(Bell b) { b.ring(); b.ring(); b.ring(); }", ranker)
    assert first > 1 and later == [1, 1]
    assert ranks(tmp_path, "void f(Bell b) { b.ring(); } void g(Bell b) { b.ring(); }", ranker) == [1, 1]


def test_alphabetical_order_follows_the_letters_typed(tmp_path):
    code = "void f(Bell b) { b.equals(b); b.toll(); }"
    assert ranks(tmp_path, code, "alphabetical") == [1, 9]
    assert [ranks(tmp_path, code, "alphabetical", more_letters=n)[1] for n in (1, 3)] == [1, 1]


def test_a_whole_call_needs_the_right_receiver(tmp_path):
    habit = "".join(f"void f{n}(Bell big, Bell small) {{ big.ring(); }}" for n in range(5))
    *usual, odd = ranks(
        tmp_path, habit + "void g(Bell big, Bell small) { small.ring(); }", "counts", Kind.NEXT_STATEMENT
    )
    assert usual == [1] * 5 and odd != 1


def results_of(repository, scorers):
    return summarize({"a": examine(repository, scorers, 0, 0)}, 0, 0)


def test_a_copy_with_other_line_endings_counts_once(tmp_path):
    files = BELFRY | {"old/Tower.java": BELFRY["Tower.java"].replace("\n", "\r\n")}
    assert results_of(repository_of(tmp_path, files), {}).mean.files == len(BELFRY)


def test_an_unresolved_call_is_a_miss_and_is_not_dropped(tmp_path):
    code = "class A { void f(Bell b, Ladder l) { b.toll(); l.climb(); } }"
    results = results_of(repository_of(tmp_path, {"Bell.java": BELL, "A.java": code}), {})
    everything, resolved = (split[Kind.CALL]["counts"] for split in (results.mean.kinds, results.mean.resolved))
    assert (everything.sites, everything.listed.value) == (2, 0.5)
    assert (resolved.sites, resolved.listed.value) == (1, 1.0)
    assert ("Ladder.climb()", "", "a/A.java:1") in [(m.written, m.offered, m.example) for m in results.misses]


def test_ranks_are_those_of_the_list_that_an_editor_gets(tmp_path):
    ranker = Ranker(SHIPPED_MODEL)
    before = "class A { void g(Bell b) { b.mute(); } void f(Bell bell, String s) { "
    statements = [("bell", "ring"), ("s", "notifyAll"), ("bell", "toll"), ("s", "strip")]
    expected, typed = [], before
    for receiver, name in statements:
        listed = complete(f"{typed}{receiver}.$0 }} }}", {"Bell.java": BELL}, ranker=ranker).suggestions
        expected.append(1 + [found.name for found in listed if found.overloads].index(name))
        typed += f"{receiver}.{name}(); "
    repository = repository_of(tmp_path, {"Bell.java": BELL, "A.java": typed + "} }"})
    outcomes = examine(repository, {"model": ranker}, 0, 0).outcomes
    assert [o.rank for o in outcomes if (o.kind, o.ranker, o.more_letters) == (Kind.CALL, "model", 0)][1:] == expected


class CocksureCounts:
    """Stakes everything on the candidate that counts favour."""

    def score(self, sites):
        return 1000 * CountScorer().score(sites)


def test_ghost_text_is_wrong_where_a_statement_starts_with_something_else(tmp_path):
    habit = "".join(f"void f{n}(Bell bell) {{ bell.ring(); }}" for n in range(3))
    files = {
        "Bell.java": BELL.replace("return true;", ""),
        "A.java": f"class A {{ {habit} void g(Bell bell) {{ return; }} }}",
    }
    results = results_of(repository_of(tmp_path, files), {"sure": CocksureCounts()})
    row = results.mean.ghost_text["statement_start"]["sure"][-1]
    assert (row.sites, row.shown.value, row.right.value) == (4, 1.0, 0.75)


def test_repositories_weigh_the_same():
    found = accuracy([[1] * 98, [2, 0]])
    assert (found.sites, found.top1.value, found.top5.value, found.mrr.value) == (100, 0.5, 0.75, 0.625)


def test_intervals_cover_the_truth_and_doubt_a_few_hits():
    random = np.random.default_rng(0)
    estimates = [estimate([(random.random(size) < 0.7).tolist() for size in (30, 200)]) for _ in range(2000)]
    assert 0.92 < np.mean([found.low <= 0.7 <= found.high for found in estimates]) < 0.98
    assert estimate([[1, 1, 1]]).low < 0.7
