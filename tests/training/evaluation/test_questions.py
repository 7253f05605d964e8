import pytest

from nextcall_training.evaluation.questions import Kind, Origin, label, questions_in
from nextcall_training.evaluation.sampling import draw
from server.lsp_session import write_files
from training.evaluation.small_repositories import BELFRY, BELL, repository_of


def asked(repository, describe):
    members = (member for path in repository.paths for member in repository.members(path))
    questions = (question for member in members for question in questions_in(member.trace))
    return [describe(question) for question in questions if question.kind is not Kind.GHOST_TEXT]


def test_every_kind_of_site_is_asked(tmp_path):
    found = asked(repository_of(tmp_path, BELFRY), lambda q: (q.kind, label(q.written, q.written.word)))
    assert set(found) >= {
        (Kind.CALL, "Bell.ring()"),
        (Kind.FIELD, "Bell.volume"),
        (Kind.NEXT_STATEMENT, "List.forEach()"),
        (Kind.WHOLE_CALL, "Bell.isLoud()"),
        (Kind.BARE_CALL, "noon()"),
        (Kind.CONSTRUCTOR, "new ArrayList()"),
        (Kind.REFERENCE, "Bell::ring"),
    }


@pytest.mark.parametrize(
    ("statement", "expected"),
    [
        ("bell.ring();", ["bell.ring"]),
        ("bell /* now */ .ring();", ["bell.ring"]),
        ("bell.toString().trim();", ["bell.toString"]),
        ("inherited\n.ring();", ["inherited.ring"]),
        ("this.bell.ring();", []),
        ("System.gc();", []),
        ("super.toString();", []),
        ("bell.volume++;", []),
        ("new Bell().ring();", []),
        ("((Bell) inherited).ring();", []),
        ("int n = 1 + bell.hashCode();", []),
    ],
)
def test_a_next_statement_starts_with_a_call_on_a_variable(tmp_path, statement, expected):
    files = {"Bell.java": BELL, "A.java": f"class A extends Missing {{ Bell bell; void f() {{ {statement} }} }}"}
    found = asked(repository_of(tmp_path, files), lambda q: (q.kind, f"{q.receiver}.{q.name}"))
    assert [call for kind, call in found if kind is Kind.NEXT_STATEMENT] == expected


def test_origin_is_that_of_the_declaring_class(tmp_path):
    write_files(tmp_path / "library", {"lib/Rope.java": "package lib; public class Rope { public void pull() {} }"})
    code = """class A { void f(Bell bell, lib.Rope rope, Ladder ladder, int[] all) {
        bell.ring(); bell.hashCode(); rope.pull(); ladder.climb(); all.clone(); } }"""
    repository = repository_of(tmp_path / "project", {"Bell.java": BELL, "A.java": code}, [tmp_path / "library"])
    assert dict(asked(repository, lambda q: (q.name, q.origin))) == {
        "ring": Origin.PROJECT,
        "hashCode": Origin.JDK,
        "pull": Origin.LIBRARY,
        "climb": Origin.UNRESOLVED,
        "clone": Origin.JDK,
    }


def test_a_sample_is_seeded_and_spread_over_the_repository(tmp_path):
    methods = "".join(f"void f{n}(Thing thing) {{ thing.call{n}(); }}" for n in range(40))
    repository = repository_of(tmp_path, {"A.java": f"class A {{ {methods} }}"})

    def drawn(size, seed):
        batches = draw(repository, repository.paths, size, seed)
        return [int(q.name.removeprefix("call")) for _, batch in batches for q in batch if q.kind is Kind.CALL]

    assert drawn(10, 1) == drawn(10, 1) != drawn(10, 2)
    assert len(set(drawn(10, 1))) == 10
    assert drawn(0, 1) == drawn(99, 1) == list(range(40))
    many = [n for seed in range(30) for n in drawn(10, seed)]
    assert set(many) == set(range(40))
    assert 0.4 < sum(n < 20 for n in many) / len(many) < 0.6


def test_a_sampled_member_keeps_its_local_classes(tmp_path):
    code = "class A { void f() { class Local { void go() {} } new Local().go(); } void g() { new Object() {}; } }"
    repository = repository_of(tmp_path, {"A.java": code})
    origins = [q.origin for _, batch in draw(repository, repository.paths, 9, 0) for q in batch if q.kind is Kind.CALL]
    assert origins == [Origin.PROJECT]
