from itertools import pairwise

import pytest

from nextcall_analysis.project.versions import in_range, version_key

ORDERED = "1-alpha 1-beta-2 1-M1 1.0-rc1 1-SNAPSHOT 1 1-sp1 1.0-android 1.0-jre 1.0.1 1.2 1.10 2"


def test_order():
    for lower, higher in pairwise(ORDERED.split()):
        assert version_key(lower) < version_key(higher)
    assert version_key("1") == version_key("1.0.0") == version_key("1.0.Final")


@pytest.mark.parametrize(
    ("written", "within"),
    [
        ("[1.0,2.0)", "1.0 1.5"),
        ("(1.0, 2.0]", "1.5 2.0"),
        ("]1.0,2.0[", "1.5"),
        ("[1.5]", "1.5"),
        ("(,1.0],[2.0,)", "1.0 2.0 10.0"),
        ("1.+", "1.0 1.5"),
        ("latest.release", "1.0 1.5 2.0 10.0"),
    ],
)
def test_ranges(written, within):
    assert [version for version in ("1.0", "1.5", "2.0", "10.0") if in_range(version, written)] == within.split()
