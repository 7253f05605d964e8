"""Teams keep their models for longer than a release, so a model of each format must rank as it did when written.

`formats/N` is what `nextcall train --from-scratch` wrote at that format's release, with tiny dimensions, from
`examples/library` and the team in `team_fixture.py`. It reads every signal. `formats/N.json` holds that release's first
choices at the sites below. Neither is ever made again: a change that fails here needs a new format.
"""

import json
from pathlib import Path

import pytest

from nextcall_model.manifest import FORMAT_VERSION
from nextcall_model.ranker import Ranker
from snippets import Snippet, names_in

FORMATS = Path(__file__).with_name("formats")
VERSIONS = range(1, FORMAT_VERSION + 1)
LEDGER = """package acme.ledger;
public class Ledger {
    public void cobalt() { } public void ember() { } public void mango() { } public void quill() { }
    public void tundra() { } public int total; public Ledger() { }
}"""
JOB = """package acme.billing;
import acme.ledger.Ledger;
import java.util.*;
class NAME {
    void close(Ledger ledger) { ledger.ember(); ledger.cobalt(); }
    void run(Ledger ledger, List<String> names, Map<String, Ledger> byName) { CODE }
}"""
SITES = {
    "the team's habit": ("Fresh", "ledger.quill(); ledger.mango(); ledger.$0"),
    "a class that the team has counted": ("Job0", "ledger.quill(); ledger.mango(); ledger.$0"),
    "the JDK": ("Fresh", "for (int i = 0; i < names.$0"),
    "an expected type": ("Fresh", "Ledger first = byName.$0; // Get the first one"),
    "the next statement": ("Fresh", "ledger.quill(); $0"),
    "a constructor": ("Fresh", "List<Ledger> open = new $0"),
}


def first_choices(ranker, site):
    name, code = SITES[site]
    job = JOB.replace("NAME", name).replace("CODE", code)
    snippet = Snippet(f"--- acme/ledger/Ledger.java\n{LEDGER}\n--- acme/billing/{name}.java\n{job}", ranker=ranker)
    snippet.usage.use_team(ranker.team_counts)
    completion = snippet.complete()
    return dict(zip(names_in(completion), (found.probability for found in completion.suggestions[:3]), strict=False))


@pytest.mark.parametrize("site", SITES)
@pytest.mark.parametrize("version", VERSIONS)
def test_a_model_ranks_as_it_did_at_its_release(version, site):
    ranker, expected = Ranker(FORMATS / str(version)), json.loads((FORMATS / f"{version}.json").read_bytes())
    assert ranker.manifest.format == version
    assert first_choices(ranker, site) == pytest.approx(expected[site], rel=0.002)
