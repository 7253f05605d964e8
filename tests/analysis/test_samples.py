"""Properties of the analysis on the files in samples/: whole, cut off and damaged."""

import random
import subprocess
import sys
from pathlib import Path

import pytest

from nextcall_analysis.libraries.jdk import find_java_home
from nextcall_analysis.sites.walker import site_at_end, walk
from nextcall_analysis.syntax.mending import mend
from nextcall_analysis.syntax.source_file import read_outline
from nextcall_analysis.syntax.tokens import tokenize
from nextcall_analysis.types import display
from snippets import Snippet

FOLDER = Path(__file__).with_name("samples")
BENCHMARK = Path(__file__).parents[2] / "benchmarks/types_against_javac.py"
JUNK = [*(bytes([byte]) for byte in b"(){}[]<>.,;:?@=\"'\\\n\0\xff"), *b"/* // -> :: new case class enum this".split()]
each_sample = pytest.mark.parametrize("name", ["Generics.java", "Modern.java"])


def opened(name):
    return Snippet(f"--- {name}\n{(FOLDER / name).read_text(encoding='utf-8')}")


def description(site):
    context = site.context
    return (
        site.kind,
        site.receiver and (display(site.receiver.type), site.receiver.key, site.receiver.meaning),
        (context.place, context.target, len(context.arguments), list(map(display, context.expected()))),
        (site.time, site.calls_before, site.around.block, site.around.method_name),
        [(variable.name, display(variable.type)) for variable in site.variables_in_scope()],
    )


@pytest.mark.skipif(find_java_home(None) is None, reason="needs a JDK")
def test_every_receiver_has_the_type_that_javac_gives_it():
    report = subprocess.run([sys.executable, BENCHMARK, FOLDER], capture_output=True, text=True, check=True).stdout
    assert "(100.00%)" in report
    assert "\n0 more are left out" in report


@each_sample
def test_a_site_does_not_depend_on_the_rest_of_its_member(name):
    sample, chance = opened(name), random.Random(0)
    index = sample.workspace.index_for(sample.path)
    for member in read_outline(sample.text, sample.path.stem).members:
        text = sample.text[member.start : member.end]
        sites = walk(index, member, text).sites
        in_whole = [(site.offset, description(site)) for site in chance.sample(sites, min(len(sites), 80))]
        for offset, expected in in_whole:
            assert description(site_at_end(index, member, text[:offset])) == expected, text[:offset][-80:]


@each_sample
def test_mending_leaves_sound_code_alone(name):
    text = (FOLDER / name).read_bytes()
    assert mend(text, is_member=False).text == text


@each_sample
def test_completion_survives_any_prefix(name):
    sample, chance = opened(name), random.Random(1)
    whole, answers = sample.text, 0
    for _ in range(50):
        sample.offset = chance.randrange(len(whole))
        sample.text = whole[: sample.offset]
        answers += sample.complete() is not None
        sample.signatures()
    assert answers > 10
    assert not sample.warnings


@each_sample
def test_completion_survives_any_damage(name):
    sample, chance = opened(name), random.Random(2)
    whole, answers = sample.text, 0
    tokens, offsets = tokenize(whole)
    for _ in range(40):
        text, centre = whole, chance.randrange(len(tokens))
        for position in sorted(chance.choices(range(max(0, centre - 40), centre + 1), k=4), reverse=True):
            start, replacement = offsets[position], chance.choice([b"", chance.choice(JUNK), chance.choice(tokens)])
            text = text[:start] + replacement + text[start + len(tokens[position]) * chance.randrange(2) :]
        sample.text, sample.offset = text, min(len(text), offsets[centre] + chance.randrange(10))
        answers += sample.complete(explain=True) is not None
        sample.signatures()
    assert answers > 10
