"""Teams keep their models for longer than a release, so a tiny model of each format must go on working."""

from pathlib import Path

import pytest

from nextcall_model.manifest import FORMAT_VERSION
from nextcall_model.ranker import Ranker
from snippets import Snippet, names_in

FORMATS = Path(__file__).with_name("formats")
TYPING = "class Cart { void add(StringBuilder text) { text.$0 } }"


@pytest.mark.parametrize("version", range(1, FORMAT_VERSION + 1))
def test_a_model_of_each_format_still_ranks_by_its_teams_habit(version):
    # Its team's one habit is `text.trimToSize()`, and its network has learnt to follow the workspace's counts.
    ranker = Ranker(FORMATS / str(version))
    assert ranker.manifest.format == version
    assert names_in(Snippet(TYPING, ranker=ranker).complete())[0] == "trimToSize"
