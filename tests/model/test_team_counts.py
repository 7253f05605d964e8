import msgspec
import pytest

from nextcall_model.encoding import SIGNALS, Encoder, groups_at
from nextcall_model.manifest import ModelError
from nextcall_model.team_counts import COUNTS_FILE, read_team_counts, write_team_counts
from snippets import ROOT, Snippet, names_in

HABIT = "package shop; class Billing { void bill(StringBuilder text) { text.trimToSize(); text.trimToSize(); } }"
TYPING = "package shop; class Cart { void add(StringBuilder text) { text.$0 } }"


def counts_of(code):
    files = Snippet(code).usage.files.values()
    return {usage.identity: b"".join(member.keys for member in usage.members.values()) for usage in files}


def workspace_count(snippet, word="trimToSize("):
    site, scopes = snippet.completer.site_at(snippet.path, snippet.text, snippet.offset, snippet.offset)
    encoded = Encoder(site.trace, scopes).encode(site, groups_at(site))
    return encoded.inputs.signals[encoded.words.index(word), SIGNALS.index("workspace.type.count")]


def test_a_new_workspace_ranks_by_the_teams_habits_until_they_are_withdrawn():
    snippet = Snippet(TYPING)
    snippet.usage.use_team(counts_of(HABIT))
    assert names_in(snippet.complete())[0] == "trimToSize"
    snippet.usage.use_team({})
    assert names_in(snippet.complete())[0] != "trimToSize"


def test_team_counts_weigh_as_the_workspaces_own():
    snippet = Snippet(TYPING)
    snippet.usage.use_team(counts_of(HABIT))
    assert workspace_count(snippet) == workspace_count(Snippet(TYPING, {"Billing.java": HABIT})) > 0


@pytest.mark.parametrize("name", ["Billing.java", "moved/elsewhere/Billing.java"])
@pytest.mark.parametrize("text", [HABIT, HABIT.replace("text.trimToSize(); }", "} void first() { }")])
def test_a_file_of_the_workspace_is_not_counted_twice(name, text):
    snippet = Snippet(TYPING, {name: text})
    alone = workspace_count(snippet)
    snippet.usage.use_team(counts_of(HABIT))
    assert workspace_count(snippet) == alone


def test_the_team_speaks_again_for_a_file_that_leaves_the_workspace():
    snippet = Snippet(TYPING, {"Billing.java": HABIT})
    with_file = workspace_count(snippet)
    snippet.usage.use_team(counts_of(HABIT))
    snippet.usage.update({ROOT / "Billing.java": None})
    assert workspace_count(snippet) == with_file


def test_an_open_file_is_left_out_before_it_is_indexed():
    snippet = Snippet(TYPING.replace("Cart", "Billing"))
    snippet.usage.update({snippet.path: None})
    snippet.usage.use_team(counts_of(HABIT))
    assert workspace_count(snippet) == 0


def test_counts_are_read_as_written(tmp_path):
    assert read_team_counts(tmp_path) == {}
    write_team_counts(tmp_path, counts_of(HABIT))
    assert read_team_counts(tmp_path) == counts_of(HABIT)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (msgspec.msgpack.encode({1: b"12345678"})[:-2], "corrupt"),
        (msgspec.msgpack.encode({1: b"123"}), "cut short"),
        (msgspec.msgpack.encode([1]), "corrupt"),
        (b"", "corrupt"),
        (b"version https://git-lfs.github.com/spec/v1\n", "Git LFS"),
    ],
)
def test_damaged_counts_are_refused_with_the_cause(tmp_path, content, cause):
    (tmp_path / COUNTS_FILE).write_bytes(content)
    with pytest.raises(ModelError, match=cause):
        read_team_counts(tmp_path)
